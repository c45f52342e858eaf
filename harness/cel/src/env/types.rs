//! The checker's types.

use std::fmt;
use std::rc::Rc;

use crdmatrix_core::Capability;

use crate::env::Env;
use crate::env::decl_type::{DeclKind, DeclType};
use crate::env::declarations::VariableDecl;

/// A type without parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "`name` gives the CEL name of each variant")]
pub enum SimpleType {
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    Url,
    Quantity,
    Ip,
    Cidr,
    Format,
    Semver,
    Authorizer,
    PathCheck,
    GroupCheck,
    ResourceCheck,
    Decision,
    Empty,
    /// The unparameterized types that the identifiers `type` and `optional_type` denote.
    BareType,
    BareOptional,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Type<'s> {
    Dyn,
    /// `google.protobuf.Any`, which is assignable like `Dyn`.
    Any,
    /// The type of an expression with a reported error. It is assignable to and from any type.
    Error,
    Variable(usize),
    /// A type parameter of the types that the identifiers `list` and `map` denote.
    Parameter(&'static str),
    Simple(SimpleType),
    /// A nullable scalar. It is replaced by the scalar type after checking.
    Wrapper(SimpleType),
    Object(Rc<ObjectType<'s>>),
    List(Rc<Type<'s>>),
    Map(Rc<[Type<'s>; 2]>),
    Optional(Rc<Type<'s>>),
    /// The type of a type.
    Meta(Rc<Type<'s>>),
}

/// An object type. Two object types are equal only if they have the same name, which is a schema path or declared.
#[derive(Debug)]
pub struct ObjectType<'s> {
    pub name: String,
    pub fields: ObjectFields<'s>,
}

/// The source of an object type's fields.
#[derive(Debug, Clone, Copy)]
pub enum ObjectFields<'s> {
    Schema(DeclType<'s>),
    Declared(&'s [VariableDecl]),
    /// Every name is a field of type `dyn`.
    Any,
}

impl PartialEq for ObjectType<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl SimpleType {
    /// Returns the run-time type name.
    pub fn name(self) -> &'static str {
        match self {
            SimpleType::Null => "null_type",
            SimpleType::Bool => "bool",
            SimpleType::Int => "int",
            SimpleType::Uint => "uint",
            SimpleType::Double => "double",
            SimpleType::String => "string",
            SimpleType::Bytes => "bytes",
            SimpleType::Duration => "google.protobuf.Duration",
            SimpleType::Timestamp => "google.protobuf.Timestamp",
            SimpleType::Url => "kubernetes.URL",
            SimpleType::Quantity => "kubernetes.Quantity",
            SimpleType::Ip => "net.IP",
            SimpleType::Cidr => "net.CIDR",
            SimpleType::Format => "kubernetes.NamedFormat",
            SimpleType::Semver => "kubernetes.Semver",
            SimpleType::Authorizer => "kubernetes.authorization.Authorizer",
            SimpleType::PathCheck => "kubernetes.authorization.PathCheck",
            SimpleType::GroupCheck => "kubernetes.authorization.GroupCheck",
            SimpleType::ResourceCheck => "kubernetes.authorization.ResourceCheck",
            SimpleType::Decision => "kubernetes.authorization.Decision",
            SimpleType::Empty => "google.protobuf.Empty",
            SimpleType::BareType => "type",
            SimpleType::BareOptional => "optional_type",
        }
    }

    /// Returns true if cel-go treats the type as a message type with no known fields.
    pub(crate) fn is_message(self) -> bool {
        self.name().starts_with("kubernetes.")
    }
}

impl<'s> Type<'s> {
    pub const BOOL: Self = Type::Simple(SimpleType::Bool);

    /// Converts `decl_type` to a checker type. `type_name` supplies the name if it is an object.
    pub fn from_decl_type(decl_type: DeclType<'s>, type_name: &dyn Fn() -> String) -> Self {
        Type::Simple(match decl_type.get_kind() {
            DeclKind::Bool => SimpleType::Bool,
            DeclKind::Int => SimpleType::Int,
            DeclKind::Double => SimpleType::Double,
            DeclKind::String => SimpleType::String,
            DeclKind::Bytes => SimpleType::Bytes,
            DeclKind::Duration => SimpleType::Duration,
            DeclKind::Date | DeclKind::DateTime => SimpleType::Timestamp,
            DeclKind::IntOrString | DeclKind::Untyped => return Type::Dyn,
            DeclKind::Object => return Type::new_object(type_name(), ObjectFields::Schema(decl_type)),
            DeclKind::List(item) => return Type::from_decl_type(item, &|| type_name() + ".@idx").into_list(),
            DeclKind::Map(value) => {
                return Type::new_map(
                    Type::Simple(SimpleType::String),
                    Type::from_decl_type(value, &|| type_name() + ".@elem"),
                );
            }
        })
    }

    pub fn new_object(name: String, fields: ObjectFields<'s>) -> Self {
        Type::Object(Rc::new(ObjectType { name, fields }))
    }

    pub fn into_list(self) -> Self {
        Type::List(Rc::new(self))
    }

    pub fn new_map(key: Self, value: Self) -> Self {
        Type::Map(Rc::new([key, value]))
    }

    pub fn into_optional(self) -> Self {
        Type::Optional(Rc::new(self))
    }

    pub fn into_meta(self) -> Self {
        Type::Meta(Rc::new(self))
    }

    pub fn parameters(&self) -> &[Type<'s>] {
        match self {
            Type::List(inner) | Type::Optional(inner) | Type::Meta(inner) => std::slice::from_ref(inner),
            Type::Map(pair) => pair.as_slice(),
            _ => &[],
        }
    }

    /// Returns the type name without parameters.
    pub fn name(&self, env: Env) -> &str {
        match self {
            Type::Dyn | Type::Variable(_) => "dyn",
            Type::Any => "any",
            Type::Parameter(name) => name,
            Type::Error => "!error!",
            Type::Simple(simple) | Type::Wrapper(simple) => simple.name(),
            Type::Object(object) => &object.name,
            Type::List(_) => "list",
            Type::Map(_) => "map",
            Type::Optional(_) => get_optional_type_name(env),
            Type::Meta(_) => "type",
        }
    }

    /// Formats the type as it appears in compile errors.
    pub fn display<'a>(&'a self, env: Env<'a>) -> impl fmt::Display + 'a {
        fmt::from_fn(move |f| self.write_type(f, env))
    }

    fn write_type(&self, f: &mut fmt::Formatter, env: Env) -> fmt::Result {
        match self {
            Type::Variable(number) => write!(f, "_var{number}")?,
            Type::Simple(SimpleType::Null) => f.write_str("null")?,
            Type::Simple(SimpleType::Duration) => f.write_str("duration")?,
            Type::Simple(SimpleType::Timestamp) => f.write_str("timestamp")?,
            _ => f.write_str(self.name(env))?,
        }
        for (index, parameter) in self.parameters().iter().enumerate() {
            f.write_str(if index == 0 { "(" } else { ", " })?;
            parameter.write_type(f, env)?;
        }
        if self.parameters().is_empty() { Ok(()) } else { f.write_str(")") }
    }
}

pub fn get_optional_type_name(env: Env) -> &'static str {
    if env.has_capability(Capability::CelOptionalTypeName) { "optional_type" } else { "optional" }
}
