//! Compiles the Rust examples of docs/library.md. Each is copied verbatim, which the last test verifies.

use std::error::Error;

use crdmatrix_validator::{Value, Verdict};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::core::ApiResource;
use serde_json::json;

/// Implements by hand the trait that `#[derive(CustomResource)]` implements for an operator's type.
struct Widget;

impl CustomResourceExt for Widget {
    fn crd() -> CustomResourceDefinition {
        let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": {"type": "integer"}}}});
        let spec = json!({
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": "Widget", "plural": "widgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        });
        serde_json::from_value(json!({"metadata": {"name": Self::crd_name()}, "spec": spec})).unwrap()
    }

    fn crd_name() -> &'static str {
        "widgets.example.com"
    }

    fn api_resource() -> ApiResource {
        ApiResource::from_gvk(&kube::core::GroupVersionKind::gvk("example.com", "v1", "Widget"))
    }

    fn shortnames() -> &'static [&'static str] {
        &[]
    }
}

use kube::CustomResourceExt;

#[test]
fn the_crd_installs_on_every_supported_version() {
    crdmatrix_validator::assert_installs(&Widget::crd(), "1.29"..="1.34");
}

fn check_example(example: serde_json::Value) -> Result<(), Box<dyn Error>> {
    let objects = [serde_json::to_value(Widget::crd())?, serde_json::to_value(example)?];
    crdmatrix_validator::check(&objects, "1.29"..="1.34")?;
    Ok(())
}

#[test]
fn check_validates_example_against_crd() {
    for (spec, is_valid) in [(json!(1), true), (json!("text"), false)] {
        let example =
            json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec});
        assert_eq!(check_example(example).is_ok(), is_valid, "{spec}");
    }
}

#[expect(dead_code, reason = "only compiled, because it reads from the working directory")]
fn send_each_document() -> Result<(), Box<dyn Error>> {
    use crdmatrix_validator::{ApiServer, Manifest, Mode, yaml};

    let mut server = ApiServer::new("1.30".parse()?);
    for document in yaml::read(&yaml::Source::new(&std::fs::read("crds.yaml")?)) {
        let verdict = server.send(&Manifest::new(document?.value().clone()), Mode::Apply);
        println!("{:?} {:?} {:?}", verdict.outcome, verdict.causes, verdict.dropped);
    }
    Ok(())
}

fn create_with_status(crd: Value, widget: Value) -> Result<Verdict, Box<dyn Error>> {
    use crdmatrix_validator::{ApiServer, Manifest, Mode};

    let mut server = ApiServer::new("1.33".parse()?);
    server.send(&Manifest::new(crd), Mode::Create);
    server.send(&Manifest::new(widget.clone()), Mode::Create);
    let verdict = server.send_status(&Manifest::new(widget));
    Ok(verdict)
}

#[test]
fn send_status_validates_status_against_crd() {
    let mut crd = json!(Widget::crd());
    crd["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"] = json!({"type": "object"});
    for (status, expected_code) in [(json!({}), None), (json!("text"), Some(422))] {
        let widget =
            json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "status": status});
        let [crd, widget] = [crd.clone(), widget].map(|object| serde_json::from_value(object).unwrap());
        assert_eq!(create_with_status(crd, widget).unwrap().code, expected_code, "{status}");
    }
}

#[test]
fn every_documented_example_is_in_this_file() {
    let remove_indentation = |text: &str| text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
    let source = remove_indentation(include_str!("library.rs"));
    let examples: Vec<_> = include_str!("../../../../docs/library.md").split("```rust").skip(1).collect();
    assert!(!examples.is_empty(), "docs/library.md has no Rust example");
    for example in examples {
        let (code, _) = example.split_once("```").unwrap();
        assert!(source.contains(&remove_indentation(code.trim())), "this example is not compiled:{code}");
    }
}
