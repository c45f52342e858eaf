//! Evaluates commits, caching the result for each distinct input content.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use crdmatrix_core::Version;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::failure::Evaluation;
use super::search::CommitStatus;
use super::{BisectError, breaking_changes};
use crate::Error;
use crate::config::{JobSpec, SetSpec, Toolchains};
use crate::diff::AllowList;
use crate::executor::{PlanExecutor, ServerExecutor, VersionResults};
use crate::git::HistoryReader;
use crate::job::Job;
use crate::sources::{Document, Inputs};

/// How commits are evaluated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchMethod {
    /// With the offline validator.
    Offline,
    /// With a real API server.
    Live,
    /// With both, to find divergences between them.
    Divergence,
}

/// A progress event of a search.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub enum BisectEvent<'a> {
    CommitClassified {
        commit: &'a str,
        status: &'a CommitStatus,
    },
    /// The offline search gave no confirmed result, for `reason`.
    SearchingOnServer {
        reason: &'a str,
    },
}

/// Reads and evaluates commits. The API server starts on first use and is reused afterwards.
pub struct CommitEvaluator<'a> {
    pub(super) reader: HistoryReader<'a>,
    pub(super) set: SetSpec,
    requested_version: Version,
    pub(super) toolchains: Toolchains,
    /// If the failures are breaking changes: the inputs that each commit is compared with, and the intended changes.
    pub(super) baseline: Option<(Rc<Inputs>, AllowList)>,
    validator: &'a mut dyn PlanExecutor,
    live_executor: &'a mut dyn ServerExecutor,
    pub(super) report_event: fn(BisectEvent),
    server_version: Option<Version>,
    evaluations: HashMap<(SearchMethod, u64), Rc<Evaluation>>,
    reported_commits: HashSet<(SearchMethod, String)>,
}

impl<'a> CommitEvaluator<'a> {
    /// Creates an evaluator that validates the inputs of `reader` with the options of `set`.
    pub fn new(
        reader: HistoryReader<'a>,
        set: SetSpec,
        requested_version: Version,
        validator: &'a mut dyn PlanExecutor,
        live_executor: &'a mut dyn ServerExecutor,
        report_event: fn(BisectEvent),
    ) -> Self {
        Self {
            reader,
            set,
            requested_version,
            toolchains: Toolchains::default(),
            baseline: None,
            validator,
            live_executor,
            report_event,
            server_version: None,
            evaluations: HashMap::default(),
            reported_commits: HashSet::default(),
        }
    }

    /// Makes the offline search assume `toolchains`. A comparison with a server uses the server's toolchain.
    pub fn with_toolchains(self, toolchains: Toolchains) -> Self {
        Self { toolchains, ..self }
    }

    /// Makes the failures of a commit the breaking changes of its CRDs since the commit `good`.
    pub fn with_baseline(mut self, good: &str, allow_list: AllowList) -> Result<Self, Error> {
        self.baseline = Some((self.reader.load_inputs(good)?, allow_list));
        Ok(self)
    }

    /// Returns the Kubernetes version that `method` evaluates against.
    pub(super) fn get_version(&self, method: SearchMethod) -> Version {
        self.server_version.filter(|_| method != SearchMethod::Offline).unwrap_or(self.requested_version)
    }

    /// Returns the number of evaluations: one per distinct pair of search method and input content.
    pub(super) fn count_evaluations(&self) -> usize {
        self.evaluations.len()
    }

    pub(super) fn evaluate_commit(&mut self, method: SearchMethod, commit: &str) -> Result<Rc<Evaluation>, Error> {
        let inputs = self.reader.load_inputs(commit)?;
        let key = (method, hash_inputs(&inputs));
        if !self.evaluations.contains_key(&key) {
            let evaluation = self.evaluate_inputs(method, &inputs)?;
            self.evaluations.insert(key, Rc::new(evaluation));
        }
        Ok(self.evaluations[&key].clone())
    }

    /// Like [`Self::evaluate_commit`], for the range endpoint that `option` names. Errors if `commit` cannot be
    /// rendered, because an endpoint cannot be skipped.
    pub(super) fn evaluate_endpoint(
        &mut self,
        method: SearchMethod,
        commit: &str,
        option: &'static str,
    ) -> Result<Rc<Evaluation>, Error> {
        let inputs = self.reader.load_inputs(commit)?;
        match inputs.errors.first().filter(|_| inputs.files.iter().all(|file| file.is_definitions_only)) {
            Some(error) => Err(BisectError::UnrenderableEndpoint { option, input_error: error.to_string() }.into()),
            None => self.evaluate_commit(method, commit),
        }
    }

    /// Reports the `status` of `commit`, once per `method`.
    pub(super) fn report_progress(&mut self, method: SearchMethod, commit: &str, status: &CommitStatus) {
        if self.reported_commits.insert((method, commit.to_owned())) {
            (self.report_event)(BisectEvent::CommitClassified { commit, status });
        }
    }

    fn evaluate_inputs(&mut self, method: SearchMethod, inputs: &Inputs) -> Result<Evaluation, Error> {
        if method != SearchMethod::Offline && self.server_version.is_none() {
            self.server_version = self.live_executor.start_servers(&[self.requested_version])?.pop();
        }
        if let Some((baseline, allow_list)) = &self.baseline {
            let release = self.toolchains.resolve_release(self.get_version(method))?;
            let executor: &mut dyn PlanExecutor = self.live_executor;
            let server = (method != SearchMethod::Offline).then_some((executor, self.requested_version));
            return breaking_changes::evaluate_changes([baseline, inputs], allow_list, release, server);
        }
        let mut job =
            Job::new(&JobSpec::default(), vec![(self.set.clone(), inputs.clone())], self.reader.create_directory);
        job.plan.should_keep_stored = method == SearchMethod::Divergence;
        let live_results = (method != SearchMethod::Offline)
            .then(|| self.live_executor.execute_plan(&job.plan, &[self.requested_version]));
        if let Some(failure) = live_results.iter().flatten().find_map(|results| results.failure.clone()) {
            return Err(Error::Server(failure.into()));
        }
        let version = self.get_version(method);
        job.plan.toolchains =
            live_results.as_deref().map_or(self.toolchains.clone(), VersionResults::collect_toolchains);
        let report = match live_results {
            Some(live_results) if method == SearchMethod::Live => job.build_report(live_results, None),
            live_results => job.build_report(self.validator.execute_plan(&job.plan, &[version]), live_results),
        };
        Ok(Evaluation::new(&job, &report))
    }
}

/// Hashes the file names, contents and errors of `inputs`. A generator produces identical inputs for most commits.
fn hash_inputs(inputs: &Inputs) -> u64 {
    let mut hasher = DefaultHasher::new();
    for file in &inputs.files {
        file.name.hash(&mut hasher);
        // The documents of a file share their text, except that each Helm template has its own.
        fn get_text(document: &Document) -> &str {
            document.yaml.source().text()
        }
        for documents in file.documents.chunk_by(|a, b| std::ptr::eq(get_text(a), get_text(b))) {
            (file.get_source_name(&documents[0]), get_text(&documents[0])).hash(&mut hasher);
        }
    }
    inputs.errors.iter().for_each(|error| error.to_string().hash(&mut hasher));
    hasher.finish()
}
