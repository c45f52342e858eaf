//! Obtains the content of a source from the cache or the network, and verifies it against the lock file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use sha2::{Digest, Sha256};

use super::source::is_exact_version;
use super::{CrdSource, LOCK_FILE_NAME, Lock, Network, Pin, SourceError, Url, download};
use crate::files;

/// The lock file, the cache and the network. The default has the current directory's lock file and no network.
#[derive(Debug, Clone, Default)]
pub struct SourceStore {
    lock_directory: PathBuf,
    /// `None` if only the cache may be used.
    pub network: Option<&'static dyn Network>,
    lock: Arc<OnceLock<Result<Lock, SourceError>>>,
}

/// The content of a source, which is in the cache.
#[derive(Debug)]
pub(super) struct CachedContent {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub sha256: String,
}

/// Stores with the same lock file give the same content, however they obtain it.
impl PartialEq for SourceStore {
    fn eq(&self, other: &Self) -> bool {
        self.lock_directory == other.lock_directory
    }
}

impl Eq for SourceStore {}

impl SourceStore {
    /// Creates a store without a network, whose lock file is in `lock_directory`.
    pub fn new(lock_directory: &Path) -> Self {
        Self { lock_directory: lock_directory.to_owned(), ..Self::default() }
    }

    /// Returns this store with access to `network`.
    pub fn with_network(self, network: &'static dyn Network) -> Self {
        Self { network: Some(network), ..self }
    }

    /// Returns the path of the lock file, which need not exist.
    pub fn get_lock_path(&self) -> PathBuf {
        self.lock_directory.join(LOCK_FILE_NAME)
    }

    /// Returns the lock file as it was on the first call.
    pub fn read_lock(&self) -> Result<&Lock, SourceError> {
        self.lock.get_or_init(|| Lock::read(&self.get_lock_path())).as_ref().map_err(Clone::clone)
    }

    /// Returns the cached archive of the chart `name` in `repository_url`, or `None` if it is not pinned. A `version`
    /// that is a range selects the pinned version if there is only one. Never downloads.
    pub fn find_chart(&self, repository_url: &str, name: &str, version: &str) -> Result<Option<PathBuf>, SourceError> {
        let Ok(repository) = Url::parse(repository_url, &["https", "http", "oci"]) else { return Ok(None) };
        let chart_url = repository.join(name).to_string();
        let mut pins = Vec::new();
        for pin in &self.read_lock()?.pins {
            if let CrdSource::Chart { repository, name, version: pinned_version, .. } = &pin.source
                && repository.join(name).to_string() == chart_url
                && (!is_exact_version(version) || download::is_same_version(pinned_version, version))
            {
                pins.push(pin);
            }
        }
        pins.dedup_by_key(|pin| pin.sha256.clone());
        match pins[..] {
            [pin] => Ok(Some(read_cached_content(pin)?.path)),
            _ => Ok(None),
        }
    }

    /// Fills the cache with `source`, which must have the digest of `pin`. Returns false if it was already cached.
    pub fn fetch_source(&self, source: &CrdSource, pin: &Pin) -> Result<bool, SourceError> {
        if read_cached_content(pin).is_ok() {
            return Ok(false);
        }
        self.download_content(source, Some(pin)).map(|_| true)
    }

    /// Downloads `source` to the cache. Errors if it has another digest than `pin`.
    pub(super) fn download_content(&self, source: &CrdSource, pin: Option<&Pin>) -> Result<CachedContent, SourceError> {
        let bytes = download::download_source(source, self.network.ok_or(SourceError::NoNetwork)?)?;
        let sha256 = compute_sha256(&bytes);
        if let Some(pin) = pin.filter(|pin| pin.sha256 != sha256) {
            let (argument, expected) = (source.to_argument(), pin.sha256.clone());
            return Err(SourceError::DigestMismatch { argument, expected, actual: sha256 });
        }
        let path = get_content_path(source, &sha256)?;
        files::write_atomically(&path, |out| out.write_all(&bytes))?;
        Ok(CachedContent { path, bytes, sha256 })
    }
}

/// Returns the cached content of `pin`. A file with another digest counts as absent.
pub(super) fn read_cached_content(pin: &Pin) -> Result<CachedContent, SourceError> {
    let path = get_content_path(&pin.source, &pin.sha256)?;
    let bytes = fs::read(&path).ok().filter(|bytes| compute_sha256(bytes) == pin.sha256);
    Ok(CachedContent { path, bytes: bytes.ok_or(SourceError::NotCached)?, sha256: pin.sha256.clone() })
}

fn get_content_path(source: &CrdSource, sha256: &str) -> Result<PathBuf, SourceError> {
    let extension = if matches!(source, CrdSource::Chart { .. }) { ".tgz" } else { "" };
    Ok(get_cache_root()?.join("crds").join(format!("{sha256}{extension}")))
}

pub(super) fn compute_sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Returns the absolute path of the directory that holds all of crdmatrix's downloads.
pub fn get_cache_root() -> Result<PathBuf, SourceError> {
    let get_path = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let get_user_cache = || get_path("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    let root = get_path("CRDMATRIX_CACHE").or_else(|| Some(get_user_cache()?.join("crdmatrix")));
    root.and_then(|root| std::path::absolute(root).ok()).ok_or(SourceError::NoCacheDirectory)
}
