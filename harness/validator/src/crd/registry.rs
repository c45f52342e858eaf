//! The CRDs of one server, and the controllers that accept their names and establish them.

use std::sync::Arc;

use crdmatrix_core::crd::ReservedName;
use crdmatrix_core::{CapabilityTracker, GroupKind, ObjectKey, ObjectView, Str};
use foldhash::HashMap;

use super::strategy::API_VERSION;
use super::{Crd, CrdStrategy};
use crate::Verdict;
use crate::rest::{Mode, Pipeline, Request, StoredObject, deletion};

/// An accepted CustomResourceDefinition. Clones share their contents.
#[derive(Debug, Clone)]
pub struct InstalledCrd {
    crd: Arc<Crd>,
    stored: Arc<StoredObject>,
    /// The CRD's names that do not conflict with an earlier CRD.
    accepted_names: Arc<[ReservedName]>,
    /// Whether the CRD's kind is served. Never reverts to false.
    is_established: bool,
}

impl InstalledCrd {
    /// Returns true if the server serves the CRD's kind.
    pub fn is_established(&self) -> bool {
        self.is_established
    }

    /// Returns the CRD's entry in the object store, where admission looks for a policy's `paramKind`.
    pub(crate) fn to_store_entry(&self) -> (ObjectKey, Option<Arc<StoredObject>>) {
        (ObjectKey::new(&self.crd.object, false), self.is_established.then(|| self.stored.clone()))
    }
}

/// The installed CRDs, keyed by API group. Cheap to clone.
#[derive(Debug, Clone, Default)]
pub(crate) struct CrdRegistry(Arc<HashMap<Str, Vec<InstalledCrd>>>);

impl CrdRegistry {
    /// Returns the CRD whose `metadata.name` is `name`.
    pub(crate) fn get_crd(&self, name: &str) -> Option<&InstalledCrd> {
        self.get_crds_in_group(name.split_once('.')?.1).iter().find(|installed| installed.crd.name() == name)
    }

    /// Returns the established CRD that defines `kind`.
    pub(crate) fn find_established_crd(&self, GroupKind { group, kind }: GroupKind) -> Option<&Arc<Crd>> {
        let mut crds = self.get_crds_in_group(group).iter();
        crds.find(|installed| installed.is_established && installed.crd.kind == kind).map(|installed| &installed.crd)
    }

    /// Inserts `new_crd`, replacing any CRD with the same name.
    pub(crate) fn install_crd(&mut self, new_crd: InstalledCrd) {
        let group = self.get_crds_in_group_mut(&new_crd.crd.group);
        match group.iter_mut().find(|installed| installed.crd.name() == new_crd.crd.name()) {
            Some(installed) => *installed = new_crd,
            None => group.push(new_crd),
        }
    }

    /// Sends the CRD in `pipeline`, and installs it if it is accepted.
    pub(crate) fn send_crd(&mut self, pipeline: &Pipeline, mode: Mode) -> Verdict {
        let object = ObjectView(pipeline.body);
        if object.api_version() != API_VERSION {
            return Verdict::not_served();
        }
        let old = self.get_crd(object.name());
        let (is_update, is_established) = (old.is_some(), old.is_some_and(|old| old.is_established));
        let strategy = CrdStrategy { old: old.map(|old| old.crd.clone()), is_established };
        let response = pipeline.handle_request(Request::new(strategy, mode, old.map(|old| old.stored.clone())));
        if let Some(write) = response.write {
            let crd = write.prepared.crd.clone();
            // The server's first status update of a new CRD can also complete its deletion.
            let is_deleted = !is_update && deletion::should_delete_during_update(&crd.object, &crd.object);
            match write.stored.filter(|_| !is_deleted) {
                Some(stored) => self.establish_crd(crd, stored, is_established, pipeline.capabilities),
                None => self.get_crds_in_group_mut(&crd.group).retain(|installed| installed.crd.name() != crd.name()),
            }
        }
        response.verdict
    }

    /// Installs `crd` with the names that no other CRD has. It becomes established only if none of them conflicts.
    fn establish_crd(
        &mut self,
        crd: Arc<Crd>,
        stored: Arc<StoredObject>,
        was_established: bool,
        capabilities: &CapabilityTracker,
    ) {
        let is_available = |name: &ReservedName| {
            let mut group = self.get_crds_in_group(&crd.group).iter();
            !group.any(|other| other.crd.name() != crd.name() && other.accepted_names.contains(name))
        };
        let (accepted_names, conflicting_names): (Vec<_>, Vec<_>) =
            crd.view().list_reserved_names().into_iter().partition(is_available);
        let is_established = was_established || (conflicting_names.is_empty() && crd.can_be_established(capabilities));
        self.install_crd(InstalledCrd { crd, stored, accepted_names: accepted_names.into(), is_established });
    }

    fn get_crds_in_group(&self, group: &str) -> &[InstalledCrd] {
        self.0.get(group).map_or(&[], Vec::as_slice)
    }

    fn get_crds_in_group_mut(&mut self, group: &Str) -> &mut Vec<InstalledCrd> {
        Arc::make_mut(&mut self.0).entry(group.clone()).or_default()
    }
}
