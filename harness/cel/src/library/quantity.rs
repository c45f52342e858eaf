//! Quantities, such as `1.5Gi`.

use std::cmp::Ordering;
use std::sync::Arc;

use crdmatrix_core::kubernetes::quantity::Quantity;

use super::type_pattern::*;
use super::{CallContext, EvalResult, KubernetesCost, Library};
use crate::env::types::SimpleType;
use crate::value::{EvalError, QuantityOrigin, Val};

const QUANTITY: TypePattern = TypePattern::Simple(SimpleType::Quantity);

pub(super) fn declare_functions(library: &mut Library) {
    library.add_function("quantity", &[STRING], QUANTITY, parse_quantity).set_cost(KubernetesCost::ParseQuantity);
    library
        .add_function("isQuantity", &[STRING], BOOL, |call| Ok(parse_quantity(call).is_ok().into()))
        .set_cost(KubernetesCost::ParseQuantity);
    library.add_function("sign", &[QUANTITY], INT, |call| Ok(get_quantity_arg(call, 0)?.sign().into()));
    library.add_method("isInteger", &[QUANTITY], BOOL, |call| {
        Ok(get_quantity_arg(call, 0)?.as_integer().is_some().into())
    });
    library.add_method("asInteger", &[QUANTITY], INT, |call| {
        get_quantity_arg(call, 0)?
            .as_integer()
            .map(Val::Int)
            .ok_or_else(|| EvalError::new("cannot convert value to integer"))
    });
    library.add_method("asApproximateFloat", &[QUANTITY], DOUBLE, |call| {
        Ok(get_quantity_arg(call, 0)?.as_approximate_float().into())
    });
    for operand in [QUANTITY, INT] {
        library.add_method("add", &[QUANTITY, operand], QUANTITY, |call| apply_operation(call, Quantity::add));
        library.add_method("sub", &[QUANTITY, operand], QUANTITY, |call| apply_operation(call, Quantity::sub));
    }
    declare_comparisons(library, QUANTITY);
}

/// Declares the comparison methods that quantities and semantic versions share.
pub(super) fn declare_comparisons(library: &mut Library, operand_type: TypePattern) {
    library.add_method("isGreaterThan", &[operand_type, operand_type], BOOL, |call| {
        Ok(compare_args(call)?.is_gt().into())
    });
    library
        .add_method("isLessThan", &[operand_type, operand_type], BOOL, |call| Ok(compare_args(call)?.is_lt().into()));
    library
        .add_method("compareTo", &[operand_type, operand_type], INT, |call| Ok(Val::Int(compare_args(call)? as i64)));
}

fn compare_args(call: &CallContext) -> Result<Ordering, EvalError> {
    match &*call.args {
        [Val::Semver(left), Val::Semver(right)] => Ok(left.compare(right)),
        _ => Ok(get_quantity_arg(call, 0)?.cmp(&get_quantity_arg(call, 1)?)),
    }
}

fn get_quantity_arg(call: &CallContext, index: usize) -> Result<Arc<Quantity>, EvalError> {
    match &call.args[index] {
        Val::Quantity(quantity, _) => Ok(quantity.clone()),
        _ => Ok(Arc::new(call.get_int(index)?.into())),
    }
}

fn parse_quantity<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let text = call.get_string(0)?;
    Ok(Val::Quantity(Quantity::parse(text)?.into(), QuantityOrigin::Parsed(text.into())))
}

fn apply_operation<'s>(call: &CallContext, operation: fn(&Quantity, &Quantity) -> Quantity) -> EvalResult<'s> {
    Ok(Val::Quantity(
        operation(&*get_quantity_arg(call, 0)?, &*get_quantity_arg(call, 1)?).into(),
        QuantityOrigin::Computed,
    ))
}
