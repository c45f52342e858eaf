//! Finds the fields that an expression selects or tests for presence. This analysis needs no schema.

use crdmatrix_core::{CapabilityTracker, Str};

use crate::env::Env;
use crate::env::declarations::{OLD_SELF_VARIABLE, SELF_VARIABLE};
use crate::escape::unescape;
use crate::parser::{Ast, Expr, ExprId, Literal, parse};

/// The field accesses of an expression.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct FieldAccesses {
    /// The selections that fail if their field is absent.
    pub selected: Vec<FieldSelection>,
    /// The properties tested with `has()` or selected with `.?`.
    pub tested: Vec<Str>,
}

/// One field selection.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldSelection {
    /// Whether the selection starts from `oldSelf`.
    pub is_old_self: bool,
    /// The property path from `self` to the field's parent object; `None` denotes a list item or map value.
    pub parent_path: Vec<Option<Str>>,
    /// The property's name, unescaped.
    pub field: Str,
    /// The byte offset of the dot before the field.
    pub offset: usize,
}

/// Whether a value is under `oldSelf`, and its property path.
type ValuePath = (bool, Vec<Option<Str>>);

impl FieldAccesses {
    /// Collects the field accesses of `source`. The result is empty if `source` does not parse.
    pub fn from_source(source: &str, capabilities: &CapabilityTracker) -> Self {
        let Ok(ast) = parse(source, Env::for_stored_expressions(capabilities)) else {
            return Self::default();
        };
        let mut collector = AccessCollector { ast: &ast, variables: Vec::new(), accesses: Self::default() };
        collector.visit_expr(ast.root);
        collector.accesses
    }
}

struct AccessCollector<'a> {
    ast: &'a Ast,
    variables: Vec<(&'a Str, Option<ValuePath>)>,
    accesses: FieldAccesses,
}

impl AccessCollector<'_> {
    /// Records the field accesses under node `id`, and returns the path of the value that it denotes, if any.
    fn visit_expr(&mut self, id: ExprId) -> Option<ValuePath> {
        let ast = self.ast;
        let to_property_name = |field: &Str| unescape(field).map_or_else(|| field.clone(), |name| Str::from(&*name));
        match &ast[id].expr {
            Expr::Ident(name) => match self.variables.iter().rfind(|(variable, _)| *variable == name) {
                Some((_, path)) => path.clone(),
                None => (name == SELF_VARIABLE || name == OLD_SELF_VARIABLE)
                    .then(|| (name == OLD_SELF_VARIABLE, Vec::new())),
            },
            Expr::Select { operand, field } => {
                let ((is_old_self, parent_path), field) = (self.visit_expr(*operand)?, to_property_name(field));
                let selection = FieldSelection {
                    is_old_self,
                    parent_path: parent_path.clone(),
                    field: field.clone(),
                    offset: ast[id].offset?,
                };
                self.accesses.selected.push(selection);
                Some(append_segment((is_old_self, parent_path), Some(field)))
            }
            Expr::Has { operand, field } | Expr::OptionalSelect { operand, field } => {
                self.visit_expr(*operand);
                self.accesses.tested.push(to_property_name(field));
                None
            }
            Expr::Call { function, args, .. } if function == "_[_]" => {
                let (collection, key) = (self.visit_expr(*args.first()?), *args.get(1)?);
                self.visit_expr(key);
                let is_field = matches!(ast.get_literal(key), Some(Literal::String(_)));
                collection.filter(|_| !is_field).map(|path| append_segment(path, None))
            }
            Expr::Comprehension(comprehension) => {
                let (element, outer_scope_length) = (
                    self.visit_expr(comprehension.iter_range).map(|path| append_segment(path, None)),
                    self.variables.len(),
                );
                self.visit_expr(comprehension.accu_init);
                self.variables.extend(
                    comprehension.iter_vars.iter().rev().zip([element, None]).chain([(&comprehension.accu_var, None)]),
                );
                for child in [comprehension.loop_condition, comprehension.loop_step, comprehension.result] {
                    self.visit_expr(child);
                }
                self.variables.truncate(outer_scope_length);
                None
            }
            other => {
                other.for_each_child(|child| drop(self.visit_expr(child)));
                None
            }
        }
    }
}

fn append_segment((is_old_self, mut path): ValuePath, segment: Option<Str>) -> ValuePath {
    path.push(segment);
    (is_old_self, path)
}

#[cfg(test)]
mod tests {
    use crdmatrix_core::Release;

    use super::*;

    #[test]
    fn tracks_selections_through_comprehensions_and_indices() {
        let source = "self.a.all(x, has(x.b) || x.__in__ == oldSelf.c[0].d) && self.?e.f.hasValue()";
        let accesses = FieldAccesses::from_source(source, &Release::all().last().unwrap().track_capabilities());
        let format_selection = |selection: &FieldSelection| {
            let path: Vec<_> = selection.parent_path.iter().map(|segment| segment.as_deref().unwrap_or("*")).collect();
            format!("{}{}:{}", if selection.is_old_self { "old " } else { "" }, path.join("."), selection.field)
        };
        assert_eq!(
            accesses.selected.iter().map(format_selection).collect::<Vec<_>>(),
            [":a", "a.*:in", "old :c", "old c.*:d"]
        );
        assert_eq!(accesses.tested, ["b", "e"]);
    }
}
