//! The option that names catalogs of JSON Schemas.

use std::path::Path;

use crdmatrix_engine::crd_sources::Catalog;

use crate::Error;

/// The catalogs that provide missing CRDs.
#[derive(Debug, Clone, clap::Args)]
pub struct CatalogArgs {
    /// Approximate missing CRDs with the schemas in GROUP/kind_version.json: a directory, a URL, or `datree` for datreeio/CRDs-catalog
    // It is a string because a parser's error would repeat the credentials of a URL.
    #[arg(long, value_name = "DIR_OR_URL", help_heading = "Inputs")]
    pub catalog: Vec<String>,
}

impl CatalogArgs {
    /// Returns the catalogs in the order of the options.
    pub fn to_catalogs(&self) -> Result<Vec<Catalog>, Error> {
        self.catalog.iter().map(|text| Catalog::parse(text, Path::to_owned).map_err(Error::InvalidCatalog)).collect()
    }
}
