//! Round-trips a value through a Go type: unknown fields and zero values are dropped, and a type mismatch is an error.

use std::fmt;

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::time::{Layout, Time};
use crdmatrix_core::go::{self, base64, json};
use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{Capability, CapabilityTracker, Feature, List, Map, Value};

use super::tables::{SCHEMAS, STRINGS};
use super::{GoField, GoStruct, GoType, SCHEMA, ZeroHandling};
use crate::edit::{self, Edit, is_zero};

/// An error from decoding a value into its Go type.
#[derive(Debug, Clone)]
pub(crate) enum DecodeError {
    TypeMismatch {
        actual: String,
        expected: String,
        /// The name of the innermost struct, and the field path from the outermost struct in reverse order.
        struct_field: Option<(&'static str, Vec<&'static str>)>,
    },
    /// The error message of a custom unmarshaler.
    Custom(String),
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            DecodeError::TypeMismatch { actual, expected, struct_field: None } => {
                write!(f, "json: cannot unmarshal {actual} into Go value of type {expected}")
            }
            DecodeError::TypeMismatch { actual, expected, struct_field: Some((struct_name, fields)) } => {
                let fields = fields.iter().rev().copied().collect::<Vec<_>>().join(".");
                write!(
                    f,
                    "json: cannot unmarshal {actual} into Go struct field {struct_name}.{fields} of type {expected}"
                )
            }
            DecodeError::Custom(message) => f.write_str(message),
        }
    }
}

/// Decodes values, and records unknown fields and the first error.
pub(crate) struct Decoder<'b> {
    capabilities: &'b CapabilityTracker,
    /// The paths of the unknown fields that the server can warn about.
    pub(crate) unknown_fields: Vec<String>,
    error: Option<DecodeError>,
    /// The path and the type of the value that caused the last error.
    pub(crate) error_location: Option<(String, &'static GoType)>,
    /// Whether `error` comes from a custom unmarshaler, which aborts decoding and replaces any earlier error.
    is_aborted: bool,
    /// The error state that `error_location` belongs to.
    located_state: (bool, bool),
    is_unstructured_conversion: bool,
    sets_defaults: bool,
    omits_empty_collections: bool,
}

impl<'b> Decoder<'b> {
    pub(crate) fn new(capabilities: &'b CapabilityTracker) -> Self {
        Self {
            capabilities,
            unknown_fields: Vec::new(),
            error: None,
            error_location: None,
            is_aborted: false,
            located_state: (false, false),
            is_unstructured_conversion: false,
            sets_defaults: false,
            omits_empty_collections: false,
        }
    }

    /// Creates the decoder for server-side apply, which converts without JSON and so truncates out-of-range integers.
    pub(crate) fn for_unstructured_conversion(capabilities: &'b CapabilityTracker) -> Self {
        Self { is_unstructured_conversion: true, ..Self::new(capabilities) }
    }

    /// Also sets the defaults that the type declares.
    pub(crate) fn with_defaults(self) -> Self {
        Self { sets_defaults: true, ..self }
    }

    /// Also removes empty slices and maps, as storage does.
    pub(crate) fn without_empty_collections(self) -> Self {
        Self { omits_empty_collections: true, ..self }
    }

    /// Returns `value` after the round trip, or `None` if it is unchanged.
    pub(crate) fn round_trip_value(
        &mut self,
        go_type: &'static GoType,
        value: &Value,
        path: FieldPath,
    ) -> Result<Option<Value>, DecodeError> {
        let decoded = self.decode_value(go_type, value, path);
        self.is_aborted = false;
        self.error.take().map_or(Ok(decoded), Err)
    }

    fn decode_value(&mut self, go_type: &'static GoType, value: &Value, path: FieldPath) -> Option<Value> {
        let previous_state = self.get_error_state();
        let decoded = self.decode_by_type(go_type, value, path);
        // The innermost value is the first to see the new state.
        if self.get_error_state() != previous_state && self.located_state != self.get_error_state() {
            self.located_state = self.get_error_state();
            self.error_location = Some((path.to_dotted_string(), go_type));
        }
        decoded
    }

    /// Changes when `error` is set or replaced.
    fn get_error_state(&self) -> (bool, bool) {
        (self.error.is_some(), self.is_aborted)
    }

