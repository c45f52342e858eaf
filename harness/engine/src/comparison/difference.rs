//! Classifies and renders the difference between two verdicts.

use std::fmt::{self, Write};
use std::time::Duration;

use crdmatrix_core::Value;
use crdmatrix_diagnostics::messages;
use crdmatrix_validator::{Cause, ErrorKind, Outcome, Verdict};

/// After this timeout, the diff algorithm returns a correct but possibly non-minimal diff.
const DIFF_TIMEOUT: Duration = Duration::from_secs(1);

/// The most severe difference between two verdicts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Difference {
    /// One accepts and the other rejects, or they reject with different codes.
    Verdict,
    /// The sets of (field, reason) pairs differ.
    Causes,
    /// The stored objects differ.
    Stored,
    /// Only messages, warnings or the number of duplicate causes differ. Counts as a divergence only on request.
    Wording,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Verdict => "the verdicts differ",
            Self::Causes => "the causes differ",
            Self::Stored => "the stored objects differ",
            Self::Wording => "the wording differs",
        })
    }
}

/// Returns the most severe difference between `a` and `b`, ignoring nondeterministic output. A skipped verdict
/// matches any verdict, and stored objects are compared only if both verdicts have one.
pub fn compare_verdicts(a: &Verdict, b: &Verdict) -> Option<Difference> {
    if a.outcome == Outcome::Skipped
        || b.outcome == Outcome::Skipped
        || is_panic(a) && is_panic(b)
        || is_other_denial(a, b)
        || is_other_denial(b, a)
    {
        None
    } else if (a.outcome, a.code) != (b.outcome, b.code) {
        Some(Difference::Verdict)
    } else if collect_cause_keys(a) != collect_cause_keys(b) {
        Some(Difference::Causes)
    } else if let (Some(stored_a), Some(stored_b)) = (&a.stored, &b.stored)
        && (!is_json_equal(stored_a, stored_b) || collect_sorted(&a.dropped) != collect_sorted(&b.dropped))
    {
        Some(Difference::Stored)
    } else {
        (collect_normalized_messages(a) != collect_normalized_messages(b)).then_some(Difference::Wording)
    }
}

/// Renders a unified diff of two verdicts, each labelled with the name of its executor.
pub fn render_verdict_diff((a_name, a): (&str, &Verdict), (b_name, b): (&str, &Verdict)) -> String {
    let should_include_stored = a.stored.is_some() && b.stored.is_some();
    let (a, b) = (render_verdict(a, should_include_stored), render_verdict(b, should_include_stored));
    render_unified_diff((a_name, &a), (b_name, &b))
}

/// Renders a unified diff of two labelled texts. Returns an empty string if they are equal.
pub fn render_unified_diff((a_name, a): (&str, &str), (b_name, b): (&str, &str)) -> String {
    let diff = similar::TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(a, b);
    diff.unified_diff().header(a_name, b_name).to_string()
}

/// Returns true if `verdict` reports a server panic. A real server gives no details, but the validator may.
fn is_panic(verdict: &Verdict) -> bool {
    messages::get_field_errors(verdict).iter().any(|error| error.kind.is_server_panic())
}

/// Returns true if `received` has only denials that are in `predicted` too. The server visits policies in random order.
fn is_other_denial(predicted: &Verdict, received: &Verdict) -> bool {
    let denials = predicted.denials.as_deref().unwrap_or_default();
    let is_predicted = |cause: &Cause| denials.iter().any(|denial| denial.to_string() == cause.message);
    denials.len() > 1 && received.causes.len() == 1 && received.causes.iter().all(is_predicted)
}

pub(super) fn collect_sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

/// Returns the field of `cause`, or "" for a total cost error: the server picks among equal-cost rules at random.
pub(crate) fn get_stable_field(cause: &Cause) -> &str {
    if messages::get_cause_error(cause).kind == ErrorKind::SchemaCostContributor { "" } else { &cause.field }
}

fn collect_cause_keys(verdict: &Verdict) -> Vec<(&str, &str)> {
    let mut keys = collect_sorted(verdict.causes.iter().map(|cause| (get_stable_field(cause), cause.reason.as_str())));
    keys.dedup();
    keys
}

pub(super) fn collect_normalized_messages(verdict: &Verdict) -> [Vec<String>; 3] {
    let has_own_message = verdict.causes.is_empty() && verdict.code != Some(404);
    [
        if has_own_message { messages::normalize_rejection_message(&verdict.message) } else { Vec::new() },
        collect_sorted(verdict.causes.iter().map(|cause| messages::normalize_cause_message(&cause.message))),
        collect_sorted(verdict.warnings.iter().map(|warning| messages::normalize_cause_message(warning))),
    ]
}

