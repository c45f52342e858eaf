//! Overload resolution for function calls.

use super::Checker;
use super::unify::Unifier;
use crate::env::types::Type;
use crate::issues::IssueKind;
use crate::library::{self, Callee, FunctionDecl, TypePattern};
use crate::parser::{Expr, ExprId};

impl<'s> Checker<'_, 's> {
    pub(super) fn check_call(&mut self, id: ExprId, name: &str, is_method: bool, args: &[ExprId]) -> Type<'s> {
        let (target, explicit_args) = args.split_at(usize::from(is_method));
        explicit_args.iter().for_each(|&arg| drop(self.check_expr(arg)));
        if let Some(&target) = target.first() {
            let namespace = self.ast.get_ident(target).map(|name| name.trim_start_matches('.'));
            if let Some(function) =
                namespace.and_then(|namespace| library::find_available_function(namespace, name, self.env))
            {
                let call =
                    Expr::Call { function: function.name.into(), is_method: false, args: explicit_args.to_vec() };
                self.rewrites.push((id, call));
                return self.resolve_overload(id, function, false, explicit_args);
            }
            self.check_expr(target);
        }
        let (namespace, local) = name.split_once('.').unwrap_or(("", name));
        match library::find_available_function(namespace, local, self.env) {
            Some(function) if matches!(function.name, "_&&_" | "_||_") => {
                self.check_logical_operator(id, function, args)
            }
            Some(function) => self.resolve_overload(id, function, is_method, args),
            None => self.report_undeclared_reference(id, name),
        }
    }

    fn check_logical_operator(&mut self, id: ExprId, function: &'static FunctionDecl, args: &[ExprId]) -> Type<'s> {
        self.callees[id] = Some(Callee { function, overload_mask: 1 });
        let mut result = Type::BOOL;
        for &arg in args {
            let actual = self.types[arg].clone();
            if !self.unifier.is_assignable(&actual, &Type::BOOL) {
                self.report_type_mismatch(arg, &Type::BOOL, &actual);
                result = Type::Error;
            }
        }
        result
    }

    fn resolve_overload(
        &mut self,
        id: ExprId,
        function: &'static FunctionDecl,
        is_method: bool,
        args: &[ExprId],
    ) -> Type<'s> {
        let (mut overload_mask, mut result) = (0, None);
        for (index, overload) in
            function.overloads.iter().enumerate().filter(|(_, overload)| overload.is_method == is_method)
        {
            let mut variables = [None, None];
            overload
                .parameters
                .iter()
                .chain([&overload.result])
                .for_each(|pattern| declare_type_variables(pattern, &mut variables, &mut self.unifier));
            let is_match = self.unifier.run_transaction(|unifier| {
                let mut pairs = args.iter().zip(&overload.parameters);
                args.len() == overload.parameters.len()
                    && pairs.all(|(&arg, pattern)| {
                        unifier.unify(&self.types[arg], &instantiate_pattern(pattern, &variables))
                    })
                    && overload.is_available(self.env)
            });
            if is_match {
                overload_mask |= 1 << index;
                let overload_result = self.unifier.substitute(&instantiate_pattern(&overload.result, &variables));
                result = Some(if result.is_none_or(|previous| previous == overload_result) {
                    overload_result
                } else {
                    Type::Dyn
                });
            }
        }
        self.callees[id] = Some(Callee { function, overload_mask });
        result.unwrap_or_else(|| self.report_no_matching_overload(id, function.name, is_method, args))
    }

    fn report_no_matching_overload(&mut self, id: ExprId, name: &str, is_method: bool, args: &[ExprId]) -> Type<'s> {
        let format_arg_type =
            |&arg: &ExprId| self.unifier.substitute_or_dyn(&self.types[arg]).display(self.env).to_string();
        let mut types: Vec<_> = args.iter().map(format_arg_type).collect();
        let target = if is_method { types.remove(0) + "." } else { String::new() };
        self.report_issue(
            IssueKind::NoMatchingOverload(name.into()),
            id,
            format_args!("found no matching overload for '{name}' applied to '{target}({})'", types.join(", ")),
        )
    }
}

/// The type variables bound to [`TypePattern::A`] and [`TypePattern::B`] in one call.
type TypeVariables<'s> = [Option<Type<'s>>; 2];

fn declare_type_variables<'s>(pattern: &TypePattern, variables: &mut TypeVariables<'s>, unifier: &mut Unifier<'s>) {
    match pattern {
        TypePattern::A | TypePattern::B => {
            variables[usize::from(matches!(pattern, TypePattern::B))]
                .get_or_insert_with(|| unifier.new_type_variable());
        }
        TypePattern::List(inner) | TypePattern::Optional(inner) | TypePattern::Meta(inner) => {
            declare_type_variables(inner, variables, unifier)
        }
        TypePattern::Map(key, value) => {
            [key, value].into_iter().for_each(|inner| declare_type_variables(inner, variables, unifier))
        }
        TypePattern::Dyn | TypePattern::Simple(_) => {}
    }
}

fn instantiate_pattern<'s>(pattern: &TypePattern, variables: &TypeVariables<'s>) -> Type<'s> {
    match pattern {
        TypePattern::Dyn => Type::Dyn,
        TypePattern::A | TypePattern::B => {
            variables[usize::from(matches!(pattern, TypePattern::B))].clone().unwrap_or(Type::Dyn)
        }
        TypePattern::Simple(simple) => Type::Simple(*simple),
        TypePattern::List(item) => instantiate_pattern(item, variables).into_list(),
        TypePattern::Map(key, value) => {
            Type::new_map(instantiate_pattern(key, variables), instantiate_pattern(value, variables))
        }
        TypePattern::Optional(value) => instantiate_pattern(value, variables).into_optional(),
        TypePattern::Meta(inner) => instantiate_pattern(inner, variables).into_meta(),
    }
}
