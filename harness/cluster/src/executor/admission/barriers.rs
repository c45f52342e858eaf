//! Detects when admission plugins have seen a change.
//!
//! Each plugin reads from caches that receive the changes of one kind in order. A barrier therefore writes a sentinel
//! of that kind, and repeats a dry run in the barrier namespace until the response shows the sentinel's latest round.

use crdmatrix_core::{GroupKind, ObjectKey, Value};
use crdmatrix_validator::admission_kinds::{
    LIMIT_RANGE, MUTATING_BINDING, MUTATING_POLICY, NAMESPACE, VALIDATING_BINDING, VALIDATING_POLICY,
};
use foldhash::HashSet;
use serde_json::json;

use super::param_sentinels::{ParamSentinels, PolicyPlugin};
use super::sentinel::{SENTINEL_NAME, apply_object, apply_policy, build_probe, probe_until};
use crate::Result;
use crate::api::{BARRIER_NAMESPACE, Client, Persist, Resource, Response, Verb};
use crate::executor::api::ApiSession;

/// A cache of the server that has its own barrier.
#[derive(PartialEq, Eq, Hash)]
enum Cache {
    Namespaces,
    LimitRanges,
    Policies(PolicyPlugin),
}

/// The sentinels on one server. Calls must not overlap.
#[derive(Default)]
pub(super) struct Barriers {
    round: u64,
    has_barrier_namespace: bool,
    has_limit_range_sentinel: bool,
    stale_caches: HashSet<Cache>,
    pub(super) params: ParamSentinels,
}

impl Barriers {
    /// Records that the object `key` of `resource` was written or deleted.
    pub(super) fn record_change(&mut self, key: &ObjectKey, resource: &Resource) {
        self.params.record_change(key, resource);
        self.stale_caches.extend(match (GroupKind { group: &key.group, kind: &key.kind }) {
            NAMESPACE => Some(Cache::Namespaces),
            LIMIT_RANGE => Some(Cache::LimitRanges),
            kind => PolicyPlugin::from_kind(kind).map(Cache::Policies),
        });
    }

    /// Records that a Namespace was written or deleted.
    pub(super) fn record_namespace_change(&mut self) {
        self.stale_caches.insert(Cache::Namespaces);
    }

    /// Makes the server drop its caches of custom params, before their CRDs are deleted.
    pub(super) async fn release_custom_params(&mut self, client: &Client) -> Result<()> {
        self.stale_caches.extend(self.params.delete_custom(client).await?.into_iter().map(Cache::Policies));
        Ok(())
    }

    /// Returns once admission plugins see every recorded change. Sends no request if there is none.
    pub(super) async fn wait_for_changes(&mut self, api: &ApiSession) -> Result<()> {
        self.stale_caches.extend(self.params.apply_missing(&api.client).await?.into_iter().map(Cache::Policies));
        let stale_caches = std::mem::take(&mut self.stale_caches);
        if stale_caches.contains(&Cache::Namespaces) || !(self.has_barrier_namespace || stale_caches.is_empty()) {
            // This also creates the barrier namespace.
            api.namespaces.wait_for_updates().await?;
            self.has_barrier_namespace = true;
        }
        if stale_caches.contains(&Cache::LimitRanges) {
            self.wait_for_limit_ranges(&api.client).await?;
        }
        let has_mutating_policies = stale_caches.contains(&Cache::Policies(PolicyPlugin::Mutating));
        if has_mutating_policies || stale_caches.contains(&Cache::Policies(PolicyPlugin::Validating)) {
            self.wait_for_policies(&api.client, has_mutating_policies).await?;
        }
        self.params.wait_for_changes(&api.client).await
    }

    /// Returns once every stored policy and binding is in force, and every deleted one is not.
    async fn wait_for_policies(&mut self, client: &Client, has_mutating_policies: bool) -> Result<()> {
        self.round += 1;
        let round = self.round.to_string();
        // The policy carries the round in its message, and the binding in its selector.
        let selected = json!({"objectSelector": {"matchLabels": {"round": round}}});
        let validations = json!([{"expression": "false", "message": format!("round {round}.")}]);
        apply_policy(client, VALIDATING_POLICY, SENTINEL_NAME, json!({"validations": validations})).await?;
        let spec = json!({"policyName": SENTINEL_NAME, "validationActions": ["Warn"], "matchResources": selected});
        apply_object(client, VALIDATING_BINDING, SENTINEL_NAME, spec).await?;
        if has_mutating_policies {
            let expression = format!("Object{{data: {{'round': '{round}'}}}}");
            let mutations =
                json!([{"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": expression}}]);
            let spec = json!({"mutations": mutations, "reinvocationPolicy": "Never"});
            apply_policy(client, MUTATING_POLICY, SENTINEL_NAME, spec).await?;
            let spec = json!({"policyName": SENTINEL_NAME, "matchResources": selected});
            apply_object(client, MUTATING_BINDING, SENTINEL_NAME, spec).await?;
        }

        let mut probe = build_probe(SENTINEL_NAME);
        probe["metadata"]["labels"]["round"] = json!(round);
        let is_current = |response: &Response| {
            let Ok(stored) = response.parse_json::<Value>() else { return false };
            response.warnings.iter().any(|warning| warning.ends_with(&format!("round {round}.")))
                && (!has_mutating_policies || stored.get_field("data").get_str("round") == round)
        };
        probe_until(client, "configmaps", &probe, "admission policies to be in force", is_current).await
    }

    /// Returns once LimitRanger sees every stored change.
    async fn wait_for_limit_ranges(&mut self, client: &Client) -> Result<()> {
        // The first round proves nothing: the plugin asks storage about a namespace that is not in its cache.
        let round_count = if std::mem::replace(&mut self.has_limit_range_sentinel, true) { 1 } else { 2 };
        for _ in 0..round_count {
            self.round += 1;
            // An odd number keeps its digits in canonical form.
            let minimum = format!("{}1", self.round);
            let spec = json!({"limits": [{"type": "PersistentVolumeClaim", "min": {"storage": minimum}}]});
            let sentinel =
                json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": SENTINEL_NAME}, "spec": spec});
            let address = Resource::new("v1", "limitranges", true).build_address(BARRIER_NAMESPACE, SENTINEL_NAME);
            client
                .write_object(Verb::Apply, &address, sentinel.to_string().into(), Persist::Store)
                .await?
                .ensure_success()?;

            let spec = json!({"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1"}}});
            let probe = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "probe"}, "spec": spec});
            // The probe is accepted if the user disabled LimitRanger.
            let is_current = |response: &Response| {
                response.is_success() || response.get_message().contains(&format!(" is {minimum},"))
            };
            probe_until(client, "persistentvolumeclaims", &probe, "a LimitRange to be in force", is_current).await?;
        }
        Ok(())
    }
}
