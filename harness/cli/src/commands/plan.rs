//! `crdmatrix plan`.

use std::path::PathBuf;

use crdmatrix_engine::Exit;
use crdmatrix_engine::config::matrix::Matrix;
use crdmatrix_engine::config::shard::{MAX_SHARDS, Shard};
use crdmatrix_engine::config::versions::Versions;
use serde_json::json;

use crate::{Error, console};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Pass each job's `shard` to `run --shard`, with the same --matrix and --k8s as here.

Example:
  echo \"matrix=$(crdmatrix plan --matrix crdmatrix.yaml)\" >> \"$GITHUB_OUTPUT\"")]
pub struct Args {
    /// The matrix file [default: crdmatrix.yaml]
    #[arg(long, value_name = "FILE")]
    matrix: Option<PathBuf>,
    /// Kubernetes versions; overrides the matrix file
    #[arg(long, value_name = "VERSIONS")]
    k8s: Vec<Versions>,
    /// The number of jobs [default: one per version]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_SHARDS as i64))]
    shards: Option<u16>,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    let matrix_versions = Matrix::find(args.matrix.as_deref(), args.k8s.is_empty())?.map(|matrix| matrix.k8s);
    let versions = Versions::union(&args.k8s).or(matrix_versions);
    let versions = versions.ok_or(Error::NothingToPlan)?.to_vec();
    let count = args.shards.map_or(versions.len(), usize::from);
    let build_job = |index| {
        let shard = Shard { index, count };
        let shard_versions: Vec<_> = shard.select_versions(&versions).iter().map(ToString::to_string).collect();
        json!({"index": index, "shard": shard.to_string(), "k8s": shard_versions.join(",")})
    };
    console::print_styled(&format!("{}\n", json!({"include": (1..=count).map(build_job).collect::<Vec<_>>()})))?;
    Ok(Exit::Success)
}
