//! Runs kustomize and Helm, and maps their output to the source files.

mod api_versions;
mod chart;
mod chart_dependencies;
mod chart_request;
mod ci_values;
mod context;
mod helm;
mod helm_output;
mod kustomize;
mod line_map;
mod overlay;
mod post_render;
mod process;

pub(super) use chart_request::{ChartOptions, ChartRequest};
pub(super) use context::RenderContext;
pub(super) use helm::{render_charts, set_default_namespaces};
pub(super) use kustomize::{build_kustomization, build_overlay};
pub(super) use overlay::Overlay;
