//! The run-time costs of the input's validating policies on the input's objects.

use std::collections::BTreeMap;

use crdmatrix_core::{ObjectView, Release, Str, Version};
use crdmatrix_validator::{ApiServer, Manifest, Mode, PolicyCost};
use foldhash::HashMap;
use serde::Serialize;

use crate::executor::InstalledScopes;
use crate::plan::{ManifestFile, ManifestSet, Plan};
use crate::sources::{File, Inputs};

/// The highest cost of one expression on one version.
#[derive(Debug, Clone, Serialize)]
pub struct ExpressionCost {
    /// The name of the policy.
    pub policy: String,
    /// The field path of the expression.
    pub field: String,
    /// The version.
    pub k8s: Version,
    /// The run-time cost.
    pub cost: u64,
    /// The cost as a percentage of the limit for one expression.
    pub percent: f64,
    /// The kind and name of the first object with that cost.
    pub object: String,
}

/// Creates each object of `inputs` on each of `releases`. The result is ordered by policy, expression and release.
pub fn measure_policy_costs(inputs: &Inputs, releases: &[Release]) -> Vec<ExpressionCost> {
    let mut highest = BTreeMap::<(Str, Str, usize), ExpressionCost>::new();
    for (release_index, release) in releases.iter().enumerate() {
        let plan = build_plan(inputs, release.version());
        let scopes = InstalledScopes::new(&plan, std::slice::from_ref(release));
        let mut servers_by_crd = HashMap::default();
        for (index, document) in plan.iter_documents().filter(|(_, document)| document.admission_scope.is_some()) {
            let Ok(objects) = scopes.get_objects(index, 0) else { continue };
            let server = servers_by_crd.entry(document.crd_index).or_insert_with(|| {
                let mut server = ApiServer::new(*release);
                if let Some(crd_index) = document.crd_index {
                    server.send(&Manifest::new(plan.documents[crd_index].object.clone()), Mode::Apply);
                }
                server
            });
            server.set_installed_objects(objects);
            let object = ObjectView(&document.object);
            for PolicyCost { policy_name, field_path, cost } in server.measure_policy_costs(&document.object) {
                let entry = ExpressionCost {
                    policy: policy_name.to_string(),
                    field: field_path.to_string(),
                    k8s: release.version(),
                    cost,
                    percent: cost as f64 * 100.0 / PolicyCost::LIMIT as f64,
                    object: format!("{} {}", object.kind(), object.name()),
                };
                let key = (policy_name, field_path, release_index);
                if highest.get(&key).is_none_or(|other| other.cost < cost) {
                    highest.insert(key, entry);
                }
            }
        }
    }
    highest.into_values().collect()
}

fn build_plan(inputs: &Inputs, version: Version) -> Plan {
    let is_rendered = |file: &&File| {
        file.versions.as_ref().is_none_or(|versions| versions.iter().any(|other| other.minor == version.minor))
    };
    let to_plan_file = |file: &File| ManifestFile {
        name: file.name.clone(),
        path: file.path.clone(),
        objects: file.to_objects(),
        is_definitions_only: file.is_definitions_only,
    };
    let files = inputs.files.iter().filter(is_rendered).map(to_plan_file).collect();
    Plan::new(&[ManifestSet { files, ..ManifestSet::default() }])
}
