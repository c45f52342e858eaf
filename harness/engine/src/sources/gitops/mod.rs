//! Follows Flux and Argo CD objects to the manifests that they deploy from the repository.

mod argo_cd;
mod artifacts;
mod checkout;
mod deployment;
mod envsubst;
mod flux_kustomization;
mod flux_source;
mod helm_release;
mod object_index;
mod post_build;
mod resolver;
mod traversal;

pub(crate) use envsubst::substitute_variables;
pub(super) use post_build::mark_unresolved_variables;
pub(super) use traversal::{Traversal, TraversedPaths};
