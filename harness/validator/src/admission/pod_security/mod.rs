//! The `PodSecurity` plugin and the Pod Security Standards.

mod baseline;
mod checks;
mod labels;
mod plugin;
mod restricted;

pub(super) use plugin::{PodSecurity, get_template_path};
pub(crate) use plugin::{build_pod_from_template, find_pod_violation};
