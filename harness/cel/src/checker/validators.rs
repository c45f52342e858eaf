//! AST validators, which check literals after type checking.

use crdmatrix_core::Capability;
use crdmatrix_core::go::regexp::Regexp;

use super::{CheckedAst, format_type_mismatch};
use crate::env::Env;
use crate::env::types::{SimpleType, Type};
use crate::issues::{IssueCollector, IssueKind, PANIC_MESSAGE_PREFIX};
use crate::library::CallContext;
use crate::library::formatting::{FormatClause, interpolate_template};
use crate::parser::{Expr, ExprId, Item, Literal};

struct Validator<'a, 's> {
    checked: &'a CheckedAst<'s>,
    env: Env<'a>,
    issues: IssueCollector,
    /// Deferred `format` calls. The API server validates them last, which orders errors at the same offset.
    format_calls: Vec<[ExprId; 3]>,
}

/// The position of a list or map relative to a `format` call, whose arguments may have mixed types.
#[derive(Clone, Copy, PartialEq)]
enum FormatContext {
    Outside,
    /// An argument of `format`, or an element of a list or map literal in one.
    Argument,
    /// Any other descendant of a `format` call.
    Descendant,
}

pub fn validate_ast(checked: &CheckedAst, env: Env) -> IssueCollector {
    let mut validator = Validator { checked, env, issues: IssueCollector::default(), format_calls: Vec::new() };
    validator.visit_expr(checked.ast.root, FormatContext::Outside);
    for [call, template, arguments] in std::mem::take(&mut validator.format_calls) {
        validator.validate_format_call(call, template, arguments);
    }
    validator.issues
}

impl Validator<'_, '_> {
    fn visit_expr(&mut self, id: ExprId, context: FormatContext) {
        let expr = &self.checked.ast[id].expr;
        let child_context = match expr {
            Expr::Call { function, .. } if function == "format" => FormatContext::Argument,
            Expr::List(_) | Expr::Map(_) => context,
            _ if context == FormatContext::Outside => context,
            _ => FormatContext::Descendant,
        };
        expr.for_each_child(|child| self.visit_expr(child, child_context));
        match expr {
            Expr::Call { function, is_method, args } => self.validate_call(id, function, *is_method, args),
            Expr::List(items) => self.validate_homogeneous_literal(items.iter().copied(), 1, context),
            Expr::Map(entries) => {
                self.validate_homogeneous_literal(
                    entries.iter().map(|entry| Item { value: entry.key, is_optional: false }),
                    usize::MAX,
                    context,
                );
                self.validate_homogeneous_literal(entries.iter().map(|entry| entry.item), usize::MAX, context);
            }
            _ => {}
        }
    }

    fn validate_homogeneous_literal(
        &mut self,
        items: impl Iterator<Item = Item>,
        max_errors: usize,
        context: FormatContext,
    ) {
        let (checked, env) = (self.checked, self.env);
        let mut expected = None;
        let errors = items.filter_map(|item| {
            let actual = match (&checked.types[item.value], item.is_optional) {
                (actual, false) => actual,
                (Type::Optional(inner), true) => inner,
                _ => {
                    return Some((
                        IssueKind::ServerPanic,
                        item.value,
                        format!("{PANIC_MESSAGE_PREFIX} an optional element of type dyn"),
                    ));
                }
            };
            let expected = *expected.get_or_insert(actual);
            (actual != expected)
                .then(|| (IssueKind::TypeMismatch, item.value, format_type_mismatch(expected, actual, env)))
        });
        for (kind, id, message) in errors.take(if context == FormatContext::Argument { 0 } else { max_errors }) {
            if context == FormatContext::Outside || !env.has_capability(Capability::CelFormatValidator) {
                self.report_issue(kind, id, message);
            }
        }
    }

    fn validate_call(&mut self, id: ExprId, function: &str, is_method: bool, args: &[ExprId]) {
        let (ast, capabilities) = (&self.checked.ast, self.env.capabilities);
        let Some(&first_arg) = args.get(usize::from(is_method)) else { return };
        let is_invalid = match (function, ast.get_literal(first_arg), self.checked.callees[id]) {
            ("duration" | "timestamp", Some(literal), Some(callee)) => callee
                .invoke_overload(&mut CallContext { args: &mut [literal.into()], pattern: None, capabilities })
                .is_err(),
            ("matches", Some(Literal::String(pattern)), _) => Regexp::parse(pattern, capabilities).is_err(),
            ("format", ..) => return self.format_calls.push([id, args[0], first_arg]),
            _ => false,
        };
        if is_invalid && self.env.has_capability(Capability::CelLiteralValidators) {
            self.report_issue(IssueKind::Other, first_arg, format!("invalid {function} argument"));
        }
    }

    fn validate_format_call(&mut self, call_id: ExprId, template: ExprId, arguments: ExprId) {
        let ast = &self.checked.ast;
        if ast.get_literal(template).is_none()
            && self.env.has_capability(Capability::CelFormatValidator)
            && !self.env.has_capability(Capability::CelComputedFormat)
        {
            return self.report_issue(
                IssueKind::ServerPanic,
                call_id,
                format!("{PANIC_MESSAGE_PREFIX} a format string that is not a literal"),
            );
        }
        let (Some(Literal::String(template)), Expr::List(items)) = (ast.get_literal(template), &ast[arguments].expr)
        else {
            return;
        };
        let (mut invalid_id, mut used_count) = (call_id, 0);
        let result = interpolate_template(template, items.len(), |clause, index| {
            used_count += 1;
            self.find_unformattable_expr(clause, items[index].value).map_or(Ok(String::new()), |id| {
                invalid_id = id;
                Err(clause.create_type_error(self.checked.types[id].name(self.env)))
            })
        });
        let message = match result {
            Err(error) => error.to_string(),
            Ok(_) if used_count == items.len() => return,
            Ok(_) => {
                format!("too many arguments supplied to string.format (expected {used_count}, got {})", items.len())
            }
        };
        if self.env.has_capability(Capability::CelFormatValidator) {
            self.report_issue(IssueKind::Other, invalid_id, message);
        }
    }

    /// Returns the first subexpression of `id` whose type `clause` cannot format.
    fn find_unformattable_expr(&self, clause: FormatClause, id: ExprId) -> Option<ExprId> {
        use SimpleType::{BareType, Bool, Bytes, Double, Duration, Int, Null, String, Timestamp, Uint};
        let is_formattable = match (clause.verb, &self.checked.types[id]) {
            (_, Type::Dyn) | (b's', Type::List(_) | Type::Map(_) | Type::Meta(_)) => true,
            (verb, Type::Simple(simple)) => matches!(
                (verb, simple),
                (b's' | b'd' | b'b' | b'o' | b'x' | b'X', Int | Uint)
                    | (b's' | b'f' | b'e', Double | String)
                    | (b's' | b'b', Bool)
                    | (b's' | b'x' | b'X', String | Bytes)
                    | (b's', Timestamp | Duration | Null | BareType)
            ),
            _ => false,
        };
        let (expr, mut invalid_id) = (&self.checked.ast[id].expr, (!is_formattable).then_some(id));
        if let Expr::List(_) | Expr::Map(_) = expr {
            expr.for_each_child(|child| {
                invalid_id = invalid_id.or_else(|| self.find_unformattable_expr(clause, child))
            });
        }
        invalid_id
    }

    fn report_issue(&mut self, kind: IssueKind, id: ExprId, message: String) {
        self.issues.report_issue(kind, self.checked.ast[id].offset, message);
    }
}
