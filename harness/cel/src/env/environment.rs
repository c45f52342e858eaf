//! The variables and libraries that are available to one expression.

use crdmatrix_core::{Capability, CapabilityTracker};

use crate::env::declarations::VariableDecl;

/// Selects the libraries available to an expression, like Kubernetes' `environment.Type`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum EnvironmentType {
    /// The libraries of the previous minor version, so that the API server can be rolled back.
    NewExpressions,
    /// All libraries of the API server. Used to compile stored expressions, and for all evaluation.
    StoredExpressions,
    /// `NewExpressions` with the `cel.bind` macro, for the device selectors of dynamic resource allocation.
    DeviceSelectors,
}

/// The environment that an expression is compiled in.
#[derive(Debug, Clone, Copy)]
pub struct Env<'a> {
    /// The variables that the expression can reference.
    pub variables: &'a [VariableDecl],
    /// The capabilities of the release.
    pub capabilities: &'a CapabilityTracker,
    /// Selects the available libraries.
    pub environment_type: EnvironmentType,
}

impl<'a> Env<'a> {
    /// Returns the environment for stored expressions, which all evaluation uses.
    pub(crate) fn for_stored_expressions(capabilities: &'a CapabilityTracker) -> Self {
        Self { variables: &[], capabilities, environment_type: EnvironmentType::StoredExpressions }
    }

    pub(crate) fn find_variable(self, name: &str) -> Option<&'a VariableDecl> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    pub(crate) fn has_capability(self, capability: Capability) -> bool {
        if self.environment_type == EnvironmentType::StoredExpressions && capability.spec().stored_since.is_some() {
            self.capabilities.has_stored(capability)
        } else {
            self.capabilities.has(capability)
        }
    }

    /// Returns `if_enabled` or `if_disabled`, depending on `capability`. If they are equal, the capability is not
    /// queried, so a cached result stays valid for more releases.
    pub(crate) fn select_by_capability<T: PartialEq>(self, capability: Capability, if_enabled: T, if_disabled: T) -> T {
        if if_enabled == if_disabled || self.has_capability(capability) { if_enabled } else { if_disabled }
    }
}
