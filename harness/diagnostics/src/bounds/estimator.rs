//! Re-estimates one expression's cost under different bounds, on a schema pruned to the fields that it references.

use crdmatrix_core::{Map, Release, Str, Value};
use crdmatrix_validator::{RuleCost, estimate_schema_costs};
use crdmatrix_yaml::{PathSegment, get_at_path};
use foldhash::{HashMap, HashSet};

use super::SizeBound;
use crate::cel_tokens::is_identifier_part;
use crate::edit::{join_path, set_at_path};
use crate::keywords::{INT_OR_STRING, VALIDATIONS};
use crate::schemas::{self, ROOT_DEPTH};

/// These properties determine the CEL type of a resource, so they are never pruned.
const RETAINED_PROPERTIES: [&str; 5] = ["apiVersion", "kind", "metadata", "name", "generateName"];

/// Each bound stores its path, which would take gigabytes for a schema at the nesting limit.
const MAX_BOUND_DEPTH: usize = 100;

pub(super) struct ExpressionEstimator {
    /// The path to the expression in the CRD.
    pub path: Vec<PathSegment>,
    /// The bounds that may affect the expression's cost, as indices into the search's `bounds`.
    pub bound_indices: Vec<usize>,
    root: Value,
    /// The cost on each release for each combination of sizes estimated so far.
    cost_cache: HashMap<Vec<Option<i64>>, Vec<u64>>,
}

impl ExpressionEstimator {
    /// Creates the estimator for the expression at `path`, whose current costs are `costs`. Extends `bounds`.
    pub fn new(crd: &Value, path: Vec<PathSegment>, costs: Vec<u64>, bounds: &mut Vec<SizeBound>) -> Option<Self> {
        let [node_path @ .., _, _, _] = &path[..] else { return None };
        let rule = get_at_path(crd, &path[..path.len() - 1])?;
        let expressions = ["rule", "messageExpression"].map(|field| rule.get_str(field));
        let identifiers = expressions
            .iter()
            .flat_map(|expression| expression.split(|character| !is_identifier_part(character)))
            .collect();
        let mut pruner = SchemaPruner {
            identifiers,
            bounds,
            bound_indices: Vec::new(),
            path: node_path.get(..ROOT_DEPTH)?.to_vec(),
        };
        let root = pruner.prune_to_rule(get_at_path(crd, &node_path[..ROOT_DEPTH])?, &node_path[ROOT_DEPTH..], rule)?;
        let cost_cache = HashMap::from_iter([(vec![None; pruner.bound_indices.len()], costs)]);
        Some(Self { bound_indices: pruner.bound_indices, path, root, cost_cache })
    }

    /// Returns the cost on each release with `proposed_sizes` applied to `bounds`.
    pub fn estimate_costs(
        &mut self,
        bounds: &[SizeBound],
        proposed_sizes: &[Option<i64>],
        releases: &[Release],
    ) -> &[u64] {
        let key = self.bound_indices.iter().map(|&bound_index| proposed_sizes[bound_index]).collect();
        self.cost_cache.entry(key).or_insert_with(|| {
            let mut root = self.root.clone();
            for (bound, size) in self
                .bound_indices
                .iter()
                .filter_map(|&bound_index| Some((&bounds[bound_index], proposed_sizes[bound_index]?)))
            {
                set_at_path(
                    &mut root,
                    &join_path(&bound.schema_path[ROOT_DEPTH..], &[bound.keyword]),
                    Some(size.into()),
                );
            }
            let cost_index = usize::from(self.path.last() != Some(&"rule".into()));
            let costs_by_release = estimate_schema_costs(&root, releases);
            costs_by_release.iter().map(|costs| costs.get(cost_index).map_or(0, RuleCost::total_cost)).collect()
        })
    }
}

struct SchemaPruner<'a> {
    identifiers: HashSet<&'a str>,
    bounds: &'a mut Vec<SizeBound>,
    bound_indices: Vec<usize>,
    path: Vec<PathSegment>,
}

impl SchemaPruner<'_> {
    /// Returns `schema` with only the children along `remaining_path`, and with `rule` as the last node's only rule.
    fn prune_to_rule(&mut self, schema: &Value, remaining_path: &[PathSegment], rule: &Value) -> Option<Value> {
        let child_path = match remaining_path {
            [] => {
                let mut node = self.prune_unreferenced(schema, true);
                set_at_path(&mut node, &[VALIDATIONS.into()], Some(vec![rule.clone()].into()));
                return Some(node);
            }
            [first, ..] => remaining_path.get(..1 + usize::from(*first == "properties".into()))?,
        };
        self.register_bound(schema);
        self.path.extend_from_slice(child_path);
        let child = self.prune_to_rule(get_at_path(schema, child_path)?, &remaining_path[child_path.len()..], rule)?;
        let mut node = copy_node_keywords(schema).into();
        set_at_path(&mut node, child_path, Some(child));
        Some(node)
    }

    /// Returns `schema` with only the properties that the rule references and the required ones, which determine a
    /// value's minimum size.
    fn prune_unreferenced(&mut self, schema: &Value, is_read: bool) -> Value {
        if is_read {
            self.register_bound(schema);
        }
        let (mut node, depth) = (copy_node_keywords(schema).into(), self.path.len());
        for (keyword, name, child) in schemas::iter_children(schema) {
            let is_referenced = name.is_none_or(|name| {
                self.identifiers.contains(name)
                    || crdmatrix_cel::escape(name).is_some_and(|escaped| self.identifiers.contains(&*escaped))
            });
            if is_referenced
                || name.is_some_and(|name| RETAINED_PROPERTIES.contains(&name) || schemas::is_required(schema, name))
            {
                self.path.extend(std::iter::once(keyword).chain(name).map(PathSegment::from));
                let child = self.prune_unreferenced(child, is_read && is_referenced);
                set_at_path(&mut node, &self.path[depth..], Some(child));
                self.path.truncate(depth);
            }
        }
        node
    }

    fn register_bound(&mut self, schema: &Value) {
        let keyword = match schema.get_str("type") {
            _ if self.path.len() > MAX_BOUND_DEPTH => return,
            "array" => "maxItems",
            "object" if schema.get("additionalProperties").is_some() => "maxProperties",
            "string" if schema.get("enum").is_none() || schema.get("maxLength").is_some() => "maxLength",
            _ if schemas::is_set(schema, INT_OR_STRING) => "maxLength",
            _ => return,
        };
        let existing_index = self.bounds.iter().position(|bound| bound.schema_path == self.path);
        self.bound_indices.push(existing_index.unwrap_or(self.bounds.len()));
        if existing_index.is_none() {
            let current_size = schema.get_field(keyword).as_int();
            self.bounds.push(SizeBound { schema_path: self.path.clone(), keyword, current_size, max_size: 0 });
        }
    }
}

fn copy_node_keywords(schema: &Value) -> Map {
    let is_node_keyword = |(keyword, value): &&(Str, Value)| match keyword.as_str() {
        "additionalProperties" => value.as_bool().is_some(),
        keyword => !matches!(keyword, "properties" | "items" | VALIDATIONS),
    };
    schema.entries().iter().filter(is_node_keyword).cloned().collect()
}
