//! `crdmatrix test`: suites of create and update tests, in the format of openshift/api's tests.
//!
//! ```text
//! load (parse, select CRDs) → plan → { validator, servers } → evaluate → report
//! ```

mod coverage;
mod crd_selection;
mod evaluate;
mod expected_error;
mod load;
mod model;
mod node;
mod parse;
mod patch;
mod planner;
mod report;
mod run;

pub use coverage::{Coverage, RuleCoverage};
pub use load::{SuiteInputs, Suites};
pub(crate) use parse::parse_suite;
pub use report::{TestOutcome, TestReport, TestResult, TestStatus};
pub use run::RunOptions;
