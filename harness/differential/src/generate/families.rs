//! The families for schemas, CRDs and resources. Installing a CRD costs as much as dozens of requests, so each case
//! sends many resources per CRD.

use serde_json::{Value as Json, json};

use super::schema::{self, VALIDATIONS};
use super::{GeneratorContext, SeededRng, crd, metadata, mutations, strings, values};
use crate::case::Case;

pub fn choose_mutation_rate(rng: &mut SeededRng) -> u32 {
    rng.choose_value([0, 5, 10, 10, 20, 40])
}

pub fn format_resource_name(number: usize) -> String {
    format!("r{number}")
}

/// Generates a CRD for `schema`, with random settings that affect its resources.
pub fn generate_crd(rng: &mut SeededRng, schema: &Json) -> Json {
    let mut crd = crd::create_crd(schema);
    if rng.sample_bool(20) {
        crd["spec"]["scope"] = json!("Cluster");
    }
    if rng.sample_bool(25) {
        crd["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    }
    if rng.sample_bool(5) {
        crd["spec"]["versions"][0]["deprecated"] = json!(true);
    }
    crd
}

pub fn apply_mutations(rng: &mut SeededRng, schema: &Json, max_mutations: usize) -> Json {
    let mut schema = schema::strip_examples(schema);
    rng.generate_vec(1..=max_mutations, |rng| mutations::mutate_schema(rng, &mut schema));
    schema
}

/// Generates independent CRDs, which require only a dry run.
pub fn generate_schemas_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let documents: Vec<_> = (0..12)
        .map(|number| {
            let depth = rng.sample_index(3);
            let schema = schema::generate_root(rng, depth);
            let mut crd = crd::create_numbered_crd(&schema, Some(number));
            let versions = &mut crd["spec"]["versions"];
            if rng.sample_bool(10) {
                *versions = json!([versions[0], crd::create_version("v2", false, &schema)]);
            }
            if rng.sample_bool(20) {
                versions[0]["subresources"] = json!({"status": {}});
            }
            if rng.sample_bool(10) {
                versions[0]["selectableFields"] =
                    json!([{"jsonPath": rng.choose_word(".spec.a .spec.b .spec.a.b spec")}]);
            }
            versions[0]["schema"]["openAPIV3Schema"] = apply_mutations(rng, &schema, 2);
            crd
        })
        .collect();
    Case::new(rng.choose_mode(), documents)
}

pub fn generate_crds_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let mut documents = Vec::new();
    for number in 0..10 {
        let mut crd = crd::create_numbered_crd(&crd::create_base_schema(), Some(number));
        for _ in 0..if number == 0 { rng.sample_range(2..=5) } else { 1 } {
            let previous = crd.clone();
            rng.generate_vec(1..=3, |rng| crd::mutate_crd(rng, &mut crd));
            if number == 0 && documents.is_empty() && rng.sample_bool(60) {
                documents.push(previous.clone());
            }
            documents.push(crd.clone());
            if rng.sample_bool(50) {
                crd = previous;
            }
        }
    }
    Case::new(rng.choose_mode(), documents)
}

pub fn generate_resources_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let mut schema = schema::generate_root(rng, 2);
    if rng.sample_bool(15) {
        mutations::mutate_schema(rng, &mut schema);
    }
    let mut documents = vec![generate_crd(rng, &schema)];
    for number in 0..120 {
        let mutation_rate = choose_mutation_rate(rng);
        documents.push(crd::create_resource(
            &format_resource_name(number),
            values::generate_instance(rng, &schema, mutation_rate),
        ));
    }
    Case::new(rng.choose_mode(), documents)
}

/// Returns a string schema whose rule always fails with `message_expression`. The full result of a name or quantity
/// check is observable only through a rule's message.
fn create_probe_schema(message_expression: &str) -> Json {
    let rule = json!({"rule": "false", "messageExpression": message_expression, "reason": "FieldValueForbidden"});
    json!({"type": "string", "maxLength": 300, VALIDATIONS: [rule]})
}

pub fn generate_strings_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let mut properties = serde_json::Map::new();
    for number in 0..12 {
        let (format, pattern) = (strings::choose_format(rng).0, strings::generate_pattern(rng, 3));
        let format = if rng.sample_bool(10) { rng.choose_word(strings::EDGE_CASE_FORMATS) } else { format.into() };
        let rules = json!([{"rule": "self == self"}]);
        properties.insert(
            format!("f{number}"),
            json!({"type": "string", "format": format, "maxLength": 99, VALIDATIONS: rules}),
        );
        properties.insert(format!("p{number}"), json!({"type": "string", "pattern": pattern}));
    }
    let quantity =
        "quantity(self).isInteger() ? 'integer' : quantity(self).sub(1).isLessThan(quantity('1Ki')) ? 'less' : 'more'";
    properties.insert("quantity".into(), create_probe_schema(quantity));
    let schema = json!({"type": "object", "properties": {"spec": {"type": "object", "properties": properties}}});
    let mut documents = vec![crd::create_crd(&schema)];
    for number in 0..120 {
        let mut spec = json!({"quantity": strings::generate_quantity(rng)});
        let max_fields = rng.choose_value([1, 8]);
        for key in
            rng.generate_vec(0..=max_fields, |rng| format!("{}{}", rng.choose_word("f f p"), rng.sample_index(12)))
        {
            spec[&key] = values::generate_instance(rng, &properties[&key], 0);
        }
        documents.push(crd::create_resource(&format_resource_name(number), json!({"spec": spec})));
    }
    Case::new(rng.choose_mode(), documents)
}

pub fn generate_metadata_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let mut schema = crd::create_base_schema();
    schema["properties"]["inner"] = schema::generate_embedded_resource(rng, 0);
    let mut crd = generate_crd(rng, &schema);
    if rng.sample_bool(50) {
        crd["spec"]["versions"][0]["subresources"]["scale"] = crd::generate_scale(rng);
    }
    let mut documents = vec![crd];
    for number in 0..120 {
        let mut resource =
            crd::create_resource(&format_resource_name(number - usize::from(number % 4 == 3)), Json::Null);
        match rng.sample_index(10) {
            0..6 => drop(rng.generate_vec(1..=2, |rng| metadata::mutate_metadata(rng, &mut resource["metadata"]))),
            6..8 => resource["inner"] = values::generate_instance(rng, &schema["properties"]["inner"], 40),
            _ => {
                let field = rng.choose_word("spec status");
                resource[&field] = values::generate_instance(rng, &schema["properties"][&field], 30);
            }
        }
        documents.push(resource);
    }
    if rng.sample_bool(15) {
        // Sizes on both sides of the etcd, etcd client and request body limits.
        let text = "a".repeat(rng.choose_value([1_400_000, 1_700_000, 2_500_000, 3_200_000]));
        documents.push(crd::create_resource("large", json!({"spec": {"selector": text}})));
    }
    Case::new(rng.choose_mode(), documents)
}
