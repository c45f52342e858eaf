//! The selector by which a controller finds its pods.

use crate::builtin::Cursor;
use crate::builtin::common::{is_empty_selector, validate_immutable, validate_label_selector};

/// Validates a selector that may not be empty. `kind` is the controller's name in the message.
pub(super) fn validate_nonempty_selector(selector: Cursor, kind: &str) {
    validate_label_selector(selector);
    if selector.is_present() && is_empty_selector(selector) {
        selector.invalid(&format!("empty selector is invalid for {kind}"));
    }
}

/// Like [`validate_nonempty_selector`], but also reports a nil selector.
pub(super) fn validate_required_selector(selector: Cursor, kind: &str) {
    if !selector.is_present() {
        selector.required("");
    }
    validate_nonempty_selector(selector, kind);
}

pub(super) fn validate_immutable_selector(controller: Cursor, old: Cursor) {
    validate_immutable(controller.child("spec").child("selector"), old.child("spec").child("selector"));
}
