//! The estimated costs of one CRD's CEL rules on each version. These types also define the JSON output.

use std::collections::BTreeMap;

use crdmatrix_core::{ObjectView, Release, Version};
use crdmatrix_diagnostics::ValidationError;
use crdmatrix_engine::sources::CrdVariant;
use crdmatrix_validator::{ApiServer, EXPRESSION_BUDGET, Manifest, Mode, SCHEMA_BUDGET, rule_costs};
use crdmatrix_yaml::{Document, PathSegment};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CostReport {
    pub file: String,
    pub name: String,
    /// The versions that reject the CRD for a reason other than cost. Their costs may omit rules.
    pub rejected_by: Vec<Version>,
    pub schemas: Vec<SchemaCosts>,
}

#[derive(Serialize)]
pub(super) struct SchemaCosts {
    /// The CRD's versions that have this schema.
    pub versions: Vec<String>,
    #[serde(rename = "over")]
    pub is_over_limit: bool,
    pub totals: Vec<TotalCost>,
    /// Sorted by descending cost.
    pub rules: Vec<RuleCosts>,
}

#[derive(Serialize)]
pub(super) struct TotalCost {
    pub k8s: Version,
    pub cost: u64,
    pub percent: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RuleCosts {
    pub line: usize,
    /// The field path of the expression, as the API server reports it.
    pub field: String,
    /// The resource field that the rule validates.
    #[serde(rename = "on")]
    pub target_field: String,
    pub expression: String,
    pub is_message: bool,
    #[serde(rename = "over")]
    pub is_over_limit: bool,
    pub costs: Vec<VersionCost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// An equivalent expression that fits the budget, together with `bounds`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite_marker: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bounds: Vec<SuggestedBound>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct VersionCost {
    pub k8s: Version,
    pub estimate: u64,
    pub cardinality: u64,
    pub cost: u64,
    pub percent_of_rule_budget: f64,
    pub percent_of_schema_budget: f64,
}

#[derive(Serialize)]
pub(super) struct SuggestedBound {
    pub field: String,
    pub line: usize,
    pub keyword: &'static str,
    #[serde(rename = "largest")]
    pub max_value: i64,
    pub marker: String,
}

fn compute_percent(cost: u64, budget: u64) -> f64 {
    cost as f64 * 100.0 / budget as f64
}

impl CostReport {
    /// Estimates `crd` on those of `all_releases` that have it.
    pub fn new(crd: &CrdVariant, all_releases: &[Release], max_percent: f64) -> Self {
        let mut releases = all_releases.to_vec();
        releases.retain(|release| crd.versions.as_ref().is_none_or(|versions| versions.contains(&release.version())));
        let (document, releases) = (crd.document, releases.as_slice());
        let manifest = Manifest::new(document.value().clone());
        let mut rules = collect_rule_costs(document, &manifest, releases, max_percent);
        let mut schemas = collect_schema_costs(document, &rules, releases, max_percent);
        if schemas.values().any(|schema| schema.is_over_limit) || rules.values().any(|rule| rule.is_over_limit) {
            for fix in crdmatrix_diagnostics::compute_cost_fixes(&manifest, releases, max_percent) {
                let Some(rule) = rules.get_mut(&fix.expression_path) else { continue };
                let to_suggested_bound = |bound: &crdmatrix_diagnostics::SizeBound| {
                    let (field, line) = (bound.format_field_path(), document.locate_path(&bound.schema_path).line);
                    SuggestedBound {
                        field,
                        line,
                        keyword: bound.keyword,
                        max_value: bound.max_size,
                        marker: bound.format_marker(document.value()),
                    }
                };
                (rule.hint, rule.bounds) =
                    (Some(fix.format_hint()), fix.bounds.iter().map(to_suggested_bound).collect());
                (rule.rewrite_marker, rule.rewrite) = (fix.format_rewrite_marker(document.value()), fix.rewrite);
            }
        }
        for (path, rule) in rules {
            schemas.entry(get_version_index(&path)).and_modify(|schema| schema.rules.push(rule));
        }
        let sort_key = |rule: &RuleCosts| rule.costs.iter().map(|version_cost| version_cost.cost).max();
        schemas
            .values_mut()
            .for_each(|schema| schema.rules.sort_by_key(|rule| (std::cmp::Reverse(sort_key(rule)), rule.line)));
        let is_rejected_by = |release: &&Release| {
            let errors = ValidationError::extract_all(&ApiServer::new(**release).send(&manifest, Mode::Create));
            errors.iter().any(|error| !error.is_over_budget() && !error.is_secondary())
        };
        Self {
            file: crd.file_name.to_owned(),
            name: ObjectView(document.value()).name().to_owned(),
            rejected_by: releases.iter().filter(is_rejected_by).map(Release::version).collect(),
            schemas: schemas.into_values().collect(),
        }
    }

