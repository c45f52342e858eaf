//! Sends a single manifest the way kubectl or a client library would.

use std::cell::RefCell;
use std::sync::Arc;

use crdmatrix_core::go::json;
use crdmatrix_core::{ObjectView, Value};
use crdmatrix_engine::plan::with_metadata;
use crdmatrix_validator::{Manifest, Mode, User, Verdict};
use foldhash::HashMap;
use serde::Deserialize;
use tokio::sync::{Mutex, OnceCell};

use super::admission::AdmissionState;
use super::verdict;
use crate::Result;
use crate::api::{Client, CrdManager, NamespaceManager, ObjectAddress, Persist, Resource, Response, Verb};

/// The maximum number of attempts for a replace that conflicts with the server's own controllers.
const MAX_REPLACE_ATTEMPTS: usize = 20;

/// A dry run is not subject to etcd's 1.5 MiB limit, so an object larger than this many bytes is also stored.
const MAX_DRY_RUN_SIZE: usize = 1 << 20;

/// A client for one server, with cached discovery and namespace state.
pub(super) struct ApiSession {
    pub client: Client,
    pub crds: CrdManager,
    pub namespaces: NamespaceManager,
    pub admission: Mutex<AdmissionState>,
    /// The user who sends manifests, unless that is the administrator.
    user: RefCell<Option<User>>,
    ready: OnceCell<()>,
    /// Discovery results, keyed by API version.
    built_in_kinds: RefCell<HashMap<String, Arc<OnceCell<ServedKinds>>>>,
}

type ServedKinds = Vec<(String, Resource)>;

/// A manifest and the resource that it is written to.
pub(super) struct WriteRequest<'a> {
    pub object: &'a Value,
    pub resource: &'a Resource,
    pub mode: Mode,
    /// Whether the object may already exist on the server. Only used with [`Mode::Create`].
    pub may_exist: bool,
}

#[derive(Deserialize)]
struct CurrentObject {
    metadata: CurrentMetadata,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CurrentMetadata {
    resource_version: String,
}

fn parse_resource_version(response: &Response) -> Option<String> {
    response.parse_json::<CurrentObject>().ok().map(|current| current.metadata.resource_version)
}

impl ApiSession {
    pub fn new(client: Client) -> Self {
        let (crds, namespaces) = (CrdManager::new(client.clone()), NamespaceManager::new(client.clone()));
        Self {
            client,
            crds,
            namespaces,
            admission: Mutex::default(),
            user: RefCell::default(),
            ready: OnceCell::new(),
            built_in_kinds: RefCell::default(),
        }
    }

    pub fn set_user(&self, user: Option<&User>) {
        self.user.replace(user.cloned());
    }

    /// Waits until the server can handle built-in kinds.
    pub async fn wait_until_ready(&self) -> Result<()> {
        self.ready.get_or_try_init(|| self.client.wait_until_ready()).await.map(drop)
    }

    /// Sends a dry run, unless `must_store` is set or only a real write gives the verdict. Returns the response and
    /// whether the object was stored.
    pub async fn send_and_store_if_needed(
        &self,
        request: &WriteRequest<'_>,
        must_store: bool,
    ) -> Result<(Response, bool)> {
        // Only the storage layer rejects a new object that has a resourceVersion, and a dry run does not reach it.
        let has_resource_version = !ObjectView(request.object).metadata().get_str("resourceVersion").is_empty();
        if !must_store && !has_resource_version {
            let response = self.send_request(request, Persist::DryRun).await?;
            if !response.is_success() || response.body_size() <= MAX_DRY_RUN_SIZE {
                return Ok((response, false));
            }
        }
        let response = self.send_request(request, Persist::Store).await?;
        let is_stored = response.is_success();
        Ok((response, is_stored))
    }

