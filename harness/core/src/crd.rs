//! Typed access to a CustomResourceDefinition that has not been validated. Absent fields read as Go's zero values.

use std::cmp::Reverse;

use crate::{GroupKind, ObjectView, Str, Value};

/// The annotation that a CRD in a Kubernetes API group must have.
pub const APPROVAL_ANNOTATION: &str = "api-approved.kubernetes.io";

/// A CustomResourceDefinition of `apiextensions.k8s.io/v1`.
#[derive(Debug, Clone, Copy)]
pub struct CrdView<'a>(pub &'a Value);

/// One item of a CRD's `spec.versions`.
#[derive(Debug, Clone, Copy)]
pub struct CrdVersionView<'a>(pub &'a Value);

/// A name that must be unique among the CRDs of one API group.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum ReservedName {
    /// The plural, the singular or a short name.
    Resource(Str),
    /// The kind or the list kind.
    Kind(Str),
}

#[allow(missing_docs)]
impl<'a> CrdView<'a> {
    pub fn name(self) -> &'a str {
        ObjectView(self.0).name()
    }

    pub fn spec(self) -> &'a Value {
        self.0.get_field("spec")
    }

    pub fn group(self) -> &'a str {
        self.spec().get_str("group")
    }

    pub fn names(self) -> &'a Value {
        self.spec().get_field("names")
    }

    pub fn plural(self) -> &'a str {
        self.names().get_str("plural")
    }

    /// Returns `names.singular`, which defaults to the lowercase kind.
    pub fn singular(self) -> Str {
        match self.names().get_str("singular") {
            "" => self.defined_kind().kind.to_lowercase().into(),
            singular => singular.into(),
        }
    }

    /// Returns `names.listKind`, which defaults to the kind followed by `List`.
    pub fn list_kind(self) -> Str {
        match self.names().get_str("listKind") {
            "" => Str::from(self.defined_kind().kind) + "List",
            list_kind => list_kind.into(),
        }
    }

    /// Returns the names that the CRD reserves in its group, after defaulting.
    pub fn list_reserved_names(self) -> Vec<ReservedName> {
        let mut names = vec![
            ReservedName::Resource(self.plural().into()),
            ReservedName::Resource(self.singular()),
            ReservedName::Kind(self.defined_kind().kind.into()),
            ReservedName::Kind(self.list_kind()),
        ];
        let short_names = self.names().get_field("shortNames").items().iter().filter_map(Value::as_str);
        names.extend(short_names.map(|name| ReservedName::Resource(name.into())));
        names
    }

    /// Returns each reserved name as `name.group`, and `metadata.name`. Two CRDs affect each other on a server only if
    /// they share one of these keys.
    pub fn list_conflict_keys(self) -> Vec<String> {
        let qualify = |(ReservedName::Resource(name) | ReservedName::Kind(name))| format!("{name}.{}", self.group());
        self.list_reserved_names().into_iter().map(qualify).chain([self.name().to_owned()]).collect()
    }

    /// Returns the kind that the CRD defines.
    pub fn defined_kind(self) -> GroupKind<'a> {
        GroupKind { group: self.group(), kind: self.names().get_str("kind") }
    }

    pub fn is_namespaced(self) -> bool {
        self.spec().get_str("scope") == "Namespaced"
    }

    pub fn has_conversion_webhook(self) -> bool {
        self.spec().get_field("conversion").get_str("strategy") == "Webhook"
    }

    pub fn versions(self) -> impl Iterator<Item = CrdVersionView<'a>> + Clone {
        self.spec().get_field("versions").items().iter().map(CrdVersionView)
    }

    pub fn find_version(self, name: &str) -> Option<CrdVersionView<'a>> {
        self.versions().find(|version| version.name() == name)
    }
}

#[allow(missing_docs)]
impl<'a> CrdVersionView<'a> {
    pub fn name(self) -> &'a str {
        self.0.get_str("name")
    }

    pub fn is_served(self) -> bool {
        self.0.get_field("served").as_bool() == Some(true)
    }

    pub fn is_storage(self) -> bool {
        self.0.get_field("storage").as_bool() == Some(true)
    }

    pub fn has_status_subresource(self) -> bool {
        self.0.get_field("subresources").get("status").is_some_and(|status| !status.is_null())
    }

    /// Returns `schema.openAPIV3Schema`, or null.
    pub fn schema(self) -> &'a Value {
        self.0.get_field("schema").get_field("openAPIV3Schema")
    }
}

/// Returns the sort key of a version name: GA above beta above alpha, then by number; other names last, alphabetically.
pub fn get_version_priority(name: &str) -> (Option<(u8, u64, u64)>, Reverse<&str>) {
    let ranked = name.strip_prefix('v').and_then(|rest| {
        let split_level = |(rank, label)| rest.split_once(label).map(|(major, minor)| (rank, major, minor));
        let (rank, major, minor) =
            [(0, "alpha"), (1, "beta")].into_iter().find_map(split_level).unwrap_or((2, rest, "0"));
        Some((rank, major.parse().ok()?, minor.parse().ok()?))
    });
    (ranked, Reverse(if ranked.is_some() { "" } else { name }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conflict_keys_include_default_names() {
        let spec = r#"{"group": "a.io", "names": {"kind": "B", "plural": "bs", "shortNames": ["c"]}}"#;
        let crd = serde_json::from_str(&format!(r#"{{"metadata": {{"name": "d"}}, "spec": {spec}}}"#)).unwrap();
        assert_eq!(CrdView(&crd).list_conflict_keys(), ["bs.a.io", "b.a.io", "B.a.io", "BList.a.io", "c.a.io", "d"]);
    }
}
