//! Runs the checks of one standard, and builds their messages.

use std::collections::BTreeSet;

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::labels::{Level, Standard};
use super::{baseline, restricted};

/// Returns `reason (detail)` if the Pod fails the check.
pub(super) type Check = fn(&Subject) -> Option<String>;

/// A Pod or Pod template, and the standard that it is checked against.
pub(super) struct Subject<'a> {
    pub(super) annotations: &'a Value,
    pub(super) spec: &'a Value,
    pub(super) capabilities: &'a CapabilityTracker,
    standard: Standard,
}

/// Returns the failed checks of `pod`, if there are any.
pub(super) fn check_pod(pod: &Value, standard: Standard, capabilities: &CapabilityTracker) -> Option<String> {
    let (annotations, spec) = (pod.get_field("metadata").get_field("annotations"), pod.get_field("spec"));
    let subject = Subject { annotations, spec, capabilities, standard };
    let checks: &[&[Check]] = match standard.level {
        Level::Privileged => &[],
        Level::Baseline => &[baseline::CHECKS],
        Level::Restricted => &[baseline::CHECKS, restricted::CHECKS],
    };
    let failures: Vec<_> = checks.iter().copied().flatten().filter_map(|check| check(&subject)).collect();
    (!failures.is_empty()).then(|| failures.join(", "))
}

impl<'a> Subject<'a> {
    /// Returns true if the standard includes the changes of `v1.minor`. A server ignores those that are newer than it.
    pub(super) fn has_revision(&self, minor: i64) -> bool {
        let feature = match minor {
            31 => Some(Feature::PodSecurity131),
            32 => Some(Feature::PodSecurity132),
            34 => Some(Feature::PodSecurity134),
            35 => Some(Feature::PodSecurity135),
            37 => Some(Feature::PodSecurity137),
            _ => None,
        };
        self.standard.minor.is_none_or(|pinned| pinned >= minor)
            && feature.is_none_or(|feature| self.capabilities.is_enabled(feature))
    }

    /// Returns true if a restricted check from `v1.minor` replaces its baseline counterpart.
    pub(super) fn is_restricted_since(&self, minor: i64) -> bool {
        self.standard.level == Level::Restricted && self.has_revision(minor)
    }

    pub(super) fn is_exempt_as_windows_pod(&self) -> bool {
        self.spec.get_field("os").get_str("name") == "windows" && self.has_revision(25)
    }

    pub(super) fn is_exempt_in_user_namespace(&self) -> bool {
        self.spec.get_field("hostUsers").as_bool() == Some(false) && self.has_revision(35)
    }

    pub(super) fn get_pod_context(&self) -> &'a Value {
        self.spec.get_field("securityContext")
    }

    pub(super) fn iter_containers(&self) -> impl Iterator<Item = &'a Value> {
        let spec = self.spec;
        ["initContainers", "containers", "ephemeralContainers"]
            .into_iter()
            .flat_map(|field| spec.get_field(field).items())
    }

    /// Returns `containers "a", "b"` for those whose `securityContext` satisfies `is_forbidden`, if there are any.
    pub(super) fn name_containers(&self, mut is_forbidden: impl FnMut(&'a Value) -> bool) -> Option<String> {
        let containers =
            self.iter_containers().filter(|container| is_forbidden(container.get_field("securityContext")));
        format_names("container", containers.map(|container| container.get_str("name")))
    }

    /// Like [`Self::name_containers`], but also checks the Pod's `securityContext`: `pod and container "a"`.
    pub(super) fn name_setters(&self, mut is_forbidden: impl FnMut(&'a Value) -> bool) -> Option<String> {
        let pod = is_forbidden(self.get_pod_context()).then(|| "pod".to_owned());
        join_present([pod, self.name_containers(is_forbidden)], " and ")
    }
}

/// Adds `values` to `forbidden`, and returns true if there are any.
pub(super) fn collect_values<T: Ord>(forbidden: &mut BTreeSet<T>, values: impl IntoIterator<Item = T>) -> bool {
    let values: Vec<_> = values.into_iter().collect();
    let has_values = !values.is_empty();
    forbidden.extend(values);
    has_values
}

pub(super) fn iter_strings(list: &Value) -> impl Iterator<Item = &str> {
    list.items().iter().filter_map(Value::as_str)
}

pub(super) fn pluralize(noun: &str, count: usize) -> String {
    format!("{noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn quote_all(values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    values.into_iter().map(|value| format!("\"{}\"", value.as_ref())).collect::<Vec<_>>().join(", ")
}

/// Returns `nouns "a", "b"`, or `None` without `names`.
pub(super) fn format_names<'a>(noun: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let names: Vec<_> = names.into_iter().collect();
    (!names.is_empty()).then(|| format!("{} {}", pluralize(noun, names.len()), quote_all(&names)))
}

/// Returns `nouns "a", "b" use`, or `None` without `names`.
pub(super) fn format_users(noun: &str, names: Vec<&str>) -> Option<String> {
    let verb = if names.len() == 1 { "uses" } else { "use" };
    Some(format!("{} {verb}", format_names(noun, names)?))
}

pub(super) fn join_present(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> Option<String> {
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(separator))
}
