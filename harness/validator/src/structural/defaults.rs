//! Applies a schema's defaults.

use std::sync::Arc;

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{CapabilityTracker, Map, Value};

use super::embedded::{MalformedMetadata, MetadataCoercer};
use super::prune::Pruner;
use crate::edit;

/// Returns `value` with defaults applied, or `None` if it is unchanged.
pub(crate) fn apply_defaults(schema: &Schema, value: &Value) -> Option<Value> {
    if !schema.subtree.has_defaults {
        return None;
    }
    match value {
        Value::Map(map) => apply_field_defaults(schema, map).map(Value::Map),
        Value::List(list) => {
            schema.items.as_ref().and_then(|items| edit::map_items(list, |_, item| apply_child_defaults(items, item)))
        }
        _ => None,
    }
}

fn apply_field_defaults(schema: &Schema, map: &Map) -> Option<Map> {
    let mut defaulted = edit::map_fields(map, |name, value| {
        let can_change = matches!(value, Value::Null | Value::List(_) | Value::Map(_));
        can_change.then(|| apply_child_defaults(schema.get_field_schema(name)?, value)).flatten().into()
    });
    for (name, property) in schema.properties.iter().take_while(|_| schema.has_defaulted_properties) {
        if property.default.is_some()
            && !map.contains_key(name)
            && let Some(default) = build_default(property)
        {
            defaulted.get_or_insert_with(|| map.clone()).insert(name.clone(), default);
        }
    }
    defaulted
}

fn apply_child_defaults(schema: &Schema, value: &Value) -> Option<Value> {
    if value.is_null() && !schema.nullable { build_default(schema) } else { apply_defaults(schema, value) }
}

fn build_default(schema: &Schema) -> Option<Value> {
    let mut default = schema.default.clone()?;
    edit::update_value(&mut default, |default| apply_defaults(schema, default));
    Some(default)
}

/// Returns `root` with each default pruned as it would be in storage. CRD validation allows unknown fields in the
/// defaults of metadata and of map values.
pub(crate) fn prune_defaults(root: &Arc<Schema>, capabilities: &CapabilityTracker) -> Arc<Schema> {
    let round_trip = |mut resource: Value| {
        let mut coercer = MetadataCoercer::new(MalformedMetadata::Drop, capabilities);
        edit::update_value(&mut resource, |value| coercer.coerce_value(root, value, true, FieldPath::ROOT));
        edit::update_value(&mut resource, |value| {
            Pruner::with_nulls_preserved().prune_value(root, value, true, FieldPath::ROOT)
        });
        resource
    };
    prune_source_defaults(root, &round_trip).map_or_else(|| root.clone(), |source| Schema::from_value(&source))
}

/// Prunes the defaults in the source of `schema`. `round_trip` returns the stored form of a value at this position, or
/// null if it is dropped.
fn prune_source_defaults(schema: &Schema, round_trip: &dyn Fn(Value) -> Value) -> Option<Value> {
    let prune_field = |name: &str, schema| {
        prune_source_defaults(schema, &|value| {
            round_trip(Map::from_iter([(name, value)]).into()).get_field(name).clone()
        })
    };
    let source = schema.source.as_map().filter(|_| schema.subtree.has_defaults)?;
    let pruned = edit::map_fields(source, |keyword, value| {
        let prune_keyword = || match keyword.as_str() {
            "default" => Some(round_trip(value.clone())).filter(|stored| stored != value),
            "properties" => {
                let prune_property = |name| prune_field(name, schema.get_property(name)?);
                edit::map_fields(value.as_map()?, |name, _| prune_property(name).into()).map(Value::Map)
            }
            "additionalProperties" => prune_field("*", schema.get_map_value_schema()?),
            "items" => prune_source_defaults(schema.items.as_ref()?, &|item| {
                round_trip(vec![item].into()).items().first().cloned().unwrap_or_default()
            }),
            _ => None,
        };
        prune_keyword().into()
    });
    pruned.map(Value::Map)
}

#[cfg(test)]
mod tests {
    use crate::Mode;
    use crate::test_support::assert_result;

    #[test]
    fn defaults_absent_and_null_values() {
        let field = "{type: object, properties: {a: {type: integer, default: 1}}}";
        let nullable = "{type: object, properties: {a: {type: integer, default: 1, nullable: true}}}";
        let nested = format!("{{type: object, properties: {{b: {field}}}}}");
        let nested_with_default = nested.replace("b: {", "b: {default: {}, ");
        for (schema, spec, expected) in [
            (field, "{}", r#"{"a":1}"#),
            (field, "{a: 0}", r#"{"a":0}"#),
            (field, "{a: null}", r#"{"a":1}"#),
            (nullable, "{a: null}", r#"{"a":null}"#),
            (&nested, "{}", "{}"),
            (&nested_with_default, "{}", r#"{"b":{"a":1}}"#),
            ("{type: array, items: {type: integer, default: 1}}", "[null, 2]", "[1,2]"),
            ("{type: object, additionalProperties: {type: integer, default: 1}}", "{a: null}", r#"{"a":1}"#),
        ] {
            assert_result(Mode::Create, schema, &[spec], expected);
        }
    }
}
