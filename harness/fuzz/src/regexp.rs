//! The properties of regular expressions.

use crdmatrix_core::go::regexp::Regexp;

use crate::releases::create_boundary_trackers;

/// Checks that `is_match`, `find` and `find_all` agree. The first line of `bytes` is the pattern, the rest the text.
pub fn fuzz_regexp(bytes: &[u8]) -> bool {
    let input = String::from_utf8_lossy(bytes);
    let (pattern, text) = input.split_once('\n').unwrap_or((&input, "ab é\n1"));
    let assert_consistent = |regexp: Regexp| {
        let matches = regexp.find_all(text, None);
        assert_eq!(regexp.is_match(text), !matches.is_empty(), "{pattern:?} on {text:?}");
        assert_eq!(regexp.find(text), matches.first().copied(), "{pattern:?} on {text:?}");
    };
    create_boundary_trackers()
        .filter_map(|capabilities| Regexp::parse(pattern, &capabilities).ok())
        .map(assert_consistent)
        .count()
        > 0
}
