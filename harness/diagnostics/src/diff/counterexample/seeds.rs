//! Finds values that meet a goal at the changed node, without regard to the rules of other nodes.

use crdmatrix_cel::Terms;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{CapabilityTracker, Str, Value};
use crdmatrix_validator::subschema::is_valid_value;

use super::GoalKind;
use super::builder::{SchemaPair, ValueBuilder};
use super::candidates::list_values;
use super::goal::GoalChecker;
use super::mutation::{Draft, FieldMutations, Mutation, add_schema_terms, list_mutations};
use crate::diff::schema_path::Step;
use crate::generate::{SeededRng, values};
use crate::keywords::JUNCTORS;

const MAX_SEEDS: usize = 12;

/// The number of random combinations of mutations that are tested against a rule or junctor.
const COMBINATION_COUNT: usize = 1000;

/// A collection with more elements is tested only on its own.
const MAX_COMBINED_SIZE: usize = 65;

/// The number of values from the hunt's generator that are tested afterwards.
const RANDOM_VALUE_COUNT: usize = 100;

/// The hunt's generator is used for schemas up to this size; on larger ones it rarely changes the relevant field.
const MAX_RANDOM_SCHEMA_NODES: usize = 40;

struct SeedCollector<'a> {
    checker: &'a GoalChecker<'a>,
    schemas: SchemaPair<'a>,
    capabilities: &'a CapabilityTracker,
    seeds: Vec<Draft>,
}

/// Returns values of `schemas` that meet the goal of `checker`, the simplest first. `minimal` is the smallest value.
pub(super) fn list_seeds(
    checker: &GoalChecker,
    schemas: SchemaPair,
    minimal: &Value,
    capabilities: &CapabilityTracker,
) -> Vec<Draft> {
    let mut collector = SeedCollector { checker, schemas, capabilities, seeds: Vec::new() };
    let mut terms = Terms::default();
    match &checker.goal.kind {
        GoalKind::NotServed | GoalKind::Pruned => return vec![Draft::new(minimal.clone())],
        GoalKind::Null => return vec![Draft::new(Value::Null)],
        GoalKind::Missing(name) => {
            let steps = [Step::Field(name.clone())];
            let without_field =
                |object: &Value| Draft::new(Mutation::new(&steps, None).apply(object, schemas, capabilities));
            collector.add_seeds([without_field(minimal)]);
            if collector.seeds.is_empty() {
                collector.add_seeds(list_values(schemas.old, &terms, capabilities).iter().map(without_field));
            }
        }
        GoalKind::Duplicate { keys } => collector.add_duplicates(minimal, keys),
        GoalKind::Invalid { constraint, .. } => {
            add_schema_terms(&constraint.source, &mut terms);
            let mut junctors = JUNCTORS.iter().filter_map(|keyword| constraint.source.get(keyword));
            if junctors.next().is_some() {
                collector.explore_mutations(minimal, &terms);
            } else {
                collector.add_seeds(list_values(schemas.old, &terms, capabilities).into_iter().map(Draft::new));
            }
        }
        GoalKind::Rule { rule, removed, .. } => {
            for rule in std::iter::once(rule).chain(removed) {
                terms.add_expression(rule.get_str("rule"), capabilities);
            }
            collector.explore_mutations(minimal, &terms);
        }
    }
    collector.seeds
}

fn count_nodes(schema: &Schema) -> usize {
    1 + schema.children().map(|child| count_nodes(child)).sum::<usize>()
}

