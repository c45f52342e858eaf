//! Selects the binaries for a requested version.

use std::path::PathBuf;
use std::process::Command;

use crdmatrix_core::Version;

use super::{API_SERVER, Binaries, BinarySource, Cache, Conda, Envtest, get_env_var, has_all_programs};
use crate::version_request::parse_version;
use crate::workspace::Workspace;
use crate::{Error, Progress, Result, VersionRequest, subprocess};

/// Searches for binaries in the assets directory, the cache and the sources, in that order.
pub struct BinaryResolver {
    /// A directory that contains the binaries of one version.
    pub assets: Option<PathBuf>,
    /// The cache of downloaded binaries.
    pub cache: Cache,
    /// Queried only for versions that are in neither the assets directory nor the cache.
    pub sources: Vec<Box<dyn BinarySource>>,
}

impl BinaryResolver {
    /// Configures a resolver from environment variables. `assets` overrides `KUBEBUILDER_ASSETS`.
    pub fn from_environment(assets: Option<PathBuf>) -> Result<Self> {
        let names = get_env_var("CRDMATRIX_SOURCES").unwrap_or_else(|| "conda,envtest".to_owned());
        let create_source = |name: &str| -> Option<Result<Box<dyn BinarySource>>> {
            Some(match name.trim() {
                "conda" => Ok(Box::new(Conda)),
                "envtest" => Ok(Box::new(Envtest::from_environment())),
                "none" => return None,
                other => {
                    Err(Error::Setup(format!("invalid CRDMATRIX_SOURCES entry `{other}`; use conda, envtest or none")))
                }
            })
        };
        Ok(Self {
            assets: assets.or_else(|| get_env_var("KUBEBUILDER_ASSETS").map(PathBuf::from)),
            cache: Cache::from_environment()?,
            sources: names.split(',').filter_map(create_source).collect::<Result<_>>()?,
        })
    }

    /// Returns the binaries that best match `requested`, downloading them if necessary.
    pub async fn resolve_binaries(&self, requested: VersionRequest, progress: &Progress) -> Result<Binaries> {
        let assets = self.inspect_assets().await?;
        if let Some(binaries) = assets.as_ref().filter(|binaries| requested.matches(binaries.version)) {
            return Ok(binaries.clone());
        }
        let find_cached =
            || requested.find_best_match(self.cache.list_versions()).map(|version| self.cache.get_binaries(version));
        if let Some(binaries) = find_cached() {
            return Ok(binaries);
        }
        let _lock = self.cache.acquire_lock(progress).await?;
        match find_cached() {
            Some(binaries) => Ok(binaries),
            None => self.download_or_use_nearest(requested, assets, progress).await,
        }
    }

    /// Downloads `binaries` again if they are in the cache and cannot run. Returns false if they need no repair.
    pub async fn repair_binaries(&self, binaries: &Binaries, progress: &Progress) -> Result<bool> {
        if *binaries != self.cache.get_binaries(binaries.version) {
            return Ok(false);
        }
        let Err(cause) = binaries.verify_programs().await else { return Ok(false) };
        progress
            .report_notice(format!("the cached binaries of {} are corrupt; downloading them again", binaries.version));
        let _lock = self.cache.acquire_lock(progress).await?;
        // Another run may have held the lock to repair them.
        if binaries.verify_programs().await.is_ok() {
            return Ok(true);
        }
        let mut message = format!(
            "the binaries in {} are corrupt and no source replaced them: {cause}",
            binaries.directory.display()
        );
        for source in &self.sources {
            match self.download_to_cache(source.as_ref(), binaries.version, progress).await {
                Ok(_) => return Ok(true),
                Err(error) => message += &format!("\n  {}: {error}", source.name()),
            }
        }
        Err(Error::Setup(message))
    }

    /// Returns the binaries in the assets directory, if one is configured.
    pub(crate) async fn inspect_assets(&self) -> Result<Option<Binaries>> {
        let Some(directory) = &self.assets else { return Ok(None) };
        let directory = std::path::absolute(directory).map_err(Error::with_path(directory))?;
        if !has_all_programs(&directory) {
            return Err(Error::Setup(format!(
                "the assets in {} must include kube-apiserver and etcd",
                directory.display()
            )));
        }
        let program = directory.join(API_SERVER);
        let version_output =
            subprocess::run_blocking(|| subprocess::capture_output(Command::new(program).arg("--version"))).await?;
        let version = parse_version(version_output.split_whitespace().last().unwrap_or_default())?;
        Ok(Some(Binaries { version, directory }))
    }

    async fn download_or_use_nearest(
        &self,
        requested: VersionRequest,
        assets: Option<Binaries>,
        progress: &Progress,
    ) -> Result<Binaries> {
        let cached = self.cache.list_versions().into_iter().map(|version| self.cache.get_binaries(version));
        let local_binaries: Vec<_> = assets.into_iter().chain(cached).collect();
        let (mut remote_versions, mut errors) = (Vec::new(), Vec::new());
        let mut known_versions: Vec<_> = local_binaries.iter().map(|binaries| binaries.version).collect();
        for source in &self.sources {
            progress.report_step(format!("searching {}", source.name()));
            match source.list_versions().await {
                Ok(versions) if versions.contains(&requested.version) => {
                    match self.download_to_cache(source.as_ref(), requested.version, progress).await {
                        Ok(binaries) => return Ok(binaries),
                        Err(error) => errors.push(format!("{}: {error}", source.name())),
                    }
                }
                Ok(versions) => {
                    known_versions.extend(&versions);
                    remote_versions.push((source, versions));
                }
                Err(error) => errors.push(format!("{}: {error}", source.name())),
            }
        }
        // Try each source once, so that a failing source is not retried for every patch version that it lists.
        for version in requested.rank_candidates(known_versions.clone()) {
            if let Some(binaries) = local_binaries.iter().find(|binaries| binaries.version == version) {
                return Ok(binaries.clone());
            }
            let matching_sources: Vec<_> =
                remote_versions.extract_if(.., |(_, versions)| versions.contains(&version)).collect();
            for (source, _) in matching_sources {
                match self.download_to_cache(source.as_ref(), version, progress).await {
                    Ok(binaries) => return Ok(binaries),
                    Err(error) => errors.push(format!("{}: {error}", source.name())),
                }
            }
        }
        Err(requested.to_unavailable_error(known_versions, &errors))
    }

    async fn download_to_cache(
        &self,
        source: &dyn BinarySource,
        version: Version,
        progress: &Progress,
    ) -> Result<Binaries> {
        progress.report_step(format!("downloading {version} from {}", source.name()));
        let workspace = Workspace::new()?;
        let directory = source.fetch_binaries(version, &workspace, progress).await?;
        let cache = self.cache.clone();
        subprocess::run_blocking(move || cache.store_binaries(version, &directory)).await
    }
}
