//! Removes the fields that a schema does not declare, and the nulls that it does not allow.

use crdmatrix_core::Value;
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::{AdditionalProperties, Schema};

use super::is_meta_field;
use crate::edit::{self, Edit};

pub(crate) struct Pruner {
    should_drop_nulls: bool,
    /// The paths of the pruned unknown fields.
    pub(crate) unknown_fields: Vec<String>,
}

impl Pruner {
    pub(crate) fn with_nulls_dropped() -> Self {
        Self { should_drop_nulls: true, unknown_fields: Vec::new() }
    }

    pub(crate) fn with_nulls_preserved() -> Self {
        Self { should_drop_nulls: false, unknown_fields: Vec::new() }
    }

    /// Returns `value` pruned, or `None` if unchanged. If `is_resource`, apiVersion, kind and metadata are retained.
    pub(crate) fn prune_value(
        &mut self,
        schema: &Schema,
        value: &Value,
        is_resource: bool,
        path: FieldPath,
    ) -> Option<Value> {
        let retention = if schema.preserve_unknown_fields { Retention::Undeclared } else { Retention::Declared };
        self.prune_node(Some(schema), value, retention, is_resource || schema.embedded_resource, path)
    }

    fn prune_child(
        &mut self,
        schema: Option<&Schema>,
        value: &Value,
        retention: Retention,
        path: FieldPath,
    ) -> Option<Value> {
        let retention = match schema {
            Some(schema) if schema.preserve_unknown_fields && retention == Retention::Declared => Retention::Undeclared,
            None if retention != Retention::Declared => return None,
            _ => retention,
        };
        self.prune_node(schema, value, retention, schema.is_some_and(|schema| schema.embedded_resource), path)
    }

    fn prune_node(
        &mut self,
        schema: Option<&Schema>,
        value: &Value,
        retention: Retention,
        is_resource: bool,
        path: FieldPath,
    ) -> Option<Value> {
        let map = match value {
            Value::Map(map) => map,
            Value::List(list) => {
                let items = schema.and_then(|schema| schema.items.as_deref());
                return edit::map_items(list, |index, item| {
                    self.prune_child(items, item, retention, path.index(index))
                });
            }
            _ => return None,
        };
        let has_additional =
            schema.is_some_and(|schema| !matches!(schema.additional_properties, AdditionalProperties::Unset));
        let pruned = edit::map_fields(map, |name, value| {
            let field_schema =
                schema.and_then(|schema| schema.get_field_schema(name)).map(|field_schema| &**field_schema);
            if self.should_drop_nulls
                && value.is_null()
                && field_schema.is_some_and(|schema| !schema.nullable && schema.default.is_none())
            {
                Edit::Remove
            } else if retention == Retention::All || (is_resource && is_meta_field(name)) {
                self.prune_child(field_schema, value, Retention::All, path.child(name)).into()
            } else if field_schema.is_some() || has_additional {
                self.prune_child(field_schema, value, Retention::Declared, path.child(name)).into()
            } else if retention == Retention::Undeclared {
                Edit::Keep
            } else {
                self.unknown_fields.push(path.child(name).to_dotted_string());
                Edit::Remove
            }
        });
        pruned.map(Value::Map)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Retention {
    Declared,
    /// Unknown fields are preserved at this level, and pruning resumes in each declared field.
    Undeclared,
    /// Inside a resource's metadata, only nulls are removed.
    All,
}

#[cfg(test)]
mod tests {
    use crate::Mode;
    use crate::test_support::assert_result;

    #[test]
    fn prunes_undeclared_fields_and_nulls() {
        let preserving = "{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: object}}}";
        let embedded = "{type: object, x-kubernetes-embedded-resource: true, properties: {a: {type: string}}}";
        for (schema, spec, expected) in [
            ("{type: object, properties: {a: {type: integer}}}", "{a: 1, b: 2}", r#"{"a":1}"#),
            ("{type: object, properties: {a: {type: integer}}}", "{a: null}", "{}"),
            ("{type: object, properties: {a: {type: integer, nullable: true}}}", "{a: null}", r#"{"a":null}"#),
            ("{type: array, items: {type: object}}", "[{a: 1}]", "[{}]"),
            ("{type: object, additionalProperties: {type: object}}", "{a: {b: 1}}", r#"{"a":{}}"#),
            (preserving, "{a: {c: 1}, b: {c: 1}}", r#"{"a":{},"b":{"c":1}}"#),
            (embedded, "{apiVersion: v1, kind: A, b: 1}", r#"{"apiVersion":"v1","kind":"A"}"#),
        ] {
            assert_result(Mode::Create, schema, &[spec], expected);
        }
    }
}
