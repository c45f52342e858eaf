//! Computes minimal text edits that change a document's value.

mod comments;
mod members;
mod moves;
mod rewriter;
#[cfg(test)]
mod tests;
mod text_edit;

pub use text_edit::TextEdit;
