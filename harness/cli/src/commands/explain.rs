//! `crdmatrix explain`.

use std::fmt::Write;

use crdmatrix_core::Capability;
use crdmatrix_core::release::{CapabilitySpec, MINORS};
use crdmatrix_diagnostics::FindingKind;
use crdmatrix_engine::Exit;

use crate::reporters::finding_pages::get_page;
use crate::{Error, console};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A finding such as nested-metadata, or a capability such as cel-sets; if omitted, lists the findings
    name: Option<String>,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    console::print_styled(&args.name.as_deref().map_or_else(|| Ok(list_findings()), explain_name)?)?;
    Ok(Exit::Success)
}

fn list_findings() -> String {
    let width = FindingKind::ALL.iter().map(|kind| kind.name().len()).max().unwrap_or(0);
    let mut text = String::new();
    for &kind in FindingKind::ALL {
        let _ = writeln!(text, "{:width$}  {}", kind.name(), get_page(kind).lines().next().unwrap_or_default());
    }
    text + "\n`crdmatrix explain NAME` shows details. `--allow NAME` hides a finding, and `--deny NAME` fails on it.\n"
}

fn explain_name(name: &str) -> Result<String, Error> {
    if let Some(&kind) = FindingKind::ALL.iter().find(|kind| kind.name() == name) {
        return Ok(format!(
            "{name}\n\n{}\n\n`--allow {name}` hides it; `--deny {name}` fails on it.\n",
            get_page(kind)
        ));
    }
    let specs = Capability::ALL.iter().map(|capability| capability.spec());
    if let Some(spec) = specs.clone().find(|spec| spec.name == name) {
        return Ok(explain_capability(spec));
    }
    let names = FindingKind::ALL.iter().map(|kind| kind.name()).chain(specs.map(|spec| spec.name));
    let nearest = names.min_by_key(|candidate| strsim::osa_distance(name, candidate)).unwrap_or_default();
    Err(Error::UnknownTopic { name: name.to_owned(), nearest })
}

fn explain_capability(spec: &CapabilitySpec) -> String {
    let changes: Vec<_> =
        MINORS.iter().filter_map(|minor| spec.find_change(minor)).map(|patches| patches.to_string()).collect();
    let releases =
        if changes.is_empty() { "a future release".to_owned() } else { format!("Kubernetes {}", changes.join(", ")) };
    let mut text = format!("{}\n\nFrom {releases}: {}.", spec.name, spec.summary);
    if let Some(version) = spec.stored_since {
        let _ = write!(text, " An expression that is already stored may use it from {version}.");
    }
    if let Some(go_version) = spec.find_first_go_version() {
        let _ = write!(text, " It comes from Go {go_version}, so a vendor's build may differ; see `--go`.");
    }
    text + "\n"
}
