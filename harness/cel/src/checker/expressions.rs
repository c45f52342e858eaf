//! Checks each kind of expression except calls.

use std::fmt::Display;
use std::sync::Arc;

use crdmatrix_core::{Capability, Str};

use super::unify::{Unifier, most_general};
use super::{names, validators};
use crate::env::Env;
use crate::env::decl_type::DeclType;
use crate::env::declarations::VariableDecl;
use crate::env::types::{ObjectFields, ObjectType, SimpleType, Type};
use crate::escape::is_reserved;
use crate::issues::{IssueCollector, IssueKind, TOO_COMPLEX_MESSAGE};
use crate::library::Callee;
use crate::messages::WellKnownType;
use crate::parser::{ACCUMULATOR, Ast, Comprehension, Entry, Expr, ExprId, Item, LEGACY_ACCUMULATOR, Literal};

/// An AST with resolved identifiers, and the type and overloads of each node.
pub struct CheckedAst<'s> {
    pub ast: Arc<Ast>,
    pub types: Vec<Type<'s>>,
    pub callees: Vec<Option<Callee>>,
    /// In order of first use.
    pub referenced_variables: Vec<&'s VariableDecl>,
}

pub(super) struct Checker<'a, 's> {
    pub(super) ast: &'a Ast,
    pub(super) env: Env<'s>,
    /// The variables in scope, innermost last.
    variables: Vec<(&'a str, Type<'s>)>,
    pub(super) unifier: Unifier<'s>,
    pub(super) types: Vec<Type<'s>>,
    pub(super) callees: Vec<Option<Callee>>,
    /// Replacements for nodes that the parser cannot resolve, such as qualified names. Applied after checking.
    pub(super) rewrites: Vec<(ExprId, Expr)>,
    referenced_variables: Vec<&'s VariableDecl>,
    issues: IssueCollector,
}

pub fn check<'s>(mut ast: Arc<Ast>, env: Env<'s>) -> Result<CheckedAst<'s>, IssueCollector> {
    let mut checker = Checker {
        ast: &ast,
        env,
        variables: env
            .variables
            .iter()
            .map(|variable| (variable.name.as_str(), variable.cel_type.to_checker_type()))
            .collect(),
        unifier: Unifier::default(),
        types: vec![Type::Error; ast.node_count()],
        callees: vec![None; ast.node_count()],
        rewrites: Vec::new(),
        referenced_variables: Vec::new(),
        issues: IssueCollector::default(),
    };
    checker.check_expr(ast.root);
    let Checker { unifier, mut types, callees, rewrites, referenced_variables, mut issues, .. } = checker;
    types.iter_mut().for_each(|node_type| *node_type = unifier.substitute_or_dyn(node_type));
    if unifier.is_step_limit_exceeded() {
        issues = IssueCollector::default();
        issues.report_error(None, TOO_COMPLEX_MESSAGE);
    }
    rewrites.into_iter().for_each(|(id, expr)| Arc::make_mut(&mut ast)[id].expr = expr);
    let checked = CheckedAst { ast, types, callees, referenced_variables };
    if issues.is_empty() {
        issues = validators::validate_ast(&checked, env);
    }
    if issues.is_empty() { Ok(checked) } else { Err(issues) }
}

