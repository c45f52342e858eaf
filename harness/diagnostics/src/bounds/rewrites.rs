//! Combines size bounds with rewrites of the expressions that no bound helps.

use crdmatrix_core::Release;
use crdmatrix_validator::{Manifest, rule_costs};
use crdmatrix_yaml::{PathSegment, get_at_path, resolve_field_path};

use super::CostFix;
use super::filter_rewrite::merge_filters;
use super::search::search_bounds;
use crate::edit::set_at_path;

/// Computes the fixes that bring each schema of `crd` within `percent` of both cost budgets on all `releases`.
pub fn compute_cost_fixes(crd: &Manifest, releases: &[Release], percent: f64) -> Vec<CostFix> {
    let original_fixes = search_bounds(crd, releases, percent).0;
    let mut rewrites: Vec<(Vec<PathSegment>, String)> = Vec::new();
    for fix in original_fixes.iter().filter(|fix| fix.bounds.is_empty()) {
        let expression = get_at_path(crd.object(), &fix.expression_path).and_then(|expression| expression.as_str());
        rewrites.extend(expression.and_then(merge_filters).map(|rewrite| (fix.expression_path.clone(), rewrite)));
    }
    // Each round proves all remaining rewrites together, or drops at least one.
    while !rewrites.is_empty() {
        let mut object = crd.object().clone();
        rewrites.iter().for_each(|(path, rewrite)| set_at_path(&mut object, path, Some(rewrite.as_str().into())));
        let rewritten_crd = Manifest::new(object);
        let (mut fixes, is_complete) = search_bounds(&rewritten_crd, releases, percent);
        let rewrite_count = rewrites.len();
        let compiled_paths: Vec<_> =
            releases.iter().map(|&release| list_compiled_paths(&rewritten_crd, release)).collect();
        rewrites.retain(|(path, _)| {
            is_complete
                && compiled_paths.iter().all(|paths| paths.contains(path))
                && !fixes.iter().any(|fix| fix.expression_path == *path && fix.bounds.is_empty())
        });
        if rewrites.len() == rewrite_count {
            for (expression_path, rewrite) in rewrites {
                let index = fixes.iter().position(|fix| fix.expression_path == expression_path);
                let bounds = index.map(|index| fixes.remove(index).bounds).unwrap_or_default();
                fixes.push(CostFix { expression_path, is_for_total: false, bounds, rewrite: Some(rewrite) });
            }
            return fixes;
        }
    }
    original_fixes
}

fn list_compiled_paths(crd: &Manifest, release: Release) -> Vec<Vec<PathSegment>> {
    rule_costs(crd, release).into_iter().flatten().map(|cost| resolve_field_path(crd.object(), &cost.field).0).collect()
}
