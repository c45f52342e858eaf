//! Detects when policies see a change to their params.
//!
//! The cache of one kind receives changes in order, so it is current once it shows the last one. A sentinel policy
//! reports the cached `resourceVersion` of the param that the probe names. Unlike a change of policy, this does not
//! wait for a reload.

use std::collections::BTreeMap;

use crdmatrix_core::{GroupKind, GroupVersionKind, ObjectKey, ObjectView, Str, Value};
use crdmatrix_validator::admission_kinds::{MUTATING_BINDING, MUTATING_POLICY, VALIDATING_BINDING, VALIDATING_POLICY};
use crdmatrix_validator::is_built_in_group;
use foldhash::HashMap;
use serde_json::json;

use super::sentinel::{SENTINEL_NAME, apply_object, apply_policy, build_address, build_probe, probe_until};
use crate::Result;
use crate::api::{Client, Resource, Response};

/// The plugin that a policy belongs to. Each starts and stops its own caches of params.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum PolicyPlugin {
    Validating,
    Mutating,
}

impl PolicyPlugin {
    /// Returns the plugin of the policy or binding kind `kind`.
    pub(super) fn from_kind(kind: GroupKind) -> Option<Self> {
        [Self::Validating, Self::Mutating].into_iter().find(|plugin| plugin.get_kinds().contains(&kind))
    }

    /// Returns the kinds of the policies and of the bindings.
    fn get_kinds(self) -> [GroupKind<'static>; 2] {
        match self {
            Self::Validating => [VALIDATING_POLICY, VALIDATING_BINDING],
            Self::Mutating => [MUTATING_POLICY, MUTATING_BINDING],
        }
    }
}

/// The API group and the kind.
type KindKey = [Str; 2];

#[derive(Default)]
pub(super) struct ParamSentinels {
    /// Keyed by plugin, API version and kind.
    sentinels: BTreeMap<(PolicyPlugin, String, Str), ParamSentinel>,
    created_count: usize,
    /// The object of each kind that was written or deleted last, unless a sentinel has shown that change.
    last_changes: HashMap<KindKey, (ObjectKey, Resource)>,
}

struct ParamSentinel {
    name: String,
    plugin: PolicyPlugin,
    kind: KindKey,
    /// The namespace of each binding. The first is empty, and selects cluster-scoped params.
    namespaces: Vec<Str>,
    /// Whether the server has resolved the kind and filled its cache.
    is_synced: bool,
}

impl ParamSentinels {
    pub(super) fn is_watched(&self, plugin: PolicyPlugin, kind: GroupVersionKind) -> bool {
        self.sentinels.contains_key(&(plugin, kind.to_api_version(), kind.kind.into()))
    }

    /// Adds a sentinel for `kind`, which the server must serve.
    pub(super) fn watch_kind(&mut self, plugin: PolicyPlugin, kind: GroupVersionKind) {
        self.created_count += 1;
        let sentinel = ParamSentinel {
            name: format!("{SENTINEL_NAME}-{}", self.created_count),
            plugin,
            kind: [kind.group.into(), kind.kind.into()],
            namespaces: Vec::new(),
            is_synced: false,
        };
        self.sentinels.insert((plugin, kind.to_api_version(), kind.kind.into()), sentinel);
    }

    pub(super) fn record_change(&mut self, key: &ObjectKey, resource: &Resource) {
        self.last_changes.insert([key.group.clone(), key.kind.clone()], (key.clone(), resource.clone()));
    }

    /// Stores the policies and bindings that [`Self::wait_for_changes`] needs. Returns the plugins that lacked any.
    pub(super) async fn apply_missing(&mut self, client: &Client) -> Result<Vec<PolicyPlugin>> {
        let mut changed_plugins = Vec::new();
        for ((plugin, api_version, _), sentinel) in &mut self.sentinels {
            let binding_count = sentinel.namespaces.len();
            if binding_count == 0 {
                sentinel.apply_policy(client, api_version).await?;
                sentinel.bind_namespace(client, &Str::default()).await?;
            }
            if let Some((key, _)) = self.last_changes.get(&sentinel.kind) {
                sentinel.bind_namespace(client, &key.namespace).await?;
            }
            changed_plugins.extend((sentinel.namespaces.len() > binding_count).then_some(*plugin));
        }
        Ok(changed_plugins)
    }

