//! Binds variables to values by name, like cel-go's `Activation`.

use crdmatrix_core::Value;

use crate::{EvalError, Output, ReflectedType};

/// The value of a variable. It is converted according to the schema of the variable's declaration, if there is one.
#[derive(Debug, Clone, Copy)]
pub enum VariableValue<'v> {
    /// A JSON value.
    Json(&'v Value),
    /// The JSON form of a Go value that the server wraps by reflection.
    Reflected(&'v Value, &'static dyn ReflectedType),
    /// A CEL optional of a JSON value.
    Optional(Option<&'v Value>),
    /// An object whose fields come from [`EvaluationOptions::resolve_lazy_field`].
    LazyObject,
    /// An authorizer, or a resource check if the variable is declared as one.
    Authorizer {
        /// If false, a permission check is an [`Unpredictable`](crate::EvalErrorKind::Unpredictable) error.
        is_administrator: bool,
    },
    /// No value. Reading the variable is the evaluation error `no such attribute(s)`.
    Unbound,
}

/// How the evaluation of an admission policy's expression differs from that of a CRD rule.
#[derive(Clone, Copy)]
pub struct EvaluationOptions<'a, 'p> {
    /// Returns a field of the [`VariableValue::LazyObject`], or `None` if there is no such field.
    pub resolve_lazy_field: &'a dyn Fn(&str) -> Option<Result<Output<'p>, EvalError>>,
    /// If false, each call to a Kubernetes library function costs 1.
    pub has_strict_cost: bool,
}

impl Default for EvaluationOptions<'_, '_> {
    fn default() -> Self {
        Self { resolve_lazy_field: &|_| None, has_strict_cost: true }
    }
}

impl std::fmt::Debug for EvaluationOptions<'_, '_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("EvaluationOptions").finish_non_exhaustive()
    }
}

/// Supplies the variables of one evaluation.
pub trait Activation {
    /// Returns the value of the variable `name`. It is called once for each variable that the expression references.
    fn resolve_name(&self, name: &str) -> VariableValue<'_>;
}

impl Activation for [(&str, VariableValue<'_>)] {
    fn resolve_name(&self, name: &str) -> VariableValue<'_> {
        self.iter().find(|(bound_name, _)| *bound_name == name).map_or(VariableValue::Unbound, |(_, value)| *value)
    }
}

impl<const N: usize> Activation for [(&str, VariableValue<'_>); N] {
    fn resolve_name(&self, name: &str) -> VariableValue<'_> {
        self.as_slice().resolve_name(name)
    }
}
