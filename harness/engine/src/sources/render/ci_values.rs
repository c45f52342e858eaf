//! Finds the values in a chart's `ci/`, and reduces their renderings to what the default values do not render.

use std::fs;
use std::path::{Path, PathBuf};

use crdmatrix_core::{ObjectView, Value, Version};
use crdmatrix_validator::admission_kinds::{self, LIMIT_RANGE, NAMESPACE};
use foldhash::HashSet;

use super::helm_output::is_values_error;
use super::{ChartRequest, RenderContext};
use crate::sources::discovery::{CHART_FILE_NAME, is_ci_values_file};
use crate::sources::{Candidate, Inputs};

/// Returns the values files in the `ci/` of `chart` that are not excluded, sorted by name.
pub(super) fn list_files(chart: &Candidate, context: &RenderContext) -> Vec<PathBuf> {
    let entries = fs::read_dir(chart.path.join("ci")).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(|path| is_ci_values_file(path)).collect();
    paths.retain(|path| {
        !context.exclusions.matches_ancestor(Path::new(&context.create_source(chart, path.clone()).name))
    });
    paths.sort();
    paths
}

/// Names each of `outputs` that has values from `ci/`, and removes what an earlier rendering of its chart also has.
pub(super) fn remove_repetitions(requests: &[ChartRequest], mut outputs: &mut [Inputs], versions: &[Version]) {
    for chart_requests in requests.chunk_by(|_, next| next.ci_values_name.is_some()) {
        let Some(chart_outputs) = outputs.split_off_mut(..chart_requests.len()) else { return };
        if let [default_output, ci_outputs @ ..] = chart_outputs
            && !ci_outputs.is_empty()
        {
            // A chart that requires values is validated with those that it ships.
            default_output.errors.retain(|error| !is_values_error(&error.message));
            default_output
                .renderers
                .iter_mut()
                .for_each(|chart| _ = chart.missing_requirement.take_if(|_| default_output.errors.is_empty()));
            ci_outputs.iter_mut().for_each(|output| output.renderers.clear());
            reduce_ci_outputs(default_output, &chart_requests[1..], ci_outputs, versions);
        }
    }
}

fn reduce_ci_outputs(default_output: &Inputs, requests: &[ChartRequest], outputs: &mut [Inputs], versions: &[Version]) {
    let default_objects: HashSet<_> = iter_objects(default_output, versions).collect();
    let mut seen = default_objects.clone();
    for (request, output) in requests.iter().zip(outputs) {
        let values_name = request.ci_values_name.as_deref().unwrap_or_default();
        output.errors.retain(|error| !default_output.errors.contains(error));
        output.errors.iter_mut().for_each(|error| error.message.insert_str(0, &format!("with ci/{values_name}: ")));
        output.files.retain(|file| file.rejection.is_none() || default_output.files.is_empty());
        let objects: Vec<_> = iter_objects(output, versions).collect();
        // An equal object may get another verdict next to another CRD, Namespace or policy.
        let is_comparable =
            objects.iter().all(|entry| !affects_other_objects(&entry.0) || default_objects.contains(entry));
        for file in &mut output.files {
            let file_versions = file.versions.as_deref().unwrap_or(versions);
            let is_seen =
                |object: &Value| file_versions.iter().all(|&version| seen.contains(&(object.clone(), version)));
            file.documents.retain(|document| !is_comparable || !is_seen(document.yaml.value()));
            file.name = format!("{}#ci/{values_name}", file.name);
            // With this path, the default rendering is nearer than any other one of the chart.
            file.path = request.candidate.path.join(values_name).join(CHART_FILE_NAME);
        }
        output.files.retain(|file| !file.documents.is_empty());
        if is_comparable {
            seen.extend(objects);
        }
    }
}

/// Returns each object of `output` once for each of `versions` that has it.
fn iter_objects<'a>(output: &'a Inputs, versions: &'a [Version]) -> impl Iterator<Item = (Value, Version)> {
    output.files.iter().flat_map(move |file| {
        let file_versions = file.versions.as_deref().unwrap_or(versions);
        let objects = file.documents.iter().map(|document| document.yaml.value());
        objects.flat_map(move |object| file_versions.iter().map(move |&version| (object.clone(), version)))
    })
}

fn affects_other_objects(object: &Value) -> bool {
    let kind = ObjectView(object).group_kind();
    ObjectView(object).is_crd()
        || kind == NAMESPACE
        || kind == LIMIT_RANGE
        || admission_kinds::is_exempt_from_policies(kind)
}