    pub async fn send_request(&self, request: &WriteRequest<'_>, persist: Persist) -> Result<Response> {
        let (mut object, address) = (request.to_body(), request.to_address());
        crdmatrix_validator::set_default_service_account(&mut object);
        let client = self.client.with_user(self.user.borrow().clone());
        let write = async |verb, object: &Value| {
            client.submit_manifest(verb, &address, json::marshal(object).into(), persist).await
        };
        match request.mode {
            Mode::Apply => write(Verb::Apply, &object).await,
            Mode::Create if !request.may_exist || ObjectView(&object).name().is_empty() => {
                write(Verb::Create, &object).await
            }
            Mode::Create => {
                let read_response = self.client.read_object(&address).await?;
                // The stored object cannot be read in this API version, so it cannot be replaced.
                if read_response.code == 500 {
                    return Ok(read_response);
                }
                let (mut current_version, mut attempt) = (parse_resource_version(&read_response), 1);
                loop {
                    let response = match &current_version {
                        Some(version) => {
                            write(
                                Verb::Replace,
                                &with_metadata(&object, "resourceVersion", Some(version.as_str().into())),
                            )
                            .await?
                        }
                        None => write(Verb::Create, &object).await?,
                    };
                    if response.code != 409 {
                        return Ok(response);
                    }
                    // The manifest caused the conflict only if no other writer changed the object in the meantime.
                    let sent_version = std::mem::replace(
                        &mut current_version,
                        parse_resource_version(&self.client.read_object(&address).await?),
                    );
                    if sent_version == current_version {
                        return Ok(response);
                    } else if attempt == MAX_REPLACE_ATTEMPTS {
                        return Err(response.to_unexpected_error());
                    }
                    attempt += 1;
                }
            }
        }
    }

    /// Replaces the status of the stored object, whatever the mode of `request` is.
    pub async fn send_status(&self, request: &WriteRequest<'_>) -> Result<Response> {
        let address = request.to_address();
        let read_response = self.client.read_object(&address).await?;
        let Some(version) = parse_resource_version(&read_response) else { return Ok(read_response) };
        let body = json::marshal(&with_metadata(&request.to_body(), "resourceVersion", Some(version.into())));
        let client = self.client.with_user(self.user.borrow().clone());
        client.submit_manifest(Verb::Replace, &address.to_subresource("status"), body.into(), Persist::Store).await
    }

    /// Returns true if the object's namespace exists or none is needed. Creates the namespace if the client may write
    /// and the name is valid.
    pub async fn ensure_namespace(&self, request: &WriteRequest<'_>) -> Result<bool> {
        if !request.resource.is_namespaced {
            return Ok(true);
        }
        self.namespaces.ensure_exists(ObjectView(request.object).request_namespace()).await
    }

    /// Returns the verdict for an object that no input CRD serves, from a dry run if its kind is built in.
    pub async fn validate_without_crd(&self, object: &Value, mode: Mode) -> Result<Verdict> {
        let Some(resource) = self.discover_built_in_resource(object).await? else { return Ok(Verdict::not_served()) };
        let request = WriteRequest { object, resource: &resource, mode, may_exist: true };
        if !self.ensure_namespace(&request).await? && self.client.is_read_only() {
            return Ok(verdict::skip_for_missing_namespace(object));
        }
        let verdict = verdict::without_stored(&self.send_request(&request, Persist::DryRun).await?);
        // The stored object may depend on an existing object or on the cluster's admission webhooks.
        Ok(Verdict { stored: None, dropped: Vec::new(), ..verdict })
    }

    pub async fn discover_built_in_resource(&self, object: &Value) -> Result<Option<Resource>> {
        // Skip discovery for other groups: anything served there was installed by other files.
        if !Manifest::new(object.clone()).is_built_in() {
            return Ok(None);
        }
        if !self.client.is_read_only() {
            self.wait_until_ready().await?;
        }
        let api_version = ObjectView(object).api_version();
        let kinds = self.built_in_kinds.borrow_mut().entry(api_version.to_owned()).or_default().clone();
        let kinds = kinds.get_or_try_init(|| self.client.discover_resources(api_version)).await?;
        Ok(kinds.iter().find(|(kind, _)| kind == ObjectView(object).kind()).map(|(_, resource)| resource.clone()))
    }
}

impl WriteRequest<'_> {
    /// Returns the object with the namespace that it is sent to.
    fn to_body(&self) -> Value {
        let namespace = self.resource.is_namespaced.then(|| ObjectView(self.object).request_namespace().into());
        with_metadata(self.object, "namespace", namespace)
    }

    pub fn to_address(&self) -> ObjectAddress {
        self.resource.build_address(ObjectView(self.object).request_namespace(), ObjectView(self.object).name())
    }
}

/// Returns the verdict for a document that fails on the client side and never reaches a server.
pub(super) fn check_client_side(object: &Value, mode: Mode) -> Option<Verdict> {
    Manifest::new(object.clone()).find_client_error(mode)
}

/// Returns the CRD resource if `object` uses the served CRD API version.
pub(super) fn get_crd_resource(object: &Value) -> Option<Resource> {
    (ObjectView(object).api_version() == "apiextensions.k8s.io/v1").then(Resource::for_crds)
}
