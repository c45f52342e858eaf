//! Builds the smallest value that the OpenAPI keywords of a schema accept.

use crdmatrix_core::schema::{ListType, Schema, SchemaType, ValueValidation};
use crdmatrix_core::{CapabilityTracker, Map, Str, Value};
use crdmatrix_validator::subschema::is_valid_value;
use foldhash::HashSet;

use super::candidates::{iter_simple_scalars, list_scalars};
use crate::diff::schema_path::{Step, format_map_key};

/// The maximum number of items or entries in one constructed collection.
pub(super) const MAX_COLLECTION_SIZE: usize = 20_000;

const MAX_ATTEMPTS_PER_ITEM: usize = 4;

/// Nested `minItems` multiply, so one value has at most this many nodes. A larger one would not fit in a request.
const MAX_NODE_COUNT: usize = 200_000;

/// The old schema of a value, and the new one, which the value should also satisfy so that only one change affects it.
#[derive(Clone, Copy)]
pub(super) struct SchemaPair<'a> {
    pub old: &'a Schema,
    pub new: Option<&'a Schema>,
}

impl<'a> SchemaPair<'a> {
    pub fn from_old(old: &'a Schema) -> Self {
        Self { old, new: None }
    }

    /// Returns the schemas at `step`, or `None` if the old schema does not declare it.
    pub fn get_child(self, step: &Step) -> Option<Self> {
        Some(Self { old: step.get_schema(self.old)?, new: self.new.and_then(|new| step.get_schema(new)) })
    }

    /// Returns the greater of the two schemas' lower bounds that `get_bound` selects.
    fn get_min_size(self, get_bound: fn(&ValueValidation) -> Option<i64>) -> usize {
        let bounds =
            [Some(self.old), self.new].map(|schema| schema.and_then(Schema::value_validation).and_then(get_bound));
        bounds.into_iter().flatten().max().unwrap_or(0).clamp(0, MAX_COLLECTION_SIZE as i64) as usize
    }
}

pub(super) struct ValueBuilder<'a> {
    capabilities: &'a CapabilityTracker,
    node_count: usize,
}

impl<'a> ValueBuilder<'a> {
    pub fn new(capabilities: &'a CapabilityTracker) -> Self {
        Self { capabilities, node_count: 0 }
    }

    /// Builds a value with only its required parts. Different `variant`s give different scalars where possible.
    pub fn build_value(&mut self, schemas: SchemaPair, variant: usize) -> Value {
        self.node_count += 1;
        match schemas.old.schema_type {
            _ if self.node_count > MAX_NODE_COUNT => Value::Null,
            SchemaType::Object => {
                self.build_object(schemas, variant, schemas.get_min_size(|bounds| bounds.min_properties))
            }
            SchemaType::Array => self.build_list(schemas, variant, schemas.get_min_size(|bounds| bounds.min_items)),
            _ => self.build_scalar(schemas, variant),
        }
    }

    /// Builds the child at `step`. One that the old schema does not declare is a string.
    pub fn build_child(&mut self, schemas: SchemaPair, step: &Step, variant: usize) -> Value {
        let Some(child_schemas) = schemas.get_child(step) else { return "a".into() };
        let mut child = self.build_value(child_schemas, variant);
        // A list's keys may be optional, but their defaults would make every item a duplicate.
        if let (Step::Item, Some(fields)) = (step, child.as_map_mut()) {
            for key in schemas.old.list_map_keys.iter().filter(|_| variant > 0) {
                self.add_field(fields, child_schemas, key, variant);
            }
        }
        child
    }

    /// Builds a list of `length` items, which are distinct if the list type requires that and there are enough.
    pub fn build_list(&mut self, schemas: SchemaPair, variant: usize, length: usize) -> Value {
        let (mut items, mut identities) = (Vec::new(), HashSet::default());
        let (keys, is_unique) =
            (&schemas.old.list_map_keys, matches!(schemas.old.list_type, ListType::Set | ListType::Map));
        for attempt in 0..length * MAX_ATTEMPTS_PER_ITEM {
            let item = self.build_child(schemas, &Step::Item, variant + attempt);
            let identity = if keys.is_empty() {
                item.clone()
            } else {
                Value::List(keys.iter().map(|key| item.get_field(key).clone()).collect())
            };
            if !is_unique || identities.insert(identity) {
                items.push(item);
            }
            if items.len() == length {
                break;
            }
        }
        items.into()
    }

    /// Builds an object with its required fields, and with others until it has `min_field_count`.
    pub fn build_object(&mut self, schemas: SchemaPair, variant: usize, min_field_count: usize) -> Value {
        let (old, mut fields) = (schemas.old, Map::new());
        if old.embedded_resource {
            fields.insert("apiVersion", "v1");
            fields.insert("kind", "ConfigMap");
        }
        let newly_required =
            schemas.new.iter().flat_map(|new| &new.required).filter(|name| old.get_property(name).is_some());
        for name in old.required.iter().chain(newly_required) {
            self.add_field(&mut fields, schemas, name, variant);
        }
        self.satisfy_junctors(&mut fields, schemas, variant);
        let has_undeclared_fields = old.get_map_value_schema().is_some() || old.preserve_unknown_fields;
        let keys = (0..min_field_count).filter(|_| has_undeclared_fields).map(format_map_key);
        for name in old.properties.iter().map(|(name, _)| name.clone()).chain(keys) {
            if fields.len() >= min_field_count {
                break;
            }
            self.add_field(&mut fields, schemas, &name, variant);
        }
        fields.into()
    }

    fn add_field(&mut self, fields: &mut Map, schemas: SchemaPair, name: &Str, variant: usize) {
        if !fields.contains_key(name) {
            fields.insert(name.clone(), self.build_child(schemas, &Step::Field(name.clone()), variant));
        }
    }

    /// Adds the fields that every `allOf` branch requires, and those of the first other branch that is then valid.
    fn satisfy_junctors(&mut self, fields: &mut Map, schemas: SchemaPair, variant: usize) {
        let Some(junctors) = schemas.old.value_validation() else { return };
        for name in junctors.all_of.iter().flat_map(|branch| &branch.required) {
            self.add_field(fields, schemas, name, variant);
        }
        let base = fields.clone();
        for branch in junctors.one_of.iter().chain(&junctors.any_of) {
            if is_valid_value(schemas.old, &fields.clone().into(), self.capabilities) {
                return;
            }
            *fields = base.clone();
            for name in &branch.required {
                self.add_field(fields, schemas, name, variant);
            }
        }
    }

    fn build_scalar(&self, schemas: SchemaPair, variant: usize) -> Value {
        let is_valid = |schema: &Schema, value: &Value| is_valid_value(schema, value, self.capabilities);
        let new_candidates =
            schemas.new.into_iter().flat_map(|new| iter_simple_scalars(new, variant, self.capabilities));
        let other_candidates =
            std::iter::once_with(|| list_scalars(schemas.old, &Default::default(), self.capabilities));
        let candidates = iter_simple_scalars(schemas.old, variant, self.capabilities)
            .chain(new_candidates)
            .chain(other_candidates.flatten());
        let mut fallback = None;
        for candidate in candidates.filter(|candidate| is_valid(schemas.old, candidate)) {
            if schemas.new.is_none_or(|new| is_valid(new, &candidate)) {
                return candidate;
            }
            fallback.get_or_insert(candidate);
        }
        fallback.unwrap_or_else(|| "a".into())
    }
}
