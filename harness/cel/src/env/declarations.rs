//! The variables and types that a caller declares.

use std::sync::Arc;

use crdmatrix_core::Str;
use crdmatrix_core::schema::Schema;

use crate::env::decl_type::DeclType;
use crate::env::types::{ObjectFields, SimpleType, Type};

/// The variable for the value that a CRD rule validates.
pub const SELF_VARIABLE: &str = "self";
/// The variable for the stored value in a CRD's transition rule.
pub const OLD_SELF_VARIABLE: &str = "oldSelf";

pub(crate) const OBJECT_TYPE: &str = "Object";
pub(crate) const JSON_PATCH_TYPE: &str = "JSONPatch";

/// The type name of `self`. The API server derives the numeric suffix from the current time.
const SELF_TYPE_NAME: &str = "selfType0";

/// The type of a variable, or a required result type.
#[derive(Debug, Clone)]
pub enum CelType {
    /// Any value. A variable of this type holds schemaless JSON.
    Dyn,
    /// `google.protobuf.Any`, which is checked like `dyn` but is another result type.
    Any,
    /// A type without parameters.
    Simple(SimpleType),
    /// The type of the values of a schema.
    Schema {
        /// The name of the type if it is an object. Object types with the same name are equal.
        type_name: Str,
        /// The schema, which also determines size estimates and the conversion of values.
        schema: Arc<Schema>,
        /// True for the root or an embedded resource, which has `apiVersion`, `kind` and `metadata.name`.
        is_resource_root: bool,
    },
    /// An object whose values are schemaless.
    Object {
        /// Object types with the same name are equal.
        type_name: Str,
        /// If `None`, every name is a field of type `dyn`.
        fields: Option<Arc<[VariableDecl]>>,
    },
    /// This object type itself. Declaring it lets expressions construct the type and its nested types.
    Type(Box<CelType>),
    /// This type, with the size limits of a schema of the same shape for the cost estimate.
    Bounded(Box<CelType>, Arc<Schema>),
    /// A list with this item type.
    List(Box<CelType>),
    /// A map with these key and value types.
    Map(Box<CelType>, Box<CelType>),
    /// An optional of this type.
    Optional(Box<CelType>),
}

/// A variable that expressions can reference.
#[derive(Debug, Clone)]
pub struct VariableDecl {
    /// The identifier.
    pub name: Str,
    /// The type that the checker assigns to the identifier.
    pub cel_type: CelType,
}

impl CelType {
    /// The type `bool`.
    pub const BOOL: Self = Self::Simple(SimpleType::Bool);
    /// The type `string`.
    pub const STRING: Self = Self::Simple(SimpleType::String);

    /// Returns the type `Object`, which an apply configuration evaluates to.
    pub fn new_apply_configuration() -> Self {
        Self::Object { type_name: OBJECT_TYPE.into(), fields: None }
    }

    /// Returns the type `JSONPatch`.
    pub fn new_json_patch() -> Self {
        let fields = [("op", Self::STRING), ("path", Self::STRING), ("from", Self::STRING), ("value", Self::Dyn)];
        let fields = fields.map(|(name, cel_type)| VariableDecl::new(name, cel_type));
        Self::Object { type_name: JSON_PATCH_TYPE.into(), fields: Some(fields.into()) }
    }

    /// Kubernetes' `convertCelTypeToDeclType`: only primitives, lists and maps keep their type.
    pub(crate) fn from_checker_type(checker_type: &Type) -> Self {
        use SimpleType::{Bool, Bytes, Double, Duration, Int, Null, String, Timestamp, Uint};
        match checker_type {
            Type::Simple(simple @ (Null | Bool | Int | Uint | Double | String | Bytes | Duration | Timestamp)) => {
                Self::Simple(*simple)
            }
            Type::List(item) => Self::List(Self::from_checker_type(item).into()),
            Type::Map(pair) => {
                Self::Map(Self::from_checker_type(&pair[0]).into(), Self::from_checker_type(&pair[1]).into())
            }
            _ => Self::Dyn,
        }
    }

    pub(crate) fn to_checker_type(&self) -> Type<'_> {
        match self {
            Self::Dyn => Type::Dyn,
            Self::Any => Type::Any,
            Self::Simple(simple) => Type::Simple(*simple),
            Self::Schema { type_name, schema, is_resource_root } => {
                Type::from_decl_type(DeclType { schema, is_resource_root: *is_resource_root }, &|| type_name.into())
            }
            Self::Object { type_name, fields } => {
                Type::new_object(type_name.into(), fields.as_deref().map_or(ObjectFields::Any, ObjectFields::Declared))
            }
            Self::Type(inner) => inner.to_checker_type().into_meta(),
            Self::Bounded(inner, _) => inner.to_checker_type(),
            Self::List(item) => item.to_checker_type().into_list(),
            Self::Map(key, value) => Type::new_map(key.to_checker_type(), value.to_checker_type()),
            Self::Optional(inner) => inner.to_checker_type().into_optional(),
        }
    }

    /// Returns the schema of the value, or of the contents of an optional.
    pub(crate) fn get_decl_type(&self) -> Option<DeclType<'_>> {
        match self {
            Self::Schema { schema, is_resource_root, .. } => {
                Some(DeclType { schema, is_resource_root: *is_resource_root })
            }
            Self::Bounded(_, schema) => Some(DeclType::new(schema)),
            Self::Optional(inner) => inner.get_decl_type(),
            Self::Dyn
            | Self::Any
            | Self::Simple(_)
            | Self::Object { .. }
            | Self::Type(_)
            | Self::List(_)
            | Self::Map(..) => None,
        }
    }
}

impl VariableDecl {
    /// Declares the variable `name` with the type `cel_type`.
    pub fn new(name: impl Into<Str>, cel_type: CelType) -> Self {
        Self { name: name.into(), cel_type }
    }
}

/// Declares the types `Object` and `JSONPatch`, and with them the JSON patch library, for a policy's mutation.
pub fn declare_patch_types() -> [VariableDecl; 2] {
    [(OBJECT_TYPE, CelType::new_apply_configuration()), (JSON_PATCH_TYPE, CelType::new_json_patch())]
        .map(|(name, cel_type)| VariableDecl::new(name, CelType::Type(cel_type.into())))
}

/// Declares `self` and `oldSelf` for a CRD rule on `schema`. If `optional_old_self` is true, `oldSelf` is an optional.
pub fn declare_rule_variables(
    schema: &Arc<Schema>,
    is_resource_root: bool,
    optional_old_self: bool,
) -> [VariableDecl; 2] {
    let self_type = CelType::Schema { type_name: SELF_TYPE_NAME.into(), schema: schema.clone(), is_resource_root };
    let old_self_type = if optional_old_self { CelType::Optional(self_type.clone().into()) } else { self_type.clone() };
    [VariableDecl::new(SELF_VARIABLE, self_type), VariableDecl::new(OLD_SELF_VARIABLE, old_self_type)]
}
