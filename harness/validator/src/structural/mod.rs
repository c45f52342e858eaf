//! Pruning, defaulting and validation of a value against a schema, for custom resources and a CRD's defaults.

pub(crate) mod correlation;
pub(crate) mod defaults;
pub(crate) mod embedded;
pub(crate) mod lists;
mod numbers;
pub(crate) mod openapi;
pub(crate) mod prune;
mod traversal;
mod violation;

pub(crate) use traversal::{for_each_child, is_meta_field};
