//! Builds a CRD around converted schemas. A catalog records no names, scope, subresources or storage version.

use crdmatrix_core::{Map, Value};

use super::convert::PRESERVE_UNKNOWN;
use crate::crd_sources::download::APPROVAL_ANNOTATION;

/// Leaves room in a DNS label for the suffixes of the plural and the list kind.
const MAX_STEM_LENGTH: usize = 50;

/// The root keywords with which a CRD cannot have the status subresource.
const KEYWORDS_WITHOUT_STATUS: [&str; 8] =
    ["allOf", "anyOf", "oneOf", "not", "enum", "minProperties", "maxProperties", "x-kubernetes-map-type"];

/// The names of a CRD.
pub(super) struct CrdNames<'a> {
    group: &'a str,
    kind: &'a str,
    pub plural: String,
}

impl<'a> CrdNames<'a> {
    /// Guesses the plural of `kind`, and numbers it while `is_reserved` returns true. `kind` must be ASCII.
    pub fn new(group: &'a str, kind: &'a str, is_reserved: impl Fn(&str) -> bool) -> Self {
        let stem = format!("{kind:.MAX_STEM_LENGTH$}").to_ascii_lowercase();
        let guess = match stem.strip_suffix('y') {
            Some(prefix) if !prefix.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{prefix}ies"),
            _ if ["s", "x", "ch", "sh"].iter().any(|suffix| stem.ends_with(suffix)) => format!("{stem}es"),
            _ => format!("{stem}s"),
        };
        let (mut plural, mut number) = (guess.clone(), 1);
        while is_reserved(&plural) {
            number += 1;
            plural = format!("{guess}{number}");
        }
        Self { group, kind, plural }
    }

    /// Returns the CRD that serves `schemas`, each of which is paired with its version's name.
    pub fn build_crd(&self, schemas: &[(&str, &Value)], is_namespaced: bool) -> Value {
        let Self { group, kind, plural } = self;
        let mut versions: Vec<_> =
            schemas.iter().map(|(name, schema)| build_version(name, schema, true, schemas.len() == 1)).collect();
        if schemas.len() > 1 {
            // Without the real conversion webhook, storage in one version would prune the fields of the others.
            let schema = create_map([("type", "object".into()), (PRESERVE_UNKNOWN, true.into())]);
            versions.push(build_version("catalog-storage", &schema, false, true));
        }
        // The default singular and list kind could be names of another CRD in the group.
        let names = create_map([
            ("kind", (*kind).into()),
            ("listKind", format!("{plural}List").into()),
            ("plural", plural.as_str().into()),
            ("singular", plural.as_str().into()),
        ]);
        let annotations = create_map([(APPROVAL_ANNOTATION, "unapproved, converted from a catalog".into())]);
        let scope = if is_namespaced { "Namespaced" } else { "Cluster" };
        let spec =
            [("group", (*group).into()), ("names", names), ("scope", scope.into()), ("versions", versions.into())];
        create_map([
            ("apiVersion", "apiextensions.k8s.io/v1".into()),
            ("kind", "CustomResourceDefinition".into()),
            ("metadata", create_map([("name", format!("{plural}.{group}").into()), ("annotations", annotations)])),
            ("spec", create_map(spec)),
        ])
    }
}

fn build_version(name: &str, schema: &Value, is_served: bool, is_storage: bool) -> Value {
    let mut version = Map::from_iter([
        ("name", name.into()),
        ("served", is_served.into()),
        ("storage", is_storage.into()),
        ("schema", create_map([("openAPIV3Schema", schema.clone())])),
    ]);
    // Most CRDs with a status have the subresource, with which a server ignores the status of a manifest.
    if schema.get_field("properties").get("status").is_some()
        && !schema.get_field("required").items().contains(&"status".into())
        && KEYWORDS_WITHOUT_STATUS.iter().all(|keyword| schema.get(keyword).is_none())
    {
        version.insert("subresources", create_map([("status", Map::new().into())]));
    }
    version.into()
}

fn create_map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Map::from_iter(entries).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guesses_an_unreserved_plural() {
        for (kind, expected) in
            [("Policy", "policies"), ("Gateway", "gateways"), ("GatewayClass", "gatewayclasses"), ("Pod", "pods2")]
        {
            assert_eq!(CrdNames::new("example.com", kind, |name| name == "pods").plural, expected);
        }
    }
}
