//! The matrix file entries that apply to specific documents and versions.

use crdmatrix_core::Version;
use crdmatrix_diagnostics::messages;
use crdmatrix_validator::Verdict;
use serde::Deserialize;

use super::LiteralKeys;
use super::scalars::{Pattern, deserialize_optional_versions};
use crate::config::versions::Versions;
use crate::plan::upgrade::UpgradePhase;
use crate::results::DocumentInfo;
use schemars::JsonSchema;

/// Selects documents and versions. An omitted key matches everything.
pub trait Selector {
    /// Returns true if the entry selects `document`, on any version.
    fn matches_document(&self, document: &DocumentInfo) -> bool;

    /// Returns true if the entry applies to `version`.
    fn matches_version(&self, version: Version) -> bool;
    /// Returns the keys that select by equality.
    fn get_literal_keys(&self) -> LiteralKeys<'_>;
}

/// Declares an entry type with the selector keys and additional fields. Serde's `flatten` would lose the line number
/// of a misspelled key.
macro_rules! entry {
    ($(#[$doc:meta])* $name:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// A glob that matches the end of the file's path, or of a directory above it.
            #[schemars(with = "Option<String>")]
            file: Option<Pattern>,
            /// The document's zero-based index in its file.
            document: Option<usize>,
            /// The document's kind.
            kind: Option<String>,
            /// A glob for metadata.namespace.
            #[schemars(with = "Option<String>")]
            namespace: Option<Pattern>,
            /// A glob for metadata.name.
            #[schemars(with = "Option<String>")]
            name: Option<Pattern>,
            /// Select only the old resources of `from`: when they are created again, or at their next update, status update or apply.
            #[schemars(with = "Option<String>", extend("enum" = ["create", "update", "status", "apply"]))]
            upgrade: Option<UpgradePhase>,
            /// The versions that the entry applies to.
            #[serde(default, deserialize_with = "deserialize_optional_versions")]
            k8s: Option<Versions>,
            $($fields)*
        }

        impl Selector for $name {
            fn matches_document(&self, document: &DocumentInfo) -> bool {
                self.document.is_none_or(|index| index == document.document)
                    && self.upgrade.is_none_or(|phase| Some(phase) == document.upgrade)
                    && self.kind.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case(&document.kind))
                    && self.name.as_ref().is_none_or(|pattern| pattern.matches(&document.name))
                    && self.namespace.as_ref().is_none_or(|pattern| pattern.matches(&document.namespace))
                    && self.file.as_ref().is_none_or(|pattern| {
                        pattern.matches_path(&document.file)
                            || document.rendered_by.as_ref().is_some_and(|name| pattern.matches_path(name))
                    })
            }

            fn matches_version(&self, version: Version) -> bool {
                self.k8s.as_ref().is_none_or(|versions| versions.contains(version))
            }

            fn get_literal_keys(&self) -> LiteralKeys<'_> {
                LiteralKeys {
                    file: self.file.as_ref().and_then(Pattern::as_literal),
                    name: self.name.as_ref().and_then(Pattern::as_literal),
                    document: self.document,
                }
            }
        }
    };
}

entry! {
    /// The expected verdict of the selected documents.
    Expectation {
        /// The expected outcome.
        pub verdict: ExpectedOutcome,
        /// A cause must be at this field or inside it.
        field: Option<String>,
        /// That cause's message must contain this text.
        message: Option<String>,
    }
}

entry! {
    /// A tolerated difference between the validator and the server.
    KnownDivergence {
        /// The reason it is tolerated.
        pub reason: String,
    }
}

/// The outcome that an expectation requires.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum ExpectedOutcome {
    Accepted,
    Rejected,
    /// Either outcome passes; only a divergence fails.
    Any,
}

impl Expectation {
    pub(super) fn is_valid(&self) -> bool {
        self.verdict == ExpectedOutcome::Rejected || (self.field.is_none() && self.message.is_none())
    }

    /// Returns true if the entry specifies an expected message.
    pub fn has_message(&self) -> bool {
        self.message.is_some()
    }

    /// Returns true if the entry expects no particular message, or one that `text` contains.
    pub fn matches_message(&self, text: &str) -> bool {
        self.message.as_ref().is_none_or(|message| text.contains(message))
    }

    /// Returns true if one cause of the rejection `verdict` has both the expected field and the expected message.
    pub fn matches_rejection(&self, verdict: &Verdict) -> bool {
        let matches_field = |field: &str| self.field.as_ref().is_none_or(|expected| is_within(field, expected));
        if verdict.causes.is_empty() {
            // Server-side apply's type check reports fields in the message, such as `.spec.size: expected numeric`.
            self.matches_message(&verdict.message)
                && (matches_field("") || messages::iter_field_paths(&verdict.message).any(matches_field))
        } else {
            verdict.causes.iter().any(|cause| matches_field(&cause.field) && self.matches_message(&cause.message))
        }
    }

    /// Returns a description such as `expected a rejection at spec.size with message "too big"`.
    pub fn describe_rejection(&self) -> String {
        let field = self.field.as_ref().map(|field| format!(" at {field}")).unwrap_or_default();
        let message = self.message.as_ref().map(|message| format!(" with message {message:?}")).unwrap_or_default();
        format!("expected a rejection{field}{message}")
    }
}

/// Returns true if `field` equals `ancestor` or is nested in it.
fn is_within(field: &str, ancestor: &str) -> bool {
    let rest = field.trim_start_matches('.').strip_prefix(ancestor.trim_start_matches('.'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}
