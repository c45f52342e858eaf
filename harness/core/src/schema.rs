//! The OpenAPI v3 schema of a CustomResourceDefinition.

use std::sync::{Arc, OnceLock};

use crate::field_path::FieldPath;
use crate::go::regexp::{self, Regexp};
use crate::{CapabilityCache, CapabilityTracker, List, Str, Value};

/// One node of a schema. Absent keywords have Go's zero value.
#[derive(Debug, Clone, Default)]
#[allow(missing_docs)]
pub struct Schema {
    /// The JSON that this node was parsed from, for keywords that are only forbidden or printed in messages.
    pub source: Value,
    pub schema_type: SchemaType,
    pub format: Str,
    pub nullable: bool,
    pub default: Option<Value>,
    /// Sorted by name.
    pub properties: Vec<(Str, Arc<Schema>)>,
    /// True if one of `properties` has a `default`.
    pub has_defaulted_properties: bool,
    pub additional_properties: AdditionalProperties,
    pub items: Option<Arc<Schema>>,
    pub required: Vec<Str>,
    pub preserve_unknown_fields: bool,
    pub embedded_resource: bool,
    pub int_or_string: bool,
    pub list_type: ListType,
    pub list_map_keys: Vec<Str>,
    pub atomic_map: bool,
    /// `x-kubernetes-validations`.
    pub rules: List,
    /// The features used in this subtree, so that a traversal can skip subtrees without them.
    pub subtree: SubtreeFlags,
    /// Caches the schema of `metadata` that CEL rules on this resource see.
    pub implicit_metadata: OnceLock<Arc<Schema>>,
    /// True for a property of `implicit_metadata`, which the CRD does not declare.
    pub is_implicit: bool,
    /// Boxed because few nodes have any. Access it through [`Schema::value_validation`].
    value_validation: Option<Box<ValueValidation>>,
    /// The [`hash_name`] of each of `properties`, unless there are more than [`MAX_HASHED_PROPERTIES`].
    property_hashes: Box<[u8]>,
}

/// The features used by a node or, recursively, by its properties, items and map values.
#[derive(Debug, Clone, Copy, Default)]
#[allow(missing_docs)]
pub struct SubtreeFlags {
    pub has_defaults: bool,
    pub has_rules: bool,
    pub has_embedded_resources: bool,
    /// True if the subtree has a list of type `set` or `map`.
    pub has_unique_lists: bool,
}

/// The `type` keyword.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum SchemaType {
    #[default]
    Unset,
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    /// Any other string. Every API server version rejects it.
    Invalid,
}

/// The `additionalProperties` keyword.
#[derive(Debug, Clone, Default)]
#[allow(missing_docs)]
pub enum AdditionalProperties {
    #[default]
    Unset,
    Allowed(bool),
    Schema(Arc<Schema>),
}

/// The `x-kubernetes-list-type` keyword.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum ListType {
    #[default]
    Unset,
    Atomic,
    Set,
    Map,
    /// Any other string. Every API server version rejects it.
    Invalid,
}

/// The keywords that only restrict values.
#[derive(Debug, Clone, Default)]
#[allow(missing_docs)]
pub struct ValueValidation {
    pub maximum: Option<f64>,
    pub exclusive_maximum: bool,
    pub minimum: Option<f64>,
    pub exclusive_minimum: bool,
    pub multiple_of: Option<f64>,
    pub max_length: Option<i64>,
    pub min_length: Option<i64>,
    pub pattern: Str,
    pub max_items: Option<i64>,
    pub min_items: Option<i64>,
    pub unique_items: bool,
    pub max_properties: Option<i64>,
    pub min_properties: Option<i64>,
    pub enum_values: List,
    pub all_of: Vec<Arc<Schema>>,
    pub one_of: Vec<Arc<Schema>>,
    pub any_of: Vec<Arc<Schema>>,
    pub not: Option<Arc<Schema>>,
    regexp_cache: CapabilityCache<Result<Regexp, regexp::Error>>,
}

/// Up to this many properties, scanning their hashes is faster than a binary search of their names.
const MAX_HASHED_PROPERTIES: usize = 64;

