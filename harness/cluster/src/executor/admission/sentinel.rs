//! Writes sentinel policies, and sends the probes that they match.

use std::ops::RangeInclusive;
use std::time::Duration;

use crdmatrix_core::GroupKind;
use serde_json::{Value as Json, json};

use crate::Result;
use crate::api::{BARRIER_NAMESPACE, Client, ObjectAddress, Persist, Poller, Resource, Response, Verb};

pub(super) const SENTINEL_NAME: &str = "crdmatrix-barrier";
pub(super) const POLICY_API_VERSION: &str = "admissionregistration.k8s.io/v1";

/// A server reloads policies once a second, and resolves new kinds every 30 s.
const PROBE_INTERVALS: RangeInclusive<Duration> = Duration::from_millis(25)..=Duration::from_millis(500);

/// Returns the address of the policy or binding `name`.
pub(super) fn build_address(kind: GroupKind, name: &str) -> ObjectAddress {
    let plural = format!("{}s", kind.kind.to_lowercase()).replace("policys", "policies");
    Resource::new(POLICY_API_VERSION, &plural, false).build_address("", name)
}

/// Applies the policy or binding `name`.
pub(super) async fn apply_object(client: &Client, kind: GroupKind<'_>, name: &str, spec: Json) -> Result<()> {
    let object = json!({"apiVersion": POLICY_API_VERSION, "kind": kind.kind, "metadata": {"name": name}, "spec": spec});
    client
        .write_object(Verb::Apply, &build_address(kind, name), object.to_string().into(), Persist::Store)
        .await?
        .ensure_success()
}

/// Applies a policy that matches only what [`build_probe`] returns for `name`.
pub(super) async fn apply_policy(client: &Client, kind: GroupKind<'_>, name: &str, mut spec: Json) -> Result<()> {
    spec["matchConstraints"] = json!({
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": BARRIER_NAMESPACE}},
        "objectSelector": {"matchLabels": {"sentinel": name}},
        "resourceRules": [{"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["configmaps"]}],
    });
    apply_object(client, kind, name, spec).await
}

/// Returns a ConfigMap that the sentinel policies named `policy_name` match.
pub(super) fn build_probe(policy_name: &str) -> Json {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "probe", "labels": {"sentinel": policy_name}}})
}

/// Repeats a dry run of `probe` in the barrier namespace until `is_current` accepts the response.
pub(super) async fn probe_until(
    client: &Client,
    plural: &str,
    probe: &Json,
    description: &str,
    is_current: impl Fn(&Response) -> bool,
) -> Result<()> {
    let address = Resource::new("v1", plural, true).build_address(BARRIER_NAMESPACE, "probe");
    let poll = Poller::new(description).with_intervals(PROBE_INTERVALS);
    while !is_current(&client.write_object(Verb::Create, &address, probe.to_string().into(), Persist::DryRun).await?) {
        poll.wait_for_next_attempt().await?;
    }
    Ok(())
}
