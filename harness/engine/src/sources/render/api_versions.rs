//! The entries of Helm's `.Capabilities.APIVersions`: `GROUP/VERSION` and `GROUP/VERSION/Kind`.

use std::collections::BTreeSet;

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{Release, Value};
use crdmatrix_validator::ServedKind;

#[derive(Debug, Clone, Default)]
pub(super) struct ApiVersions(pub BTreeSet<String>);

impl ApiVersions {
    /// Adds the built-in kinds that `release` serves by default.
    pub fn add_release(&mut self, release: Release) {
        for kind in ServedKind::iter_in_release(release).map(ServedKind::group_version_kind) {
            self.add_kind(kind.to_api_version(), kind.kind);
        }
    }

    /// Adds the served versions of `crd`.
    pub fn add_crd(&mut self, crd: &Value) {
        let kind = CrdView(crd).defined_kind();
        for version in CrdView(crd).versions().filter(|version| version.is_served()) {
            self.add_kind(format!("{}/{}", kind.group, version.name()), kind.kind);
        }
    }

    /// Adds an entry as the user wrote it. A server that serves a kind also serves its group and version.
    pub fn add_entry(&mut self, entry: &str) {
        match entry.rsplit_once('/').filter(|(_, kind)| kind.starts_with(char::is_uppercase)) {
            Some((api_version, kind)) => self.add_kind(api_version.to_owned(), kind),
            None => drop(self.0.insert(entry.to_owned())),
        }
    }

    fn add_kind(&mut self, api_version: String, kind: &str) {
        self.0.insert(format!("{api_version}/{kind}"));
        self.0.insert(api_version);
    }
}
