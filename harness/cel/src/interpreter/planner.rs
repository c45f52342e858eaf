//! Converts a checked AST to a plan and folds constants. The API server rejects a rule if constant folding fails.

use crdmatrix_core::Str;
use crdmatrix_core::go::regexp::Regexp;

use super::attributes::check_key;
use super::{
    AccessMode, Attribute, AttributeRoot, Element, Fold, Interpretable, Interpreter, Invocation, Plan, Qualifier,
    QualifierKey, Slot,
};
use crate::checker::{CheckedAst, find_named_type};
use crate::env::Env;
use crate::env::types::Type;
use crate::issues::PANIC_MESSAGE_PREFIX;
use crate::library::{Callee, CostFormula};
use crate::messages::{NULL_VALUE, WellKnownType};
use crate::parser::{ACCUMULATOR, Comprehension, Expr, ExprId, Item};
use crate::value::{EvalError, EvalErrorKind, Val, fail};

struct Planner<'a, 's> {
    checked: &'a CheckedAst<'s>,
    env: Env<'a>,
    /// Innermost last.
    scope: Vec<(&'a str, Slot)>,
    variable_count: usize,
}

type PlanResult = Result<Interpretable, EvalError>;

pub fn create_plan(checked: &CheckedAst, env: Env) -> Result<Plan, EvalError> {
    let scope: Vec<_> = checked.referenced_variables.iter().map(|variable| variable.name.as_str()).zip(0..).collect();
    let mut planner = Planner { checked, env, variable_count: scope.len(), scope };
    Ok(Plan { root: planner.plan_expr(checked.ast.root)?, variable_count: planner.variable_count })
}

impl Interpretable {
    fn is_constant(&self) -> bool {
        matches!(self, Interpretable::Constant(_))
    }

    fn into_attribute(self) -> Box<Attribute> {
        match self {
            Interpretable::Attribute(attribute) | Interpretable::PresenceTest(attribute) => attribute,
            node => AttributeRoot::Relative(node).into_attribute(),
        }
    }

    fn with_qualifier(self, key: QualifierKey, access: AccessMode) -> Interpretable {
        let mut attribute = self.into_attribute();
        attribute.has_only_plain_fields &= access != AccessMode::Optional
            && matches!(&key, QualifierKey::Constant(Val::String(name)) if !name.contains("__"));
        attribute.qualifiers.push(Qualifier { key, access });
        if access == AccessMode::PresenceTest {
            Interpretable::PresenceTest(attribute)
        } else {
            Interpretable::Attribute(attribute)
        }
    }
}

impl AttributeRoot {
    fn into_attribute(self) -> Box<Attribute> {
        Box::new(Attribute { root: self, qualifiers: Vec::new(), has_only_plain_fields: true })
    }
}

impl<'a> Planner<'a, '_> {
    fn plan_expr(&mut self, id: ExprId) -> PlanResult {
        let expr = &self.checked.ast[id].expr;
        let mut plan_select = |operand: &ExprId, field: &Str, access| {
            Ok(self.plan_expr(*operand)?.with_qualifier(QualifierKey::Constant(Val::String(field.clone())), access))
        };
        match expr {
            Expr::Invalid => Err(EvalError::no_such_overload()),
            Expr::Message { name, fields } => {
                let name = name.trim_start_matches('.');
                let fields = fields.iter().map(|(field, _, item)| Ok((field.clone(), self.plan_element(*item)?)));
                let message = WellKnownType::from_name(name);
                Ok(Interpretable::Message(message, name.into(), fields.collect::<Result<_, EvalError>>()?))
            }
            Expr::Literal(literal) => Ok(Interpretable::Constant(literal.into())),
            Expr::Ident(name) => self.plan_ident(id, name),
            Expr::Select { operand, field } => plan_select(operand, field, AccessMode::Required),
            Expr::OptionalSelect { operand, field } => plan_select(operand, field, AccessMode::Optional),
            Expr::Has { operand, field } => plan_select(operand, field, AccessMode::PresenceTest),
            Expr::Call { args, .. } => {
                self.plan_call(self.checked.callees[id].ok_or_else(EvalError::no_such_overload)?, args)
            }
            Expr::List(items) => self.plan_list(items),
            Expr::Map(entries) => {
                let entries =
                    entries.iter().map(|entry| Ok((self.plan_expr(entry.key)?, self.plan_element(entry.item)?)));
                let entries = entries.collect::<Result<Vec<_>, EvalError>>()?;
                let is_constant = entries.iter().all(|(key, element)| key.is_constant() && element.value.is_constant());
                match self.fold_if_constant(Interpretable::Map(entries), is_constant) {
                    Interpretable::Constant(Val::Error(error)) if error.is_panic() => Err(EvalError::with_kind(
                        EvalErrorKind::Panic,
                        format_args!("{PANIC_MESSAGE_PREFIX} a map with a constant bytes key"),
                    )),
                    node => Ok(node),
                }
            }
            Expr::Comprehension(comprehension) => self.plan_comprehension(comprehension),
        }
    }