fn hash_name(name: &str) -> u8 {
    name.bytes().next().unwrap_or(0) ^ (name.len() as u8).rotate_left(4)
}

impl ValueValidation {
    /// Returns `pattern` compiled for `capabilities`, or `None` if there is no pattern.
    pub fn compile_pattern(&self, capabilities: &CapabilityTracker) -> Option<&Result<Regexp, regexp::Error>> {
        (!self.pattern.is_empty()).then(|| {
            self.regexp_cache.get_or_compute(capabilities, |capabilities| Regexp::parse(&self.pattern, capabilities))
        })
    }
}

impl Schema {
    /// Parses a schema. A keyword of the wrong JSON type is ignored; the API server rejects it during decoding.
    pub fn from_value(source: &Value) -> Arc<Schema> {
        let mut schema = Schema { source: source.clone(), ..Schema::default() };
        for (keyword, value) in source.entries().iter().filter(|(_, value)| !value.is_null()) {
            schema.parse_keyword(keyword, value);
        }
        schema.has_defaulted_properties = schema.properties.iter().any(|(_, property)| property.default.is_some());
        if schema.properties.len() <= MAX_HASHED_PROPERTIES {
            schema.property_hashes = schema.properties.iter().map(|(name, _)| hash_name(name)).collect();
        }
        let node_flags = SubtreeFlags {
            has_defaults: schema.default.is_some(),
            has_rules: !schema.rules.is_empty(),
            has_embedded_resources: schema.embedded_resource,
            has_unique_lists: matches!(schema.list_type, ListType::Set | ListType::Map),
        };
        schema.subtree = schema.children().fold(node_flags, |flags, child| SubtreeFlags {
            has_defaults: flags.has_defaults || child.subtree.has_defaults,
            has_rules: flags.has_rules || child.subtree.has_rules,
            has_embedded_resources: flags.has_embedded_resources || child.subtree.has_embedded_resources,
            has_unique_lists: flags.has_unique_lists || child.subtree.has_unique_lists,
        });
        Arc::new(schema)
    }

    /// Returns the schemas of this node's properties, items and map values.
    pub fn children(&self) -> impl Iterator<Item = &Arc<Schema>> {
        self.properties.iter().map(|(_, property)| property).chain(&self.items).chain(self.get_map_value_schema())
    }

    fn parse_keyword(&mut self, keyword: &str, value: &Value) {
        let to_str = |value: &Value| if let Value::String(text) = value { text.clone() } else { Str::new() };
        let to_list = || if let Value::List(items) = value { items.clone() } else { List::new() };
        let to_schemas = || value.items().iter().map(Schema::from_value).collect();
        let is_true = value.as_bool() == Some(true);
        match keyword {
            "type" => self.schema_type = SchemaType::from_name(value.as_str().unwrap_or("")),
            "format" => self.format = to_str(value),
            "nullable" => self.nullable = is_true,
            "default" => self.default = Some(value.clone()),
            "properties" => {
                self.properties = value
                    .entries()
                    .iter()
                    .map(|(name, property)| (name.clone(), Schema::from_value(property)))
                    .collect();
            }
            "additionalProperties" => {
                self.additional_properties = value.as_bool().map_or_else(
                    || AdditionalProperties::Schema(Schema::from_value(value)),
                    AdditionalProperties::Allowed,
                );
            }
            "items" => self.items = value.as_map().map(|_| Schema::from_value(value)),
            "required" => self.required = value.items().iter().map(to_str).collect(),
            "x-kubernetes-preserve-unknown-fields" => self.preserve_unknown_fields = is_true,
            "x-kubernetes-embedded-resource" => self.embedded_resource = is_true,
            "x-kubernetes-int-or-string" => self.int_or_string = is_true,
            "x-kubernetes-list-type" => self.list_type = ListType::from_name(value.as_str().unwrap_or("")),
            "x-kubernetes-list-map-keys" => self.list_map_keys = value.items().iter().map(to_str).collect(),
            "x-kubernetes-map-type" => self.atomic_map = value.as_str() == Some("atomic"),
            "x-kubernetes-validations" => self.rules = to_list(),
            "maximum" => self.value_validation_mut().maximum = value.as_number(),
            "exclusiveMaximum" => self.value_validation_mut().exclusive_maximum = is_true,
            "minimum" => self.value_validation_mut().minimum = value.as_number(),
            "exclusiveMinimum" => self.value_validation_mut().exclusive_minimum = is_true,
            "multipleOf" => self.value_validation_mut().multiple_of = value.as_number(),
            "maxLength" => self.value_validation_mut().max_length = value.as_int(),
            "minLength" => self.value_validation_mut().min_length = value.as_int(),
            "pattern" => self.value_validation_mut().pattern = to_str(value),
            "maxItems" => self.value_validation_mut().max_items = value.as_int(),
            "minItems" => self.value_validation_mut().min_items = value.as_int(),
            "uniqueItems" => self.value_validation_mut().unique_items = is_true,
            "maxProperties" => self.value_validation_mut().max_properties = value.as_int(),
            "minProperties" => self.value_validation_mut().min_properties = value.as_int(),
            "enum" => self.value_validation_mut().enum_values = to_list(),
            "allOf" => self.value_validation_mut().all_of = to_schemas(),
            "oneOf" => self.value_validation_mut().one_of = to_schemas(),
            "anyOf" => self.value_validation_mut().any_of = to_schemas(),
            "not" => self.value_validation_mut().not = Some(Schema::from_value(value)),
            _ => {}
        }
    }

