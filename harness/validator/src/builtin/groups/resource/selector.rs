//! CEL expressions that select devices.

use std::sync::{Arc, LazyLock};

use crdmatrix_cel::{CelType, Env, EnvironmentType, SimpleType, VariableDecl};
use crdmatrix_core::Feature;
use crdmatrix_core::schema::Schema;
use serde_json::json;

use super::lists::validate_list;
use crate::builtin::Cursor;
use crate::builtin::common::{compile_expression, declare_struct};

pub(super) const MAX_SELECTORS: usize = 32;
const MAX_EXPRESSION_LENGTH: usize = 10 * 1024;
const MAX_COST: u64 = 1_000_000;

/// The variable `device`, without and with `allowMultipleAllocations`.
static DEVICE_VARIABLES: LazyLock<[[VariableDecl; 1]; 2]> =
    LazyLock::new(|| [&[][..], &["allowMultipleAllocations"]].map(|flags| [declare_device(flags)]));

fn declare_device(flags: &[&str]) -> VariableDecl {
    let declare_map = |value: CelType| CelType::Map(CelType::STRING.into(), value.into());
    let fields: &[(&[&str], _)] = &[
        (&["driver"], CelType::STRING),
        (&["attributes"], declare_map(declare_map(CelType::Any))),
        (&["capacity"], declare_map(declare_map(CelType::Simple(SimpleType::Quantity)))),
        (flags, CelType::BOOL),
    ];
    VariableDecl::new(
        "device",
        CelType::Bounded(declare_struct("kubernetes.DRADevice", fields).into(), build_size_schema()),
    )
}

/// Returns the size limits of `device` as a schema. With the format `byte`, `maxLength` counts bytes.
fn build_size_schema() -> Arc<Schema> {
    let build_string = |length: u32| json!({"type": "string", "format": "byte", "maxLength": length});
    let build_map = |value| json!({"type": "object", "maxProperties": 32, "additionalProperties": value});
    let nested_map = build_map(build_map(build_string(64)));
    let properties = json!({"driver": build_string(63), "attributes": nested_map, "capacity": nested_map});
    Schema::from_value(&serde_json::from_value(json!({"type": "object", "properties": properties})).unwrap_or_default())
}

/// `validateSelectorSlice`.
pub(super) fn validate_selectors(selectors: Cursor) {
    validate_list(selectors, MAX_SELECTORS, |selector| match selector.get("cel") {
        None => selector.child("cel").required(""),
        Some(cel) => validate_expression(cel.child("expression")),
    });
}

fn validate_expression(expression: Cursor) {
    if expression.len() > MAX_EXPRESSION_LENGTH {
        return expression.too_long(MAX_EXPRESSION_LENGTH);
    }
    let env = Env {
        variables: &DEVICE_VARIABLES[usize::from(expression.is_enabled(Feature::DRAConsumableCapacity))],
        capabilities: expression.capabilities(),
        environment_type: EnvironmentType::DeviceSelectors,
    };
    let program = compile_expression(expression, expression.as_str(), &[CelType::BOOL, CelType::Any], env, |actual| {
        format!("must evaluate to bool or the unknown type, not {actual}")
    });
    if program.is_some_and(|program| program.estimated_cost() > MAX_COST) {
        expression.forbidden("too complex, exceeds cost limit");
    }
}
