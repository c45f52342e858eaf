//! The properties of CEL.

use std::sync::{Arc, LazyLock};

use crdmatrix_cel::{
    Env, EnvironmentType, Evaluation, OLD_SELF_VARIABLE, SELF_VARIABLE, VariableValue, declare_rule_variables,
};
use crdmatrix_core::Value;
use crdmatrix_core::go::json::marshal;
use crdmatrix_core::schema::Schema;
use serde_json::json;

use crate::releases::create_boundary_trackers;

/// The schema of `self` and a value that conforms to it.
static SELF_FIXTURE: LazyLock<(Arc<Schema>, Value)> = LazyLock::new(|| {
    let to_value = |json| serde_json::from_value::<Value>(json).unwrap_or(Value::Null);
    let object_schema = json!({"type": "object", "properties": {"s": {"type": "string"}}});
    let schema = json!({"type": "object", "properties": {
        "s": {"type": "string", "maxLength": 9}, "i": {"type": "integer"}, "d": {"type": "number"}, "b": {"type": "boolean"},
        "t": {"type": "string", "format": "date-time"}, "x": {"x-kubernetes-int-or-string": true}, "o": object_schema,
        "l": {"type": "array", "items": {"type": "integer"}, "x-kubernetes-list-type": "set"},
        "m": {"type": "object", "additionalProperties": object_schema},
    }});
    let self_value = json!({"s": "aé😀", "i": -7, "d": 1.5, "b": true, "t": "2024-02-29T01:02:03Z", "x": "5%", "o": {},
        "l": [3, 1, 2], "m": {"a": {"s": ""}}});
    (Schema::from_value(&to_value(schema)), to_value(self_value))
});

/// Checks that an expression either fails to compile, or has a cost estimate and evaluates deterministically.
pub fn fuzz_cel(bytes: &[u8]) -> bool {
    let (source, (schema, value)) = (String::from_utf8_lossy(bytes), &*SELF_FIXTURE);
    let variables = &declare_rule_variables(schema, false, false);
    let activation = [SELF_VARIABLE, OLD_SELF_VARIABLE].map(|name| (name, VariableValue::Json(value)));
    let mut is_compiled = false;
    for capabilities in create_boundary_trackers() {
        let env = Env { variables, capabilities: &capabilities, environment_type: EnvironmentType::StoredExpressions };
        if let Ok(program) = crdmatrix_cel::compile(&source, &[], env) {
            let evaluate = || {
                let Evaluation { result, cost } = program.evaluate(&activation, &capabilities);
                (result.and_then(|output| output.to_json(&capabilities)).map(|json| marshal(&json)), cost)
            };
            assert_eq!(evaluate(), evaluate(), "{source}");
            is_compiled = true;
        }
    }
    is_compiled
}
