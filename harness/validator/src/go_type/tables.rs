//! The fields of `apiextensions.k8s.io/v1` and of ObjectMeta.

use crdmatrix_core::Capability;
use crdmatrix_core::release::MinorRange;

use super::GoType::{self, Bool, Bytes, Float, Int32, Int64, Json, String, Time};
use super::{GoField, GoStruct, ListIdentity, ZeroHandling};

const fn omitempty_field(name: &'static str, go_type: &'static GoType) -> GoField {
    GoField {
        name,
        go_type,
        zero_handling: ZeroHandling::Omitted,
        is_required: false,
        allowed_values: &[],
        default: None,
        minors: MinorRange::ALL,
        decoded_minors: MinorRange::ALL,
        required_capability: None,
        type_name: None,
        embedded_in: None,
    }
}

const fn pointer_field(name: &'static str, go_type: &'static GoType) -> GoField {
    GoField { zero_handling: ZeroHandling::Preserved, ..omitempty_field(name, go_type) }
}

const fn required_field(name: &'static str, go_type: &'static GoType) -> GoField {
    GoField { zero_handling: ZeroHandling::AlwaysSerialized, ..omitempty_field(name, go_type) }
}

const fn with_capability(capability: Capability, field: GoField) -> GoField {
    GoField { required_capability: Some(capability), ..field }
}

const fn with_type_name(type_name: &'static str, field: GoField) -> GoField {
    GoField { type_name: Some(type_name), ..field }
}

const fn struct_type(name: &'static str, fields: &'static [GoField]) -> GoType {
    GoType::Struct(GoStruct { name, fields, is_atomic: false })
}

const fn list_type(item_type: &'static GoType) -> GoType {
    GoType::List(item_type, ListIdentity::Atomic)
}

pub(super) static STRINGS: GoType = list_type(&String);
pub(super) static SCHEMAS: GoType = list_type(&SCHEMA);
static SCHEMA_MAP: GoType = GoType::Map(&SCHEMA);

/// The metadata of every object.
pub static OBJECT_META: GoType = struct_type(
    "ObjectMeta",
    &[
        omitempty_field("name", &String),
        omitempty_field("namespace", &String),
        omitempty_field("labels", &GoType::Map(&String)),
        omitempty_field("annotations", &GoType::Map(&String)),
        omitempty_field("generateName", &String),
        omitempty_field("selfLink", &String),
        with_type_name("types.UID", omitempty_field("uid", &String)),
        omitempty_field("resourceVersion", &String),
        omitempty_field("generation", &Int64),
        omitempty_field("creationTimestamp", &Time),
        omitempty_field("deletionTimestamp", &Time),
        pointer_field("deletionGracePeriodSeconds", &Int64),
        omitempty_field("ownerReferences", &GoType::List(&OWNER_REFERENCE, ListIdentity::Key("uid"))),
        omitempty_field("finalizers", &GoType::List(&String, ListIdentity::Set)),
        omitempty_field("managedFields", &list_type(&MANAGED_FIELDS_ENTRY)),
    ],
);

static OWNER_REFERENCE: GoType = GoType::Struct(GoStruct {
    name: "OwnerReference",
    is_atomic: true,
    fields: &[
        required_field("apiVersion", &String),
        required_field("kind", &String),
        required_field("name", &String),
        with_type_name("types.UID", required_field("uid", &String)),
        pointer_field("controller", &Bool),
        pointer_field("blockOwnerDeletion", &Bool),
    ],
});

static MANAGED_FIELDS_ENTRY: GoType = struct_type(
    "ManagedFieldsEntry",
    &[
        omitempty_field("manager", &String),
        with_type_name("v1.ManagedFieldsOperationType", omitempty_field("operation", &String)),
        omitempty_field("apiVersion", &String),
        omitempty_field("time", &Time),
        omitempty_field("fieldsType", &String),
        pointer_field("fieldsV1", &Json),
        omitempty_field("subresource", &String),
    ],
);

