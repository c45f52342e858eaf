//! The families that update resources repeatedly, in some cases while their CRD changes.

use serde_json::{Value as Json, json};

use super::families::{apply_mutations, choose_mutation_rate, format_resource_name, generate_crd};
use super::{GeneratorContext, SeededRng, crd, metadata, schema, values};
use crate::case::{Case, GROUP};

fn generate_update(rng: &mut SeededRng, schema: &Json, old: &Json) -> Json {
    let mutation_rate = choose_mutation_rate(rng);
    let mut new = crd::create_resource("", values::mutate_instance(rng, schema, old, mutation_rate));
    new["metadata"] = json!({"name": old["metadata"]["name"]});
    if rng.sample_bool(15) {
        new["metadata"]["labels"] = json!({"a": rng.choose_word("a b c/")});
    } else if rng.sample_bool(5) {
        metadata::mutate_metadata(rng, &mut new["metadata"]);
    }
    new
}

pub fn generate_updates_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let schema = schema::generate_root(rng, 2);
    let mut crd = generate_crd(rng, &schema);
    let has_two_versions = rng.sample_bool(20);
    if has_two_versions {
        let second_version = crd::create_version("v2", false, &mutate_properties(rng, &schema));
        crd["spec"]["versions"] = json!([crd["spec"]["versions"][0], second_version]);
    }
    let mut documents = vec![crd];
    for number in 0..20 {
        let mut resource =
            crd::create_resource(&format_resource_name(number), values::generate_instance(rng, &schema, 0));
        for _ in 0..4 {
            if has_two_versions && rng.sample_bool(40) {
                resource["apiVersion"] = json!(format!("{GROUP}/v2"));
            }
            let next = generate_update(rng, &schema, &resource);
            documents.push(std::mem::replace(&mut resource, next));
        }
    }
    Case::new(rng.choose_mode(), documents)
}

/// Returns `schema` with one nested property replaced, added or removed.
fn mutate_properties(rng: &mut SeededRng, schema: &Json) -> Json {
    let mut schema = schema.clone();
    schema::mutate_random_node(rng, &mut schema["properties"]["spec"], |rng, node| {
        if let (true, Some(properties)) =
            (node["type"] == "object", node.get_mut("properties").and_then(Json::as_object_mut))
        {
            let name = rng.choose_word("a b c");
            drop(if rng.sample_bool(70) {
                properties.insert(name, schema::generate_node(rng, 1))
            } else {
                properties.remove(&name)
            });
        }
    });
    schema
}

/// Creates resources under a relaxed schema and updates them under a strict one.
pub fn generate_ratcheting_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let strict = schema::generate_root(rng, 2);
    let relaxed = schema::relax_schema(rng, &strict);
    let mut crd = generate_crd(rng, &relaxed);
    let mut documents = vec![crd.clone()];
    let existing: Vec<_> = (0..20)
        .map(|number| crd::create_resource(&format_resource_name(number), values::generate_instance(rng, &strict, 25)))
        .collect();
    documents.extend_from_slice(&existing);
    let strict = match rng.sample_index(10) {
        0..3 => mutate_properties(rng, &strict),
        3 => apply_mutations(rng, &strict, 1),
        _ => strict,
    };
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema::strip_examples(&strict);
    documents.push(crd);
    for resource in &existing {
        documents.extend(rng.generate_vec(2..=3, |rng| generate_update(rng, &strict, resource)));
    }
    Case::new(rng.choose_mode(), documents)
}

/// Updates resources through three API versions, while the schemas, the storage version and the set of served
/// versions change.
pub fn generate_versions_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let schema = schema::generate_root(rng, 2);
    let mut crd = generate_crd(rng, &schema);
    let mut versions = vec![crd["spec"]["versions"][0].clone(); 3];
    for (index, version) in versions.iter_mut().enumerate().skip(1) {
        (version["name"], version["storage"]) = (json!(format!("v{}", index + 1)), json!(false));
        mutate_version(rng, &schema, version);
    }
    let mut resources: Vec<_> = (0..12)
        .map(|number| crd::create_resource(&format_resource_name(number), values::generate_instance(rng, &schema, 0)))
        .collect();
    let mut documents = Vec::new();
    for _ in 0..3 {
        crd["spec"]["versions"] = json!(versions);
        documents.push(crd.clone());
        for index in (0..2).flat_map(|_| 0..12) {
            let next = generate_update(rng, &schema, &resources[index]);
            let mut resource = std::mem::replace(&mut resources[index], next);
            resource["apiVersion"] =
                json!(format!("{GROUP}/{}", rng.choose_json(&json!(versions))["name"].as_str().unwrap_or("")));
            documents.push(resource);
        }
        let chosen_index = rng.sample_index(versions.len());
        match rng.sample_index(10) {
            0..3 => versions
                .iter_mut()
                .enumerate()
                .for_each(|(index, version)| version["storage"] = json!(index == chosen_index)),
            3..6 => drop(versions.remove(chosen_index)),
            6 => versions[chosen_index]["served"] = json!(false),
            _ => mutate_version(rng, &schema, &mut versions[chosen_index]),
        }
    }
    Case::new(rng.choose_mode(), documents)
}

fn mutate_version(rng: &mut SeededRng, schema: &Json, version: &mut Json) {
    let schema = match rng.sample_index(10) {
        0..5 => mutate_properties(rng, schema),
        5..7 => schema::relax_schema(rng, schema),
        7 => json!({"type": "object", schema::PRESERVE_UNKNOWN_FIELDS: true}),
        _ => schema.clone(),
    };
    version["schema"]["openAPIV3Schema"] = schema::strip_examples(&schema);
    if rng.sample_bool(15) {
        version["subresources"] = rng.choose_json(&json!([{}, {"status": {}}]));
    }
}
