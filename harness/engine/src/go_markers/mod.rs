//! Finds the kubebuilder marker in a project's Go source that generated a part of a CRD.

mod index;
mod parse;

pub(crate) use index::{MarkerIndex, WorkTreeMarkers, is_generated};
pub(crate) use parse::parse_markers;
