//! Generates CRDs and their resources, and mutates every part of a CRD except its schemas.

use crdmatrix_core::go::base64;
use serde_json::{Value as Json, json};

use super::{SeededRng, edit, metadata, schema, strings};
use crate::case::GROUP;

/// Returns a CRD for the kind `Thing`, with one version.
pub fn create_crd(schema: &Json) -> Json {
    create_numbered_crd(schema, None)
}

/// Returns a CRD whose names end in `number`, so that CRDs with different numbers do not conflict.
pub fn create_numbered_crd(schema: &Json, number: Option<usize>) -> Json {
    let suffix = number.map(|number| number.to_string()).unwrap_or_default();
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("things{suffix}.{GROUP}")},
        "spec": {
            "group": GROUP,
            "scope": "Namespaced",
            "names": {"plural": format!("things{suffix}"), "kind": format!("Thing{suffix}")},
            "versions": [create_version("v1", true, schema)],
        },
    })
}

pub fn create_version(name: &str, is_storage: bool, schema: &Json) -> Json {
    let schema = schema::strip_examples(schema);
    json!({"name": name, "served": true, "storage": is_storage, "schema": {"openAPIV3Schema": schema}})
}

/// Returns a `Thing` named `name`, with the fields of `body` if `body` is an object.
pub fn create_resource(name: &str, body: Json) -> Json {
    let mut resource = if body.is_object() { body } else { json!({}) };
    resource["apiVersion"] = json!(format!("{GROUP}/v1"));
    resource["kind"] = json!("Thing");
    resource["metadata"] = json!({"name": name});
    resource
}

/// Returns a schema with target fields for printer columns, selectable fields and the scale subresource.
pub fn create_base_schema() -> Json {
    let fields = json!({"replicas": {"type": "integer"}, "selector": {"type": "string"}, "any": {schema::PRESERVE_UNKNOWN_FIELDS: true},
        "list": {"type": "array", "items": {"type": "string"}}, "on": {"type": "boolean"}, "size": {"type": "number"},
        "map": {"type": "object", "additionalProperties": {"type": "string"}}});
    let object_schema = json!({"type": "object", "properties": fields});
    json!({"type": "object", "properties": {"spec": object_schema, "status": object_schema}})
}

fn generate_json_path(rng: &mut SeededRng) -> String {
    let path = rng.choose_word(
        ".spec.replicas .status.replicas .spec.selector .status.selector .spec.on .spec.size .spec.any .spec.any.a .spec.list \
         .spec.list[0] .spec.map.a .spec['on'] .spec .metadata.name .spec.missing .spec.list[?(@.a=='b')] spec.on ∅",
    );
    if rng.sample_bool(15) { rng.mutate_text(&path, "∅ . [ ] ' ␣", 1) } else { path }
}

pub fn generate_scale(rng: &mut SeededRng) -> Json {
    let field = rng.choose_word("replicas replicas any size selector");
    let mut scale = json!({"specReplicasPath": format!(".spec.{field}"), "statusReplicasPath": ".status.replicas"});
    if rng.sample_bool(50) {
        scale["labelSelectorPath"] = json!(rng.choose_word(".status.selector .spec.selector .spec.any"));
    }
    scale
}

/// Mutates one part of `crd`. The result is often invalid.
pub fn mutate_crd(rng: &mut SeededRng, crd: &mut Json) {
    let (pointer, mutate): (String, fn(&mut SeededRng, &mut Json)) = match rng.sample_index(20) {
        0..3 => ("/spec/names".into(), mutate_names),
        3..6 => ("/spec".into(), mutate_spec),
        6..8 => ("/spec".into(), |rng, spec| spec["conversion"] = generate_conversion(rng)),
        8..14 => {
            let count = crd["spec"]["versions"].as_array().map_or(0, Vec::len);
            (format!("/spec/versions/{}", rng.sample_index(count)), mutate_version)
        }
        14..16 => ("/metadata".into(), metadata::mutate_metadata),
        16 => (String::new(), mutate_group),
        17 => (String::new(), |rng, root| {
            root["status"] = rng.choose_json(&json!([{}, null, {"storedVersions": ["v0"]}, {"storedVersions": []}, {"conditions": []},
                {"acceptedNames": {"kind": "", "plural": ""}, "conditions": null, "storedVersions": null}, {"extra": 1}]));
        }),
        _ => (String::new(), |rng, root| {
            // Preserve `apiVersion` and `kind`: without them the document is rejected when the file is loaded.
            let type_meta = ["apiVersion", "kind"].map(|key| (key, schema::remove_key(root, key).unwrap_or_default()));
            edit::mutate_json(rng, root);
            type_meta.into_iter().for_each(|(key, value)| root[key] = value);
        }),
    };
    if let Some(target) = crd.pointer_mut(&pointer).filter(|target| target.is_object()) {
        mutate(rng, target);
    }
}

fn mutate_names(rng: &mut SeededRng, names: &mut Json) {
    let generate_name = |rng: &mut SeededRng| {
        if rng.sample_bool(60) {
            rng.choose_word("th thing things Thing Thing0 ThingList all ∅")
        } else {
            strings::generate_name(rng)
        }
    };
    match rng.choose_word("plural singular kind listKind shortNames categories") {
        list if list.ends_with('s') => names[list] = json!(rng.generate_vec(0..=2, generate_name)),
        field => names[field] = json!(generate_name(rng)),
    }
}

