//! Type-checks a policy against the kinds that it matches. A server accepts it regardless, since `object` is `dyn`.

use crdmatrix_cel::{CelType, CompileError, IssueKind, SimpleType, VariableDecl};
use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupVersionKind, Release, Str, Value};

use super::PolicyEnvironment;
use super::compilation::CompiledPolicy;
use crate::admission::kinds::get_param_kind;
use crate::builtin::ServedKind;
use crate::go_type::{GoType, OBJECT_META, SCHEMA};

/// Starts the name of every object type that is derived here.
const OBJECT_TYPE_PREFIX: &str = "object:";
/// Each kind is one more compilation of the policy.
const MAX_CHECKED_KINDS: usize = 32;

/// A type error that an expression has for every kind that its policy matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PolicyTypeError {
    /// Such as `spec.validations[0].expression`.
    pub field_path: Str,
    /// The checker's message.
    pub message: String,
}

/// A kind that `release` or a CRD serves.
struct KnownKind<'a> {
    identity: GroupVersionKind<'a>,
    plural: &'a str,
    declare_type: Box<dyn Fn() -> CelType + 'a>,
}

/// Returns the type errors of `policy`. It has none if it can match a kind that is neither built in nor in `crds`.
pub fn check_policy_types(policy: &Value, crds: &[&Value], release: Release) -> Vec<PolicyTypeError> {
    let known_kinds = list_known_kinds(crds, release);
    let params_type = get_param_kind(policy).map(|identity| {
        known_kinds.iter().find(|kind| kind.identity == identity).map_or(CelType::Dyn, |kind| (kind.declare_type)())
    });
    let check_kind = |kind: &KnownKind| {
        let environment = PolicyEnvironment {
            object_type: (kind.declare_type)(),
            params_type: params_type.clone(),
            variables: Some(Vec::new()),
        };
        list_errors(&CompiledPolicy::compile(policy, environment, &release.track_capabilities()))
    };
    let errors_by_kind = select_matched_kinds(policy, &known_kinds).unwrap_or_default().into_iter().map(check_kind);
    let common_errors = errors_by_kind.reduce(|mut common, other| {
        common.retain(|error| other.contains(error));
        common
    });
    common_errors.unwrap_or_default()
}

fn list_known_kinds<'a>(crds: &[&'a Value], release: Release) -> Vec<KnownKind<'a>> {
    let mut kinds = Vec::new();
    for kind in ServedKind::iter_in_release(release) {
        let declare_type = Box::new(move || declare_go_type(kind.get_type()));
        kinds.push(KnownKind { identity: kind.group_version_kind(), plural: kind.plural(), declare_type });
    }
    for crd in crds.iter().map(|crd| CrdView(crd)) {
        for version in crd.versions().filter(|version| version.is_served()) {
            let identity =
                GroupVersionKind { group: crd.group(), version: version.name(), kind: crd.defined_kind().kind };
            let declare_type = Box::new(move || declare_schema(version.schema(), true));
            kinds.push(KnownKind { identity, plural: crd.plural(), declare_type });
        }
    }
    kinds
}

/// Returns `None` if a rule has a wildcard, a subresource, or a resource that is not known.
fn select_matched_kinds<'k>(policy: &Value, known_kinds: &'k [KnownKind<'k>]) -> Option<Vec<&'k KnownKind<'k>>> {
    let mut matched = Vec::new();
    for rule in policy.get_field("spec").get_field("matchConstraints").get_field("resourceRules").items() {
        let contains = |field, text: &str| rule.get_field(field).items().iter().any(|item| item.as_str() == Some(text));
        for resource in rule.get_field("resources").items() {
            let previous_count = matched.len();
            matched.extend(known_kinds.iter().filter(|kind| {
                resource.as_str() == Some(kind.plural)
                    && contains("apiGroups", kind.identity.group)
                    && (contains("apiVersions", "*") || contains("apiVersions", kind.identity.version))
            }));
            if matched.len() == previous_count || matched.len() > MAX_CHECKED_KINDS {
                return None;
            }
        }
    }
    Some(matched)
}

fn list_errors(policy: &CompiledPolicy) -> Vec<PolicyTypeError> {
    let mut errors = Vec::new();
    for expression in policy.iter_expressions() {
        let Err(CompileError::Invalid(issues)) = &expression.program else { continue };
        // Objects are maps at run time, so mixing two object types is no error.
        let real_issues = issues.iter().filter(|issue| match issue.kind {
            IssueKind::UndefinedField(_) => true,
            IssueKind::NoMatchingOverload(_) => {
                !["null", OBJECT_TYPE_PREFIX].iter().any(|name| issue.message.contains(name))
            }
            _ => false,
        });
        errors.extend(real_issues.map(|issue| PolicyTypeError {
            field_path: expression.field_path.clone(),
            message: issue.message.to_string(),
        }));
    }
    errors
}

fn declare_object(fields: impl Iterator<Item = VariableDecl>) -> CelType {
    CelType::Object { type_name: OBJECT_TYPE_PREFIX.into(), fields: Some(fields.collect()) }
}

/// Declares the fields of all releases, because a policy may test for a newer one.
fn declare_go_type(go_type: &GoType) -> CelType {
    match go_type {
        _ if std::ptr::eq(go_type, &SCHEMA) => CelType::Dyn,
        GoType::String | GoType::Bytes => CelType::STRING,
        GoType::Bool => CelType::BOOL,
        GoType::Int32 | GoType::Int64 => CelType::Simple(SimpleType::Int),
        GoType::List(item, _) => CelType::List(declare_go_type(item).into()),
        GoType::Map(value) | GoType::AtomicMap(value) => {
            CelType::Map(CelType::STRING.into(), declare_go_type(value).into())
        }
        GoType::Struct(_) => declare_object(
            go_type.iter_fields().map(|(name, field_type)| VariableDecl::new(name, declare_go_type(field_type))),
        ),
        _ => CelType::Dyn,
    }
}

fn declare_schema(schema: &Value, is_root: bool) -> CelType {
    let has_flag = |name| schema.get_field(name).as_bool() == Some(true);
    match schema.get_str("type") {
        _ if has_flag("x-kubernetes-preserve-unknown-fields") || has_flag("x-kubernetes-embedded-resource") => {
            CelType::Dyn
        }
        "string" => CelType::STRING,
        "boolean" => CelType::BOOL,
        "integer" => CelType::Simple(SimpleType::Int),
        "array" => CelType::List(declare_schema(schema.get_field("items"), false).into()),
        "object" if let Some(values) = schema.get("additionalProperties") => {
            CelType::Map(CelType::STRING.into(), declare_schema(values, false).into())
        }
        "object" => {
            let properties = schema.get_field("properties").entries().iter();
            let mut fields: Vec<_> = properties
                .map(|(name, property)| VariableDecl::new(name.clone(), declare_schema(property, false)))
                .collect();
            if is_root {
                fields.extend(["apiVersion", "kind"].map(|name| VariableDecl::new(name, CelType::STRING)));
                fields.push(VariableDecl::new("metadata", declare_go_type(&OBJECT_META)));
            }
            declare_object(fields.into_iter())
        }
        _ => CelType::Dyn,
    }
}
