//! The properties of the small parsers: options, configuration files, suites, variables, markers and servers' messages.

use crdmatrix_diagnostics::{ValidationError, messages};
use crdmatrix_engine::config::Toolchains;
use crdmatrix_engine::config::shard::Shard;
use crdmatrix_engine::config::versions::Versions;
use crdmatrix_engine::crd_sources::CrdSource;
use crdmatrix_engine::diff::AllowedChange;
use crdmatrix_engine::fuzzing::run_private_parsers;
use crdmatrix_validator::{Cause, Verdict};

/// Checks that each parser returns, that ranges lie in their message, and that a CRD source's name parses to itself.
pub fn fuzz_text(bytes: &[u8]) -> bool {
    let text = &*String::from_utf8_lossy(bytes);
    if let Ok(source) = text.parse::<CrdSource>() {
        let name = source.to_string();
        assert_eq!(name.parse::<CrdSource>().ok().map(|source| source.to_string()), Some(name), "{text:?}");
    }
    assert_message_parses(text);
    let is_option_value = text.parse::<Versions>().is_ok()
        | text.parse::<Shard>().is_ok()
        | text.parse::<Toolchains>().is_ok()
        | text.parse::<AllowedChange>().is_ok();
    run_private_parsers(text) > 0 || is_option_value
}

fn assert_message_parses(message: &str) {
    let cause = Cause { reason: "FieldValueInvalid".to_owned(), message: message.to_owned(), ..Cause::default() };
    for range in messages::find_echoed_values(message).into_iter().chain(messages::find_bad_value(&cause)) {
        assert!(message.get(range.clone()).is_some(), "{range:?} in {message:?}");
    }
    for mut verdict in [Verdict::invalid(vec![cause]), Verdict::rejected(500, message)] {
        ValidationError::extract_all(&verdict);
        messages::normalize_verdict(&mut verdict);
    }
}
