//! The `MutatingAdmissionPolicy` plugin.

use crdmatrix_cel::Output;
use crdmatrix_core::{ObjectView, Str, Value};
use foldhash::HashSet;

use super::ExpressionRole;
use super::attributes::{Attributes, VersionedAttributes, with_null_fields};
use super::compilation::{CompiledPolicy, Expression};
use super::denial::PolicyDenial;
use super::evaluator::{Abort, COST_BUDGET, Evaluator, Inputs, MatchResult, OUT_OF_BUDGET_MESSAGE};
use super::invocation::{Invocation, list_invocations};
use super::json_patch::{self, PatchError};
use super::reflection::find_kind_type;
use crate::admission::chain::REINVOKED_PLUGINS;
use crate::admission::kinds::{MUTATING_BINDING, MUTATING_POLICY, get_param_kind};
use crate::builtin::ValueEdit;
use crate::field_error::ErrorList;
use crate::field_manager::merge_apply_configuration;
use crate::rest::{AdmissionPhase, AdmissionPlugin, RequestContext};
use crate::{Rejection, Verdict};

pub(crate) struct MutatingAdmissionPolicy;

impl AdmissionPlugin for MutatingAdmissionPolicy {
    fn admit(&self, object: &mut Value, request: &RequestContext, errors: &mut ErrorList) -> Result<(), Rejection> {
        let mut dispatcher = Dispatcher::default();
        if !dispatcher.run_pass(object, request, errors)? {
            return Ok(());
        }
        for plugin in REINVOKED_PLUGINS {
            plugin.admit(object, request, errors)?;
        }
        dispatcher.is_reinvocation = true;
        dispatcher.run_pass(object, request, errors).map(drop)
    }
}

/// The name of a binding, and the namespace and name of a param.
type InvocationKey = [Str; 3];

#[derive(Default)]
struct Dispatcher {
    is_reinvocation: bool,
    /// The invocations of the first pass whose `reinvocationPolicy` is `IfNeeded`.
    reinvocable: HashSet<InvocationKey>,
    denials: Vec<PolicyDenial>,
    /// Whether a mutation succeeded, even one that changed nothing.
    is_dirty: bool,
}

/// The reason why one mutation is not applied.
enum MutationError {
    /// Subject to the failure policy.
    Failure(String),
    Fatal(Rejection),
}

impl From<String> for MutationError {
    fn from(message: String) -> Self {
        Self::Failure(message)
    }
}

impl Dispatcher {
    /// Runs each matching policy once. Returns true if any mutation succeeded.
    fn run_pass(
        &mut self,
        object: &mut Value,
        request: &RequestContext,
        errors: &ErrorList,
    ) -> Result<bool, Rejection> {
        let attributes = Attributes::new(object, AdmissionPhase::Mutating, request, errors.capabilities);
        let invocations = list_invocations([MUTATING_POLICY, MUTATING_BINDING], &attributes);
        let Some(first) = invocations.first() else { return Ok(false) };
        let version_reason = "it matches another API version than the object's";
        let mut versioned = attributes
            .convert_to_version(attributes.get_kind().version)
            .ok_or_else(|| first.build_unpredictable(version_reason))?;
        for error in invocations
            .iter()
            .filter_map(|invocation| Some(invocation.handle_param_error(invocation.params.as_ref().err()?)))
        {
            self.denials.extend(error?);
        }
        for invocation in &invocations {
            for params in invocation.params.iter().flatten() {
                if invocation.matched != attributes.get_kind().into() {
                    return Err(invocation.build_unpredictable(version_reason).into());
                }
                self.run_invocation(invocation, params, &attributes, &mut versioned)?;
            }
        }
        if !self.denials.is_empty() {
            let causes = self.denials.iter().map(PolicyDenial::to_cause).collect();
            let verdict = Verdict { code: Some(403), ..Verdict::invalid(causes) };
            return Err(verdict.with_denials(std::mem::take(&mut self.denials)).into());
        }
        if self.is_dirty {
            attributes.remove_generated_metadata(&mut versioned.object);
            *object = versioned.object;
        }
        Ok(self.is_dirty)
    }