fn mutate_spec(rng: &mut SeededRng, spec: &mut Json) {
    let choice = rng.sample_index(10);
    match (choice, spec["versions"].as_array_mut()) {
        (0, _) => spec["scope"] = json!(rng.choose_word("Cluster Cluster Namespaced cluster ∅")),
        (1, _) => spec["preserveUnknownFields"] = json!(rng.sample_bool(70)),
        (2, Some(versions)) => drop(versions.drain(..versions.len().min(1))),
        (_, Some(versions)) => {
            let mut added = versions.first().filter(|version| version.is_object()).cloned().unwrap_or(json!({}));
            (added["name"], added["storage"]) = (json!(rng.choose_word("v2 v2 v3 v1beta1 v1")), json!(choice > 6));
            if choice > 7 {
                versions
                    .iter_mut()
                    .filter(|version| version.is_object())
                    .for_each(|version| version["storage"] = json!(false));
            }
            versions.push(added);
        }
        _ => {}
    }
}

fn mutate_group(rng: &mut SeededRng, root: &mut Json) {
    let group = rng.choose_word("$.k8s.io $.k8s.io $.kubernetes.io $.x-k8s.io a.$ A.$ nodot $. ∅").replace('$', GROUP);
    let name = format!("{}.{group}", root["spec"]["names"]["plural"].as_str().unwrap_or_default());
    root["metadata"] = json!({"name": name});
    if rng.sample_bool(70) {
        let approval =
            rng.choose_word("https://example.com/1 unapproved unapproved,␣testing /path example.com http:// ∅");
        root["metadata"]["annotations"] = json!({"api-approved.kubernetes.io": approval});
    }
    if let Some(spec) = root["spec"].as_object_mut() {
        spec.insert("group".into(), json!(group));
    }
}

fn mutate_version(rng: &mut SeededRng, version: &mut Json) {
    match rng.sample_index(14) {
        0 => version["name"] = json!(strings::generate_name(rng)),
        1 => version[rng.choose_word("served storage deprecated")] = json!(rng.sample_bool(50)),
        2 => {
            let long_warning = "a".repeat(rng.choose_value([256, 257]));
            version["deprecationWarning"] = rng.choose_json(&json!(["old", "", "a\nb", "é\u{a0}", long_warning]));
            version["deprecated"] = json!(rng.sample_bool(75));
        }
        3 => {
            version["schema"] =
                rng.choose_json(&json!([null, {}, {"openAPIV3Schema": {}}, {"openAPIV3Schema": {"type": "object"}}]))
        }
        4..6 => version["subresources"] = json!({"status": rng.choose_json(&json!([{}, {}, null]))}),
        6..8 => {
            version["subresources"] = json!({"scale": generate_scale(rng)});
            version["subresources"]["scale"]
                [rng.choose_word("specReplicasPath statusReplicasPath labelSelectorPath")] =
                json!(generate_json_path(rng));
        }
        8..11 => version["additionalPrinterColumns"] = json!(rng.generate_vec(0..=2, generate_column)),
        _ => {
            let count = if rng.sample_bool(15) { 8..=10 } else { 0..=3 };
            let is_long_list = *count.start() > 0;
            let generate_path = |rng: &mut SeededRng| {
                if is_long_list { format!(".spec.map.k{}", rng.sample_index(99)) } else { generate_json_path(rng) }
            };
            version["selectableFields"] = json!(rng.generate_vec(count, |rng| json!({"jsonPath": generate_path(rng)})));
        }
    }
}

fn generate_column(rng: &mut SeededRng) -> Json {
    let mut column = json!({"name": "A", "type": rng.choose_word("string integer number boolean date"), "jsonPath": generate_json_path(rng)});
    let mutation = rng.choose_json(&json!([
        ["name", ""],
        ["type", ""],
        ["type", "object"],
        ["format", "int32"],
        ["format", "date-time"],
        ["format", "name"],
        ["priority", -1],
        ["priority", 3e9],
        ["description", "d"],
        ["description", "d"]
    ]));
    column[mutation[0].as_str().unwrap_or_default()] = mutation[1].clone();
    column
}

/// Generates a conversion config. No resource is sent for such a CRD, and its hosts are reserved, unresolvable names.
fn generate_conversion(rng: &mut SeededRng) -> Json {
    let mut service = json!({"namespace": "n", "name": "s"});
    let mutation = rng.choose_json(&json!([
        ["port", [443, 0, 65535, 65536]],
        ["name", [""]],
        ["namespace", [""]],
        ["path", ["/", "", "/a/b/", "a", "/a//b", "/A", "//"]]
    ]));
    service[mutation[0].as_str().unwrap_or_default()] = rng.choose_json(&mutation[1]);
    let url = rng
        .choose_word("https://$/a https://$ http://$ https:// https://u:p@$ https://$?a=b https://$#f $ https://$/% ∅")
        .replace('$', "hook.invalid");
    let mut client_config = rng.choose_json(&json!([{"service": service}, {"service": service}, {"url": url}, {"url": url}, {"url": url, "service": service}, {}]));
    if rng.sample_bool(30) {
        let encode_pem =
            |label| base64::encode(format!("-----BEGIN {label}-----\nYWJj\n-----END {label}-----\n").as_bytes());
        client_config["caBundle"] =
            rng.choose_json(&json!(["Cg==", "", "YWJj", "!", encode_pem("CERTIFICATE"), encode_pem("KEY")]));
    }
    let versions =
        rng.choose_json(&json!([["v1"], ["v1"], ["v1"], ["v1beta1", "v2"], ["v2"], ["v1", "v1"], ["V1", "v1"], []]));
    let webhook = json!({"clientConfig": client_config, "conversionReviewVersions": versions});
    let mut conversion = json!({"strategy": rng.choose_word("Webhook Webhook Webhook Webhook None Other ∅")});
    if rng.sample_bool(85) {
        conversion["webhook"] =
            rng.choose_json(&json!([webhook, webhook, webhook, webhook, {"conversionReviewVersions": ["v1"]}, {}]));
    }
    conversion
}
