//! The CEL declaration of a schema node: its type, fields and size bounds, all computed on demand.

use std::sync::{Arc, LazyLock};

use crdmatrix_core::schema::{Schema, SchemaType};
use crdmatrix_core::{Capability, Map, Value};

use crate::env::Env;
use crate::escape::{escape, is_reserved, unescape};

/// The maximum request size, minus the two quotes or brackets that enclose a value.
const MAX_CONTENT_BYTES: u64 = 3 * 1024 * 1024 - 2;

const MAX_NAME_LENGTH: i64 = 253;

/// The implicit fields of every resource. Not used if the resource's schema declares all of them.
static RESOURCE_ROOT_SCHEMA: LazyLock<Arc<Schema>> = LazyLock::new(|| {
    let string_schema = Value::Map(Map::from_iter([("type", "string".into())]));
    let build_object_schema =
        |properties: Map| Value::Map(Map::from_iter([("type", "object".into()), ("properties", properties.into())]));
    let metadata =
        build_object_schema(Map::from_iter([("name", string_schema.clone()), ("generateName", string_schema.clone())]));
    Schema::from_value(&build_object_schema(Map::from_iter([
        ("apiVersion", string_schema.clone()),
        ("kind", string_schema),
        ("metadata", metadata),
    ])))
});

#[derive(Debug, Clone, Copy)]
pub struct DeclType<'s> {
    pub schema: &'s Schema,
    /// True for the root and for an embedded resource.
    pub is_resource_root: bool,
}

#[derive(Debug, Clone, Copy)]
pub enum DeclKind<'s> {
    IntOrString,
    Bool,
    Int,
    Double,
    String,
    Bytes,
    Duration,
    Date,
    DateTime,
    List(DeclType<'s>),
    Map(DeclType<'s>),
    Object,
    Untyped,
}

impl<'s> DeclType<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        Self { schema, is_resource_root: schema.embedded_resource }
    }

    pub fn get_kind(self) -> DeclKind<'s> {
        let schema = self.schema;
        match schema.schema_type {
            _ if schema.int_or_string => DeclKind::IntOrString,
            SchemaType::Boolean => DeclKind::Bool,
            SchemaType::Integer => DeclKind::Int,
            SchemaType::Number => DeclKind::Double,
            SchemaType::String => match schema.format.as_str() {
                "byte" => DeclKind::Bytes,
                "duration" => DeclKind::Duration,
                "date" => DeclKind::Date,
                "date-time" => DeclKind::DateTime,
                _ => DeclKind::String,
            },
            SchemaType::Array => {
                schema.items.as_ref().map_or(DeclKind::Untyped, |items| DeclKind::List(DeclType::new(items)))
            }
            SchemaType::Object => {
                schema.get_map_value_schema().map_or(DeclKind::Object, |values| DeclKind::Map(DeclType::new(values)))
            }
            SchemaType::Unset | SchemaType::Invalid => DeclKind::Untyped,
        }
    }

    pub fn has_type(mut self) -> bool {
        loop {
            match self.get_kind() {
                DeclKind::List(inner) | DeclKind::Map(inner) => self = inner,
                kind => return !matches!(kind, DeclKind::Untyped),
            }
        }
    }

    /// Returns true if the keys are property names, which CEL escapes.
    pub fn has_properties(self) -> bool {
        self.is_resource_root || !self.schema.properties.is_empty()
    }

    fn get_property(self, name: &str) -> Option<DeclType<'s>> {
        self.get_property_schema(name).map(|schema| DeclType::new(schema))
    }

    pub fn get_property_schema(self, name: &str) -> Option<&'s Arc<Schema>> {
        let implicit_schema = if self.is_resource_root { RESOURCE_ROOT_SCHEMA.get_property(name) } else { None };
        let implicit_schema = implicit_schema.filter(|_| !has_all_properties(self.schema, &RESOURCE_ROOT_SCHEMA));
        match implicit_schema {
            Some(_) if name == "metadata" => {
                Some(self.schema.implicit_metadata.get_or_init(|| build_implicit_metadata(self.schema)))
            }
            _ => implicit_schema.or_else(|| self.schema.get_property(name)),
        }
    }

    /// Returns the type of the object property or map value `name`.
    pub fn get_entry(self, name: &str) -> Option<DeclType<'s>> {
        if self.has_properties() {
            self.get_property(name)
        } else {
            self.schema.get_map_value_schema().map(|schema| DeclType::new(schema))
        }
    }

    /// Returns the object property whose escaped CEL name is `field`.
    pub fn find_field(self, field: &str) -> Option<DeclType<'s>> {
        let name = unescape(field)?;
        let is_plain = field.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_canonical = if is_plain { !is_reserved(field) } else { escape(&name)? == field };
        self.get_property(&name)
            .filter(|property| is_canonical && matches!(self.get_kind(), DeclKind::Object) && property.has_type())
    }

    /// Returns the minimum size of a value in bytes of JSON.
    pub fn compute_min_serialized_size(self) -> u64 {
        match self.get_kind() {
            DeclKind::IntOrString | DeclKind::Int | DeclKind::Double => 1,
            DeclKind::String | DeclKind::Bytes | DeclKind::List(_) | DeclKind::Map(_) | DeclKind::Untyped => 2,
            DeclKind::Duration => 3,
            DeclKind::Bool => 4,
            DeclKind::Date => 12,
            DeclKind::DateTime => 21,
            DeclKind::Object => {
                let mut required: Vec<_> = self.schema.required.iter().collect();
                required.sort_unstable();
                required.dedup();
                let property_sizes = required.into_iter().filter_map(|name| {
                    let property = self
                        .get_property(name)
                        .filter(|property| property.schema.default.is_none() && property.has_type())?;
                    Some(name.len() as u64 + property.compute_min_serialized_size() + 4)
                });
                2 + property_sizes.sum::<u64>()
            }
        }
    }

    /// Returns the maximum number of characters, items or entries that the cost estimator assumes.
    pub fn estimate_max_size(self, env: Env) -> u64 {
        let validation = self.schema.value_validation();
        let to_limit = |keyword: Option<i64>| keyword.map(|limit| limit.max(0) as u64);
        let max_length = to_limit(validation.and_then(|validation| validation.max_length));
        let max_length = max_length.filter(|_| !self.schema.is_implicit || env.has_capability(Capability::CelNameSize));
        let max_bytes = max_length.map(|length| length.wrapping_mul(4));
        match self.get_kind() {
            DeclKind::Bool | DeclKind::Int | DeclKind::Double | DeclKind::Object | DeclKind::Untyped => 0,
            DeclKind::Duration | DeclKind::DateTime => 32,
            DeclKind::Date => 12,
            DeclKind::Bytes => max_length.unwrap_or(MAX_CONTENT_BYTES),
            DeclKind::IntOrString => {
                max_bytes.filter(|_| env.has_capability(Capability::CelIntOrStringSize)).unwrap_or(MAX_CONTENT_BYTES)
            }
            DeclKind::String => {
                let enum_values = validation.into_iter().flat_map(|validation| &validation.enum_values);
                let max_enum_length =
                    || enum_values.map(|enum_value| enum_value.as_str().map_or(0, str::len) as u64).max();
                max_bytes.or_else(max_enum_length).unwrap_or(MAX_CONTENT_BYTES)
            }
            DeclKind::List(item) => to_limit(validation.and_then(|validation| validation.max_items))
                .unwrap_or_else(|| MAX_CONTENT_BYTES / (item.compute_min_serialized_size() + 1)),
            DeclKind::Map(value) => to_limit(validation.and_then(|validation| validation.max_properties))
                .unwrap_or_else(|| MAX_CONTENT_BYTES / (value.compute_min_serialized_size() + 6)),
        }
    }
}