impl SeedCollector<'_> {
    /// Adds those of `drafts` that meet the goal and are valid, until there are `MAX_SEEDS`.
    fn add_seeds(&mut self, drafts: impl IntoIterator<Item = Draft>) {
        let is_valid = |value: &Value| is_valid_value(self.schemas.old, value, self.capabilities);
        let mut drafts = drafts.into_iter();
        while self.seeds.len() < MAX_SEEDS
            && let Some(draft) = drafts.next()
        {
            if self.checker.is_met_by_value(draft.previous.as_ref(), &draft.current)
                && draft.previous.iter().chain([&draft.current]).all(is_valid)
                && !self.seeds.contains(&draft)
            {
                self.seeds.push(draft);
            }
        }
    }

    /// Adds lists that end with two items that are equal, or equal in `keys`.
    fn add_duplicates(&mut self, minimal: &Value, keys: &[Str]) {
        let (schemas, capabilities) = (self.schemas, self.capabilities);
        let build_item = |variant| ValueBuilder::new(capabilities).build_child(schemas, &Step::Item, variant);
        let prefix = &minimal.items()[..minimal.items().len().saturating_sub(2)];
        let first = build_item(prefix.len());
        let mut others = vec![first.clone(), build_item(prefix.len() + 1)];
        others.extend(schemas.old.items.iter().flat_map(|items| list_values(items, &Terms::default(), capabilities)));
        self.add_seeds(others.into_iter().map(|mut other| {
            for key in keys {
                other = Mutation::new(&[Step::Field(key.clone())], first.get(key)).apply(&other, schemas, capabilities);
            }
            Draft::new([prefix, &[first.clone(), other]].concat().into())
        }));
    }

    /// Tests each mutation of the fields in `terms`, then random combinations of them, then random values.
    fn explore_mutations(&mut self, minimal: &Value, terms: &Terms) {
        let (schemas, capabilities) = (self.schemas, self.capabilities);
        let mut fields = list_mutations(schemas.old, terms, capabilities);
        // `optionalOldSelf` makes a transition rule also apply to a create.
        let list_drafts = |previous: &Value, current: Value| {
            let update = |previous: &Value, current: &Value| Draft {
                previous: Some(previous.clone()),
                current: current.clone(),
            };
            let updates = terms.has_old_self.then(|| [update(previous, &current), update(&current, previous)]);
            std::iter::once(Draft::new(current)).chain(updates.into_iter().flatten())
        };
        self.add_seeds(list_drafts(minimal, minimal.clone()));
        // The first values of every field precede the later ones, so that the seeds differ in kind.
        for index in 0..fields.iter().map(|field| field.values.len()).max().unwrap_or(0) {
            let mutations =
                fields.iter().filter_map(|field| Some(Mutation::new(&field.steps, field.values.get(index)?.as_ref())));
            self.add_seeds(
                mutations.flat_map(|mutation| list_drafts(minimal, mutation.apply(minimal, schemas, capabilities))),
            );
        }
        for field in &mut fields {
            field.values.retain(|value| {
                value.iter().all(|value| value.items().len() + value.entries().len() <= MAX_COMBINED_SIZE)
            });
        }
        fields.retain(|field| !field.values.is_empty());
        let mut rng = SeededRng::new(0, 0);
        self.add_seeds((0..COMBINATION_COUNT).flat_map(|attempt| {
            let count = 2 + attempt * 6 / COMBINATION_COUNT;
            let previous = apply_random_mutations(&mut rng, &fields, count - 1, minimal, schemas, capabilities);
            let count = rng.sample_range(1..=2);
            let current = apply_random_mutations(&mut rng, &fields, count, &previous, schemas, capabilities);
            list_drafts(&previous, current)
        }));
        if self.seeds.is_empty() && count_nodes(schemas.old) <= MAX_RANDOM_SCHEMA_NODES {
            let schema = serde_json::json!(schemas.old.source);
            let random_values = (0..RANDOM_VALUE_COUNT).map(|_| values::generate_instance(&mut rng, &schema, 5));
            self.add_seeds(
                random_values.flat_map(serde_json::from_value).flat_map(|value| list_drafts(minimal, value)),
            );
        }
    }
}

fn apply_random_mutations(
    rng: &mut SeededRng,
    fields: &[FieldMutations],
    count: usize,
    value: &Value,
    schemas: SchemaPair,
    capabilities: &CapabilityTracker,
) -> Value {
    let mut indices: Vec<_> = (0..count).map(|_| rng.sample_index(fields.len())).collect();
    // Ancestors come first, so that they do not overwrite their descendants.
    indices.sort_unstable();
    let mut value = value.clone();
    for field in indices.into_iter().filter_map(|index| fields.get(index)) {
        // The first values are a removal, the simplest value and the rule's literals.
        let choice_count = if rng.sample_bool(60) { field.values.len().min(6) } else { field.values.len() };
        let new_value = field.values[rng.sample_index(choice_count)].as_ref();
        value = Mutation::new(&field.steps, new_value).apply(&value, schemas, capabilities);
    }
    value
}
