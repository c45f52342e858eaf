//! Sends built-in objects to a server that crdmatrix started.
//!
//! An object is stored only if its verdict or a later request depends on that, and is deleted at the end of its
//! sequence. An object that the server had before is never modified.

mod cluster_ips;
mod kinds;
mod schedule;
mod sequence;

pub(super) use schedule::execute_groups;
