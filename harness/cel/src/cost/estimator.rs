//! Estimates the cost and size of each kind of expression except calls.

use crdmatrix_core::Capability;

use super::paths::{PathArena, PathSegment, PathSlice};
use super::size::{EntrySizeEstimate, SizeEstimate};
use crate::checker::CheckedAst;
use crate::env::Env;
use crate::env::types::{SimpleType, Type};
use crate::library::CostFormula;
use crate::parser::{ACCUMULATOR, Comprehension, Expr, ExprId, Literal};

/// Which sizes of computed values the estimator tracks. This differs between releases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum SizeModel {
    /// Only the result sizes of some functions.
    Calls,
    /// Also the size of a comprehension, which is that of its range.
    Ranges,
    /// Also sizes propagated through variables, `dyn()` and the entries of lists and maps.
    Tracked,
}

/// The schema path and size estimates of a node or variable.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct NodeEstimate {
    pub(super) path: PathSlice,
    pub(super) size: Option<SizeEstimate>,
    pub(super) entry_size: Option<EntrySizeEstimate>,
}

pub(super) struct Variable<'a> {
    name: &'a str,
    /// The list or map that the variable iterates over.
    range: ExprId,
    estimate: NodeEstimate,
}

pub(super) struct Estimator<'a, 's> {
    pub(super) checked: &'a CheckedAst<'s>,
    pub(super) env: Env<'a>,
    model: SizeModel,
    pub(super) estimates: Vec<NodeEstimate>,
    pub(super) paths: PathArena<'a>,
    /// Innermost last.
    pub(super) variables: Vec<Variable<'a>>,
    has_comprehensions: bool,
}

/// Returns the worst-case cost. Most expressions cost the same under every [`SizeModel`], and evaluating all models
/// is cheaper than compiling once per model.
pub fn estimate_cost(checked: &CheckedAst, env: Env) -> u64 {
    let (estimates, paths, variables) = Default::default();
    let mut estimator =
        Estimator { checked, env, model: SizeModel::Tracked, estimates, paths, variables, has_comprehensions: false };
    let (tracked, ranges) =
        (estimator.estimate_with_model(SizeModel::Tracked), estimator.estimate_with_model(SizeModel::Ranges));
    let calls = if estimator.has_comprehensions { estimator.estimate_with_model(SizeModel::Calls) } else { ranges };
    env.select_by_capability(
        Capability::CelTrackedSizes,
        tracked,
        env.select_by_capability(Capability::CelComprehensionSize, ranges, calls),
    )
}

pub(super) fn saturating_sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

