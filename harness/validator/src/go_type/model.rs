//! Describes a Go type as far as decoding and server-side apply depend on it.

use crdmatrix_core::release::MinorRange;
use crdmatrix_core::{Capability, CapabilityTracker, Str, Value};

/// A Go type.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum GoType {
    String,
    Bool,
    Int32,
    Int64,
    Float,
    Time,
    MicroTime,
    Bytes,
    Quantity,
    IntOrString,
    /// Arbitrary JSON, which server-side apply replaces as a whole.
    RawExtension,
    /// Arbitrary JSON, preserved verbatim.
    Json,
    List(&'static GoType, ListIdentity),
    Map(&'static GoType),
    /// A map that server-side apply replaces as a whole.
    AtomicMap(&'static GoType),
    Struct(GoStruct),
    /// The three union types of JSONSchemaProps. They have custom unmarshalers, so they are opaque to server-side apply
    /// and silently drop unknown fields.
    SchemaOrSchemas,
    SchemaOrBool,
    SchemaOrStrings,
}

/// How server-side apply identifies the items of a list.
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub enum ListIdentity {
    Atomic,
    Set,
    /// A key field that defaults to the empty string.
    Key(&'static str),
    /// Key fields that default to their [`GoField::default`].
    Keys(&'static [Str]),
}

/// The fields of a Go struct.
#[derive(Debug)]
pub struct GoStruct {
    /// For a recorded type, qualified by its group and version: `apps.v1.Deployment`.
    pub(crate) name: &'static str,
    pub(crate) fields: &'static [GoField],
    pub(crate) is_atomic: bool,
}

/// A field of a struct, in the releases that have it.
#[derive(Debug)]
pub struct GoField {
    /// The name in JSON.
    pub name: &'static str,
    /// The type, without its pointer.
    pub go_type: &'static GoType,
    /// True if the server's OpenAPI document lists the field as required. Only validation enforces that.
    pub is_required: bool,
    /// The `enum` in the server's OpenAPI document, for the value or its items. Only validation enforces it.
    pub allowed_values: &'static [Value],
    /// The `default` in the server's OpenAPI document. Most defaults are not published there.
    pub default: Option<&'static Value>,
    /// The minor versions that this entry describes.
    pub minors: MinorRange,
    /// `minors`, extended by the adjacent entries that decode alike, so that their releases share the work.
    pub(crate) decoded_minors: MinorRange,
    pub(crate) zero_handling: ZeroHandling,
    pub(crate) required_capability: Option<Capability>,
    /// The Go name of the field's type, if it is a named type.
    pub(crate) type_name: Option<&'static str>,
    /// The embedded struct that declares the field.
    pub(crate) embedded_in: Option<&'static str>,
}

/// How a round trip through the Go type treats a field's zero value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ZeroHandling {
    Omitted,
    /// A pointer: zero differs from absent.
    Preserved,
    /// A slice or map: empty differs from nil until the object is stored.
    NilOrEmpty,
    /// Serialized even if absent from the input. These fields must come first in their struct's table.
    AlwaysSerialized,
}

impl GoType {
    /// Returns the fields that a struct has in any release. A field that changed has several entries.
    pub fn fields(&self) -> &'static [GoField] {
        if let GoType::Struct(go_struct) = self { go_struct.fields } else { &[] }
    }

    /// Iterates over the names and types of [`Self::fields`].
    pub fn iter_fields(&self) -> impl Iterator<Item = (&'static str, &'static GoType)> + use<> {
        self.fields().iter().map(|field| (field.name, field.go_type))
    }

    /// Returns the field `name` of the newest release that has it.
    pub fn find_field(&self, name: &str) -> Option<&'static GoField> {
        self.fields().iter().filter(|field| field.name == name).max_by_key(|field| field.minors.since)
    }

    /// Returns true if this is a time type, and `value` is the canonical form of Go's zero time.
    pub(crate) fn is_zero_time(&self, value: &Value) -> bool {
        matches!(
            (self, value.as_str()),
            (GoType::Time, Some("0001-01-01T00:00:00Z")) | (GoType::MicroTime, Some("0001-01-01T00:00:00.000000Z"))
        )
    }

    /// Returns the type of the items of a list, or of the values of a map.
    pub fn get_element_type(&self) -> Option<&'static GoType> {
        match self {
            GoType::List(element, _) | GoType::Map(element) | GoType::AtomicMap(element) => Some(element),
            _ => None,
        }
    }
}

impl GoField {
    /// Returns true if the release has this entry.
    pub fn is_present(&self, capabilities: &CapabilityTracker) -> bool {
        self.is_present_in(self.minors, capabilities)
    }

    /// Returns true if the release has this entry, or one that differs only in its OpenAPI properties.
    pub(crate) fn is_decoded(&self, capabilities: &CapabilityTracker) -> bool {
        self.is_present_in(self.decoded_minors, capabilities)
    }

    fn is_present_in(&self, minors: MinorRange, capabilities: &CapabilityTracker) -> bool {
        self.required_capability.is_none_or(|capability| capabilities.has(capability))
            && (minors == MinorRange::ALL || capabilities.is_in_range(minors))
    }
}

impl GoStruct {
    pub(crate) fn find_field(&self, name: &str, capabilities: &CapabilityTracker) -> Option<&'static GoField> {
        self.fields.iter().find(|field| field.name == name && field.is_present(capabilities))
    }

    /// Like [`Self::find_field`], but `is_required`, `allowed_values` and `default` may be those of another release.
    pub(crate) fn find_decoded_field(&self, name: &str, capabilities: &CapabilityTracker) -> Option<&'static GoField> {
        self.fields.iter().find(|field| field.name == name && field.is_decoded(capabilities))
    }

    /// Returns the name as Go's reflection prints it, such as `v1.Deployment`.
    pub(crate) fn format_name(&self) -> String {
        self.name.split_once('.').map_or_else(|| format!("v1.{}", self.name), |(_, name)| name.to_owned())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }
}
