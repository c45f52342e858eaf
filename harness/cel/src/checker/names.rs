//! Resolution of type names and other global identifiers.

use crdmatrix_core::Capability;

use crate::env::Env;
use crate::env::declarations::CelType;
use crate::env::types::SimpleType::*;
use crate::env::types::{ObjectFields, Type};
use crate::messages::{NULL_VALUE, WellKnownType};
use crate::parser::{Ast, Expr, ExprId};

/// Returns the type that `name` denotes, both in the checker and at run time.
pub fn find_named_type(name: &str, env: Env) -> Option<Type<'static>> {
    let simple = match name {
        "list" => return Some(Type::Parameter("A").into_list()),
        "map" => return Some(Type::new_map(Type::Parameter("A"), Type::Parameter("B"))),
        _ => {
            [Null, Bool, Int, Uint, Double, String, Bytes, Duration, Timestamp, Empty, BareType, BareOptional, Ip, Cidr]
                .into_iter()
                .find(|simple| simple.name() == name)?
        }
    };
    let is_available = match simple {
        BareOptional => env.has_capability(Capability::CelOptionalTypeName),
        Ip | Cidr => env.has_capability(Capability::CelNetwork),
        _ => true,
    };
    is_available.then_some(Type::Simple(simple))
}

/// Returns the type of the non-variable identifier `name`.
pub fn find_global_ident(name: &str, env: Env) -> Option<Type<'static>> {
    // Kubernetes declares `duration` and `timestamp` to the checker only; they are undefined at run time.
    let time_type = Type::Simple(match name {
        "duration" => Duration,
        "timestamp" => Timestamp,
        NULL_VALUE => return Some(Type::Simple(Int)),
        "list" | "map" | "optional_type" if env.has_capability(Capability::CelTypeNameParameters) => {
            let named_type = match name {
                "list" => Type::Dyn.into_list(),
                "map" => Type::new_map(Type::Dyn, Type::Dyn),
                _ => Type::Dyn.into_optional(),
            };
            return Some(named_type.into_meta());
        }
        _ => {
            return find_named_type(name, env)
                .or_else(|| Some(WellKnownType::from_name(name)?.to_cel_type()))
                .map(Type::into_meta);
        }
    });
    Some(if env.has_capability(Capability::CelTimeTypeNames) { time_type.into_meta() } else { time_type })
}

/// Returns the select expression `id` as a qualified name, if it could name a type or a constant.
pub fn to_qualified_type_name(ast: &Ast, id: ExprId) -> Option<std::string::String> {
    let Expr::Select { field, .. } = &ast[id].expr else { return None };
    field
        .starts_with(|c: char| c.is_ascii_uppercase())
        .then(|| to_qualified_name(ast, id, NULL_VALUE.split('.').count()))?
}

/// Returns the declared variable with a dotted name that is spelled `operand.field`.
pub fn find_qualified_variable<'s>(ast: &Ast, operand: ExprId, field: &str, env: Env<'s>) -> Option<&'s str> {
    let prefix = ast.get_ident(operand)?;
    let mut names = env.variables.iter().map(|variable| variable.name.as_str());
    names.find(|name| name.split_once('.') == Some((prefix, field)))
}

/// Returns the declared object type `name`, or a type nested in it such as `Object.spec`.
pub fn find_constructible_type<'s>(name: &str, env: Env<'s>) -> Option<Type<'s>> {
    let CelType::Type(declared) = &env.find_variable(name.split('.').next()?)?.cel_type else { return None };
    match &**declared {
        CelType::Object { fields: None, .. } => Some(Type::new_object(name.into(), ObjectFields::Any)),
        declared => (!name.contains('.')).then(|| declared.to_checker_type()),
    }
}

fn to_qualified_name(ast: &Ast, id: ExprId, max_segments: usize) -> Option<std::string::String> {
    match &ast[id].expr {
        Expr::Ident(name) => Some(name.to_string()),
        Expr::Select { operand, field } if max_segments > 1 => {
            Some(to_qualified_name(ast, *operand, max_segments - 1)? + "." + field)
        }
        _ => None,
    }
}
