//! One version of a CRD, as the server's handler sees it.

use crdmatrix_core::schema::Schema;

use crate::crd::{Crd, CrdVersion, Validation};

/// A version with its schema.
#[derive(Clone, Copy)]
pub(super) struct Endpoint<'a> {
    pub(super) version: &'a CrdVersion,
    pub(super) validation: &'a Validation,
}

impl<'a> Endpoint<'a> {
    pub(super) fn from_version(version: &'a CrdVersion) -> Option<Self> {
        Some(Self { version, validation: version.validation.as_ref()? })
    }

    pub(super) fn from_api_version(crd: &'a Crd, api_version: &str) -> Option<Self> {
        Self::from_version(crd.find_version(api_version)?)
    }

    pub(super) fn get_schema(self) -> &'a Schema {
        &self.validation.root
    }
}
