//! The operators, and the functions that macros expand to.

use std::cmp::Ordering;

use crdmatrix_core::CapabilityTracker;

use super::type_pattern::TypePattern::{A, B};
use super::type_pattern::*;
use super::{CallContext, CostFormula, EvalResult, FunctionBinding, Library, reject_call, time};
use crate::value::{EvalError, Val, fail, recover_unless_panic};

pub(super) fn declare_functions(library: &mut Library) {
    library.add_function("_?_:_", &[BOOL, A, A], A, reject_call).set_cost(CostFormula::Conditional);
    library.add_function("_&&_", &[BOOL, BOOL], BOOL, reject_call).set_cost(CostFormula::Logic);
    library.add_function("_||_", &[BOOL, BOOL], BOOL, reject_call).set_cost(CostFormula::Logic);
    library.add_function("@not_strictly_false", &[BOOL], BOOL, reject_call);
    library.add_function("!_", &[BOOL], BOOL, logical_not).disable_type_guard();
    library
        .add_function("_==_", &[A, A], BOOL, |call| is_equal(call).map(Val::Bool))
        .set_cost(CostFormula::Equals)
        .disable_type_guard();
    library.add_function("_!=_", &[A, A], BOOL, is_not_equal).set_cost(CostFormula::Compare).disable_type_guard();
    library.add_function("_[_]", &[LIST, INT], A, reject_call).set_cost(CostFormula::IndexList);
    library.add_function("_[_]", &[MAP, A], B, reject_call).set_cost(CostFormula::IndexMap);
    library.add_function("@in", &[A, LIST], BOOL, is_in).set_cost(CostFormula::InList).disable_type_guard();
    library.add_function("@in", &[A, MAP], BOOL, is_in).disable_type_guard();
    library.add_function("cel.@mapInsert", &[MAP, A, B], MAP, insert_map_entries);
    library.add_function("cel.@mapInsert", &[MAP, MAP], MAP, insert_map_entries);
    for sized_type in [BYTES, LIST, MAP, STRING] {
        library.add_function("size", &[sized_type], INT, get_size).disable_type_guard();
        library.add_method("size", &[sized_type], INT, get_size).disable_type_guard();
    }
    declare_arithmetic(library);
    declare_comparisons(library);
}

fn declare_arithmetic(library: &mut Library) {
    let add_binding: FunctionBinding = |call| add_values(call.take_arg(0), &call.args[1], call.capabilities);
    for [left, right, result] in [
        [BYTES; 3],
        [DOUBLE; 3],
        [DURATION; 3],
        [DURATION, TIMESTAMP, TIMESTAMP],
        [TIMESTAMP, DURATION, TIMESTAMP],
        [INT; 3],
        [LIST; 3],
        [STRING; 3],
        [UINT; 3],
    ] {
        let cost = match result {
            LIST => CostFormula::ConcatenateLists,
            STRING | BYTES => CostFormula::ConcatenateText,
            _ => CostFormula::Unit,
        };
        library.add_function("_+_", &[left, right], result, add_binding).set_cost(cost).disable_type_guard();
    }
    let timestamp_signatures = [[TIMESTAMP, DURATION, TIMESTAMP], [TIMESTAMP, TIMESTAMP, DURATION]];
    for [left, right, result] in
        [[DOUBLE; 3], [DURATION; 3], [INT; 3], [UINT; 3]].into_iter().chain(timestamp_signatures)
    {
        library.add_function("_-_", &[left, right], result, subtract_values).disable_type_guard();
    }
    for number in [DOUBLE, INT, UINT] {
        library.add_function("_*_", &[number, number], number, multiply_values).disable_type_guard();
        library.add_function("_/_", &[number, number], number, divide_values).disable_type_guard();
        if number != DOUBLE {
            library.add_function("_%_", &[number, number], number, compute_remainder).disable_type_guard();
        }
        if number != UINT {
            library.add_function("-_", &[number], number, negate_value).disable_type_guard();
        }
    }
}

