//! Selects a container image for a version.

use std::time::Duration;

use async_trait::async_trait;
use crdmatrix_core::Version;
use crdmatrix_core::release::MINORS;

use crate::{Error, Progress, Result, VersionRequest};

const PLACEHOLDER: &str = "{version}";
/// The same number as in kind.
const MAX_PULL_RETRIES: u32 = 4;
const INITIAL_PULL_BACKOFF: Duration = Duration::from_millis(250);
/// How many patch versions beyond the release table's newest are looked for. There is about one each month.
const MAX_UNKNOWN_PATCHES: u16 = 6;

/// An image reference in which `{version}` is a placeholder for an exact version such as `1.30.3`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ImageTemplate(pub String);

/// The image store of a container engine.
#[async_trait]
pub(super) trait ImageStore: Sync {
    /// Returns the names, with tags, of the local images.
    async fn list_local_images(&self) -> Result<Vec<String>>;

    /// Returns true if `image` is available locally.
    async fn has_image(&self, image: &str) -> bool;

    /// Makes one attempt to pull `image`.
    async fn pull_image(&self, image: &str) -> Result<()>;

    /// Pulls `image` unless it is available locally. Retries any failure except a missing tag.
    async fn ensure_image(&self, image: &str, progress: &Progress) -> Result<()> {
        if self.has_image(image).await {
            return Ok(());
        }
        progress.report_step(format!("pulling {image}"));
        let mut retry_count = 0;
        while let Err(error) = self.pull_image(image).await {
            if retry_count == MAX_PULL_RETRIES || is_tag_missing(&error) {
                return Err(Error::ImagePull { image: image.to_owned(), source: Box::new(error) });
            }
            tokio::time::sleep(INITIAL_PULL_BACKOFF * (1 << retry_count)).await;
            retry_count += 1;
        }
        Ok(())
    }
}

impl ImageTemplate {
    pub(super) fn render_reference(&self, version: Version) -> String {
        self.0.replace(PLACEHOLDER, &version.to_string())
    }

    /// Returns the sorted versions for which `images` contains an instance of this template.
    pub(super) fn extract_versions(&self, images: &[String]) -> Vec<Version> {
        let Some((prefix, suffix)) = strip_default_registry(&self.0).split_once(PLACEHOLDER) else { return Vec::new() };
        let parse_version =
            |image| strip_default_registry(image).strip_prefix(prefix)?.strip_suffix(suffix)?.parse::<Version>().ok();
        let mut versions: Vec<_> = images.iter().filter_map(|image| parse_version(image.as_str())).collect();
        versions.retain(|version| version.patch.is_some());
        versions.sort();
        versions
    }

    /// Describes which versions are available locally, for `crdmatrix doctor`.
    pub(super) fn describe_local_versions(&self, images: &[String]) -> String {
        match self.extract_versions(images).iter().map(ToString::to_string).collect::<Vec<_>>().join(", ") {
            list if list.is_empty() => format!("{}, pulled when needed", self.0),
            list => format!("{}, available locally for {list}", self.0),
        }
    }

    /// Returns the image that best matches `requested`. A matching local image avoids any registry request. Registries
    /// do not have every patch version, so candidates are pulled in order of preference until one exists.
    pub(super) async fn resolve_image(
        &self,
        requested: VersionRequest,
        engine: &impl ImageStore,
        progress: &Progress,
    ) -> Result<String> {
        if !self.0.contains(PLACEHOLDER) {
            return engine.ensure_image(&self.0, progress).await.map(|()| self.0.clone());
        }
        let local_versions = self.extract_versions(&engine.list_local_images().await?);
        if let Some(version) = requested.find_best_match(local_versions.iter().copied()) {
            return Ok(self.render_reference(version));
        }
        let candidates = list_possible_patches(requested.version).chain(local_versions.iter().copied());
        let (mut missing_tag_error, mut registry_error) = (None, None);
        for version in requested.rank_candidates(candidates) {
            let image = self.render_reference(version);
            if local_versions.contains(&version) {
                return Ok(image);
            }
            if registry_error.is_none() {
                match engine.ensure_image(&image, progress).await {
                    Ok(()) => return Ok(image),
                    Err(error) if is_tag_missing(&error) => missing_tag_error = Some(error.to_string()),
                    Err(error) => registry_error = Some(error),
                }
            }
        }
        // A timeout or a rate limit says nothing about which versions exist.
        Err(registry_error
            .unwrap_or_else(|| requested.to_unavailable_error(local_versions, missing_tag_error.as_slice())))
    }
}

