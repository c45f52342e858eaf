//! The interpreter, which evaluates a plan and tracks its run-time cost.

use std::mem::take;
use std::sync::Arc;

use crdmatrix_core::{Capability, CapabilityTracker, Str};
use ecow::EcoVec;

use super::activation::EvaluationOptions;
use super::{Element, Fold, Interpretable, Invocation, Plan, Slot, cost_tracker};
use crate::library::{CallContext, CostFormula};
use crate::value::{DynamicObject, EvalError, List, Map, Opaque, Val, fail};

/// The maximum cost of one evaluation.
const PER_CALL_COST_LIMIT: u64 = 1_000_000;
/// Limits nested values: `[x, x]` doubles a value, and the work to compare or format it, at almost no cost.
const MAX_NESTED_VALUES: usize = 50_000_000;

/// `'p` is the plan's lifetime, and `'s` the schema's.
pub struct Interpreter<'p, 's> {
    pub(super) capabilities: &'p CapabilityTracker,
    pub(super) options: EvaluationOptions<'p, 's>,
    variables: Vec<Binding<'p, 's>>,
    cost: u64,
    /// The unused part of [`MAX_NESTED_VALUES`].
    nested_value_budget: usize,
    /// The error that aborted the evaluation. No operator can absorb it.
    fatal_error: Option<EvalError>,
}

#[derive(Clone)]
enum Binding<'p, 's> {
    Value(Val<'s>),
    /// Evaluated when it is first read.
    Lazy(&'p Interpretable),
}

impl<'p, 's> Interpreter<'p, 's> {
    fn new(
        variables: Vec<Binding<'p, 's>>,
        options: EvaluationOptions<'p, 's>,
        capabilities: &'p CapabilityTracker,
    ) -> Self {
        Self { capabilities, options, variables, cost: 0, nested_value_budget: MAX_NESTED_VALUES, fatal_error: None }
    }

    /// Evaluates `plan` with `declared_values` in the first slots, and returns its result and cost.
    pub fn evaluate_plan(
        plan: &'p Plan,
        declared_values: impl Iterator<Item = Val<'s>>,
        options: EvaluationOptions<'p, 's>,
        capabilities: &'p CapabilityTracker,
    ) -> (Result<Val<'s>, EvalError>, u64) {
        let mut variables = Vec::with_capacity(plan.variable_count);
        variables.extend(declared_values.map(Binding::Value));
        variables.resize(plan.variable_count, Binding::Value(Val::Null));
        let mut interpreter = Self::new(variables, options, capabilities);
        let value = interpreter.evaluate_node(&plan.root);
        (interpreter.fatal_error.map_or(value.into_result(), Err), interpreter.cost)
    }

    pub(super) fn evaluate_constant(node: &'p Interpretable, capabilities: &'p CapabilityTracker) -> Val<'s> {
        Self::new(Vec::new(), EvaluationOptions::default(), capabilities).evaluate_node(node)
    }

    pub(super) fn add_cost(&mut self, cost: u64) {
        if self.fatal_error.is_none() {
            self.cost = self.cost.saturating_add(cost);
            if self.cost > PER_CALL_COST_LIMIT {
                self.fatal_error = Some(EvalError::cost_limit_exceeded());
            }
        }
    }

    pub(super) fn get_evaluated_variable(&self, slot: Slot) -> Option<&Val<'s>> {
        if let Binding::Value(value) = &self.variables[slot] { Some(value) } else { None }
    }

