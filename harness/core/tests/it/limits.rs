//! Patterns and quantities at and beyond the size limits of Go and apimachinery.

use crdmatrix_core::Release;
use crdmatrix_core::go::Error;
use crdmatrix_core::go::regexp::Regexp;
use crdmatrix_core::kubernetes::quantity::Quantity;

fn parse_on_all_releases(pattern: &str) -> Vec<Result<Regexp, Error>> {
    Release::all().map(|release| Regexp::parse(pattern, &release.track_capabilities())).collect()
}

#[test]
fn matches_patterns_at_go_depth_and_repeat_limits() {
    let nested = format!("^{}a{}$", "(?:".repeat(499), "+b?)".repeat(499));
    for (pattern, matching_text, non_matching_text) in
        [(&*nested, "ab".into(), "b".into()), (r"^\p{L}{1,1000}$", "é".repeat(1000), "é".repeat(1001))]
    {
        let regexp = parse_on_all_releases(pattern).remove(0).unwrap();
        assert!(regexp.is_match(&matching_text) && !regexp.is_match(&non_matching_text));
    }
}

#[test]
fn rejects_patterns_that_exceed_limits() {
    for (pattern, expected_error) in [
        (format!("{}a{}", "(".repeat(1000), ")".repeat(1000)), "expression nests too deeply"),
        ("(".repeat(100_000), "missing closing )"),
        (format!("(?:{}){{1000}}", "a".repeat(3400)), "expression too large"),
        ("(a{100}){11}".into(), "invalid repeat count"),
    ] {
        for result in parse_on_all_releases(&pattern) {
            assert!(result.unwrap_err().to_string().starts_with(&format!("error parsing regexp: {expected_error}")));
        }
    }
}

#[test]
fn orders_quantities_with_huge_exponents() {
    let ascending =
        ["-1e2000000000", "0e2000000000", "1e-2000000000", "1", "1e2000000000", "1.00000000000000000001e2000000000"];
    let quantities = ascending.map(|text| Quantity::parse(text).unwrap());
    assert!(quantities.is_sorted_by(|a, b| a < b));
    assert_eq!(quantities[4].add(&quantities[3]).as_integer(), None);
}