fn declare_comparisons(library: &mut Library) {
    let operators: [(_, FunctionBinding); 4] = [
        ("_<_", |call| compare_operands(call, "_<_", Ordering::is_lt)),
        ("_<=_", |call| compare_operands(call, "_<=_", Ordering::is_le)),
        ("_>_", |call| compare_operands(call, "_>_", Ordering::is_gt)),
        ("_>=_", |call| compare_operands(call, "_>=_", Ordering::is_ge)),
    ];
    let numeric_pairs = [INT, UINT, DOUBLE].map(|left| [INT, DOUBLE, UINT].map(|right| [left, right]));
    let other_pairs = [STRING, BYTES, TIMESTAMP, DURATION].map(|operand_type| [operand_type; 2]);
    for (name, binding) in operators {
        for pair in [[BOOL; 2]].iter().chain(numeric_pairs.as_flattened()).chain(&other_pairs) {
            let cost = if pair[0].is_text() { CostFormula::Compare } else { CostFormula::Unit };
            library.add_function(name, pair, BOOL, binding).set_cost(cost).disable_type_guard();
        }
    }
}

fn logical_not<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    if let Val::Bool(value) = call.args[0] { Ok(Val::Bool(!value)) } else { Err(EvalError::no_such_overload()) }
}

fn is_equal(call: &CallContext) -> Result<bool, EvalError> {
    call.args[0].equals_or_null(&call.args[1], call.capabilities)
}

/// Values that cannot be compared are unequal.
fn is_not_equal<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    recover_unless_panic(is_equal(call), false).map(|equal| Val::Bool(!equal))
}

fn compare_operands<'s>(call: &CallContext, name: &str, predicate: fn(Ordering) -> bool) -> EvalResult<'s> {
    if !call.args[0].is_comparable() {
        return Err(call.create_unsupported_error(name));
    }
    Ok(predicate(call.args[0].compare(&call.args[1])?).into())
}

fn is_in<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    Ok(Val::Bool(match &call.args[1] {
        Val::List(list) => list.contains(&call.args[0], call.capabilities)?,
        Val::Map(map) => map.get(&call.args[0], call.capabilities).map(Val::into_result).transpose()?.is_some(),
        _ => return Err(EvalError::no_such_overload()),
    }))
}

fn get_size<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    call.args[0].size().map(|size| Val::Int(size as i64)).ok_or_else(|| call.create_unsupported_error("size"))
}

fn insert_map_entries<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let Val::Map(mut map) = call.take_arg(0) else { return Err(EvalError::no_such_overload()) };
    let mut insert_entry = |(key, value)| {
        if map.get(&key, call.capabilities).is_some() {
            fail!("insert failed: key {key} already exists");
        }
        map.set(key, Some(value));
        Ok(())
    };
    match &call.args[1..] {
        [key, value] => insert_entry((key.clone(), value.clone()))?,
        [Val::Map(entries)] => entries.iter(call.capabilities).try_for_each(insert_entry)?,
        _ => return Err(EvalError::no_such_overload()),
    }
    Ok(Val::Map(map))
}

pub(super) fn check_int_overflow(value: Option<i64>) -> Result<i64, EvalError> {
    value.ok_or_else(|| EvalError::new("integer overflow"))
}

pub(super) fn check_uint_overflow<'s>(value: Option<u64>) -> EvalResult<'s> {
    value.map(Val::Uint).ok_or_else(|| EvalError::new("unsigned integer overflow"))
}

