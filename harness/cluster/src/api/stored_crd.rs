//! A CRD as stored by a server, without its schemas.

use crdmatrix_core::GroupVersionKind;
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::{
    CustomResourceDefinitionCondition as Condition, CustomResourceDefinitionNames as Names,
    CustomResourceDefinitionStatus as Status,
};
use serde::Deserialize;

use super::{ObjectAddress, Resource};

/// The server's representation of a stored CRD.
#[derive(Debug, Clone, Deserialize)]
pub struct StoredCrd {
    pub(super) metadata: Metadata,
    pub(super) spec: Spec,
    #[serde(default)]
    pub(super) status: Status,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Metadata {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub namespace: String,
    #[serde(default)]
    pub finalizers: Vec<String>,
    pub deletion_timestamp: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Spec {
    group: String,
    names: Names,
    scope: String,
    pub versions: Vec<ServedVersion>,
    conversion: Conversion,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct ServedVersion {
    pub name: String,
    served: bool,
    pub storage: bool,
}

#[derive(Debug, Clone, Deserialize)]
struct Conversion {
    strategy: String,
}

impl StoredCrd {
    /// Returns the CRD's `metadata.name`.
    pub fn name(&self) -> &str {
        &self.metadata.name
    }

    /// Returns the resource that discovery would report for `api_version` and `kind`, if this CRD serves them.
    pub fn find_resource(&self, api_version: &str, kind: &str) -> Option<Resource> {
        let GroupVersionKind { group, version, kind } = GroupVersionKind::new(api_version, kind);
        let is_served = self.spec.versions.iter().any(|entry| entry.served && entry.name == version);
        let has_matching_name =
            group == self.spec.group && self.accepted_names().is_some_and(|names| names.kind == kind);
        (is_served && has_matching_name && self.is_established()).then(|| self.to_resource(version))
    }

    /// Returns true if the server would call a webhook to convert between versions.
    pub fn has_webhook(&self) -> bool {
        self.spec.conversion.strategy == "Webhook"
    }

    /// Returns true if objects are stored in `api_version`.
    pub fn is_storage_version(&self, api_version: &str) -> bool {
        let GroupVersionKind { group, version, .. } = GroupVersionKind::new(api_version, "");
        !group.is_empty() && version == self.get_storage_version()
    }

    /// Returns true if objects may have been stored in more than one version.
    pub fn has_multiple_stored_versions(&self) -> bool {
        self.status.stored_versions.as_ref().is_some_and(|versions| versions.len() > 1)
    }

    pub(super) fn to_address(&self) -> ObjectAddress {
        Resource::for_crds().build_address("", self.name())
    }

    pub(super) fn get_storage_version(&self) -> &str {
        self.spec.versions.iter().find(|version| version.storage).map_or("", |version| &version.name)
    }

    pub(super) fn find_first_served_version(&self) -> Option<&str> {
        self.spec.versions.iter().find(|version| version.served).map(|version| version.name.as_str())
    }

    pub(super) fn to_resource(&self, version: &str) -> Resource {
        let api_version = format!("{}/{version}", self.spec.group);
        Resource::new(&api_version, &self.spec.names.plural, self.spec.scope == "Namespaced")
    }

    fn find_condition(&self, name: &str) -> Option<&Condition> {
        self.status.conditions.iter().flatten().find(|condition| condition.type_ == name)
    }

    pub(super) fn is_established(&self) -> bool {
        self.find_condition("Established").is_some_and(|condition| condition.status == "True")
    }

    pub(super) fn has_invalid_ca_bundle(&self) -> bool {
        self.find_condition("Established")
            .is_some_and(|condition| condition.reason.as_deref() == Some("InvalidCABundle"))
    }

    /// Returns true if the server's controllers have finished with this CRD. `others` may hold names that it requests.
    pub(super) fn is_reconciled(&self, others: &[StoredCrd]) -> bool {
        if self.accepted_names() == Some(&self.spec.names) {
            self.is_established() || self.has_invalid_ca_bundle()
        } else {
            self.has_name_conflict(others)
        }
    }

    /// Returns true if the server denied this CRD a name that it still requests and that one of `others` still holds.
    fn has_name_conflict(&self, others: &[StoredCrd]) -> bool {
        let failed_condition = self.find_condition("NamesAccepted").filter(|condition| condition.status == "False");
        let Some(message) = failed_condition.and_then(|condition| condition.message.as_ref()) else { return false };
        let same_group_crds = others.iter().filter(|other| other.spec.group == self.spec.group);
        let taken_names: Vec<_> = same_group_crds.filter_map(StoredCrd::accepted_names).flat_map(iter_names).collect();
        iter_names(&self.spec.names).any(|name| taken_names.contains(&name) && message.contains(&format!("\"{name}\"")))
    }

    fn accepted_names(&self) -> Option<&Names> {
        self.status.accepted_names.as_ref()
    }
}

fn iter_names(names: &Names) -> impl Iterator<Item = &String> {
    let optional = names.singular.iter().chain(&names.list_kind).chain(names.short_names.iter().flatten());
    [&names.plural, &names.kind].into_iter().chain(optional)
}
