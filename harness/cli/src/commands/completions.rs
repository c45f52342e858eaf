//! `crdmatrix completions`.

use crdmatrix_engine::Exit;

use super::dispatch::Cli;
use crate::{Error, console};
use clap::CommandFactory;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The shell to generate completions for
    shell: clap_complete::Shell,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "crdmatrix", &mut script);
    console::write_stdout(|out| out.write_all(&script))?;
    Ok(Exit::Success)
}
