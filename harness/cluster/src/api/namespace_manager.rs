//! Creates and deletes namespaces on a server that has no namespace controller.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::HashMap;
use serde_json::json;
use tokio::sync::OnceCell;

use super::{Client, ObjectAddress, Persist, Poller, Resource, Verb};
use crate::Result;

/// The server creates these itself, some time after it starts.
const SYSTEM_NAMESPACES: [&str; 4] = ["default", "kube-node-lease", "kube-public", "kube-system"];
pub(crate) const BARRIER_NAMESPACE: &str = "crdmatrix-barrier";

/// Manages the namespaces on one server.
pub struct NamespaceManager {
    client: Client,
    states: RefCell<HashMap<String, Arc<OnceCell<NamespaceState>>>>,
    barrier_round: Cell<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum NamespaceState {
    Missing,
    Found,
    Created,
}

pub(crate) fn is_system_namespace(name: &str) -> bool {
    SYSTEM_NAMESPACES.contains(&name)
}

fn build_address(name: &str) -> ObjectAddress {
    Resource::for_namespaces().build_address("", name)
}

fn build_manifest(name: &str) -> serde_json::Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

impl NamespaceManager {
    /// Creates the manager. There must be only one per server.
    pub fn new(client: Client) -> Self {
        Self { client, states: RefCell::default(), barrier_round: Cell::new(0) }
    }

    /// Returns true if the namespace exists. Creates it if the client may write and `name` is valid.
    pub async fn ensure_exists(&self, name: &str) -> Result<bool> {
        let state = self.states.borrow_mut().entry(name.to_owned()).or_default().clone();
        Ok(*state.get_or_try_init(|| self.find_or_create(name)).await? != NamespaceState::Missing)
    }

    async fn find_or_create(&self, name: &str) -> Result<NamespaceState> {
        if self.client.is_read_only() {
            let is_found = self.client.read_object(&build_address(name)).await?.is_success();
            return Ok(if is_found { NamespaceState::Found } else { NamespaceState::Missing });
        }
        let manifest = build_manifest(name).to_string().into();
        let response = self.client.write_object(Verb::Create, &build_address(name), manifest, Persist::Store).await?;
        match response.code {
            201 => Ok(NamespaceState::Created),
            409 => Ok(NamespaceState::Found),
            422 => Ok(NamespaceState::Missing),
            _ => Err(response.to_unexpected_error()),
        }
    }

    /// Leaves the namespace `name` as it is on a new server. Returns true if that required a deletion.
    pub async fn delete_if_created(&self, name: &str) -> Result<bool> {
        if is_system_namespace(name) {
            return self.ensure_exists(name).await.map(|_| false);
        }
        let is_created = self.get_state(name) == Some(NamespaceState::Created);
        if is_created {
            self.delete_namespace(name).await?;
        }
        Ok(is_created)
    }

    fn get_state(&self, name: &str) -> Option<NamespaceState> {
        self.states.borrow().get(name).and_then(|state| state.get().copied())
    }

    /// Returns true if [`Self::ensure_exists`] needs no request for `name`.
    pub fn is_known(&self, name: &str) -> bool {
        self.get_state(name).is_some()
    }

    /// Records that the caller has stored the namespace `name`.
    pub fn register_namespace(&self, name: &str) {
        self.states.borrow_mut().insert(name.to_owned(), Arc::new(NamespaceState::Created.into()));
    }

    /// Removes the labels and annotations of the system namespace `name`, which cannot be deleted.
    pub async fn reset_system_namespace(&self, name: &str) -> Result<()> {
        let (address, manifest) = (build_address(name), build_manifest(name).to_string().into());
        self.client.write_object(Verb::Replace, &address, manifest, Persist::Store).await?.ensure_success()
    }

    /// Deletes the namespace regardless of its finalizers. The objects in it remain stored.
    pub async fn delete_namespace(&self, name: &str) -> Result<()> {
        self.states.borrow_mut().remove(name);
        let address = build_address(name);
        if self.client.delete_object(&address).await? {
            return Ok(());
        }
        let (finalize, manifest) = (address.to_subresource("finalize"), build_manifest(name).to_string().into());
        self.client.write_object(Verb::Replace, &finalize, manifest, Persist::Store).await?.ensure_success()?;
        self.client.force_delete_object(&address).await
    }

    /// Returns once admission plugins see every namespace change that was stored before this call.
    ///
    /// They share one cache, which receives changes in order. A Pod Security warning shows which label of a sentinel
    /// namespace is in that cache. Calls must not overlap.
    pub async fn wait_for_updates(&self) -> Result<()> {
        self.barrier_round.update(|round| round + 1);
        let version = format!("v1.{}", self.barrier_round.get());
        let mut sentinel = build_manifest(BARRIER_NAMESPACE);
        sentinel["metadata"]["labels"] =
            json!({"pod-security.kubernetes.io/warn": "baseline", "pod-security.kubernetes.io/warn-version": version});
        let (address, manifest) = (build_address(BARRIER_NAMESPACE), sentinel.to_string().into());
        self.client.write_object(Verb::Apply, &address, manifest, Persist::Store).await?.ensure_success()?;

        let spec = json!({"hostPID": true, "containers": [{"name": "probe", "image": "probe"}]});
        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "probe"}, "spec": spec}).to_string();
        let address = Resource::new("v1", "pods", true).build_address(BARRIER_NAMESPACE, "probe");
        let (poll, policy) = (Poller::new("the server to observe a namespace"), format!("\"baseline:{version}\""));
        loop {
            let response =
                self.client.write_object(Verb::Create, &address, pod.clone().into(), Persist::DryRun).await?;
            // There is no warning if the user disabled Pod Security.
            if response.warnings.is_empty() || response.warnings.iter().any(|warning| warning.contains(&policy)) {
                return Ok(());
            }
            poll.wait_for_next_attempt().await?;
        }
    }
}