    fn decode_by_type(&mut self, go_type: &'static GoType, value: &Value, path: FieldPath) -> Option<Value> {
        match (go_type, value) {
            (GoType::Json | GoType::RawExtension, _)
            | (GoType::String | GoType::IntOrString, Value::String(_))
            | (GoType::Bool | GoType::SchemaOrBool, Value::Bool(_))
            | (GoType::Int64 | GoType::Float, Value::Int(_))
            | (GoType::Float, Value::Float(_)) => None,
            (GoType::Int32 | GoType::IntOrString, Value::Int(number)) if i32::try_from(*number).is_ok() => None,
            (GoType::Int32, Value::Int(number)) if self.is_unstructured_conversion => {
                Some(i64::from(*number as i32).into())
            }
            (GoType::Int32 | GoType::Int64, Value::Float(number)) if self.is_unstructured_conversion => {
                match number.fract() {
                    // A whole number is a float only if it is out of range.
                    0.0 => Some(if matches!(go_type, GoType::Int32) { 0 } else { i64::MIN }.into()),
                    _ => self.record_error(DecodeError::Custom(format!(
                        "cannot convert float64 to {}",
                        format_go_type(go_type)
                    ))),
                }
            }
            (_, Value::Null) => Some(self.build_zero_value(go_type)),
            (GoType::Time, Value::String(text)) => self.decode_time(Layout::Rfc3339, text, "-%m-%dT%H:%M:%SZ"),
            (GoType::MicroTime, Value::String(text)) => {
                self.decode_time(Layout::Rfc3339Micro, text, "-%m-%dT%H:%M:%S%.6fZ")
            }
            (GoType::Quantity, Value::String(text)) if Quantity::is_short_canonical(text) => None,
            (GoType::Quantity, _) => match canonicalize_quantity(value) {
                Ok(canonical) => Some(canonical).filter(|canonical| canonical != value),
                Err(error) => self.abort_decoding(DecodeError::Custom(error.to_string())),
            },
            (GoType::Time | GoType::MicroTime | GoType::IntOrString, _) => {
                self.abort_decoding(DecodeError::TypeMismatch {
                    actual: describe_json_type(go_type, value),
                    expected: format_go_type(go_type),
                    struct_field: None,
                })
            }
            (GoType::Bytes, Value::String(text)) => {
                let prefix = if self.is_unstructured_conversion { "error decoding from json: " } else { "" };
                match base64::decode_std(text) {
                    Ok(bytes) => Some(base64::encode(&bytes)).filter(|canonical| text != canonical).map(Value::from),
                    Err(error) => self.record_error(DecodeError::Custom(format!("{prefix}{error}"))),
                }
            }
            (GoType::List(item_type, _), Value::List(list)) => {
                edit::map_items(list, |index, value| self.decode_value(item_type, value, path.index(index)))
            }
            (GoType::Map(value_type) | GoType::AtomicMap(value_type), Value::Map(map)) => {
                edit::map_fields(map, |key, value| self.decode_value(value_type, value, path.key(key)).into())
                    .map(Value::Map)
            }
            (GoType::Struct(go_struct), Value::Map(map)) => self.decode_struct(go_struct, map, path).map(Value::Map),
            (GoType::SchemaOrSchemas | GoType::SchemaOrBool | GoType::SchemaOrStrings, Value::Map(_)) => {
                self.decode_union(&SCHEMA, value, path)
            }
            (GoType::SchemaOrSchemas, Value::List(_)) => self.decode_union(&SCHEMAS, value, path),
            (GoType::SchemaOrStrings, Value::List(_)) => self.decode_union(&STRINGS, value, path),
            (GoType::SchemaOrSchemas | GoType::SchemaOrStrings, _) => Some(List::new().into()),
            (GoType::SchemaOrBool, _) => {
                self.abort_decoding(DecodeError::Custom("boolean or JSON schema expected".into()))
            }
            _ => self.record_error(DecodeError::TypeMismatch {
                actual: describe_json_type(go_type, value),
                expected: format_go_type(go_type),
                struct_field: None,
            }),
        }
    }

