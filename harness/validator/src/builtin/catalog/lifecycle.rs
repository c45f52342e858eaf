//! Explains why a release does not serve a kind.

use std::fmt;

use crdmatrix_core::{GroupVersionKind, Release, Version};

use super::{ServedKind, is_built_in_group};

/// The built-in groups that no supported release serves by default.
pub(super) const UNSERVED_GROUPS: [&str; 4] =
    ["extensions", "internal.apiserver.k8s.io", "settings.k8s.io", "auditregistration.k8s.io"];

const WORKLOAD_KINDS: &[&str] = &["ControllerRevision", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"];
const FLOW_CONTROL_KINDS: &[&str] = &["FlowSchema", "PriorityLevelConfiguration"];
const REVIEW_KINDS: &[&str] =
    &["LocalSubjectAccessReview", "SelfSubjectAccessReview", "SelfSubjectRulesReview", "SubjectAccessReview"];

/// The removals up to the oldest supported release: the minor version, the API version and its kinds. Later removals
/// are in the recorded data.
const REMOVALS: &[(u16, &str, &[&str])] = &[
    (16, "apps/v1beta1", &["ControllerRevision", "Deployment", "StatefulSet"]),
    (16, "apps/v1beta2", WORKLOAD_KINDS),
    (16, "extensions/v1beta1", &["DaemonSet", "Deployment", "NetworkPolicy", "PodSecurityPolicy", "ReplicaSet"]),
    (22, "admissionregistration.k8s.io/v1beta1", &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]),
    (22, "apiextensions.k8s.io/v1beta1", &["CustomResourceDefinition"]),
    (22, "apiregistration.k8s.io/v1beta1", &["APIService"]),
    (22, "authentication.k8s.io/v1beta1", &["TokenReview"]),
    (22, "authorization.k8s.io/v1beta1", REVIEW_KINDS),
    (22, "certificates.k8s.io/v1beta1", &["CertificateSigningRequest"]),
    (22, "coordination.k8s.io/v1beta1", &["Lease"]),
    (22, "extensions/v1beta1", &["Ingress"]),
    (22, "networking.k8s.io/v1beta1", &["Ingress", "IngressClass"]),
    (22, "rbac.authorization.k8s.io/v1beta1", &["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"]),
    (22, "scheduling.k8s.io/v1beta1", &["PriorityClass"]),
    (22, "storage.k8s.io/v1beta1", &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"]),
    (25, "autoscaling/v2beta1", &["HorizontalPodAutoscaler"]),
    (25, "batch/v1beta1", &["CronJob"]),
    (25, "discovery.k8s.io/v1beta1", &["EndpointSlice"]),
    (25, "events.k8s.io/v1beta1", &["Event"]),
    (25, "node.k8s.io/v1beta1", &["RuntimeClass"]),
    (25, "policy/v1beta1", &["PodDisruptionBudget", "PodSecurityPolicy"]),
    (26, "autoscaling/v2beta2", &["HorizontalPodAutoscaler"]),
    (26, "flowcontrol.apiserver.k8s.io/v1beta1", FLOW_CONTROL_KINDS),
    (27, "storage.k8s.io/v1beta1", &["CSIStorageCapacity"]),
    (29, "flowcontrol.apiserver.k8s.io/v1beta2", FLOW_CONTROL_KINDS),
];

/// The largest edit distance at which a kind counts as misspelled.
const MAX_KIND_DISTANCE: usize = 2;

/// Why a release does not serve a kind that no CRD can be expected to provide. `Display` words it as a hint.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub enum UnservedReason {
    /// The API version was removed in `version`. `replacement` is `None` for PodSecurityPolicy.
    Removed { version: Version, replacement: Option<&'static ServedKind> },
    /// The API version is served by default from `version` on.
    NotYetServed { version: Version },
    /// The kind is served under another API version, possibly only by later releases.
    WrongApiVersion { replacement: &'static ServedKind },
    /// The kind is close to one that is served.
    MisspelledKind { nearest: &'static ServedKind },
    /// The group is built in and has no such kind by default. It may be an alpha or beta API.
    UnknownKind,
    /// The group is not a built-in one, and its name is not valid for a CRD.
    UnknownGroup,
}

impl UnservedReason {
    /// Returns `None` if `release` serves `identity`, or if it could be the kind of a custom resource.
    pub fn find(identity: GroupVersionKind, release: Release) -> Option<Self> {
        let is_built_in = is_built_in_group(identity.group);
        let could_be_custom = identity.group.contains('.') && !identity.version.contains('/');
        if (could_be_custom && !is_built_in) || ServedKind::find(identity, release).is_some() {
            return None;
        }
        let replacement = find_preferred_kind(identity, release, |kind| kind == identity.kind);
        if let Some(version) = find_removal(identity, release).map(Version::from_minor) {
            return Some(Self::Removed { version, replacement });
        }
        let first_entry = ServedKind::all().iter().find(|kind| kind.group_version_kind() == identity);
        if let Some(version) = first_entry.and_then(|kind| kind.minors().since).map(Version::from_minor) {
            return Some(Self::NotYetServed { version });
        }
        if let Some(replacement) = replacement {
            return Some(Self::WrongApiVersion { replacement });
        }
        let lowercase_kind = identity.kind.to_lowercase();
        let nearest = (0..=MAX_KIND_DISTANCE.min(identity.kind.len() / 3)).find_map(|distance| {
            find_preferred_kind(identity, release, |kind| {
                kind.len().abs_diff(lowercase_kind.len()) <= distance
                    && strsim::osa_distance(&kind.to_lowercase(), &lowercase_kind) == distance
            })
        });
        Some(match nearest {
            Some(nearest) => Self::MisspelledKind { nearest },
            None if is_built_in => Self::UnknownKind,
            None => Self::UnknownGroup,
        })
    }

    /// Returns the top-level field that has to change.
    pub fn get_field_name(&self) -> &'static str {
        if matches!(self, Self::MisspelledKind { .. } | Self::UnknownKind) { "kind" } else { "apiVersion" }
    }
}

/// Returns the minor version that removed `identity`, if it is not later than `release`.
fn find_removal(identity: GroupVersionKind, release: Release) -> Option<u16> {
    let is_removed = |(_, api_version, kinds): &&(u16, &str, &[&str])| {
        kinds.contains(&identity.kind) && GroupVersionKind::new(api_version, identity.kind) == identity
    };
    let last_entry = ServedKind::find_newest(identity);
    let minor = REMOVALS.iter().find(is_removed).map(|(minor, ..)| *minor).or_else(|| last_entry?.minors().until);
    minor.filter(|&minor| minor <= release.version().minor)
}

/// Returns the best of the kinds whose name satisfies `is_match`: served by `release`, in the group of `identity`, not
/// deprecated, and in the highest API version.
fn find_preferred_kind(
    identity: GroupVersionKind,
    release: Release,
    is_match: impl Fn(&str) -> bool,
) -> Option<&'static ServedKind> {
    ServedKind::all().iter().filter(|kind| is_match(kind.group_version_kind().kind)).max_by_key(|kind| {
        let candidate = kind.group_version_kind();
        let is_served = kind.minors().contains(release.version().minor);
        (is_served, candidate.group == identity.group, kind.deprecation_warning().is_none(), candidate.version)
    })
}

impl fmt::Display for UnservedReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let format_api_version = |kind: &ServedKind| {
            let first_entry =
                ServedKind::all().iter().find(|other| other.group_version_kind() == kind.group_version_kind());
            let api_version = kind.group_version_kind().to_api_version();
            match first_entry.and_then(|entry| entry.minors().since).map(Version::from_minor) {
                Some(version) => format!("`apiVersion: {api_version}`, which is served from Kubernetes {version}"),
                None => format!("`apiVersion: {api_version}`"),
            }
        };
        match self {
            Self::Removed { version, replacement: Some(kind) } => {
                write!(
                    formatter,
                    "this API version was removed in Kubernetes {version}; use {}",
                    format_api_version(kind)
                )
            }
            Self::Removed { version, replacement: None } => write!(
                formatter,
                "this API version was removed in Kubernetes {version}, and no later one has this kind; use Pod Security \
                 admission, with the namespace label `pod-security.kubernetes.io/enforce`"
            ),
            Self::NotYetServed { version } => {
                write!(formatter, "this kind is served in this API version from Kubernetes {version}")
            }
            Self::WrongApiVersion { replacement } => write!(
                formatter,
                "a default server does not serve this kind in this API version; use {}",
                format_api_version(replacement)
            ),
            Self::MisspelledKind { nearest } => {
                let kind = nearest.group_version_kind().kind;
                write!(formatter, "did you mean `kind: {kind}`, with {}?", format_api_version(nearest))
            }
            Self::UnknownKind => formatter.write_str(
                "a default server has no such kind in this built-in API group; alpha and beta APIs must be enabled \
                 on the server",
            ),
            Self::UnknownGroup => formatter
                .write_str("`apiVersion` must be GROUP/VERSION, and the group of a custom resource must contain a dot"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn explains_each_reason() {
        let cases = [
            (
                "1.34",
                "extensions/v1beta1",
                "Ingress",
                "removed in Kubernetes 1.22; use `apiVersion: networking.k8s.io/v1`",
            ),
            ("1.34", "autoscaling/v2beta2", "HorizontalPodAutoscaler", "1.26; use `apiVersion: autoscaling/v2`"),
            ("1.32", "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "removed in Kubernetes 1.32"),
            ("1.34", "policy/v1beta1", "PodSecurityPolicy", "Pod Security admission"),
            ("1.33", "resource.k8s.io/v1", "DeviceClass", "in this API version from Kubernetes 1.34"),
            (
                "1.33",
                "resource.k8s.io/v1beta1",
                "DeviceClass",
                "resource.k8s.io/v1`, which is served from Kubernetes 1.34",
            ),
            ("1.34", "app/v1", "Deployment", "use `apiVersion: apps/v1`"),
            ("1.34", "apps", "Deployment", "use `apiVersion: apps/v1`"),
            ("1.34", "apps/v1", "Deploymnet", "did you mean `kind: Deployment`"),
            ("1.34", "v1", "configmap", "did you mean `kind: ConfigMap`"),
            ("1.34", "coordination.k8s.io/v1beta1", "LeaseCandidate", "alpha and beta APIs"),
            ("1.34", "example.com/v1/a", "Widget", "must be GROUP/VERSION"),
        ];
        for (release, api_version, kind, expected) in cases {
            let reason = UnservedReason::find(GroupVersionKind::new(api_version, kind), release.parse().unwrap());
            let hint = reason.unwrap().to_string();
            assert!(hint.contains(expected), "{api_version} {kind}: {hint}");
        }
    }

    #[test]
    fn has_no_reason_for_served_or_custom_kinds() {
        for (api_version, kind) in [("apps/v1", "Deployment"), ("serving.knative.dev/v1", "Service")] {
            assert!(UnservedReason::find(GroupVersionKind::new(api_version, kind), "1.34".parse().unwrap()).is_none());
        }
    }
}
