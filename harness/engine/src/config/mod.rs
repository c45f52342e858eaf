//! What a user configures, as plain data. The command line and matrix files both produce these types.

mod finding_levels;
mod job_spec;
pub mod matrix;
mod servers;
pub mod shard;
mod toolchains;
pub mod versions;

pub(crate) use finding_levels::FindingLevel;
pub use finding_levels::FindingLevels;
pub use job_spec::{JobSpec, SetSpec};
pub use servers::{BackendName, BackendOptions, ServerSettings};
pub use toolchains::Toolchains;
