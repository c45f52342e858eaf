//! Detects divergences between two executors and computes the signatures that deduplicate them.

use crdmatrix_diagnostics::messages;
use crdmatrix_engine::comparison::{self, Difference, Fact};
use crdmatrix_validator::Verdict;

use crate::case::Case;
use crate::executor_pool::Verdicts;

const MAX_NORMALIZED_WORDS: usize = 16;

/// A fact that only one of two executors reports for a document.
#[derive(Debug, Clone)]
pub struct Divergence {
    pub document_index: usize,
    pub difference: Difference,
    pub fact: Fact,
    pub signature: DivergenceSignature,
}

/// A divergence without its case-specific details. It is stable under shrinking, and equal for most cases of one bug.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DivergenceSignature {
    /// The index, in the pair, of the executor that reports the fact.
    pub side: usize,
    pub normalized_message: String,
}

impl DivergenceSignature {
    /// Returns true if normalization removed the distinguishing details, so that different bugs share this signature.
    pub fn is_ambiguous(&self) -> bool {
        ["stored", "a rule's message", "exceeds budget", "Syntax error"]
            .iter()
            .any(|marker| self.normalized_message.contains(marker))
    }
}

/// Returns the divergences between two executors' `verdicts` on `case`, except those caused by an earlier divergence.
pub fn find_divergences(case: &Case, verdicts: [&Verdicts; 2]) -> Vec<Divergence> {
    let (mut divergences, mut diverged_indices) = (Vec::new(), Vec::new());
    for (document_index, (left, right)) in verdicts[0].iter().zip(verdicts[1]).enumerate() {
        let Some(difference) = comparison::compare_verdicts(left, right) else { continue };
        let depends_on = |&earlier: &usize| {
            case.is_same_object(earlier, document_index) || case.is_crd(earlier) && !case.is_crd(document_index)
        };
        if diverged_indices.iter().any(depends_on) || difference == Difference::Wording && !case.should_compare_messages
        {
            continue;
        }
        if left.is_accepted() != right.is_accepted() || difference == Difference::Stored {
            diverged_indices.push(document_index);
        }
        let facts = [left, right].map(comparison::extract_facts);
        for side in [1, 0] {
            let (verdict, other_verdict) = ([left, right][side], [right, left][side]);
            let is_exclusive = |fact: &&Fact| match difference {
                Difference::Verdict => {
                    rank_failure_phase(verdict) >= rank_failure_phase(other_verdict) && fact.reason != "warning"
                }
                Difference::Causes if !case.should_compare_messages => {
                    fact.reason != "warning"
                        && facts[1 - side]
                            .iter()
                            .all(|other_fact| (&other_fact.field, &other_fact.reason) != (&fact.field, &fact.reason))
                }
                Difference::Stored => fact.reason == "stored",
                _ => !facts[1 - side].contains(fact),
            };
            divergences.extend(facts[side].iter().filter(is_exclusive).map(|fact| {
                let signature = DivergenceSignature {
                    side,
                    normalized_message: normalize_message(fact, case.is_built_in(document_index)),
                };
                Divergence { document_index, difference, fact: fact.clone(), signature }
            }));
        }
    }
    divergences
}

/// Ranks how early a request failed: 0 if accepted, 1 if rejected with causes, 2 if rejected without causes. When two
/// requests end in different phases, the earlier failure is the one to report.
fn rank_failure_phase(verdict: &Verdict) -> u8 {
    u8::from(!verdict.is_accepted()) + u8::from(!verdict.is_accepted() && verdict.causes.is_empty())
}

