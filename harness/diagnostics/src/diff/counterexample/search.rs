//! A best-first search from the seeds of a goal to an object that the whole old CRD accepts.

use std::collections::BTreeMap;

use crdmatrix_cel::Terms;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{CapabilityTracker, Map, ObjectView, Value};
use crdmatrix_validator::subschema::is_valid_value;
use crdmatrix_validator::{ApiServer, Cause, ErrorKind, Manifest, Mode, Verdict};
use foldhash::HashSet;

use super::builder::{SchemaPair, ValueBuilder};
use super::goal::{GoalChecker, is_cause_of_rule};
use super::mutation::{Draft, Mutation, Selection, add_schema_terms, list_mutations};
use super::{Effect, GoalKind, Write, seeds};
use crate::diff::SchemaPath;
use crate::diff::schema_path::Step;
use crate::edit::create_map;
use crate::keywords::JUNCTORS;
use crate::{messages, shrink};

/// The maximum number of objects that one search validates. A count, unlike a timeout, keeps results deterministic.
const MAX_EVALUATIONS: usize = 400;

/// The maximum number of smaller objects that are tested.
const MAX_SHRINK_ATTEMPTS: usize = 60;

/// The number of values that a repair tries for each field.
const MAX_REPAIR_VALUES: usize = 40;

/// The score of each error under the old CRD. An error under the new CRD scores 1.
const OLD_ERROR_SCORE: usize = 100;

/// One API version of an installed CRD.
pub(super) struct Endpoint<'a> {
    pub server: &'a ApiServer,
    pub api_version: String,
    pub kind: &'a str,
    pub schema: &'a Schema,
}

/// An object that shows the goal's effect.
pub(super) struct Solution {
    pub draft: Draft,
    pub effect: Effect,
    pub message: String,
    /// The number of errors under the new CRD, including those of other changes.
    error_count: usize,
}

/// An object that is rejected for `causes`, which are not the goal's.
struct Obstacle {
    draft: Draft,
    /// 0 for the old CRD, 1 for the new one.
    side_index: usize,
    write: Write,
    causes: Vec<Cause>,
}

enum Evaluation {
    Solved(Solution),
    Blocked(Obstacle),
    DeadEnd,
}

pub(super) struct Search<'a> {
    /// The old and the new endpoint.
    pub endpoints: [Endpoint<'a>; 2],
    pub checker: GoalChecker<'a>,
    pub has_status_subresource: bool,
    pub capabilities: &'a CapabilityTracker,
}

/// Sends `manifests`, the bodies of `writes`, until one is not accepted.
pub(super) fn send_writes(server: &mut ApiServer, writes: &[Write], manifests: &[Manifest]) -> Vec<Verdict> {
    let mut verdicts: Vec<Verdict> = Vec::new();
    for (write, manifest) in writes.iter().zip(manifests) {
        if verdicts.last().is_none_or(Verdict::is_accepted) {
            verdicts.push(if write.is_status {
                server.send_status(manifest)
            } else {
                server.send(manifest, Mode::Create)
            });
        }
    }
    verdicts
}

pub(super) fn create_manifests(writes: &[Write]) -> Vec<Manifest> {
    writes.iter().map(|write| Manifest::new(write.object.clone())).collect()
}

impl Obstacle {
    /// Returns a lower score for an object that is closer to a solution.
    fn compute_score(&self) -> usize {
        let hides_errors =
            |cause: &Cause| cause.error.as_ref().is_some_and(|error| error.kind == ErrorKind::RulesNotChecked);
        let count: usize = self.causes.iter().map(|cause| if hides_errors(cause) { 20 } else { 1 }).sum();
        if self.side_index == 0 { count * OLD_ERROR_SCORE } else { count }
    }
}