    /// Returns the time `text` in UTC, with `format` after the year. Storage turns the zero time into null.
    fn decode_time(&mut self, layout: Layout, text: &str, format: &str) -> Option<Value> {
        match Time::parse(layout, text, self.capabilities) {
            Ok(time) => {
                let (year, civil) = Time { offset: 0, ..time }.to_civil();
                let utc_time = Value::from(format!("{year:04}{}", civil.strftime(format)));
                let is_zero = [GoType::Time, GoType::MicroTime].iter().any(|go_type| go_type.is_zero_time(&utc_time));
                Some(if is_zero && self.omits_empty_collections { Value::Null } else { utc_time })
            }
            Err(error) => self.abort_decoding(DecodeError::Custom(error.to_string())),
        }
    }

    fn record_error(&mut self, error: DecodeError) -> Option<Value> {
        self.error.get_or_insert(error);
        None
    }

    fn abort_decoding(&mut self, error: DecodeError) -> Option<Value> {
        if self.is_unstructured_conversion {
            return self.record_error(DecodeError::Custom(error.to_string()));
        }
        if !std::mem::replace(&mut self.is_aborted, true) {
            self.error = Some(match error {
                DecodeError::TypeMismatch { actual, expected, struct_field } => {
                    // Only a union has an inner path, and the error names the struct that holds the union.
                    let struct_field = struct_field
                        .filter(|_| self.capabilities.has(Capability::NestedDecodingPaths))
                        .map(|(_, fields)| ("JSONSchemaProps", fields));
                    DecodeError::TypeMismatch { actual, expected, struct_field }
                }
                other => other,
            });
        }
        None
    }

    fn decode_union(&mut self, go_type: &'static GoType, value: &Value, path: FieldPath) -> Option<Value> {
        // A union has a custom unmarshaler, which ignores the outer decoder's settings.
        let mut union_decoder = Self::new(self.capabilities);
        let decoded = union_decoder.decode_value(go_type, value, path);
        union_decoder.error.map_or(decoded, |error| self.abort_decoding(error))
    }

    fn build_zero_value(&mut self, go_type: &GoType) -> Value {
        match go_type {
            GoType::String | GoType::Bytes => "".into(),
            GoType::Bool => false.into(),
            GoType::Int32 | GoType::Int64 | GoType::Float | GoType::IntOrString => 0.into(),
            GoType::Quantity => "0".into(),
            GoType::Struct(go_struct) => {
                self.decode_struct(go_struct, &Map::new(), FieldPath::ROOT).unwrap_or_default().into()
            }
            _ => Value::Null,
        }
    }

    fn decode_struct(&mut self, go_struct: &GoStruct, map: &Map, path: FieldPath) -> Option<Map> {
        let mut edited = edit::map_fields(map, |name, value| {
            let Some(field) = go_struct.find_decoded_field(name, self.capabilities) else {
                self.unknown_fields.push(path.child(name).to_dotted_string());
                return Edit::Remove;
            };
            if value.is_null() {
                return Edit::Remove;
            }
            let previous_state = self.get_error_state();
            let decoded = self.decode_value(field.go_type, value, path.child(name));
            let has_new_error = previous_state != self.get_error_state();
            if let (true, Some(DecodeError::TypeMismatch { struct_field: location, expected, .. })) =
                (has_new_error, &mut self.error)
            {
                if let Some(name) =
                    field.type_name.filter(|_| location.is_none() && *expected == format_go_type(field.go_type))
                {
                    *expected = name.into();
                }
                let struct_name = go_struct.name.rsplit('.').next().unwrap_or_default();
                let fields = &mut location.get_or_insert((struct_name, Vec::new())).1;
                fields.push(field.name);
                fields.extend(
                    field.embedded_in.filter(|_| self.capabilities.is_enabled(Feature::EmbeddedStructInErrors)),
                );
            }
            let omits_zero = match field.zero_handling {
                ZeroHandling::NilOrEmpty => self.omits_empty_collections,
                zero_handling => zero_handling == ZeroHandling::Omitted,
            };
            if omits_zero && is_zero(decoded.as_ref().unwrap_or(value)) { Edit::Remove } else { decoded.into() }
        });
        for field in go_struct.fields.iter().take_while(|field| field.zero_handling == ZeroHandling::AlwaysSerialized) {
            if !edited.as_ref().unwrap_or(map).contains_key(field.name) && field.is_decoded(self.capabilities) {
                edited.get_or_insert_with(|| map.clone()).insert(field.name, self.build_zero_value(field.go_type));
            }
        }
        for field in go_struct.fields.iter().take_while(|_| self.sets_defaults) {
            if let Some(default) = self.find_missing_default(field, edited.as_ref().unwrap_or(map)) {
                edited.get_or_insert_with(|| map.clone()).insert(field.name, default.clone());
            }
        }
        edited
    }