/// Returns true if CEL has a type for values of `schema`.
pub fn has_type(schema: &Arc<Schema>, is_resource_root: bool) -> bool {
    DeclType { schema, is_resource_root }.has_type()
}

/// Returns the schema that rules use for the property `name`, including the implicit properties of a resource root.
pub fn get_property_schema<'s>(schema: &'s Schema, is_resource_root: bool, name: &str) -> Option<&'s Arc<Schema>> {
    DeclType { schema, is_resource_root }.get_property_schema(name)
}

/// Returns the minimum size of a value of `schema` in bytes of JSON.
pub fn compute_min_serialized_size(schema: &Arc<Schema>, is_resource_root: bool) -> u64 {
    DeclType { schema, is_resource_root }.compute_min_serialized_size()
}

/// Returns the schema of `metadata` for a `resource` that does not declare every implicit field.
fn build_implicit_metadata(resource: &Schema) -> Arc<Schema> {
    let build_property = |name: &str, limit: i64| {
        let declared = resource.get_property("metadata").and_then(|metadata| metadata.get_property(name));
        let declared_limit = declared.and_then(|schema| schema.value_validation()?.max_length);
        let keywords = [("type", "string".into()), ("maxLength", declared_limit.unwrap_or(limit).min(limit).into())];
        let mut schema = Schema::from_value(&Map::from_iter(keywords).into());
        Arc::make_mut(&mut schema).is_implicit = true;
        (name.into(), schema)
    };
    let mut metadata = Schema::from_value(&Map::from_iter([("type", "object".into())]).into());
    Arc::make_mut(&mut metadata).properties =
        vec![build_property("generateName", MAX_NAME_LENGTH - 1), build_property("name", MAX_NAME_LENGTH)];
    metadata
}

/// Returns true if `schema` declares every property of `expected`, recursively and with the same types.
fn has_all_properties(schema: &Schema, expected: &Schema) -> bool {
    let has_property = |(name, expected): &(_, Arc<Schema>)| {
        schema.get_property(crdmatrix_core::Str::as_str(name)).is_some_and(|property| {
            property.schema_type == expected.schema_type && has_all_properties(property, expected)
        })
    };
    expected.properties.iter().all(has_property)
}
