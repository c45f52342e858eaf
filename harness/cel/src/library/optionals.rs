//! Optional values.

use crdmatrix_core::Capability;

use super::type_pattern::TypePattern::{A, B, Optional};
use super::type_pattern::*;
use super::{CallContext, EvalResult, Library, reject_call};
use crate::value::{EvalError, List, Map, Val, fail};

const OPTIONAL: TypePattern = Optional(&A);

pub(super) fn declare_functions(library: &mut Library) {
    library.add_function("optional.of", &[A], OPTIONAL, |call| Ok(Val::from_option(Some(call.take_arg(0)))));
    library.add_function("optional.ofNonZeroValue", &[A], OPTIONAL, |call| {
        Ok(Val::from_option(Some(call.take_arg(0)).filter(|value| !is_zero_value(value))))
    });
    library.add_function("optional.none", &[], OPTIONAL, |_| Ok(Val::Optional(None)));
    library.add_method("value", &[OPTIONAL], A, |call| match &call.args[0] {
        Val::Optional(Some(value)) => Val::clone(value).into_result(),
        _ => Err(EvalError::new("optional.none() dereference")),
    });
    library.add_method("hasValue", &[OPTIONAL], BOOL, |call| Ok(matches!(call.args[0], Val::Optional(Some(_))).into()));
    library.add_method("or", &[OPTIONAL, OPTIONAL], OPTIONAL, reject_call);
    library.add_method("orValue", &[OPTIONAL, A], A, reject_call);
    library.add_function("_[?_]", &[LIST, INT], OPTIONAL, reject_call);
    library.add_function("_[?_]", &[Optional(&LIST), INT], OPTIONAL, reject_call);
    library.add_function("_[?_]", &[MAP, A], Optional(&B), reject_call);
    library.add_function("_[?_]", &[Optional(&MAP), A], Optional(&B), reject_call);
    library.add_function("_[_]", &[Optional(&LIST), INT], OPTIONAL, reject_call);
    library.add_function("_[_]", &[Optional(&MAP), A], Optional(&B), reject_call);

    library.required_capability = Some(Capability::CelOptionalLists);
    library.add_method("first", &[LIST], OPTIONAL, |call| Ok(Val::from_option(call.iter_items(0)?.next())));
    library.add_method("last", &[LIST], OPTIONAL, |call| Ok(Val::from_option(call.iter_items(0)?.next_back())));
    library.add_function("optional.unwrap", &[TypePattern::List(&OPTIONAL)], LIST, unwrap_optionals);
    library.add_method("unwrapOpt", &[TypePattern::List(&OPTIONAL)], LIST, unwrap_optionals);
}

/// Returns true for a zero value. Lists and maps that have a schema or a Go type are never zero values.
fn is_zero_value(value: &Val) -> bool {
    match value {
        Val::Null | Val::Bool(false) | Val::Int(0) | Val::Uint(0) | Val::Double(0.0) | Val::Duration(0) => true,
        Val::Timestamp(time) => (time.seconds, time.nanos) == (*super::time::VALID_UNIX_SECONDS.start(), 0),
        Val::List(List::Json(_, Some(_)) | List::Merged(..)) | Val::Map(Map::Json(_, Some(_))) => false,
        Val::List(List::Reflected(_)) | Val::Map(Map::Reflected(_)) => false,
        _ => value.size() == Some(0),
    }
}

fn unwrap_optionals<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let unwrap_item = |item| match item {
        Val::Optional(value) => Ok(value.as_deref().cloned()),
        other => fail!("value {other} is not optional"),
    };
    call.iter_items(0)?.filter_map(|item| unwrap_item(item).transpose()).collect()
}
