//! `crdmatrix doctor`: checks each backend's prerequisites on this machine.

use crdmatrix_cluster::backend::ServerFlags;
use crdmatrix_cluster::executor::{build_runtime, create_backend};
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::BackendName;

use crate::args::BackendArgs;
use crate::{Error, console};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    servers: BackendArgs,
}

/// Checks the backend given by `--backend`, or all. Fails if `run` with the same options could not get a server.
pub(super) fn execute(Args { servers }: &Args) -> Result<Exit, Error> {
    let servers = servers.to_options();
    let runtime = build_runtime()?;
    let mut exit = Exit::Success;
    for name in BackendName::ALL.into_iter().filter(|&name| servers.backend.is_none_or(|selected| selected == name)) {
        let preflight =
            runtime.block_on(create_backend(&servers, name, ServerFlags::default())?.run_preflight_checks());

        let mut text = format!("{}: {}\n", name.as_str(), if preflight.is_usable { "ready" } else { "not ready" });
        for (prerequisite, result) in preflight.checks {
            text += &match result {
                Ok(details) => format!("  ok       {prerequisite}: {details}\n"),
                Err(error) => format!("  missing  {prerequisite}: {}\n", error.to_string().replace('\n', "\n       ")),
            };
        }
        console::print_styled(&text)?;
        if !preflight.is_usable && name == servers.backend.unwrap_or_default() {
            exit = Exit::NoServer;
        }
    }
    Ok(exit)
}