impl<'a> Estimator<'a, '_> {
    fn estimate_with_model(&mut self, model: SizeModel) -> u64 {
        self.model = model;
        self.paths.clear();
        self.estimates.clear();
        self.estimates.resize(self.checked.ast.node_count(), NodeEstimate::default());
        self.estimate_expr(self.checked.ast.root)
    }

    pub(super) fn is_tracking_sizes(&self) -> bool {
        self.model == SizeModel::Tracked
    }

    pub(super) fn estimate_expr(&mut self, id: ExprId) -> u64 {
        match &self.checked.ast[id].expr {
            Expr::Invalid | Expr::Literal(_) => 0,
            Expr::Message { fields, .. } => {
                self.estimates[id].size =
                    (!self.env.has_capability(Capability::CelMessageSize)).then_some(SizeEstimate::fixed(0));
                fields.iter().fold(CostFormula::STRUCT_CREATE_BASE_COST, |total, (_, _, item)| {
                    saturating_sum([total, self.estimate_expr(item.value)])
                })
            }
            Expr::Ident(name) => {
                self.estimates[id].path = self.resolve_ident_path(name);
                1
            }
            Expr::Select { operand, field } => {
                let cost = self.estimate_expr(*operand);
                self.estimates[id].path = self.paths.append(self.estimates[*operand].path, PathSegment::Name(field));
                saturating_sum([cost, matches!(self.checked.types[*operand], Type::Map(_) | Type::Object(_)).into()])
            }
            Expr::OptionalSelect { operand, .. } => saturating_sum([self.estimate_expr(*operand), 1]),
            Expr::Has { operand, .. } => saturating_sum([
                self.estimate_expr(*operand),
                (!self.env.has_capability(Capability::CelFreePresenceTest)).into(),
            ]),
            Expr::Call { is_method, args, .. } => self.estimate_call(id, *is_method, args),
            Expr::List(items) => self.estimate_aggregate_literal(id, true, items.iter().map(|item| (None, item.value))),
            Expr::Map(entries) => self.estimate_aggregate_literal(
                id,
                false,
                entries.iter().map(|entry| (Some(entry.key), entry.item.value)),
            ),
            Expr::Comprehension(comprehension) => self.estimate_comprehension(id, comprehension),
        }
    }

    pub(super) fn find_variable(&self, name: &str) -> Option<&Variable<'a>> {
        self.variables.iter().rfind(|variable| variable.name == name)
    }

    fn find_tracked_variable(&self, id: ExprId) -> Option<&Variable<'a>> {
        self.find_variable(self.checked.ast.get_ident(id).filter(|_| self.is_tracking_sizes())?)
    }

    fn resolve_ident_path(&mut self, name: &'a str) -> PathSlice {
        match self.find_variable(name) {
            Some(variable) if self.is_tracking_sizes() => variable.estimate.path,
            Some(&Variable { range, .. }) => match self.checked.types[range] {
                Type::List(_) => self.paths.append(self.estimates[range].path, PathSegment::Elements),
                Type::Map(_) => self.paths.append(self.estimates[range].path, PathSegment::Keys),
                _ => PathSlice::default(),
            },
            None if name == ACCUMULATOR => PathSlice::default(),
            None => self.paths.append(PathSlice::default(), PathSegment::Name(name)),
        }
    }

    /// Returns the cost of a list or map literal, and records the sizes of its `entries`.
    fn estimate_aggregate_literal(
        &mut self,
        id: ExprId,
        is_list: bool,
        entries: impl Iterator<Item = (Option<ExprId>, ExprId)>,
    ) -> u64 {
        let mut cost = if is_list { CostFormula::LIST_CREATE_BASE_COST } else { CostFormula::MAP_CREATE_BASE_COST };
        let mut entry_size = None;
        for (key, value) in entries {
            cost = saturating_sum([cost, key.map_or(0, |key| self.estimate_expr(key)), self.estimate_expr(value)]);
            if self.is_tracking_sizes() {
                let keys = key.map_or(SizeEstimate::fixed(1), |key| self.compute_size(key));
                let entry = EntrySizeEstimate { is_list, keys, values: self.compute_size(value) };
                entry_size = Some(entry_size.map_or(entry, |previous| entry.union(previous)));
            }
        }
        let empty =
            EntrySizeEstimate { is_list, keys: SizeEstimate::fixed(is_list.into()), values: SizeEstimate::fixed(0) };
        self.estimates[id].entry_size = self.is_tracking_sizes().then_some(entry_size.unwrap_or(empty));
        cost
    }

    fn estimate_comprehension(&mut self, id: ExprId, comprehension: &'a Comprehension) -> u64 {
        self.has_comprehensions = true;
        let (setup_cost, outer_scope_length) = (
            saturating_sum([self.estimate_expr(comprehension.iter_range), self.estimate_expr(comprehension.accu_init)]),
            self.variables.len(),
        );
        if self.is_tracking_sizes() {
            let (size, entry_size) =
                (self.compute_known_size(comprehension.accu_init), self.get_entry_size(comprehension.accu_init));
            let estimate = NodeEstimate { path: self.estimates[comprehension.accu_init].path, size, entry_size };
            self.variables.push(Variable { name: &comprehension.accu_var, range: comprehension.iter_range, estimate });
        }
        let result_scope_length = self.variables.len();
        self.declare_variables(comprehension);
        let iteration_cost = if comprehension.iter_vars.is_empty() {
            0
        } else {
            saturating_sum([
                self.estimate_expr(comprehension.loop_condition),
                self.estimate_expr(comprehension.loop_step),
            ])
        };
        self.variables.truncate(result_scope_length);
        let result_cost = self.estimate_expr(comprehension.result);
        self.variables.truncate(outer_scope_length);
        let range_size = self.compute_size(comprehension.iter_range);
        (self.estimates[id].size, self.estimates[id].entry_size) =
            match (self.model, &self.checked.ast[comprehension.accu_init].expr) {
                (SizeModel::Calls, _) => (None, None),
                (SizeModel::Ranges, _) => (Some(range_size), None),
                _ if comprehension.iter_vars.is_empty() => {
                    (self.compute_known_size(comprehension.result), self.get_entry_size(comprehension.result))
                }
                (_, Expr::Literal(_)) => (Some(SizeEstimate::fixed(1)), None),
                _ => (Some(range_size), self.get_entry_size(comprehension.loop_step)),
            };
        saturating_sum([setup_cost, result_cost, range_size.max.saturating_mul(iteration_cost)])
    }

    fn declare_variables(&mut self, comprehension: &'a Comprehension) {
        let range = comprehension.iter_range;
        if !self.is_tracking_sizes() {
            let first =
                comprehension.iter_vars.first().map(|name| Variable { name, range, estimate: NodeEstimate::default() });
            return self.variables.extend(first);
        }
        let (path, entry_size) = (self.estimates[range].path, self.get_entry_size(range));
        let is_list =
            entry_size.map_or(matches!(self.checked.types[range], Type::List(_)), |entry_size| entry_size.is_list);
        let key = (
            if is_list { PathSegment::Indices } else { PathSegment::Keys },
            entry_size.map(|entry_size| entry_size.keys),
        );
        let value = (PathSegment::Elements, entry_size.map(|entry_size| entry_size.values));
        let bindings = if is_list && comprehension.iter_vars.len() == 1 { [value; 2] } else { [key, value] };
        for (name, (segment, size)) in comprehension.iter_vars.iter().zip(bindings) {
            let estimate = NodeEstimate { path: self.paths.append(path, segment), size, entry_size: None };
            self.variables.push(Variable { name, range, estimate });
        }
    }

    pub(super) fn get_entry_size(&self, id: ExprId) -> Option<EntrySizeEstimate> {
        self.estimates[id].entry_size.or_else(|| self.find_tracked_variable(id)?.estimate.entry_size)
    }

    /// Returns the computed or literal size of node `id`. When tracking sizes, falls back to the schema, the scalar
    /// type and the variable.
    pub(super) fn compute_known_size(&mut self, id: ExprId) -> Option<SizeEstimate> {
        let literal_size = match &self.checked.ast[id].expr {
            Expr::Literal(Literal::String(text)) => Some(text.chars().count()),
            Expr::Literal(Literal::Bytes(bytes)) => Some(bytes.len()),
            Expr::Literal(_) => Some(1),
            Expr::List(items) => Some(items.len()),
            Expr::Map(entries) => Some(entries.len()),
            _ => None,
        };
        let size = self.estimates[id].size.or(literal_size.map(|size| SizeEstimate::fixed(size as u64)));
        if size.is_some() || !self.is_tracking_sizes() {
            return size;
        }
        self.estimates[id].size = self.get_schema_bound(id, None);
        self.estimates[id]
            .size
            .or_else(|| self.get_scalar_size(id))
            .or_else(|| self.find_tracked_variable(id)?.estimate.size)
    }

    fn compute_size(&mut self, id: ExprId) -> SizeEstimate {
        let known_size = self.compute_known_size(id);
        self.resolve_size(id, known_size)
    }

    /// Returns the size of node `id`. `known_size` is the result of [`Self::compute_known_size`] immediately after the
    /// node was estimated.
    pub(super) fn resolve_size(&self, id: ExprId, known_size: Option<SizeEstimate>) -> SizeEstimate {
        let fallback = || self.get_schema_bound(id, None).or_else(|| self.get_scalar_size(id));
        known_size.or_else(|| if self.is_tracking_sizes() { None } else { fallback() }).unwrap_or(SizeEstimate::UNKNOWN)
    }

    /// Returns the schema's size bound at the path of node `id`, extended by `child` if given.
    pub(super) fn get_schema_bound(&self, id: ExprId, child: Option<PathSegment>) -> Option<SizeEstimate> {
        self.paths.find_max_size(self.estimates[id].path, child, self.env).map(SizeEstimate::with_max)
    }

    fn get_scalar_size(&self, id: ExprId) -> Option<SizeEstimate> {
        use SimpleType::{Bool, Double, Duration, Int, Timestamp, Uint};
        let mut node_type = &self.checked.types[id];
        while let (Type::Optional(inner), true) = (node_type, self.is_tracking_sizes()) {
            node_type = inner;
        }
        matches!(node_type, Type::Simple(Bool | Double | Duration | Int | Timestamp | Uint))
            .then_some(SizeEstimate::fixed(1))
    }
}
