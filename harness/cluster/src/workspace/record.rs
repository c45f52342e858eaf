//! The file that records what a workspace owns.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Marks a directory as a workspace. The owning process holds a lock on this file for its lifetime.
pub(super) const RECORD_FILE: &str = "crdmatrix-workspace.json";
pub(super) const RECORD_VERSION: u32 = 1;

/// What a workspace owns besides its files and processes. Each resource is named after the directory.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum OwnedResources {
    Nothing,
    KindCluster,
    Containers,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct WorkspaceRecord {
    pub(super) version: u32,
    #[serde(rename = "holds")]
    pub(super) owned_resources: OwnedResources,
    /// The `DOCKER_HOST` of the engine that runs the containers.
    pub(super) docker_host: Option<String>,
}

pub(super) fn get_docker_host() -> Option<String> {
    std::env::var("DOCKER_HOST").ok()
}

pub(super) fn read_record(directory: &Path) -> Option<WorkspaceRecord> {
    let record: WorkspaceRecord = serde_json::from_slice(&fs::read(directory.join(RECORD_FILE)).ok()?).ok()?;
    (record.version == RECORD_VERSION).then_some(record)
}
