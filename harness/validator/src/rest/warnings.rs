//! Converts a request's warnings to the `Warning` headers that the server sends.

use foldhash::HashSet;

const MAX_TOTAL_CHARACTERS: usize = 4096;
const TRUNCATED_WARNING_CHARACTERS: usize = 256;

/// Deduplicates `warnings`. Above `MAX_TOTAL_CHARACTERS`, truncates each and drops those that still do not fit.
pub(crate) fn to_warning_headers(mut warnings: Vec<String>) -> Vec<String> {
    if warnings.is_empty() {
        return warnings;
    }
    let mut seen = HashSet::default();
    warnings.retain(|warning| !warning.contains(char::is_control) && seen.insert(warning.clone()));
    let mut total_length = 0;
    let Some(overflow_index) = warnings.iter().position(|warning| {
        total_length += warning.chars().count();
        total_length > MAX_TOTAL_CHARACTERS
    }) else {
        return warnings;
    };
    let mut written_length = 0;
    let truncated = warnings.iter().enumerate().map_while(|(index, warning)| {
        let has_room = index <= overflow_index || written_length < MAX_TOTAL_CHARACTERS;
        let warning: String = warning.chars().take(TRUNCATED_WARNING_CHARACTERS).collect();
        written_length += warning.chars().count();
        has_room.then_some(warning)
    });
    truncated.collect()
}

/// Returns a warning for each unknown field in a request that is not a server-side apply.
pub(crate) fn format_unknown_field_warnings(fields: Vec<String>) -> impl Iterator<Item = String> {
    fields.into_iter().map(|field| format!("unknown field \"{field}\""))
}
