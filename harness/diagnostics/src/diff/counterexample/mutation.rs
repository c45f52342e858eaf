//! Sets and removes the fields that a rule or junctor reads.

use crdmatrix_cel::Terms;
use crdmatrix_core::schema::{Schema, SchemaType};
use crdmatrix_core::{CapabilityTracker, Value};

use super::builder::{SchemaPair, ValueBuilder};
use super::candidates::list_values;
use crate::diff::schema_path::{Step, format_map_key, select_map_key};
use crate::edit::create_map;
use crate::keywords::JUNCTORS;

/// The maximum number of fields that the mutations for one rule or junctor change.
const MAX_MUTATED_FIELDS: usize = 48;

/// A greater number in a rule is rarely a size, and collections of that size would make the search slow.
const MAX_SIZE_LITERAL: f64 = 1024.0;

/// A value under construction.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Draft {
    /// For a transition rule, the value before the update.
    pub previous: Option<Value>,
    pub current: Value,
}

impl Draft {
    pub fn new(current: Value) -> Self {
        Self { previous: None, current }
    }

    pub fn map_values(&self, convert: impl Fn(&Value) -> Value) -> Self {
        Self { previous: self.previous.as_ref().map(&convert), current: convert(&self.current) }
    }
}

/// The items of each list, and the entries of each map, that a mutation changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    Last,
    All,
}

/// The values to try for one field. `None` removes it.
pub(super) struct FieldMutations {
    pub steps: Vec<Step>,
    pub values: Vec<Option<Value>>,
}

/// Applies one value at a path, creating minimal ancestors where they are missing.
#[derive(Clone, Copy)]
pub(super) struct Mutation<'a> {
    pub steps: &'a [Step],
    pub value: Option<&'a Value>,
    pub selection: Selection,
}

impl<'a> Mutation<'a> {
    pub fn new(steps: &'a [Step], value: Option<&'a Value>) -> Self {
        Self { steps, value, selection: Selection::Last }
    }

    /// Returns `target`, a value of `schemas`, after this mutation.
    pub fn apply(self, target: &Value, schemas: SchemaPair, capabilities: &CapabilityTracker) -> Value {
        let Some((step, steps)) = self.steps.split_first() else { return self.value.unwrap_or(target).clone() };
        let undeclared = Schema::default();
        let child_schemas = schemas.get_child(step).unwrap_or(SchemaPair::from_old(&undeclared));
        let mutate_child = |child: &Value| Self { steps, ..self }.apply(child, child_schemas, capabilities);
        let create_child = || match self.value {
            Some(value) if steps.is_empty() => value.clone(),
            _ => mutate_child(&ValueBuilder::new(capabilities).build_child(schemas, step, 0)),
        };
        if *step == Step::Item {
            let mut items = target.items().to_vec();
            let first_index = if self.selection == Selection::All { 0 } else { items.len().saturating_sub(1) };
            items[first_index..].iter_mut().for_each(|item| *item = mutate_child(item));
            if items.is_empty() && self.value.is_some() {
                items.push(create_child());
            }
            return items.into();
        }
        let mut fields = target.as_map().cloned().unwrap_or_default();
        let names = match step {
            Step::Field(name) => vec![name.clone()],
            _ if fields.is_empty() || schemas.old.get_map_value_schema().is_none() => vec![format_map_key(0)],
            _ if self.selection == Selection::Last => vec![select_map_key(target)],
            _ => fields.entries().iter().map(|(key, _)| key.clone()).collect(),
        };
        for name in names {
            match (fields.get(&name), self.value) {
                (_, None) if steps.is_empty() => drop(fields.remove(&name)),
                (None, None) => {}
                (Some(child), _) => fields.insert(name, mutate_child(child)),
                (None, _) => fields.insert(name, create_child()),
            }
        }
        fields.into()
    }
}

/// Adds the field names, enum values, patterns and bounds of `schema` and of its subschemas to `terms`.
pub(super) fn add_schema_terms(schema: &Value, terms: &mut Terms) {
    for (keyword, value) in schema.entries() {
        match keyword.as_str() {
            "required" => terms.fields.extend(value.items().iter().filter_map(Value::as_str).map(Into::into)),
            "properties" => {
                for (name, property) in value.entries() {
                    terms.fields.push(name.clone());
                    add_schema_terms(property, terms);
                }
            }
            "enum" => {
                terms.strings.extend(value.items().iter().filter_map(Value::as_str).map(Into::into));
                terms.numbers.extend(value.items().iter().filter_map(Value::as_number));
            }
            "pattern" => terms.strings.extend(value.as_str().map(Into::into)),
            "items" | "not" => add_schema_terms(value, terms),
            _ if JUNCTORS.contains(&keyword.as_str()) => {
                value.items().iter().for_each(|branch| add_schema_terms(branch, terms))
            }
            _ => terms.numbers.extend(value.as_number()),
        }
    }
}

/// Returns the mutations of a value of `schema`, and of each descendant whose path has only names in `terms`.
pub(super) fn list_mutations(schema: &Schema, terms: &Terms, capabilities: &CapabilityTracker) -> Vec<FieldMutations> {
    let (mut mutations, mut collection_terms) = (Vec::new(), terms.clone());
    collection_terms.numbers.retain(|number| *number <= MAX_SIZE_LITERAL);
    let mut queue = std::collections::VecDeque::from([(Vec::new(), schema, false)]);
    while let Some((steps, node, is_removable)) = queue.pop_front()
        && mutations.len() < MAX_MUTATED_FIELDS
    {
        let join = |step| [&steps[..], &[step]].concat();
        for (name, property) in node.properties.iter().filter(|(name, _)| terms.fields.contains(name)) {
            queue.push_back((join(Step::Field(name.clone())), &**property, !node.required.contains(name)));
        }
        for step in [Step::Item, Step::MapValue] {
            queue.extend(step.get_schema(node).map(|child| (join(step.clone()), child, false)));
        }
        let is_collection = matches!(node.schema_type, SchemaType::Array | SchemaType::Object);
        let terms = if is_collection { &collection_terms } else { terms };
        let removal = is_removable.then_some(None);
        let values = removal.into_iter().chain(list_values(node, terms, capabilities).into_iter().map(Some)).collect();
        mutations.push(FieldMutations { steps, values });
    }
    // A rule on a resource can read its name without a declaration.
    if schema.schema_type == SchemaType::Object
        && ["metadata", "name"].iter().all(|name| terms.fields.contains(&(*name).into()))
    {
        let names = list_values(&Schema::from_value(&create_map([("type", "string".into())])), terms, capabilities);
        let steps = vec![Step::Field("metadata".into()), Step::Field("name".into())];
        mutations.push(FieldMutations { steps, values: names.into_iter().map(Some).collect() });
    }
    mutations.retain(|field| !field.values.is_empty());
    mutations
}
