//! Macro expansion. It produces the same nodes as cel-go, because costs are computed on the expansion.

use crdmatrix_core::{Capability, Str};

use super::{Ast, Comprehension, Expr, ExprId, Item, Literal};
use crate::env::{Env, EnvironmentType};
use crate::issues::TOO_COMPLEX_MESSAGE;

/// The name of a comprehension's accumulator variable. It is not a valid identifier, so rules cannot reference it.
pub const ACCUMULATOR: &str = "@result";

/// The name of [`ACCUMULATOR`] in older releases, where rules can reference it.
pub const LEGACY_ACCUMULATOR: &str = "__result__";

/// Limits the AST size, because each `optMap` in a chain doubles it.
const MAX_NODES: usize = 1_000_000;

/// The invalid argument and the error message.
type MacroError = (ExprId, String);

pub struct MacroExpander<'a> {
    pub ast: &'a mut Ast,
    /// The byte offset reported for errors in the generated nodes.
    pub offset: usize,
    pub env: Env<'a>,
}

impl MacroExpander<'_> {
    /// Returns the expansion of the call, or `None` if it is not a macro.
    pub fn expand_macro(
        &mut self,
        function: &str,
        is_method: bool,
        args: &[ExprId],
    ) -> Result<Option<Expr>, MacroError> {
        let env = self.env;
        let allows_two_variables = || env.has_capability(Capability::CelTwoVariableComprehensions);
        let expansion = match (is_method, function, args) {
            (false, "has", &[argument]) => match self.ast[argument].expr.clone() {
                Expr::Select { operand, field } | Expr::Has { operand, field } => Expr::Has { operand, field },
                _ => return Err((argument, "invalid argument to has() macro".into())),
            },
            (true, "all" | "exists" | "exists_one", &[range, variable, predicate]) => {
                let variables = self.extract_iter_vars(&[variable], "argument must be a simple name")?;
                self.expand_quantifier(function, range, variables, predicate)
            }
            (true, "all" | "exists" | "exists_one" | "existsOne", &[range, first, second, predicate])
                if allows_two_variables() =>
            {
                let variables = self.extract_iter_vars(&[first, second], "argument must be a simple name")?;
                self.expand_quantifier(function, range, variables, predicate)
            }
            (true, "map", &[range, variable, value]) => self.expand_map(range, variable, None, value)?,
            (true, "map", &[range, variable, filter, value]) => {
                self.expand_map(range, variable, Some(filter), value)?
            }
            (true, "filter", &[range, variable, filter]) => self.expand_map(range, variable, Some(filter), variable)?,
            (true, "transformList" | "transformMap" | "transformMapEntry", &[range, first, second, .., value])
                if args.len() <= 5 && allows_two_variables() =>
            {
                let variables = self.extract_iter_vars(&[first, second], "argument must be a simple name")?;
                self.expand_transform(function, range, variables, (args.len() == 5).then(|| args[3]), value)
            }
            (true, "optMap" | "optFlatMap", &[target, variable, value]) => {
                self.expand_opt_map(function, target, variable, value)?
            }
            (true, "sortBy", &[target, variable, key]) if env.has_capability(Capability::CelListExtensions) => {
                self.expand_sort_by(target, variable, key)?
            }
            (true, "bind", &[target, variable, initial, result])
                if env.environment_type == EnvironmentType::DeviceSelectors
                    && self.ast.get_ident(target).is_some_and(|name| name == "cel") =>
            {
                let Some(name) = self.ast.get_ident(variable).cloned() else {
                    return Err((variable, "cel.bind() variable names must be simple identifiers".into()));
                };
                self.create_binding(name, initial, result)
            }
            _ => return Ok(None),
        };
        Ok(Some(expansion))
    }

    fn extract_iter_vars(&self, args: &[ExprId], non_ident_message: &str) -> Result<Vec<Str>, MacroError> {
        let extract_name =
            |&arg: &ExprId| self.ast.get_ident(arg).cloned().ok_or_else(|| (arg, non_ident_message.to_owned()));
        let names = args.iter().map(extract_name).collect::<Result<Vec<_>, _>>()?;
        if let [first, second] = names.as_slice()
            && first == second
        {
            return Err((args[1], format!("duplicate variable name: {first}")));
        }
        match names.iter().position(|name| name == LEGACY_ACCUMULATOR) {
            Some(index) if names.len() == 2 || self.env.has_capability(Capability::CelHiddenAccumulator) => {
                Err((args[index], "iteration variable overwrites accumulator variable".into()))
            }
            Some(_) => Ok(vec![ACCUMULATOR.into()]),
            None => Ok(names),
        }
    }

    fn expand_quantifier(&mut self, quantifier: &str, range: ExprId, variables: Vec<Str>, predicate: ExprId) -> Expr {
        let (accumulator, result) = (self.add_accumulator_ident(), self.add_accumulator_ident());
        let (initial, condition, step, result) = if let "all" | "exists" = quantifier {
            let is_all = quantifier == "all";
            let accumulator_ref = self.add_accumulator_ident();
            let undecided = if is_all { accumulator_ref } else { self.add_call("!_", [accumulator_ref]) };
            let condition = self.add_call("@not_strictly_false", [undecided]);
            let step = self.add_call(if is_all { "_&&_" } else { "_||_" }, [accumulator, predicate]);
            (Literal::Bool(is_all), condition, step, result)
        } else {
            let [one, expected_count] = [1, 1].map(|one| self.add_literal(Literal::Int(one)));
            let incremented = self.add_call("_+_", [accumulator, one]);
            let step = self.add_filtered_step(Some(predicate), incremented);
            (
                Literal::Int(0),
                self.add_literal(Literal::Bool(true)),
                step,
                self.add_call("_==_", [result, expected_count]),
            )
        };
        let (initial, accumulator) = (self.add_literal(initial), ACCUMULATOR.into());
        Expr::Comprehension(Box::new(Comprehension {
            iter_range: range,
            iter_vars: variables,
            accu_var: accumulator,
            accu_init: initial,
            loop_condition: condition,
            loop_step: step,
            result,
        }))
    }

    fn expand_map(
        &mut self,
        range: ExprId,
        variable: ExprId,
        filter: Option<ExprId>,
        value: ExprId,
    ) -> Result<Expr, MacroError> {
        let variables = self.extract_iter_vars(&[variable], "argument is not an identifier")?;
        Ok(self.expand_transform("transformList", range, variables, filter, value))
    }

    fn expand_transform(
        &mut self,
        function: &str,
        range: ExprId,
        variables: Vec<Str>,
        filter: Option<ExprId>,
        value: ExprId,
    ) -> Expr {
        let accumulator_ref = self.add_accumulator_ident();
        let (initial, step) = match function {
            "transformMap" => {
                let key = self.add_expr(Expr::Ident(variables[0].clone()));
                (Expr::Map(Vec::new()), self.add_call("cel.@mapInsert", [accumulator_ref, key, value]))
            }
            "transformMapEntry" => (Expr::Map(Vec::new()), self.add_call("cel.@mapInsert", [accumulator_ref, value])),
            _ => {
                let single_item_list = self.add_expr(Expr::List(vec![Item { value, is_optional: false }]));
                (Expr::List(Vec::new()), self.add_call("_+_", [accumulator_ref, single_item_list]))
            }
        };
        // Older releases share one accumulator node between the step and the result. This matters only if the
        // iteration variable shadows the accumulator in the step.
        let is_shared = variables == [ACCUMULATOR] && !self.env.has_capability(Capability::CelOwnResultNode);
        Expr::Comprehension(Box::new(Comprehension {
            iter_range: range,
            iter_vars: variables,
            accu_var: ACCUMULATOR.into(),
            accu_init: self.add_expr(initial),
            loop_condition: self.add_literal(Literal::Bool(true)),
            loop_step: self.add_filtered_step(filter, step),
            result: if is_shared { self.ast.copy_subtree(accumulator_ref) } else { self.add_accumulator_ident() },
        }))
    }

    fn expand_opt_map(
        &mut self,
        function: &str,
        target: ExprId,
        variable: ExprId,
        value: ExprId,
    ) -> Result<Expr, MacroError> {
        let Some(name) = self.ast.get_ident(variable).cloned() else {
            return Err((variable, format!("{function}() variable name must be a simple identifier")));
        };
        if self.ast.node_count() > MAX_NODES {
            return Err((variable, TOO_COMPLEX_MESSAGE.into()));
        }
        let copy = self.ast.copy_subtree(target);
        let (has_value, inner) = (self.add_member_call("hasValue", [target]), self.add_member_call("value", [copy]));
        let bound = self.create_binding(name, inner, value);
        let bound = self.add_expr(bound);
        let some = if function == "optMap" { self.add_call("optional.of", [bound]) } else { bound };
        let args = vec![has_value, some, self.add_call("optional.none", [])];
        Ok(Expr::Call { function: "_?_:_".into(), is_method: false, args })
    }

    fn expand_sort_by(&mut self, target: ExprId, variable: ExprId, key: ExprId) -> Result<Expr, MacroError> {
        if let Expr::Invalid | Expr::Literal(_) | Expr::Map(_) | Expr::Message { .. } = self.ast[target].expr {
            let message = "sortBy can only be applied to a list, identifier, comprehension, call or select expression";
            return Err((target, message.into()));
        }
        let name = Str::from("@__sortBy_input__");
        let [list, range] = [(); 2].map(|()| self.add_expr(Expr::Ident(name.clone())));
        let keys = self.expand_map(range, variable, None, key)?;
        let keys = self.add_expr(keys);
        let sorted = self.add_member_call("@sortByAssociatedKeys", [list, keys]);
        Ok(self.create_binding(name, target, sorted))
    }

    /// Returns a comprehension over an empty list that binds `name` to `initial` within `result`.
    fn create_binding(&mut self, name: Str, initial: ExprId, result: ExprId) -> Expr {
        Expr::Comprehension(Box::new(Comprehension {
            iter_range: self.add_expr(Expr::List(Vec::new())),
            iter_vars: Vec::new(),
            accu_init: initial,
            loop_condition: self.add_literal(Literal::Bool(false)),
            loop_step: self.add_expr(Expr::Ident(name.clone())),
            accu_var: name,
            result,
        }))
    }

    fn add_filtered_step(&mut self, filter: Option<ExprId>, step: ExprId) -> ExprId {
        let Some(filter) = filter else { return step };
        let unchanged = self.add_accumulator_ident();
        self.add_call("_?_:_", [filter, step, unchanged])
    }

    fn add_accumulator_ident(&mut self) -> ExprId {
        self.add_expr(Expr::Ident(ACCUMULATOR.into()))
    }

    fn add_literal(&mut self, literal: Literal) -> ExprId {
        self.add_expr(Expr::Literal(literal))
    }

    fn add_call<const N: usize>(&mut self, function: &str, args: [ExprId; N]) -> ExprId {
        self.add_expr(Expr::Call { function: function.into(), is_method: false, args: args.into() })
    }

    fn add_member_call<const N: usize>(&mut self, function: &str, args: [ExprId; N]) -> ExprId {
        self.add_expr(Expr::Call { function: function.into(), is_method: true, args: args.into() })
    }

    fn add_expr(&mut self, expr: Expr) -> ExprId {
        self.ast.add_node(Some(self.offset), expr)
    }
}
