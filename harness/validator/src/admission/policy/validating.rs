//! The `ValidatingAdmissionPolicy` plugin.

use crdmatrix_core::{Str, Value};

use super::attributes::Attributes;
use super::compilation::CompiledPolicy;
use super::denial::{PolicyDenial, Unpredictable};
use super::evaluator::{Abort, COST_BUDGET, Evaluator, ExpressionResult, Inputs, MatchResult, OUT_OF_BUDGET_MESSAGE};
use super::invocation::{Invocation, list_invocations};
use crate::admission::kinds::{VALIDATING_BINDING, VALIDATING_POLICY};
use crate::field_error::ErrorList;
use crate::rest::{AdmissionPhase, AdmissionPlugin, RequestContext};
use crate::{Rejection, Verdict};

const MAX_MESSAGE_BYTES: usize = 5 * 1024;

pub(crate) struct ValidatingAdmissionPolicy;

impl AdmissionPlugin for ValidatingAdmissionPolicy {
    fn validate(&self, object: &Value, request: &RequestContext, errors: &mut ErrorList) -> Result<(), Rejection> {
        let attributes = Attributes::new(object, AdmissionPhase::Validating, request, errors.capabilities);
        let (mut denials, mut unpredictable) = (Vec::new(), None);
        for invocation in list_invocations([VALIDATING_POLICY, VALIDATING_BINDING], &attributes) {
            if let Err(reason) = run_invocation(&invocation, &attributes, &mut denials, &mut errors.warnings) {
                unpredictable.get_or_insert(reason);
            }
        }
        match (denials.first(), unpredictable) {
            (Some(first), _) => {
                let verdict =
                    Verdict { code: Some(first.code.unwrap_or(422)), ..Verdict::invalid(vec![first.to_cause()]) };
                Err(verdict.with_denials(denials).into())
            }
            (None, Some(reason)) => Err(reason.into()),
            (None, None) => Ok(()),
        }
    }
}

/// The failures of one evaluation of a policy.
#[derive(Default)]
struct Failures {
    /// Handled by the binding's `validationActions`.
    validations: Vec<PolicyDenial>,
    /// Always denied.
    audit_annotations: Vec<PolicyDenial>,
}

pub(super) fn run_invocation(
    invocation: &Invocation,
    attributes: &Attributes,
    denials: &mut Vec<PolicyDenial>,
    warnings: &mut Vec<String>,
) -> Result<(), Unpredictable> {
    let params = match &invocation.params {
        Ok(params) => params,
        Err(error) => return invocation.handle_param_error(error).map(|denial| denials.extend(denial)),
    };
    let actions = invocation.binding.encoded.get_field("spec").get_field("validationActions").items();
    let has_action = |action: &str| actions.contains(&action.into());
    let policy = &*CompiledPolicy::get_or_compile(&invocation.policy, attributes.capabilities);
    if params.is_empty() || !(has_action("Deny") || has_action("Warn") || !policy.audit_annotations.is_empty()) {
        return Ok(());
    }
    let versioned = attributes
        .convert_to_version(&invocation.matched.version)
        .filter(|_| invocation.matched.group == attributes.get_kind().group)
        .ok_or_else(|| invocation.build_unpredictable("it matches another API version, whose conversion is unknown"))?;
    for params in params {
        let inputs = Inputs::new(policy, attributes, &versioned, params);
        let failures = evaluate_policy(invocation, inputs).map_err(|reason| invocation.build_unpredictable(reason))?;
        if has_action("Warn") {
            warnings.extend(failures.validations.iter().map(format_warning));
        } else if has_action("Deny") {
            denials.extend(failures.validations);
        }
        denials.extend(failures.audit_annotations);
    }
    Ok(())
}

fn format_warning(PolicyDenial { policy_kind, policy_name, binding_name, detail, .. }: &PolicyDenial) -> String {
    let binding_name = binding_name.as_deref().unwrap_or_default();
    format!("Validation failed for {policy_kind} '{policy_name}' with binding '{binding_name}': {detail}")
}

