//! Maps a path in the ExternalArtifact of an ArtifactGenerator back to the source that it is copied from.

use crdmatrix_core::Value;

/// A path in one of a generator's sources.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct SourcePath<'a> {
    /// The entry of `spec.sources`, which has a `kind` and a `name`.
    pub source: &'a Value,
    pub path: String,
}

/// Returns where the generator with `spec` may copy `path` of the artifact `artifact_name` from.
pub(super) fn list_source_paths<'a>(spec: &'a Value, artifact_name: &str, path: &str) -> Vec<SourcePath<'a>> {
    let mut source_paths = Vec::new();
    for artifact in spec.get_field("artifacts").items() {
        // With a `pathPattern`, the name has placeholders such as `{app}`.
        let name = artifact.get_str("name");
        if name != artifact_name && !name.contains('{') {
            continue;
        }
        for rule in artifact.get_field("copy").items() {
            let (alias, from) = split_alias(rule.get_str("from"));
            let source = spec.get_field("sources").items().iter().find(|source| source.get_str("alias") == alias);
            let mapped = map_path(from, split_alias(rule.get_str("to")).1, path, (name, artifact_name));
            source_paths.extend(source.zip(mapped).map(|(source, path)| SourcePath { source, path }));
        }
    }
    source_paths
}

/// Splits `@alias/path`.
fn split_alias(reference: &str) -> (&str, &str) {
    let reference = reference.trim_start_matches('@');
    reference.split_once('/').unwrap_or((reference, ""))
}

/// Returns the source of `path` under a rule that copies `from` to `to`. `capture` is a placeholder with its value.
fn map_path<'a>(from: &str, to: &'a str, path: &'a str, capture: (&'a str, &'a str)) -> Option<String> {
    let split_segments = |path: &'a str| path.split('/').filter(|segment| !matches!(*segment, "" | "."));
    let (mut segments, mut captures) = (split_segments(path), vec![capture]);
    for pattern in split_segments(to) {
        let segment = segments.next().filter(|segment| *segment == pattern || pattern.starts_with('{'))?;
        captures.push((pattern, segment));
    }
    // A glob copies the contents of its directory.
    let mut directory = from[..from.find('*').unwrap_or(from.len())].trim_end_matches('/').to_owned();
    for (placeholder, value) in captures.into_iter().filter(|(pattern, _)| pattern.starts_with('{')) {
        directory = directory.replace(placeholder, value);
    }
    // Without one, the directory itself is copied into `to`.
    let mut remainder: Vec<_> = segments.collect();
    if !from.contains('*') && remainder.first().copied() == directory.rsplit('/').next() {
        remainder.remove(0);
    }
    remainder.insert(0, &directory);
    (!directory.contains('{')).then(|| remainder.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_paths_through_copy_rules() {
        for (from, to, path, expected) in [
            ("infrastructure/**", "", "./configs", Some("infrastructure/configs")),
            ("apps/staging/**", "staging/", "./staging", Some("apps/staging")),
            ("apps/base/**", "base/", "./staging", None),
            ("charts/web/", "", "web", Some("charts/web")),
            ("apps/{team}/{app}/**", "out/{team}/", "out/a/prod", Some("apps/a/web/prod")),
            ("apps/{team}/{app}/**", "", "prod", None),
        ] {
            assert_eq!(map_path(from, to, path, ("{app}", "web")).as_deref(), expected, "{from} {to} {path}");
        }
    }
}
