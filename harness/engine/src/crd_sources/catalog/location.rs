//! Reads schemas from a catalog's directory, or from its URL through the cache.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs, io};

use crdmatrix_core::GroupVersionKind;
use crdmatrix_yaml::Source;
use serde::de::IgnoredAny;

use crate::crd_sources::store::compute_sha256;
use crate::crd_sources::{SourceError, SourceStore, Url, get_cache_root};
use crate::plan::can_be_custom;
use crate::{Error, files};

const DATREE_NAME: &str = "datree";
const DATREE_URL: &str = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main";

/// The end of a `-schema-location` of kubeconform that has this layout.
const KUBECONFORM_TEMPLATE: &str = "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";

const MAX_SCHEMA_BYTES: u64 = 32_000_000;

/// A cached response that is older than this is downloaded again.
pub(super) const MAX_CACHE_AGE: Duration = Duration::from_secs(24 * 60 * 60);

/// Where a catalog is.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Catalog {
    Directory(PathBuf),
    Url(Url),
}

impl Catalog {
    /// Parses a short name, a URL, or a directory, to which `resolve_path` is applied.
    pub fn parse(text: &str, resolve_path: impl Fn(&Path) -> PathBuf) -> Result<Self, SourceError> {
        let text = if text == DATREE_NAME { DATREE_URL } else { text }.replacen(KUBECONFORM_TEMPLATE, "", 1);
        if text.contains("{{") {
            return Err(SourceError::InvalidUrl("a catalog must have the layout GROUP/kind_version.json"));
        }
        if text.contains("://") {
            return Url::parse(&text, &["https", "http"]).map(Self::Url);
        }
        let directory = resolve_path(Path::new(&text));
        fs::read_dir(&directory).map_err(|cause| Error::from_file_operation("read the catalog", &directory, cause))?;
        Ok(Self::Directory(directory))
    }

    /// Returns the name in reports of the schema of `identity`.
    pub(super) fn format_schema_name(&self, identity: GroupVersionKind) -> String {
        match self {
            Self::Directory(directory) => directory.join(get_schema_path(identity)).display().to_string(),
            Self::Url(url) => url.join(&get_schema_path(identity)).to_string(),
        }
    }

    /// Returns the JSON Schema of `identity`, or `None` if the catalog has none.
    pub fn read_schema(&self, identity: GroupVersionKind, store: &SourceStore) -> Result<Option<Vec<u8>>, SourceError> {
        self.read_schema_with_max_age(identity, store, MAX_CACHE_AGE)
    }

    pub(super) fn read_schema_with_max_age(
        &self,
        identity: GroupVersionKind,
        store: &SourceStore,
        max_age: Duration,
    ) -> Result<Option<Vec<u8>>, SourceError> {
        // This also keeps a manifest from choosing a path outside the catalog.
        if !can_be_custom(identity) {
            return Ok(None);
        }
        match self {
            Self::Directory(directory) => {
                let path = directory.join(get_schema_path(identity));
                match fs::read(&path) {
                    Ok(bytes) => Ok(Some(bytes)),
                    Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidFilename) => {
                        Ok(None)
                    }
                    Err(cause) => Err(Error::from_file_operation("read", &path, cause).into()),
                }
            }
            Self::Url(url) => download_schema(&url.join(&get_schema_path(identity)), store, max_age),
        }
    }
}

impl fmt::Display for Catalog {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Directory(directory) => directory.display().fmt(formatter),
            Self::Url(url) => url.fmt(formatter),
        }
    }
}

fn get_schema_path(GroupVersionKind { group, version, kind }: GroupVersionKind) -> String {
    format!("{group}/{}_{version}.json", kind.to_ascii_lowercase())
}

/// An empty file in the cache stands for a 404 response.
fn download_schema(url: &Url, store: &SourceStore, max_age: Duration) -> Result<Option<Vec<u8>>, SourceError> {
    // A private host may respond with 404 to a request without credentials, which says nothing about one with them.
    let key = format!("{url} {}", url.expose_credentials() == url.to_string());
    let path = get_cache_root()?.join("catalogs").join(compute_sha256(key.as_bytes()));
    let age =
        fs::metadata(&path).and_then(|metadata| metadata.modified()).map(|time| time.elapsed().unwrap_or_default());
    if age.is_ok_and(|age| age <= max_age)
        && let Ok(bytes) = fs::read(&path)
    {
        return Ok(Some(bytes).filter(|bytes| !bytes.is_empty()));
    }
    let network = store.network.ok_or(SourceError::NoNetwork)?;
    let body = network.download_file(url, MAX_SCHEMA_BYTES).map_err(|error| url.create_download_error(error))?;
    let is_json = |bytes: &[u8]| serde_json::from_str::<IgnoredAny>(Source::new(bytes).text()).is_ok();
    if !body.as_deref().is_none_or(is_json) {
        return Err(url.create_download_error("the response is not JSON"));
    }
    files::write_atomically(&path, |out| out.write_all(body.as_deref().unwrap_or_default()))?;
    Ok(body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_name_and_kubeconform_location_are_the_same_catalog() {
        for text in [DATREE_NAME, &format!("{DATREE_URL}{KUBECONFORM_TEMPLATE}")] {
            let catalog = Catalog::parse(text, Path::to_owned).unwrap();
            let name = catalog.format_schema_name(GroupVersionKind::new("cert-manager.io/v1", "ClusterIssuer"));
            assert_eq!(name, format!("{DATREE_URL}/cert-manager.io/clusterissuer_v1.json"));
        }
    }
}
