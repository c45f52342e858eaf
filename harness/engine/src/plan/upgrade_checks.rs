//! The request groups that validate old resources under a new CRD, one for each kind of later write.

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_validator::Mode;

use super::upgrade::{
    ALREADY_REJECTED_REASON, CRD_REJECTED_REASON, Precondition, UpgradeBuilder, UpgradeCheck, UpgradePhase,
};
use super::{Operation, RequestGroup, exported, needs_status_update, with_metadata};
use crate::DocumentIndex;

/// The label that is added to turn an otherwise unchanged object into an update.
const UPDATE_LABEL: &str = "crdmatrix-upgrade";

/// An old resource that is installed before the upgrade.
pub(super) struct ExistingResource {
    /// The index among the old documents.
    pub old_index: DocumentIndex,
    pub submitted: Value,
    pub stored: Value,
}

impl UpgradeBuilder<'_> {
    pub(super) fn add_create_checks(
        &mut self,
        [old_crd, new_crd]: [DocumentIndex; 2],
        resources: &[ExistingResource],
        mode: Mode,
    ) {
        let start = self.plan.get_next_index();
        let crd_index = Some(self.plan.add_crd_with_history(self.old.get_object(old_crd)));
        let installed: Vec<_> =
            resources.iter().map(|resource| self.plan.add_document(resource.submitted.clone(), crd_index)).collect();
        let upgrade = self.plan.add_document(self.new.get_object(new_crd).clone(), None);
        let (setup_requests, mut object_sequences) = (self.list_documents_since(start), Vec::new());
        for (&ExistingResource { old_index, .. }, index) in resources.iter().zip(installed) {
            self.upgrade_plan.checks.push(UpgradeCheck { index, old_index, phase: UpgradePhase::Install });
            let object = self.old.get_object(old_index).clone();
            object_sequences.push(vec![self.add_check(UpgradePhase::Create, old_index, object, [index, upgrade])]);
        }
        self.plan.groups.push(RequestGroup { mode, setup_requests, object_sequences });
    }

    pub(super) fn add_update_checks(&mut self, [old_crd, new_crd]: [DocumentIndex; 2], resources: &[ExistingResource]) {
        let (start, old_crd) = (self.plan.get_next_index(), self.old.get_object(old_crd));
        let crd_index = Some(self.plan.add_crd_with_history(old_crd));
        let mut installed = Vec::new();
        for resource in resources.iter().filter(|resource| !ObjectView(&resource.submitted).name().is_empty()) {
            let create = self.plan.add_document(resource.stored.clone(), crd_index);
            installed.push((resource, create, self.plan.add_status_update(&resource.stored, old_crd)));
        }
        let upgrade = self.plan.add_document(self.new.get_object(new_crd).clone(), None);
        for (ExistingResource { old_index, stored, .. }, create, status_update) in installed {
            self.add_check(UpgradePhase::Update, *old_index, with_update_label(stored), [create, upgrade]);
            if let Some(status_update) = status_update {
                let check = self.add_check(UpgradePhase::Status, *old_index, stored.clone(), [status_update, upgrade]);
                self.plan.operations.insert(check, Operation::UpdateStatus);
            }
        }
        self.add_setup_group(start);
    }

    /// A server cannot apply to an object that has a field manager in a version that its CRD no longer has.
    pub(super) fn add_apply_checks(&mut self, [old_crd, new_crd]: [DocumentIndex; 2], resources: &[ExistingResource]) {
        let (start, new_crd) = (self.plan.get_next_index(), self.new.get_object(new_crd));
        let is_affected = |resource: &&ExistingResource| {
            exported::has_manager_in_removed_version(self.managed_fields[resource.old_index.0].items(), new_crd)
        };
        let affected: Vec<_> = resources.iter().filter(is_affected).collect();
        let Some(first) = affected.first() else { return };
        let old_crd = exported::with_uniform_schema(self.old.get_object(old_crd), &first.submitted);
        let crd_index = Some(self.plan.add_crd_with_history(&old_crd));
        let mut installed = Vec::new();
        for resource in affected {
            installed.push((resource, self.plan.add_document(resource.stored.clone(), crd_index)));
            self.plan.add_managed_fields_update(
                &resource.stored,
                self.managed_fields[resource.old_index.0].items().to_vec(),
            );
        }
        let upgrade = self.plan.add_document(new_crd.clone(), None);
        for (ExistingResource { old_index, submitted, .. }, create) in installed {
            let check = self.add_check(UpgradePhase::Apply, *old_index, submitted.clone(), [create, upgrade]);
            self.plan.operations.insert(check, Operation::Write(Mode::Apply));
        }
        self.add_setup_group(start);
    }

    /// Adds a group that sends the documents from `start` on, in order.
    fn add_setup_group(&mut self, start: DocumentIndex) {
        let setup_requests = self.list_documents_since(start);
        self.plan.groups.push(RequestGroup { mode: Mode::Create, setup_requests, object_sequences: Vec::new() });
    }

    /// Adds `object` as a check of the old document `old_index`, which the setup request `installed` has sent.
    fn add_check(
        &mut self,
        phase: UpgradePhase,
        old_index: DocumentIndex,
        object: Value,
        [installed, upgrade]: [DocumentIndex; 2],
    ) -> DocumentIndex {
        let index = self.plan.add_document(object, Some(upgrade));
        self.upgrade_plan.checks.push(UpgradeCheck { index, old_index, phase });
        for (prerequisite, reason) in [(upgrade, CRD_REJECTED_REASON), (installed, ALREADY_REJECTED_REASON)] {
            self.upgrade_plan.preconditions.push(Precondition { document: index, prerequisite, reason });
        }
        index
    }
}

/// Returns the object as a controller would read it: defaulted and pruned according to the old schema.
pub(super) fn build_stored_object(submitted: &Value, stored: Option<&Value>, crd: &Value) -> Value {
    let mut object = stored.unwrap_or(submitted).clone();
    if let Some(root) = object.as_map_mut() {
        for key in ["apiVersion", "kind", "metadata"] {
            root.insert(key, submitted.get_field(key).clone());
        }
        // With a status subresource, the create that `stored` comes from has discarded it.
        if needs_status_update(submitted, crd) {
            root.insert("status", submitted.get_field("status").clone());
        }
    }
    object
}

fn with_update_label(object: &Value) -> Value {
    let mut labels = ObjectView(object).metadata().get_field("labels").as_map().cloned().unwrap_or_default();
    labels.insert(UPDATE_LABEL, "true");
    with_metadata(object, "labels", Some(Value::Map(labels)))
}
