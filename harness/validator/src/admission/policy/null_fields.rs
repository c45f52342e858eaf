//! The optional fields whose Go tag lacks `omitempty`. A policy sees them as null, so `has()` is true for them.

use crdmatrix_core::{CapabilityTracker, Feature, Value};

use crate::go_type::GoType;

/// Each entry is a struct and a field.
const NULL_FIELDS: [(&str, &str); 19] = [
    ("AzureFilePersistentVolumeSource", "secretNamespace"),
    ("CSINodeDriver", "topologyKeys"),
    ("CSINodeSpec", "drivers"),
    ("ClusterRole", "rules"),
    ("ContainerImage", "names"),
    ("CustomResourceDefinitionStatus", "conditions"),
    ("CustomResourceDefinitionStatus", "storedVersions"),
    ("DeviceClaim", "requests"),
    ("EndpointSlice", "endpoints"),
    ("EndpointSlice", "ports"),
    ("HorizontalPodAutoscalerStatus", "currentMetrics"),
    ("LimitRangeSpec", "limits"),
    ("NodeSelector", "nodeSelectorTerms"),
    ("ProjectedVolumeSource", "sources"),
    ("ResourcePolicyRule", "namespaces"),
    ("ResourceSliceSpec", "devices"),
    ("Role", "rules"),
    ("TypedLocalObjectReference", "apiGroup"),
    ("TypedObjectReference", "apiGroup"),
];

/// Adds the absent fields of [`NULL_FIELDS`] to `value`. One that is an empty list in `original` stays empty.
pub(super) fn insert_null_fields(
    value: &mut Value,
    original: &Value,
    go_type: &GoType,
    capabilities: &CapabilityTracker,
) {
    match (value, go_type) {
        (Value::Map(map), GoType::Struct(go_struct)) => {
            let struct_name = go_struct.name.rsplit('.').next().unwrap_or_default();
            for (name, field_type) in go_type.iter_fields() {
                let original = original.get_field(name);
                match map.get_mut(name) {
                    Some(field) => insert_null_fields(field, original, field_type, capabilities),
                    None if NULL_FIELDS.contains(&(struct_name, name)) => {
                        let is_empty_list = matches!(original, Value::List(items) if items.is_empty());
                        map.insert(name, if is_empty_list { original.clone() } else { Value::Null });
                    }
                    None if name == "creationTimestamp"
                        && !capabilities.is_enabled(Feature::OmittedCreationTimestamp) =>
                    {
                        map.insert(name, Value::Null);
                    }
                    None => {}
                }
            }
        }
        (Value::List(items), GoType::List(item_type @ GoType::Struct(_), _)) => {
            for (index, item) in items.make_mut().iter_mut().enumerate() {
                insert_null_fields(item, original.items().get(index).unwrap_or(&Value::Null), item_type, capabilities);
            }
        }
        _ => {}
    }
}
