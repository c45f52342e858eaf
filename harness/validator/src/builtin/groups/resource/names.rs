//! The names of drivers, pools, attributes and capacities.

use crdmatrix_core::{CapabilityTracker, Feature};

use crate::builtin::Cursor;
use crate::builtin::common::{is_alphanumeric_or, validate_dns1123_subdomain};

const MAX_DRIVER_NAME_LENGTH: usize = 63;
const MAX_IDENTIFIER_LENGTH: usize = 32;
const MAX_POOL_NAME_LENGTH: usize = 253;

/// `ValidateCSIDriverName`.
pub(super) fn validate_driver_name(name: Cursor) {
    if name.require("") || !name.is_enabled(Feature::DeviceValidationOrder) {
        validate_driver_format(name, name.as_str(), validate_dns1123_subdomain);
    }
}

/// Like `validate_driver_name`, for a field that declarative validation covers.
pub(super) fn validate_declared_driver_name(name: Cursor) {
    if name.passes(validate_driver_name) || !name.is_enabled(Feature::DeclarativeValidationBeta) {
        return validate_driver_name(name);
    }
    if name.require("") {
        validate_driver_format(name, name.as_str(), |text, capabilities| {
            let reword = |message: String| {
                let message = message.replace("a lowercase RFC", "an RFC").replace("lower case ", "");
                message.replace("'example.com'", "'Example.com'").replace("253 characters", "253 bytes")
            };
            validate_dns1123_subdomain(text, capabilities).into_iter().map(reword).collect()
        });
    }
}

fn validate_driver_format(field: Cursor, name: &str, validate: impl Fn(&str, &CapabilityTracker) -> Vec<String>) {
    if name.len() > MAX_DRIVER_NAME_LENGTH {
        field.too_long(MAX_DRIVER_NAME_LENGTH);
    }
    for message in validate(&name.to_lowercase(), field.capabilities()) {
        field.invalid_value(name, &message);
    }
}

pub(super) fn validate_pool_name(name: Cursor) {
    if !name.require("") {
        return;
    }
    if name.len() > MAX_POOL_NAME_LENGTH {
        name.too_long(MAX_POOL_NAME_LENGTH);
    }
    for part in name.as_str().split('/') {
        name.with_value(&part.into()).validate_format(validate_dns1123_subdomain);
    }
}

fn validate_identifier(field: Cursor, identifier: &str) {
    if identifier.len() > MAX_IDENTIFIER_LENGTH {
        field.too_long(MAX_IDENTIFIER_LENGTH);
    }
    if !is_alphanumeric_or(identifier, "_") || identifier.starts_with(|c: char| c.is_ascii_digit()) {
        field.invalid_value(
            identifier,
            "a valid C identifier must start with alphabetic character or '_', followed by a string of alphanumeric \
             characters or '_' (e.g. 'my_name',  or 'MY_NAME',  or 'MyName', regex used for validation is \
             '[A-Za-z_][A-Za-z0-9_]*')",
        );
    }
}

/// Validates `identifier` or `domain/identifier`. Upstream accepts anything with more slashes.
pub(super) fn validate_attribute_name(name: Cursor) {
    let has_new_wording = || name.is_enabled(Feature::DeviceValidationOrder);
    let reject_empty_part =
        |detail| if has_new_wording() { name.invalid_value("", detail) } else { name.required(detail) };
    match name.as_str().split('/').collect::<Vec<_>>()[..] {
        [""] if !has_new_wording() => name.required("name required"),
        [identifier] => validate_identifier(name, identifier),
        [domain, identifier] => {
            match domain {
                "" => reject_empty_part("the domain must not be empty"),
                _ => validate_driver_format(name, domain, validate_dns1123_subdomain),
            }
            match identifier {
                "" => reject_empty_part("the name must not be empty"),
                _ => validate_identifier(name, identifier),
            }
        }
        _ => {}
    }
}

/// `validateFullyQualifiedName`.
pub(super) fn validate_qualified_attribute_name(name: Cursor) {
    match name.as_str().split_once('/') {
        Some((domain, identifier))
            if !name.passes(validate_attribute_name) && name.is_enabled(Feature::DeclarativeValidationBeta) =>
        {
            validate_declared_name_parts(name, domain, identifier);
        }
        Some(_) => validate_attribute_name(name),
        None => {
            validate_attribute_name(name);
            if name.is_enabled(Feature::DeviceValidationOrder) {
                name.invalid("a fully qualified name must be a domain and a name separated by a slash");
            } else if !name.is_empty() {
                name.invalid("must include a domain");
            }
        }
    }
}

fn validate_declared_name_parts(name: Cursor, domain: &str, identifier: &str) {
    match domain {
        "" => name.invalid_value("", "prefix must not be empty"),
        _ => validate_driver_format(name, domain, |text, capabilities| {
            validate_dns1123_subdomain(text, capabilities).iter().map(|message| format!("prefix: {message}")).collect()
        }),
    }
    match identifier {
        "" => name.invalid_value("", "name must not be empty"),
        _ => validate_identifier(name, identifier),
    }
}