impl<'a, 's> Checker<'a, 's> {
    pub(super) fn check_expr(&mut self, id: ExprId) -> Type<'s> {
        let node = &self.ast[id];
        let mut node_type = match &node.expr {
            Expr::Invalid => Type::Error,
            Expr::Literal(literal) => Type::Simple(get_literal_type(literal)),
            Expr::Ident(name) => {
                self.check_ident(id, name).unwrap_or_else(|| self.report_undeclared_reference(id, name))
            }
            Expr::Select { operand, field } => names::to_qualified_type_name(self.ast, id)
                .or_else(|| names::find_qualified_variable(self.ast, *operand, field, self.env).map(String::from))
                .and_then(|name| self.check_ident(id, &name))
                .unwrap_or_else(|| self.check_select(id, *operand, field, false)),
            Expr::OptionalSelect { operand, field } => self.check_select(id, *operand, field, true),
            Expr::Has { operand, field } => {
                self.check_select(id, *operand, field, false);
                Type::BOOL
            }
            Expr::Call { function, is_method, args } => self.check_call(id, function, *is_method, args),
            Expr::List(items) => self.check_list(items),
            Expr::Map(entries) => self.check_map(entries),
            Expr::Message { name, fields } => match WellKnownType::from_name(name.trim_start_matches('.')) {
                Some(message) => {
                    self.check_initializers(fields, |name| Some(message.find_field_type(name)?.to_cel_type()));
                    message.to_cel_type()
                }
                None => match names::find_constructible_type(name.trim_start_matches('.'), self.env) {
                    Some(Type::Object(object)) => {
                        let env = self.env;
                        self.check_initializers(fields, |name| find_field_type(&object, name, env));
                        Type::Object(object)
                    }
                    _ => self.check_unknown_message(id, name, fields),
                },
            },
            Expr::Comprehension(comprehension) => self.check_comprehension(comprehension),
        };
        // Older releases check the same node twice, and its second set of type variables conflicts with the first.
        if let Some(original) = node.original
            && self.types[original] != node_type
            && !self.env.has_capability(Capability::CelOptMapBinding)
        {
            self.report_error(id, "incompatible type already exists for expression");
            node_type = self.types[original].clone();
        }
        self.types[id] = node_type.clone();
        node_type
    }

    fn check_ident(&mut self, id: ExprId, source_name: &str) -> Option<Type<'s>> {
        let mut name = source_name.strip_prefix('.').unwrap_or(source_name);
        let find_innermost = |name| self.variables.iter().rposition(|variable| variable.0 == name);
        if name == LEGACY_ACCUMULATOR
            && find_innermost(ACCUMULATOR) > find_innermost(name)
            && !self.env.has_capability(Capability::CelHiddenAccumulator)
        {
            name = ACCUMULATOR;
        }
        let (globals, locals) = self.variables.split_at(self.env.variables.len());
        let first_segment = name.split('.').next().unwrap_or(name);
        let skips_locals = first_segment != source_name
            && name != ACCUMULATOR
            && locals.iter().any(|local| local.0 == first_segment)
            && self.env.has_capability(Capability::CelScopedNames);
        if skips_locals && name == source_name {
            return None;
        }
        let scope = if skips_locals { globals } else { &self.variables };
        let variable = scope.iter().rfind(|variable| variable.0 == name).map(|variable| variable.1.clone());
        let ident_type = variable.or_else(|| names::find_global_ident(name, self.env))?;
        if let Some(declared) = self.env.find_variable(name)
            && !self.referenced_variables.iter().any(|referenced| referenced.name == name)
        {
            self.referenced_variables.push(declared);
        }
        // The leading dot remains, so that the planner skips the local variable too.
        let name = if skips_locals { source_name } else { name };
        if self.ast.get_ident(id).is_none_or(|parsed| parsed != name) {
            self.rewrites.push((id, Expr::Ident(name.into())));
        }
        Some(ident_type)
    }

    fn check_select(&mut self, id: ExprId, operand: ExprId, field: &str, is_optional: bool) -> Type<'s> {
        let operand = self.check_expr(operand);
        let (target, is_optional) = match self.unifier.substitute(&operand) {
            Type::Optional(inner) => (inner.as_ref().clone(), true),
            target => (target, is_optional),
        };
        let field_type = match &target {
            Type::Map(pair) => pair[1].clone(),
            Type::Object(object) => self.check_field(id, object, field),
            Type::Simple(simple) if simple.is_message() => {
                self.report_failed_resolution(self.ast[id].offset, simple.name())
            }
            Type::Dyn | Type::Any | Type::Error | Type::Variable(_) => {
                self.unifier.is_assignable(&Type::Dyn, &target);
                Type::Dyn
            }
            _ => {
                self.report_error(
                    id,
                    format_args!("type '{}' does not support field selection", target.display(self.env)),
                );
                Type::Dyn
            }
        };
        if is_optional { field_type.into_optional() } else { field_type }
    }

    fn check_field(&mut self, id: ExprId, object: &ObjectType<'s>, field: &str) -> Type<'s> {
        find_field_type(object, field, self.env).unwrap_or_else(|| {
            self.issues.report_undefined_field(self.ast[id].offset, field);
            Type::Error
        })
    }

    fn check_list(&mut self, items: &[Item]) -> Type<'s> {
        let joined = items.iter().fold(None, |previous, &item| {
            let item_type = self.check_item(item);
            Some(self.join_types(previous, item_type))
        });
        joined.unwrap_or_else(|| self.unifier.new_type_variable()).into_list()
    }

    fn check_map(&mut self, entries: &[Entry]) -> Type<'s> {
        let (mut key_type, mut value_type) = (None, None);
        for entry in entries {
            let key = self.check_expr(entry.key);
            key_type = Some(self.join_types(key_type, key));
            let value = self.check_item(entry.item);
            value_type = Some(self.join_types(value_type, value));
        }
        let [key_type, value_type] =
            [key_type, value_type].map(|joined| joined.unwrap_or_else(|| self.unifier.new_type_variable()));
        Type::new_map(key_type, value_type)
    }

    fn check_item(&mut self, item: Item) -> Type<'s> {
        match self.check_expr(item.value) {
            Type::Optional(inner) if item.is_optional => inner.as_ref().clone(),
            actual => {
                if item.is_optional && !matches!(actual, Type::Dyn | Type::Any) {
                    self.report_type_mismatch(item.value, &actual.clone().into_optional(), &actual);
                }
                actual
            }
        }
    }

    fn join_types(&mut self, previous: Option<Type<'s>>, next: Type<'s>) -> Type<'s> {
        match previous {
            None => next,
            Some(previous) if self.unifier.is_assignable(&previous, &next) => most_general(&previous, &next).clone(),
            Some(_) => Type::Dyn,
        }
    }

    fn check_initializers(&mut self, fields: &[(Str, usize, Item)], find_type: impl Fn(&str) -> Option<Type<'s>>) {
        for (name, colon_offset, item) in fields {
            let actual = self.check_item(*item);
            match find_type(name) {
                None => self.issues.report_undefined_field(Some(*colon_offset), name),
                Some(expected) if self.unifier.is_assignable(&expected, &actual) => {}
                Some(expected) => {
                    let [expected, actual] = [&expected, &actual].map(|cel_type| cel_type.display(self.env));
                    let types = format_args!("is '{expected}' but provided type is '{actual}'");
                    self.issues.report_issue(
                        IssueKind::TypeMismatch,
                        Some(*colon_offset),
                        format_args!("expected type of field '{name}' {types}"),
                    );
                }
            }
        }
    }

    fn check_unknown_message(&mut self, id: ExprId, source_name: &str, fields: &[(Str, usize, Item)]) -> Type<'s> {
        let name = source_name.trim_start_matches('.');
        let ident_type = if self.env.has_capability(Capability::CelScopedNames) {
            names::find_global_ident(name, self.env).filter(|ident_type| matches!(ident_type, Type::Meta(_)))
        } else {
            self.check_ident(id, source_name)
        };
        let Some(ident_type) = ident_type else {
            return self.report_undeclared_reference(id, source_name);
        };
        match &ident_type {
            Type::Meta(inner) => {
                self.report_error(id, format_args!("'{}' is not a message type", inner.name(self.env)))
            }
            _ => self.report_error(id, format_args!("'{}' is not a type", ident_type.name(self.env))),
        };
        for (field, colon_offset, item) in fields {
            self.check_item(*item);
            if names::find_global_ident(source_name, self.env).is_some() {
                self.issues.report_undefined_field(Some(*colon_offset), field);
            } else {
                self.report_failed_resolution(Some(*colon_offset), source_name);
            }
        }
        Type::Error
    }

    fn check_comprehension(&mut self, comprehension: &'a Comprehension) -> Type<'s> {
        let (range, accumulator) =
            (self.check_expr(comprehension.iter_range), self.check_expr(comprehension.accu_init));
        let range = self.unifier.substitute(&range);
        let variable_types = match &range {
            Type::List(item) if comprehension.iter_vars.len() == 2 => {
                [Type::Simple(SimpleType::Int), item.as_ref().clone()]
            }
            Type::List(item) => [item.as_ref().clone(), Type::Error],
            Type::Map(pair) => pair.as_ref().clone(),
            Type::Dyn | Type::Any | Type::Error | Type::Variable(_) => {
                self.unifier.is_assignable(&Type::Dyn, &range);
                [Type::Dyn, Type::Dyn]
            }
            _ => {
                let range = range.display(self.env);
                let requirement = "(must be list, map, or dynamic)";
                let message =
                    format_args!("expression of type '{range}' cannot be range of a comprehension {requirement}");
                [self.report_error(comprehension.iter_range, message), Type::Error]
            }
        };
        let outer_scope_length = self.variables.len();
        self.variables.push((&comprehension.accu_var, accumulator.clone()));
        self.variables.extend(comprehension.iter_vars.iter().map(Str::as_str).zip(variable_types));
        for (expr_id, expected) in [(comprehension.loop_condition, Type::BOOL), (comprehension.loop_step, accumulator)]
        {
            let actual = self.check_expr(expr_id);
            if !self.unifier.is_assignable(&expected, &actual) {
                self.report_type_mismatch(expr_id, &expected, &actual);
            }
        }
        self.variables.truncate(outer_scope_length + 1);
        let result = self.check_expr(comprehension.result);
        self.variables.truncate(outer_scope_length);
        self.unifier.substitute(&result)
    }

    pub(super) fn report_undeclared_reference(&mut self, id: ExprId, name: &str) -> Type<'s> {
        let kind = IssueKind::UndeclaredReference(name.into());
        self.report_issue(kind, id, format_args!("undeclared reference to '{name}' (in container '')"))
    }

    fn report_failed_resolution(&mut self, offset: Option<usize>, name: &str) -> Type<'s> {
        self.issues.report_error(offset, format_args!("unexpected failed resolution of '{name}'"));
        Type::Error
    }

    pub(super) fn report_type_mismatch(&mut self, id: ExprId, expected: &Type, actual: &Type) {
        self.report_issue(IssueKind::TypeMismatch, id, format_type_mismatch(expected, actual, self.env));
    }

    fn report_error(&mut self, id: ExprId, message: impl Display) -> Type<'s> {
        self.report_issue(IssueKind::Other, id, message)
    }

    pub(super) fn report_issue(&mut self, kind: IssueKind, id: ExprId, message: impl Display) -> Type<'s> {
        self.issues.report_issue(kind, self.ast[id].offset, message);
        Type::Error
    }
}

