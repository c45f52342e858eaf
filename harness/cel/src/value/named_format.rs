//! The values of the `format` library.

use crdmatrix_core::CapabilityTracker;

/// A validator for one string format.
#[derive(Debug)]
pub struct NamedFormat {
    pub name: &'static str,
    /// The regular expression length that the API server uses to compute the cost.
    pub pattern_size: u64,
    pub validate: fn(&str, &CapabilityTracker) -> Vec<String>,
}
