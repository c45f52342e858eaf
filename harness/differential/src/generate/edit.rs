//! Schema-independent JSON mutations, and the family that applies them to the user's manifests.

use crdmatrix_core::ObjectView;
use crdmatrix_engine::DocumentIndex;
use crdmatrix_engine::plan::Plan;
use serde_json::{Value as Json, json};

use super::{GeneratorContext, SeededRng, mutations, schema, values};
use crate::case::{Case, GROUP};

/// A user's CRD and its resources, moved to the API group `GROUP` and with the conversion webhook removed.
pub struct Sample {
    crd: Json,
    resources: Vec<Json>,
}

impl Sample {
    /// Returns one sample for each CRD in `plan`.
    pub fn collect_from_plan(plan: &Plan) -> Vec<Self> {
        let crds = plan.iter_documents().filter(|(_, document)| ObjectView(&document.object).is_crd());
        let to_sample = |(index, document): (DocumentIndex, &crdmatrix_engine::plan::Document)| {
            let resources = plan.documents.iter().filter(|resource| resource.crd_index == Some(index));
            Self::new(json!(document.object), resources.map(|resource| json!(resource.object)).collect())
        };
        crds.filter_map(to_sample).collect()
    }

    fn new(mut crd: Json, mut resources: Vec<Json>) -> Option<Self> {
        crd["metadata"] = json!({"name": format!("{}.{GROUP}", crd["spec"]["names"]["plural"].as_str()?)});
        crd["spec"]["group"] = json!(GROUP);
        schema::remove_key(&mut crd["spec"], "conversion");
        for schema in iter_schemas_mut(&mut crd) {
            schema::walk_schema(schema, &mut |node| drop(schema::remove_key(node, "description")));
        }
        for resource in &mut resources {
            resource["apiVersion"] = json!(format!("{GROUP}/{}", resource["apiVersion"].as_str()?.rsplit('/').next()?));
        }
        Some(Self { crd, resources })
    }
}

fn iter_schemas_mut(crd: &mut Json) -> impl Iterator<Item = &mut Json> {
    let versions = crd.pointer_mut("/spec/versions").and_then(Json::as_array_mut).into_iter().flatten();
    versions.filter_map(|version| version.pointer_mut("/schema/openAPIV3Schema"))
}

/// Generates a case from a sample: the CRD, mutations and updates of its resources, and finally a mutated CRD.
pub fn generate_edits_case(rng: &mut SeededRng, context: &GeneratorContext) -> Case {
    let mut documents = Vec::new();
    if let Some(Sample { crd, resources }) = rng.choose_ref(&context.samples) {
        documents.push(crd.clone());
        for number in 0..40 {
            let version = rng.choose_json(&crd["spec"]["versions"]);
            let schema = &version["schema"]["openAPIV3Schema"];
            let mut resource =
                rng.choose_ref(resources).filter(|_| rng.sample_bool(85)).cloned().unwrap_or_else(|| {
                    let api_version = format!("{GROUP}/{}", version["name"].as_str().unwrap_or_default());
                    let spec = values::generate_instance(rng, &schema["properties"]["spec"], 2);
                    json!({"apiVersion": api_version, "kind": crd["spec"]["names"]["kind"], "spec": spec})
                });
            resource["metadata"] = json!({"name": format!("r{number}")});
            if rng.sample_bool(25) {
                documents.push(resource.clone());
            }
            let spec = &mut resource["spec"];
            if rng.sample_bool(50) {
                mutate_json(rng, spec);
            } else {
                *spec = values::mutate_instance(rng, &schema["properties"]["spec"], spec, 10);
            }
            documents.push(resource);
        }
        let mut edited = crd.clone();
        iter_schemas_mut(&mut edited).for_each(|schema| mutations::mutate_schema(rng, schema));
        documents.push(edited);
    }
    Case::new(rng.choose_mode(), documents)
}

/// Removes, duplicates, inserts or replaces a random part of `value`.
pub fn mutate_json(rng: &mut SeededRng, value: &mut Json) {
    let should_recurse = rng.sample_bool(80);
    match value {
        Json::Object(fields) if !fields.is_empty() => {
            let key = fields.keys().nth(rng.sample_index(fields.len())).cloned().unwrap_or_default();
            match rng.sample_index(4) {
                _ if should_recurse => mutate_json(rng, &mut fields[&key]),
                0 => drop(fields.insert(rng.choose_value(["extra".into(), key.to_uppercase()]), rng.generate_json())),
                1 => fields[&key] = rng.generate_json(),
                _ => drop(fields.remove(&key)),
            }
        }
        Json::Array(items) if !items.is_empty() => {
            let index = rng.sample_index(items.len());
            match rng.sample_index(2) {
                _ if should_recurse => mutate_json(rng, &mut items[index]),
                0 => items.push(items[index].clone()),
                _ => drop(items.remove(index)),
            }
        }
        // Skip strings with a dot: a mutated address or group could refer to a third-party host or a built-in API.
        Json::String(text) if should_recurse && !text.contains('.') => *text = rng.mutate_text(text, "∅ A - 0 ␣ é", 2),
        _ => *value = rng.generate_json(),
    }
}
