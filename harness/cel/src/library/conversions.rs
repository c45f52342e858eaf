//! `int()`, `string()` and the other conversions.

use std::num::{IntErrorKind, ParseIntError};

use crdmatrix_core::Capability;
use crdmatrix_core::go::strconv;
use crdmatrix_core::go::time::{Layout, Time, parse_duration};

use super::operators::{check_int_overflow, check_uint_overflow};
use super::type_pattern::*;
use super::{CallContext, CostFormula, EvalResult, FunctionBinding, Library, time};
use crate::env::types::SimpleType;
use crate::value::{EvalError, Val, fail};

pub(super) fn declare_functions(library: &mut Library) {
    let conversions: [(_, _, &[TypePattern], FunctionBinding); 8] = [
        ("bool", BOOL, &[STRING], |call| {
            require_parsed(strconv::parse_bool(call.get_string(0)?).map(Val::Bool), SimpleType::Bool)
        }),
        ("bytes", BYTES, &[STRING], |call| Ok(Val::Bytes(call.get_string(0)?.as_bytes().into()))),
        ("double", DOUBLE, &[INT, STRING, UINT], convert_to_double),
        ("duration", DURATION, &[STRING], convert_to_duration),
        ("int", INT, &[DOUBLE, DURATION, STRING, TIMESTAMP, UINT], convert_to_int),
        ("string", STRING, &[BOOL, BYTES, DOUBLE, DURATION, INT, TIMESTAMP, UINT], |call| {
            convert_to_string(&call.args[0])
        }),
        ("timestamp", TIMESTAMP, &[INT, STRING], convert_to_timestamp),
        ("uint", UINT, &[DOUBLE, INT, STRING], convert_to_uint),
    ];
    let int_to_duration: FunctionBinding =
        |_| fail!("type conversion error from 'int' to '{}'", SimpleType::Duration.name());
    library.add_function("duration", &[INT], DURATION, int_to_duration).removed_by = Some(Capability::CelNoIntDuration);
    let identity: FunctionBinding = |call| Ok(call.take_arg(0));
    for (name, target, sources, binding) in conversions {
        library.add_function(name, &[target], target, identity);
        for &source in sources {
            library.add_function(name, &[source], target, binding).set_cost(match (source, target) {
                (STRING, BYTES) => CostFormula::StringToBytes,
                (BYTES, STRING) => CostFormula::BytesToString,
                _ => CostFormula::Unit,
            });
        }
    }
    library.add_function("dyn", &[TypePattern::A], TypePattern::Dyn, identity).set_cost(CostFormula::Dyn);
    library.add_function("type", &[TypePattern::A], TypePattern::Meta(&TypePattern::A), convert_to_type);
}

fn require_parsed(value: Option<Val>, target: SimpleType) -> EvalResult {
    value.map_or_else(|| fail!("type conversion error from 'string' to '{}'", target.name()), Ok)
}

fn convert_to_double<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    match call.args[0] {
        Val::Int(value) => Ok(Val::Double(value as f64)),
        Val::Uint(value) => Ok(Val::Double(value as f64)),
        _ => require_parsed(strconv::parse_float(call.get_string(0)?).map(Val::Double), SimpleType::Double),
    }
}

fn convert_to_int<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let value = match call.args[0] {
        Val::Double(value) => (value.abs() < i64::MAX as f64).then_some(value as i64),
        Val::Uint(value) => value.try_into().ok(),
        Val::Duration(nanos) => Some(nanos),
        Val::Timestamp(time) => Some(time.seconds),
        _ => return require_parsed(strconv::parse_int(call.get_string(0)?).map(Val::Int), SimpleType::Int),
    };
    check_int_overflow(value).map(Val::Int)
}

fn convert_to_uint<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    match call.args[0] {
        Val::Double(value) => check_uint_overflow((0.0..u64::MAX as f64).contains(&value).then_some(value as u64)),
        Val::Int(value) => check_uint_overflow(value.try_into().ok()),
        _ => require_parsed(strconv::parse_uint(call.get_string(0)?).map(Val::Uint), SimpleType::Uint),
    }
}

fn convert_to_duration<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    require_parsed(parse_duration(call.get_string(0)?).ok().map(Val::Duration), SimpleType::Duration)
}

fn convert_to_timestamp<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    match call.get_optional_int(0) {
        Some(seconds) => time::check_timestamp_range(Time { seconds, ..Time::default() }),
        None => Time::parse(Layout::Rfc3339, call.get_string(0)?, call.capabilities)
            .map_or_else(|_| require_parsed(None, SimpleType::Timestamp), time::check_timestamp_range),
    }
}

pub fn convert_to_string<'s>(value: &Val) -> EvalResult<'s> {
    Ok(match value {
        Val::Bytes(bytes) => str::from_utf8(bytes)
            .map_err(|_| EvalError::new("invalid UTF-8 in bytes, cannot convert to string"))?
            .into(),
        Val::Duration(nanos) => (strconv::format_fixed(time::convert_to_unit(*nanos, time::SECOND), None) + "s").into(),
        _ => Val::String(ecow::eco_format!("{value}")),
    })
}

fn convert_to_type<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    if let Val::Preserved(_) = call.args[0] {
        fail!("type conversion to 'type' not supported for values preserved by x-kubernetes-preserve-unknown-fields");
    }
    Ok(Val::Type(call.args[0].type_name(call.capabilities)))
}

pub(super) fn atoi(text: &str) -> Result<i64, EvalError> {
    text.parse().map_err(|error| create_number_error("Atoi", text, &error))
}

pub(super) fn create_number_error(function: &str, text: &str, error: &ParseIntError) -> EvalError {
    let is_overflow = matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow);
    let reason = if is_overflow { "value out of range" } else { "invalid syntax" };
    EvalError::new(format_args!("strconv.{function}: parsing {}: {reason}", strconv::quote(text)))
}
