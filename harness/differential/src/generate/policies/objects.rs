//! The objects that are sent under policies.

use serde_json::{Value as Json, json};

use super::policy::Target;
use crate::case::GROUP;
use crate::generate::SeededRng;

/// A case defines the first two.
pub(super) const NAMESPACES: [&str; 3] = ["hunt", "hunt-other", "hunt-undefined"];

/// The kinds that policies match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TargetKind {
    ConfigMap,
    Secret,
    Pod,
    Deployment,
    Claim,
    ClusterRole,
    Namespace,
    Widget,
}

impl TargetKind {
    pub(super) fn choose_built_in(rng: &mut SeededRng) -> Self {
        match rng.sample_index(24) {
            0..7 => Self::ConfigMap,
            7..15 => Self::Pod,
            15..19 => Self::Deployment,
            _ => rng.choose_value([Self::Secret, Self::Claim, Self::ClusterRole, Self::Namespace]),
        }
    }

    /// Returns the API group, the kind and the plural.
    pub(super) fn get_names(self) -> [&'static str; 3] {
        match self {
            Self::ConfigMap => ["", "ConfigMap", "configmaps"],
            Self::Secret => ["", "Secret", "secrets"],
            Self::Pod => ["", "Pod", "pods"],
            Self::Deployment => ["apps", "Deployment", "deployments"],
            Self::Claim => ["", "PersistentVolumeClaim", "persistentvolumeclaims"],
            Self::ClusterRole => ["rbac.authorization.k8s.io", "ClusterRole", "clusterroles"],
            Self::Namespace => ["", "Namespace", "namespaces"],
            Self::Widget => [GROUP, "Widget", "widgets"],
        }
    }
}

pub(super) fn create_widget_crd() -> Json {
    let item = json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "a": {"type": "string"}}});
    let properties = json!({
        "size": {"type": "integer", "maximum": 5},
        "ratio": {"type": "number"},
        "tier": {"type": "string", "default": "a"},
        "tags": {"type": "array", "items": {"type": "string"}},
        "items": {"type": "array", "items": item, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
        "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
    });
    let root = json!({"type": "object", "properties": {"spec": {"type": "object", "properties": properties}}});
    let versions = ["v1", "v2"].map(
        |name| json!({"name": name, "served": true, "storage": name == "v1", "schema": {"openAPIV3Schema": root}}),
    );
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("widgets.{GROUP}")},
        "spec": {"group": GROUP, "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"}, "versions": versions},
    })
}

/// Generates an object that the policies of `target` select.
pub(super) fn generate_object(rng: &mut SeededRng, target: &Target, name: &str, namespace: &str) -> Json {
    let [group, kind, _] = target.kind.get_names();
    let version = if target.kind == TargetKind::Widget { rng.choose_word("v1 v1 v1 v2") } else { "v1".into() };
    let mut object = generate_contents(rng, target);
    object["apiVersion"] = json!(if group.is_empty() { version } else { format!("{group}/{version}") });
    object["kind"] = json!(kind);
    object["metadata"] = rng.choose_json(&json!([{}, {}, {"annotations": {"a": "1"}}, {"labels": {"tier": "a"}}]));
    object["metadata"]["name"] = json!(name);
    object["metadata"]["labels"]["policy"] = json!(target.name);
    if !matches!(target.kind, TargetKind::ClusterRole | TargetKind::Namespace) {
        object["metadata"]["namespace"] = json!(namespace);
    }
    object
}

/// Generates another version of `previous`. One without the label is selected through `oldObject`.
pub(super) fn generate_update(rng: &mut SeededRng, target: &Target, previous: &Json) -> Json {
    let [name, namespace] = ["name", "namespace"].map(|field| previous["metadata"][field].as_str().unwrap_or_default());
    let mut update = generate_object(rng, target, name, namespace);
    // Most fields of these specs are immutable.
    if matches!(target.kind, TargetKind::Pod | TargetKind::Claim) && rng.sample_bool(85) {
        update["spec"] = previous["spec"].clone();
    }
    if rng.sample_bool(15) {
        update["metadata"]["labels"] = json!({"tier": "b"});
    }
    // The error for an immutable spec prints Go's internal form of a quantity, which is predicted only if canonical.
    serde_json::from_str(&update.to_string().replace("0.25", "250m").replace("2000m", "2")).unwrap_or(update)
}

