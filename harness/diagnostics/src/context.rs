//! A rejected document and the inputs of its verdict, for revalidation after an edit.

use std::sync::{Arc, Mutex, PoisonError};

use crdmatrix_core::Release;
use crdmatrix_validator::{ApiServer, Manifest, Mode, Verdict};
use crdmatrix_yaml::Document;

use crate::edit::Change;

/// A rejected document and all inputs that its verdict depends on.
#[derive(Debug, Clone, Copy)]
pub struct DiagnosticContext<'a> {
    /// The parsed document and its manifest.
    pub document: (&'a Document, &'a Manifest),
    /// For a custom resource, its CRD. The manifest is an element of `preceding`.
    pub crd: Option<(&'a Document, &'a Manifest)>,
    /// The manifests sent to an empty server first: CRDs and earlier revisions of the same object.
    pub preceding: &'a [&'a Manifest],
    /// The write mode of every request.
    pub mode: Mode,
    /// The releases that an edit must satisfy, oldest first.
    pub releases: &'a [Release],
    /// Caches the servers that have the CRDs installed.
    pub server_cache: &'a ServerCache,
}

/// State shared by contexts whose `preceding` manifests start with the same CRDs.
#[derive(Debug, Default)]
pub struct ServerCache {
    /// One server per release, with those CRDs installed.
    servers: Mutex<Vec<(Release, ApiServer)>>,
    /// The edited CRDs validated so far. Resources with the same error need the same edit.
    edited_crds: Mutex<Vec<(Vec<Change>, Arc<Manifest>)>>,
}

impl ServerCache {
    /// Validating a CRD costs as much as a thousand resources, so further edits are neither verified nor suggested.
    const MAX_EDITED_CRDS: usize = 8;

    pub(super) fn get_or_insert_edited_crd(&self, changes: &[Change], crd: &Document) -> Option<Arc<Manifest>> {
        let mut edited_crds = self.edited_crds.lock().unwrap_or_else(PoisonError::into_inner);
        if edited_crds.len() < Self::MAX_EDITED_CRDS
            && edited_crds.iter().all(|(cached_changes, _)| cached_changes != changes)
        {
            edited_crds.push((changes.to_vec(), Arc::new(Manifest::new(crd.value().clone()))));
        }
        edited_crds.iter().find(|(cached_changes, _)| cached_changes == changes).map(|(_, manifest)| manifest.clone())
    }

    fn get_or_create_server(&self, release: Release, create_server: impl FnOnce() -> ApiServer) -> ApiServer {
        let mut servers = self.servers.lock().unwrap_or_else(PoisonError::into_inner);
        let index = servers.iter().position(|(cached_release, _)| *cached_release == release).unwrap_or_else(|| {
            servers.push((release, create_server()));
            servers.len() - 1
        });
        servers[index].1.clone()
    }
}

impl DiagnosticContext<'_> {
    /// Returns the verdict of `release` on `document`. If given, `edited_crd` replaces the context's CRD.
    pub(super) fn validate_manifest(
        &self,
        release: Release,
        document: &Manifest,
        edited_crd: Option<&Manifest>,
    ) -> Verdict {
        let send_all = |mut server: ApiServer, manifests: &[&Manifest]| {
            for &manifest in manifests {
                let is_context_crd = self.crd.is_some_and(|(_, crd)| std::ptr::eq(crd, manifest));
                server.send(edited_crd.filter(|_| is_context_crd).unwrap_or(manifest), self.mode);
            }
            server
        };
        let (leading_crds, remaining) =
            self.preceding.split_at(self.preceding.iter().take_while(|manifest| manifest.is_crd()).count());
        let create_server = || send_all(ApiServer::new(release), leading_crds);
        let server = if edited_crd.is_some() {
            create_server()
        } else {
            self.server_cache.get_or_create_server(release, create_server)
        };
        send_all(server, remaining).send(document, self.mode)
    }
}
