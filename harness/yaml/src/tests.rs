use crdmatrix_core::Value;

use crate::*;

const KUBECTL_CASES: &str = include_str!("../tests/kubectl/cases.jsonl");

fn load_kubectl_cases() -> impl Iterator<Item = (String, Value)> {
    KUBECTL_CASES.lines().map(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let wrap_fields = || format!("apiVersion: v1\nkind: K\n{}", case.get_str("fields"));
        (case.get_field("file").as_str().map_or_else(wrap_fields, str::to_owned), case)
    })
}

fn parse_values(bytes: &[u8]) -> Result<Vec<Value>, Error> {
    read(&Source::new(bytes)).into_iter().map(|document| Ok(document?.value().clone())).collect()
}

fn parse_document(text: &str) -> Document {
    read(&Source::from_text(text)).remove(0).unwrap()
}

#[test]
fn parses_recorded_cases_like_kubectl() {
    let differences: Vec<_> = load_kubectl_cases()
        .map(|(text, case)| (parse_values(text.as_bytes()), case))
        .filter(|(actual, case)| {
            // Values that JSON cannot represent are parsed, and rejected only when they are sent.
            actual.as_deref().ok().filter(|values| values.iter().all(is_json))
                != case.get_field("kubectl").get_field("objects").as_list()
        })
        .map(|(actual, case)| format!("{}\n  actual: {actual:?}", serde_json::to_string(&case).unwrap()))
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn decodes_utf16_to_same_values_as_utf8() {
    let text = "\u{feff}a: é😀\r\n---\r\nb: 1\r\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(
            parse_values(&text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()),
            parse_values(text.as_bytes())
        );
    }
}

#[test]
fn truncated_input_yields_offsets_within_bounds() {
    for (text, _) in load_kubectl_cases().filter(|(text, _)| text.len() < 500) {
        for (end, _) in text.char_indices() {
            for result in read(&Source::from_text(&text[..end])) {
                let offset =
                    result.map_or_else(|error| error.offset, |document| document.locate_field("a[1].b").value.end);
                assert!(offset <= end && text.is_char_boundary(offset), "{:?}", &text[..end]);
            }
        }
    }
}

#[test]
fn reports_error_position_and_parses_remaining_documents() {
    let results = read(&Source::from_text("a: 1\n---\né: b: c\n---\nd: 2\n"));
    let [Ok(_), Err(error), Ok(last)] = &results[..] else { panic!("{results:?}") };
    assert_eq!((error.line, error.column), (3, 5));
    assert_eq!(last.position(), Position { line: 5, column: 1 });
}

#[test]
fn explains_common_copy_paste_errors() {
    for (text, expected_message) in
        [("```yaml\na: 1\n", "Markdown"), ("a:\u{a0}1\nb: 2\n", "no-break"), ("// a\n{\n\"a\": 1}", "`//`")]
    {
        assert!(parse_values(text.as_bytes()).unwrap_err().cause.contains(expected_message), "{text}");
    }
}

