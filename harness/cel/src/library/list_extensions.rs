//! cel-go's list extension library.

use std::cmp::Ordering;
use std::mem::discriminant;

use crdmatrix_core::{Capability, CapabilityTracker};

use super::type_pattern::*;
use super::{CallContext, CostFormula, EvalResult, Library};
use crate::value::{EvalError, List, Val, fail, recover_unless_panic, try_any};

const MAX_RANGE_SIZE: i64 = 1_000_000;
const SORT_BY_ASSOCIATED_KEYS: &str = "@sortByAssociatedKeys";
const ANY_LIST: TypePattern = TypePattern::List(&TypePattern::Dyn);

pub(super) fn declare_functions(library: &mut Library) {
    library.add_method("slice", &[LIST, INT, INT], LIST, slice_list).set_cost(CostFormula::Slice);
    library
        .add_method("flatten", &[TypePattern::List(&LIST)], LIST, flatten_list)
        .set_cost(CostFormula::Flatten)
        .disable_type_guard();
    library
        .add_method("flatten", &[ANY_LIST, INT], ANY_LIST, flatten_list)
        .set_cost(CostFormula::Flatten)
        .disable_type_guard();
    library
        .add_method("reverse", &[LIST], LIST, |call| Ok(call.iter_items(0)?.rev().collect()))
        .set_cost(CostFormula::Reverse);
    library.add_method("distinct", &[LIST], LIST, deduplicate_list).set_cost(CostFormula::Distinct);
    let range = library.add_function("lists.range", &[INT], TypePattern::List(&INT), |call| {
        check_range_size(call.get_int(0)?, call.capabilities)?;
        Ok((0..call.get_int(0)?).map(Val::Int).collect())
    });
    range.set_cost(CostFormula::Range);
    for key in &COMPARABLE_TYPES {
        let (keys, cost) = (TypePattern::List(key), CostFormula::Sort { is_text: key.is_text() });
        library.add_method("sort", &[keys], keys, sort_list).set_cost(cost).disable_type_guard();
        library.add_method(SORT_BY_ASSOCIATED_KEYS, &[LIST, keys], LIST, sort_list).set_cost(cost).disable_type_guard();
    }
}

/// Errors if `lists.range` rejects `size`.
pub fn check_range_size(size: i64, capabilities: &CapabilityTracker) -> Result<(), EvalError> {
    match size {
        _ if (0..=MAX_RANGE_SIZE).contains(&size) || !capabilities.has(Capability::CelRangeLimit) => Ok(()),
        ..0 => fail!("lists.range: size must be non-negative, got {size}"),
        _ => fail!("lists.range: size {size} exceeds maximum allowed ({MAX_RANGE_SIZE})"),
    }
}

fn slice_list<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let (items, start, end) = (call.iter_items(0)?, call.get_int(1)?, call.get_int(2)?);
    let reason = match (usize::try_from(start), usize::try_from(end)) {
        (Err(_), _) | (_, Err(_)) => "negative indexes not supported".into(),
        _ if start > end => "start index must be less than or equal to end index".into(),
        (Ok(start), Ok(end)) if end <= items.len() => return Ok(items.take(end).skip(start).collect()),
        _ => format!("list is length {}", items.len()),
    };
    fail!("cannot slice({start}, {end}), {reason}")
}

fn flatten_list<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    fn append_flattened<'s>(list: &List<'s>, depth: i64, call: &CallContext, flattened: &mut Vec<Val<'s>>) {
        for item in list.iter(call.capabilities) {
            match item {
                Val::List(inner) if depth > 0 => append_flattened(&inner, depth - 1, call, flattened),
                item => flattened.push(item),
            }
        }
    }
    let (list, depth) = match &*call.args {
        [Val::List(list)] => (list, 1),
        [Val::List(list), Val::Int(depth)] => (list, *depth),
        args => {
            let arg_type_name = |index| args.get(index).map_or("", |arg: &Val| arg.type_name(call.capabilities));
            return Err(EvalError::no_such_overload_for(format_args!(
                "{}.flatten({})",
                arg_type_name(0),
                arg_type_name(1)
            )));
        }
    };
    if depth < 0 {
        fail!("level must be non-negative");
    }
    let mut flattened = Vec::new();
    append_flattened(list, depth, call, &mut flattened);
    Ok(flattened.into_iter().collect())
}

fn deduplicate_list<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let mut unique_items: Vec<Val> = Vec::new();
    for item in call.iter_items(0)? {
        if !try_any(unique_items.iter().map(|seen| recover_unless_panic(item.equals(seen, call.capabilities), false)))?
        {
            unique_items.push(item);
        }
    }
    Ok(unique_items.into_iter().collect())
}

/// Sorts the first argument, using the last argument as the list of keys.
fn sort_list<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let items = call.iter_items(0).map_err(|_| {
        call.create_unsupported_error(if call.args.len() == 1 { "sort" } else { SORT_BY_ASSOCIATED_KEYS })
    })?;
    let mut pairs: Vec<_> = call.iter_items(call.args.len() - 1)?.zip(items).collect();
    if let Some((first, _)) = pairs.first() {
        if !first.is_comparable() {
            fail!("list elements must be comparable");
        } else if pairs.iter().any(|(key, _)| discriminant(key) != discriminant(first)) {
            fail!("list elements must have the same type");
        }
    }
    // NaN is unordered and no element moves across it, so the segments between NaNs are sorted separately.
    for segment in pairs.split_mut(|(key, _)| key.partial_compare(key).is_none()) {
        segment.sort_by(|(left, _), (right, _)| left.partial_compare(right).unwrap_or(Ordering::Equal));
    }
    Ok(pairs.into_iter().map(|(_, item)| item).collect())
}