/// Returns true if `a` and `b` are equal when serialized as JSON, where 1.0 equals 1.
pub(crate) fn is_json_equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_json_equal(a, b)),
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len()
                && a.entries().iter().zip(b.entries()).all(|(a, b)| a.0 == b.0 && is_json_equal(&a.1, &b.1))
        }
        (Value::Int(int), Value::Float(float)) | (Value::Float(float), Value::Int(int)) => *int as f64 == *float,
        _ => a == b,
    }
}

fn render_verdict(verdict: &Verdict, should_include_stored: bool) -> String {
    let mut text = verdict.code.map_or("accepted\n".to_owned(), |code| format!("rejected ({code})\n"));
    let causes = verdict.causes.iter().map(|cause| format!("{} ({}): {}", cause.field, cause.reason, cause.message));
    let message = verdict.causes.is_empty().then(|| verdict.message.clone()).filter(|message| !message.is_empty());
    let warnings = collect_sorted(&verdict.warnings).into_iter().map(|warning| format!("warning: {warning}"));
    let dropped = collect_sorted(&verdict.dropped)
        .into_iter()
        .filter(|_| should_include_stored)
        .map(|field_path| format!("dropped: {field_path}"));
    let stored = verdict.stored.iter().filter(|_| should_include_stored).flat_map(serde_json::to_string_pretty);
    for line in message.into_iter().chain(collect_sorted(causes)).chain(warnings).chain(dropped).chain(stored) {
        let _ = writeln!(text, "{line}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_invalid_verdict(causes: &[(&str, &str)]) -> Verdict {
        let build_cause = |&(field, message): &(&str, &str)| Cause {
            field: field.into(),
            reason: "FieldValueInvalid".into(),
            message: message.into(),
            ..Cause::default()
        };
        Verdict::invalid(causes.iter().map(build_cause).collect())
    }

    fn build_accepted_verdict(json: &str) -> Verdict {
        let object: Value = serde_json::from_str(json).unwrap();
        Verdict::accepted(&object, object.clone())
    }

    #[test]
    fn reports_most_severe_difference() {
        let (a, b) = (("spec.a", "too big"), ("spec.b", "too big"));
        for (left, right, expected) in [
            (build_invalid_verdict(&[a, b]), build_invalid_verdict(&[b, a]), None),
            (build_invalid_verdict(&[a]), build_accepted_verdict("{}"), Some(Difference::Verdict)),
            (Verdict::rejected(400, "no"), Verdict::rejected(500, "no"), Some(Difference::Verdict)),
            (build_invalid_verdict(&[a]), build_invalid_verdict(&[b]), Some(Difference::Causes)),
            (build_invalid_verdict(&[a]), build_invalid_verdict(&[("spec.a", "too large")]), Some(Difference::Wording)),
            (build_invalid_verdict(&[a]), build_invalid_verdict(&[a, a]), Some(Difference::Wording)),
            (
                build_accepted_verdict(r#"{"spec": 1}"#),
                build_accepted_verdict(r#"{"spec": 2}"#),
                Some(Difference::Stored),
            ),
            (build_accepted_verdict(r#"{"spec": 1}"#), build_accepted_verdict(r#"{"spec": 1.0}"#), None),
            (Verdict::skipped("built in"), build_invalid_verdict(&[a]), None),
        ] {
            assert_eq!(compare_verdicts(&left, &right), expected, "{left:?} {right:?}");
        }
    }

    #[test]
    fn ignores_nondeterministic_output() {
        let cost_error = |field| {
            let mut verdict =
                build_invalid_verdict(&[(field, "Forbidden: contributed to estimated rule cost total exceeding")]);
            verdict.causes[0].reason = "FieldValueForbidden".into();
            verdict
        };
        assert_eq!(compare_verdicts(&cost_error("spec.a"), &cost_error("spec.b")), None);
        let undeclared_field_error =
            |field| Verdict::rejected(500, format!("failed: .spec.{field}: field not declared in schema"));
        assert_eq!(compare_verdicts(&undeclared_field_error("a"), &undeclared_field_error("b")), None);
        let type_error = |message| build_invalid_verdict(&[("spec", message)]);
        assert_eq!(
            compare_verdicts(
                &type_error("got selfType123 at 0xc000123456"),
                &type_error("got selfType9 at 0xc0009abcde")
            ),
            None
        );
    }

    #[test]
    fn diff_includes_both_verdicts() {
        let diff = render_verdict_diff(
            ("validator", &build_accepted_verdict("{}")),
            ("server", &build_invalid_verdict(&[("spec.a", "too big")])),
        );
        assert!(diff.ends_with("-accepted\n+rejected (422)\n+spec.a (FieldValueInvalid): too big\n"), "{diff}");
    }
}
