//! The names of Kubernetes' extensions to OpenAPI schemas.

#![allow(missing_docs)]

pub const LIST_TYPE: &str = "x-kubernetes-list-type";
pub const LIST_MAP_KEYS: &str = "x-kubernetes-list-map-keys";
pub const MAP_TYPE: &str = "x-kubernetes-map-type";
pub const PRESERVE_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";
pub const EMBEDDED_RESOURCE: &str = "x-kubernetes-embedded-resource";
pub const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
pub const VALIDATIONS: &str = "x-kubernetes-validations";

/// The keywords that combine subschemas.
pub const JUNCTORS: [&str; 4] = ["allOf", "anyOf", "oneOf", "not"];
