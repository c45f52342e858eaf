//! The `crdmatrix` command.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    crdmatrix::restart_with_environment_overrides();
    crdmatrix::execute(std::env::args_os(), &mut crdmatrix_engine::executor::OfflineExecutor).into()
}
