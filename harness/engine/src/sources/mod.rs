//! Loads documents from files, directories, standard input, kustomize and Helm.

mod assertions;
mod contents;
mod discovery;
mod find;
mod gitignore;
mod gitops;
mod ignored;
mod inputs;
mod kustomization;
mod kustomization_tree;
mod load;
mod lost_documents;
mod objects;
mod raw_files;
mod render;
mod selection;
mod test_data;
#[cfg(test)]
mod tests;
mod unchecked;

pub use discovery::is_renderer_file;
pub use find::affects_file_search;
pub(crate) use gitops::substitute_variables;
pub use ignored::{IgnoreReason, IgnoredPath};
use inputs::Candidate;
pub use inputs::{
    CrdVariant, DeploymentPaths, Document, File, HelmRelease, InputError, InputSpec, Inputs, Origin, Renderer,
    SourceFile, reparse_file,
};
pub use kustomization::KUSTOMIZATION_FILE_NAMES;
pub(crate) use raw_files::RawFile;
pub use test_data::{format_exclude_glob, list_test_directories};
pub use unchecked::UncheckedFields;
pub(crate) use unchecked::{fit_placeholders, remove_placeholder_errors};