    /// Returns the default of `field`, unless `map` has a value for it.
    fn find_missing_default(&self, field: &GoField, map: &Map) -> Option<&'static Value> {
        let default = field.default?;
        let is_missing = match field.zero_handling {
            ZeroHandling::Preserved => !map.contains_key(field.name),
            _ => !is_zero(default) && map.get(field.name).is_none_or(is_zero),
        };
        (is_missing && field.is_present(self.capabilities)).then_some(default)
    }
}

/// Parses the JSON text of `value`, as `Quantity.UnmarshalJSON` does, and returns the string that the server prints.
fn canonicalize_quantity(value: &Value) -> Result<Value, go::Error> {
    let json = json::marshal(value);
    let text = json.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(&json).trim();
    let quantity = Quantity::parse(text)?;
    Ok(if quantity.preserves_source_text(text) { text.into() } else { quantity.to_string().into() })
}

fn describe_json_type(go_type: &GoType, value: &Value) -> String {
    match value {
        Value::Int(_) | Value::Float(_) if matches!(go_type, GoType::Int32 | GoType::Int64 | GoType::IntOrString) => {
            format!("number {}", json::marshal(value))
        }
        Value::Int(_) | Value::Float(_) => "number".into(),
        Value::Null | Value::Bool(_) => "bool".into(),
        Value::String(_) => "string".into(),
        Value::List(_) => "array".into(),
        Value::Map(_) => "object".into(),
    }
}

fn format_go_type(go_type: &GoType) -> String {
    match go_type {
        GoType::String | GoType::Time | GoType::MicroTime => "string".into(),
        GoType::Bool => "bool".into(),
        GoType::Int32 | GoType::IntOrString => "int32".into(),
        GoType::Quantity => "resource.Quantity".into(),
        GoType::RawExtension => "runtime.RawExtension".into(),
        GoType::Int64 => "int64".into(),
        GoType::Float => "float64".into(),
        GoType::Bytes => "[]uint8".into(),
        GoType::List(item_type, _) => format!("[]{}", format_go_type(item_type)),
        GoType::Map(value_type) | GoType::AtomicMap(value_type) => format!("map[string]{}", format_go_type(value_type)),
        GoType::Struct(go_struct) => go_struct.format_name(),
        GoType::Json | GoType::SchemaOrSchemas | GoType::SchemaOrBool | GoType::SchemaOrStrings => "v1.JSON".into(),
    }
}

#[cfg(test)]
mod tests {
    use crate::Mode;
    use crate::test_support::{build_crd, send_objects, summarize_verdict};

    #[test]
    fn decodes_schema_keywords() {
        let unknown_field = r#"unknown field "spec.versions[0].schema.openAPIV3Schema.properties.spec.typo""#;
        for (schema, expected, expected_warnings) in [
            ("{type: string, typo: 1}", "accepted", &[unknown_field][..]),
            // `items` has a custom unmarshaler, which reports no unknown fields.
            ("{type: array, items: {type: string, typo: 1}}", "accepted", &[]),
            ("{type: string, maxLength: null}", "accepted", &[]),
            ("{type: string, maxLength: '1'}", "400", &[]),
            ("{type: string, maxLength: 1.5}", "400", &[]),
            ("{type: object, additionalProperties: 1}", "400", &[]),
            ("{type: object, required: a}", "400", &[]),
        ] {
            let verdict = send_objects(Mode::Create, &[build_crd(schema)]);
            assert_eq!(summarize_verdict(&verdict), expected, "{schema}");
            assert_eq!(verdict.warnings, expected_warnings, "{schema}");
        }
    }
}