/// Returns the message of `fact` without values, field paths and numbers.
pub fn normalize_message(fact: &Fact, is_built_in: bool) -> String {
    match fact.reason.as_str() {
        "stored" => return "the stored object".to_owned(),
        "FieldValueForbidden" if !is_built_in => return "a rule's message".to_owned(),
        _ => {}
    }
    let keyword = fact.field.rsplit('.').next().and_then(|segment| segment.split('[').next()).filter(|_| is_built_in);
    let message = messages::strip_echoed_input(&fact.message);
    let is_word = |word: &&str| {
        !word.is_empty() && word.chars().all(|character| character.is_ascii_alphabetic() || character == '-')
    };
    let unquoted = message.replace("\\\"", "");
    let unquoted: Vec<_> = unquoted.split('"').step_by(2).collect();
    let words = unquoted.iter().flat_map(|part| part.split(' ')).map(|word| word.trim_end_matches([':', ',', ';']));
    let keyword = keyword
        .filter(|keyword| !matches!(*keyword, "properties" | "items" | "additionalProperties" | "openAPIV3Schema"));
    let prefix = keyword
        .into_iter()
        .chain([fact.reason.as_str()].into_iter().filter(|reason| !reason.starts_with("FieldValue")));
    prefix.chain(words).filter(is_word).take(MAX_NORMALIZED_WORDS).collect::<Vec<_>>().join(" ")
}

/// If nondeterminism explains `divergence`, returns two different facts that one executor reported for the same
/// request. `rounds` holds both executors' facts about the document, one item per execution.
pub fn detect_nondeterminism(
    divergence: &Divergence,
    is_built_in: bool,
    rounds: &[[Vec<Fact>; 2]],
) -> Option<[String; 2]> {
    let Divergence { fact, signature: DivergenceSignature { side, normalized_message: expected }, .. } = divergence;
    // Even if one executor always reports the fact, the other may intermittently report the same or a similar fact.
    let reported = [(*side, fact)].into_iter();
    let similar = rounds
        .iter()
        .flat_map(|round| &round[1 - side])
        .filter(|other_fact| normalize_message(other_fact, is_built_in) == *expected);
    reported.chain(similar.map(|other_fact| (1 - side, other_fact))).find_map(|(side, fact)| {
        let round_with_fact = rounds.iter().find(|round| round[side].contains(fact))?;
        let round_without_fact = rounds.iter().find(|round| !round[side].contains(fact))?;
        let alternative =
            round_without_fact[side].iter().find(|other_fact| !round_with_fact[side].contains(other_fact));
        Some([fact.to_string(), alternative.map_or("nothing".to_owned(), Fact::to_string)])
    })
}

#[cfg(test)]
mod tests {
    use crdmatrix_validator::{Cause, Mode};
    use serde_json::json;

    use super::*;

    fn create_invalid_verdict(field: &str, message: &str) -> Verdict {
        let reason = "FieldValueInvalid".to_owned();
        Verdict::invalid(vec![Cause { field: field.into(), reason, message: message.into(), ..Cause::default() }])
    }

    fn find_first_divergence(validator: &Verdict, server: &Verdict) -> Divergence {
        let case = Case { should_compare_messages: true, ..Case::new(Mode::Apply, [json!({"kind": "Thing"})]) };
        find_divergences(&case, [&vec![validator.clone()], &vec![server.clone()]]).remove(0)
    }

    #[test]
    fn signature_ignores_field_path_and_value() {
        let accepted = Verdict::accepted(&Default::default(), Default::default());
        let get_signature =
            |field, message| find_first_divergence(&accepted, &create_invalid_verdict(field, message)).signature;
        let first = get_signature("spec.a", r#"Invalid value: "x y": spec.a in body should be at least 3 chars long"#);
        assert_eq!(
            first,
            get_signature("spec.b[0]", r#"Invalid value: "": spec.b[0] in body should be at least 1 chars long"#)
        );
        assert_ne!(first, get_signature("spec.a", r#"Invalid value: "x y": spec.a in body should match 'a'"#));
    }

    #[test]
    fn detects_nondeterminism_only_when_server_responses_vary() {
        let [predicted, first, second] =
            ["got 1", "got 2", "got 3"].map(|message| create_invalid_verdict("spec", message));
        let create_round = |server| [comparison::extract_facts(&predicted), comparison::extract_facts(server)];
        assert_eq!(
            detect_nondeterminism(
                &find_first_divergence(&predicted, &first),
                false,
                &[create_round(&first), create_round(&first)]
            ),
            None
        );
        let examples = detect_nondeterminism(
            &find_first_divergence(&predicted, &first),
            false,
            &[create_round(&first), create_round(&second)],
        )
        .unwrap();
        assert_eq!(examples, ["spec: FieldValueInvalid: got 2", "spec: FieldValueInvalid: got 3"]);
    }
}
