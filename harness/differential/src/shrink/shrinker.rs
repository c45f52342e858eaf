//! Applies edits to a case while its divergence persists.

use crdmatrix_diagnostics::shrink::{Edit, apply_edits, list_edits};
use crdmatrix_engine::comparison;
use foldhash::HashSet;
use serde_json::json;

use crate::Error;
use crate::case::Case;
use crate::divergence::{DivergenceSignature, find_divergences, normalize_message};
use crate::executor_pool::{ExecutorPair, ExecutorPool, Verdicts};

/// The number of candidates sent to a server in one batch.
const CANDIDATE_BATCH_SIZE: usize = 8;

/// The maximum number of candidates sent to the servers for one case.
const MAX_CANDIDATES: usize = 400;

struct Shrinker<'p, 'a> {
    pool: &'p mut ExecutorPool<'a>,
    pair: ExecutorPair,
    signature: &'p DivergenceSignature,
    /// The normalized messages that the validator reported for the original case.
    baseline_messages: HashSet<String>,
    candidate_count: usize,
}

/// Returns the smallest variant of `case` found that reproduces `signature` on `pair`.
pub fn shrink_case(
    pool: &mut ExecutorPool,
    pair: ExecutorPair,
    signature: &DivergenceSignature,
    mut case: Case,
) -> Result<Case, Error> {
    let mut shrinker = Shrinker { pool, pair, signature, baseline_messages: HashSet::default(), candidate_count: 0 };
    shrinker.baseline_messages = shrinker.predict_messages(&case);
    // An edit that failed may succeed after other edits, so run a second pass.
    for _ in 0..2 {
        let mut failed_keys = HashSet::default();
        while let Some(smaller) = shrinker.shrink_once(&case, &mut failed_keys)? {
            case = smaller;
        }
    }
    Ok(case)
}

impl Shrinker<'_, '_> {
    fn shrink_once(&mut self, case: &Case, failed_keys: &mut HashSet<u64>) -> Result<Option<Case>, Error> {
        let documents = json!(case.documents);
        let create_candidate = |edits: &[&Edit]| Case {
            should_compare_messages: case.should_compare_messages,
            ..Case::new(case.mode, apply_edits(&documents, edits))
        };
        let all_edits = list_edits(&documents);
        let mut untried = all_edits.iter();
        while self.candidate_count < MAX_CANDIDATES {
            let (mut edits, mut candidates) = (Vec::new(), Vec::new());
            while let Some(edit) = untried.find(|edit| !failed_keys.contains(&edit.key)) {
                let candidate = create_candidate(&[edit]);
                if candidates.contains(&candidate) || !self.passes_offline_check(&candidate) {
                    failed_keys.insert(edit.key);
                    continue;
                }
                edits.push(edit);
                candidates.push(candidate);
                if edits.len() == CANDIDATE_BATCH_SIZE {
                    break;
                }
            }
            if edits.is_empty() {
                break;
            }
            let mut reproduced = self.test_candidates(&candidates)?.into_iter();
            let (successful, unsuccessful): (Vec<_>, Vec<_>) =
                edits.into_iter().partition(|_| reproduced.next() == Some(true));
            failed_keys.extend(unsuccessful.iter().map(|edit| edit.key));
            let Some(&best) = successful.first() else { continue };
            // Edits that succeed individually usually succeed in combination.
            let (mut chosen, mut combined) = (vec![best], None);
            for &edit in &successful[1..] {
                chosen.push(edit);
                match Some(create_candidate(&chosen)).filter(|candidate| self.passes_offline_check(candidate)) {
                    Some(candidate) => combined = Some(candidate),
                    None => drop(chosen.pop()),
                }
            }
            return Ok(Some(match combined {
                Some(candidate) if self.test_candidates(std::slice::from_ref(&candidate))?[0] => candidate,
                _ => create_candidate(&[best]),
            }));
        }
        Ok(None)
    }

    /// Filters candidates offline to save server requests. Returns false if `candidate` is empty, if the validator
    /// reports new errors for it, or if the validator no longer reports the signature's message.
    fn passes_offline_check(&mut self, candidate: &Case) -> bool {
        let messages = self.predict_messages(candidate);
        let message = &self.signature.normalized_message;
        !candidate.documents.is_empty()
            && messages.is_subset(&self.baseline_messages)
            && messages.contains(message) == self.baseline_messages.contains(message)
    }

    fn predict_messages(&mut self, case: &Case) -> HashSet<String> {
        let version = self.pair[self.signature.side].get_version();
        let verdicts: Verdicts = self.pool.execute_offline(std::slice::from_ref(case), &[version]).concat().concat();
        let mut messages = HashSet::default();
        for (index, verdict) in verdicts.iter().enumerate() {
            let facts = comparison::extract_facts(verdict)
                .into_iter()
                .filter(|fact| !matches!(&*fact.reason, "accepted" | "stored"));
            messages.extend(facts.map(|fact| normalize_message(&fact, case.is_built_in(index))));
        }
        messages
    }

    fn test_candidates(&mut self, candidates: &[Case]) -> Result<Vec<bool>, Error> {
        self.candidate_count += candidates.len();
        let results = self.pool.execute_cases(candidates, &self.pair)?;
        let reproduces = |(case, verdicts): (&Case, &Vec<Verdicts>)| {
            find_divergences(case, [&verdicts[0], &verdicts[1]])
                .iter()
                .any(|divergence| divergence.signature == *self.signature)
        };
        Ok(candidates.iter().zip(&results).map(reproduces).collect())
    }
}