    fn value_validation_mut(&mut self) -> &mut ValueValidation {
        self.value_validation.get_or_insert_default()
    }

    /// Returns the keywords that only restrict values, if the node has any.
    pub fn value_validation(&self) -> Option<&ValueValidation> {
        self.value_validation.as_deref()
    }

    /// Returns the schema of the declared property `name`.
    pub fn get_property(&self, name: &str) -> Option<&Arc<Schema>> {
        if self.property_hashes.is_empty() {
            return crate::value::find_sorted(&self.properties, name);
        }
        let (hash, mut candidates) = (hash_name(name), self.property_hashes.iter().zip(&self.properties));
        candidates.find(|(other_hash, (other, _))| **other_hash == hash && other == name).map(|(_, (_, schema))| schema)
    }

    /// Returns the schema of a map's values (`additionalProperties`).
    pub fn get_map_value_schema(&self) -> Option<&Arc<Schema>> {
        if let AdditionalProperties::Schema(values) = &self.additional_properties { Some(values) } else { None }
    }

    /// Returns the schema of the field `name`, which is either a declared property or a map key.
    pub fn get_field_schema(&self, name: &str) -> Option<&Arc<Schema>> {
        self.get_property(name).or_else(|| self.get_map_value_schema())
    }

    /// Like [`Self::get_field_schema`], with the field's path: `path.name` for a property, `path[name]` for a map key.
    pub fn resolve_field<'p>(&self, name: &'p str, path: &'p FieldPath<'p>) -> Option<(&Schema, FieldPath<'p>)> {
        match self.get_property(name) {
            Some(property) => Some((property, path.child(name))),
            None => Some((self.get_map_value_schema()?, path.key(name))),
        }
    }

    /// Returns the unparsed `type` keyword.
    pub fn type_name(&self) -> &str {
        self.source.get_str("type")
    }
}

impl SchemaType {
    /// Returns the type that the `type` keyword `name` selects.
    pub fn from_name(name: &str) -> Self {
        match name {
            "" => SchemaType::Unset,
            "object" => SchemaType::Object,
            "array" => SchemaType::Array,
            "string" => SchemaType::String,
            "integer" => SchemaType::Integer,
            "number" => SchemaType::Number,
            "boolean" => SchemaType::Boolean,
            _ => SchemaType::Invalid,
        }
    }
}

impl ListType {
    fn from_name(name: &str) -> Self {
        match name {
            "atomic" => ListType::Atomic,
            "set" => ListType::Set,
            "map" => ListType::Map,
            _ => ListType::Invalid,
        }
    }
}
