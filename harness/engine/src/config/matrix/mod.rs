//! Matrix files: versions, a backend, named sets of manifests, and their expectations.

mod entry_index;
mod expect;
mod file;
mod scalars;
mod schema;

pub use entry_index::{EntryIndex, LiteralKeys};
pub use expect::{Expectation, ExpectedOutcome, KnownDivergence, Selector};
pub use file::{DEFAULT_FILE, Matrix, Set};
pub use schema::generate_schema;