impl Search<'_> {
    pub fn find_solution(&self) -> Option<Solution> {
        let (mut queue, mut visited) = (BTreeMap::new(), HashSet::default());
        let (mut drafts, mut parent_score) = (self.list_initial_drafts(), 0);
        loop {
            for draft in drafts {
                if visited.len() == MAX_EVALUATIONS {
                    return None;
                }
                if !self.checker.is_met_by_draft(&draft) || !visited.insert(draft.clone()) {
                    continue;
                }
                match self.evaluate_draft(draft) {
                    Evaluation::Solved(solution) => {
                        let is_minimal = parent_score == 0 && !matches!(self.checker.goal.kind, GoalKind::Rule { .. });
                        return Some(if is_minimal { solution } else { self.shrink_solution(solution) });
                    }
                    Evaluation::Blocked(obstacle) => {
                        let score = obstacle.compute_score();
                        queue.insert((score, visited.len()), obstacle);
                        if score < parent_score {
                            break;
                        }
                    }
                    Evaluation::DeadEnd => {}
                }
            }
            let ((score, _), obstacle) = queue.pop_first()?;
            (drafts, parent_score) = (self.list_repairs(&obstacle), score);
        }
    }

    fn get_root_schemas(&self) -> SchemaPair<'_> {
        SchemaPair { old: self.endpoints[0].schema, new: Some(self.endpoints[1].schema) }
    }

    /// Embeds each seed in a minimal object.
    fn list_initial_drafts(&self) -> Vec<Draft> {
        let (goal, root_schemas) = (self.checker.goal, self.get_root_schemas());
        let root = ValueBuilder::new(self.capabilities).build_value(root_schemas, 0);
        let root = self.add_identity(&root, &self.endpoints[0]);
        let old = match goal.kind {
            GoalKind::Missing(_) => goal.path.find_schema(root_schemas.old).unwrap_or(&goal.old),
            _ => &goal.old,
        };
        let schemas = SchemaPair { old, new: goal.path.find_schema(self.endpoints[1].schema) };
        let minimal = if goal.path.0.is_empty() {
            root.clone()
        } else {
            ValueBuilder::new(self.capabilities).build_value(schemas, 0)
        };
        let embed =
            |value: &Value| Mutation::new(&goal.path.0, Some(value)).apply(&root, root_schemas, self.capabilities);
        let seeds = seeds::list_seeds(&self.checker, schemas, &minimal, self.capabilities);
        seeds.iter().map(|seed| seed.map_values(embed)).collect()
    }

    /// Returns `object` with the `apiVersion` and `kind` of `endpoint`, and with a valid name unless it has one.
    fn add_identity(&self, object: &Value, endpoint: &Endpoint) -> Value {
        let mut fields = object.as_map().cloned().unwrap_or_default();
        fields.insert("apiVersion", endpoint.api_version.as_str());
        fields.insert("kind", endpoint.kind);
        if ObjectView(object).name().is_empty() {
            let name_path = SchemaPath(vec![Step::Field("metadata".into()), Step::Field("name".into())]);
            let mut name = Value::from("example");
            if let Some(schema) = name_path.find_schema(self.endpoints[0].schema)
                && !is_valid_value(schema, &name, self.capabilities)
            {
                name = ValueBuilder::new(self.capabilities).build_value(SchemaPair::from_old(schema), 0);
            }
            let mut metadata = ObjectView(object).metadata().as_map().cloned().unwrap_or_default();
            metadata.insert("name", name);
            fields.insert("metadata", metadata);
        }
        fields.into()
    }

    /// Returns the requests that store each object of `draft` through the endpoint at `side_index`.
    pub fn list_writes(&self, draft: &Draft, side_index: usize) -> Vec<Write> {
        let (mut writes, mut stored_body, mut stored_status) = (Vec::new(), None, None);
        for object in draft.previous.iter().chain([&draft.current]) {
            let object = self.add_identity(object, &self.endpoints[side_index]);
            let mut body: Map = object.as_map().cloned().unwrap_or_default();
            let status = if self.has_status_subresource { body.remove("status") } else { None };
            if stored_body.as_ref() != Some(&body) || status == stored_status {
                writes.push(Write { object: body.clone().into(), is_status: false });
            }
            if status != stored_status {
                writes.push(Write { object, is_status: true });
            }
            (stored_body, stored_status) = (Some(body), status);
        }
        writes
    }

    fn evaluate_draft(&self, draft: Draft) -> Evaluation {
        let send_draft = |side_index: usize| {
            let writes = self.list_writes(&draft, side_index);
            let mut verdicts =
                send_writes(&mut self.endpoints[side_index].server.clone(), &writes, &create_manifests(&writes));
            let is_complete = verdicts.len() == writes.len();
            let verdict = verdicts.pop()?;
            Some((writes.into_iter().nth(verdicts.len())?, verdict, is_complete))
        };
        let Some((mut write, old, _)) = send_draft(0) else { return Evaluation::DeadEnd };
        if old.warnings.iter().any(|warning| messages::parse_unknown_field(warning).is_some()) {
            return Evaluation::DeadEnd;
        }
        let (mut side_index, mut causes) = (0, old.causes.clone());
        if old.is_accepted()
            && let Some((new_write, new, is_complete)) = send_draft(1)
        {
            if is_complete && let Some((effect, message)) = self.checker.goal.find_effect(&new_write, &old, &new) {
                return Evaluation::Solved(Solution { draft, effect, message, error_count: new.causes.len() });
            }
            (side_index, write, causes) = (1, new_write, new.causes);
        }
        if causes.is_empty() {
            Evaluation::DeadEnd
        } else {
            Evaluation::Blocked(Obstacle { draft, side_index, write, causes })
        }
    }

    /// Returns variants of the obstacle's object in which one field that a failed constraint reads is changed.
    fn list_repairs(&self, obstacle: &Obstacle) -> Vec<Draft> {
        let (root_schemas, mut repairs) = (self.get_root_schemas(), Vec::new());
        let is_primary = |cause: &&Cause| cause.error.as_ref().is_none_or(|error| !error.kind.is_secondary());
        for cause in obstacle.causes.iter().filter(is_primary).take(3) {
            let (path, terms) = self.find_failed_constraint(obstacle, cause);
            let Some(schema) = path.find_schema(root_schemas.old) else { continue };
            for field in list_mutations(schema, &terms, self.capabilities) {
                let steps = [&path.0[..], &field.steps].concat();
                for (rank, value) in field.values.iter().take(MAX_REPAIR_VALUES).enumerate() {
                    for selection in [Selection::All, Selection::Last] {
                        let mutation = Mutation { steps: &steps, value: value.as_ref(), selection };
                        let apply = |object: &Value| mutation.apply(object, root_schemas, self.capabilities);
                        repairs.push((rank, obstacle.draft.map_values(apply)));
                    }
                }
            }
        }
        repairs.sort_by_key(|(rank, _)| *rank);
        repairs.into_iter().map(|(_, draft)| draft).collect()
    }

    /// Returns the node whose rule or keyword produced `cause`, and the terms of that constraint.
    fn find_failed_constraint(&self, obstacle: &Obstacle, cause: &Cause) -> (SchemaPath, Terms) {
        let (root, mut terms) = (self.endpoints[obstacle.side_index].schema, Terms::default());
        let path = SchemaPath::from_segments(root, &obstacle.write.locate_cause(cause));
        // A rule's `fieldPath` reports its error at a descendant.
        for length in (0..=path.0.len()).rev() {
            let ancestor = SchemaPath(path.0[..length].to_vec());
            let mut rules = ancestor.find_schema(root).into_iter().flat_map(|schema| &schema.rules);
            if let Some(rule) = rules.find(|rule| is_cause_of_rule(cause, rule)) {
                terms.add_expression(rule.get_str("rule"), self.capabilities);
                return (ancestor, terms);
            }
        }
        if let Some(schema) = path.find_schema(root) {
            for keyword in JUNCTORS.into_iter().chain(["enum", "pattern"]) {
                add_schema_terms(&create_map([(keyword, schema.source.get_field(keyword).clone())]), &mut terms);
            }
        }
        terms.fields.extend(cause.field.rsplit('.').next().map(Into::into));
        (path, terms)
    }

    /// Removes the parts of `solution` that its effect does not need, with the hunt's edits.
    fn shrink_solution(&self, mut solution: Solution) -> Solution {
        let mut failed_keys = HashSet::default();
        'restart: loop {
            let objects: Vec<_> = solution.draft.previous.iter().chain([&solution.draft.current]).collect();
            let documents = serde_json::json!(objects);
            for edit in shrink::list_edits(&documents).iter().filter(|edit| edit.is_removal()) {
                if failed_keys.len() == MAX_SHRINK_ATTEMPTS {
                    return solution;
                }
                if failed_keys.contains(&edit.key) {
                    continue;
                }
                let mut objects: Vec<Value> =
                    shrink::apply_edits(&documents, &[edit]).into_iter().flat_map(serde_json::from_value).collect();
                let draft = objects.pop().map(|current| Draft { previous: objects.pop(), current });
                match draft.filter(|draft| self.checker.is_met_by_draft(draft)).map(|draft| self.evaluate_draft(draft))
                {
                    Some(Evaluation::Solved(smaller)) if smaller.error_count <= solution.error_count => {
                        solution = smaller;
                        continue 'restart;
                    }
                    _ => drop(failed_keys.insert(edit.key)),
                }
            }
            return solution;
        }
    }
}