pub(super) fn add_values<'s>(left: Val<'s>, right: &Val<'s>, capabilities: &CapabilityTracker) -> EvalResult<'s> {
    match (left, right) {
        (Val::Int(left), Val::Int(right)) => check_int_overflow(left.checked_add(*right)).map(Val::Int),
        (Val::Uint(left), Val::Uint(right)) => check_uint_overflow(left.checked_add(*right)),
        (Val::Double(left), Val::Double(right)) => Ok(Val::Double(left + right)),
        (Val::Duration(left), Val::Duration(right)) => check_int_overflow(left.checked_add(*right)).map(Val::Duration),
        (Val::Duration(duration), &Val::Timestamp(timestamp))
        | (Val::Timestamp(timestamp), &Val::Duration(duration)) => time::add_duration(timestamp, duration),
        (Val::List(left), Val::List(right)) => left.concatenate(right, capabilities).map(Val::List),
        (Val::String(mut left), Val::String(right)) => {
            left.push_str(right);
            Ok(Val::String(left))
        }
        (Val::Bytes(mut left), Val::Bytes(right)) => {
            left.extend_from_slice(right);
            Ok(Val::Bytes(left))
        }
        (Val::List(_), _) => Err(right.to_overload_error()),
        (left, _) if left.is_comparable() && !matches!(left, Val::Bool(_)) => Err(right.to_overload_error()),
        _ => Err(EvalError::no_such_overload_for("_+_")),
    }
}

/// Returns the error for operands that the numeric operator `name` does not support.
fn create_operand_error(call: &CallContext, name: &str) -> EvalError {
    match call.args[0] {
        Val::Int(_) | Val::Uint(_) => EvalError::no_such_overload(),
        Val::Double(_) if name != "_%_" => EvalError::no_such_overload(),
        _ => call.create_unsupported_error(name),
    }
}

fn subtract_values<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    match *call.args {
        [Val::Int(left), Val::Int(right)] => check_int_overflow(left.checked_sub(right)).map(Val::Int),
        [Val::Uint(left), Val::Uint(right)] => check_uint_overflow(left.checked_sub(right)),
        [Val::Double(left), Val::Double(right)] => Ok(Val::Double(left - right)),
        [Val::Duration(left), Val::Duration(right)] => check_int_overflow(left.checked_sub(right)).map(Val::Duration),
        [Val::Timestamp(timestamp), Val::Duration(duration)] => {
            time::add_duration(timestamp, check_int_overflow(duration.checked_neg())?)
        }
        [Val::Timestamp(later), Val::Timestamp(earlier)] => time::subtract_timestamps(earlier, later),
        _ => Err(create_operand_error(call, "_-_")),
    }
}

fn multiply_values<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    match *call.args {
        [Val::Int(left), Val::Int(right)] => check_int_overflow(left.checked_mul(right)).map(Val::Int),
        [Val::Uint(left), Val::Uint(right)] => check_uint_overflow(left.checked_mul(right)),
        [Val::Double(left), Val::Double(right)] => Ok(Val::Double(left * right)),
        _ => Err(create_operand_error(call, "_*_")),
    }
}

fn divide_values<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    match *call.args {
        [Val::Int(_), Val::Int(0)] | [Val::Uint(_), Val::Uint(0)] => fail!("division by zero"),
        [Val::Int(left), Val::Int(right)] => check_int_overflow(left.checked_div(right)).map(Val::Int),
        [Val::Uint(left), Val::Uint(right)] => Ok(Val::Uint(left / right)),
        [Val::Double(left), Val::Double(right)] => Ok(Val::Double(left / right)),
        _ => Err(create_operand_error(call, "_/_")),
    }
}

fn compute_remainder<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    match *call.args {
        [Val::Int(_), Val::Int(0)] | [Val::Uint(_), Val::Uint(0)] => fail!("modulus by zero"),
        [Val::Int(left), Val::Int(right)] => check_int_overflow(left.checked_rem(right)).map(Val::Int),
        [Val::Uint(left), Val::Uint(right)] => Ok(Val::Uint(left % right)),
        _ => Err(create_operand_error(call, "_%_")),
    }
}

fn negate_value<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    match call.args[0] {
        Val::Int(value) => check_int_overflow(value.checked_neg()).map(Val::Int),
        Val::Double(value) => Ok(Val::Double(-value)),
        Val::Duration(value) => check_int_overflow(value.checked_neg()).map(Val::Duration),
        Val::Bool(_) => Err(EvalError::no_such_overload()),
        _ => Err(call.create_unsupported_error("-_")),
    }
}
