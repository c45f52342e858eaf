//! Downloads binaries from conda-forge, using the conda client on PATH.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use async_trait::async_trait;
use crdmatrix_core::{Value, Version};

use super::BinarySource;
use crate::workspace::Workspace;
use crate::{Error, Progress, Result, subprocess};

const PACKAGE: &str = "kubernetes-server";
/// The package spec for etcd. 3.4.13 is the oldest version that supports every flag we pass.
const ETCD_PACKAGE_SPEC: &str = "etcd>=3.4.13";

/// conda-forge's `kubernetes-server` and `etcd` packages.
#[derive(Debug, Clone, Copy)]
pub struct Conda;

fn create_conda_command(subcommand: &str) -> Result<Command> {
    let client = subprocess::find_program(&["micromamba", "mamba", "conda"]);
    let client = client.ok_or_else(|| Error::Setup("none of micromamba, mamba and conda is on PATH".to_owned()))?;
    let mut command = Command::new(client);
    command.args([subcommand, "--override-channels", "--channel", "conda-forge"]);
    Ok(command)
}

#[async_trait]
impl BinarySource for Conda {
    fn name(&self) -> &'static str {
        "conda-forge"
    }

    async fn list_versions(&self) -> Result<Vec<Version>> {
        let mut search = create_conda_command("search")?;
        let json =
            subprocess::run_blocking(move || subprocess::capture_output(search.args(["--json", PACKAGE]))).await?;
        parse_search_output(&json)
    }

    async fn fetch_binaries(&self, version: Version, workspace: &Workspace, _: &Progress) -> Result<PathBuf> {
        let prefix = workspace.path().join("environment");
        let mut create = create_conda_command("create")?;
        create.args(["--yes", "--no-deps", "--prefix"]).arg(&prefix);
        create.args([&format!("{PACKAGE}=={version}"), ETCD_PACKAGE_SPEC]).process_group(0);
        // The environment is temporary, so do not register it in the user's environment list.
        create.env("CONDA_REGISTER_ENVS", "false").env("MAMBA_REGISTER_ENVS", "false");
        workspace.spawn_process("conda", create).await?.wait_for_success().await?;
        Ok(prefix.join("bin"))
    }
}

fn parse_search_output(json: &str) -> Result<Vec<Version>> {
    let output: Value = serde_json::from_str(json).map_err(Error::with_action("parse the conda client's output"))?;
    let (conda, mamba) = (output.get_field(PACKAGE), output.get_field("result").get_field("pkgs"));
    Ok(conda
        .items()
        .iter()
        .chain(mamba.items())
        .filter_map(|package| package.get_str("version").parse().ok())
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_conda_and_mamba_search_output() {
        let packages = r#"[{"version": "1.30.3"}, {"version": "1.31.0rc1"}]"#;
        for json in [format!(r#"{{"{PACKAGE}": {packages}}}"#), format!(r#"{{"result": {{"pkgs": {packages}}}}}"#)] {
            assert_eq!(parse_search_output(&json).unwrap(), [Version::from_minor_patch(30, 3)]);
        }
    }
}
