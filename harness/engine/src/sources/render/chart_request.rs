//! A chart with the values and the release to render it for.

use std::path::PathBuf;

use crdmatrix_core::Value;

use super::{RenderContext, ci_values};
use crate::sources::{Candidate, HelmRelease};

/// One rendering of a chart.
pub(in crate::sources) struct ChartRequest {
    pub candidate: Candidate,
    pub options: ChartOptions,
    /// The file name of the values, if they are from the chart's `ci/`.
    pub ci_values_name: Option<String>,
}

/// The input of `helm template` besides the chart and the Kubernetes version. Later values take precedence.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(in crate::sources) struct ChartOptions {
    pub value_files: Vec<PathBuf>,
    /// The contents of further values files.
    pub inline_values: Vec<String>,
    /// Such as `--set=a=b`.
    pub flags: Vec<String>,
    pub release: HelmRelease,
    /// Kustomizations without resources, which are applied to the output in order.
    pub post_renderers: Vec<Value>,
    /// The values that come from a Secret, and must not be shown.
    pub secret_values: Vec<String>,
}

impl ChartRequest {
    /// Returns the renderings of `candidate`. A named chart has the user's options. A discovered one has its default
    /// values, and then each values file in its `ci/`.
    pub fn list(candidate: &Candidate, context: &RenderContext) -> Vec<Self> {
        let create_request = |options, ci_values_name| Self { candidate: candidate.clone(), options, ci_values_name };
        if !candidate.is_discovered {
            let options = ChartOptions {
                value_files: context.spec.values.iter().map(|path| context.base.join(path)).collect(),
                flags: context.spec.set.iter().map(|value| format!("--set={value}")).collect(),
                release: context.spec.release.clone(),
                ..ChartOptions::default()
            };
            return vec![create_request(options, None)];
        }
        let mut requests = vec![create_request(ChartOptions::default(), None)];
        for path in ci_values::list_files(candidate, context) {
            let name = path.file_name().map(|name| name.to_string_lossy().into_owned());
            requests.push(create_request(ChartOptions { value_files: vec![path], ..ChartOptions::default() }, name));
        }
        requests
    }
}
