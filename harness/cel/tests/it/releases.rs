use crdmatrix_cel::EnvironmentType;
use crdmatrix_core::{CapabilityCache, Release};

use crate::{compile_rule, evaluate_rule, get_capabilities};

#[test]
fn library_is_available_to_stored_expressions_one_minor_earlier() {
    for (source, first_minor) in
        [("isIP(self.text)", 31), ("self.numbers.all(i, n, i < n)", 33), ("[1].sort() == []", 35)]
    {
        let compiles = |minor: u16, environment_type| {
            compile_rule(source, environment_type, &get_capabilities(&format!("1.{minor}"))).is_ok()
        };
        assert!(
            compiles(first_minor, EnvironmentType::NewExpressions)
                && !compiles(first_minor - 1, EnvironmentType::NewExpressions),
            "{source}"
        );
        assert!(
            compiles(first_minor - 1, EnvironmentType::StoredExpressions)
                && !compiles(first_minor - 2, EnvironmentType::StoredExpressions),
            "{source}"
        );
    }
}

#[test]
fn release_independent_rule_is_compiled_and_evaluated_once() {
    let (cache, mut run_count) = (CapabilityCache::default(), 0);
    for release in Release::all() {
        let result = cache.get_or_compute(&release.track_capabilities(), |capabilities| {
            run_count += 1;
            evaluate_rule(
                "has(self.text) && self.text.matches('^h') && self.numbers.all(n, n in [1, 2, 3])",
                capabilities,
            )
        });
        assert_eq!(*result, Ok(true));
    }
    assert_eq!(run_count, 1);
}

/// No available API server allows these functions in a new rule, so the expected values come from cel-go's docs.
#[test]
fn list_extensions_match_documented_behavior() {
    for source in [
        "self.numbers.sort() == [1, 1, 2, 3] && ['b', 'a'].sort() == ['a', 'b']",
        "self.numbers.sortBy(n, -n) == [3, 2, 1, 1]",
        "self.numbers.distinct() == [3, 1, 2] && self.numbers.reverse() == [1, 2, 1, 3]",
        "self.numbers.slice(1, 3) == [1, 2] && lists.range(3) == [0, 1, 2]",
        "[[1], [2, 3]].flatten() == [1, 2, 3] && [[[1]], [[2]]].flatten(2) == [1, 2]",
    ] {
        assert_eq!(evaluate_rule(source, &get_capabilities("1.35")), Ok(true), "{source}");
    }
    assert_eq!(
        evaluate_rule("self.numbers.slice(1, 5) == []", &get_capabilities("1.35")),
        Err("cannot slice(1, 5), list is length 4".into())
    );
}
