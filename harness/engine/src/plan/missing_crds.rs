//! Tells a kind whose CRD is missing from one that is misspelled.

use crdmatrix_core::{GroupKind, GroupVersionKind};
use crdmatrix_validator::{ServedKind, is_built_in_group};

/// A name of at least this many bytes is a near miss at an edit distance of 2, and a shorter one only at 1. TCPRoute
/// and TLSRoute are different kinds.
const LONG_NAME_LENGTH: usize = 10;

/// Returns true if a CRD could define `identity`.
pub fn can_be_custom(identity: GroupVersionKind) -> bool {
    let is_label = |label: &str| {
        let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        !label.is_empty() && label.bytes().all(is_allowed) && !label.starts_with('-') && !label.ends_with('-')
    };
    let is_valid_kind = identity.kind.starts_with(|first: char| first.is_ascii_alphabetic())
        && is_label(&identity.kind.to_ascii_lowercase());
    identity.group.contains('.')
        && identity.group.split('.').all(is_label)
        && identity.version.starts_with(|first: char| first.is_ascii_lowercase())
        && is_label(identity.version)
        && is_valid_kind
        && !is_built_in_group(identity.group)
}

/// Returns a hint if `kind` differs from one of `defined_kinds`, or from a built-in kind, by what looks like a typo.
pub(super) fn find_near_miss<'a>(
    kind: GroupKind,
    defined_kinds: impl Iterator<Item = GroupKind<'a>>,
) -> Option<String> {
    let is_near = |other: &GroupKind| is_similar(kind.kind, other.kind) && is_similar(kind.group, other.group);
    let built_in_kinds = ServedKind::all().iter().map(|served| served.group_version_kind().to_group_kind());
    // The validator explains the kinds of other groups itself.
    let built_in_kinds = built_in_kinds.filter(|_| kind.group.contains('.') && !is_built_in_group(kind.group));
    let format_hint = |other: GroupKind| format!("did you mean the kind {} in the group {}?", other.kind, other.group);
    defined_kinds
        .filter(is_near)
        .min()
        .map(format_hint)
        .or_else(|| built_in_kinds.filter(is_near).min().map(format_hint))
}

fn is_similar(a: &str, b: &str) -> bool {
    let max_distance = if b.len() >= LONG_NAME_LENGTH { 2 } else { 1 };
    a.len().abs_diff(b.len()) <= max_distance
        && strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) <= max_distance
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rejects_identities_that_no_crd_can_define() {
        assert!(can_be_custom(GroupVersionKind::new("gateway.networking.k8s.io/v1", "Gateway")));
        for api_version in [
            "v1alpha1",
            "app/v1",
            "a.io",
            "a.io/",
            "a.io/v1/x",
            "A.io/v1",
            "a..io/v1",
            "a.io/V1",
            "networking.k8s.io/v1",
        ] {
            assert!(!can_be_custom(GroupVersionKind::new(api_version, "Widget")), "{api_version}");
        }
    }

    #[test]
    fn finds_typos_but_not_sibling_kinds() {
        let defined = [GroupKind { group: "example.com", kind: "TCPRoute" }];
        for (group, kind, expected) in [
            ("example.com", "TcpRoutes", true),
            ("exmaple.com", "TCPRoute", true),
            ("rbac.authorization.k8.io", "Role", true),
            ("example.com", "TLSRoute", false),
            ("other.org", "TCPRoute", false),
        ] {
            assert_eq!(
                find_near_miss(GroupKind { group, kind }, defined.into_iter()).is_some(),
                expected,
                "{group}/{kind}"
            );
        }
    }
}
