//! Searches for the fewest and largest size bounds that bring a schema within its cost budgets.

use std::collections::BTreeMap;

use crdmatrix_core::Release;
use crdmatrix_validator::{EXPRESSION_BUDGET, MAX_REQUEST_BYTES, Manifest, SCHEMA_BUDGET, rule_costs};
use crdmatrix_yaml::{PathSegment, resolve_field_path};

use super::estimator::ExpressionEstimator;
use super::{CostFix, SizeBound};
use crate::schemas::ROOT_DEPTH;

/// The search is quadratic in the number of expressions in a schema.
const MAX_EXPRESSIONS: usize = 2000;
const MAX_COST_FIXES: usize = 100;

/// Pairs of a bound size and whether existing bounds may be lowered, in order of preference.
const BOUND_ATTEMPTS: [(i64, bool); 5] = [(64, false), (8, false), (64, true), (8, true), (1, true)];

/// Returns the bounds that bring each schema of `crd` within `percent` of both cost budgets on all `releases`, and
/// whether the search finished for every schema.
pub(super) fn search_bounds(crd: &Manifest, releases: &[Release], percent: f64) -> (Vec<CostFix>, bool) {
    let mut costs: BTreeMap<Vec<PathSegment>, Vec<u64>> = BTreeMap::new();
    for (release_index, &release) in releases.iter().enumerate() {
        for cost in rule_costs(crd, release).into_iter().flatten() {
            let path = resolve_field_path(crd.object(), &cost.field).0;
            costs.entry(path).or_insert_with(|| vec![0; releases.len()])[release_index] = cost.total_cost();
        }
    }
    let costs: Vec<_> = costs.into_iter().collect();
    let costs_by_schema = costs.chunk_by(|a, b| a.0.get(..ROOT_DEPTH) == b.0.get(..ROOT_DEPTH));
    let search_schema = |expressions: &[(Vec<PathSegment>, Vec<u64>)]| {
        if expressions.len() > MAX_EXPRESSIONS {
            return None;
        }
        let mut bounds = Vec::new();
        let create_estimator = |(path, costs): &(Vec<_>, Vec<_>)| {
            ExpressionEstimator::new(crd.object(), path.clone(), costs.clone(), &mut bounds)
        };
        let estimators = expressions.iter().filter_map(create_estimator).collect();
        let [expression_budget, total_budget] =
            [EXPRESSION_BUDGET, SCHEMA_BUDGET].map(|budget| (budget as f64 * percent / 100.0) as u64);
        BoundSearch {
            releases,
            expression_budget,
            total_budget,
            estimators,
            proposed_sizes: vec![None; bounds.len()],
            bounds,
        }
        .find_fixes()
    };
    let results: Vec<_> = costs_by_schema.map(search_schema).collect();
    let is_complete = results.iter().all(Option::is_some);
    (results.into_iter().flatten().flatten().collect(), is_complete)
}

/// The state of the bound search for one schema.
struct BoundSearch<'a> {
    releases: &'a [Release],
    expression_budget: u64,
    total_budget: u64,
    estimators: Vec<ExpressionEstimator>,
    bounds: Vec<SizeBound>,
    /// The size proposed so far for each element of `bounds`.
    proposed_sizes: Vec<Option<i64>>,
}

