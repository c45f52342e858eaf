//! Parses manifests as kubectl does: YAML 1.1 in go-yaml's dialect, or a JSON stream, converted to the JSON that the
//! server receives. Each value keeps its source location.
//!
//! ```
//! use crdmatrix_yaml::{self as yaml, Source};
//!
//! let documents = crdmatrix_yaml::read(&Source::new(b"spec:\n  ports:\n  - enabled: yes\n"));
//! let document = documents[0].as_ref().unwrap();
//! let ports = document.value().get_field("spec").get_field("ports");
//! assert_eq!(ports.items()[0].get_field("enabled").as_bool(), Some(true));
//! assert_eq!(document.locate_field("spec.ports[0].enabled").line, 3);
//! ```

mod block;
mod compact;
mod cursor;
mod document;
mod emit;
mod error;
mod field_path;
mod flow;
mod limits;
mod location;
mod parser;
mod resolve;
mod rewrite;
mod scalar;
mod source;
mod span_table;
mod split;
#[cfg(test)]
mod tests;

pub use compact::to_compact_string;
pub use document::Document;
pub use error::Error;
pub use field_path::{PathSegment, get_at_path, resolve_field_path};
pub use limits::{DEFAULT_MAX_DEPTH, MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_DOCUMENTS, MAX_FILE_VALUES, MAX_VALUES};
pub use location::{Location, Style};
pub use rewrite::TextEdit;
pub use source::{Position, Source};
pub use span_table::DuplicateKey;
pub use split::{RawDocument, read, split_documents};