    pub fn is_failure(&self) -> bool {
        !self.rejected_by.is_empty()
            || self
                .schemas
                .iter()
                .any(|schema| schema.is_over_limit || schema.rules.iter().any(|rule| rule.is_over_limit))
    }
}

/// Returns the `spec.versions` index in `path`, or 0 if it has none.
fn get_version_index(path: &[PathSegment]) -> usize {
    if let Some(PathSegment::Index(index)) = path.get(2) { *index } else { 0 }
}

fn collect_rule_costs(
    document: &Document,
    manifest: &Manifest,
    releases: &[Release],
    max_percent: f64,
) -> BTreeMap<Vec<PathSegment>, RuleCosts> {
    let mut rules = BTreeMap::new();
    for &release in releases {
        for cost in rule_costs(manifest, release).into_iter().flatten() {
            let (location, total) = (document.locate_field(&cost.field), cost.total_cost());
            let rule = rules.entry(location.path).or_insert_with_key(|path| RuleCosts {
                line: location.line,
                is_message: cost.field.ends_with(".messageExpression"),
                field: cost.field,
                target_field: crdmatrix_diagnostics::format_described_field(path).unwrap_or_default(),
                expression: cost.expression,
                is_over_limit: false,
                costs: Vec::new(),
                hint: None,
                rewrite: None,
                rewrite_marker: None,
                bounds: Vec::new(),
            });
            rule.is_over_limit |= compute_percent(total, EXPRESSION_BUDGET) > max_percent;
            rule.costs.push(VersionCost {
                k8s: release.version(),
                estimate: cost.estimate,
                cardinality: cost.cardinality,
                cost: total,
                percent_of_rule_budget: compute_percent(total, EXPRESSION_BUDGET),
                percent_of_schema_budget: compute_percent(total, SCHEMA_BUDGET),
            });
        }
    }
    rules
}

/// Returns the schemas that have rules, with their total costs, keyed by `spec.versions` index.
fn collect_schema_costs(
    document: &Document,
    rules: &BTreeMap<Vec<PathSegment>, RuleCosts>,
    releases: &[Release],
    max_percent: f64,
) -> BTreeMap<usize, SchemaCosts> {
    let versions = document.value().get_field("spec").get_field("versions").items();
    let mut schemas = BTreeMap::new();
    for (path, rule) in rules {
        let schema = schemas.entry(get_version_index(path)).or_insert_with_key(|&version_index| {
            // The API server estimates a schema that all versions share only once.
            let uses_schema =
                |(index, _): &(usize, _)| *index == version_index || rule.field.starts_with("spec.validation.");
            let versions = versions
                .iter()
                .enumerate()
                .filter(uses_schema)
                .map(|(_, version)| version.get_str("name").into())
                .collect();
            let totals =
                releases.iter().map(|release| TotalCost { k8s: release.version(), cost: 0, percent: 0.0 }).collect();
            SchemaCosts { versions, is_over_limit: false, totals, rules: Vec::new() }
        });
        for total in &mut schema.totals {
            let rule_cost = rule.costs.iter().find(|entry| entry.k8s == total.k8s).map_or(0, |entry| entry.cost);
            total.cost = total.cost.saturating_add(rule_cost);
            total.percent = compute_percent(total.cost, SCHEMA_BUDGET);
            schema.is_over_limit |= total.percent > max_percent;
        }
    }
    schemas
}