fn generate_contents(rng: &mut SeededRng, target: &Target) -> Json {
    let choose_data =
        |rng: &mut SeededRng| rng.choose_json(&json!([null, {}, {"a": "1"}, {"a": "a", "b": "a-b"}, {"b": "500m"}]));
    match target.kind {
        // With these lengths, `COSTLY_CONDITION` is within a few units of the limit for one expression.
        TargetKind::ConfigMap if target.is_costly => {
            json!({"data": {"a": "1", "long": "a".repeat(9990), "padding": "a".repeat(rng.sample_range(19_780..=19_900))}})
        }
        TargetKind::ConfigMap => json!({"data": choose_data(rng)}),
        TargetKind::Secret => json!({"stringData": choose_data(rng)}),
        TargetKind::Pod => json!({"spec": generate_pod_spec(rng)}),
        TargetKind::Deployment => json!({"spec": {
            "replicas": rng.choose_json(&json!([null, 0, 1, 3])),
            "selector": {"matchLabels": {"app": "a"}},
            "template": {"metadata": {"labels": {"app": "a"}}, "spec": generate_pod_spec(rng)},
        }}),
        TargetKind::Claim => {
            let requests = json!({"storage": rng.choose_word("1 2000m 3 1Gi")});
            json!({"spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": requests}}})
        }
        TargetKind::ClusterRole => {
            let rule = json!({"apiGroups": [""], "resources": ["pods"], "verbs": [rng.choose_word("get *")]});
            json!({"rules": rng.choose_json(&json!([null, [], [rule]]))})
        }
        TargetKind::Namespace => json!({}),
        TargetKind::Widget => json!({"spec": rng.choose_json(&json!([
            {}, {"size": 1, "ratio": 2}, {"size": 6}, {"size": 3, "ratio": 0.5, "tier": "b"}, {"tags": ["a", "1"]},
            {"items": [{"name": "a"}], "tags": []}, {"free": {"a": null, "b": [1, "a"]}},
        ]))}),
    }
}

fn generate_pod_spec(rng: &mut SeededRng) -> Json {
    let mut spec = rng.choose_json(&json!([
        {}, {}, {}, {}, {}, {"hostNetwork": true}, {"hostPID": true}, {"hostUsers": false}, {"os": {"name": "linux"}},
        {"volumes": [{"name": "a", "hostPath": {"path": "/a"}}]}, {"volumes": [{"name": "a"}, {"name": "b", "nfs": {"server": "a", "path": "/a"}}]},
        {"tolerations": [{"operator": "Exists"}]},
    ]));
    spec["containers"] =
        (0..rng.sample_range(1..=2)).map(|number| generate_container(rng, &format!("c{number}"))).collect();
    if rng.sample_bool(20) {
        spec["initContainers"] = json!([generate_container(rng, "init")]);
        spec["initContainers"][0]["restartPolicy"] = rng.choose_json(&json!([null, "Always"]));
    }
    let contexts = json!([
        {}, {}, {"sysctls": [{"name": "net.ipv4.tcp_rmem", "value": "1"}]},
        {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
    ]);
    spec["securityContext"] = generate_security_context(rng, &contexts);
    spec
}

fn generate_container(rng: &mut SeededRng, name: &str) -> Json {
    let mut container = rng.choose_json(&json!([
        {}, {}, {}, {}, {"args": ["a", "1"]}, {"ports": [{"containerPort": 80}]}, {"ports": [{"containerPort": 81, "hostPort": 81}]},
        {"readinessProbe": {"tcpSocket": {"host": "a", "port": 80}}},
    ]));
    let contexts = json!([
        {}, {}, {}, {"privileged": true}, {"capabilities": {"add": ["NET_RAW", "CHOWN"]}}, {"procMount": "Unmasked"},
        {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}},
        {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"], "add": ["NET_BIND_SERVICE"]}},
    ]);
    container["name"] = json!(name);
    container["image"] = json!(rng.choose_word("a a:1"));
    container["securityContext"] = generate_security_context(rng, &contexts);
    container["resources"] = rng.choose_json(&json!([
        {}, {}, {"limits": {"cpu": "1"}}, {"limits": {"cpu": "1500m"}, "requests": {"cpu": "0.25"}},
        {"requests": {"cpu": "50m", "memory": "1"}}, {"limits": {"cpu": "0", "memory": "2"}},
    ]));
    container
}

/// Returns one of `contexts`, perhaps with a field that both Pods and containers have.
fn generate_security_context(rng: &mut SeededRng, contexts: &Json) -> Json {
    let mut context = rng.choose_json(contexts);
    let shared_fields = json!([
        ["runAsNonRoot", true], ["runAsNonRoot", false], ["runAsUser", 0], ["seccompProfile", {"type": "RuntimeDefault"}],
        ["seccompProfile", {"type": "Unconfined"}], ["seLinuxOptions", {"type": "container_engine_t"}],
        ["appArmorProfile", {"type": "Unconfined"}],
    ]);
    for field in rng.generate_vec(0..=1, |rng| rng.choose_json(&shared_fields)) {
        context[field[0].as_str().unwrap_or_default()] = field[1].clone();
    }
    context
}
