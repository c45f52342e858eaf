//! Manages the CRD lifecycle on a server that crdmatrix started: waiting until CRDs are served, and deleting them.

use serde::Deserialize;
use serde_json::json;

use super::barrier::Barrier;
use super::stored_crd::Metadata;
use super::{Client, Poller, Resource, Response, StoredCrd};
use crate::Result;

/// Manages the CRDs on one server.
pub struct CrdManager {
    client: Client,
    barrier: Barrier,
}

#[derive(Deserialize)]
struct ObjectList<T = ListItem> {
    items: Vec<T>,
}

#[derive(Deserialize)]
struct ListItem {
    metadata: Metadata,
}

impl CrdManager {
    /// Creates the manager. There must be only one per server.
    pub fn new(client: Client) -> Self {
        Self { client, barrier: Barrier::default() }
    }

    /// Returns once every CRD update that was stored before this call is served.
    pub async fn wait_for_updates(&self) -> Result<()> {
        self.barrier.wait_for_updates(&self.client).await
    }

    /// Returns every CRD on the server.
    pub async fn list_crds(&self) -> Result<Vec<StoredCrd>> {
        let response = self.client.get_path(&Resource::for_crds().build_list_path()).await?;
        Ok(response.parse_json::<ObjectList<StoredCrd>>()?.items)
    }

    /// Waits until each of `crds` is either served or permanently unservable. `crds` must include every CRD on the
    /// server whose names could conflict with theirs.
    pub async fn wait_until_reconciled(&self, crds: &mut [StoredCrd]) -> Result<()> {
        // The InvalidCABundle condition may predate an update that fixed the bundle, so force a re-evaluation.
        for crd in crds.iter_mut().filter(|crd| crd.has_invalid_ca_bundle()) {
            *crd = self.patch_established_condition(crd, "reason", "Installing").await?.parse_json()?;
        }
        let poll = Poller::new("the server to establish a CRD");
        while let Some(index) = crds.iter().position(|crd| !crd.is_reconciled(crds)) {
            poll.wait_for_next_attempt().await?;
            crds[index] = self.client.read_object(&crds[index].to_address()).await?.parse_json()?;
        }
        Ok(())
    }

    /// Returns true if a CRD stored with a deletion timestamp is deleted immediately or with its first status update.
    pub async fn is_deleted(&self, crd: &StoredCrd) -> Result<bool> {
        let poll = Poller::new("the server to process a CRD");
        while crd.metadata.deletion_timestamp.is_some() {
            let response = self.client.read_object(&crd.to_address()).await?;
            if response.code == 404 || response.parse_json::<StoredCrd>()?.status.conditions.is_some() {
                return Ok(response.code == 404);
            }
            poll.wait_for_next_attempt().await?;
        }
        Ok(false)
    }

    /// Returns true if the CRD's objects can be served. Older servers establish a CRD with an invalid `caBundle`, and
    /// then fail requests for its objects.
    pub async fn can_serve(&self, crd: &StoredCrd) -> Result<bool> {
        let Some(version) = crd.find_first_served_version().filter(|_| crd.is_established()) else {
            return Ok(false);
        };
        // `_` is not a valid object name, so no object is read or converted.
        Ok(self.client.read_object(&crd.to_resource(version).build_address("default", "_")).await?.code != 500)
    }

    /// Backdates the Established condition to avoid the 2 s delay that the server adds to creates for a new CRD.
    pub async fn skip_create_delay(&self, crd: &StoredCrd) -> Result<()> {
        if crd.is_established() {
            self.patch_established_condition(crd, "lastTransitionTime", "2000-01-01T00:00:00Z").await?;
            self.wait_for_updates().await?;
        }
        Ok(())
    }

    /// Sets `field` of the CRD's Established condition to `value`.
    async fn patch_established_condition(&self, crd: &StoredCrd, field: &str, value: &str) -> Result<Response> {
        let mut conditions: Vec<_> = crd.status.conditions.iter().flatten().map(|condition| json!(condition)).collect();
        conditions
            .iter_mut()
            .filter(|condition| condition["type"] == "Established")
            .for_each(|condition| condition[field] = json!(value));
        let path = format!("{}/status", crd.to_address().to_path());
        self.client.apply_merge_patch(&path, &json!({"status": {"conditions": conditions}})).await
    }

    /// Deletes `crds` and their objects, removing anything that would block deletion, and waits for completion.
    pub async fn delete_crds(&self, crds: &[StoredCrd], has_objects: bool) -> Result<()> {
        // Delete a CRD that lost a name conflict before the winner; otherwise it would become established.
        for crd in crds.iter().filter(|crd| !crd.is_established()) {
            self.delete_crd(crd, false).await?;
        }
        for crd in crds.iter().filter(|crd| crd.is_established()) {
            self.delete_crd(crd, has_objects).await?;
        }
        Ok(())
    }

    async fn delete_crd(&self, crd: &StoredCrd, has_objects: bool) -> Result<()> {
        let may_block_deletion = has_objects || crd.has_webhook() || !crd.metadata.finalizers.is_empty();
        // The server deletes a CRD only after it has listed the CRD's objects.
        if may_block_deletion || (crd.is_established() && !self.can_serve(crd).await?) {
            self.remove_deletion_blockers(crd).await?;
            self.wait_for_updates().await?;
        }
        if has_objects {
            self.remove_object_finalizers(crd).await?;
        }
        let address = crd.to_address();
        if !self.client.delete_object(&address).await? {
            let poll = Poller::new(format!("the server to delete {}", crd.name()));
            while self.client.read_object(&address).await?.code != 404 {
                poll.wait_for_next_attempt().await?;
            }
        }
        Ok(())
    }

    /// Removes the CRD's finalizers, its conversion webhook, and any rule that could reject an update to its objects.
    async fn remove_deletion_blockers(&self, crd: &StoredCrd) -> Result<()> {
        let schema = json!({"openAPIV3Schema": {"type": "object"}});
        let versions = crd.spec.versions.iter();
        let versions = versions
            .map(|version| json!({"name": version.name, "served": true, "storage": version.storage, "schema": schema}));
        let patch = json!({
            "metadata": {"finalizers": null},
            "spec": {"conversion": {"strategy": "None", "webhook": null}, "versions": versions.collect::<Vec<_>>()},
        });
        self.client.apply_merge_patch(&crd.to_address().to_path(), &patch).await.map(drop)
    }

    async fn remove_object_finalizers(&self, crd: &StoredCrd) -> Result<()> {
        let resource = crd.to_resource(crd.get_storage_version());
        let list: ObjectList = self.client.get_path(&resource.build_list_path()).await?.parse_json()?;
        for ListItem { metadata } in list.items.iter().filter(|object| !object.metadata.finalizers.is_empty()) {
            let path = resource.build_address(&metadata.namespace, &metadata.name).to_path();
            // Older servers may have stored labels and annotations that they reject in any later write.
            let patch = json!({"metadata": {"finalizers": null, "labels": null, "annotations": null}});
            self.client.apply_merge_patch(&path, &patch).await?;
        }
        Ok(())
    }
}
