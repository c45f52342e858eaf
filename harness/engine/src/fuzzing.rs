//! The entry point for fuzzing the parsers that are private to this crate.

use std::path::Path;

use crdmatrix_yaml::Source;

use crate::config::matrix::Matrix;
use crate::crd_sources::{Lock, convert_root_schema};
use crate::diff::AllowList;
use crate::go_markers::parse_markers;
use crate::sources::substitute_variables;
use crate::suite::parse_suite;

/// Runs each parser on `text`, without reading a file, and returns the number that accept it.
pub fn run_private_parsers(text: &str) -> usize {
    let mut results = vec![
        Matrix::parse(text).is_ok(),
        AllowList::parse(text).is_ok(),
        serde_json::from_str::<Lock>(text).is_ok(),
        !parse_markers(text).is_empty(),
        substitute_variables(text, &mut |name| name.starts_with('A').then(|| "é/b.c".to_owned())).is_ok(),
    ];
    for document in crdmatrix_yaml::read(&Source::from_text(text)).iter().flatten() {
        let (_, errors) = parse_suite(document, "suite.yaml", Path::new("suite.yaml"));
        results.extend([errors.is_empty(), convert_root_schema(document.value()).is_some()]);
    }
    results.into_iter().filter(|is_accepted| *is_accepted).count()
}
