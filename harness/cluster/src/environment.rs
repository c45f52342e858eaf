//! Computes the environment variables that make kube and testcontainers behave like kubectl and the Docker CLI.
//!
//! Both libraries take these settings only from the environment, which a process cannot safely modify. The command
//! therefore restarts itself with the overrides.

use std::path::{Path, PathBuf};

use crdmatrix_core::Value;
use sha2::{Digest, Sha256};

use crate::binaries::get_env_var;

/// Returns the variables to set. The result is empty in a process that was started with them.
pub fn list_environment_overrides() -> Vec<(&'static str, String)> {
    let mut overrides = Vec::new();
    // kube rejects an empty entry, such as the one after a trailing comma.
    for name in ["NO_PROXY", "no_proxy"] {
        let Some(list) = get_env_var(name) else { continue };
        let entries: Vec<_> = list.split(',').filter(|entry| !entry.trim().is_empty()).collect();
        overrides.extend(Some((name, entries.join(","))).filter(|(_, cleaned)| *cleaned != list));
    }
    // testcontainers ignores Docker contexts, which Colima and Rancher Desktop use.
    if get_env_var("DOCKER_HOST").is_none() {
        overrides.extend(find_docker_context_socket().map(|socket| ("DOCKER_HOST", socket)));
    }
    overrides
}

/// Returns the endpoint of the selected Docker context, if that is a Unix socket.
fn find_docker_context_socket() -> Option<String> {
    let directory =
        get_env_var("DOCKER_CONFIG").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".docker")))?;
    let name = get_env_var("DOCKER_CONTEXT")
        .or_else(|| Some(read_json(&directory.join("config.json"))?.get_str("currentContext").to_owned()))?;
    let context = read_json(&directory.join(format!("contexts/meta/{}/meta.json", hex::encode(Sha256::digest(name)))))?;
    let endpoint = context.get_field("Endpoints").get_field("docker").get_str("Host");
    endpoint.starts_with("unix://").then(|| endpoint.to_owned())
}

fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}