    fn find_slot(&self, name: &str) -> Option<Slot> {
        let (scope, name) = match name.strip_prefix('.') {
            Some(global_name) => (&self.scope[..self.checked.referenced_variables.len()], global_name),
            None => (&self.scope[..], name),
        };
        scope.iter().rfind(|variable| variable.0 == name).map(|variable| variable.1)
    }

    fn plan_ident(&self, id: ExprId, name: &str) -> PlanResult {
        // The API server treats any identifier whose value is a type as a type name.
        if let Type::Meta(_) = self.checked.types[id] {
            return match find_named_type(name, self.env) {
                Some(Type::Simple(simple)) => Ok(Interpretable::Constant(Val::Type(simple.name()))),
                Some(Type::List(_)) => Ok(Interpretable::Constant(Val::Type("list"))),
                Some(_) => Ok(Interpretable::Constant(Val::Type("map"))),
                None => fail!("reference to undefined type: {name}"),
            };
        }
        let root = match (self.find_slot(name), name.trim_start_matches('.')) {
            (Some(slot), _) => AttributeRoot::Variable(slot),
            (None, NULL_VALUE) => return Ok(Interpretable::Constant(Val::Int(0))),
            (None, name) => AttributeRoot::Unbound(name.into()),
        };
        Ok(Interpretable::Attribute(root.into_attribute()))
    }

    fn plan_element(&mut self, item: Item) -> Result<Element, EvalError> {
        Ok(Element { value: self.plan_expr(item.value)?, is_optional: item.is_optional })
    }

    fn plan_list(&mut self, items: &[Item]) -> PlanResult {
        let elements = items.iter().map(|&item| self.plan_element(item)).collect::<Result<Vec<_>, _>>()?;
        let is_constant = elements.iter().all(|element| element.value.is_constant());
        Ok(self.fold_if_constant(Interpretable::List(elements), is_constant))
    }

    fn fold_if_constant(&self, node: Interpretable, is_constant: bool) -> Interpretable {
        if is_constant {
            Interpretable::Constant(Interpreter::evaluate_constant(&node, self.env.capabilities))
        } else {
            node
        }
    }

    fn plan_operand_pair(&mut self, arg_ids: &[ExprId]) -> Result<[Interpretable; 2], EvalError> {
        Ok([self.plan_expr(arg_ids[0])?, self.plan_expr(arg_ids[1])?])
    }

    fn plan_call(&mut self, callee: Callee, arg_ids: &[ExprId]) -> PlanResult {
        Ok(match callee.function.name {
            name @ ("_&&_" | "_||_") => Interpretable::Logical {
                short_circuit_value: name == "_||_",
                operands: self.plan_operand_pair(arg_ids)?.into(),
            },
            name @ ("or" | "orValue") => Interpretable::OptionalOr {
                should_unwrap: name == "orValue",
                operands: self.plan_operand_pair(arg_ids)?.into(),
            },
            "@not_strictly_false" => Interpretable::NotStrictlyFalse(self.plan_expr(arg_ids[0])?.into()),
            "_?_:_" => {
                let (condition, branches) = (self.plan_expr(arg_ids[0])?, self.plan_operand_pair(&arg_ids[1..])?);
                Interpretable::Attribute(
                    AttributeRoot::Conditional(condition, branches.map(|branch| *branch.into_attribute()).into())
                        .into_attribute(),
                )
            }
            name @ ("_[_]" | "_[?_]") => {
                let [operand, index] = self.plan_operand_pair(arg_ids)?;
                let key = match index {
                    Interpretable::Constant(key) => QualifierKey::Constant(check_key(key)?),
                    index => QualifierKey::Computed(index.into_attribute()),
                };
                operand.with_qualifier(key, if name == "_[_]" { AccessMode::Required } else { AccessMode::Optional })
            }
            _ => return self.plan_invocation(callee, arg_ids),
        })
    }

