//! Walks two schemas together, and compares their types, fields and pruning.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use crdmatrix_core::schema::{AdditionalProperties, Schema, SchemaType};
use crdmatrix_core::{Str, Value};

use super::counterexample::{Goal, GoalKind};
use super::schema_path::Step;
use super::{Change, ChangeKind, SchemaPath, Severity};
use crate::edit::{create_map, join_path};
use crate::keywords::{INT_OR_STRING, PRESERVE_UNKNOWN_FIELDS};
use crate::schemas::build_root_path;

/// The schema of a field that is stored only because its parent preserves unknown fields.
static UNDECLARED: LazyLock<Arc<Schema>> =
    LazyLock::new(|| Schema::from_value(&create_map([(PRESERVE_UNKNOWN_FIELDS, true.into())])));

/// The fields that a node has even if its schema does not declare them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ImplicitFields {
    None,
    Resource,
    Metadata,
}

/// The old and new schema of one node, and the changes found so far.
pub(super) struct NodeComparison<'a> {
    pub(super) old: &'a Arc<Schema>,
    pub(super) new: &'a Arc<Schema>,
    pub(super) path: SchemaPath,
    /// The position in the new CRD's `spec.versions`.
    version_index: usize,
    changes: &'a mut Vec<Change>,
}

/// Returns the changes from the root schema `old` to `new`, which is that of the version at `version_index`.
pub(super) fn compare_schemas(old: &Value, new: &Value, version_index: usize) -> Vec<Change> {
    let mut changes = Vec::new();
    if old != new {
        let (old, new) = (&Schema::from_value(old), &Schema::from_value(new));
        NodeComparison { old, new, path: SchemaPath::default(), version_index, changes: &mut changes }
            .compare_nodes([ImplicitFields::Resource; 2]);
    }
    changes
}

impl ImplicitFields {
    fn list_names(self) -> &'static [&'static str] {
        match self {
            Self::None => &[],
            Self::Resource => &["apiVersion", "kind", "metadata"],
            Self::Metadata => &["name", "generateName"],
        }
    }

    fn get_child(self, name: &str, child: &Schema) -> Self {
        match self {
            Self::Resource if name == "metadata" => Self::Metadata,
            _ if child.embedded_resource => Self::Resource,
            _ => Self::None,
        }
    }

    /// Returns the schema that applies to the field `name` of `parent`, or `None` if the field is pruned.
    fn resolve_field(self, parent: &Schema, name: &str) -> Option<Arc<Schema>> {
        if let Some(property) = parent.get_property(name) {
            return Some(property.clone());
        }
        if self.list_names().contains(&name) {
            let type_name = if name == "metadata" { "object" } else { "string" };
            return Some(Schema::from_value(&create_map([("type", type_name.into())])));
        }
        // The server decodes a resource's metadata as `ObjectMeta`, whatever the schema declares.
        if self == Self::Metadata { Some(UNDECLARED.clone()) } else { get_undeclared_schema(parent) }
    }
}

/// Returns the schema of the fields of `schema` that are not properties, or `None` if they are pruned.
pub(super) fn get_undeclared_schema(schema: &Schema) -> Option<Arc<Schema>> {
    match &schema.additional_properties {
        AdditionalProperties::Schema(values) => Some(values.clone()),
        AdditionalProperties::Allowed(true) => Some(UNDECLARED.clone()),
        _ => schema.preserve_unknown_fields.then(|| UNDECLARED.clone()),
    }
}

/// Returns the types that a value of `schema` can have.
fn list_types(schema: &Schema) -> &'static [SchemaType] {
    use SchemaType::{Array, Boolean, Integer, Invalid, Number, Object, String, Unset};
    match schema.schema_type {
        _ if schema.int_or_string => &[Integer, String],
        Unset => &[Object, Array, String, Integer, Number, Boolean],
        Object => &[Object],
        Array => &[Array],
        String => &[String],
        Integer => &[Integer],
        Number => &[Integer, Number],
        Boolean => &[Boolean],
        Invalid => &[Invalid],
    }
}

fn describe_type(schema: &Schema) -> &str {
    match schema.type_name() {
        _ if schema.int_or_string => "integer or string",
        "" => "any",
        name => name,
    }
}

