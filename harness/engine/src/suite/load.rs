//! Loads suites, and once each the CRDs, policies and feature gates that they refer to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crdmatrix_core::Value;
use crdmatrix_yaml::Position;
use rayon::prelude::*;

use super::model::Suite;
use super::parse::{is_suite, may_contain_suite, parse_suite};
use crate::crd_sources::{CrdSource, SourceStore};
use crate::files;
use crate::sources::{InputError, InputSpec, Inputs, RawFile};

/// Where openshift/api keeps the CRDs of a suite, relative to the suite's directory.
const DEFAULT_CRD_DIRECTORY: &str = "../../zz_generated.crd-manifests";
/// Where it keeps the FeatureGate manifests, relative to an ancestor of the suite.
pub(super) const FEATURE_GATE_DIRECTORY: &str = "payload-manifests/featuregates";

/// The inputs of `crdmatrix test`.
#[derive(Debug, Clone, Default)]
pub struct SuiteInputs {
    /// Suite files, or directories to search for them.
    pub paths: Vec<PathBuf>,
    /// The paths and sources of the CRDs under test. They replace those that a suite names.
    pub crds: Vec<PathBuf>,
    /// Provides the CRDs of sources.
    pub store: SourceStore,
    /// Admission configuration, in addition to that of each suite.
    pub policies: Vec<PathBuf>,
    /// Globs that match the ends of the paths to exclude.
    pub exclude: Vec<String>,
    /// Selects the tests whose name, or whose suite's name, contains this text.
    pub filter: Option<String>,
}

/// Files that suites refer to.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Dependency {
    paths: Vec<PathBuf>,
    is_crds: bool,
}

/// A suite with its dependencies.
#[derive(Debug)]
pub(super) struct LoadedSuite {
    pub suite: Suite,
    crds: Dependency,
    policies: Dependency,
    feature_gates: Dependency,
}

/// Loaded suites.
#[derive(Debug)]
pub struct Suites {
    pub(super) suites: Vec<LoadedSuite>,
    dependencies: BTreeMap<Dependency, Inputs>,
    /// The errors that belong to no single test.
    pub(super) errors: Vec<InputError>,
    pub(super) notes: Vec<String>,
}

/// The suites of one file.
#[derive(Default)]
struct ParsedFile {
    suites: Vec<Suite>,
    errors: Vec<InputError>,
    notes: Vec<String>,
}

impl Suites {
    /// Loads `inputs`. An error in one file leaves the others runnable.
    pub fn load(inputs: &SuiteInputs) -> Self {
        let search = InputSpec { paths: inputs.paths.clone(), exclude: inputs.exclude.clone(), ..InputSpec::default() };
        let (raw_files, errors) = search.read_raw_files(may_contain_suite);
        let mut loaded = Self { suites: Vec::new(), dependencies: BTreeMap::new(), errors, notes: Vec::new() };
        for parsed in raw_files.par_iter().map(parse_file).collect::<Vec<_>>() {
            loaded.errors.extend(parsed.errors);
            loaded.notes.extend(parsed.notes);
            loaded.suites.extend(parsed.suites.into_iter().filter_map(|suite| LoadedSuite::new(suite, inputs)));
        }
        let dependencies: BTreeSet<_> = loaded.suites.iter().flat_map(LoadedSuite::list_dependencies).collect();
        let load = |dependency: &Dependency| (dependency.clone(), dependency.load(inputs));
        loaded.dependencies = dependencies.into_par_iter().map(load).collect();
        for error in loaded.dependencies.values().flat_map(|inputs| &inputs.errors) {
            if !loaded.errors.contains(error) {
                loaded.errors.push(error.clone());
            }
        }
        loaded
    }

    pub(super) fn get_crds(&self, suite: &LoadedSuite) -> &Inputs {
        &self.dependencies[&suite.crds]
    }

    pub(super) fn get_feature_gates(&self, suite: &LoadedSuite) -> &Inputs {
        &self.dependencies[&suite.feature_gates]
    }

    /// Returns the admission configuration of `suite`. Errors if a part of it is unreadable.
    pub(super) fn list_policies(&self, suite: &LoadedSuite) -> Result<Vec<Value>, String> {
        let inputs = &self.dependencies[&suite.policies];
        if let Some(error) = inputs.errors.first() {
            return Err(format!("its policies cannot be read: {error}"));
        }
        let from_files = inputs.files.iter().flat_map(|file| file.to_objects());
        Ok(from_files.chain(suite.suite.settings.inline_policies.iter().cloned()).collect())
    }