/// Adds the `docker.io/` prefix to a name without a registry, as kind does. Podman does not resolve such a name.
pub(super) fn qualify_image_name(image: &str) -> String {
    match image.split_once('/') {
        Some((host, _)) if host == "localhost" || host.contains(['.', ':']) => image.to_owned(),
        Some(_) => format!("docker.io/{image}"),
        None => format!("docker.io/library/{image}"),
    }
}

/// Strips the `docker.io/` prefix, which only some engines include.
fn strip_default_registry(image: &str) -> &str {
    image.trim_start_matches("docker.io/")
}

/// Returns the patches of the minor version that may have been released, and `version` itself if it is exact.
fn list_possible_patches(version: Version) -> impl Iterator<Item = Version> {
    let newest = MINORS.iter().find(|row| row.newest.minor == version.minor).and_then(|row| row.newest.patch);
    (0..=newest.unwrap_or(0) + MAX_UNKNOWN_PATCHES)
        .chain(version.patch)
        .map(move |patch| Version::from_minor_patch(version.minor, patch))
}

/// Returns true if the registry responded that the tag does not exist.
fn is_tag_missing(error: &Error) -> bool {
    let text = error.to_string();
    ["manifest unknown", ": not found", "no matching manifest"].iter().any(|message| text.contains(message))
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    /// Has 1.30.3 locally, and can pull `published`. `None` simulates an unreachable registry.
    struct MockEngine {
        published: Option<&'static str>,
        pull_count: Mutex<usize>,
    }

    #[async_trait]
    impl ImageStore for MockEngine {
        async fn list_local_images(&self) -> Result<Vec<String>> {
            Ok(vec!["docker.io/our/node:v1.30.3".to_owned(), "other/node:v1.30.9".to_owned()])
        }

        async fn has_image(&self, _: &str) -> bool {
            false
        }

        async fn pull_image(&self, image: &str) -> Result<()> {
            *self.pull_count.lock().unwrap() += 1;
            match self.published {
                Some(version) if image.ends_with(version) => Ok(()),
                Some(_) => Err(Error::Setup("manifest unknown".to_owned())),
                None => Err(Error::Setup("connection refused".to_owned())),
            }
        }
    }

    async fn resolve_with_mock(version: &str, nearest_patch: bool, published: Option<&'static str>) -> (String, usize) {
        let engine = MockEngine { published, pull_count: Mutex::new(0) };
        let requested = VersionRequest { version: version.parse().unwrap(), nearest_patch };
        let image = ImageTemplate("our/node:v{version}".to_owned())
            .resolve_image(requested, &engine, &Progress::new(drop))
            .await;
        (image.unwrap_or_else(|error| error.to_string()), engine.pull_count.into_inner().unwrap())
    }

    #[tokio::test]
    async fn uses_local_image_without_pull() {
        assert_eq!(resolve_with_mock("1.30", false, Some("1.30.13")).await, ("our/node:v1.30.3".to_owned(), 0));
    }

    #[tokio::test]
    async fn skips_unpublished_patches() {
        assert_eq!(resolve_with_mock("1.31", false, Some("1.31.2")).await.0, "our/node:v1.31.2");
        assert_eq!(resolve_with_mock("1.30.0", true, Some("1.30.2")).await, ("our/node:v1.30.2".to_owned(), 3));
    }

    #[tokio::test]
    async fn finds_patch_newer_than_release_table() {
        let published = format!("1.99.{MAX_UNKNOWN_PATCHES}").leak();
        assert_eq!(resolve_with_mock("1.99", false, Some(published)).await, (format!("our/node:v{published}"), 1));
    }

    #[tokio::test]
    async fn retries_one_tag_on_unreachable_registry_and_reports_pull_error() {
        let results = tokio::join!(resolve_with_mock("1.30.0", true, None), resolve_with_mock("1.30.0", false, None));
        assert_eq!(results.0, ("our/node:v1.30.3".to_owned(), 5));
        assert_eq!(results.1, ("cannot pull the image our/node:v1.30.0: connection refused".to_owned(), 5));
    }

    #[test]
    fn qualifies_only_names_without_registry() {
        let images = ["node:v1", "our/node:v1", "localhost/node", "host:5000/node", "example.com/node"];
        let expected = ["docker.io/library/node:v1", "docker.io/our/node:v1", images[2], images[3], images[4]];
        assert_eq!(images.map(qualify_image_name), expected);
    }
}
