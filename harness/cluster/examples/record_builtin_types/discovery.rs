//! Reads the served kinds from discovery.

use crdmatrix_cluster::api::Client;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroupList, APIResourceList};

use crate::{Facts, Result, Table};

/// Returns the path of `api_version` without a leading slash, such as `apis/apps/v1`.
pub fn build_api_path(api_version: &str) -> String {
    format!("{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}

/// Returns the served kinds by API version.
pub async fn list_kinds(client: &Client) -> Result<Table> {
    let groups = client.get_path("/apis").await?.parse_json::<APIGroupList>()?.groups;
    let api_versions = groups.into_iter().flat_map(|group| group.versions).map(|version| version.group_version);
    let mut table = Table::new();
    for api_version in api_versions.chain(["v1".to_owned()]) {
        let path = build_api_path(&api_version);
        let resources = client.get_path(&format!("/{path}")).await?.parse_json::<APIResourceList>()?.resources;
        for resource in resources.iter().filter(|resource| !resource.name.contains('/')) {
            let mut facts = Facts::new();
            facts.insert("plural".into(), resource.name.clone().into());
            let flags = [
                ("namespaced", resource.namespaced),
                ("status", resources.iter().any(|other| other.name == format!("{}/status", resource.name))),
                ("create", resource.verbs.iter().any(|verb| verb == "create")),
                ("patch", resource.verbs.iter().any(|verb| verb == "patch")),
            ];
            facts.extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| (name.into(), true.into())));
            // Every request for a deprecated kind gets its warning.
            let response = client.get_path(&format!("/{path}/{}?limit=1", resource.name)).await?;
            facts.extend(response.warnings.into_iter().map(|warning| ("warning".into(), warning.into())));
            table.entry(api_version.clone()).or_default().insert(resource.kind.clone(), facts);
        }
    }
    Ok(table)
}
