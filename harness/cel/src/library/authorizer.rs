//! The authorizer library. Only an administrator's permissions are known: every check is allowed.

use crdmatrix_core::Capability;
use crdmatrix_core::kubernetes::names;

use super::type_pattern::*;
use super::{CallContext, EvalResult, KubernetesCost, Library};
use crate::env::types::SimpleType;
use crate::value::{EvalError, Opaque, Val, fail};

const AUTHORIZER: TypePattern = TypePattern::Simple(SimpleType::Authorizer);
const PATH: TypePattern = TypePattern::Simple(SimpleType::PathCheck);
const GROUP: TypePattern = TypePattern::Simple(SimpleType::GroupCheck);
const RESOURCE: TypePattern = TypePattern::Simple(SimpleType::ResourceCheck);
const DECISION: TypePattern = TypePattern::Simple(SimpleType::Decision);

pub(super) fn declare_functions(library: &mut Library) {
    library.add_method("path", &[AUTHORIZER, STRING], PATH, |call| {
        require_argument(call, "path")?;
        derive_value(call, SimpleType::PathCheck)
    });
    library.add_method("group", &[AUTHORIZER, STRING], GROUP, |call| derive_value(call, SimpleType::GroupCheck));
    library.add_method("serviceAccount", &[AUTHORIZER, STRING, STRING], AUTHORIZER, select_service_account);
    library.add_method("resource", &[GROUP, STRING], RESOURCE, |call| {
        require_argument(call, "resource")?;
        derive_value(call, SimpleType::ResourceCheck)
    });
    for name in ["subresource", "namespace", "name"] {
        library.add_method(name, &[RESOURCE, STRING], RESOURCE, |call| Ok(call.take_arg(0)));
    }
    for subject in [PATH, RESOURCE] {
        library.add_method("check", &[subject, STRING], DECISION, check_permission).set_cost(KubernetesCost::Authorize);
    }
    library.add_method("errored", &[DECISION], BOOL, |_| Ok(false.into()));
    library.add_method("error", &[DECISION], STRING, |_| Ok("".into()));
    library.add_method("allowed", &[DECISION], BOOL, |_| Ok(true.into()));
    library.add_method("reason", &[DECISION], STRING, |_| Ok("".into()));
    library.required_capability = Some(Capability::CelAuthorizerSelectors);
    for name in ["fieldSelector", "labelSelector"] {
        library
            .add_method(name, &[RESOURCE, STRING], RESOURCE, |call| Ok(call.take_arg(0)))
            .set_cost(KubernetesCost::Selector);
    }
}

fn require_argument(call: &CallContext, name: &str) -> Result<(), EvalError> {
    if call.get_string(1)?.trim().is_empty() { fail!("{name} must not be empty") } else { Ok(()) }
}

fn is_administrator(call: &CallContext) -> bool {
    matches!(call.args[0], Val::Opaque(Opaque::Authorization { is_administrator: true, .. }))
}

/// Returns a value of `simple_type` for the receiver's user.
fn derive_value<'s>(call: &CallContext, simple_type: SimpleType) -> EvalResult<'s> {
    Ok(Val::Opaque(Opaque::Authorization { simple_type, is_administrator: is_administrator(call) }))
}

fn select_service_account<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    if !names::validate_dns1123_subdomain(call.get_string(2)?, call.capabilities).is_empty() {
        fail!("Invalid service account name");
    }
    if !names::validate_dns1123_label(call.get_string(1)?, call.capabilities).is_empty() {
        fail!("Invalid service account namespace");
    }
    Ok(Val::Opaque(Opaque::Authorization { simple_type: SimpleType::Authorizer, is_administrator: false }))
}

fn check_permission<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    if !is_administrator(call) {
        return Err(EvalError::unpredictable("it checks the permissions of a user who is not an administrator"));
    }
    derive_value(call, SimpleType::Decision)
}
