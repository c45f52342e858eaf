//! The cache of downloaded binaries, shared by concurrent runs.
//!
//! A version's directory is created by an atomic rename and changes only if it is corrupt, so only writers need the lock.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crdmatrix_core::Version;
use crdmatrix_engine::crd_sources::get_cache_root;

use super::{Binaries, PROGRAMS, get_platform, has_all_programs};
use crate::{Error, Progress, Result, subprocess};

/// The cache directory for this platform.
#[derive(Debug, Clone)]
pub struct Cache(PathBuf);

impl Cache {
    /// Returns the cache located under `root`.
    pub fn new(root: &Path) -> Result<Self> {
        Ok(Self(std::path::absolute(root).map_err(Error::with_path(root))?.join("servers").join(get_platform())))
    }

    pub(super) fn from_environment() -> Result<Self> {
        Self::new(&get_cache_root().map_err(|error| Error::Setup(error.to_string()))?)
    }

    /// Returns the directory that contains one subdirectory per version.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Returns the completely cached versions in ascending order.
    pub fn list_versions(&self) -> Vec<Version> {
        let directories =
            fs::read_dir(&self.0).into_iter().flatten().flatten().filter(|entry| has_all_programs(&entry.path()));
        let mut versions: Vec<Version> =
            directories.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        versions.sort();
        versions
    }

    pub(crate) fn get_binaries(&self, version: Version) -> Binaries {
        Binaries { version, directory: self.0.join(version.to_string()) }
    }

    /// Acquires the write lock that [`store_binaries`](Self::store_binaries) requires.
    pub(super) async fn acquire_lock(&self, progress: &Progress) -> Result<File> {
        fs::create_dir_all(&self.0).map_err(Error::with_path(&self.0))?;
        let path = self.0.join("lock");
        let file = File::create(&path).map_err(Error::with_path(&path))?;
        if file.try_lock().is_ok() {
            return Ok(file);
        }
        progress.report_step("waiting for another download");
        subprocess::run_blocking(move || file.lock().map(|()| file).map_err(Error::with_path(&path))).await
    }

    /// Copies the programs in `source_directory` into the cache.
    pub(super) fn store_binaries(&self, version: Version, source_directory: &Path) -> Result<Binaries> {
        let binaries = self.get_binaries(version);
        let staging_directory = self.0.join("partial");
        fs::create_dir_all(&staging_directory).map_err(Error::with_path(&staging_directory))?;
        for program in PROGRAMS {
            let destination = staging_directory.join(program);
            // A killed run may have left this file, possibly read-only.
            let _ = fs::remove_file(&destination);
            let result = fs::copy(source_directory.join(program), &destination)
                .and_then(|_| File::open(&destination)?.sync_all());
            result.map_err(Error::with_action(format!("copy {program} from the download to {}", self.0.display())))?;
        }
        // Any existing directory is incomplete or corrupt; otherwise this version would not have been downloaded.
        let _ = fs::remove_dir_all(&binaries.directory);
        fs::rename(&staging_directory, &binaries.directory).map_err(Error::with_path(&binaries.directory))?;
        Ok(binaries)
    }
}
