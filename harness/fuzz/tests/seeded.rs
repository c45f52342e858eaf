//! Runs the fuzz targets on seeded inputs: random sequences of dictionary tokens, and long repetitions of each token.

/// Parses a libFuzzer dictionary. Only `\xNN` escapes are supported.
fn parse_dictionary(dictionary: &str) -> Vec<Vec<u8>> {
    let parse_token = |line: &str| {
        let mut parts = line.trim_matches('"').split("\\x");
        let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
        parts.for_each(|part| bytes.extend(u8::from_str_radix(&part[..2], 16).into_iter().chain(part[2..].bytes())));
        bytes
    };
    dictionary.lines().map(parse_token).collect()
}

fn assert_property_holds(property: fn(&[u8]) -> bool, dictionary: &str) {
    let (tokens, mut rng) = (parse_dictionary(dictionary), fastrand::Rng::with_seed(8));
    let mut generate_input = || (0..rng.usize(1..8)).flat_map(|_| tokens[rng.usize(..tokens.len())].clone()).collect();
    let inputs: Vec<Vec<u8>> = std::iter::repeat_with(&mut generate_input).take(4000).collect();
    let parsed_count = inputs.iter().filter(|input| property(input)).count();
    assert!(parsed_count > 40, "only {parsed_count} inputs parsed successfully");
    for token in &tokens {
        property(&token.repeat(1500));
    }
}

#[test]
fn cel_properties_hold_for_seeded_inputs() {
    assert_property_holds(crdmatrix_fuzz::fuzz_cel, include_str!("../dictionaries/cel.dict"));
}

#[test]
fn regexp_properties_hold_for_seeded_inputs() {
    assert_property_holds(crdmatrix_fuzz::fuzz_regexp, include_str!("../dictionaries/regexp.dict"));
}

#[test]
fn yaml_properties_hold_for_seeded_inputs() {
    assert_property_holds(crdmatrix_fuzz::fuzz_yaml, include_str!("../dictionaries/yaml.dict"));
}

#[test]
fn manifest_properties_hold_for_seeded_inputs() {
    assert_property_holds(crdmatrix_fuzz::fuzz_manifest, include_str!("../dictionaries/manifest.dict"));
}

#[test]
fn text_properties_hold_for_seeded_inputs() {
    assert_property_holds(crdmatrix_fuzz::fuzz_text, include_str!("../dictionaries/text.dict"));
}