    fn plan_invocation(&mut self, callee: Callee, arg_ids: &[ExprId]) -> PlanResult {
        let mut args = arg_ids.iter().map(|&id| self.plan_expr(id)).collect::<Result<Vec<_>, _>>()?;
        let (name, cost) = (callee.function.name, callee.get_runtime_cost_formula());
        let mut pattern = None;
        match (name, args.as_slice()) {
            ("matches" | "find" | "findAll", [_, Interpretable::Constant(Val::String(text)), ..]) => {
                pattern = Some(Regexp::parse(text, self.env.capabilities)?);
            }
            ("@in", [_, Interpretable::Constant(Val::List(list))]) if cost == CostFormula::InList => {
                let is_scalar =
                    |item| matches!(item, Val::Bool(_) | Val::Int(_) | Val::Uint(_) | Val::Double(_) | Val::String(_));
                if list.len() == 0 {
                    return Ok(Interpretable::Constant(false.into()));
                } else if list.iter(self.env.capabilities).all(is_scalar) {
                    let list = list.clone();
                    return Ok(Interpretable::SetMembership(args.swap_remove(0).into(), list));
                }
            }
            _ => {}
        }
        let is_constant_conversion = matches!(args.as_slice(), [Interpretable::Constant(_)])
            && matches!(
                name,
                "bool" | "bytes" | "double" | "duration" | "dyn" | "int" | "string" | "timestamp" | "type" | "uint"
            );
        let extends_accumulator = matches!(name, "_+_" | "cel.@mapInsert")
            && self.checked.ast.get_ident(arg_ids[0]).is_some_and(|ident| ident == ACCUMULATOR);
        let accumulator_slot = extends_accumulator.then(|| self.find_slot(ACCUMULATOR)).flatten();
        let stops_on_error =
            args.len() > 2 || pattern.is_some() || callee.is_dynamic_dispatch() || cost == CostFormula::Format;
        let call =
            Interpretable::Call(Box::new(Invocation { callee, cost, args, pattern, stops_on_error, accumulator_slot }));
        match self.fold_if_constant(call, is_constant_conversion) {
            Interpretable::Constant(Val::Error(error)) => Err(error),
            node => Ok(node),
        }
    }

    fn plan_comprehension(&mut self, comprehension: &'a Comprehension) -> PlanResult {
        let (initial, range) = (self.plan_expr(comprehension.accu_init)?, self.plan_expr(comprehension.iter_range)?);
        let (accumulator, outer_scope_length) = (self.variable_count, self.scope.len());
        self.variable_count += 1 + comprehension.iter_vars.len();
        self.scope.extend(
            [&comprehension.accu_var]
                .into_iter()
                .chain(&comprehension.iter_vars)
                .map(|name| name.as_str())
                .zip(accumulator..),
        );
        let (condition, step) =
            (self.plan_expr(comprehension.loop_condition)?, self.plan_expr(comprehension.loop_step)?);
        self.scope.truncate(outer_scope_length + 1);
        let result = self.plan_expr(comprehension.result)?;
        self.scope.truncate(outer_scope_length);
        if comprehension.iter_vars.is_empty() {
            return Ok(Interpretable::Bind(accumulator, [initial, result].into()));
        }
        let has_two_variables = comprehension.iter_vars.len() == 2;
        Ok(Interpretable::Fold(Box::new(Fold {
            accumulator,
            has_two_variables,
            range,
            initial,
            condition,
            step,
            result,
        })))
    }
}
