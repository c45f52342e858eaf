//! File paths and file modes in volumes.

use super::security_context::validate_user_or_group_id;
use crate::builtin::Cursor;

pub(super) fn has_backstep(path: &str) -> bool {
    path.split('/').any(|segment| segment == "..")
}

/// `validatePathNoBacksteps`.
pub(crate) fn validate_path_no_backsteps(path: Cursor) {
    if has_backstep(path.as_str()) {
        path.invalid("must not contain '..'");
    }
}

/// `validateLocalDescendingPath`.
pub(super) fn validate_descending_path(path: Cursor) {
    if path.as_str().starts_with('/') {
        path.invalid("must be a relative path");
    }
    validate_path_no_backsteps(path);
}

/// `ValidateLocalNonReservedPath`.
pub(super) fn validate_non_reserved_path(path: Cursor) {
    validate_descending_path(path);
    if path.as_str().starts_with("..") && !path.as_str().starts_with("../") {
        path.invalid("must not start with '..'");
    }
}

pub(super) fn validate_file_mode(mode: Cursor) {
    if !(0..=0o777).contains(&mode.as_int()) {
        mode.invalid("must be a number between 0 and 0777 (octal), both inclusive");
    }
}

/// Validates the `path`, `mode` and `user` of a file that a volume creates.
pub(super) fn validate_volume_file(file: Cursor) {
    file.child("path").require("");
    validate_non_reserved_path(file.child("path"));
    validate_file_mode(file.child("mode"));
    validate_user_or_group_id(file.child("user"));
}
