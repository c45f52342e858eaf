//! `diff`: loads two sets of CRDs, pairs them, and reports their changes. `--from` and `bisect` share the pairing.

mod allow_list;
mod error;
mod json;
mod live;
mod pairs;
mod report;
mod sides;

pub use allow_list::{AllowList, AllowedChange};
pub use error::DiffError;
pub use json::write_json;
pub use live::confirm_counterexamples;
pub(crate) use pairs::CrdIndex;
pub use report::{DiffReport, DiffRequest, ReportedChange};
pub use sides::{LoadedSide, load_sides};
