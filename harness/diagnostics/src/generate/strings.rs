//! Generates formats, patterns, and strings that match or nearly match them.

use super::SeededRng;
use super::rng::decode_word;

/// A format name, valid examples, and the fragments that mutations insert into the examples.
type FormatSpec = (&'static str, &'static str, &'static str);

const ADDRESS_FRAGMENTS: &str = "∅ 0 00 256 f : :: . / %";

const FORMATS: &[FormatSpec] = &[
    ("bsonobjectid", "507f1f77bcf86cd799439011", "∅ 0 F g"),
    ("byte", "YQ== YWI= YWJj ++// YWJjZA==", "∅ = A - \u{b} é"),
    ("cidr", "10.0.0.0/8 010.0.0.1/032 ::/0 2001:db8::1/128 ::ffff:1.2.3.4/96", ADDRESS_FRAGMENTS),
    ("creditcard", "4111-1111-1111-1111 378282246310005 30569309025904 6011111111111117 3530111333300000", "∅ 0 5 x ␣"),
    ("date", "2024-02-29 0000-01-01 9999-12-31", "∅ 0 3 13 - T"),
    (
        "date-time",
        "2023-12-31T23:59:59Z 2001-02-03T04:05:06.123+05:30 9999-12-31T23:59:59,1234567891-24:00",
        "∅ 00 25 60 61 9 : - T t z . é",
    ),
    ("duration", "1h2m3.5s 0 -15µs about␣3␣days 2wk1Hour", "∅ 0 99999999999 . - s n d ␣ é"),
    ("email", "a@b.c A␣B␣<a@b> \"a␣b\"@c g:a@b; a@b␣(c)", "∅ ␣ . , \" \\ ( ) < > @ @[1.2.3.4] é =?x?q?a?="),
    ("hexcolor", "#a1B aabbcc", "∅ 0 g #"),
    ("hostname", "a a-b a.bc x-y.é+.com", "∅ a - . 1 _ $ € aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"),
    ("ipv4", "10.0.0.1 010.0.0.255 ::ffff:1.2.3.4", ADDRESS_FRAGMENTS),
    ("ipv6", ":: fe80::a 2001:db8:0:0:1:0:0:1 1:2:3:4:5:6:1.2.3.4", ADDRESS_FRAGMENTS),
    ("isbn", "0321751043 978-0321751041", "∅ 0 1 X - ␣"),
    ("isbn10", "0321751043 0-8044-2957-X", "∅ 0 1 X - ␣"),
    ("isbn13", "978-0321751041", "∅ 0 1 X - ␣"),
    ("k8s-long-name", "a a-b.c", "∅ a A - . _"),
    ("k8s-short-name", "a a-b", "∅ a A - . _"),
    ("mac", "01:23:45:67:89:ab 01-23-45-67-89-AB-cd-ef 0123.4567.89ab", "∅ 0 g : - ."),
    ("password", "secret", "∅ é"),
    ("rgbcolor", "rgb(0,␣25,255)", "∅ 0 6 ␣ , +"),
    ("ssn", "123-45␣6789", "∅ 0 - ␣"),
    ("uri", "https://u:p@example.com:80/a%20b?k=v#f /a mailto:a@b http://[::1]:8/", "∅ / : @ ? # [ ] % %2f ␣ é"),
    ("uuid", "a8098c1a-f86e-11da-bd1a-00112444be1e A8098C1AF86E41DA8D1A00112444BE1E", "∅ - 3 g"),
    ("uuid3", "a8098c1a-f86e-31da-bd1a-00112444be1e", "∅ - 4 c g"),
    ("uuid4", "a8098c1a-f86e-41da-bd1a-00112444be1e", "∅ - 5 c g"),
    ("uuid5", "a8098c1a-f86e-51da-8d1a-00112444be1e", "∅ - 4 c g"),
];

/// Formats that are not validated for strings, and alternative spellings of validated formats.
pub const EDGE_CASE_FORMATS: &str = "int32 int64 float double binary colour datetime Date ip-v4 uuid-4 int-or-string";

/// Returns a random format name and a valid example of it.
pub fn choose_format(rng: &mut SeededRng) -> (&'static str, String) {
    let (name, examples, _) = FORMATS[rng.sample_index(FORMATS.len())];
    (name, rng.choose_word(examples))
}

fn find_format_spec(format: &str) -> Option<&'static FormatSpec> {
    FORMATS.iter().find(|spec| spec.0.replace('-', "") == format.replace('-', ""))
}

/// Returns the valid examples of `format`, the most common form first, or none if `format` is unknown.
pub fn iter_valid_examples(format: &str) -> impl Iterator<Item = String> {
    find_format_spec(format).map_or("", |spec| spec.1).split_ascii_whitespace().map(decode_word)
}

/// Returns a valid example of `format`.
pub fn choose_valid_example(rng: &mut SeededRng, format: &str) -> String {
    rng.choose_word(find_format_spec(format).map_or("", |spec| spec.1))
}

