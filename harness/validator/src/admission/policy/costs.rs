//! Measures the run-time cost of the validating policies that match a request.

use std::cell::RefCell;

use crdmatrix_core::{ObjectView, Str, Value};

use super::attributes::Attributes;
use super::invocation::list_invocations;
use super::validating::run_invocation;
use crate::Rejection;
use crate::admission::kinds::{VALIDATING_BINDING, VALIDATING_POLICY};
use crate::field_error::ErrorList;
use crate::rest::{AdmissionPhase, AdmissionPlugin, RequestContext};

/// The cost of one evaluation of a policy's expression, without that of the variables that it reads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PolicyCost {
    /// The name of the ValidatingAdmissionPolicy.
    pub policy_name: Str,
    /// Such as `spec.validations[0].expression`.
    pub field_path: Str,
    /// The run-time cost. The server stops the evaluation once it exceeds [`Self::LIMIT`].
    pub cost: u64,
}

impl PolicyCost {
    /// The limit for one evaluation.
    pub const LIMIT: u64 = 1_000_000;
}

/// A plugin that evaluates the validating policies only to record their costs.
#[derive(Default)]
pub(crate) struct CostRecorder(pub(crate) RefCell<Vec<PolicyCost>>);

impl AdmissionPlugin for CostRecorder {
    fn validate(&self, object: &Value, request: &RequestContext, errors: &mut ErrorList) -> Result<(), Rejection> {
        let mut attributes = Attributes::new(object, AdmissionPhase::Validating, request, errors.capabilities);
        for invocation in list_invocations([VALIDATING_POLICY, VALIDATING_BINDING], &attributes) {
            attributes.costs = Some(RefCell::default());
            // The costs up to an unpredictable expression are still valid.
            run_invocation(&invocation, &attributes, &mut Vec::new(), &mut Vec::new()).ok();
            let policy_name = ObjectView(&invocation.policy.encoded).name();
            for (field_path, cost) in attributes.costs.take().unwrap_or_default().into_inner() {
                self.0.borrow_mut().push(PolicyCost { policy_name: policy_name.into(), field_path, cost });
            }
        }
        Ok(())
    }
}
