//! The syntax of a CRD source.

use std::fmt;
use std::str::FromStr;

use super::{SourceError, Url};

const SOURCE_SYNTAX: &str = "https://URL, git+URL@TAG#PATH, helm+URL/CHART@VERSION or cluster:CONTEXT";
const GIT_SYNTAX: &str = "git+URL@TAG or git+URL@TAG#PATH, with a tag or a full commit hash and a relative path";
const CHART_SYNTAX: &str = "helm+URL/CHART@VERSION or helm+URL/CHART@VERSION#KEY=VALUE, with an exact version";

/// Where CRDs are downloaded from. `Display` gives the name in reports and in the lock file, without credentials.
#[derive(Debug, Clone, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CrdSource {
    /// A YAML or JSON file.
    File(Url),
    /// The files under `path` at `revision`, which is a tag or a commit hash.
    Git { repository: Url, revision: String, path: String },
    /// A chart, rendered with `values` in the syntax of `--set`.
    Chart { repository: Url, name: String, version: String, values: String },
    /// The cluster of a kubeconfig context.
    Cluster { context: String },
}

impl CrdSource {
    /// Returns true if `text` is meant as a source rather than as a path.
    pub fn is_source(text: &str) -> bool {
        text.contains("://") || ["git+", "helm+", "cluster:"].iter().any(|prefix| text.starts_with(prefix))
    }

    /// Returns true if the sources are the same repository path or chart, at any version.
    pub fn has_same_location(&self, other: &Self) -> bool {
        self.format_with_version("") == other.format_with_version("")
    }

    /// Returns the name as an argument for a shell.
    pub(super) fn to_argument(&self) -> String {
        crate::text::quote_argument(&self.to_string())
    }

    fn format_with_version(&self, version: &str) -> String {
        let format_source = |prefix: &str, mut url: Url, fragment: &str| {
            url.path.extend(["@", version]);
            format!("{prefix}+{url}{}{fragment}", if fragment.is_empty() { "" } else { "#" })
        };
        match self {
            Self::File(url) => url.to_string(),
            Self::Git { repository, path, .. } => format_source("git", repository.clone(), path),
            Self::Chart { repository, name, values, .. } => format_source("helm", repository.join(name), values),
            Self::Cluster { context } => format!("cluster:{context}"),
        }
    }
}

impl fmt::Display for CrdSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let version = match self {
            Self::Git { revision: version, .. } | Self::Chart { version, .. } => version.as_str(),
            Self::File(_) | Self::Cluster { .. } => "",
        };
        formatter.write_str(&self.format_with_version(version))
    }
}

impl FromStr for CrdSource {
    type Err = SourceError;

    fn from_str(text: &str) -> Result<Self, SourceError> {
        let (location, fragment) = text.split_once('#').unwrap_or((text, ""));
        if let Some(location) = location.strip_prefix("git+") {
            let url = Url::parse(location, &["https", "http", "ssh", "file"])?;
            parse_git_source(url, fragment).ok_or(SourceError::InvalidSource(GIT_SYNTAX))
        } else if let Some(location) = location.strip_prefix("helm+") {
            let url = Url::parse(location, &["https", "http", "oci"])?;
            if url.scheme() == "oci" && url.expose_credentials() != url.to_string() {
                return Err(SourceError::InvalidUrl("oci takes no credentials; run `helm registry login`"));
            }
            parse_chart_source(url, fragment).ok_or(SourceError::InvalidSource(CHART_SYNTAX))
        } else if let Some(context) = text.strip_prefix("cluster:").filter(|context| !context.is_empty()) {
            Ok(Self::Cluster { context: context.to_owned() })
        } else if text.starts_with("http") {
            Url::parse(text, &["https", "http"]).map(Self::File)
        } else {
            Err(SourceError::InvalidSource(SOURCE_SYNTAX))
        }
    }
}

/// Returns true if `text` starts with a letter or a digit, and has only those and `punctuation`.
fn is_identifier(text: &str, punctuation: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || punctuation.contains(character))
}

/// Returns true if `version` is one chart version, as opposed to a range such as `1.x`.
pub(super) fn is_exact_version(version: &str) -> bool {
    let release = version.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
    is_identifier(version, ".+-")
        && release.split('.').count() == 3
        && release.split('.').all(|number| number.parse::<u64>().is_ok())
}

fn parse_git_source(mut repository: Url, path: &str) -> Option<CrdSource> {
    let full_path = std::mem::take(&mut repository.path);
    let (repository_path, revision) = full_path.split_once('@')?;
    repository.path = repository_path.to_owned();
    let segments: Vec<_> = path.split('/').filter(|segment| !matches!(*segment, "" | ".")).collect();
    (is_identifier(revision, "._+-/@") && !segments.contains(&"..")).then(|| CrdSource::Git {
        repository,
        revision: revision.to_owned(),
        path: segments.join("/"),
    })
}

fn parse_chart_source(mut repository: Url, values: &str) -> Option<CrdSource> {
    let full_path = std::mem::take(&mut repository.path);
    let (repository_path, chart) = full_path.rsplit_once('/')?;
    repository.path = repository_path.trim_end_matches('/').to_owned();
    let (name, version) = chart.split_once('@')?;
    let [name, version, values] = [name, version, values].map(str::to_owned);
    (is_identifier(&name, "._-") && is_exact_version(&version)).then_some(CrdSource::Chart {
        repository,
        name,
        version,
        values,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn name_is_a_source_with_the_same_name() {
        for (text, expected) in [
            ("https://a:b@example.com/c.yaml?token=d", "https://example.com/c.yaml"),
            ("git+ssh://git@example.com/a.git@api/v1#./b//c/", "git+ssh://git@example.com/a.git@api/v1#b/c"),
            ("git+file:///a@v1", "git+file:///a@v1"),
            ("helm+https://a@example.com//b@v1.2.3?sig=c#d=e,f=g", "helm+https://example.com/b@v1.2.3#d=e,f=g"),
            ("helm+oci://example.com/a/b@1.2.3-rc.1", "helm+oci://example.com/a/b@1.2.3-rc.1"),
            ("cluster:arn:aws:eks:a/b#c", "cluster:arn:aws:eks:a/b#c"),
        ] {
            for text in [text, expected] {
                assert!(CrdSource::is_source(text));
                assert_eq!(text.parse::<CrdSource>().unwrap().to_string(), expected);
            }
        }
    }

    #[test]
    fn rejects_options_ranges_and_missing_parts() {
        for text in [
            "git+https://example.com/a",
            "git+https://example.com/a@--tags",
            "git+https://example.com/a@v1:refs/heads/b",
            "git+https://example.com/a@v1#../b",
            "git+ext://a@v1",
            "helm+https://example.com/a",
            "helm+https://example.com/a@1.x",
            "helm+oci://example.com/--devel@1.2.3",
            "helm+oci://a:b@example.com/c@1.2.3",
            "oci://example.com/a@1.2.3",
            "cluster:",
        ] {
            assert!(text.parse::<CrdSource>().is_err(), "{text}");
        }
    }
}
