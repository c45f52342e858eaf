//! `crdmatrix clean`: removes kept servers and the resources of killed runs.

use crdmatrix_cluster::workspace::{self, CleanupOutcome};
use crdmatrix_engine::Exit;

use crate::{Error, console};

pub(super) fn execute() -> Result<Exit, Error> {
    let outcomes = workspace::clean_workspaces(&std::env::temp_dir()).map_err(Error::ListWorkspaces)?;
    if outcomes.is_empty() {
        console::print_styled("nothing to remove\n")?;
    }
    let mut exit = Exit::Success;
    for (directory, outcome) in outcomes {
        let directory = directory.display();
        match outcome {
            CleanupOutcome::Removed => {
                console::print_styled(&format!("removed {directory} and the resources started from it\n"))?
            }
            CleanupOutcome::InUse => console::print_styled(&format!("skipped {directory}: in use by another run\n"))?,
            CleanupOutcome::Failed(error) => {
                console::print_error(format!("cannot remove {directory}: {error}"));
                exit = Exit::NoServer;
            }
        }
    }
    Ok(exit)
}
