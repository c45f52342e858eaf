//! A decoded and defaulted CRD.

use std::sync::{Arc, OnceLock};

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::schema::{Schema, SchemaType};
use crdmatrix_core::{Capability, CapabilityCache, CapabilityTracker, Map, Str, Value};
use foldhash::HashMap;

use super::conversion;
use super::schema::is_semantically_equal;
use crate::edit;
use crate::rules::RuleTree;
use crate::structural::defaults;

/// A schema is compared with those of this many versions. Only equality with the first affects a verdict.
const MAX_COMPARED_SCHEMAS: usize = 16;

#[derive(Debug)]
pub(crate) struct Crd {
    /// The CRD without its status.
    pub(super) object: Value,
    pub(crate) group: Str,
    pub(crate) kind: Str,
    pub(crate) is_namespaced: bool,
    pub(crate) versions: Vec<CrdVersion>,
    /// The index in `versions` of the first entry with each API version.
    version_indices: HashMap<Str, usize>,
    storage_index: Option<usize>,
    has_root_items_default: bool,
    has_conversion_webhook: bool,
    /// The error from parsing the conversion webhook's CA bundle.
    pub(crate) ca_bundle_error: Option<&'static str>,
    /// Every version that has been the storage version.
    pub(super) stored_versions: Vec<Value>,
}

/// An entry of `spec.versions`.
#[derive(Debug)]
pub(crate) struct CrdVersion {
    pub(crate) source: Value,
    /// `group/version`.
    pub(crate) api_version: Str,
    pub(crate) validation: Option<Arc<Validation>>,
}

/// A schema and its lazily compiled rules. Versions with equal schemas share one instance.
#[derive(Debug)]
pub(crate) struct Validation {
    pub(crate) root: Arc<Schema>,
    pub(crate) rules: Option<RuleTree>,
    serving_schema: CapabilityCache<Arc<Schema>>,
    /// The distinct (type, format) pairs in the schema.
    pub(super) formats: OnceLock<Vec<(SchemaType, Str)>>,
    /// The error that prevents conversion to a structural schema.
    pub(super) conversion_error: OnceLock<Option<String>>,
}

impl Crd {
    pub(super) fn new(object: Value, old: Option<&Crd>) -> Self {
        let view = CrdView(&object);
        let mut versions = Vec::<CrdVersion>::new();
        for version in view.versions() {
            let validation = Some(version.schema()).filter(|schema| !schema.is_null()).map(|schema| {
                let compared_versions = versions.iter().take(MAX_COMPARED_SCHEMAS);
                let mut earlier_validations = compared_versions.filter_map(|version| version.validation.as_ref());
                earlier_validations
                    .find(|existing| is_semantically_equal(&existing.root.source, schema))
                    .cloned()
                    .unwrap_or_else(|| Validation::from_source(schema))
            });
            let api_version = ecow::eco_format!("{}/{}", view.group(), version.name());
            versions.push(CrdVersion { source: version.0.clone(), api_version, validation });
        }
        let mut stored_versions = old.map_or_else(Vec::new, |old| old.stored_versions.clone());
        let storage_index = versions.iter().position(|version| version.has_flag("storage"));
        let storage_version = storage_index.map(|index| versions[index].source.get_field("name"));
        stored_versions.extend(storage_version.filter(|name| !stored_versions.contains(name)).cloned());
        let mut root_items = versions.iter().filter_map(|version| version.validation.as_ref()?.root.items.as_ref());
        let indexed_versions = versions.iter().enumerate().rev();
        Self {
            version_indices: indexed_versions.map(|(index, version)| (version.api_version.clone(), index)).collect(),
            storage_index,
            has_conversion_webhook: view.has_conversion_webhook(),
            has_root_items_default: root_items.any(|items| items.subtree.has_defaults),
            ca_bundle_error: conversion::find_ca_bundle_error(view.spec()),
            group: view.group().into(),
            kind: view.defined_kind().kind.into(),
            is_namespaced: view.is_namespaced(),
            object,
            versions,
            stored_versions,
        }
    }

    pub(crate) fn name(&self) -> &str {
        self.view().name()
    }

    pub(super) fn spec(&self) -> &Value {
        self.view().spec()
    }

    pub(crate) fn find_version(&self, api_version: &str) -> Option<&CrdVersion> {
        Some(&self.versions[self.find_version_index(api_version)?])
    }

    pub(crate) fn find_version_index(&self, api_version: &str) -> Option<usize> {
        self.version_indices.get(api_version).copied()
    }

    pub(crate) fn get_storage_version(&self) -> Option<&CrdVersion> {
        Some(&self.versions[self.storage_index?])
    }

    pub(super) fn iter_validations(&self) -> impl Iterator<Item = &Arc<Validation>> {
        self.versions.iter().filter_map(|version| version.validation.as_ref())
    }

    /// Returns `field` if it is identical in all versions. The server's internal type then moves it to `spec`.
    pub(super) fn get_shared_field(&self, field: &str) -> Option<&Value> {
        let (first, rest) = self.versions.split_first()?;
        let is_identical = |other: &CrdVersion| match (&first.validation, &other.validation) {
            (Some(a), Some(b)) if field == "schema" => Arc::ptr_eq(a, b),
            _ => first.source.get_field(field) == other.source.get_field(field),
        };
        rest.iter().all(is_identical).then(|| first.source.get_field(field))
    }

    pub(crate) fn has_conversion_webhook(&self) -> bool {
        self.has_conversion_webhook
    }

    pub(crate) fn can_be_established(&self, capabilities: &CapabilityTracker) -> bool {
        self.ca_bundle_error.is_none() || !capabilities.has(Capability::CaBundleChecked)
    }

    /// Returns true if the server can build the CRD's handler: the webhook client and each default's parent object.
    pub(crate) fn can_be_served(&self) -> bool {
        self.ca_bundle_error.is_none() && !self.has_root_items_default
    }

    pub(crate) fn view(&self) -> CrdView<'_> {
        CrdView(&self.object)
    }
}

impl CrdVersion {
    pub(crate) fn name(&self) -> &str {
        self.source.get_str("name")
    }

    /// Returns true if `flag` (`served`, `storage` or `deprecated`) is set.
    pub(crate) fn has_flag(&self, flag: &str) -> bool {
        self.source.get_field(flag).as_bool() == Some(true)
    }

    pub(crate) fn get_subresource(&self, name: &str) -> Option<&Value> {
        self.source.get_field("subresources").get(name)
    }
}

impl Validation {
    fn from_source(source: &Value) -> Arc<Self> {
        let root = Schema::from_value(source);
        Arc::new(Self {
            rules: RuleTree::new(&root),
            root,
            serving_schema: CapabilityCache::default(),
            formats: OnceLock::new(),
            conversion_error: OnceLock::new(),
        })
    }

    /// Returns the schema used to prune and default custom resources.
    pub(crate) fn get_serving_schema(&self, capabilities: &CapabilityTracker) -> &Schema {
        self.serving_schema
            .get_or_compute(capabilities, |capabilities| defaults::prune_defaults(&self.root, capabilities))
    }
}

pub(super) fn set_crd_defaults(object: &mut Value) {
    let view = CrdView(object);
    let mut names = view.names().as_map().cloned().unwrap_or_default();
    if matches!(names.get("kind"), Some(Value::String(_))) {
        names.insert("singular", view.singular());
        names.insert("listKind", view.list_kind());
    }
    edit::update_map_field(object, "spec", |spec| {
        spec.insert("names", names);
        if !spec.contains_key("conversion") {
            spec.insert("conversion", Map::from_iter([("strategy", "None".into())]));
        }
    });
}
