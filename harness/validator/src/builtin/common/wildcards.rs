//! Lists of names in which `*` matches everything.

use crate::builtin::Cursor;

pub(crate) fn has_wildcard(names: Cursor) -> bool {
    names.contains_str("*")
}

/// Rejects a wildcard next to other items, which `subject` names. Returns true if there is a wildcard.
pub(crate) fn validate_sole_wildcard(names: Cursor, subject: &str) -> bool {
    if has_wildcard(names) && names.len() > 1 {
        names.invalid(&format!("if '*' is present, must not specify other {subject}"));
    }
    has_wildcard(names)
}
