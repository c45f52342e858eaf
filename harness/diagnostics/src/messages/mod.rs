//! The only code that reads the text of API server messages. The validator's verdicts carry typed errors, so only real
//! servers' responses and deserialized reports are parsed.

mod echoes;
mod normalize;
mod parse;
mod summarize;
#[cfg(test)]
mod tests;

pub use echoes::{Wording, find_bad_value, find_echoed_values};
pub use normalize::{
    normalize_cause_across_commits, normalize_cause_message, normalize_rejection_across_commits,
    normalize_rejection_message, normalize_verdict,
};
pub(crate) use parse::{classify_built_in, find_decoding_reason, find_warning_field, parse_unknown_field};
pub use parse::{get_cause_error, get_field_errors, is_ip_allocation_error, iter_field_paths};
pub use summarize::strip_echoed_input;
pub(crate) use summarize::{shorten_detail, shorten_issue_message, starts_with_field};
