//! The API client. It retries a request only if the retry cannot change the response.

use std::time::Duration;

use bytes::Bytes;
use crdmatrix_core::{GoVersion, Value, Version};
use crdmatrix_validator::User;
use http::Method;
use http_body_util::BodyExt;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIResource, APIResourceList};

use super::{ObjectAddress, Poller, REQUEST_TIMEOUT, Resource, Response, route};
use crate::version_request::parse_version;
use crate::{Error, Result};

const JSON: &str = "application/json";
const CONNECTION_CLOSED_MESSAGE: &str = "connection closed before message completed";
const PANIC_MESSAGE: &str = "the server panics, and drops the connection, on this request";
/// With exponential backoff, the last attempt starts about 13 s after the first.
const MAX_ATTEMPTS: u32 = 9;
const INITIAL_BACKOFF: Duration = Duration::from_millis(50);
/// After this many attempts with an unknown outcome, the connection failure is treated as permanent.
const MAX_INDETERMINATE_ATTEMPTS: u32 = 4;

/// How a manifest is sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    /// PATCH, as `kubectl apply --server-side --force-conflicts` does.
    Apply,
    /// POST, as client libraries do.
    Create,
    /// PUT, as client libraries do.
    Replace,
}

/// Whether a write is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Persist {
    Store,
    DryRun,
}

/// A connection to one API server. Clones share it.
#[derive(Clone)]
pub struct Client {
    inner: kube::Client,
    is_read_only: bool,
    impersonated_user: Option<User>,
}

struct Request<'a> {
    method: Method,
    path: &'a str,
    content_type: &'static str,
    body: Bytes,
    persist: Persist,
}

impl Client {
    /// Creates a client for the server that `config` describes.
    pub fn new(mut config: kube::Config) -> Result<Self> {
        config.default_retry = false;
        let inner = kube::Client::try_from(config).map_err(Error::with_action("create the API client"))?;
        Ok(Self { inner, is_read_only: false, impersonated_user: None })
    }

    /// Converts this client to one that sends every write as a dry run.
    pub fn into_read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    /// Returns a client that impersonates `user`, if there is one.
    pub fn with_user(&self, user: Option<User>) -> Self {
        Self { impersonated_user: user, ..self.clone() }
    }

    /// Returns true if every write is a dry run.
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// Sends the JSON `manifest`. A rejection is returned as a response, not as an error.
    pub async fn write_object(
        &self,
        verb: Verb,
        address: &ObjectAddress,
        manifest: Bytes,
        persist: Persist,
    ) -> Result<Response> {
        let (method, path, content_type) = match verb {
            Verb::Apply => {
                let path = format!("{}?fieldManager=kubectl&fieldValidation=Strict&force=true", address.to_path());
                (Method::PATCH, path, "application/apply-patch+yaml")
            }
            Verb::Create => (Method::POST, format!("{}?fieldManager=crdmatrix", address.collection), JSON),
            Verb::Replace => (Method::PUT, format!("{}?fieldManager=crdmatrix", address.to_path()), JSON),
        };
        self.send_with_retries(Request { method, path: &path, content_type, body: manifest, persist }).await
    }

    /// Like [`Client::write_object`], for a manifest under validation. Some manifests make the server's handler panic,
    /// which closes the connection. If every dry run ends that way and the server is healthy, returns a 500 response.
    pub async fn submit_manifest(
        &self,
        verb: Verb,
        address: &ObjectAddress,
        manifest: Bytes,
        persist: Persist,
    ) -> Result<Response> {
        let is_connection_closed = |result: &Result<Response>| {
            result.as_ref().is_err_and(|error| error.to_string().contains(CONNECTION_CLOSED_MESSAGE))
        };
        let result = self.write_object(verb, address, manifest.clone(), persist).await;
        let is_panic = is_connection_closed(&result)
            && (persist == Persist::DryRun
                || is_connection_closed(&self.write_object(verb, address, manifest, Persist::DryRun).await))
            && self.get_version().await.is_ok();
        if is_panic {
            Ok(Response::new(address.to_path(), 500, &http::HeaderMap::new(), PANIC_MESSAGE.into()))
        } else {
            result
        }
    }

    /// Reads the object at `address`.
    pub async fn read_object(&self, address: &ObjectAddress) -> Result<Response> {
        self.get_path(&address.to_path()).await
    }

    /// Deletes the object at `address`. Returns false if it still exists, for example because of finalizers.
    pub async fn delete_object(&self, address: &ObjectAddress) -> Result<bool> {
        // By default, a Pod on a node waits for its kubelet, and a Job gets a finalizer for the garbage collector.
        let path = format!("{}?gracePeriodSeconds=0&propagationPolicy=Background", address.to_path());
        let response = self.send_with_retries(Request::new(Method::DELETE, &path, Persist::Store)).await?;
        if response.code != 404 {
            response.ensure_success()?;
        }
        Ok(self.read_object(address).await?.code == 404)
    }

    /// Deletes the object at `address`, and removes its finalizers if they prevent that.
    pub async fn force_delete_object(&self, address: &ObjectAddress) -> Result<()> {
        if self.delete_object(address).await? {
            return Ok(());
        }
        self.remove_finalizers(address).await?;
        let poll = Poller::new(format!("the server to delete {}", address.to_path()));
        while !self.delete_object(address).await? {
            poll.wait_for_next_attempt().await?;
        }
        Ok(())
    }

