//! The plan executor that uses the offline validator.

use std::sync::{Arc, Mutex, PoisonError};

use crdmatrix_core::{Release, Version};
use crdmatrix_validator::{ApiServer, Manifest, Mode, Verdict};
use rayon::prelude::*;

use super::{InstalledScopes, PlanExecutor, VersionResults};
use crate::DocumentIndex;
use crate::plan::{Operation, Plan, RequestGroup};

/// The number of object sequences in one parallel task.
const CHUNK_SIZE: usize = 32;

/// Predicts verdicts without a server. Skips every document for a version that is not in the release table.
#[derive(Debug, Clone, Copy)]
pub struct OfflineExecutor;

impl PlanExecutor for OfflineExecutor {
    fn execute_plan(&mut self, plan: &Plan, versions: &[Version]) -> Vec<VersionResults> {
        if !plan.version_scopes.is_empty() {
            let chunks: Vec<_> = versions.chunk_by(|&a, &b| plan.version_scopes.has_same_documents(a, b)).collect();
            let execute = |chunk: &[Version]| Self.execute_plan(&plan.select_version(chunk[0]), chunk);
            return chunks.into_par_iter().flat_map_iter(execute).collect();
        }
        let mut results: Vec<_> = versions.iter().map(|&version| VersionResults::new(plan, version)).collect();
        let (mut releases, mut columns) = (Vec::new(), Vec::new());
        for version_results in &mut results {
            match plan.toolchains.resolve_release(version_results.version) {
                Ok(release) => {
                    version_results.go_version = plan.toolchains.find_go_version(release.version());
                    releases.push(release);
                    columns.push(version_results.verdicts.as_mut_slice());
                }
                Err(error) => {
                    *version_results =
                        VersionResults::with_all_skipped(plan, version_results.version, &error.to_string())
                }
            }
        }
        let context = ExecutionContext {
            plan,
            releases: &releases,
            scopes: InstalledScopes::new(plan, &releases),
            columns: Mutex::new(columns),
        };
        plan.groups.par_iter().with_max_len(1).for_each(|group| context.execute_group(group));
        results
    }
}

/// Executes one plan on all releases together, so that they share the work for each document.
struct ExecutionContext<'a> {
    plan: &'a Plan,
    releases: &'a [Release],
    scopes: InstalledScopes<'a>,
    /// The verdicts recorded so far, one column per release.
    columns: Mutex<Vec<&'a mut [Option<Arc<Verdict>>]>>,
}

impl ExecutionContext<'_> {
    fn create_server(&self, release: Release) -> ApiServer {
        let mut server = ApiServer::new(release);
        self.plan.rule_recorder.iter().for_each(|recorder| server.set_rule_recorder(recorder));
        server
    }

    fn execute_group(&self, group: &RequestGroup) {
        let mut servers: Vec<_> = self.releases.iter().map(|&release| self.create_server(release)).collect();
        let mut collector = VerdictCollector::new(self.plan);
        self.send_documents(&group.setup_requests, group.mode, &mut servers, &mut collector);
        self.store_verdicts(collector);
        if group.object_sequences.is_empty() {
            return;
        }
        let names = self.plan.list_crd_names(group);
        for (server, &release) in servers.iter_mut().zip(self.releases) {
            let setup_server = std::mem::replace(server, self.create_server(release));
            names.iter().filter_map(|name| setup_server.get_crd(name)).for_each(|crd| server.install_crd(crd.clone()));
        }
        group.object_sequences.par_chunks(CHUNK_SIZE).for_each(|sequences| {
            let mut collector = VerdictCollector::new(self.plan);
            for sequence in sequences {
                match sequence[..] {
                    [index]
                        if self.plan.documents[index].admission_scope.is_none()
                            && let Operation::Write(mode) = self.plan.get_operation(index, group.mode) =>
                    {
                        let manifest = Manifest::new(self.plan.documents[index].object.clone());
                        let share = |verdict| collector.share_verdict(verdict);
                        let verdicts = ApiServer::dry_run_on_all(&servers, &manifest, mode, share);
                        collector.add_row(index, verdicts);
                    }
                    _ => self.send_documents(sequence, group.mode, &mut servers.clone(), &mut collector),
                }
            }
            self.store_verdicts(collector);
        });
    }

    fn send_documents(
        &self,
        documents: &[DocumentIndex],
        mode: Mode,
        servers: &mut [ApiServer],
        collector: &mut VerdictCollector,
    ) {
        for &index in documents {
            let operation = self.plan.get_operation(index, mode);
            let manifest = Manifest::new(self.plan.documents[index].object.clone());
            let send_to_server = |(release_index, server): (usize, &mut ApiServer)| {
                collector.share_verdict(match self.scopes.get_objects(index, release_index) {
                    Ok(objects) => {
                        server.set_installed_objects(objects);
                        operation.send_manifest(server, &manifest)
                    }
                    Err(reason) => Verdict::skipped(reason),
                })
            };
            let verdicts = servers.iter_mut().enumerate().map(send_to_server).collect();
            collector.add_row(index, verdicts);
        }
    }

    fn store_verdicts(&self, collector: VerdictCollector) {
        let mut columns = self.columns.lock().unwrap_or_else(PoisonError::into_inner);
        for (index, verdicts) in collector.rows {
            columns.iter_mut().zip(verdicts).for_each(|(column, verdict)| column[index] = Some(verdict));
        }
    }
}

/// Collects the verdicts of one parallel task.
struct VerdictCollector {
    should_keep_stored: bool,
    latest: Option<Arc<Verdict>>,
    /// The verdict of each release on each document.
    rows: Vec<(DocumentIndex, Vec<Arc<Verdict>>)>,
}

impl VerdictCollector {
    fn new(plan: &Plan) -> Self {
        Self { should_keep_stored: plan.should_keep_stored, latest: None, rows: Vec::new() }
    }

    /// Returns `verdict`, in the allocation of the previous one if they are equal.
    fn share_verdict(&mut self, mut verdict: Verdict) -> Arc<Verdict> {
        verdict.stored.take_if(|_| !self.should_keep_stored);
        self.latest.take_if(|latest| **latest != verdict || latest.denials.is_some() != verdict.denials.is_some());
        self.latest.get_or_insert_with(|| verdict.into()).clone()
    }

    fn add_row(&mut self, index: DocumentIndex, verdicts: Vec<Arc<Verdict>>) {
        self.rows.push((index, verdicts));
        // Equality ignores the typed errors and denials, which belong to this document.
        self.latest.take_if(|latest| !latest.is_accepted() || latest.denials.is_some());
    }
}
