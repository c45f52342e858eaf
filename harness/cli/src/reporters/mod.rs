//! The output formats. They only render: the engine determines every status beforehand.

mod annotation;
pub mod bisect;
mod diagnostic;
pub mod diff;
mod excerpt;
mod explanations;
pub mod finding_pages;
mod github;
mod html;
pub mod hunt;
mod junit;
mod markdown;
mod missing_crd_help;
mod missing_crds;
mod output;
pub mod progress;
mod report_files;
mod sarif;
pub mod suites;
mod table;
mod terminal;
mod version_changes;

pub use explanations::add_diagnostics;
pub use missing_crd_help::render_missing_crd_help;
pub use output::OutputArgs;
pub use report_files::{parse_report_path, validate_report_paths, write_report_file, write_schema_file};
pub use terminal::{BOLD, DIM, ERROR_STYLE, SUCCESS_STYLE, Verbosity, WARNING_STYLE, format_error_line};
