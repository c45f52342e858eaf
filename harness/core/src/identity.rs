//! What identifies a kind and an object. This is the only module that splits `apiVersion`.

use std::fmt;

use crate::bytes::split_at_byte;
use crate::{Str, Value};

/// An API group and a kind. The core group is empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct GroupKind<'a> {
    pub group: &'a str,
    pub kind: &'a str,
}

impl GroupKind<'_> {
    /// The kind of a CRD, in any API version.
    pub const CRD: GroupKind<'static> = GroupKind { group: "apiextensions.k8s.io", kind: "CustomResourceDefinition" };
}

/// An API group, one of its versions and a kind. The core group is empty.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct GroupVersionKind<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
}

impl<'a> GroupVersionKind<'a> {
    /// Splits `api_version` at its first slash. Without a slash it is a version of the core group.
    pub fn new(api_version: &'a str, kind: &'a str) -> Self {
        let (group, version) = split_at_byte(api_version, b'/').unwrap_or(("", api_version));
        Self { group, version, kind }
    }

    /// Like [`Self::new`], but returns `None` if `api_version` has more than one slash, as `ParseGroupVersion` does.
    pub fn parse(api_version: &'a str, kind: &'a str) -> Option<Self> {
        Some(Self::new(api_version, kind)).filter(|parsed| !parsed.version.contains('/'))
    }

    /// Reads `apiVersion` and `kind` from `object`.
    pub fn from_object(object: &'a Value) -> Self {
        ObjectView(object).group_version_kind()
    }

    /// Returns the group and the kind.
    pub fn to_group_kind(self) -> GroupKind<'a> {
        GroupKind { group: self.group, kind: self.kind }
    }

    /// Returns the value of `apiVersion`, such as `apps/v1` or `v1`.
    pub fn to_api_version(self) -> String {
        if self.group.is_empty() { self.version.to_owned() } else { format!("{}/{}", self.group, self.version) }
    }
}

/// Formats as apimachinery does: `apps/v1, Kind=Deployment`.
impl fmt::Display for GroupVersionKind<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}, Kind={}", self.group, self.version, self.kind)
    }
}

/// Identifies a stored object, in all of its API versions.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct ObjectKey {
    pub group: Str,
    pub kind: Str,
    /// Empty for a cluster-scoped object.
    pub namespace: Str,
    /// Empty if the server generates the name.
    pub name: Str,
}

impl ObjectKey {
    /// Returns the key under which a request for `object` is stored.
    pub fn new(object: &Value, is_namespaced: bool) -> Self {
        let object = ObjectView(object);
        let GroupKind { group, kind } = object.group_kind();
        let namespace = if is_namespaced { object.request_namespace() } else { "" };
        Self { group: group.into(), kind: kind.into(), namespace: namespace.into(), name: object.name().into() }
    }
}

/// Typed access to the fields that every object has. An absent or mistyped string reads as empty, as in Go.
#[derive(Debug, Clone, Copy)]
pub struct ObjectView<'a>(pub &'a Value);

#[allow(missing_docs)]
impl<'a> ObjectView<'a> {
    pub fn api_version(self) -> &'a str {
        self.0.get_str("apiVersion")
    }

    pub fn kind(self) -> &'a str {
        self.0.get_str("kind")
    }

    pub fn group_version_kind(self) -> GroupVersionKind<'a> {
        GroupVersionKind::new(self.api_version(), self.kind())
    }

    pub fn group_kind(self) -> GroupKind<'a> {
        self.group_version_kind().to_group_kind()
    }

    pub fn metadata(self) -> &'a Value {
        self.0.get_field("metadata")
    }

    pub fn name(self) -> &'a str {
        self.metadata().get_str("name")
    }

    pub fn namespace(self) -> &'a str {
        self.metadata().get_str("namespace")
    }

    /// Returns the namespace that kubectl sends the object to, if its kind is namespaced.
    pub fn request_namespace(self) -> &'a str {
        if self.namespace().is_empty() { "default" } else { self.namespace() }
    }

    /// Returns true for a CustomResourceDefinition of any API version.
    pub fn is_crd(self) -> bool {
        self.kind() == GroupKind::CRD.kind && self.group_kind() == GroupKind::CRD
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_and_joins_api_versions() {
        for (api_version, group, version) in [("apps/v1", "apps", "v1"), ("v1", "", "v1"), ("a/b/c", "a", "b/c")] {
            let parsed = GroupVersionKind::new(api_version, "Kind");
            assert_eq!((parsed.group, parsed.version, parsed.to_api_version().as_str()), (group, version, api_version));
        }
    }

    #[test]
    fn key_has_default_namespace_only_if_namespaced() {
        let object = serde_json::from_str(r#"{"apiVersion": "a/v1", "kind": "B", "metadata": {"name": "c"}}"#).unwrap();
        assert_eq!(
            [true, false].map(|is_namespaced| ObjectKey::new(&object, is_namespaced).namespace),
            ["default", ""]
        );
    }
}