    pub(super) fn resolve_variable(&mut self, slot: Slot) -> Val<'s> {
        match self.variables[slot] {
            Binding::Value(ref value) => value.clone(),
            Binding::Lazy(node) => {
                let value = self.evaluate_node(node);
                self.bind_variable(slot, value.clone());
                value
            }
        }
    }

    fn bind_variable(&mut self, slot: Slot, value: Val<'s>) {
        self.variables[slot] = Binding::Value(value);
    }

    pub(super) fn evaluate_node(&mut self, node: &'p Interpretable) -> Val<'s> {
        match node {
            Interpretable::Constant(value) => value.clone(),
            Interpretable::Attribute(attribute) => {
                let value = self.resolve_attribute(attribute);
                self.add_cost(attribute.get_base_cost());
                value
            }
            Interpretable::PresenceTest(attribute) => {
                let value = self.resolve_attribute(attribute);
                let is_free = self.fatal_error.is_none() && self.capabilities.has(Capability::CelFreePresenceTest);
                self.cost = self.cost.saturating_sub(is_free.into());
                self.add_cost(attribute.get_base_cost());
                if let Val::Optional(value) = value { value.is_some().into() } else { value }
            }
            Interpretable::Logical { short_circuit_value, operands } => {
                self.evaluate_logical(*short_circuit_value, operands)
            }
            Interpretable::NotStrictlyFalse(operand) => {
                let value = self.evaluate_node(operand);
                self.add_cost(1);
                (!matches!(value, Val::Bool(false))).into()
            }
            Interpretable::SetMembership(operand, list) => {
                let value = self.evaluate_node(operand).require_hashable();
                self.finish_operation(
                    value.and_then(|value| list.contains(&value, self.capabilities)).map(Val::Bool),
                    0,
                )
            }
            Interpretable::OptionalOr { should_unwrap, operands } => match self.evaluate_node(&operands[0]) {
                Val::Optional(None) => self.evaluate_node(&operands[1]),
                Val::Optional(Some(value)) if *should_unwrap => Arc::unwrap_or_clone(value),
                value @ (Val::Optional(_) | Val::Error(_)) => value,
                _ if self.capabilities.has(Capability::CelOptionalOrOperand) => EvalError::no_such_overload().into(),
                value => value,
            },
            Interpretable::Call(invocation) => self.evaluate_call(invocation),
            Interpretable::List(elements) => {
                let list = self.evaluate_list(elements);
                self.finish_operation(list, CostFormula::LIST_CREATE_BASE_COST)
            }
            Interpretable::Map(entries) => {
                let map = self.evaluate_map(entries);
                self.finish_operation(map, CostFormula::MAP_CREATE_BASE_COST)
            }
            Interpretable::Message(message, name, fields) => {
                let result = self.evaluate_fields(fields).and_then(|fields| match message {
                    Some(message) => message.create_value(name, fields, self.capabilities),
                    None => Ok(create_dynamic_object(name, fields)),
                });
                self.finish_operation(result, CostFormula::STRUCT_CREATE_BASE_COST)
            }
            Interpretable::Fold(fold) => self.evaluate_fold(fold).into(),
            Interpretable::Bind(slot, nodes) => {
                self.variables[*slot] = Binding::Lazy(&nodes[0]);
                if !self.capabilities.has(Capability::CelOptMapBinding) {
                    self.resolve_variable(*slot);
                }
                self.evaluate_node(&nodes[1])
            }
        }
    }

    fn finish_operation(&mut self, result: Result<Val<'s>, EvalError>, cost: u64) -> Val<'s> {
        match &result {
            Err(error) if error.is_panic() && self.fatal_error.is_none() => self.fatal_error = Some(error.clone()),
            _ => self.add_cost(cost),
        }
        result.into()
    }

    fn evaluate_logical(&mut self, short_circuit_value: bool, operands: &'p [Interpretable; 2]) -> Val<'s> {
        let mut first_error = None;
        for operand in operands {
            match self.evaluate_node(operand) {
                Val::Bool(value) if value == short_circuit_value => return short_circuit_value.into(),
                Val::Bool(_) => {}
                other => first_error = first_error.or_else(|| Some(other.to_overload_error())),
            }
        }
        first_error.map_or(Val::Bool(!short_circuit_value), Val::Error)
    }

    fn evaluate_call(&mut self, invocation: &'p Invocation) -> Val<'s> {
        match invocation.args.len() {
            1 => self.evaluate_call_with_buffer(invocation, &mut [Val::Null]),
            2 => self.evaluate_call_with_buffer(invocation, &mut [Val::Null, Val::Null]),
            count => self.evaluate_call_with_buffer(invocation, &mut vec![Val::Null; count]),
        }
    }

    fn evaluate_call_with_buffer(&mut self, invocation: &'p Invocation, args: &mut [Val<'s>]) -> Val<'s> {
        for (index, node) in invocation.args.iter().enumerate() {
            args[index] = self.evaluate_node(node);
            // The API server charges no cost for a call unless all of its arguments were evaluated.
            if invocation.stops_on_error && index + 1 < args.len() && matches!(args[index], Val::Error(_)) {
                return take(&mut args[index]);
            }
        }
        if let Some(accumulator) = invocation.accumulator_slot {
            self.bind_variable(accumulator, Val::Null);
        }
        let capabilities = self.capabilities;
        let formula = match invocation.cost {
            CostFormula::Kubernetes(_) if !self.options.has_strict_cost => CostFormula::Unit,
            formula => formula,
        };
        let result = cost_tracker::compute_cost_before_call(formula, args, capabilities).and_then(|cost| {
            self.add_cost(cost);
            let first_error = args.iter().find(|arg| matches!(arg, Val::Error(_))).map(Val::to_overload_error);
            match self.fatal_error.clone().or(first_error) {
                Some(error) => Err(error),
                None => invocation.callee.invoke_overload(&mut CallContext {
                    args,
                    pattern: invocation.pattern.as_ref(),
                    capabilities,
                }),
            }
        });
        let cost = cost_tracker::compute_cost_after_call(formula, result.as_ref().unwrap_or(&Val::Null));
        self.finish_operation(result, cost)
    }

    /// Returns the value of `element`, or `None` if it is optional and empty.
    fn evaluate_element(&mut self, element: &'p Element, key: Option<&Val>) -> Result<Option<Val<'s>>, EvalError> {
        match (self.evaluate_node(&element.value).into_result()?, key) {
            (value, _) if !value.consume_budget(&mut self.nested_value_budget) => {
                Err(EvalError::too_large("more than 50,000,000 nested values"))
            }
            (value, _) if !element.is_optional => Ok(Some(value)),
            (Val::Optional(value), _) => Ok(value.map(Arc::unwrap_or_clone)),
            (value, Some(key)) => fail!("cannot initialize optional entry '{key}' from non-optional value {value}"),
            (value, None) => fail!("cannot initialize optional list element from non-optional value {value}"),
        }
    }

    fn evaluate_list(&mut self, elements: &'p [Element]) -> Result<Val<'s>, EvalError> {
        let mut items = EcoVec::with_capacity(elements.len());
        for element in elements {
            items.extend(self.evaluate_element(element, None)?);
        }
        Ok(Val::List(List::Constructed(items)))
    }

    fn evaluate_fields(&mut self, fields: &'p [(Str, Element)]) -> Result<Vec<(&'p Str, Val<'s>)>, EvalError> {
        let mut initializers = Vec::new();
        for (name, element) in fields {
            initializers
                .extend(self.evaluate_element(element, Some(&Val::String(name.clone())))?.map(|value| (name, value)));
        }
        Ok(initializers)
    }

    fn evaluate_map(&mut self, entries: &'p [(Interpretable, Element)]) -> Result<Val<'s>, EvalError> {
        let mut map = Map::empty();
        for (key, element) in entries {
            let key = self.evaluate_node(key).into_result()?;
            let value = self.evaluate_element(element, Some(&key))?;
            map.set(key.require_hashable()?, value);
        }
        Ok(Val::Map(map))
    }

    fn evaluate_fold(&mut self, fold: &'p Fold) -> Result<Val<'s>, EvalError> {
        let (range, capabilities) = (self.evaluate_node(&fold.range).into_result()?, self.capabilities);
        let initial = self.evaluate_node(&fold.initial);
        self.bind_variable(fold.accumulator, initial);
        match (&range, fold.has_two_variables) {
            (Val::List(list), false) => list.iter(capabilities).all(|item| self.evaluate_iteration(fold, [item])),
            (Val::List(list), true) => (0..)
                .zip(list.iter(capabilities))
                .all(|(index, item)| self.evaluate_iteration(fold, [Val::Int(index), item])),
            (Val::Map(map), false) => map.keys().all(|key| self.evaluate_iteration(fold, [key])),
            (Val::Map(map), true) => map.iter(capabilities).all(|entry| self.evaluate_iteration(fold, entry.into())),
            (_, false) => fail!("got '{}', expected iterable type", range.go_type()),
            (_, true) => fail!("unsupported comprehension range type: {}", range.go_type()),
        };
        Ok(self.evaluate_node(&fold.result))
    }

    /// Runs one iteration of `fold`, and returns true if the loop should continue.
    fn evaluate_iteration<const N: usize>(&mut self, fold: &'p Fold, values: [Val<'s>; N]) -> bool {
        (fold.accumulator + 1..).zip(values).for_each(|(slot, value)| self.bind_variable(slot, value));
        if self.fatal_error.is_some() || matches!(self.evaluate_node(&fold.condition), Val::Bool(false)) {
            return false;
        }
        let accumulated = self.evaluate_node(&fold.step);
        self.bind_variable(fold.accumulator, accumulated);
        true
    }
}

fn create_dynamic_object<'s>(type_name: &Str, initializers: Vec<(&Str, Val<'s>)>) -> Val<'s> {
    let mut fields = Map::empty();
    for (name, value) in initializers {
        fields.set(Val::String(name.clone()), Some(value));
    }
    Val::Opaque(Opaque::Object(Arc::new(DynamicObject { type_name: type_name.clone(), fields })))
}
