//! The commands that resolve the missing CRDs of a report.

use std::collections::BTreeSet;

use crdmatrix_core::GroupVersionKind;
use crdmatrix_engine::crd_sources::{Catalog, CrdSource};
use crdmatrix_engine::job::Job;
use crdmatrix_engine::plan::can_be_custom;
use crdmatrix_engine::results::{Report, Status};
use crdmatrix_engine::text::{escape_multiline, format_count, quote_argument};

use super::BOLD;

/// Returns the help for standard error, or `None` if no custom resource fails for lack of a CRD.
pub fn render_missing_crd_help(job: &Job, report: &Report) -> Option<String> {
    let mut kinds = BTreeSet::new();
    for result in &report.results {
        let identity = GroupVersionKind::new(&result.info.api_version, &result.info.kind);
        let mut groups = result.version_groups.iter();
        // A note is a more specific hint, such as for a misspelled kind.
        if groups.any(|group| {
            group.status == Status::Rejected && group.effective_verdict().code == Some(404) && group.note.is_empty()
        }) && job.plan.documents[result.plan_index].crd_index.is_none()
            && can_be_custom(identity)
        {
            kinds.insert(format!("{}/{}", identity.group, identity.kind));
        }
    }
    if kinds.is_empty() {
        return None;
    }
    let (count, command) = (format_count(kinds.len(), "kind"), format_command_line());
    let mut text = if job.sets.iter().all(|(set, _)| set.catalogs.is_empty()) {
        format!(
            "the input has no CRD for {count}. To use a public catalog's schemas, run:\n    {command} --catalog datree\n"
        )
    } else {
        format!("neither the input nor the catalog has a CRD for {count}.\n")
    };
    text += "  To pin the real CRDs, run this, with a source from `crdmatrix crds --help`:\n";
    text += "    crdmatrix crds add git+https://HOST/REPOSITORY@TAG#PATH\n";
    text += &format!("  To exclude the resources, run:\n    {command} --skip {}\n", Vec::from_iter(kinds).join(","));
    Some(format!("{BOLD}help:{BOLD:#} {}", escape_multiline(&text)))
}

/// Returns this process's command line, without the values of `--set` and the credentials of URLs.
fn format_command_line() -> String {
    let mut words = vec!["crdmatrix".to_owned()];
    for argument in std::env::args_os().skip(1) {
        let argument = argument.to_string_lossy();
        match argument.split_once('=').filter(|_| argument.starts_with("--")) {
            Some((option, value)) => words.push(format!("{option}={}", redact_value(option, value))),
            None => words.push(redact_value(words.last().map_or("", String::as_str), &argument)),
        }
    }
    words.iter().map(|word| quote_argument(word)).collect::<Vec<_>>().join(" ")
}

fn redact_value(option: &str, value: &str) -> String {
    if matches!(option, "--set" | "--helm-set") {
        return format!("{}=<redacted>", value.split('=').next().unwrap_or_default());
    }
    if !value.contains("://") {
        return value.to_owned();
    }
    let source = value.parse::<CrdSource>().map(|source| source.to_string());
    let name = source.or_else(|_| Catalog::parse(value, std::path::Path::to_owned).map(|catalog| catalog.to_string()));
    name.unwrap_or_else(|_| "<redacted>".to_owned())
}