    /// Returns each distinct list of CRDs.
    pub(super) fn iter_crd_inputs(&self) -> impl Iterator<Item = &Inputs> {
        self.dependencies.iter().filter(|(dependency, _)| dependency.is_crds).map(|(_, inputs)| inputs)
    }
}

impl LoadedSuite {
    /// Returns `None` if the filter of `inputs` leaves no test.
    fn new(mut suite: Suite, inputs: &SuiteInputs) -> Option<Self> {
        if let Some(filter) = inputs.filter.as_ref().filter(|filter| !suite.name.contains(*filter)) {
            suite.tests.retain(|test| test.name.contains(filter));
        }
        let resolve = |path: &PathBuf| resolve_suite_path(&suite, path);
        let settings = &suite.settings;
        let crds = if !inputs.crds.is_empty() {
            inputs.crds.clone()
        } else if !settings.crd_paths.is_empty() {
            let is_source = |path: &PathBuf| path.to_str().is_some_and(CrdSource::is_source);
            settings.crd_paths.iter().map(|path| if is_source(path) { path.clone() } else { resolve(path) }).collect()
        } else {
            Vec::from_iter(Some(resolve(&DEFAULT_CRD_DIRECTORY.into())).filter(|directory| directory.is_dir()))
        };
        let policies = inputs.policies.iter().cloned().chain(settings.policy_paths.iter().map(resolve)).collect();
        let ancestors = suite.directory.ancestors().filter(|_| !settings.feature_gates.is_empty());
        let feature_gates = ancestors.map(|ancestor| ancestor.join(FEATURE_GATE_DIRECTORY)).find(|path| path.is_dir());
        let feature_gates = feature_gates.iter().map(resolve).collect();
        (!suite.tests.is_empty()).then_some(Self {
            crds: Dependency { paths: crds, is_crds: true },
            policies: Dependency { paths: policies, is_crds: false },
            feature_gates: Dependency { paths: feature_gates, is_crds: false },
            suite,
        })
    }

    fn list_dependencies(&self) -> [&Dependency; 3] {
        [&self.crds, &self.policies, &self.feature_gates]
    }
}

impl Dependency {
    fn load(&self, inputs: &SuiteInputs) -> Inputs {
        let spec = InputSpec { exclude: inputs.exclude.clone(), store: inputs.store.clone(), ..InputSpec::default() };
        let spec = if self.is_crds {
            spec.with_crds(&self.paths, Path::to_owned)
        } else {
            InputSpec { paths: self.paths.clone(), ..spec }
        };
        spec.load(Path::new(""))
    }
}

/// Resolves `path` against the directory of `suite`. The result is relative if the suite's own name is.
fn resolve_suite_path(suite: &Suite, path: &Path) -> PathBuf {
    let joined = suite.directory.join(path);
    let resolved = files::resolve_path(&joined).unwrap_or(joined);
    match std::env::current_dir() {
        Ok(directory) if Path::new(&suite.file).is_relative() => files::compute_relative_path(&directory, &resolved),
        _ => resolved,
    }
}

fn parse_file(file: &RawFile) -> ParsedFile {
    let mut parsed = ParsedFile::default();
    let mut add_error =
        |position, message| parsed.errors.push(InputError { file: file.name.clone(), position, message });
    let documents = crdmatrix_yaml::read(&file.source);
    if documents.is_empty() && !file.is_discovered {
        add_error(None, "the file has no suite".to_owned());
    }
    for document in documents {
        match document {
            Err(error) => add_error(Some(Position { line: error.line, column: error.column }), error.cause),
            Ok(document) if is_suite(document.value()) => {
                let (suite, errors) = parse_suite(&document, &file.name, &file.path);
                errors.into_iter().for_each(|error| add_error(Some(error.position), error.message));
                if let Some(offset) = document.ignored_offset() {
                    let message = "this text is outside the suite; check its indentation".to_owned();
                    add_error(Some(file.source.get_position(offset)), message);
                }
                if document.value().get("featureGate").is_some() {
                    let location = format!("{}:{}", file.name, document.locate_field("featureGate").line);
                    parsed.notes.push(format!("{location}: `featureGate` has no effect; the key is `featureGates`"));
                }
                parsed.suites.push(suite);
            }
            Ok(_) if file.is_discovered => {}
            Ok(document) => {
                let message = "this document is not a suite: it has no `tests.onCreate` or `tests.onUpdate`";
                add_error(Some(document.position()), message.to_owned());
            }
        }
    }
    parsed
}