/// A CRD of `apiextensions.k8s.io/v1`.
pub static CUSTOM_RESOURCE_DEFINITION: GoType = struct_type(
    "CustomResourceDefinition",
    &[
        omitempty_field("apiVersion", &String),
        omitempty_field("kind", &String),
        pointer_field("metadata", &OBJECT_META),
        pointer_field("spec", &SPEC),
        pointer_field("status", &STATUS),
    ],
);

static SPEC: GoType = struct_type(
    "CustomResourceDefinitionSpec",
    &[
        omitempty_field("group", &String),
        pointer_field("names", &NAMES),
        with_type_name("v1.ResourceScope", omitempty_field("scope", &String)),
        pointer_field("versions", &list_type(&VERSION)),
        pointer_field("conversion", &CONVERSION),
        omitempty_field("preserveUnknownFields", &Bool),
    ],
);

static NAMES: GoType = struct_type(
    "CustomResourceDefinitionNames",
    &[
        omitempty_field("plural", &String),
        omitempty_field("singular", &String),
        omitempty_field("shortNames", &STRINGS),
        omitempty_field("kind", &String),
        omitempty_field("listKind", &String),
        omitempty_field("categories", &STRINGS),
    ],
);

static VERSION: GoType = struct_type(
    "CustomResourceDefinitionVersion",
    &[
        required_field("name", &String),
        required_field("served", &Bool),
        required_field("storage", &Bool),
        omitempty_field("deprecated", &Bool),
        pointer_field("deprecationWarning", &String),
        pointer_field("schema", &struct_type("CustomResourceValidation", &[pointer_field("openAPIV3Schema", &SCHEMA)])),
        pointer_field("subresources", &SUBRESOURCES),
        omitempty_field("additionalPrinterColumns", &list_type(&COLUMN)),
        with_capability(
            Capability::SelectableFieldsKnown,
            omitempty_field("selectableFields", &list_type(&SELECTABLE_FIELD)),
        ),
    ],
);

static SELECTABLE_FIELD: GoType = struct_type("SelectableField", &[omitempty_field("jsonPath", &String)]);

static SUBRESOURCES: GoType = struct_type(
    "CustomResourceSubresources",
    &[pointer_field("status", &struct_type("CustomResourceSubresourceStatus", &[])), pointer_field("scale", &SCALE)],
);

static SCALE: GoType = struct_type(
    "CustomResourceSubresourceScale",
    &[
        omitempty_field("specReplicasPath", &String),
        omitempty_field("statusReplicasPath", &String),
        pointer_field("labelSelectorPath", &String),
    ],
);

static COLUMN: GoType = struct_type(
    "CustomResourceColumnDefinition",
    &[
        omitempty_field("name", &String),
        omitempty_field("type", &String),
        omitempty_field("format", &String),
        omitempty_field("description", &String),
        omitempty_field("priority", &Int32),
        omitempty_field("jsonPath", &String),
    ],
);

static CONVERSION: GoType = struct_type(
    "CustomResourceConversion",
    &[
        with_type_name("v1.ConversionStrategyType", omitempty_field("strategy", &String)),
        pointer_field("webhook", &WEBHOOK),
    ],
);

static WEBHOOK: GoType = struct_type(
    "WebhookConversion",
    &[pointer_field("clientConfig", &CLIENT_CONFIG), omitempty_field("conversionReviewVersions", &STRINGS)],
);

static CLIENT_CONFIG: GoType = struct_type(
    "WebhookClientConfig",
    &[pointer_field("url", &String), pointer_field("service", &SERVICE), omitempty_field("caBundle", &Bytes)],
);

static SERVICE: GoType = struct_type(
    "ServiceReference",
    &[
        omitempty_field("namespace", &String),
        omitempty_field("name", &String),
        pointer_field("path", &String),
        pointer_field("port", &Int32),
    ],
);

static STATUS: GoType = struct_type(
    "CustomResourceDefinitionStatus",
    &[
        omitempty_field("conditions", &GoType::List(&CONDITION, ListIdentity::Key("type"))),
        pointer_field("acceptedNames", &NAMES),
        omitempty_field("storedVersions", &STRINGS),
        with_capability(Capability::ObservedGeneration, omitempty_field("observedGeneration", &Int64)),
    ],
);

