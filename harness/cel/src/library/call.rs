//! Run-time overload dispatch and argument access.

use crdmatrix_core::CapabilityTracker;
use crdmatrix_core::go::regexp::Regexp;

use super::{CostFormula, EvalResult, FunctionDecl, OverloadDecl};
use crate::env::Env;
use crate::value::{EvalError, List, Val};

/// A function and the overloads that match a call. Several can match if an argument is `dyn`.
#[derive(Debug, Clone, Copy)]
pub struct Callee {
    pub function: &'static FunctionDecl,
    /// Bit `i` is set if overload `i` matches.
    pub overload_mask: u32,
}

pub struct CallContext<'c, 's> {
    /// The arguments, none of which is an error. A method's receiver comes first.
    pub args: &'c mut [Val<'s>],
    /// The precompiled second argument, if it is a constant regular expression.
    pub pattern: Option<&'c Regexp>,
    pub capabilities: &'c CapabilityTracker,
}

impl Callee {
    pub fn iter_overloads(self) -> impl Iterator<Item = &'static OverloadDecl> {
        let indexed = self.function.overloads.iter().enumerate();
        indexed.filter(move |(index, _)| self.overload_mask & 1 << index != 0).map(|(_, overload)| overload)
    }

    fn get_last_overload(self) -> &'static OverloadDecl {
        &self.function.overloads[self.overload_mask.checked_ilog2().unwrap_or(0) as usize]
    }

    /// Returns true if the overload is selected at run time.
    pub fn is_dynamic_dispatch(self) -> bool {
        !self.overload_mask.is_power_of_two() && self.get_last_overload().has_type_guard
    }

    pub fn get_runtime_cost_formula(self) -> CostFormula {
        match self.get_last_overload().cost {
            cost if self.overload_mask.is_power_of_two() || matches!(cost, CostFormula::Kubernetes(_)) => cost,
            _ => CostFormula::Unit,
        }
    }

    pub fn invoke_overload<'s>(self, call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
        let matches_args = |overload: &&OverloadDecl| {
            let mut pairs = overload.parameters.iter().zip(call.args.iter());
            overload.parameters.len() == call.args.len()
                && pairs.all(|(pattern, arg)| pattern.matches_value(arg, call.capabilities))
        };
        let overload = if self.is_dynamic_dispatch() {
            let env = Env::for_stored_expressions(call.capabilities);
            self.function.overloads.iter().filter(matches_args).find(|overload| overload.is_available(env))
        } else {
            Some(self.get_last_overload())
                .filter(|overload| !overload.has_type_guard || call.pattern.is_some() || matches_args(overload))
        };
        if let Some(overload) = overload {
            return (overload.binding)(call);
        }
        let type_names: Vec<_> = call.args.iter().map(|arg| arg.type_name(call.capabilities)).collect();
        Err(EvalError::no_such_overload_for(format_args!("{}({})", self.function.name, type_names.join(", "))))
    }
}

impl<'s> CallContext<'_, 's> {
    pub(super) fn get_string(&self, index: usize) -> Result<&str, EvalError> {
        if let Some(Val::String(text)) = self.args.get(index) { Ok(text) } else { Err(EvalError::no_such_overload()) }
    }

    pub(super) fn get_int(&self, index: usize) -> Result<i64, EvalError> {
        self.get_optional_int(index).ok_or_else(EvalError::no_such_overload)
    }

    /// Returns the integer argument at `index`, which only some overloads have.
    pub(super) fn get_optional_int(&self, index: usize) -> Option<i64> {
        if let Some(Val::Int(value)) = self.args.get(index) { Some(*value) } else { None }
    }

    /// Returns the result limit at `index`, or `usize::MAX` if that argument is negative or absent.
    pub(super) fn get_limit(&self, index: usize) -> usize {
        self.get_optional_int(index).and_then(|limit| usize::try_from(limit).ok()).unwrap_or(usize::MAX)
    }

    pub(super) fn get_list(&self, index: usize) -> Result<&List<'s>, EvalError> {
        if let Some(Val::List(list)) = self.args.get(index) { Ok(list) } else { Err(EvalError::no_such_overload()) }
    }

    pub(super) fn iter_items(
        &self,
        index: usize,
    ) -> Result<impl DoubleEndedIterator<Item = Val<'s>> + ExactSizeIterator, EvalError> {
        Ok(self.get_list(index)?.iter(self.capabilities))
    }

    pub(super) fn take_arg(&mut self, index: usize) -> Val<'s> {
        std::mem::take(&mut self.args[index])
    }

    /// Returns the error for a first argument whose type does not implement `function`.
    pub(super) fn create_unsupported_error(&self, function: &str) -> EvalError {
        match self.args[0] {
            Val::String(_) | Val::Duration(_) | Val::Timestamp(_) => EvalError::no_such_overload(),
            _ => EvalError::no_such_overload_for(function),
        }
    }
}