/// The error is the reason why the result cannot be predicted.
fn evaluate_policy(invocation: &Invocation, inputs: Inputs) -> Result<Failures, Str> {
    let (field_path, message) = match inputs.check_match_conditions()? {
        MatchResult::NoMatch => return Ok(Failures::default()),
        MatchResult::Error { field_path, message } => (field_path, message),
        MatchResult::Match => match evaluate_expressions(invocation, inputs) {
            Ok(failures) => return Ok(failures),
            Err(Abort::OutOfBudget(field_path)) => (field_path, OUT_OF_BUDGET_MESSAGE.into()),
            Err(Abort::Unpredictable(reason)) => return Err(reason),
        },
    };
    Ok(Failures { validations: Vec::from_iter(handle_error(invocation, &field_path, message)), ..Failures::default() })
}

/// Applies the failure policy.
fn handle_error(invocation: &Invocation, field_path: &str, message: String) -> Option<PolicyDenial> {
    (!invocation.ignores_failures()).then(|| invocation.build_denial(field_path, message))
}

fn evaluate_expressions(invocation: &Invocation, inputs: Inputs) -> Result<Failures, Abort> {
    let (policy, mut failures) = (inputs.policy, Failures::default());
    let evaluator = Evaluator::new(inputs, COST_BUDGET);
    let results = evaluator.evaluate_all(&policy.validations)?;

    // Every message is evaluated and charged, even that of a validation that passes.
    let inputs = Inputs { has_authorizer: false, ..inputs };
    let evaluator = Evaluator::new(inputs, evaluator.get_remaining_budget());
    let messages =
        policy.messages.iter().map(|message| message.as_ref().map(|message| evaluator.evaluate(message)).transpose());
    let messages: Result<Vec<_>, _> = match messages.collect() {
        Err(Abort::OutOfBudget(field_path)) => Err(field_path),
        messages => Ok(messages?),
    };

    let validations = invocation.get_policy_spec().get_field("validations").items();
    for (index, (result, validation)) in results.into_iter().zip(validations).enumerate() {
        let field_path = &policy.validations[index].field_path;
        failures.validations.extend(match (result, &messages) {
            (Err(message), _) => handle_error(invocation, field_path, message),
            (_, Err(message_path)) => {
                handle_error(invocation, message_path, format!("failed messageExpression: {OUT_OF_BUDGET_MESSAGE}"))
            }
            (Ok(output), _) if output.as_bool() == Some(true) => None,
            (Ok(_), Ok(messages)) => Some(PolicyDenial {
                code: get_status_code(validation.get_str("reason")),
                ..invocation.build_denial(field_path, select_message(validation, messages[index].as_ref()))
            }),
        });
    }

    let results = Evaluator::new(inputs, COST_BUDGET).evaluate_all(&policy.audit_annotations)?;
    for (result, expression) in results.into_iter().zip(&policy.audit_annotations) {
        if let Err(message) = result {
            failures.audit_annotations.extend(handle_error(invocation, &expression.field_path, message));
        }
    }
    Ok(failures)
}

fn get_status_code(reason: &str) -> Option<u16> {
    match reason {
        "Forbidden" => Some(403),
        "RequestEntityTooLarge" => Some(413),
        _ => None,
    }
}

fn select_message(validation: &Value, evaluated: Option<&ExpressionResult>) -> String {
    let evaluated = evaluated.and_then(|result| result.as_ref().ok()?.as_str()).unwrap_or_default().trim();
    match validation.get_str("message").trim() {
        _ if (1..=MAX_MESSAGE_BYTES).contains(&evaluated.len()) && !evaluated.contains('\n') => evaluated.to_owned(),
        "" => format!("failed expression: {}", validation.get_str("expression").trim()),
        message => message.to_owned(),
    }
}
