//! The types that server-side apply derives from a schema. They are less precise and more permissive than the schema.

use crdmatrix_core::schema::{AdditionalProperties, ListType, Schema, SchemaType};
use crdmatrix_core::{CapabilityTracker, Str, Value};

use crate::go_type::{GoType, ListIdentity, OBJECT_META};

#[derive(Debug, Clone, Copy)]
pub(crate) enum TypeRef<'a> {
    Schema {
        schema: &'a Schema,
        /// Inherited by every nested object, unlike in the pruning that runs later.
        preserve_unknown_fields: bool,
        is_resource: bool,
    },
    Go(&'static GoType),
    /// Any value. Maps are merged field by field.
    Deduced,
    /// Any value, replaced atomically.
    UntypedAtomic,
}

/// A type resolved for one value: a scalar, a list or a map.
#[derive(Debug, Clone, Copy)]
pub(super) enum Atom<'a> {
    Scalar(Scalar),
    List(ElementRelationship<'a>),
    Map { atomic: bool },
}

impl Atom<'_> {
    /// Returns true if the value has one owner and is replaced instead of merged.
    pub(super) fn is_atomic(self) -> bool {
        matches!(self, Atom::Scalar(_) | Atom::List(ElementRelationship::Atomic) | Atom::Map { atomic: true })
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Scalar {
    Numeric,
    String,
    Boolean,
    Untyped,
}

/// How the items of a list are identified.
#[derive(Debug, Clone, Copy)]
pub(super) enum ElementRelationship<'a> {
    Atomic,
    Set,
    Keys(&'a [Str]),
    /// The key field of a Go struct, which defaults to the empty string.
    StructKey(&'static str),
}

impl<'a> TypeRef<'a> {
    pub(crate) fn from_resource_schema(schema: &'a Schema) -> Self {
        TypeRef::Schema { schema, preserve_unknown_fields: schema.preserve_unknown_fields, is_resource: true }
    }

    fn from_child_schema(schema: &'a Schema, preserve_unknown_fields: bool) -> Self {
        TypeRef::Schema {
            schema,
            preserve_unknown_fields: preserve_unknown_fields || schema.preserve_unknown_fields,
            is_resource: schema.embedded_resource,
        }
    }

    pub(super) fn resolve_atom(self, value: &Value) -> Atom<'a> {
        let deduce_atom = |atomic| match value {
            Value::Null | Value::Map(_) => Atom::Map { atomic },
            Value::List(_) => Atom::List(ElementRelationship::Atomic),
            _ => Atom::Scalar(Scalar::Untyped),
        };
        match self {
            TypeRef::Schema { schema, .. } => match schema.schema_type {
                SchemaType::Object => Atom::Map { atomic: schema.atomic_map },
                SchemaType::Array => Atom::List(match schema.list_type {
                    ListType::Set => ElementRelationship::Set,
                    ListType::Map => ElementRelationship::Keys(&schema.list_map_keys),
                    _ => ElementRelationship::Atomic,
                }),
                SchemaType::Integer | SchemaType::Number => Atom::Scalar(Scalar::Numeric),
                SchemaType::Boolean => Atom::Scalar(Scalar::Boolean),
                SchemaType::String if matches!(schema.format.as_str(), "" | "byte") => Atom::Scalar(Scalar::String),
                SchemaType::String => Atom::Scalar(Scalar::Untyped),
                SchemaType::Unset | SchemaType::Invalid => deduce_atom(false),
            },
            TypeRef::Go(go_type) => match go_type {
                GoType::String | GoType::Bytes => Atom::Scalar(Scalar::String),
                GoType::Bool => Atom::Scalar(Scalar::Boolean),
                GoType::Int32 | GoType::Int64 | GoType::Float => Atom::Scalar(Scalar::Numeric),
                GoType::Time | GoType::MicroTime | GoType::Quantity => Atom::Scalar(Scalar::Untyped),
                GoType::List(_, ListIdentity::Atomic) => Atom::List(ElementRelationship::Atomic),
                GoType::List(_, ListIdentity::Set) => Atom::List(ElementRelationship::Set),
                GoType::List(_, ListIdentity::Key(key)) => Atom::List(ElementRelationship::StructKey(key)),
                GoType::List(_, ListIdentity::Keys(keys)) => Atom::List(ElementRelationship::Keys(keys)),
                GoType::Map(_) => Atom::Map { atomic: false },
                GoType::AtomicMap(_) => Atom::Map { atomic: true },
                GoType::RawExtension => deduce_atom(true),
                GoType::Struct(fields) => Atom::Map { atomic: fields.is_atomic },
                GoType::Json
                | GoType::IntOrString
                | GoType::SchemaOrSchemas
                | GoType::SchemaOrBool
                | GoType::SchemaOrStrings => deduce_atom(false),
            },
            TypeRef::Deduced => deduce_atom(false),
            TypeRef::UntypedAtomic => deduce_atom(true),
        }
    }

    /// Returns the type of the field `name` if it is explicitly declared.
    pub(super) fn get_declared_field_type(self, name: &str, capabilities: &CapabilityTracker) -> Option<TypeRef<'a>> {
        match self {
            TypeRef::Schema { is_resource: true, .. } if name == "metadata" => Some(TypeRef::Go(&OBJECT_META)),
            TypeRef::Schema { is_resource: true, .. } if name == "apiVersion" || name == "kind" => {
                Some(TypeRef::Go(&GoType::String))
            }
            TypeRef::Schema { schema, preserve_unknown_fields, .. } => {
                schema.get_property(name).map(|property| TypeRef::from_child_schema(property, preserve_unknown_fields))
            }
            TypeRef::Go(GoType::Struct(fields)) => {
                fields.find_decoded_field(name, capabilities).map(|field| TypeRef::Go(field.go_type))
            }
            _ => None,
        }
    }

    /// Returns the type of the field `name`, declared or not, or `None` if this type does not allow it.
    pub(super) fn get_field_type(self, name: &str, capabilities: &CapabilityTracker) -> Option<TypeRef<'a>> {
        self.get_declared_field_type(name, capabilities).or_else(|| match self {
            TypeRef::Schema { schema, preserve_unknown_fields, is_resource } => match &schema.additional_properties {
                AdditionalProperties::Schema(values) => {
                    Some(TypeRef::from_child_schema(values, preserve_unknown_fields))
                }
                AdditionalProperties::Allowed(allowed) => allowed.then_some(TypeRef::Deduced),
                AdditionalProperties::Unset => (preserve_unknown_fields
                    || (schema.properties.is_empty() && !is_resource))
                    .then_some(TypeRef::Deduced),
            },
            TypeRef::Go(GoType::Map(values) | GoType::AtomicMap(values)) => Some(TypeRef::Go(values)),
            TypeRef::Go(GoType::Struct(fields)) => fields.is_empty().then_some(TypeRef::Deduced),
            TypeRef::Go(_) | TypeRef::Deduced => Some(TypeRef::Deduced),
            TypeRef::UntypedAtomic => Some(TypeRef::UntypedAtomic),
        })
    }

    /// Returns true for an object schema with neither `properties` nor an `additionalProperties` schema.
    pub(super) fn is_free_form(self) -> bool {
        matches!(self, TypeRef::Schema { schema, is_resource: false, .. }
            if schema.schema_type == SchemaType::Object && schema.properties.is_empty() && schema.get_map_value_schema().is_none())
    }

    pub(super) fn get_item_type(self) -> TypeRef<'a> {
        match self {
            TypeRef::Schema { schema, preserve_unknown_fields, .. } => {
                schema.items.as_ref().map_or(TypeRef::UntypedAtomic, |item_schema| {
                    TypeRef::from_child_schema(item_schema, preserve_unknown_fields)
                })
            }
            TypeRef::Go(GoType::List(item, _)) => TypeRef::Go(item),
            _ => TypeRef::UntypedAtomic,
        }
    }

    /// Returns the default value of the key field `name` in the items of this list.
    pub(super) fn get_key_default(self, name: &str, capabilities: &CapabilityTracker) -> Option<&'a Value> {
        match self {
            TypeRef::Schema { schema, .. } => schema.items.as_ref()?.get_property(name)?.default.as_ref(),
            TypeRef::Go(GoType::List(GoType::Struct(item), _)) => item.find_field(name, capabilities)?.default,
            _ => None,
        }
    }
}
