//! Type variables, unification and assignability.

use std::cell::Cell;
use std::mem::discriminant;

use crate::env::types::{SimpleType, Type};

/// Limits unification work, because a type can double in size with each macro in a chain.
const MAX_STEPS: usize = 5_000_000;

#[derive(Debug, Default)]
pub struct Unifier<'s> {
    bindings: Vec<Option<Type<'s>>>,
    /// The previous value of each changed binding, used to roll back a failed unification.
    undo_log: Vec<(usize, Option<Type<'s>>)>,
    step_count: Cell<usize>,
}

impl<'s> Unifier<'s> {
    pub fn new_type_variable(&mut self) -> Type<'s> {
        self.bindings.push(None);
        Type::Variable(self.bindings.len() - 1)
    }

    pub fn is_step_limit_exceeded(&self) -> bool {
        self.step_count.get() > MAX_STEPS
    }

    fn count_step(&self) -> bool {
        self.step_count.update(|count| count + 1);
        !self.is_step_limit_exceeded()
    }

    /// Runs `operation`, and rolls back its bindings if it returns false.
    pub fn run_transaction(&mut self, operation: impl FnOnce(&mut Self) -> bool) -> bool {
        let success = operation(self);
        while let Some((variable, previous)) = self.undo_log.pop() {
            if !success {
                self.bindings[variable] = previous;
            }
        }
        success
    }

    pub fn is_assignable(&mut self, first: &Type<'s>, second: &Type<'s>) -> bool {
        self.run_transaction(|unifier| unifier.unify(first, second))
    }

    /// Unifies `first` and `second`. Must be called within [`Self::run_transaction`].
    pub fn unify(&mut self, first: &Type<'s>, second: &Type<'s>) -> bool {
        if let &Type::Variable(variable) = second {
            let was_bound = self.bindings[variable].is_some();
            let is_bound = self.bind_variable(variable, first);
            if is_bound || was_bound {
                return is_bound;
            }
        }
        match (first, second) {
            (&Type::Variable(variable), _) => self.bind_variable(variable, second),
            (Type::Dyn | Type::Any | Type::Error, _) | (_, Type::Dyn | Type::Any | Type::Error) => true,
            (Type::Simple(SimpleType::Null), other) | (other, Type::Simple(SimpleType::Null)) => is_nullable(other),
            (Type::Meta(_), Type::Meta(_)) => true,
            (Type::Simple(a) | Type::Wrapper(a), Type::Simple(b) | Type::Wrapper(b)) => a == b,
            (Type::Object(_), _) => first == second,
            _ => {
                let mut pairs = first.parameters().iter().zip(second.parameters());
                self.count_step() && discriminant(first) == discriminant(second) && pairs.all(|(a, b)| self.unify(a, b))
            }
        }
    }

    fn bind_variable(&mut self, variable: usize, target: &Type<'s>) -> bool {
        let current = self.bindings[variable].clone();
        if *target == Type::Variable(variable) || current.as_ref() == Some(target) {
            return true;
        }
        let binding = match &current {
            Some(current) if !self.unify(target, current) => return false,
            Some(current) => most_general(target, current),
            None => target,
        };
        if self.occurs_in(variable, binding) {
            return current.is_some();
        }
        let previous = self.bindings[variable].replace(binding.clone());
        self.undo_log.push((variable, previous));
        true
    }

    fn occurs_in(&self, variable: usize, cel_type: &Type<'s>) -> bool {
        match *cel_type {
            Type::Variable(other) => {
                other == variable || self.bindings[other].as_ref().is_some_and(|bound| self.occurs_in(variable, bound))
            }
            _ => {
                cel_type.parameters().iter().any(|parameter| !self.count_step() || self.occurs_in(variable, parameter))
            }
        }
    }

    /// Returns `cel_type` with its bound type variables substituted.
    pub fn substitute(&self, cel_type: &Type<'s>) -> Type<'s> {
        self.try_substitute(cel_type, false).unwrap_or_else(|| cel_type.clone())
    }

    /// Returns `cel_type` with its bound type variables substituted, and unbound ones replaced by `dyn`.
    pub fn substitute_or_dyn(&self, cel_type: &Type<'s>) -> Type<'s> {
        self.try_substitute(cel_type, true).unwrap_or_else(|| cel_type.clone())
    }

    /// Returns `None` if substitution leaves `cel_type` unchanged.
    fn try_substitute(&self, cel_type: &Type<'s>, unbound_to_dyn: bool) -> Option<Type<'s>> {
        let substitute_inner =
            |inner| if self.count_step() { self.try_substitute(inner, unbound_to_dyn) } else { Some(Type::Error) };
        match cel_type {
            &Type::Variable(variable) => match &self.bindings[variable] {
                Some(bound) => substitute_inner(bound).or_else(|| Some(bound.clone())),
                None => unbound_to_dyn.then_some(Type::Dyn),
            },
            Type::List(item) => substitute_inner(item).map(Type::into_list),
            Type::Optional(value) => substitute_inner(value).map(Type::into_optional),
            Type::Meta(inner) => substitute_inner(inner).map(Type::into_meta),
            Type::Map(pair) => match pair.each_ref().map(substitute_inner) {
                [None, None] => None,
                [key, value] => Some(Type::new_map(
                    key.unwrap_or_else(|| pair[0].clone()),
                    value.unwrap_or_else(|| pair[1].clone()),
                )),
            },
            Type::Wrapper(simple) => unbound_to_dyn.then_some(Type::Simple(*simple)),
            Type::Parameter(_) => unbound_to_dyn.then_some(Type::Dyn),
            Type::Dyn | Type::Any | Type::Error | Type::Simple(_) | Type::Object(_) => None,
        }
    }
}

fn is_nullable(cel_type: &Type) -> bool {
    use SimpleType::{Bool, Bytes, Double, Int, String, Uint};
    match cel_type {
        Type::Simple(simple) => !matches!(simple, Bool | Int | Uint | Double | String | Bytes),
        _ => !matches!(cel_type, Type::List(_) | Type::Map(_) | Type::Meta(_)),
    }
}

pub fn most_general<'t, 's>(first: &'t Type<'s>, second: &'t Type<'s>) -> &'t Type<'s> {
    if is_equal_or_less_specific(first, second) { first } else { second }
}

fn is_equal_or_less_specific<'s>(first: &Type<'s>, second: &Type<'s>) -> bool {
    match (first, second) {
        (Type::Dyn | Type::Any | Type::Variable(_), _) | (Type::Meta(_), Type::Meta(_)) => true,
        (Type::List(_), Type::List(_)) | (Type::Map(_), Type::Map(_)) | (Type::Optional(_), Type::Optional(_)) => {
            first.parameters().iter().zip(second.parameters()).all(|(a, b)| is_equal_or_less_specific(a, b))
        }
        _ => first == second,
    }
}