    fn run_invocation(
        &mut self,
        invocation: &Invocation,
        params: &Value,
        attributes: &Attributes,
        versioned: &mut VersionedAttributes,
    ) -> Result<(), Rejection> {
        let policy = &*CompiledPolicy::get_or_compile(&invocation.policy, attributes.capabilities);
        let params_type = get_param_kind(&invocation.policy.encoded).and_then(find_kind_type);
        let mut params = params.clone();
        if params_type.is_some() {
            // The server's cache has them as Go structs without these, which only validating policies restore.
            params.remove_field("apiVersion");
            params.remove_field("kind");
        }
        let params = &params;
        let inputs = Inputs { params_type, ..Inputs::new(policy, attributes, versioned, params) };
        match inputs.check_match_conditions().map_err(|reason| invocation.build_unpredictable(reason))? {
            MatchResult::Match => {}
            MatchResult::NoMatch => return Ok(()),
            MatchResult::Error { field_path, message } => {
                self.handle_failure(invocation, &field_path, message);
                return Ok(());
            }
        }
        let (binding, param) = (ObjectView(&invocation.binding.encoded), ObjectView(params));
        let key = [binding.name(), param.namespace(), param.name()].map(Str::from);
        if self.is_reinvocation && !self.reinvocable.contains(&key) {
            return Ok(());
        }
        for mutation in &policy.mutations {
            // Match conditions turn reflection on, and nothing turns it off.
            let can_reflect_objects = !policy.match_conditions.is_empty();
            let inputs =
                Inputs { params_type, can_reflect_objects, ..Inputs::new(policy, attributes, versioned, params) };
            match apply_mutation(mutation, invocation, inputs) {
                Ok(object) => (versioned.object, self.is_dirty) = (object, true),
                Err(MutationError::Failure(message)) => self.handle_failure(invocation, &mutation.field_path, message),
                Err(MutationError::Fatal(rejection)) => return Err(rejection),
            }
        }
        if invocation.get_policy_spec().get_str("reinvocationPolicy") == "IfNeeded" {
            self.reinvocable.insert(key);
        }
        Ok(())
    }

    fn handle_failure(&mut self, invocation: &Invocation, field_path: &str, message: String) {
        if !invocation.ignores_failures() {
            self.denials.push(invocation.build_denial(field_path, message));
        }
    }
}

/// Returns the mutated and defaulted object.
fn apply_mutation(mutation: &Expression, invocation: &Invocation, inputs: Inputs) -> Result<Value, MutationError> {
    let output = match Evaluator::new(inputs, COST_BUDGET).evaluate(mutation) {
        Ok(result) => result?,
        Err(Abort::OutOfBudget(_)) => return Err(OUT_OF_BUDGET_MESSAGE.to_owned().into()),
        Err(Abort::Unpredictable(reason)) => {
            return Err(MutationError::Fatal(invocation.build_unpredictable(reason).into()));
        }
    };
    if let Some(description) = output.describe_unconvertible_field(inputs.attributes.capabilities) {
        let reason = format!("an Object in its mutation has {description}, which a server cannot convert to JSON");
        return Err(MutationError::Fatal(invocation.build_unpredictable(reason).into()));
    }
    let mut object = match mutation.role {
        ExpressionRole::JsonPatch => apply_json_patch(&output, inputs)?,
        _ => apply_configuration(&output, inputs)?,
    };
    inputs.attributes.request.kind.set_defaults(&mut object, inputs.attributes.capabilities);
    Ok(with_null_fields(object, &Value::Null, inputs.attributes.capabilities))
}

fn convert_to_json(output: &Output, inputs: Inputs) -> Result<Value, String> {
    let type_errors = output.check_type_names(inputs.attributes.capabilities);
    if !type_errors.is_empty() {
        return Err(format!("type mismatch: {}", type_errors.join("\n")));
    }
    output.to_json(inputs.attributes.capabilities).map_err(|error| error.to_string())
}

fn apply_configuration(output: &Output, inputs: Inputs) -> Result<Value, String> {
    let (kind, capabilities) = (inputs.attributes.request.kind, inputs.attributes.capabilities);
    let (object, mut patch) = (&inputs.versioned.object, convert_to_json(output, inputs)?);
    for field in ["apiVersion", "kind"] {
        patch.set_field(field, object.get_str(field));
    }
    let merged = merge_apply_configuration(kind.get_type(), object, &patch, capabilities)
        .map_err(|error| format!("error applying patch: {error}"))?;
    kind.convert_merged(merged, capabilities).map_err(|error| {
        let target = inputs.attributes.get_kind();
        format!("unable to convert unstructured object to {target}: {error}")
    })
}

fn apply_json_patch(output: &Output, inputs: Inputs) -> Result<Value, MutationError> {
    let (kind, capabilities) = (inputs.attributes.request.kind, inputs.attributes.capabilities);
    let mut operations = Vec::new();
    for patch in output.list_items(capabilities) {
        let get_string =
            |name| Str::from(patch.get_field(name, capabilities).as_ref().and_then(Output::as_str).unwrap_or_default());
        let value = patch.get_field("value", capabilities);
        if let Some(error) = value.as_ref().and_then(Output::find_protobuf_error) {
            return Err(format!(
                "JSONPath valueExpression evaluated to a type that could not marshal to JSON: {error}"
            )
            .into());
        }
        let value = value.map(|value| convert_to_json(&value, inputs)).transpose()?;
        let [op, path, from] = ["op", "path", "from"].map(get_string);
        operations.push(json_patch::Operation { op, path, from, value: value.unwrap_or_default() });
    }
    let patched = match json_patch::apply_operations(&inputs.versioned.object, &operations) {
        Ok(patched) => patched,
        Err(PatchError::TestFailed) => return Ok(inputs.versioned.object.clone()),
        Err(PatchError::Other(message)) => return Err(format!("JSON Patch: {message}").into()),
    };
    kind.decode_patched(patched, capabilities).map_err(|error| {
        MutationError::Fatal(Verdict::rejected(500, format!("Internal error occurred: {error}")).into())
    })
}
