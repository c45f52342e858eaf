//! Compares verdicts, typically the validator's with a real API server's.

mod difference;
mod facts;

use difference::collect_sorted;
pub use difference::{Difference, compare_verdicts, render_unified_diff, render_verdict_diff};
pub(crate) use difference::{get_stable_field, is_json_equal};
pub use facts::{Fact, extract_facts};
