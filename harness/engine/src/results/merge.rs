//! Merges several JSON reports into one.

use std::path::PathBuf;

use rayon::prelude::*;

use super::{DocumentKey, DocumentResult, InputError, Report, json};
use crate::config::versions::get_sort_key;

impl Report {
    /// Merges JSON reports. An unreadable file, a missing shard and a duplicate result become input errors.
    pub fn merge(paths: &[PathBuf]) -> Self {
        let (mut merged, report_count) = (Self::default(), paths.len());
        let (mut shards, mut merger) = (Vec::new(), ResultMerger::default());
        // Reading in chunks bounds the memory used by unmerged results.
        for paths in paths.chunks(rayon::current_num_threads()) {
            for parsed in paths.par_iter().map(|path| json::read_report(path)).collect::<Vec<_>>() {
                match parsed {
                    Ok(Self { columns, results, input_errors, notes, shard, version_changes }) => {
                        shards.extend(shard);
                        // The changes describe one whole report.
                        merged.version_changes = version_changes.filter(|_| report_count == 1);
                        results.into_iter().for_each(|result| merger.add_result(result));
                        merged.columns.extend(columns);
                        merged.input_errors.extend(input_errors);
                        merged.notes.extend(notes);
                    }
                    Err(error) => merged.input_errors.push(InputError::new(error.to_string())),
                }
            }
        }
        merged.input_errors.extend(crate::config::shard::validate_shards(&shards).into_iter().map(InputError::new));
        merged.columns.sort_by_key(|column| (get_sort_key(column.k8s), column.error.is_none()));
        merged.columns.dedup_by_key(|column| column.k8s);
        merged.results = merger.results;
        merged.sort_results();
        merged.deduplicate_messages();
        merged.add_error_if_nothing_validated();
        merged
    }

    /// Removes duplicate input errors and notes.
    pub fn deduplicate_messages(&mut self) {
        remove_duplicates(&mut self.input_errors);
        remove_duplicates(&mut self.notes);
    }

    fn sort_results(&mut self) {
        self.results.sort_by_key(|result| result.plan_index);
        for DocumentResult { info, version_groups, .. } in &self.results {
            let versions = || version_groups.iter().flat_map(|group| &group.versions);
            if let Some((_, k8s)) =
                versions().enumerate().find(|&(index, k8s)| versions().take(index).any(|earlier| earlier == k8s))
            {
                self.input_errors.push(InputError::new(format!("{} has more than one result on {k8s}", info.file)));
            }
        }
    }
}

/// Merges the results of several reports into one per document.
#[derive(Default)]
struct ResultMerger {
    results: Vec<DocumentResult>,
    index_by_key: foldhash::HashMap<DocumentKey, usize>,
}

impl ResultMerger {
    fn add_result(&mut self, result: DocumentResult) {
        let index = *self.index_by_key.entry(result.info.to_key()).or_insert(self.results.len());
        let Some(existing) = self.results.get_mut(index) else { return self.results.push(result) };
        // A shard reports only the findings of its own versions.
        let new_findings: Vec<_> =
            result.info.findings.into_iter().filter(|finding| !existing.info.findings.contains(finding)).collect();
        existing.info.findings.extend(new_findings);
        existing.add_groups(result.version_groups);
    }
}

fn remove_duplicates<T: Clone + Eq + std::hash::Hash>(items: &mut Vec<T>) {
    let mut seen = foldhash::HashSet::default();
    items.retain(|item| seen.insert(item.clone()));
}