/// Returns a string that is valid for `format` more than half of the time.
pub fn generate_mostly_valid(rng: &mut SeededRng, format: &str) -> String {
    generate_mutated_example(rng, format)
        .filter(|_| rng.sample_bool(50))
        .unwrap_or_else(|| choose_valid_example(rng, format))
}

/// Returns an example of `format` after up to two mutations, or `None` if `format` is unknown.
pub fn generate_mutated_example(rng: &mut SeededRng, format: &str) -> Option<String> {
    let (_, examples, fragments) = find_format_spec(format)?;
    // Related formats, such as the UUID versions, share fragments or a prefix. An example of one nearly matches the
    // others.
    let related: Vec<_> =
        FORMATS.iter().filter(|spec| spec.2 == *fragments || spec.0[..3] == *format.get(..3).unwrap_or("")).collect();
    let examples = rng.choose_ref(&related).filter(|_| rng.sample_bool(25)).map_or(*examples, |spec| spec.1);
    let text = rng.choose_word(examples);
    Some(rng.mutate_text(&text, fragments, 2))
}

/// Returns a pattern that every version accepts, and a string that matches it.
pub fn choose_simple_pattern(rng: &mut SeededRng) -> (&'static str, &'static str) {
    rng.choose_value([
        ("^[a-z]+$", "abc"),
        ("b", "ab"),
        (r"^\d{1,3}(Mi|Gi)?$", "12Mi"),
        (r"^\p{L}*$", "é"),
        ("(?i)^a.$", "Ab"),
    ])
}

/// Generates a well-formed pattern over the characters that [`generate_text`] uses.
pub fn generate_pattern(rng: &mut SeededRng, depth: usize) -> String {
    let subpattern = |rng: &mut SeededRng| generate_pattern(rng, depth - 1);
    match rng.sample_index(8) {
        _ if depth == 0 => rng.choose_word(
            r"a b A [Aa] é K . ^ $ \b \B \d \W \s \pL \p{Lu} \P{Greek} [a-c] [^a] [[:upper:]é] [^\W_] \x41 \Qa.\E \n (?i) (?m) (?s) {x} [[] \101 \z",
        ),
        0..4 => subpattern(rng) + &subpattern(rng),
        4 => subpattern(rng) + "|" + &subpattern(rng),
        _ => rng.choose_word("( (?: (?i: (?P<n>") + &subpattern(rng) + ")" + &rng.choose_word("* + ? *? {2} {0,2} {1,} {0} ∅"),
    }
}

/// Generates a pattern that may be malformed, or that only some Go versions accept.
pub fn generate_edge_case_pattern(rng: &mut SeededRng) -> String {
    let pattern = generate_pattern(rng, 2);
    let fragments = r"( ) (? (?<n>a) (?=a) (?x) ** { {1001} {2,1} (a{100}){11} [ ] [z-a] [[:x:]] \ \1 \8 \Z \u0041 \x{110000} \p{Letter} \p{Old_Italic} \p{greek} \pX";
    rng.mutate_text(&pattern, fragments, 2)
}

/// Generates a short string that may have non-ASCII and control characters.
pub fn generate_text(rng: &mut SeededRng) -> String {
    let letters = rng.generate_vec(0..=4, |rng| {
        rng.choose_value(['a', 'a', 'b', 'c', 'A', 'k', 'é', 'α', '1', '_', ' ', '\n', '.', '<', '😀'])
    });
    // Server-side apply parses its JSON body as YAML, in which these characters are special.
    let special = rng.sample_bool(1).then(|| rng.choose_value(['\u{7f}', '\u{85}', '\u{2028}', '\u{feff}', '\0']));
    letters.into_iter().chain(special).collect()
}

/// Generates a valid or nearly valid name in one of the Kubernetes name formats.
pub fn generate_name(rng: &mut SeededRng) -> String {
    let name = match rng.sample_index(8) {
        0 => "a".repeat(rng.choose_value([62, 63, 64, 253, 254])),
        1 => format!("{}/b", "a".repeat(rng.choose_value([253, 254]))),
        _ => rng.choose_word("a a-b 1a a.b example.com/a example.com/My_name.1 kubernetes.io/a a- . .."),
    };
    rng.mutate_text(&name, "∅ a - . / _ A é % ␣", 1)
}

/// Generates a valid or nearly valid quantity. Exponents are small, because a large one takes the server hours.
pub fn generate_quantity(rng: &mut SeededRng) -> String {
    let number =
        rng.choose_word("0 1 -5 +1.5 .5 1000 0.0000000001 9223372036854775807 999999999999999999 12345678901234");
    rng.mutate_text(&number, "∅ 0 9 . -", 1) + &rng.choose_word("∅ ∅ ∅ n m k M E Ki Gi Ei K i e3 E-12 e40 e+0 e mi ␣")
}