    /// Returns once the cache of each watched kind is current. The sentinels must be in force.
    pub(super) async fn wait_for_changes(&mut self, client: &Client) -> Result<()> {
        for sentinel in self.sentinels.values_mut() {
            match self.last_changes.get(&sentinel.kind) {
                Some((key, resource)) => {
                    let response = client.read_object(&resource.build_address(&key.namespace, &key.name)).await?;
                    let stored: Value = response.parse_json().unwrap_or_default();
                    let version = ObjectView(&stored).metadata().get_str("resourceVersion");
                    sentinel.wait_for_param(client, &key.namespace, &key.name, version).await?;
                }
                None if !sentinel.is_synced => sentinel.wait_for_param(client, "", "", "").await?,
                None => {}
            }
            sentinel.is_synced = true;
        }
        for sentinel in self.sentinels.values() {
            self.last_changes.remove(&sentinel.kind);
        }
        Ok(())
    }

    /// Deletes the sentinels of custom kinds, whose CRDs are about to be deleted. Returns their plugins.
    ///
    /// Those of built-in kinds remain. A plugin stops such a cache once none of its policies uses it, and the server
    /// never restarts it, even for the other plugin.
    pub(super) async fn delete_custom(&mut self, client: &Client) -> Result<Vec<PolicyPlugin>> {
        let is_custom = |_: &_, sentinel: &mut ParamSentinel| !is_built_in_group(&sentinel.kind[0]);
        let deleted: Vec<_> = self.sentinels.extract_if(.., is_custom).map(|(_, sentinel)| sentinel).collect();
        for sentinel in &deleted {
            let [policy_kind, binding_kind] = sentinel.plugin.get_kinds();
            client.delete_object(&build_address(policy_kind, &sentinel.name)).await?;
            for index in 0..sentinel.namespaces.len() {
                client.delete_object(&build_address(binding_kind, &format!("{}-{index}", sentinel.name))).await?;
            }
        }
        Ok(deleted.iter().map(|sentinel| sentinel.plugin).collect())
    }
}

impl ParamSentinel {
    /// A validating policy reports the version in a warning, and a mutating policy in the probe.
    async fn apply_policy(&self, client: &Client, api_version: &str) -> Result<()> {
        let version = "string(params.metadata.resourceVersion)";
        let mut spec = match self.plugin {
            PolicyPlugin::Validating => json!({"validations": [{"expression": "false", "messageExpression": version}]}),
            PolicyPlugin::Mutating => {
                let patch =
                    json!({"expression": format!("[JSONPatch{{op: 'add', path: '/data/version', value: {version}}}]")});
                json!({"mutations": [{"patchType": "JSONPatch", "jsonPatch": patch}], "reinvocationPolicy": "Never"})
            }
        };
        let condition = "params.metadata.?namespace.orValue('') + '/' + params.metadata.name == object.data.param";
        spec["matchConditions"] = json!([{"name": "is-named", "expression": condition}]);
        spec["paramKind"] = json!({"apiVersion": api_version, "kind": self.kind[1].as_str()});
        apply_policy(client, self.plugin.get_kinds()[0], &self.name, spec).await
    }

    /// Binds the policy to all params in `namespace`, unless it is bound already.
    async fn bind_namespace(&mut self, client: &Client, namespace: &Str) -> Result<()> {
        if self.namespaces.contains(namespace) {
            return Ok(());
        }
        // A reference by name would fall back to storage if the cache lacks the param.
        let param_ref = json!({"namespace": namespace.as_str(), "selector": {}, "parameterNotFoundAction": "Allow"});
        let mut spec = json!({"policyName": self.name, "paramRef": param_ref});
        if self.plugin == PolicyPlugin::Validating {
            spec["validationActions"] = json!(["Warn"]);
        }
        let name = format!("{}-{}", self.name, self.namespaces.len());
        apply_object(client, self.plugin.get_kinds()[1], &name, spec).await?;
        self.namespaces.push(namespace.clone());
        Ok(())
    }

    /// Returns once the cached param has the `resourceVersion` `version`, or is absent if that is empty.
    async fn wait_for_param(&self, client: &Client, namespace: &str, name: &str, version: &str) -> Result<()> {
        let mut probe = build_probe(&self.name);
        probe["data"] = json!({"param": format!("{namespace}/{name}")});
        let is_current = |response: &Response| {
            // The probe is denied until the server has resolved the kind.
            let Ok(stored) = response.parse_json::<Value>() else { return false };
            let warned_version = response.warnings.iter().find_map(|warning| Some(warning.rsplit_once(": ")?.1));
            warned_version.unwrap_or(stored.get_field("data").get_str("version")) == version
        };
        probe_until(client, "configmaps", &probe, "the params of a policy to be in force", is_current).await
    }
}
