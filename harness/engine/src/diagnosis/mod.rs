//! Adds source positions, verified hints and findings to a report, and applies safe fixes.

mod admission;
mod contexts;
mod error_groups;
mod findings;
mod fix;
mod markers;
mod rejections;
mod schema_changes;
mod version_changes;

pub use error_groups::{Diagnosis, ErrorGroup, Occurrence};
pub use findings::add_findings;
pub use fix::fix_files;
pub use rejections::{annotate_rejections, diagnose_rejections};
pub use version_changes::reduce_to_version_changes;
