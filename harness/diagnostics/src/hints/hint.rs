//! A hint: its text, and the edit that it proposes.

use crate::edit::Change;
use crate::{Edit, EditTarget};

/// A suggestion or explanation for one validation error.
#[derive(Debug, Clone, PartialEq)]
pub struct Hint {
    /// The message shown to the user.
    pub text: String,
    /// The equivalent kubebuilder marker, for a CRD that is generated from Go types.
    pub marker: Option<String>,
    /// The edit that `text` proposes.
    pub edit: Option<Edit>,
}

const SIDE_EFFECT_TEXT: &str = "the edits suggested for the document's other errors also fix this error";

impl Hint {
    pub(crate) fn new_side_effect() -> Self {
        Self::new_note(SIDE_EFFECT_TEXT)
    }

    /// Returns true if the hint only states that other hints fix the error.
    pub fn is_side_effect(&self) -> bool {
        self.text == SIDE_EFFECT_TEXT
    }

    /// Creates a hint that proposes no edit.
    pub fn new_note(text: impl Into<String>) -> Self {
        Self { text: text.into(), marker: None, edit: None }
    }

    /// Creates a hint whose edit guesses the author's intent, so `--fix` does not apply it.
    pub(super) fn new_suggestion(text: impl Into<String>, changes: impl Into<Vec<Change>>) -> Self {
        let edit =
            Edit { target: EditTarget::Document, is_safe: false, changes: changes.into(), error_path: Vec::new() };
        Self { edit: Some(edit), ..Self::new_note(text) }
    }

    /// Creates a hint whose edit preserves the document's semantics, so `--fix` applies it.
    pub(super) fn new_safe_fix(text: impl Into<String>, changes: impl Into<Vec<Change>>) -> Self {
        Self::new_suggestion(text, changes).update_edit(|edit| edit.is_safe = true)
    }

    pub(super) fn with_crd_target(self) -> Self {
        self.update_edit(|edit| edit.target = EditTarget::Crd)
    }

    fn update_edit(mut self, update: impl FnOnce(&mut Edit)) -> Self {
        self.edit.as_mut().map(update);
        self
    }

    pub(super) fn with_marker(self, marker: impl Into<String>) -> Self {
        Self { marker: Some(marker.into()), ..self }
    }

    /// Appends the related hint from `follow_ups` to the text, or else a note if other errors remain.
    pub(crate) fn with_follow_up(mut self, follow_ups: &[Hint], is_still_rejected: bool) -> Self {
        let is_related = |follow_up: &&Hint| {
            self.edit
                .iter()
                .zip(&follow_up.edit)
                .any(|(edit, follow_up_edit)| edit.affects_path(&follow_up_edit.error_path))
        };
        if let Some(follow_up) = follow_ups.iter().find(is_related) {
            self.text += &format!("; after that, {}", follow_up.text);
        } else if is_still_rejected || !follow_ups.is_empty() {
            self.text += " (other errors remain)";
        }
        self
    }
}
