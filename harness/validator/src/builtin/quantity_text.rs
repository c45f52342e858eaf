//! Restores quantities as a request wrote them. Decoding makes them canonical, but a Go struct that a message prints
//! shows how each was parsed: `0.5` has other fields than `500m`.

use crdmatrix_core::go::json;
use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{Map, Value};

use crate::go_type::GoType;

/// Returns the decoded `value` with each quantity replaced by the equal one at the same path in `submitted`.
pub(super) fn restore_quantity_text(go_type: &GoType, value: &Value, submitted: &Value) -> Value {
    let element_type = go_type.get_element_type();
    match (value, element_type) {
        (Value::String(canonical), _) if matches!(go_type, GoType::Quantity) => {
            let text = submitted.as_str().map_or_else(|| json::marshal(submitted), str::to_owned);
            let is_equal = match Quantity::parse(&text) {
                Ok(quantity) => quantity.to_string() == canonical.as_str(),
                // An omitted quantity that is not a pointer is decoded as zero.
                Err(_) => submitted.is_null() && canonical.as_str() == "0",
            };
            match is_equal {
                true if submitted.is_null() => "".into(),
                true => text.into(),
                false => value.clone(),
            }
        }
        (Value::List(items), Some(item_type)) => {
            let restore_item = |(index, item)| {
                restore_quantity_text(item_type, item, submitted.items().get(index).unwrap_or(&Value::Null))
            };
            Value::List(items.iter().enumerate().map(restore_item).collect())
        }
        (Value::Map(map), _) => {
            let entries = map.entries().iter().map(|(key, child)| {
                let child_type = element_type.or_else(|| Some(go_type.find_field(key)?.go_type));
                // A default added this entry of a map, such as a request that copies a limit.
                let child_type = child_type.filter(|_| element_type.is_none() || submitted.get(key).is_some());
                let restored =
                    child_type.map(|child_type| restore_quantity_text(child_type, child, submitted.get_field(key)));
                (key.clone(), restored.unwrap_or_else(|| child.clone()))
            });
            entries.collect::<Map>().into()
        }
        _ => value.clone(),
    }
}
