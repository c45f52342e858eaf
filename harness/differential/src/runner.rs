//! Runs batches of cases until a limit is reached, and investigates their divergences.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crdmatrix_core::Release;
use crdmatrix_engine::config::versions::format_versions;
use crdmatrix_engine::{Exit, comparison, files};
use foldhash::HashMap;
use rayon::prelude::*;

use crate::case::Case;
use crate::coverage::Coverage;
use crate::divergence::{Divergence, DivergenceSignature, find_divergences};
use crate::executor_pool::{ExecutorId, ExecutorPair, Verdicts};
use crate::finding::Finding;
use crate::generate::{Family, Generator, GeneratorContext, Sample};
use crate::{Error, ExecutorPool, divergence, shrink, summary};

/// The number of cases sent to a server at once. While some wait for their CRDs to be established, others run.
const BATCH_SIZE: usize = 24;

/// The numbers of concurrent copies of a case that are sent to detect nondeterminism, before and after shrinking.
/// Concurrent copies slow each other down equally, so a timing-dependent response may vary only for a single copy.
const REPEAT_BATCH_SIZES: [&[usize]; 2] = [&[4], &[32, 1, 1, 1, 1, 1, 1]];

const PROGRESS_INTERVAL: Duration = Duration::from_secs(15);

/// The settings of a hunt. The hunt stops at the first limit that is reached.
#[allow(missing_docs)]
pub struct HuntSettings {
    pub seed: u64,
    pub families: Vec<&'static Family>,
    /// Compare each server with the next version instead of with the validator.
    pub should_compare_servers: bool,
    pub should_compare_messages: bool,
    pub max_cases: Option<usize>,
    /// The limit on validated documents, per version.
    pub max_documents: Option<usize>,
    pub timeout: Option<Duration>,
    pub max_findings: usize,
    pub output_directory: PathBuf,
}

pub(super) struct Hunt<'a> {
    pub(super) settings: &'a HuntSettings,
    pub(super) pool: ExecutorPool<'a>,
    /// The servers, oldest first, followed by the validator for each version unless servers are compared.
    pub(super) executors: Vec<ExecutorId>,
    /// The pairs to compare, as indices into `executors`.
    pub(super) pairs: Vec<[usize; 2]>,
    pub(super) start_time: Instant,
    pub(super) case_count: usize,
    pub(super) coverage: Coverage,
    /// For each signature that has a finding, the number of cases in which it occurred.
    pub(super) signature_counts: HashMap<DivergenceSignature, usize>,
    pub(super) finding_keys: BTreeSet<(DivergenceSignature, BTreeSet<String>)>,
    /// By normalized message: the number of divergences caused by nondeterminism, and two example responses.
    pub(super) nondeterminism: BTreeMap<String, (usize, [String; 2])>,
}

/// Runs a hunt. Reports each finding when it is detected, and a summary at the end.
pub fn run_hunt<'a>(settings: &'a HuntSettings, pool: ExecutorPool<'a>, samples: Vec<Sample>) -> Result<Exit, Error> {
    let versions = pool.list_versions();
    let (version_count, mut executors) =
        (versions.len(), versions.iter().copied().map(ExecutorId::Server).collect::<Vec<_>>());
    let pairs: Vec<_> = if settings.should_compare_servers {
        (1..version_count).map(|newer| [newer - 1, newer]).collect()
    } else {
        executors.extend(versions.iter().copied().map(ExecutorId::Validator));
        (0..version_count).map(|server| [version_count + server, server]).collect()
    };
    if pairs.is_empty() {
        return Err(Error::TooFewVersions);
    }
    let known_releases: Vec<_> = versions.iter().filter_map(|&version| Release::new(version).ok()).collect();
    let releases = if known_releases.is_empty() { Release::all().last().into_iter().collect() } else { known_releases };
    let generator = Generator::new(settings.seed, &settings.families, GeneratorContext { releases, samples });
    let (start_time, coverage) = (Instant::now(), Coverage::new(version_count));
    let (signature_counts, finding_keys, nondeterminism) = Default::default();
    let mut hunt = Hunt {
        settings,
        pool,
        executors,
        pairs,
        start_time,
        case_count: 0,
        coverage,
        signature_counts,
        finding_keys,
        nondeterminism,
    };
    hunt.pool.reporter.report_progress(&format!(
        "Hunting on {} with seed {}",
        format_versions(&versions, &versions),
        settings.seed
    ));
    let result = hunt.run_batches(&generator);
    hunt.pool.reporter.write_output(&hunt.render_summary(start_time.elapsed())).map_err(Error::Output)?;
    for (index, (case, failure)) in hunt.pool.failures.iter().enumerate() {
        let path = settings.output_directory.join(format!("unanswered-{}-{index}.yaml", settings.seed));
        files::write_atomically(&path, |writer| write!(writer, "# Sent in {:?} mode.\n{}", case.mode, case.to_yaml()))?;
        hunt.pool.reporter.report_error(&format!("no response to {} from {failure}", path.display()));
    }
    result?;
    Ok(match (hunt.pool.failures.is_empty(), hunt.finding_keys.is_empty()) {
        (false, _) => Exit::NoServer,
        (_, false) => Exit::Diverged,
        _ => Exit::Success,
    })
}

