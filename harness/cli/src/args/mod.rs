//! The option groups that several commands share. Each converts to the engine's plain configuration.

mod allowed_changes;
mod backend;
mod catalog;
mod findings;
mod inputs;
mod job;
mod percent;

pub use allowed_changes::AllowedChangeArgs;
pub use backend::BackendArgs;
pub use catalog::CatalogArgs;
use findings::FindingArgs;
pub use inputs::InputArgs;
pub use job::{JobArgs, RuleArgs};
pub use percent::parse_percent;