fn find_field_type<'s>(object: &ObjectType<'s>, field: &str, env: Env) -> Option<Type<'s>> {
    match object.fields {
        ObjectFields::Any => Some(Type::Dyn),
        ObjectFields::Declared(fields) => {
            Some(fields.iter().rfind(|declared| declared.name == field)?.cel_type.to_checker_type())
        }
        ObjectFields::Schema(decl_type) => {
            let reserved = is_reserved(field).then(|| format!("__{field}__"));
            let escaped = reserved.as_deref().unwrap_or(field);
            let is_allowed = |_: &DeclType| reserved.is_none() || env.has_capability(Capability::CelReservedWordFields);
            let decl_type = decl_type.find_field(escaped).filter(is_allowed)?;
            Some(Type::from_decl_type(decl_type, &|| [&object.name, ".", escaped].concat()))
        }
    }
}

pub(super) fn format_type_mismatch(expected: &Type, actual: &Type, env: Env) -> String {
    format!("expected type '{}' but found '{}'", expected.display(env), actual.display(env))
}

fn get_literal_type(literal: &Literal) -> SimpleType {
    match literal {
        Literal::Null => SimpleType::Null,
        Literal::Bool(_) => SimpleType::Bool,
        Literal::Int(_) => SimpleType::Int,
        Literal::Uint(_) => SimpleType::Uint,
        Literal::Double(_) => SimpleType::Double,
        Literal::String(_) => SimpleType::String,
        Literal::Bytes(_) => SimpleType::Bytes,
    }
}
