//! Splits a job between machines. Starting servers dominates the cost, so versions are distributed first, and a
//! version's request groups are split only if there are more shards than versions.

use std::fmt;
use std::str::FromStr;

use crdmatrix_core::go::json;
use crdmatrix_core::{ObjectView, Version};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::plan::Plan;
use crate::redaction::is_sensitive;
use crate::sources::{File, Origin};

/// The maximum number of jobs in a GitHub Actions matrix.
pub const MAX_SHARDS: usize = 256;

/// Shard `index` (one-based) of `count`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// Identifies the shard that produced a report.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ShardInfo {
    #[serde(flatten)]
    shard: Shard,
    /// A hash that is equal for all shards of one job.
    job: String,
}

impl ShardInfo {
    /// Identifies `shard` of the job that validates `files` on `versions`. `plan` must not be filtered yet.
    pub fn new<'a>(shard: Shard, versions: &[Version], plan: &Plan, files: impl Iterator<Item = &'a File>) -> Self {
        let mut hasher = Sha256::new();
        versions.iter().for_each(|version| hasher.update(format!("{version}\n")));
        for object in plan.documents.iter().map(|document| ObjectView(&document.object)) {
            hasher.update([object.api_version(), object.kind(), object.namespace(), object.name(), ""].join("\n"));
        }
        // A chart can render random values, which differ between shards, and a hash would let a Secret be guessed.
        let reproducible_files = files.filter(|file| matches!(file.origin, Origin::Disk | Origin::Kustomize));
        for document in
            reproducible_files.flat_map(|file| &file.documents).filter(|document| !is_sensitive(&document.yaml))
        {
            hasher.update(json::marshal(document.yaml.value()));
        }
        Self { shard, job: hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect() }
    }
}

impl Shard {
    /// Returns this shard's subset of `all_versions`.
    pub fn select_versions(self, all_versions: &[Version]) -> Vec<Version> {
        all_versions.iter().copied().skip((self.index - 1) % all_versions.len().max(1)).step_by(self.count).collect()
    }

    /// Removes other shards' request groups from `plan`. Returns, for each document, whether this shard reports it.
    pub fn filter_plan(self, plan: &mut Plan, versions: &[Version]) -> Vec<bool> {
        let version_count = versions.len().max(1);
        let (version_index, partition_index) = ((self.index - 1) % version_count, (self.index - 1) / version_count);
        let partition_count = (self.count - version_index).div_ceil(version_count);
        plan.groups =
            std::mem::take(&mut plan.groups).into_iter().skip(partition_index).step_by(partition_count).collect();
        let mut is_in_shard: Vec<_> =
            plan.documents.iter().map(|document| document.skip_reason.is_some() && partition_index == 0).collect();
        for group in &plan.groups {
            group
                .setup_requests
                .iter()
                .chain(group.object_sequences.iter().flatten())
                .for_each(|&index| is_in_shard[index.0] = true);
        }
        for (document, _) in plan.documents.iter_mut().zip(&is_in_shard).filter(|(_, is_included)| !**is_included) {
            document.skip_reason = Some("in another shard".to_owned());
        }
        is_in_shard
    }
}

/// Returns an error message for each reason that `shards` do not form one complete job.
pub fn validate_shards(shards: &[ShardInfo]) -> Vec<String> {
    let Some(first) = shards.first() else { return Vec::new() };
    let count = first.shard.count.min(MAX_SHARDS);
    if shards.iter().any(|info| (info.shard.count, &info.job) != (count, &first.job)) {
        return vec!["these shards belong to different jobs: their versions, documents or counts differ".to_owned()];
    }
    let check_shard = |shard| match shards.iter().filter(|info| info.shard == shard).count() {
        0 => Some(format!("shard {shard} is missing")),
        1 => None,
        _ => Some(format!("shard {shard} is given more than once")),
    };
    (1..=count).filter_map(|index| check_shard(Shard { index, count })).collect()
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        parse()
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= MAX_SHARDS)
            .ok_or_else(|| format!("expected I/N with I from 1 to N and N at most {MAX_SHARDS}, such as 2/6"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DocumentIndex;
    use crate::plan::{Document, RequestGroup};

    #[test]
    fn shards_cover_each_document_on_each_version_exactly_once() {
        let create_document = |index| Document {
            object: Default::default(),
            skip_reason: (index == 5).then(String::new),
            crd_index: None,
            admission_scope: None,
        };
        let plan = Plan {
            documents: (0..6).map(create_document).collect(),
            groups: (0..5)
                .map(|index| RequestGroup { setup_requests: vec![DocumentIndex(index)], ..RequestGroup::default() })
                .collect(),
            ..Plan::new(&[])
        };
        for (version_count, count) in (1..5).flat_map(|version_count| (1..25).map(move |count| (version_count, count)))
        {
            let versions: Vec<_> = (0..version_count).map(Version::from_minor).collect();
            let mut coverage = vec![[0; 6]; versions.len()];
            for shard in (1..=count).map(|index| Shard { index, count }) {
                let is_in_shard = shard.filter_plan(&mut plan.clone(), &versions);
                for version in shard.select_versions(&versions) {
                    (0..6)
                        .for_each(|index| coverage[usize::from(version.minor)][index] += i32::from(is_in_shard[index]));
                }
            }
            assert!(
                coverage.iter().all(|counts| *counts == [1; 6]),
                "{version_count} versions, {count} shards: {coverage:?}"
            );
        }
    }
}
