//! Downloads each type of source as one sequence of bytes. The lock file pins its digest, so its form must not change.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{ObjectView, Value};
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::json;

use super::{CrdSource, Network, SourceError, Url};
use crate::git::{build_fetch_command, read_fetched_files};

/// The limit for one download, and for a chart after decompression.
const MAX_SOURCE_BYTES: u64 = 128_000_000;

/// The annotation without which a server rejects a CRD in a Kubernetes group.
pub(super) const APPROVAL_ANNOTATION: &str = "api-approved.kubernetes.io";

/// Returns a file or a chart's archive as it is served, a git source as a JSON object from each path to its text, and
/// a cluster's CRDs as a JSON list.
pub(super) fn download_source(source: &CrdSource, network: &dyn Network) -> Result<Vec<u8>, SourceError> {
    match source {
        CrdSource::File(url) => download_required_file(url, network),
        CrdSource::Git { repository, revision, path } => download_git_files(repository, revision, path, network),
        CrdSource::Chart { repository, name, version, .. } => {
            let archive = if repository.scheme() == "oci" {
                pull_oci_chart(&repository.join(name), version, network)?
            } else {
                download_required_file(&find_chart_url(repository, name, version, network)?, network)?
            };
            validate_archive(&archive).map_err(|error| {
                SourceError::UnusableContent(format!("the download is not a chart archive: {error}"))
            })?;
            Ok(archive)
        }
        CrdSource::Cluster { context } => {
            let to_error = |error: crate::BoxError| SourceError::UnusableContent(error.to_string());
            let mut crds = network.list_cluster_crds(context).map_err(to_error)?;
            crds.sort_by(|a, b| ObjectView(a).name().cmp(ObjectView(b).name()));
            let items: Vec<_> = crds.iter().map(strip_cluster_state).collect();
            Ok(json!({"apiVersion": "v1", "items": items, "kind": "List"}).to_string().into_bytes())
        }
    }
}

fn download_required_file(url: &Url, network: &dyn Network) -> Result<Vec<u8>, SourceError> {
    let body = network.download_file(url, MAX_SOURCE_BYTES).map_err(|error| url.create_download_error(error))?;
    body.ok_or_else(|| url.create_download_error("http status: 404"))
}

fn download_git_files(url: &Url, revision: &str, path: &str, network: &dyn Network) -> Result<Vec<u8>, SourceError> {
    let build_command = |_: &Path| build_fetch_command(url, revision);
    let directory = network.run_download(&build_command).map_err(|error| url.create_download_error(error))?;
    let files = read_fetched_files(directory.path(), path, "CustomResourceDefinition", MAX_SOURCE_BYTES)?;
    Ok(json!(files).to_string().into_bytes())
}

/// Returns true if the chart versions are equal, with or without a leading `v`.
pub(super) fn is_same_version(a: &str, b: &str) -> bool {
    a.trim_start_matches('v') == b.trim_start_matches('v')
}

fn find_chart_url(repository: &Url, name: &str, version: &str, network: &dyn Network) -> Result<Url, SourceError> {
    #[derive(Deserialize)]
    struct Index {
        entries: BTreeMap<String, Vec<Entry>>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Entry {
        version: String,
        urls: Vec<String>,
    }
    let index_url = repository.join("index.yaml");
    let index: Index = serde_yaml::from_slice(&download_required_file(&index_url, network)?)
        .map_err(|_| SourceError::UnusableContent(format!("{index_url} is not the index of a Helm repository")))?;
    let entry = index.entries.get(name).into_iter().flatten().find(|entry| is_same_version(&entry.version, version));
    match entry.and_then(|entry| entry.urls.first()) {
        Some(link) => repository.resolve_link(link),
        None => {
            Err(SourceError::UnusableContent(format!("{index_url} lists no version {version} of the chart {name}")))
        }
    }
}

fn pull_oci_chart(url: &Url, version: &str, network: &dyn Network) -> Result<Vec<u8>, SourceError> {
    let build_command = |directory: &Path| {
        let mut command = Command::new("helm");
        command.args(["pull", &format!("--version={version}")]).args(url.is_loopback().then_some("--plain-http"));
        command.arg("--").arg(url.to_string()).current_dir(directory).env("KUBECONFIG", "/dev/null");
        command
    };
    let directory = network.run_download(&build_command).map_err(|error| url.create_download_error(error))?;
    let mut paths = std::fs::read_dir(directory.path()).into_iter().flatten().flatten().map(|entry| entry.path());
    let archive_path = paths.find(|path| path.extension().is_some_and(|extension| extension == "tgz"));
    let archive_path = archive_path.ok_or_else(|| url.create_download_error("helm wrote no archive"))?;
    std::fs::read(archive_path).map_err(|error| url.create_download_error(error))
}

/// Errors unless `archive` is complete, within the size limit, and has a Chart.yaml.
fn validate_archive(archive: &[u8]) -> io::Result<()> {
    if io::copy(&mut GzDecoder::new(archive).take(MAX_SOURCE_BYTES + 1), &mut io::sink())? > MAX_SOURCE_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_SOURCE_BYTES / 1_000_000)));
    }
    let mut archive = tar::Archive::new(GzDecoder::new(archive));
    for entry in archive.entries()? {
        if entry?.path()?.ends_with("Chart.yaml") {
            return Ok(());
        }
    }
    Err(io::Error::other("it has no Chart.yaml"))
}

/// Keeps only what validates a resource. The rest changes without a new CRD, or describes the cluster's webhooks.
fn strip_cluster_state(crd: &Value) -> serde_json::Value {
    let mut spec = CrdView(crd).spec().clone();
    if let Some(fields) = spec.as_map_mut() {
        fields.remove("conversion");
    }
    let annotations = ObjectView(crd).metadata().get_field("annotations").entries().iter();
    let annotations: BTreeMap<_, _> = annotations.filter(|(key, _)| key == APPROVAL_ANNOTATION).cloned().collect();
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"annotations": annotations, "name": CrdView(crd).name()},
        "spec": spec,
    })
}