impl NodeComparison<'_> {
    /// Adds a change of `keyword` in this node.
    pub(super) fn add_change(&mut self, kind: ChangeKind, keyword: &str, message: impl Into<String>) -> &mut Change {
        let change = self.add_change_at(self.path.clone(), kind, message.into());
        change.location.push(keyword.into());
        change
    }

    fn add_change_at(&mut self, path: SchemaPath, kind: ChangeKind, message: String) -> &mut Change {
        let location = join_path(&build_root_path(self.version_index), &path.list_keywords());
        self.changes.push_mut(Change { path, ..Change::new(kind, location, message) })
    }

    /// Returns a goal at this node.
    pub(super) fn create_goal(&self, kind: GoalKind) -> Option<Goal> {
        Some(Goal { kind, path: self.path.clone(), old: self.old.clone() })
    }

    /// Returns the goal of a value that violates the new node's `keywords`, with `message_part` in the server's error.
    pub(super) fn create_keyword_goal(&self, keywords: &[&str], message_part: &'static str) -> Option<Goal> {
        let is_retained = |keyword: &str| keywords.contains(&keyword) || ["type", INT_OR_STRING].contains(&keyword);
        let entries = self.new.source.entries().iter().filter(|(keyword, _)| is_retained(keyword));
        let constraint = Schema::from_value(&Value::Map(entries.cloned().collect()));
        self.create_goal(GoalKind::Invalid { constraint, message_part })
    }

    fn compare_nodes(&mut self, implicit_fields: [ImplicitFields; 2]) {
        if self.old.source == self.new.source {
            return;
        }
        let (old_types, new_types) = (list_types(self.old), list_types(self.new));
        if old_types != new_types {
            let message = format!("the type changes from {} to {}", describe_type(self.old), describe_type(self.new));
            // The other keywords describe values of another type, so comparing them would add nothing.
            if !old_types.iter().all(|old_type| new_types.contains(old_type)) {
                let goal = self.create_keyword_goal(&[], "must be of type");
                self.add_change(ChangeKind::TypeChanged, "type", message).goal = goal;
                return;
            }
            self.add_change(ChangeKind::TypeWidened, "type", message);
            if Arc::ptr_eq(self.new, &UNDECLARED) {
                return;
            }
        }
        self.compare_value_keywords();
        self.compare_required_fields();
        if old_types.contains(&SchemaType::Object) {
            self.compare_fields(implicit_fields);
            if implicit_fields[0] != ImplicitFields::Metadata {
                self.compare_undeclared_fields();
            }
        }
        if let (Some(old), Some(new)) = (&self.old.items, &self.new.items) {
            self.compare_children(Step::Item, [old, new], [ImplicitFields::None; 2]);
        }
    }

    fn compare_children(&mut self, step: Step, [old, new]: [&Arc<Schema>; 2], parents: [ImplicitFields; 2]) {
        let name = if let Step::Field(name) = &step { name.as_str() } else { "" };
        let implicit_fields = [parents[0].get_child(name, old), parents[1].get_child(name, new)];
        NodeComparison {
            old,
            new,
            path: self.path.join(step),
            version_index: self.version_index,
            changes: self.changes,
        }
        .compare_nodes(implicit_fields);
    }

    fn compare_fields(&mut self, implicit_fields: [ImplicitFields; 2]) {
        let (old, new) = (self.old, self.new);
        let mut names: BTreeSet<_> =
            old.properties.iter().chain(&new.properties).map(|(name, _)| name.as_str()).collect();
        if implicit_fields[0] != implicit_fields[1] {
            names.extend(implicit_fields[0].list_names());
        }
        for name in names {
            let step = Step::Field(name.into());
            match (implicit_fields[0].resolve_field(old, name), implicit_fields[1].resolve_field(new, name)) {
                (Some(old), Some(new)) => self.compare_children(step, [&old, &new], implicit_fields),
                (Some(old), None) => self.add_pruned_field(step, old, ChangeKind::FieldRemoved, "the field is removed"),
                (None, field) => {
                    let change =
                        self.add_change_at(self.path.join(step), ChangeKind::FieldAdded, "the field is new".into());
                    if field.is_some_and(|field| field.default.is_some()) && new.source.get("maxProperties").is_some() {
                        change.severity = Severity::Risky;
                        change.message += ", and its default counts toward `maxProperties`";
                    }
                }
            }
        }
    }

    fn compare_undeclared_fields(&mut self) {
        match (get_undeclared_schema(self.old), get_undeclared_schema(self.new)) {
            (Some(old), Some(new)) => self.compare_children(Step::MapValue, [&old, &new], [ImplicitFields::None; 2]),
            (Some(old), None) => {
                self.add_pruned_field(
                    Step::MapValue,
                    old,
                    ChangeKind::PruningEnabled,
                    "undeclared fields are now pruned",
                );
            }
            (None, Some(_)) => {
                self.add_change(
                    ChangeKind::PruningDisabled,
                    PRESERVE_UNKNOWN_FIELDS,
                    "undeclared fields are now stored",
                );
            }
            (None, None) => {}
        }
    }

    fn add_pruned_field(&mut self, step: Step, old: Arc<Schema>, kind: ChangeKind, message: &str) {
        let path = self.path.join(step);
        let goal = Goal { kind: GoalKind::Pruned, path: path.clone(), old };
        self.add_change_at(path, kind, message.into()).goal = Some(goal);
    }

    fn compare_required_fields(&mut self) {
        let (old, new) = (self.old, self.new);
        let [old_names, new_names] = [old, new].map(|schema| schema.required.iter().collect::<BTreeSet<&Str>>());
        for &name in new_names.difference(&old_names) {
            let has_default = new.get_property(name).is_some_and(|property| property.default.is_some());
            let goal = self.create_goal(GoalKind::Missing(name.clone()));
            let path = self.path.join(Step::Field(name.clone()));
            let change = self.add_change_at(path, ChangeKind::RequiredAdded, "the field is now required".into());
            if has_default {
                change.severity = Severity::Risky;
                change.message += ", and has a default";
            } else {
                change.goal = goal;
            }
        }
        for &name in old_names.difference(&new_names).filter(|name| new.get_property(name).is_some()) {
            let path = self.path.join(Step::Field(name.clone()));
            self.add_change_at(path, ChangeKind::RequiredRemoved, "the field is now optional".into());
        }
    }
}
