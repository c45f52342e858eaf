//! The variables and result types of the expressions in policies and webhooks.

use std::sync::LazyLock;

use crdmatrix_cel::{CelType, Program, SimpleType, VariableDecl, declare_patch_types};
use crdmatrix_core::{CapabilityTracker, Feature};

use crate::builtin::declare_struct;

static REQUEST_TYPE: LazyLock<CelType> = LazyLock::new(declare_request_type);
static NAMESPACE_TYPE: LazyLock<CelType> = LazyLock::new(declare_namespace_type);

/// The field that holds an expression.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExpressionRole {
    MatchCondition,
    Variable,
    Validation,
    Message,
    AuditAnnotation,
    ApplyConfiguration,
    JsonPatch,
}

impl ExpressionRole {
    pub(crate) fn list_result_types(self) -> Vec<CelType> {
        match self {
            Self::MatchCondition | Self::Validation => vec![CelType::BOOL],
            Self::Variable => Vec::new(),
            Self::Message => vec![CelType::STRING],
            Self::AuditAnnotation => vec![CelType::STRING, CelType::Simple(SimpleType::Null)],
            Self::ApplyConfiguration => vec![CelType::new_apply_configuration()],
            Self::JsonPatch => vec![CelType::List(CelType::new_json_patch().into())],
        }
    }

    /// Returns the error for an expression of the type `actual`.
    pub(crate) fn format_type_error(self, actual: &str, capabilities: &CapabilityTracker) -> String {
        let expected = match self {
            Self::MatchCondition | Self::Validation | Self::Variable => "bool",
            Self::Message => "string",
            Self::AuditAnnotation => "one of [string null_type]",
            Self::ApplyConfiguration => "Object",
            Self::JsonPatch => "list(JSONPatch)",
        };
        if capabilities.is_enabled(Feature::CelResultTypeInErrors) {
            format!("must evaluate to {expected} but got {}", if actual == "null" { "null_type" } else { actual })
        } else {
            format!("must evaluate to {expected}")
        }
    }
}

/// What the expressions of one policy can reference.
#[derive(Debug, Clone)]
pub(crate) struct PolicyEnvironment {
    /// The type of `object` and `oldObject`.
    pub(crate) object_type: CelType,
    /// `None` without a `paramKind`.
    pub(crate) params_type: Option<CelType>,
    /// The fields of `variables` so far. If `None`, `variables` is not declared.
    pub(crate) variables: Option<Vec<VariableDecl>>,
}

impl PolicyEnvironment {
    pub(crate) fn new(has_params: bool, has_variables: bool) -> Self {
        Self {
            object_type: CelType::Dyn,
            params_type: has_params.then_some(CelType::Dyn),
            variables: has_variables.then(Vec::new),
        }
    }

    /// Makes the variable `name` visible to later expressions. `program` is `None` if it does not compile.
    pub(crate) fn add_variable(&mut self, name: &str, program: Option<&Program>) {
        let cel_type = program.map_or(CelType::Dyn, |program| program.variable_type().clone());
        self.variables.get_or_insert_default().push(VariableDecl::new(name, cel_type));
    }

    pub(crate) fn declare_variables(&self, role: ExpressionRole) -> Vec<VariableDecl> {
        let mut declared = vec![
            VariableDecl::new("object", self.object_type.clone()),
            VariableDecl::new("oldObject", self.object_type.clone()),
            VariableDecl::new("namespaceObject", NAMESPACE_TYPE.clone()),
            VariableDecl::new("request", REQUEST_TYPE.clone()),
        ];
        declared.extend(self.params_type.clone().map(|params_type| VariableDecl::new("params", params_type)));
        if let Some(fields) = &self.variables {
            let cel_type =
                CelType::Object { type_name: "kubernetes.variables".into(), fields: Some(fields[..].into()) };
            declared.push(VariableDecl::new("variables", cel_type));
        }
        if role != ExpressionRole::Message {
            declared.push(VariableDecl::new("authorizer", CelType::Simple(SimpleType::Authorizer)));
            declared.push(VariableDecl::new("authorizer.requestResource", CelType::Simple(SimpleType::ResourceCheck)));
        }
        if matches!(role, ExpressionRole::ApplyConfiguration | ExpressionRole::JsonPatch) {
            declared.extend(declare_patch_types());
        }
        declared
    }
}

fn declare_string_list() -> CelType {
    CelType::List(CelType::STRING.into())
}

fn declare_request_type() -> CelType {
    let kind = declare_struct("kubernetes.GroupVersionKind", &[(&["group", "version", "kind"], CelType::STRING)]);
    let resource =
        declare_struct("kubernetes.GroupVersionResource", &[(&["group", "version", "resource"], CelType::STRING)]);
    let user_fields: &[(&[&str], _)] = &[
        (&["username", "uid"], CelType::STRING),
        (&["groups"], declare_string_list()),
        (&["extra"], CelType::Map(CelType::STRING.into(), declare_string_list().into())),
    ];
    let fields: &[(&[&str], _)] = &[
        (&["kind", "requestKind"], kind),
        (&["resource", "requestResource"], resource),
        (&["subResource", "requestSubResource", "name", "namespace", "operation"], CelType::STRING),
        (&["userInfo"], declare_struct("kubernetes.UserInfo", user_fields)),
        (&["dryRun"], CelType::BOOL),
        (&["options"], CelType::Dyn),
    ];
    declare_struct("kubernetes.AdmissionRequest", fields)
}

fn declare_namespace_type() -> CelType {
    let timestamp = CelType::Simple(SimpleType::Timestamp);
    let metadata_fields: &[(&[&str], _)] = &[
        (&["name", "generateName", "namespace", "UID", "resourceVersion"], CelType::STRING),
        (&["labels", "annotations"], CelType::Map(CelType::STRING.into(), CelType::STRING.into())),
        (&["creationTimestamp", "deletionTimestamp"], timestamp.clone()),
        (&["deletionGracePeriodSeconds", "generation"], CelType::Simple(SimpleType::Int)),
        (&["finalizers"], declare_string_list()),
    ];
    let condition_fields: &[(&[&str], _)] =
        &[(&["status", "type", "message", "reason"], CelType::STRING), (&["lastTransitionTime"], timestamp)];
    let condition = declare_struct("kubernetes.NamespaceCondition", condition_fields);
    let status_fields: &[(&[&str], _)] =
        &[(&["conditions"], CelType::List(condition.into())), (&["phase"], CelType::STRING)];
    let fields: &[(&[&str], _)] = &[
        (&["metadata"], declare_struct("kubernetes.NamespaceMetadata", metadata_fields)),
        (&["spec"], declare_struct("kubernetes.NamespaceSpec", &[(&["finalizers"], declare_string_list())])),
        (&["status"], declare_struct("kubernetes.NamespaceStatus", status_fields)),
    ];
    declare_struct("kubernetes.Namespace", fields)
}
