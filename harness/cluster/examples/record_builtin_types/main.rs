//! Records the kinds that default API servers serve, and their fields, for the validator to embed.
//!
//!     cargo run --example record_builtin_types -- harness/validator/data 1.29.4=SOURCE 1.30.3=SOURCE ...
//!
//! Pass one version of every supported minor, oldest first. SOURCE is a checkout of Kubernetes at that version. It
//! supplies what no server publishes: which fields are pointers or `omitempty`, and the Go names of their types.

mod discovery;
mod go_source;
mod history;
mod openapi;

use std::collections::BTreeMap;
use std::path::Path;

use crdmatrix_cluster::backend::{Backend, ProcessBackend, ServerFlags};
use crdmatrix_cluster::binaries::BinaryResolver;
use crdmatrix_cluster::{Progress, VersionRequest};
use crdmatrix_core::Version;

use go_source::GoSource;
use history::History;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The properties of one kind or field.
type Facts = serde_json::Map<String, serde_json::Value>;

/// Entries by section and name: kinds by API version, or fields by struct.
type Table = BTreeMap<String, BTreeMap<String, Facts>>;

const USAGE: &str = "usage: record_builtin_types OUTPUT_DIRECTORY VERSION=SOURCE_DIRECTORY...";

#[tokio::main]
async fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let output_directory = arguments.next().filter(|_| arguments.len() > 0).ok_or(USAGE)?;
    let resolver = BinaryResolver::from_environment(None)?;
    let backend = ProcessBackend { resolver, flags: ServerFlags::default(), should_detach: false };
    let (mut kind_history, mut field_history) = (History::default(), History::default());
    for argument in arguments {
        let (version, source_directory) = argument.split_once('=').ok_or(USAGE)?;
        let version: Version = version.parse()?;
        let request = VersionRequest { version, nearest_patch: false };
        let cluster = backend.start_cluster(request, &Progress::new(|_| {})).await?;
        cluster.client().wait_until_ready().await?;
        let mut kinds = discovery::list_kinds(cluster.client()).await?;
        let structs = openapi::list_structs(cluster.client(), &mut kinds, GoSource::new(source_directory)).await?;
        cluster.shut_down().await?;
        kind_history.add_release(version, kinds);
        field_history.add_release(version, structs);
    }
    std::fs::write(Path::new(&output_directory).join("kinds.json"), kind_history.format_json(false))?;
    std::fs::write(Path::new(&output_directory).join("fields.json"), field_history.format_json(true))?;
    Ok(())
}
