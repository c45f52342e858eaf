//! Function declarations, and their registration and lookup.

use std::sync::LazyLock;

use crdmatrix_core::Capability;
use foldhash::HashMap;

use super::{
    CallContext, CostFormula, TypePattern, authorizer, conversions, formatting, json_patch, list_extensions, lists,
    named_formats, network, operators, optionals, quantity, regex, semver, strings, time, url,
};
use crate::env::Env;
use crate::env::declarations::JSON_PATCH_TYPE;
use crate::value::{EvalError, Val};

pub type EvalResult<'s> = Result<Val<'s>, EvalError>;
pub(super) type FunctionBinding = for<'c, 's> fn(&mut CallContext<'c, 's>) -> EvalResult<'s>;

#[derive(Debug)]
pub struct FunctionDecl {
    pub name: &'static str,
    pub overloads: Vec<OverloadDecl>,
}

#[derive(Debug)]
pub struct OverloadDecl {
    pub is_method: bool,
    /// A method's receiver comes first.
    pub parameters: Vec<TypePattern>,
    pub result: TypePattern,
    pub cost: CostFormula,
    pub required_capability: Option<Capability>,
    /// The capability of the releases that no longer have the overload.
    pub(super) removed_by: Option<Capability>,
    pub(super) binding: FunctionBinding,
    /// Whether argument types are checked before `binding` is called, which changes the error message.
    pub(super) has_type_guard: bool,
}

impl OverloadDecl {
    pub fn is_available(&self, env: Env) -> bool {
        self.required_capability.is_none_or(|capability| env.has_capability(capability))
            && self.removed_by.is_none_or(|capability| !env.has_capability(capability))
    }

    pub(super) fn set_cost(&mut self, cost: impl Into<CostFormula>) -> &mut Self {
        self.cost = cost.into();
        self
    }

    pub(super) fn disable_type_guard(&mut self) -> &mut Self {
        self.has_type_guard = false;
        self
    }
}

type Functions = HashMap<&'static str, FunctionDecl>;

/// The registry to which the library modules add their functions.
pub(super) struct Library {
    functions: Functions,
    /// The capability that enables the overloads being declared.
    pub(super) required_capability: Option<Capability>,
}

impl Library {
    pub(super) fn add_function(
        &mut self,
        name: &'static str,
        parameters: &[TypePattern],
        result: TypePattern,
        binding: FunctionBinding,
    ) -> &mut OverloadDecl {
        let function = self.functions.entry(name).or_insert_with(|| FunctionDecl { name, overloads: Vec::new() });
        let (parameters, required_capability) = (parameters.to_vec(), self.required_capability);
        function.overloads.push_mut(OverloadDecl {
            is_method: false,
            parameters,
            result,
            cost: CostFormula::Unit,
            required_capability,
            removed_by: None,
            binding,
            has_type_guard: true,
        })
    }

    pub(super) fn add_method(
        &mut self,
        name: &'static str,
        parameters: &[TypePattern],
        result: TypePattern,
        binding: FunctionBinding,
    ) -> &mut OverloadDecl {
        let overload = self.add_function(name, parameters, result, binding);
        overload.is_method = true;
        overload
    }
}

/// The binding for functions that the interpreter evaluates itself.
pub(super) fn reject_call<'s>(_: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    Err(EvalError::no_such_overload())
}

static FUNCTIONS: LazyLock<Functions> = LazyLock::new(|| {
    type DeclareFunctions = fn(&mut Library);
    let modules: [(Option<Capability>, DeclareFunctions); 17] = [
        (None, operators::declare_functions),
        (None, conversions::declare_functions),
        (None, time::declare_functions),
        (None, optionals::declare_functions),
        (None, lists::declare_functions),
        (None, strings::declare_functions),
        (None, regex::declare_functions),
        (None, url::declare_functions),
        (None, quantity::declare_functions),
        (None, authorizer::declare_functions),
        (None, json_patch::declare_functions),
        (Some(Capability::CelStringFormat), formatting::declare_functions),
        (Some(Capability::CelSets), lists::declare_sets),
        (Some(Capability::CelNetwork), network::declare_functions),
        (Some(Capability::CelNamedFormats), named_formats::declare_functions),
        (Some(Capability::CelSemver), semver::declare_functions),
        (Some(Capability::CelListExtensions), list_extensions::declare_functions),
    ];
    let mut library =
        Library { functions: Functions::with_capacity_and_hasher(200, Default::default()), required_capability: None };
    for (required_capability, declare) in modules {
        library.required_capability = required_capability;
        declare(&mut library);
    }
    library.functions
});

/// Returns the function `namespace.name`, if any release declares it.
fn lookup_function(namespace: &str, name: &str) -> Option<&'static FunctionDecl> {
    match namespace {
        "" => FUNCTIONS.get(name),
        "cel" | "format" | "ip" | "jsonpatch" | "lists" | "optional" | "sets" | "strings" => {
            FUNCTIONS.get(&*[namespace, name].join("."))
        }
        _ => None,
    }
}

pub fn find_available_function(namespace: &str, name: &str, env: Env) -> Option<&'static FunctionDecl> {
    lookup_function(namespace, name)
        .filter(|_| namespace != "jsonpatch" || env.find_variable(JSON_PATCH_TYPE).is_some())
        .filter(|function| function.overloads.iter().any(|overload| overload.is_available(env)))
}
