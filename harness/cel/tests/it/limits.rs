use crate::{evaluate_rule, get_capabilities};

fn build_nested_source(open: &str, innermost: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), innermost, &close.repeat(depth)].concat()
}

/// The prefix, innermost expression and suffix of each nesting construct. Each resulting rule evaluates to true.
const NESTING_PATTERNS: [(&str, &str, &str); 8] = [
    ("(", "true", ")"),
    ("[", "true", "][0]"),
    ("{1: ", "true", "}[1]"),
    ("bool(", "self.any == 1", ")"),
    ("[1].all(x, ", "true", ")"),
    ("false ? false : ", "true", ""),
    ("", "true", " == true"),
    ("false || true && !(", "self.any != 1", ") == (self.any == 0) == false"),
];

#[test]
fn rejects_deep_nesting_without_stack_overflow() {
    for (open, innermost, close) in NESTING_PATTERNS {
        for depth in [300, 99_000 / (open.len() + close.len()), 100_000] {
            let error = evaluate_rule(&build_nested_source(open, innermost, close, depth), &get_capabilities("1.34"))
                .unwrap_err();
            assert!(error.contains("limit") || error.contains("max recursion depth"), "{open}{close}: {error:.200}");
        }
    }
}

#[test]
fn maximum_nesting_fits_in_main_thread_stack() {
    let check_all_patterns = || {
        for (open, innermost, close) in NESTING_PATTERNS {
            let is_accepted = |depth: &usize| {
                evaluate_rule(&build_nested_source(open, innermost, close, *depth), &get_capabilities("1.34")).is_ok()
            };
            let depth_limit = Vec::from_iter(0..300).partition_point(is_accepted);
            assert!((100..=252).contains(&depth_limit), "{open}{close}: {depth_limit}");
        }
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(check_all_patterns).unwrap().join().unwrap();
}

#[test]
fn long_operator_chain_does_not_count_as_nesting() {
    assert_eq!(
        evaluate_rule(&build_nested_source("true && ", "true", "", 12_000), &get_capabilities("1.34")),
        Ok(true)
    );
    assert_eq!(evaluate_rule(&build_nested_source("!", "true", "", 99_000), &get_capabilities("1.34")), Ok(true));
}

#[test]
fn rejects_exponentially_growing_expressions() {
    for chained_call in
        [".optMap(x, x)", ".value().map(x, {x: x}).map(x, {x: x}).map(x, {x: x}).first().optMap(x, [x])"]
    {
        let source = format!("optional.of([1]){}.hasValue()", chained_call.repeat(40));
        assert!(evaluate_rule(&source, &get_capabilities("1.34")).unwrap_err().contains("too complex"));
    }
    let growing_types = format!("[1]{}.size() == 1", ".map(x, {x: x})".repeat(100));
    assert!(evaluate_rule(&growing_types, &get_capabilities("1.34")).unwrap_err().contains("too complex"));
}

#[test]
fn expensive_evaluation_stops_at_cost_limit() {
    let loops = build_nested_source("[1, 2, 3, 4].all(x, ", "true", ")", 40);
    let doubling = format!("[self.text]{}.size() == 1", ".map(x, x + x)".repeat(100));
    for source in [loops, doubling, "size(lists.range(9000000000000000000)) > 0".into()] {
        let error = evaluate_rule(&format!("{source} || true"), &get_capabilities("1.36")).unwrap_err();
        assert_eq!(error, "operation cancelled: actual cost limit exceeded");
    }
}

#[test]
fn low_cost_exponential_growth_stops_at_size_limit() {
    let lists = format!("[[1]]{}.size() == 1", ".map(x, x + x)".repeat(100));
    let shared = format!("[dyn(1)]{}.all(x, x == x)", ".map(x, dyn([x, x]))".repeat(100));
    for source in [lists, shared] {
        assert!(
            evaluate_rule(&source, &get_capabilities("1.34")).unwrap_err().contains("exceeds the crdmatrix size limit")
        );
    }
}

#[test]
fn random_token_sequences_do_not_panic() {
    let tokens: Vec<_> = r#"self.text self.any self.numbers self x ( ) ( ) [ ] { } . .? , : ? ! - + % == < && in 1 -1 2u .5 'é'
        b'\xff' """ \ ` null true has( dyn( .all(x, .map(x, .optMap(x, .size() .format( '%.9f%' .substring( .split( int( type("#
        .split_whitespace()
        .collect();
    let (mut rng, mut success_count) = (fastrand::Rng::with_seed(1), 0);
    for iteration in 0..20_000 {
        let source: String = (0..rng.usize(1..8)).map(|_| tokens[rng.usize(..tokens.len())]).collect();
        success_count += usize::from(
            evaluate_rule(&format!("dyn({source}) != 0"), &get_capabilities(["1.29", "1.36"][iteration % 2])).is_ok(),
        );
    }
    assert!(success_count > 200, "{success_count}");
}
