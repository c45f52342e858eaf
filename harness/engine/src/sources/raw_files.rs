//! Finds and reads files that are not manifests, with the same search as for manifests.

use std::path::{Path, PathBuf};

use crdmatrix_yaml::Source;
use rayon::prelude::*;

use super::find::{self, Exclusions};
use super::{Candidate, InputError, InputSpec, Inputs, Origin, contents};

/// An unparsed file.
pub(crate) struct RawFile {
    /// The name in reports.
    pub name: String,
    /// The canonical path.
    pub path: PathBuf,
    /// True if a directory search found it.
    pub is_discovered: bool,
    pub source: Source,
}

impl InputSpec {
    /// Reads the files of `paths`. Of those in a directory, returns only the ones whose text `is_relevant`.
    pub(crate) fn read_raw_files(&self, is_relevant: fn(&str) -> bool) -> (Vec<RawFile>, Vec<InputError>) {
        let mut inputs = Inputs::default();
        let exclusions = Exclusions::new(&self.exclude).unwrap_or_else(|error| {
            inputs.add_error("--exclude", None, error.to_string());
            Exclusions::default()
        });
        let (candidates, _) = find::find_candidates(self, Path::new(""), &exclusions, &mut inputs);
        let read = |Candidate { name, path, origin, is_discovered, .. }| {
            let source = match origin {
                Origin::StandardInput => contents::read_stream(std::io::stdin().lock(), 0),
                _ => contents::read_file(&path),
            };
            match source {
                Ok(source) if is_discovered && !is_relevant(source.text()) => None,
                Ok(source) => Some(Ok(RawFile { name, path, is_discovered, source })),
                Err(message) => Some(Err(InputError { file: name, position: None, message })),
            }
        };
        let mut files = Vec::new();
        for result in candidates.into_par_iter().filter_map(read).collect::<Vec<_>>() {
            match result {
                Ok(file) => files.push(file),
                Err(error) => inputs.errors.push(error),
            }
        }
        (files, inputs.errors)
    }
}
