//! `crdmatrix schema`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crdmatrix_core::{Release, Value};
use crdmatrix_diagnostics::JsonSchema;
use crdmatrix_engine::Exit;
use crdmatrix_engine::sources::CrdVariant;
use crdmatrix_engine::text::{escape_single_line, format_count};
use crdmatrix_validator::{ApiServer, Manifest, Mode};
use rayon::prelude::*;

use crate::args::InputArgs;
use crate::reporters::write_schema_file;
use crate::{Error, console};

/// The schema file that selects a schema by each manifest's kind.
const INDEX_FILE: &str = "all.json";

#[derive(Debug, clap::Args)]
#[command(after_help = "\
The schema of CustomResourceDefinition itself is always written.

Examples:
  crdmatrix schema config/crd --out schemas
  crdmatrix schema --k8s 1.34 --out schemas
  kubeconform -schema-location 'schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json' config/samples
  # yaml-language-server: $schema=schemas/all.json")]
pub struct Args {
    /// The output directory for GROUP/KIND_VERSION.json and all.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write the schemas of the built-in kinds that this Kubernetes version serves
    #[arg(long, value_name = "VERSION")]
    k8s: Option<Release>,
    #[command(flatten)]
    inputs: InputArgs,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    let inputs = args.inputs.to_spec().load(Path::new(""));
    // Of a chart's renderings, the one for the newest version comes last and so replaces the others.
    let crds = inputs.list_crd_variants();
    let mut errors: Vec<_> = inputs.errors.iter().map(|error| (Exit::BadInput, error.to_string())).collect();
    if crds.is_empty() && args.k8s.is_none() && errors.is_empty() && !args.inputs.to_spec().is_empty() {
        return Err(Error::NoCrdForSchema);
    }
    let generated: Vec<_> = crds.par_iter().map(|crd| generate_schemas(crd.document.value())).collect();
    let built_in_schemas = args.k8s.into_iter().flat_map(JsonSchema::generate_for_built_in_kinds);
    let mut schemas: BTreeMap<_, _> = (built_in_schemas.chain([JsonSchema::generate_for_crd_kind()]))
        .map(|schema| (schema.file_name(), ("crdmatrix", schema)))
        .collect();
    for (CrdVariant { file_name, document, .. }, crd_schemas) in crds.into_iter().zip(generated) {
        if crd_schemas.is_none() {
            let message = format!(
                "{}:{}: no version accepts this CRD; run `crdmatrix check` for details",
                file_name,
                document.line()
            );
            errors.push((Exit::Unexpected, message));
        }
        for schema in crd_schemas.into_iter().flatten() {
            match schemas.get(&schema.file_name()) {
                Some((first_file, existing)) if *first_file != file_name && *existing != schema => {
                    let message = format!(
                        "{first_file} and {} define {} differently; exclude one with --exclude",
                        file_name, schema.kind
                    );
                    errors.push((Exit::BadInput, message));
                }
                _ => drop(schemas.insert(schema.file_name(), (file_name, schema))),
            }
        }
    }
    schemas
        .par_iter()
        .try_for_each(|(name, (_, json_schema))| write_schema_file(&args.out.join(name), &json_schema.schema))?;
    write_schema_file(
        &args.out.join(INDEX_FILE),
        &JsonSchema::generate_index(schemas.values().map(|(_, schema)| schema)),
    )?;
    console::print_styled(&format!(
        "wrote {} and {INDEX_FILE} to {}\n",
        format_count(schemas.len(), "schema"),
        escape_single_line(&args.out.to_string_lossy())
    ))?;
    errors.dedup();
    errors.iter().for_each(|(_, message)| console::print_error(message));
    Ok(errors.iter().map(|(exit, _)| *exit).max().unwrap_or(Exit::Success))
}

/// Returns `None` if no release accepts `crd`: only the names of an accepted CRD are safe to use in a path.
fn generate_schemas(crd: &Value) -> Option<Vec<JsonSchema>> {
    let manifest = Manifest::new(crd.clone());
    let is_accepted_by = |release| ApiServer::new(release).send(&manifest, Mode::Create).is_accepted();
    Release::all().any(is_accepted_by).then(|| JsonSchema::generate_for_resources(crd))
}
