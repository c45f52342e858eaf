//! Assertion helpers for the unit tests of an operator.

use std::fmt;
use std::ops::RangeInclusive;

use crdmatrix_core::{Release, Version};
use serde::Serialize;

use crate::{ApiServer, Manifest, Mode, Verdict};

/// The error returned by [`check`].
#[derive(Debug, thiserror::Error)]
pub enum Rejections {
    /// Nothing was validated: the version range is empty or unsupported, or `objects` is empty or not JSON.
    #[error("{0}")]
    InvalidInput(String),
    /// For each version that does not accept every object, its verdict on the first object that it does not accept.
    #[error("{}", RejectionList(.0))]
    Found(Vec<(Version, Verdict)>),
}

struct RejectionList<'a>(&'a [(Version, Verdict)]);

impl fmt::Display for RejectionList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(version, verdict)| {
            writeln!(f, "not accepted by Kubernetes {version}: {}", verdict.message)?;
            verdict.causes.iter().try_for_each(|cause| writeln!(f, "  {cause}"))
        })
    }
}

/// Applies `objects` in order to an empty server of each minor version in `versions`, such as `"1.29"..="1.34"`.
pub fn check<T: Serialize>(objects: &[T], versions: RangeInclusive<&str>) -> Result<(), Rejections> {
    let invalid_input = |error: &dyn fmt::Display| Rejections::InvalidInput(error.to_string());
    let parse_release = |text: &str| text.parse::<Release>().map_err(|error| invalid_input(&error));
    let (first, last) = (parse_release(versions.start())?, parse_release(versions.end())?);
    let (start, end) = (first.version(), last.version());
    // An end without a patch is the newest patch of its minor.
    let is_reversed = (start.minor, start.patch) > (end.minor, end.patch.or(start.patch));
    if is_reversed || objects.is_empty() {
        return Err(invalid_input(&"nothing to validate: `objects` or the range `versions` is empty"));
    }
    let to_manifest = |object| serde_json::to_value(object).and_then(serde_json::from_value).map(Manifest::new);
    let manifests =
        objects.iter().map(to_manifest).collect::<Result<Vec<_>, _>>().map_err(|error| invalid_input(&error))?;
    let intermediate_releases =
        Release::all().filter(|release| (start.minor + 1..end.minor).contains(&release.version().minor));
    let releases = [first].into_iter().chain(intermediate_releases).chain((last != first).then_some(last));
    let find_rejection = |release: Release| {
        let mut server = ApiServer::new(release);
        let mut verdicts = manifests.iter().map(|manifest| server.send(manifest, Mode::Apply));
        Some((release.version(), verdicts.find(|verdict| !verdict.is_accepted())?))
    };
    let rejections: Vec<_> = releases.filter_map(find_rejection).collect();
    if rejections.is_empty() { Ok(()) } else { Err(Rejections::Found(rejections)) }
}

/// Panics unless each minor version in `versions` accepts `crd`, which can be any value that serializes to a CRD.
///
/// ```
/// let crd = serde_json::json!({
///     "apiVersion": "apiextensions.k8s.io/v1",
///     "kind": "CustomResourceDefinition",
///     "metadata": {"name": "widgets.example.com"},
///     "spec": {
///         "group": "example.com",
///         "scope": "Namespaced",
///         "names": {"plural": "widgets", "kind": "Widget"},
///         "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}}],
///     },
/// });
/// crdmatrix_validator::assert_installs(&crd, "1.29"..="1.34");
/// ```
#[track_caller]
pub fn assert_installs(crd: &impl Serialize, versions: RangeInclusive<&str>) {
    let rejections = check(&[crd], versions).err().map(|rejections| rejections.to_string());
    assert!(rejections.is_none(), "{}", rejections.unwrap_or_default());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crdmatrix_yaml::Source;

    /// Returns a CRD whose rule selects the CEL reserved word `namespace`. Real servers accept it from 1.32 on.
    fn create_reserved_word_crd() -> crate::Value {
        let rule = "x-kubernetes-validations: [{rule: has(self.namespace)}]";
        let text = format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: as.example.com}}\n\
             spec: {{group: example.com, scope: Cluster, names: {{kind: A, plural: as}}, versions: [{{name: v1, \
             served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, {rule}, \
             properties: {{namespace: {{type: string}}}}}}}}}}]}}"
        );
        crdmatrix_yaml::read(&Source::from_text(text))[0].as_ref().unwrap().value().clone()
    }

    #[test]
    fn validates_each_minor_version_in_range() {
        let Err(Rejections::Found(rejections)) = check(&[create_reserved_word_crd()], "1.29.4"..="1.34") else {
            unreachable!()
        };
        assert_eq!(
            rejections.iter().map(|(version, _)| version.to_string()).collect::<Vec<_>>(),
            ["1.29.4", "1.30", "1.31"]
        );
        assert_installs(&create_reserved_word_crd(), "1.32"..="1.34");
        assert_installs(&create_reserved_word_crd(), "1.32.1"..="1.32");
    }

    #[test]
    #[should_panic(expected = "undefined field 'namespace'")]
    fn panic_message_contains_server_error() {
        assert_installs(&create_reserved_word_crd(), "1.31"..="1.31");
    }

    #[test]
    fn rejects_invalid_version_ranges() {
        for versions in ["1.34"..="1.29", "1.30.5"..="1.30.1", "1.20"..="1.34", "1.32"..="latest"] {
            assert!(matches!(check(&[create_reserved_word_crd()], versions), Err(Rejections::InvalidInput(_))));
        }
    }
}
