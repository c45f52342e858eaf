//! OpenAPI validation errors, and their conversion to the server's causes.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::go::{json, strconv};
use crdmatrix_core::{List, Value};
use foldhash::HashSet;

use crate::field_error::{ErrorList, ErrorType, FieldError};
use crate::{ErrorKind, edit};

/// One OpenAPI error. Its message is formatted lazily, because most belong to a discarded `oneOf` branch.
#[derive(Debug)]
pub(super) struct Violation<'a> {
    /// The dotted path to the value.
    pub(super) name: String,
    pub(super) kind: ViolationKind<'a>,
}

#[derive(Debug)]
pub(super) enum ViolationKind<'a> {
    Type {
        expected: &'a str,
        actual: &'a str,
    },
    Required,
    Enum(&'a Value, &'a List),
    MaxLength(i64),
    MaxItems(usize, i64),
    MaxProperties(usize, i64),
    /// The invalid value, and the text after "NAME in body should".
    Constraint(Value, String),
    DuplicateItems,
    ForbiddenProperty(&'a str),
    NonPositiveMultipleOf(Value),
    /// The text after "NAME must". The server reports no field path.
    Junctor(String),
    /// The text before "in NAME". The server reports no field path.
    OutOfRange(String),
}

pub(super) fn report_violations(violations: Vec<Violation>, base_path: FieldPath, errors: &mut ErrorList) {
    let mut seen = HashSet::default();
    for Violation { name, kind } in violations {
        let field = name.strip_prefix('.').unwrap_or(&name);
        let path = if field.is_empty() { base_path } else { base_path.child(field) };
        match kind {
            ViolationKind::Type { expected, actual } => {
                let detail = format!("{name} in body must be of type {expected}: {}", strconv::quote(actual));
                let error = FieldError::new(ErrorType::TypeInvalid, path, actual, &detail);
                errors.add_with_kind(ErrorKind::from_expected_type(expected), error);
            }
            ViolationKind::Required => errors.required(path, ""),
            ViolationKind::Enum(value, allowed) => {
                // All errors share a list that has only strings.
                let formatted =
                    edit::map_items(allowed, |_, item| item.as_str().is_none().then(|| json::marshal(item).into()));
                let supported = formatted.map_or_else(|| allowed.clone(), |list| list.items().into());
                errors.add_enum_error(path, value.clone(), supported);
            }
            ViolationKind::MaxLength(limit) => errors.too_long(path, limit, &format!("may not be longer than {limit}")),
            ViolationKind::MaxItems(count, limit) | ViolationKind::MaxProperties(count, limit) => {
                errors.too_many(path, count, limit)
            }
            ViolationKind::Constraint(value, requirement) => {
                errors.invalid(path, value, &format!("{name} in body should {requirement}"))
            }
            ViolationKind::DuplicateItems => {
                errors.invalid(path, "", &format!("{name} in body shouldn't contain duplicates"))
            }
            ViolationKind::ForbiddenProperty(key) => {
                errors.invalid(path, key, &format!("{name}.{key} in body is a forbidden property"))
            }
            ViolationKind::NonPositiveMultipleOf(factor) => {
                let formatted = crdmatrix_core::go::fmt::format_value(&factor);
                errors.invalid(
                    path,
                    factor,
                    &format!("factor MultipleOf declared for {name} must be positive: {formatted}"),
                );
            }
            ViolationKind::Junctor(text) => {
                let error = FieldError::invalid(base_path, "", &format!("{} must {text}", strconv::quote(&name)));
                errors.add_with_kind(ErrorKind::JunctorFailed(name), error);
            }
            ViolationKind::OutOfRange(text) => {
                let error = FieldError::invalid(base_path, "", &format!("{text} in {name}"));
                errors.add_with_kind(ErrorKind::OutOfRange(name), error);
            }
        }
        if errors.is_truncated() {
            break;
        }
        if errors.causes.last().is_some_and(|cause| !seen.insert((cause.field.clone(), cause.message.clone()))) {
            errors.causes.pop();
        }
    }
}