impl Hunt<'_> {
    fn run_batches(&mut self, generator: &Generator) -> Result<(), Error> {
        let HuntSettings { max_cases, max_documents, should_compare_messages, .. } = *self.settings;
        let mut last_progress_time = Instant::now();
        loop {
            let case_indices = self.case_count..max_cases.unwrap_or(usize::MAX).min(self.case_count + BATCH_SIZE);
            let (families, mut cases): (Vec<_>, Vec<_>) =
                case_indices.into_par_iter().map(|index| generator.generate_case(index)).unzip();
            cases.iter_mut().for_each(|case| case.should_compare_messages |= should_compare_messages);
            let results = self.pool.execute_cases(&cases, &self.executors)?;
            for ((case, family), verdicts) in cases.iter().zip(families).zip(&results) {
                self.coverage.record_case(case, verdicts.iter().take(self.pool.list_versions().len()));
                let origin = format!(
                    "Found by `crdmatrix hunt`: seed {}, case {} ({}).",
                    self.settings.seed, self.case_count, family.name
                );
                self.analyze_case(case, verdicts, &origin)?;
                self.case_count += 1;
            }
            let validated_count = self.coverage.count_validated_documents().into_iter().min().unwrap_or(0);
            let is_timed_out = self.settings.timeout.is_some_and(|timeout| self.start_time.elapsed() >= timeout);
            if is_timed_out
                || self.should_stop_shrinking()
                || Some(self.case_count) == max_cases
                || max_documents.is_some_and(|limit| validated_count >= limit)
            {
                return Ok(());
            }
            if last_progress_time.elapsed() >= PROGRESS_INTERVAL {
                last_progress_time = Instant::now();
                self.pool.reporter.report_progress(&format!(
                    "{} cases, {validated_count} documents on each version, {} findings",
                    self.case_count,
                    self.finding_keys.len()
                ));
            }
        }
    }

    /// Returns true if `max_findings` is reached, or `timeout` has elapsed with at least one finding.
    fn should_stop_shrinking(&self) -> bool {
        let is_timed_out = self.settings.timeout.is_some_and(|timeout| self.start_time.elapsed() >= timeout);
        self.finding_keys.len() >= self.settings.max_findings || is_timed_out && !self.finding_keys.is_empty()
    }

    fn analyze_case(&mut self, case: &Case, verdicts: &[Verdicts], origin: &str) -> Result<(), Error> {
        let mut counted_signatures = BTreeSet::new();
        for indices in self.pairs.clone() {
            let (pair, verdicts) = (indices.map(|index| self.executors[index]), indices.map(|index| &verdicts[index]));
            let mut divergences = find_divergences(case, verdicts);
            for divergence in
                divergences.iter().filter(|divergence| counted_signatures.insert(divergence.signature.clone()))
            {
                self.signature_counts.entry(divergence.signature.clone()).and_modify(|count| *count += 1);
            }
            divergences.retain(|divergence| self.should_investigate(&divergence.signature));
            if self.should_stop_shrinking() || divergences.is_empty() {
                continue;
            }
            let divergences = self.filter_deterministic(case, pair, verdicts, divergences, REPEAT_BATCH_SIZES[0])?;
            // The divergences on one document usually share a cause, unless the document is a batch of rules.
            let mut reported_documents = BTreeSet::new();
            for divergence in &divergences {
                if self.should_investigate(&divergence.signature)
                    && !self.should_stop_shrinking()
                    && !reported_documents.contains(&divergence.document_index)
                {
                    let is_reproducible = self.shrink_and_report(case, pair, divergence, origin)?;
                    if is_reproducible && !case.should_compare_messages {
                        reported_documents.insert(divergence.document_index);
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns true if `signature` is new. An ambiguous signature may cover several bugs, so it is investigated again
    /// at exponentially growing intervals.
    fn should_investigate(&self, signature: &DivergenceSignature) -> bool {
        self.signature_counts
            .get(signature)
            .is_none_or(|&count| signature.is_ambiguous() && count > 1 && (count + 1).is_power_of_two())
    }

    /// Resends `case` in batches of `batch_sizes` copies, and returns the `divergences` that are deterministic.
    fn filter_deterministic(
        &mut self,
        case: &Case,
        pair: ExecutorPair,
        first_verdicts: [&Verdicts; 2],
        mut divergences: Vec<Divergence>,
        batch_sizes: &[usize],
    ) -> Result<Vec<Divergence>, Error> {
        let (subcase, indices) =
            case.extract_subcase(&divergences.iter().map(|divergence| divergence.document_index).collect::<Vec<_>>());
        let mut reruns = Vec::new();
        for &copy_count in batch_sizes {
            reruns.extend(self.pool.execute_cases(&vec![subcase.clone(); copy_count], &pair)?);
        }
        let mut indices = indices.into_iter();
        divergences.retain(|divergence| {
            let index = indices.next().unwrap_or_default();
            let rerun_rounds =
                reruns.iter().filter_map(|verdicts| Some([verdicts[0].get(index)?, verdicts[1].get(index)?]));
            let rounds = rerun_rounds.chain([first_verdicts.map(|verdicts| &verdicts[divergence.document_index])]);
            let completed_rounds = rounds
                .filter(|round| round.iter().all(|verdict| verdict.outcome != crdmatrix_validator::Outcome::Skipped));
            let rounds: Vec<_> = completed_rounds.map(|round| round.map(comparison::extract_facts)).collect();
            let Some(examples) =
                divergence::detect_nondeterminism(divergence, case.is_built_in(divergence.document_index), &rounds)
            else {
                return true;
            };
            self.nondeterminism.entry(divergence.signature.normalized_message.clone()).or_insert((0, examples)).0 += 1;
            false
        });
        Ok(divergences)
    }

    /// Shrinks `case` and saves a finding for `divergence`. Returns false if the divergence is nondeterministic.
    fn shrink_and_report(
        &mut self,
        case: &Case,
        pair: ExecutorPair,
        divergence: &Divergence,
        origin: &str,
    ) -> Result<bool, Error> {
        let subcase = case.extract_subcase(&[divergence.document_index]).0;
        let shrunk_case = shrink::shrink_case(&mut self.pool, pair, &divergence.signature, subcase)?;
        // If the divergence does not reproduce in the shrunk case, retry the original case so that it is not lost.
        for case in [shrunk_case, case.clone()] {
            let verdicts = self.pool.execute_cases(std::slice::from_ref(&case), &self.executors)?.concat();
            let compare_pair = |indices: &[usize; 2]| find_divergences(&case, indices.map(|index| &verdicts[index]));
            let find_match = |indices| {
                compare_pair(indices).into_iter().find(|candidate| candidate.signature == divergence.signature)
            };
            let matches: Vec<_> =
                self.pairs.iter().filter_map(|indices| Some((*indices, find_match(indices)?))).collect();
            let Some((indices, reproduced)) =
                matches.iter().find(|entry| entry.0.map(|index| self.executors[index]) == pair).cloned()
            else {
                continue;
            };
            let pair_verdicts = indices.map(|index| &verdicts[index]);
            let Some(divergence) =
                self.filter_deterministic(&case, pair, pair_verdicts, vec![reproduced], REPEAT_BATCH_SIZES[1])?.pop()
            else {
                return Ok(false);
            };

            let signatures: BTreeSet<_> =
                compare_pair(&indices).into_iter().map(|divergence| divergence.signature).collect();
            signatures.into_iter().for_each(|signature| *self.signature_counts.entry(signature).or_default() += 1);
            let versions = self.pool.list_versions();
            let affected_versions: Vec<_> =
                matches.iter().map(|(indices, _)| self.executors[indices[1]].get_version()).collect();
            let title = format!(
                "{} against {}, in {:?} mode",
                pair[0],
                format_versions(&affected_versions, &versions),
                case.mode
            )
            .to_lowercase();
            let [left, right] =
                [0, 1].map(|side| (pair[side].to_string(), &pair_verdicts[side][divergence.document_index]));
            let diff = comparison::render_verdict_diff((&left.0, left.1), (&right.0, right.1));
            let finding = Finding { case, divergence, title, origin: origin.to_owned(), diff };
            if self.finding_keys.insert(finding.compute_deduplication_key()) {
                let path = finding.write_files(
                    &self.settings.output_directory,
                    &self.pool.toolchains,
                    versions.into_iter().zip(verdicts),
                )?;
                self.pool
                    .reporter
                    .write_output(&summary::render_finding(self.finding_keys.len(), &finding, &path))
                    .map_err(Error::Output)?;
            }
            return Ok(true);
        }
        let examples = [divergence.fact.to_string(), "nothing (not reproduced on retry)".to_owned()];
        self.nondeterminism.entry(divergence.signature.normalized_message.clone()).or_insert((0, examples)).0 += 1;
        Ok(false)
    }
}