static CONDITION: GoType = struct_type(
    "CustomResourceDefinitionCondition",
    &[
        omitempty_field("type", &String),
        with_type_name("v1.ConditionStatus", omitempty_field("status", &String)),
        omitempty_field("lastTransitionTime", &Time),
        omitempty_field("reason", &String),
        omitempty_field("message", &String),
        with_capability(Capability::ObservedGeneration, omitempty_field("observedGeneration", &Int64)),
    ],
);

/// `JSONSchemaProps`. Fields are looked up in order, so the common ones come first.
pub static SCHEMA: GoType = struct_type(
    "JSONSchemaProps",
    &[
        omitempty_field("type", &String),
        omitempty_field("description", &String),
        pointer_field("properties", &SCHEMA_MAP),
        pointer_field("required", &STRINGS),
        pointer_field("items", &GoType::SchemaOrSchemas),
        omitempty_field("format", &String),
        pointer_field("x-kubernetes-list-type", &String),
        pointer_field("x-kubernetes-map-type", &String),
        pointer_field("default", &Json),
        omitempty_field("pattern", &String),
        pointer_field("additionalProperties", &GoType::SchemaOrBool),
        pointer_field("anyOf", &SCHEMAS),
        omitempty_field("x-kubernetes-int-or-string", &Bool),
        pointer_field("enum", &list_type(&Json)),
        pointer_field("maxLength", &Int64),
        pointer_field("minLength", &Int64),
        pointer_field("maximum", &Float),
        pointer_field("minimum", &Float),
        pointer_field("maxItems", &Int64),
        pointer_field("minItems", &Int64),
        pointer_field("x-kubernetes-list-map-keys", &STRINGS),
        with_type_name(
            "v1.ValidationRules",
            pointer_field("x-kubernetes-validations", &GoType::List(&VALIDATION_RULE, ListIdentity::Key("rule"))),
        ),
        pointer_field("x-kubernetes-preserve-unknown-fields", &Bool),
        omitempty_field("x-kubernetes-embedded-resource", &Bool),
        omitempty_field("nullable", &Bool),
        pointer_field("allOf", &SCHEMAS),
        pointer_field("oneOf", &SCHEMAS),
        pointer_field("not", &SCHEMA),
        pointer_field("maxProperties", &Int64),
        pointer_field("minProperties", &Int64),
        omitempty_field("exclusiveMaximum", &Bool),
        omitempty_field("exclusiveMinimum", &Bool),
        pointer_field("multipleOf", &Float),
        omitempty_field("uniqueItems", &Bool),
        omitempty_field("title", &String),
        pointer_field("example", &Json),
        pointer_field("externalDocs", &EXTERNAL_DOCS),
        omitempty_field("id", &String),
        with_type_name("v1.JSONSchemaURL", omitempty_field("$schema", &String)),
        pointer_field("$ref", &String),
        pointer_field("patternProperties", &SCHEMA_MAP),
        with_type_name("v1.JSONSchemaDefinitions", pointer_field("definitions", &SCHEMA_MAP)),
        with_type_name(
            "v1.JSONSchemaDependencies",
            pointer_field("dependencies", &GoType::Map(&GoType::SchemaOrStrings)),
        ),
        pointer_field("additionalItems", &GoType::SchemaOrBool),
    ],
);

static EXTERNAL_DOCS: GoType =
    struct_type("ExternalDocumentation", &[omitempty_field("description", &String), omitempty_field("url", &String)]);

static VALIDATION_RULE: GoType = struct_type(
    "ValidationRule",
    &[
        required_field("rule", &String),
        omitempty_field("message", &String),
        omitempty_field("messageExpression", &String),
        with_type_name("v1.FieldValueErrorReason", pointer_field("reason", &String)),
        omitempty_field("fieldPath", &String),
        pointer_field("optionalOldSelf", &Bool),
    ],
);
