//! Composes a case. A server visits policies in random order, so each one selects its own objects by a label.

use serde_json::{Value as Json, json};

use super::objects::{self, NAMESPACES, TargetKind};
use super::policy::{self, Target};
use crate::case::Case;
use crate::generate::{GeneratorContext, SeededRng};

/// Each change of policies takes a second on a server, so a case has many, and many objects for each.
const TARGET_COUNT: usize = 24;
const OBJECT_COUNT: usize = 400;

/// Generates the configuration, followed by the objects that are sent under it.
pub fn generate_policies_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    // Custom resources are sent apart from built-in objects, so a case with both would install its policies twice.
    let has_custom_resources = rng.sample_bool(15);
    let mut documents = Vec::from_iter(has_custom_resources.then(objects::create_widget_crd));
    documents.extend(policy::create_params());
    documents.extend(NAMESPACES[..2].iter().map(|name| generate_namespace(rng, name)));
    documents.extend(rng.sample_bool(60).then(|| generate_limit_range(rng)));

    let mut targets = Vec::new();
    for number in 0..TARGET_COUNT {
        let kind = if has_custom_resources { TargetKind::Widget } else { TargetKind::choose_built_in(rng) };
        let is_costly = kind == TargetKind::ConfigMap && rng.sample_bool(30);
        let target = Target { name: format!("p{number}"), kind, is_costly };
        let is_mutated = !is_costly && rng.sample_bool(35);
        if is_mutated {
            documents.extend(policy::generate_mutating_policy(rng, &target));
        }
        if !is_mutated || rng.sample_bool(40) {
            documents.extend(policy::generate_validating_policy(rng, &target));
        }
        targets.push(target);
    }

    let end = documents.len() + OBJECT_COUNT;
    while documents.len() < end {
        let target = &targets[rng.sample_index(TARGET_COUNT)];
        let (name, namespace) = (format!("r{}", documents.len()), NAMESPACES[rng.choose_value([0, 0, 0, 1, 2])]);
        let mut object = objects::generate_object(rng, target, &name, namespace);
        for _ in 0..rng.choose_value([0, 0, 0, 0, 1, 1, 2]) {
            let update = objects::generate_update(rng, target, &object);
            documents.push(std::mem::replace(&mut object, update));
        }
        documents.push(object);
    }
    Case { should_compare_messages: true, ..Case::new(rng.choose_mode(), documents) }
}

fn generate_namespace(rng: &mut SeededRng, name: &str) -> Json {
    let mut labels = json!({"tier": rng.choose_word("a b")});
    for mode in rng.generate_vec(0..=2, |rng| rng.choose_word("enforce warn")) {
        let key = format!("pod-security.kubernetes.io/{mode}");
        labels[&key] = json!(rng.choose_word("privileged baseline baseline restricted"));
        labels[key + "-version"] =
            json!(rng.choose_word("latest latest v1.7 v1.18 v1.22 v1.24 v1.31 v1.34 v1.35 v1.99"));
    }
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels, "annotations": {"a": "1"}}})
}

/// Each limit has one resource, since the errors for several are in random order.
fn generate_limit_range(rng: &mut SeededRng) -> Json {
    let mut limits = Vec::new();
    let container_resource = rng.choose_word("cpu memory");
    for (limit_type, resource, bounds) in [
        ("Container", container_resource.as_str(), "min max default defaultRequest maxLimitRequestRatio"),
        ("Pod", "cpu", "min max maxLimitRequestRatio"),
        ("PersistentVolumeClaim", "storage", "min max"),
    ] {
        let mut limit = json!({"type": limit_type});
        for bound in rng.generate_vec(1..=3, |rng| rng.choose_word(bounds)) {
            let quantities = match bound.as_str() {
                "min" => "100m 0.25",
                "defaultRequest" => "0.25 500m",
                "default" => "500m 1",
                "max" => "1500m 2 3",
                _ => "1 2.5 3",
            };
            limit[bound] = json!({resource: rng.choose_word(quantities)});
        }
        limits.extend(rng.sample_bool(60).then_some(limit));
    }
    let metadata = json!({"name": "limits", "namespace": NAMESPACES[0]});
    json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": metadata, "spec": {"limits": limits}})
}
