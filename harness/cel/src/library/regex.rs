//! Regular expressions.

use std::borrow::Cow;

use crdmatrix_core::go::regexp::Regexp;

use super::type_pattern::*;
use super::{CallContext, CostFormula, EvalResult, KubernetesCost, Library};
use crate::value::{EvalError, Val, fail};

pub(super) fn declare_functions(library: &mut Library) {
    library
        .add_function("matches", &[STRING, STRING], BOOL, match_regex)
        .set_cost(CostFormula::GlobalMatches)
        .disable_type_guard();
    library
        .add_method("matches", &[STRING, STRING], BOOL, match_regex)
        .set_cost(CostFormula::Matches)
        .disable_type_guard();
    library.add_method("find", &[STRING, STRING], STRING, find_first).set_cost(KubernetesCost::Find);
    library.add_method("findAll", &[STRING, STRING], STRING_LIST, find_all).set_cost(KubernetesCost::Find);
    library.add_method("findAll", &[STRING, STRING, INT], STRING_LIST, find_all).set_cost(KubernetesCost::Find);
}

fn get_regex_arg<'c>(call: &CallContext<'c, '_>, error_prefix: &str) -> Result<Cow<'c, Regexp>, EvalError> {
    match call.pattern {
        Some(constant) => Ok(Cow::Borrowed(constant)),
        None => Regexp::parse(call.get_string(1)?, call.capabilities)
            .map(Cow::Owned)
            .or_else(|reason| fail!("{error_prefix}{reason}")),
    }
}

fn match_regex<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let text = call
        .get_string(0)
        .map_err(|error| if call.pattern.is_some() { error } else { call.create_unsupported_error("matches") })?;
    Ok(get_regex_arg(call, "")?.is_match(text).into())
}

fn find_first<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    Ok(get_regex_arg(call, "Illegal regex: ")?.find(call.get_string(0)?).unwrap_or("").into())
}

fn find_all<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    if call.args.len() == 3 {
        call.get_int(2)?;
    }
    Ok(Val::from_strings(
        get_regex_arg(call, "Illegal regex: ")?.find_all(call.get_string(0)?, Some(call.get_limit(2))),
    ))
}
