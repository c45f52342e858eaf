//! Kubernetes' list library and cel-go's sets library.

use std::cmp::Ordering;

use crdmatrix_core::Capability;

use super::type_pattern::*;
use super::{CallContext, CostFormula, EvalResult, FunctionBinding, KubernetesCost, Library, operators};
use crate::value::{EvalError, Val, fail, recover_unless_panic, try_any};

pub(super) fn declare_functions(library: &mut Library) {
    for item in &COMPARABLE_TYPES {
        let list = [TypePattern::List(item)];
        library.add_method("isSorted", &list, BOOL, is_sorted).set_cost(KubernetesCost::Scan);
        library
            .add_method("min", &list, *item, |call| find_extremum(call, "min", Ordering::Greater))
            .set_cost(KubernetesCost::Scan);
        library
            .add_method("max", &list, *item, |call| find_extremum(call, "max", Ordering::Less))
            .set_cost(KubernetesCost::Scan);
    }
    let sums: [(_, FunctionBinding); 4] = [
        (&INT, |call| sum_items(call, Val::Int(0))),
        (&UINT, |call| sum_items(call, Val::Uint(0))),
        (&DOUBLE, |call| sum_items(call, Val::Double(0.0))),
        (&DURATION, |call| sum_items(call, Val::Duration(0))),
    ];
    for (item, binding) in sums {
        library.add_method("sum", &[TypePattern::List(item)], *item, binding).set_cost(KubernetesCost::Scan);
    }
    let index_of: FunctionBinding = |call| find_index(call, call.iter_items(0)?.enumerate());
    let last_index_of: FunctionBinding = |call| find_index(call, call.iter_items(0)?.enumerate().rev());
    library.add_method("indexOf", &[LIST, TypePattern::A], INT, index_of).set_cost(KubernetesCost::Scan);
    library.add_method("lastIndexOf", &[LIST, TypePattern::A], INT, last_index_of).set_cost(KubernetesCost::Scan);

    library.required_capability = Some(Capability::CelIncludes);
    library.add_method("includes", &[TypePattern::Dyn; 2], BOOL, includes_value).set_cost(KubernetesCost::Includes);
}

pub(super) fn declare_sets(library: &mut Library) {
    let functions: [(_, _, FunctionBinding); 3] = [
        ("sets.contains", 1, |call| Ok(contains_all(call, 0, 1)?.into())),
        ("sets.equivalent", 2, |call| Ok((contains_all(call, 0, 1)? && contains_all(call, 1, 0)?).into())),
        ("sets.intersects", 1, |call| {
            let other = call.get_list(1)?;
            Ok(call.iter_items(0)?.any(|item| matches!(other.contains(&item, call.capabilities), Ok(true))).into())
        }),
    ];
    for (name, pass_count, binding) in functions {
        library.add_function(name, &[LIST, LIST], BOOL, binding).set_cost(CostFormula::Sets { pass_count });
    }
}

/// Converts `index` to a CEL int, with -1 for `None`.
pub(super) fn to_index_value<'s>(index: Option<usize>) -> Val<'s> {
    Val::Int(index.map_or(-1, |index| index as i64))
}

fn find_index<'s>(call: &CallContext<'_, 's>, items: impl Iterator<Item = (usize, Val<'s>)>) -> EvalResult<'s> {
    for (index, item) in items {
        if recover_unless_panic(item.equals(&call.args[1], call.capabilities), false)? {
            return Ok(to_index_value(Some(index)));
        }
    }
    Ok(to_index_value(None))
}

/// Tests a list for an item, or any other value for equality.
fn includes_value<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let is_match = |item: &Val| recover_unless_panic(item.equals(&call.args[1], call.capabilities), false);
    match &call.args[0] {
        Val::List(list) => try_any(list.iter(call.capabilities).map(|item| is_match(&item))),
        value => is_match(value),
    }
    .map(Val::Bool)
}

fn require_comparable(item: Val) -> EvalResult {
    if item.is_comparable() { Ok(item) } else { Err(item.to_overload_error()) }
}

fn is_sorted<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let mut previous = Val::Null;
    for item in call.iter_items(0)? {
        let item = require_comparable(item)?;
        if previous.partial_compare(&item) == Some(Ordering::Greater) {
            return Ok(false.into());
        }
        previous = item;
    }
    Ok(true.into())
}

fn find_extremum<'s>(call: &CallContext<'_, 's>, name: &str, replace_on: Ordering) -> EvalResult<'s> {
    let mut items = call.iter_items(0)?.map(require_comparable);
    let Some(first) = items.next() else { fail!("{name} called on empty list") };
    items.try_fold(first?, |best, item| {
        item.map(|item| if best.partial_compare(&item) == Some(replace_on) { item } else { best })
    })
}

fn sum_items<'s>(call: &CallContext<'_, 's>, zero: Val<'s>) -> EvalResult<'s> {
    call.iter_items(0)?.try_fold(zero, |sum, item| operators::add_values(sum, &item, call.capabilities))
}

fn contains_all(call: &CallContext, superset_index: usize, subset_index: usize) -> Result<bool, EvalError> {
    let superset = call.get_list(superset_index)?;
    for item in call.iter_items(subset_index)? {
        if !superset.contains(&item, call.capabilities)? {
            return Ok(false);
        }
    }
    Ok(true)
}
