//! The served kinds.

use std::sync::{LazyLock, OnceLock};

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::release::MinorRange;
use crdmatrix_core::{CapabilityTracker, GroupVersionKind, Release, Str, Value};
use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::{data_file, fields, lifecycle};
use crate::go_type::{CUSTOM_RESOURCE_DEFINITION, Decoder, GoType};

static KINDS: LazyLock<Vec<ServedKind>> = LazyLock::new(|| {
    let mut all_kinds = Vec::new();
    for (api_version, kinds) in data_file::parse_entries::<ServedKind>(include_bytes!("../../../data/kinds.json")) {
        all_kinds.extend(kinds.into_iter().map(|kind| ServedKind { api_version: api_version.clone(), ..kind }));
    }
    all_kinds
});

/// The entries of each kind, oldest first.
static ENTRIES_BY_KIND: LazyLock<HashMap<GroupVersionKind, Vec<&ServedKind>>> = LazyLock::new(|| {
    let mut entries = HashMap::<_, Vec<_>>::default();
    KINDS.iter().for_each(|kind| entries.entry(kind.group_version_kind()).or_default().push(kind));
    entries
});

static GROUPS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    KINDS.iter().map(|kind| kind.group_version_kind().group).chain(lifecycle::UNSERVED_GROUPS).collect()
});

/// A built-in kind in one API version, as a range of releases serves it by default.
#[derive(Debug, Deserialize)]
pub struct ServedKind {
    #[serde(skip)]
    api_version: Str,
    #[serde(rename = "name")]
    kind: Str,
    plural: Str,
    #[serde(default, rename = "namespaced")]
    is_namespaced: bool,
    #[serde(default, rename = "status")]
    pub(crate) has_status_subresource: bool,
    #[serde(default, rename = "create")]
    pub(crate) supports_create: bool,
    #[serde(default, rename = "patch")]
    pub(crate) supports_patch: bool,
    #[serde(rename = "warning")]
    deprecation_warning: Option<String>,
    since: Option<u16>,
    until: Option<u16>,
    /// `None` for CustomResourceDefinition, whose recursive type is written by hand.
    #[serde(rename = "type")]
    type_name: Option<Str>,
    #[serde(skip)]
    go_type: OnceLock<&'static GoType>,
    #[serde(skip)]
    resource_name: OnceLock<String>,
}

impl ServedKind {
    /// Returns the kinds of all releases. A kind whose properties changed has an entry for each range of releases.
    pub fn all() -> &'static [ServedKind] {
        &KINDS
    }

    /// Iterates over the kinds that `release` serves.
    pub fn iter_in_release(release: Release) -> impl Iterator<Item = &'static ServedKind> {
        KINDS.iter().filter(move |kind| kind.minors().contains(release.version().minor))
    }

    /// Returns the built-in kind `identity` if `release` serves it.
    pub fn find(identity: GroupVersionKind, release: Release) -> Option<&'static ServedKind> {
        Self::find_tracked(identity, &release.track_capabilities())
    }

    /// Like [`Self::find`], and records in `capabilities` what the result depends on.
    pub(crate) fn find_tracked(
        identity: GroupVersionKind,
        capabilities: &CapabilityTracker,
    ) -> Option<&'static ServedKind> {
        Self::iter_entries(identity).find(|kind| capabilities.is_in_range(kind.minors()))
    }

    /// Returns the entry of the newest release that serves `identity`.
    pub fn find_newest(identity: GroupVersionKind) -> Option<&'static ServedKind> {
        Self::iter_entries(identity).last()
    }

    fn iter_entries(identity: GroupVersionKind) -> impl Iterator<Item = &'static ServedKind> {
        let entries = if is_reserved_group(identity.group) {
            let entries_by_kind: &HashMap<GroupVersionKind, Vec<&'static ServedKind>> = &ENTRIES_BY_KIND;
            entries_by_kind.get(&identity)
        } else {
            None
        };
        entries.into_iter().flatten().copied()
    }

    /// Returns the path and the type of the value in `object` that cannot be decoded, which the server does not name.
    pub fn find_undecodable_field(&self, object: &Value) -> Option<(String, &'static GoType)> {
        let release = Release::all().filter(|release| self.minors().contains(release.version().minor)).last()?;
        let capabilities = release.track_capabilities();
        // Apply tolerates some numbers that a create does not.
        [Decoder::for_unstructured_conversion(&capabilities), Decoder::new(&capabilities)].into_iter().find_map(
            |mut decoder| {
                decoder.round_trip_value(self.get_type(), object, FieldPath::ROOT).err()?;
                decoder.error_location
            },
        )
    }

    /// Returns the group, version and kind.
    pub fn group_version_kind(&self) -> GroupVersionKind<'_> {
        GroupVersionKind::new(&self.api_version, &self.kind)
    }

    /// Returns the resource name in URLs, such as `deployments`.
    pub fn plural(&self) -> &str {
        &self.plural
    }

    /// Returns false for a cluster-scoped kind.
    pub fn is_namespaced(&self) -> bool {
        self.is_namespaced
    }

    /// Returns the warning in every response, if the kind or its API version is deprecated.
    pub fn deprecation_warning(&self) -> Option<&str> {
        self.deprecation_warning.as_deref()
    }

    /// Returns the minor versions that this entry describes.
    pub fn minors(&self) -> MinorRange {
        MinorRange { since: self.since, until: self.until }
    }

    /// Returns the Go type, whose fields cover all releases.
    pub fn get_type(&self) -> &'static GoType {
        self.go_type.get_or_init(|| self.type_name.as_deref().map_or(&CUSTOM_RESOURCE_DEFINITION, fields::load_type))
    }

    /// Returns `plural.group`, or `plural` in the core group.
    pub(crate) fn get_resource_name(&self) -> &str {
        self.resource_name.get_or_init(|| match self.group_version_kind().group {
            "" => self.plural.to_string(),
            group => format!("{}.{group}", self.plural),
        })
    }
}

/// Returns false if `group` cannot be built in, so that most custom resources do not cause the data to be parsed.
fn is_reserved_group(group: &str) -> bool {
    !group.contains('.') || group.ends_with(".k8s.io")
}

/// Returns true if Kubernetes itself serves `group`, used to serve it, or can be configured to serve it.
pub fn is_built_in_group(group: &str) -> bool {
    is_reserved_group(group) && GROUPS.contains(group)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_was_recorded_on_every_supported_minor() {
        for json in [include_str!("../../../data/kinds.json"), include_str!("../../../data/fields.json")] {
            let file: serde_json::Value = serde_json::from_str(json).unwrap();
            let recorded: Vec<crdmatrix_core::Version> = serde_json::from_value(file["recorded"].clone()).unwrap();
            let supported: Vec<_> = Release::all().map(|release| release.version().minor).collect();
            assert_eq!(recorded.iter().map(|version| version.minor).collect::<Vec<_>>(), supported);
        }
    }

    #[test]
    fn every_kind_has_a_type_with_metadata() {
        assert!(!ServedKind::all().is_empty());
        for kind in ServedKind::all() {
            assert!(kind.get_type().iter_fields().any(|(name, _)| name == "metadata"), "{kind:?}");
        }
    }

    #[test]
    fn custom_groups_under_k8s_io_are_not_built_in() {
        let groups = ["", "extensions", "storage.k8s.io", "snapshot.storage.k8s.io", "app", "example.com"];
        assert_eq!(groups.map(is_built_in_group), [true, true, true, false, false, false]);
    }
}
