//! Collects the names and constants of an expression. This analysis needs no schema.

use crdmatrix_core::{CapabilityTracker, Str};

use crate::env::Env;
use crate::env::declarations::OLD_SELF_VARIABLE;
use crate::escape::unescape;
use crate::parser::{Ast, Expr, ExprId, Literal, parse};

/// The names and constants in an expression, in order of occurrence and with repetitions.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Terms {
    /// The selected or tested fields of any value, unescaped.
    pub fields: Vec<Str>,
    /// The string literals.
    pub strings: Vec<Str>,
    /// The numeric literals.
    pub numbers: Vec<f64>,
    /// Whether the expression names `oldSelf`.
    pub has_old_self: bool,
}

impl Terms {
    /// Adds the terms of the expression `source`, or none if it does not parse.
    pub fn add_expression(&mut self, source: &str, capabilities: &CapabilityTracker) {
        if let Ok(ast) = parse(source, Env::for_stored_expressions(capabilities)) {
            self.visit_expr(&ast, ast.root);
        }
    }

    fn visit_expr(&mut self, ast: &Ast, id: ExprId) {
        let expr = &ast[id].expr;
        expr.for_each_child(|child| self.visit_expr(ast, child));
        match expr {
            Expr::Ident(name) => self.has_old_self |= name == OLD_SELF_VARIABLE,
            Expr::Select { field, .. } | Expr::OptionalSelect { field, .. } | Expr::Has { field, .. } => {
                self.fields.push(unescape(field).map_or_else(|| field.clone(), |name| Str::from(&*name)));
            }
            Expr::Literal(Literal::String(text)) => self.strings.push(text.clone()),
            Expr::Literal(Literal::Int(number)) => self.numbers.push(*number as f64),
            Expr::Literal(Literal::Uint(number)) => self.numbers.push(*number as f64),
            Expr::Literal(Literal::Double(number)) => self.numbers.push(*number),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crdmatrix_core::Release;

    use super::*;

    #[test]
    fn collects_fields_and_literals() {
        let (mut terms, capabilities) = (Terms::default(), Release::all().last().unwrap().track_capabilities());
        terms.add_expression("has(self.a.__in__) && oldSelf.?b.orValue('x').size() > 2", &capabilities);
        terms.add_expression("self.unparsed +", &capabilities);
        let expected = Terms {
            fields: vec!["a".into(), "in".into(), "b".into()],
            strings: vec!["x".into()],
            numbers: vec![2.0],
            has_old_self: true,
        };
        assert_eq!(terms, expected);
    }
}
