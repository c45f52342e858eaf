//! Compares the keywords of one node that restrict or default its value.

use crdmatrix_core::Value;
use crdmatrix_core::schema::{ListType, Schema, SchemaType};

use super::bounds::is_bound_keyword;
use super::change::{describe_keyword_change, format_values, list_changed_keys, list_missing_items};
use super::counterexample::{Goal, GoalKind};
use super::schema_path::Step;
use super::structure::NodeComparison;
use super::{ChangeKind, SchemaPath, Severity};
use crate::keywords::{
    EMBEDDED_RESOURCE, INT_OR_STRING, JUNCTORS, LIST_MAP_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE_UNKNOWN_FIELDS,
    VALIDATIONS,
};

/// Returns true for the `anyOf` that only restates `x-kubernetes-int-or-string`.
fn is_int_or_string_junctor(schema: &Schema) -> bool {
    let branches = schema.source.get_field("anyOf").items();
    schema.int_or_string && branches.iter().all(|branch| branch.entries().iter().all(|(keyword, _)| keyword == "type"))
}

impl NodeComparison<'_> {
    pub(super) fn compare_value_keywords(&mut self) {
        let (old, new) = (self.old, self.new);
        let is_object = matches!(old.schema_type, SchemaType::Object | SchemaType::Unset);
        for keyword in list_changed_keys(&old.source, &new.source) {
            let (old_value, new_value) = (old.source.get_field(keyword), new.source.get_field(keyword));
            let is_absent = |value: &Value| matches!(value, Value::Null | Value::Bool(false));
            let is_flag_unchanged = is_absent(old_value) && is_absent(new_value);
            let (kind, goal) = match keyword {
                "type" | INT_OR_STRING | "properties" | "items" | "required" => continue,
                "enum" | LIST_TYPE | LIST_MAP_KEYS | VALIDATIONS => continue,
                _ if is_bound_keyword(keyword) => continue,
                "additionalProperties" if ![old_value, new_value].contains(&&Value::Bool(false)) => continue,
                PRESERVE_UNKNOWN_FIELDS if is_object => continue,
                "nullable" | "uniqueItems" | PRESERVE_UNKNOWN_FIELDS | EMBEDDED_RESOURCE if is_flag_unchanged => {
                    continue;
                }
                MAP_TYPE if old.atomic_map == new.atomic_map => continue,
                "anyOf"
                    if [old, new]
                        .iter()
                        .all(|schema| is_int_or_string_junctor(schema) || schema.source.get(keyword).is_none()) =>
                {
                    continue;
                }
                "description" | "title" | "example" | "externalDocs" => {
                    self.add_change(ChangeKind::DescriptionChanged, keyword, format!("`{keyword}` changes"));
                    continue;
                }
                _ => self.classify_keyword(keyword, old_value, new_value),
            };
            self.add_change(kind, keyword, describe_keyword_change(keyword, old_value, new_value)).goal = goal;
        }
        self.compare_enums();
        self.compare_bounds();
        self.compare_list_types();
        self.compare_rules();
    }

    fn classify_keyword(&self, keyword: &str, old: &Value, new: &Value) -> (ChangeKind, Option<Goal>) {
        let is_multiple = || old.as_number().zip(new.as_number()).is_some_and(|(old, new)| old % new == 0.0);
        let create_goal = |message_part| self.create_keyword_goal(&[keyword], message_part);
        match keyword {
            "pattern" if new.is_null() => (ChangeKind::PatternRemoved, None),
            "pattern" => (ChangeKind::PatternChanged, create_goal("should match")),
            "format" if new.is_null() => (ChangeKind::FormatRemoved, None),
            "format" => (ChangeKind::FormatChanged, create_goal("must be of type")),
            "multipleOf" if new.is_null() || is_multiple() => (ChangeKind::BoundRelaxed, None),
            "multipleOf" => (ChangeKind::BoundTightened, create_goal("multiple of")),
            "nullable" if self.new.nullable => (ChangeKind::NullableAdded, None),
            "nullable" => (ChangeKind::NullableRemoved, self.create_goal(GoalKind::Null)),
            "default" => (ChangeKind::DefaultChanged, self.create_omission_goal().filter(|_| new.is_null())),
            MAP_TYPE => (ChangeKind::MapTypeChanged, None),
            EMBEDDED_RESOURCE if self.new.embedded_resource => {
                (ChangeKind::KeywordChanged, self.create_goal(GoalKind::Missing("kind".into())))
            }
            _ if JUNCTORS.contains(&keyword) => {
                (ChangeKind::JunctorChanged, create_goal(" schema").filter(|_| !new.is_null()))
            }
            _ => (ChangeKind::KeywordChanged, None),
        }
    }

    /// Returns the goal of a parent that lacks this field, which fails if only a default satisfied `required`.
    fn create_omission_goal(&self) -> Option<Goal> {
        let (Step::Field(name), parent_steps) = self.path.0.split_last()? else { return None };
        Some(Goal { path: SchemaPath(parent_steps.to_vec()), ..self.create_goal(GoalKind::Missing(name.clone()))? })
    }

    fn compare_enums(&mut self) {
        let (old, new) = (self.old, self.new);
        let branches = old.source.get_field("allOf").items();
        let (mut old, new) = (old.source.get_field("enum").items(), new.source.get_field("enum").items());
        if old == new {
            return;
        }
        // controller-gen moves the enums of a field and of its type to `allOf`.
        if old.is_empty() {
            old = branches.iter().find_map(|branch| branch.get("enum")).map_or(old, Value::items);
        }
        let goal = self.create_keyword_goal(&["enum"], "Unsupported value");
        if old.is_empty() {
            self.add_change(
                ChangeKind::EnumAdded,
                "enum",
                format!("the value must now be one of {}", format_values(new)),
            )
            .goal = goal;
        } else if new.is_empty() {
            self.add_change(ChangeKind::EnumRemoved, "enum", "the enum is removed");
        } else {
            let (removed, added) = (list_missing_items(old, new), list_missing_items(new, old));
            if !removed.is_empty() {
                let message = format!("the enum loses {}", format_values(&removed));
                self.add_change(ChangeKind::EnumValueRemoved, "enum", message).goal = goal;
            }
            if !added.is_empty() {
                self.add_change(
                    ChangeKind::EnumValueAdded,
                    "enum",
                    format!("the enum gains {}", format_values(&added)),
                );
            }
        }
    }

    fn compare_list_types(&mut self) {
        let (old, new) = (self.old, self.new);
        let describe_list_type = |schema: &Schema| match schema.source.get_str(LIST_TYPE) {
            "" => "atomic".to_owned(),
            "map" => format!("map by {}", format_values(schema.source.get_field(LIST_MAP_KEYS).items())),
            name => name.to_owned(),
        };
        let (old_type, new_type) = (describe_list_type(old), describe_list_type(new));
        if old_type == new_type {
            return;
        }
        let get_item_type = |schema: &Schema| schema.items.as_ref().map(|items| items.schema_type);
        let rejects_duplicates = match (old.list_type, new.list_type) {
            // No old item is valid any more, which is a change of its own.
            _ if get_item_type(old) != get_item_type(new) => false,
            (ListType::Map, ListType::Map) => !old.list_map_keys.iter().all(|key| new.list_map_keys.contains(key)),
            (ListType::Map, _) => false,
            (_, new_type) => matches!(new_type, ListType::Set | ListType::Map),
        };
        let goal = self.create_goal(GoalKind::Duplicate { keys: new.list_map_keys.clone() });
        let message = format!("the list type changes from {old_type} to {new_type}");
        let change = self.add_change(ChangeKind::ListTypeChanged, LIST_TYPE, message);
        if rejects_duplicates {
            change.goal = goal;
        } else {
            change.severity = Severity::Risky;
        }
    }
}
