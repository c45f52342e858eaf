//! Downloads binaries from the envtest release archives of kubernetes-sigs/controller-tools.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use crdmatrix_core::Version;
use serde::Deserialize;
use sha2::{Digest, Sha512};
use tokio::sync::OnceCell;

use super::download::{DEFAULT_IDLE_TIMEOUT, download_with_retries};
use super::{BinarySource, PROGRAMS, get_env_var, get_platform};
use crate::workspace::Workspace;
use crate::{Error, Event, Progress, Result, subprocess};

const DEFAULT_INDEX_URL: &str =
    "https://raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD/envtest-releases.yaml";

/// A binary source backed by an envtest release index.
#[derive(Debug)]
pub struct Envtest {
    index_url: String,
    idle_timeout: Duration,
    archives: OnceCell<BTreeMap<Version, Archive>>,
}

#[derive(Deserialize)]
struct Index {
    /// Keyed by version, then by file name.
    releases: BTreeMap<String, BTreeMap<String, Archive>>,
}

#[derive(Debug, Clone, Deserialize)]
struct Archive {
    #[serde(rename = "hash")]
    sha512: String,
    #[serde(rename = "selfLink")]
    url: String,
}

impl Envtest {
    /// Creates a source for the index at `index_url`.
    pub fn new(index_url: impl Into<String>) -> Self {
        Self { index_url: index_url.into(), idle_timeout: DEFAULT_IDLE_TIMEOUT, archives: OnceCell::new() }
    }

    /// Sets how long a transfer may receive no data before it is retried.
    pub fn with_idle_timeout(self, idle_timeout: Duration) -> Self {
        Self { idle_timeout, ..self }
    }

    pub(super) fn from_environment() -> Self {
        Self::new(get_env_var("CRDMATRIX_ENVTEST_INDEX").unwrap_or_else(|| DEFAULT_INDEX_URL.to_owned()))
    }

    async fn load_archives(&self) -> Result<&BTreeMap<Version, Archive>> {
        let (url, idle_timeout) = (self.index_url.clone(), self.idle_timeout);
        self.archives.get_or_try_init(|| subprocess::run_blocking(move || read_index(&url, idle_timeout))).await
    }
}

#[async_trait]
impl BinarySource for Envtest {
    fn name(&self) -> &'static str {
        "the envtest releases"
    }

    async fn list_versions(&self) -> Result<Vec<Version>> {
        Ok(self.load_archives().await?.keys().copied().collect())
    }

    async fn fetch_binaries(&self, version: Version, workspace: &Workspace, progress: &Progress) -> Result<PathBuf> {
        let archive = self.load_archives().await?.get(&version).cloned();
        let archive = archive.ok_or_else(|| Error::Setup(format!("{} does not list {version}", self.index_url)))?;
        let (directory, progress, idle_timeout) = (workspace.path().to_owned(), progress.clone(), self.idle_timeout);
        subprocess::run_blocking(move || {
            let archive_path = directory.join("archive.tar.gz");
            let sha512 =
                download_with_retries(&archive.url, idle_timeout, |body| save_body(body, &archive_path, &progress))?;
            if !sha512.eq_ignore_ascii_case(&archive.sha512) {
                let message = format!("its SHA-512 is {sha512}, but the index specifies {}", archive.sha512);
                return Err(Error::with_action(format!("verify {}", archive.url))(message));
            }
            extract_programs(&archive_path, &directory)
                .map_err(Error::with_action(format!("unpack {}", archive.url)))?;
            Ok(directory)
        })
        .await
    }
}

fn read_index(url: &str, idle_timeout: Duration) -> Result<BTreeMap<Version, Archive>> {
    let text = download_with_retries(url, idle_timeout, |mut body| body.read_to_string())?;
    let index: Index = serde_yaml::from_str(&text).map_err(Error::with_action(format!("read the index {url}")))?;
    let select_platform_archive = |(version, mut files): (String, BTreeMap<String, Archive>)| {
        Some((version.parse().ok()?, files.remove(&format!("envtest-{version}-{}.tar.gz", get_platform()))?))
    };
    Ok(index.releases.into_iter().filter_map(select_platform_archive).collect())
}

/// Writes `body` to `path` and returns its SHA-512.
fn save_body(body: ureq::Body, path: &Path, progress: &Progress) -> Result<String, ureq::Error> {
    let (total, mut reader) = (body.content_length(), body.into_reader());
    let (mut file, mut hasher, mut downloaded_bytes) = (File::create(path)?, Sha512::new(), 0);
    let mut buffer = vec![0; 1 << 16];
    loop {
        let byte_count = reader.read(&mut buffer)?;
        if byte_count == 0 {
            return Ok(hex::encode(hasher.finalize()));
        }
        file.write_all(&buffer[..byte_count])?;
        hasher.update(&buffer[..byte_count]);
        downloaded_bytes += byte_count as u64;
        progress.report_event(Event::Downloaded { done: downloaded_bytes, total });
    }
}

/// Extracts kube-apiserver and etcd from `archive` into `directory`. Entry paths are never used as output paths.
fn extract_programs(archive: &Path, directory: &Path) -> io::Result<()> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(File::open(archive)?));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        let program = PROGRAMS.iter().find(|program| path.ends_with(program));
        if let Some(program) = program.filter(|_| entry.header().entry_type().is_file()) {
            let mut file = OpenOptions::new().write(true).create_new(true).mode(0o755).open(directory.join(program))?;
            io::copy(&mut entry, &mut file)?;
        }
    }
    Ok(())
}