impl BoundSearch<'_> {
    fn find_fixes(mut self) -> Option<Vec<CostFix>> {
        let over_budget: Vec<_> = (0..self.estimators.len())
            .filter(|&expression_index| self.compute_max_cost(expression_index) > self.expression_budget)
            .collect();
        if over_budget.len() > MAX_COST_FIXES {
            return None;
        }
        let mut fixes: Vec<(Vec<PathSegment>, bool, Vec<usize>)> = Vec::new();
        for &expression_index in over_budget.iter().rev() {
            let is_fixed = self.reduce_cost(expression_index, self.expression_budget);
            let ExpressionEstimator { path, bound_indices, .. } = &self.estimators[expression_index];
            fixes.push((path.clone(), false, if is_fixed { bound_indices.clone() } else { Vec::new() }));
            if !is_fixed {
                self.estimators.remove(expression_index);
            }
        }
        let mut costliest: Vec<_> = (0..self.estimators.len()).collect();
        costliest.sort_by_cached_key(|&expression_index| std::cmp::Reverse(self.compute_max_cost(expression_index)));
        for expression_index in costliest.into_iter().take(MAX_COST_FIXES) {
            let target_cost = self.compute_max_cost(expression_index) / 10;
            if !self.is_within_budget()
                && self.reduce_cost(expression_index, target_cost)
                && fixes.iter().all(|fix| fix.0 != self.estimators[expression_index].path)
            {
                fixes.push((
                    self.estimators[expression_index].path.clone(),
                    true,
                    self.estimators[expression_index].bound_indices.clone(),
                ));
            }
        }
        if !self.is_within_budget() {
            return None;
        }
        self.relax_bounds(fixes.iter().map(|fix| fix.2.clone()));
        let get_proposed_bound = |bound_index: usize| {
            Some(SizeBound { max_size: self.proposed_sizes[bound_index]?, ..self.bounds[bound_index].clone() })
        };
        let to_cost_fix = |(expression_path, is_for_total, bound_indices): (_, _, Vec<_>)| CostFix {
            expression_path,
            is_for_total,
            bounds: bound_indices.into_iter().filter_map(get_proposed_bound).collect(),
            rewrite: None,
        };
        Some(fixes.into_iter().map(to_cost_fix).filter(|fix| !fix.is_for_total || !fix.bounds.is_empty()).collect())
    }

    /// Returns the maximum cost of one expression over all releases.
    fn compute_max_cost(&mut self, expression_index: usize) -> u64 {
        self.estimators[expression_index]
            .estimate_costs(&self.bounds, &self.proposed_sizes, self.releases)
            .iter()
            .copied()
            .max()
            .unwrap_or(0)
    }

    fn is_within_budget(&mut self) -> bool {
        let mut totals = vec![0u64; self.releases.len()];
        self.estimators.iter_mut().all(|estimator| {
            estimator.estimate_costs(&self.bounds, &self.proposed_sizes, self.releases).iter().zip(&mut totals).all(
                |(&cost, total)| {
                    *total = total.saturating_add(cost);
                    cost <= self.expression_budget && *total <= self.total_budget
                },
            )
        })
    }

    /// Sets as few bounds as possible to reduce the expression's cost to `target_cost`. Returns false if none do.
    fn reduce_cost(&mut self, expression_index: usize, target_cost: u64) -> bool {
        let (previous_sizes, mut bound_indices) =
            (self.proposed_sizes.clone(), self.estimators[expression_index].bound_indices.clone());
        bound_indices.sort_by_key(|&bound_index| self.bounds[bound_index].current_size.is_none());
        for (size, may_lower_existing) in BOUND_ATTEMPTS {
            for &bound_index in &bound_indices {
                let current_size = self.bounds[bound_index].current_size;
                if (may_lower_existing || current_size.is_none())
                    && previous_sizes[bound_index].or(current_size).is_none_or(|effective_size| effective_size > size)
                {
                    self.proposed_sizes[bound_index] = Some(size);
                }
            }
            if self.compute_max_cost(expression_index) <= target_cost {
                bound_indices.iter().for_each(|&bound_index| {
                    self.try_set_size(bound_index, previous_sizes[bound_index], |search| {
                        search.compute_max_cost(expression_index) <= target_cost
                    })
                });
                return true;
            }
            self.proposed_sizes.clone_from(&previous_sizes);
        }
        false
    }

    fn try_set_size(&mut self, bound_index: usize, size: Option<i64>, is_acceptable: impl Fn(&mut Self) -> bool) {
        let previous_size = std::mem::replace(&mut self.proposed_sizes[bound_index], size);
        if previous_size != size && !is_acceptable(self) {
            self.proposed_sizes[bound_index] = previous_size;
        }
    }

    /// Removes unnecessary bounds and maximizes the rest: first all together, then per expression, then individually,
    /// so that the budget is distributed evenly.
    fn relax_bounds(&mut self, groups: impl Iterator<Item = Vec<usize>>) {
        let all_indices: Vec<_> = (0..self.bounds.len()).collect();
        all_indices.iter().for_each(|&bound_index| self.try_set_size(bound_index, None, Self::is_within_budget));
        let singleton_groups = all_indices.iter().map(|&bound_index| vec![bound_index]);
        std::iter::once(all_indices.clone())
            .chain(groups)
            .chain(singleton_groups)
            .for_each(|bound_indices| self.maximize_bounds(&bound_indices));
    }

    fn maximize_bounds(&mut self, bound_indices: &[usize]) {
        let initial_sizes: Vec<_> = bound_indices
            .iter()
            .filter_map(|&bound_index| Some((bound_index, self.proposed_sizes[bound_index]?)))
            .collect();
        let Some(mut largest_valid) = initial_sizes.iter().map(|(_, size)| *size).min() else { return };
        let mut try_size = |size: i64| {
            for &(bound_index, initial_size) in &initial_sizes {
                self.proposed_sizes[bound_index] =
                    Some(size.min(self.bounds[bound_index].current_size.unwrap_or(size)).max(initial_size));
            }
            self.is_within_budget()
        };
        let mut smallest_invalid =
            if try_size(largest_valid + 1) { MAX_REQUEST_BYTES as i64 } else { largest_valid + 1 };
        while largest_valid + 1 < smallest_invalid {
            let middle = largest_valid.midpoint(smallest_invalid);
            if try_size(middle) { largest_valid = middle } else { smallest_invalid = middle }
        }
        try_size(largest_valid);
    }
}
