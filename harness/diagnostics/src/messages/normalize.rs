//! Normalizes server messages to their deterministic part, which is the part that the validator must match.

use crdmatrix_validator::{Cause, Verdict};

use super::parse::{SNIPPET_PREFIX, UNDECLARED_FIELD, starts_with_structure};

/// The length in bytes of the message suffix that is guaranteed to follow an echoed value.
const STABLE_SUFFIX_LENGTH: usize = 25;

/// This text is followed by protobuf text format, whose whitespace deliberately varies between builds.
const AST_DUMP_PREFIX: &str = "incompatible type already exists for expression";

/// Removes nondeterminism from `verdict`: list order, pointer addresses, etcd revisions and generated type names.
pub fn normalize_verdict(verdict: &mut Verdict) {
    verdict.map_messages(mask_generated_values);
    verdict.causes.sort_by(|a, b| (&a.field, &a.reason, &a.message).cmp(&(&b.field, &b.reason, &b.message)));
    verdict.warnings.sort();
}

fn mask_generated_values(text: &str) -> String {
    let text = mask_digits_after(text, "selfType", 1, |character| character.is_ascii_digit());
    let text = mask_digits_after(&text, "decodable revision=", 1, |character| character.is_ascii_digit());
    mask_uids(&mask_digits_after(&text, "0x", 7, |character| character.is_ascii_hexdigit()))
}

/// Replaces each UID, such as the one in a Job's generated labels, with the nil UUID.
fn mask_uids(text: &str) -> String {
    const NIL_UUID: &str = "00000000-0000-0000-0000-000000000000";
    let is_uid_character = |character: char| character.is_ascii_hexdigit() || character == '-';
    let mut masked = String::with_capacity(text.len());
    for part in text.split_inclusive(|character| !is_uid_character(character)) {
        let token = part.trim_end_matches(|character| !is_uid_character(character));
        let is_uid = token.split('-').map(str::len).eq(NIL_UUID.split('-').map(str::len));
        masked.extend([if is_uid { NIL_UUID } else { token }, &part[token.len()..]]);
    }
    masked
}

/// Replaces each run of at least `min_digits` digits that follows `prefix` with `0`.
fn mask_digits_after(text: &str, prefix: &str, min_digits: usize, is_digit: fn(char) -> bool) -> String {
    let mut parts = text.split(prefix);
    let mut masked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(is_digit);
        masked.extend(if part.len() - rest.len() >= min_digits { [prefix, "0", rest] } else { [prefix, "", part] });
    }
    masked
}

/// Returns `message` without the parser's error recovery text and without any echoed Go structure.
pub fn normalize_cause_message(message: &str) -> String {
    let message = mask_generated_values(message).split_whitespace().collect::<Vec<_>>().join(" ");
    if message.contains("Syntax error") {
        "Syntax error".to_owned()
    } else if let Some((_, errors)) = message.rsplit_once("compilation failed: ") {
        let parts = errors.split(AST_DUMP_PREFIX).enumerate();
        let stripped_parts =
            parts.map(|(index, part)| if index == 0 { part } else { &part[part.find(SNIPPET_PREFIX).unwrap_or(0)..] });
        stripped_parts.collect::<Vec<_>>().join(AST_DUMP_PREFIX)
    } else if message.split("Invalid value: ").skip(1).any(starts_with_structure) {
        message[message.floor_char_boundary(message.len().saturating_sub(STABLE_SUFFIX_LENGTH))..].to_owned()
    } else {
        message
    }
}

/// Returns the normalized lines of a rejection that has no causes. The server-side apply type check reports errors
/// in random order, and stops reading an object at a randomly chosen undeclared field.
pub fn normalize_rejection_message(message: &str) -> Vec<String> {
    /// The rest of this message contains a server-generated UID.
    const UID_MISMATCH: &str = "Precondition failed: UID in precondition";
    if message.contains(UNDECLARED_FIELD) {
        vec![UNDECLARED_FIELD.to_owned()]
    } else if message.contains(UID_MISMATCH) {
        vec![UID_MISMATCH.to_owned()]
    } else {
        let mut lines: Vec<_> = message.lines().map(normalize_cause_message).collect();
        lines.sort();
        lines
    }
}

/// Returns the part of `cause` that identifies one failure in different commits. A compile error quotes the rule and a
/// cost error states the excess factor; both can change for the same failure.
pub fn normalize_cause_across_commits(cause: &Cause) -> String {
    let unquoted_lines: Vec<_> = cause.message.lines().filter(|line| !line.starts_with(SNIPPET_PREFIX)).collect();
    let message = normalize_cause_message(&unquoted_lines.join("\n"));
    format!("{} {}", cause.reason, message.split(" by factor of ").next().unwrap_or_default())
}

/// Returns the part of each error in a rejection's `message` that identifies it in different commits, which excludes
/// the object's name.
pub fn normalize_rejection_across_commits(message: &str) -> Vec<String> {
    let error_lines = normalize_rejection_message(message).into_iter().filter(|line| !line.ends_with("errors:"));
    error_lines.map(|line| line.rsplit_once("): ").map_or(line.as_str(), |(_, error)| error).to_owned()).collect()
}
