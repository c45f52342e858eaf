//! Catalogs of JSON Schemas in the layout `GROUP/kind_version.json`, and their conversion back to CRDs.

mod convert;
mod crd;
mod load;
mod location;
mod references;
mod repair;

pub(crate) use convert::convert_root_schema;
pub(super) use load::add_catalog_crds;
pub use location::Catalog;
