//! Verifies every kind of hint that proposes an edit against real servers.

use crdmatrix_cluster::Progress;
use crdmatrix_cluster::executor::LiveExecutor;
use crdmatrix_core::Value;
use crdmatrix_diagnostics::{EditTarget, compute_cost_fixes};
use crdmatrix_engine::config::BackendOptions;
use crdmatrix_engine::executor::PlanExecutor;
use crdmatrix_engine::plan::{ManifestFile, ManifestSet, Plan};
use crdmatrix_validator::Manifest;

#[path = "../../../diagnostics/src/test_support.rs"]
mod test_support;

pub use test_support::{
    HOSTS_PROPERTY, HOSTS_RULE, V1BETA1_CRD, format_crd, format_crd_and_widget, format_crd_with_rule,
};
use test_support::{VERSIONS, build_hint_cases, collect_hints, get_releases, parse_documents};

/// Cases for real servers: the objects, whether every server must accept them, and a description.
#[derive(Default)]
struct ServerCases(Vec<(Vec<Value>, bool, String)>);

impl ServerCases {
    fn add_hint_cases(&mut self) {
        for (text, expected) in build_hint_cases() {
            let documents = parse_documents(&text);
            let (hints, objects) = (
                collect_hints(&documents),
                documents.iter().map(|document| document.value().clone()).collect::<Vec<_>>(),
            );
            assert_eq!(hints.len(), expected.len(), "{text}{hints:#?}");
            for hint in &hints {
                let (edit, mut edited) = (hint.edit.as_ref().unwrap(), objects.clone());
                edit.apply(&mut edited[if edit.target == EditTarget::Crd { 0 } else { objects.len() - 1 }]);
                self.0.push((edited, true, hint.text.clone()));
            }
            self.0.push((objects, false, text));
        }
    }

    /// Adds cases at and above each suggested bound. `template` has a `@keyword@` placeholder for each bound.
    fn add_bound_cases(&mut self, template: &str) {
        let render_template = |bounds: &[(&str, i64)]| {
            let substitute = |text: String, keyword| {
                let bound =
                    bounds.iter().find(|entry| entry.0 == keyword).map(|(_, size)| format!("{keyword}: {size}, "));
                text.replace(&format!("@{keyword}@"), &bound.unwrap_or_default())
            };
            parse_documents(
                &["maxItems", "maxLength", "maxProperties"].into_iter().fold(template.to_owned(), substitute),
            )[0]
            .value()
            .clone()
        };
        let cost_fixes = compute_cost_fixes(&Manifest::new(render_template(&[])), &get_releases(), 100.0);
        let bounds: Vec<_> = cost_fixes[0].bounds.iter().map(|bound| (bound.keyword, bound.max_size)).collect();
        assert!(!bounds.is_empty(), "{template}");
        self.0.push((vec![render_template(&bounds)], true, format!("{template}{bounds:?}")));
        for index in 0..bounds.len() {
            let mut exceeded_bounds = bounds.clone();
            exceeded_bounds[index].1 += 1;
            self.0.push((vec![render_template(&exceeded_bounds)], false, format!("{template}{exceeded_bounds:?}")));
        }
    }
}

#[test]
fn real_servers_accept_edits_and_maximum_bounds_and_reject_larger_bounds() {
    let mut server_cases = ServerCases::default();
    server_cases.add_hint_cases();
    server_cases.add_bound_cases(&format_crd_with_rule(
        "hosts: {@maxItems@type: array, items: {@maxLength@type: string}}",
        HOSTS_RULE,
    ));
    server_cases
        .add_bound_cases(&format_crd_with_rule("text: {@maxLength@type: string}", "self.text.contains(self.text)"));
    let values = "{type: string, maxLength: 99, x-kubernetes-validations: [{rule: \"self.matches('^[a-z]+$')\"}]}";
    server_cases
        .add_bound_cases(&format_crd(&format!("{{@maxProperties@type: object, additionalProperties: {values}}}")));
    let rules: Vec<_> = (0..20).map(|index| format!("{{rule: 'self.all(x, x != {index})'}}")).collect();
    let list_schema =
        format!("{{@maxItems@type: array, items: {{type: integer}}, x-kubernetes-validations: [{}]}}", rules.join(","));
    server_cases.add_bound_cases(&format_crd(&list_schema));

    // Each case gets its own API group, so that the servers can run the cases concurrently.
    let build_set = |(index, (objects, ..)): (usize, &(Vec<Value>, _, _))| {
        let renamed = serde_json::to_string(objects).unwrap().replace("example.com", &format!("t{index}.example.com"));
        ManifestSet {
            files: vec![ManifestFile { objects: serde_json::from_str(&renamed).unwrap(), ..ManifestFile::default() }],
            ..ManifestSet::default()
        }
    };
    let plan = Plan::new(&server_cases.0.iter().enumerate().map(build_set).collect::<Vec<_>>());
    let backend = BackendOptions { nearest_patch: true, ..BackendOptions::default() };
    let results = LiveExecutor::new(&backend, &Default::default(), |_| Progress::new(drop))
        .unwrap()
        .execute_plan(&plan, &VERSIONS);
    let mut offset = 0;
    for (objects, should_pass, description) in server_cases.0 {
        let verdicts =
            results.iter().flat_map(|version_results| &version_results.verdicts[offset..offset + objects.len()]);
        let verdicts: Vec<_> = verdicts.map(|verdict| verdict.as_ref().unwrap()).collect();
        assert_eq!(verdicts.iter().all(|verdict| verdict.is_accepted()), should_pass, "{description}\n{verdicts:#?}");
        offset += objects.len();
    }
}
