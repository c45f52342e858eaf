//! The size bounds that are proposed for an expression, and their descriptions.

use crdmatrix_core::Value;
use crdmatrix_yaml::{PathSegment, get_at_path};

use crate::{markers, schemas};

/// A limit on the size of a string, list or map.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SizeBound {
    /// The path in the CRD of the schema that needs the bound.
    pub schema_path: Vec<PathSegment>,
    /// `maxLength`, `maxItems` or `maxProperties`.
    pub keyword: &'static str,
    /// The keyword's current value, if set.
    pub current_size: Option<i64>,
    /// The largest value that fits the budget when all other proposed bounds are applied.
    pub max_size: i64,
}

/// The bounds and the rewrite that reduce one expression's estimated cost.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CostFix {
    /// The path to the expression in the CRD.
    pub expression_path: Vec<PathSegment>,
    /// Whether only the schema's total budget is exceeded, not the expression's own budget.
    pub is_for_total: bool,
    /// Empty if no bound helps, or if `rewrite` is enough.
    pub bounds: Vec<SizeBound>,
    /// An equivalent expression that fits the budget, together with `bounds`.
    pub rewrite: Option<String>,
}

impl SizeBound {
    /// Returns the path of the bounded field, such as `.spec.hosts[*]`.
    pub fn format_field_path(&self) -> String {
        schemas::format_described_field(&self.schema_path).unwrap_or_default()
    }

    /// Returns the kubebuilder markers that set this bound in `crd`.
    pub fn format_marker(&self, crd: &Value) -> String {
        let schema = get_at_path(crd, &self.schema_path).unwrap_or(&Value::Null);
        markers::format_bound_marker(&self.schema_path, schema, self.keyword, self.max_size)
    }
}

impl CostFix {
    /// Returns the kubebuilder marker of the rewritten rule of `crd`, if there is a rewrite.
    pub fn format_rewrite_marker(&self, crd: &Value) -> Option<String> {
        let (PathSegment::Key(field), rule_path) = self.expression_path.split_last()? else { return None };
        Some(markers::format_rule_marker(get_at_path(crd, rule_path)?, field, self.rewrite.as_ref()?))
    }

    /// Describes what drives the cost, and the rewrite and bounds that reduce it.
    pub fn format_hint(&self) -> String {
        let Some(rewrite) = &self.rewrite else { return self.describe_bounds() };
        let text = format!(
            "older versions cannot estimate the size of the result of `filter()`: write `{}`",
            rewrite.trim().lines().map(str::trim).collect::<Vec<_>>().join(" ")
        );
        if self.bounds.is_empty() { text } else { format!("{text}; also, {}", self.describe_bounds()) }
    }

    fn describe_bounds(&self) -> String {
        let format_bound =
            |bound: &SizeBound| match (bound.current_size, bound.format_field_path(), bound.keyword, bound.max_size) {
                (None, field, keyword, max_size) => format!("`{field}` is unbounded: set `{keyword}: {max_size}`"),
                (Some(current_size), field, keyword, max_size) => {
                    format!("`{field}` allows {current_size}: set `{keyword}: {max_size}`")
                }
            };
        match &self.bounds[..] {
            [] => "no bound reduces the cost: the estimator cannot size a string or list that the rule computes, \
                   so compare fields directly or split the rule"
                .into(),
            [bound] => format!("{} (the largest that fits) or less", format_bound(bound)),
            bounds => format!(
                "{} (together the largest that fit)",
                bounds.iter().map(format_bound).collect::<Vec<_>>().join("; ")
            ),
        }
    }
}