#[test]
fn resolves_field_paths_to_nearest_location() {
    let resource = parse_document(
        "# note\nspec:\n  labels:\n    a: {c: 1}\n    a.b: x\n  ports:\n  - {name: w, port: 1}\n  - name: x]\n    foo: 1\n  \
         base: &base {deep: 1}\n  copy:\n    <<: *base\n  set: [p, q]\n",
    );
    for (field, line, column, is_exact) in [
        ("<nil>", 2, 1, true),
        ("spec.labels[a.b]", 5, 5, true),
        ("spec.labels.a.b", 5, 5, true),
        ("spec.labels.a.c", 4, 9, true),
        ("spec.ports[1].foo", 9, 5, true),
        ("spec.ports[1].missing", 8, 5, false),
        ("spec.ports[7]", 6, 3, false),
        (r#".spec.ports[name="x]",protocol="TCP"].foo"#, 9, 5, true),
        (r#".spec.set[="q"]"#, 13, 12, true),
        ("spec.copy.deep", 10, 16, true),
    ] {
        let location = resource.locate_field(field);
        assert_eq!((location.line, location.column, location.is_exact), (line, column, is_exact), "{field}");
    }
}

#[test]
fn resolves_internal_crd_paths_to_versions() {
    let crd = parse_document(
        "kind: CustomResourceDefinition\nspec:\n  versions:\n  - additionalPrinterColumns:\n    - jsonPath: x\n    schema:\n      \
         openAPIV3Schema:\n        properties:\n          spec: {type: 1}\n",
    );
    assert_eq!(crd.locate_field("spec.validation.openAPIV3Schema.properties[spec].type").line, 9);
    assert!(crd.locate_field("spec.additionalPrinterColumns[0].JSONPath").is_exact);
}

#[test]
fn maps_scalar_range_to_source_in_every_style() {
    for scalar in [
        "a == 'é' &&\n  b.word",
        "'a == ''é'' &&\n  b.word'",
        "\"a\\t== \\\"\\u00e9\\\" &\\\n  & b.word\"",
        ">- # word\n  a == 'é'\n  && b.word\n",
    ] {
        let document = parse_document(&format!("rule: {scalar}"));
        let rule = document.value().get_str("rule");
        let start = rule.find("word").unwrap();
        let span =
            document.locate_field("rule").map_range_to_source(document.source(), rule, start..start + 4).unwrap();
        let expected = document.source().text().rfind("word").unwrap();
        assert_eq!(span, expected..expected + 4, "{scalar}");
    }
}

#[test]
fn records_duplicate_keys_but_not_overridden_merges() {
    let document = parse_document("a: &x {p: 1, p: 2}\nb:\n  <<: *x\n  p: 3\nc: *x\non: 1\nyes: 2\n");
    let duplicates: Vec<_> = document
        .get_duplicate_keys()
        .iter()
        .cloned()
        .map(|duplicate| (duplicate.key, duplicate.earlier, duplicate.later))
        .collect();
    assert_eq!(duplicates, [("p".into(), 7..8, 13..14), ("true".into(), 44..46, 50..53)]);
}

#[test]
fn records_offset_of_text_ignored_by_kubectl() {
    assert_eq!(parse_document("a: 1\n...\nb: 2\n").ignored_offset(), Some(9));
    assert_eq!(parse_document(" a: 1\nb: 2\n").ignored_offset(), Some(6));
    assert_eq!(parse_document("a: 1\n... # end\n").ignored_offset(), None);
}

#[test]
fn rejects_input_exceeding_limits() {
    let nested_aliases: String =
        (1..10).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9))).collect();
    let nest_in_lists =
        |inner: &str| format!("{}{inner}{}", "[".repeat(DEFAULT_MAX_DEPTH - 1), "]".repeat(DEFAULT_MAX_DEPTH - 1));
    for (text, expected_message) in [
        (format!("a0: &a0 x\n{nested_aliases}"), "aliases expand"),
        (format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(200)), "aliases expand"),
        ("[".repeat(100_000), "nests deeper"),
        ("- ".repeat(100_000), "nests deeper"),
        (format!("{}1{}", "{\"a\":".repeat(100_000), "}".repeat(100_000)), "nests deeper"),
        (format!("a: &a {}\nb: [*a]", nest_in_lists("")), "nests deeper"),
        ("a\n---\n".repeat(MAX_DOCUMENTS + 1), "limit of 500000 documents"),
        ("\0\u{1}junk".into(), "control character"),
    ] {
        assert!(parse_values(text.as_bytes()).unwrap_err().cause.contains(expected_message), "{expected_message}");
    }
    assert!(parse_values(format!("a: &a {}\nb: *a", nest_in_lists("1")).as_bytes()).is_ok());
}

/// Returns false if `value` contains an infinity or a NaN.
fn is_json(value: &Value) -> bool {
    value.as_number().is_none_or(f64::is_finite)
        && value.items().iter().all(is_json)
        && value.entries().iter().all(|(_, child)| is_json(child))
}

#[test]
fn deferred_spans_equal_retained_spans() {
    for (text, _) in load_kubectl_cases() {
        for raw in split_documents(&Source::from_text(&text)) {
            let (Some(Ok(retained)), Some(Ok(mut deferred))) = (raw.parse(), raw.parse_with_deferred_spans(|_| true))
            else {
                continue;
            };
            assert_eq!(deferred.get_duplicate_keys(), retained.get_duplicate_keys(), "{text}");
            assert_eq!(deferred.ignored_offset(), retained.ignored_offset(), "{text}");
            *deferred.value_mut() = Value::Null;
            for (key, _) in retained.value().entries() {
                let path = [PathSegment::Key(key.clone())];
                assert_eq!(deferred.locate_path(&path), retained.locate_path(&path), "{text}");
            }
        }
    }
}

#[test]
fn columns_count_characters_across_blocks() {
    let source = Source::from_text(format!("a\n{}x\ny", "é€".repeat(1000)));
    let locate = |character| source.get_position(source.text().find(character).unwrap());
    assert_eq!([locate('x'), locate('y')], [Position { line: 2, column: 2001 }, Position { line: 3, column: 1 }]);
}