    /// Removes the finalizers of the object at `address`. Errors if the server rejects that.
    pub async fn remove_finalizers(&self, address: &ObjectAddress) -> Result<()> {
        let patch = serde_json::json!({"metadata": {"finalizers": null}});
        self.apply_merge_patch(&address.to_path(), &patch).await.map(drop)
    }

    /// Returns the kinds that are served under `api_version`, each with its resource.
    pub async fn discover_resources(&self, api_version: &str) -> Result<Vec<(String, Resource)>> {
        let response = self.get_path(&route::build_root_path(api_version)).await?;
        if response.code == 404 {
            return Ok(Vec::new());
        }
        let kinds =
            response.parse_json::<APIResourceList>()?.resources.into_iter().filter(|kind| !kind.name.contains('/'));
        let to_entry = |kind: APIResource| {
            let mut resource = Resource::new(api_version, &kind.name, kind.namespaced);
            resource.is_deletable = kind.verbs.iter().any(|verb| verb == "delete");
            (kind.kind, resource)
        };
        Ok(kinds.map(to_entry).collect())
    }

    /// Waits until `/readyz` succeeds. CRDs can be sent about one second earlier.
    pub async fn wait_until_ready(&self) -> Result<()> {
        let poll = Poller::new("the server to be ready");
        while !self.get_path("/readyz").await?.is_success() {
            poll.wait_for_next_attempt().await?;
        }
        Ok(())
    }

    /// Requests the server's version, without retries.
    pub(crate) async fn get_version(&self) -> Result<(Version, Option<GoVersion>)> {
        let info: Value =
            self.send_once(&Request::new(Method::GET, "/version", Persist::DryRun)).await?.parse_json()?;
        let go_version = GoVersion::from_runtime_version(info.get_str("goVersion"));
        Ok((parse_version(info.get_str("gitVersion"))?, go_version))
    }

    /// Sends a GET request for `path`.
    pub async fn get_path(&self, path: &str) -> Result<Response> {
        self.send_with_retries(Request::new(Method::GET, path, Persist::DryRun)).await
    }

    /// Applies a JSON merge patch. Errors unless the response is successful.
    pub(super) async fn apply_merge_patch(&self, path: &str, patch: &serde_json::Value) -> Result<Response> {
        let (content_type, body) = ("application/merge-patch+json", patch.to_string().into());
        let request = Request { content_type, body, ..Request::new(Method::PATCH, path, Persist::Store) };
        let response = self.send_with_retries(request).await?;
        response.ensure_success().map(|()| response)
    }

    async fn send_with_retries(&self, request: Request<'_>) -> Result<Response> {
        // Never retry a write that may have been stored: the retry would be an update, with a different verdict.
        let is_idempotent = request.persist == Persist::DryRun || self.is_read_only;
        let mut attempt = 1;
        loop {
            let can_retry = is_idempotent && attempt < MAX_INDETERMINATE_ATTEMPTS;
            match self.send_once(&request).await {
                Ok(response)
                    if response.is_busy() && attempt < MAX_ATTEMPTS || response.is_indeterminate() && can_retry => {}
                Ok(response) if response.is_busy() || response.is_indeterminate() || response.is_unauthorized() => {
                    return Err(response.to_unexpected_error());
                }
                Err(Error::Failed { .. }) if can_retry => {}
                result => return result,
            }
            tokio::time::sleep(INITIAL_BACKOFF * (1 << (attempt - 1))).await;
            attempt += 1;
        }
    }

    async fn send_once(&self, request: &Request<'_>) -> Result<Response> {
        let mut uri = request.path.to_owned();
        if request.method != Method::GET && (request.persist == Persist::DryRun || self.is_read_only) {
            uri += if uri.contains('?') { "&dryRun=All" } else { "?dryRun=All" };
        }
        let label = format!("{} {}", request.method, request.path.split('?').next().unwrap_or_default());
        let exchange = async {
            let mut builder = http::Request::builder();
            if let Some(user) = &self.impersonated_user {
                builder = builder.header("Impersonate-User", user.name());
                builder = user.groups().fold(builder, |builder, group| builder.header("Impersonate-Group", group));
            }
            let http_request = builder
                .method(&request.method)
                .uri(uri)
                .header(http::header::ACCEPT, JSON)
                .header(http::header::CONTENT_TYPE, request.content_type)
                .body(request.body.clone().into())
                .map_err(kube::Error::HttpError)?;
            let (head, body) = self.inner.send(http_request).await?.into_parts();
            Ok::<_, kube::Error>((head, body.collect().await?.to_bytes()))
        };
        match tokio::time::timeout(REQUEST_TIMEOUT, exchange).await {
            Ok(Ok((head, body))) => {
                tracing::debug!(request = label, code = head.status.as_u16(), "received response");
                Ok(Response::new(label, head.status.as_u16(), &head.headers, body))
            }
            Ok(Err(error)) => Err(Error::with_action(format!("get a response to {label}"))(error)),
            Err(_) => Err(Error::Timeout {
                description: format!("a response to {label}"),
                seconds: REQUEST_TIMEOUT.as_secs(),
            }),
        }
    }
}

impl<'a> Request<'a> {
    fn new(method: Method, path: &'a str, persist: Persist) -> Self {
        Self { method, path, content_type: JSON, body: Bytes::new(), persist }
    }
}
