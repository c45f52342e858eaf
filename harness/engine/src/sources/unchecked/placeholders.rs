//! Searches for placeholders that a document's schema accepts. A placeholder of the wrong type would end the request
//! before the other fields are validated.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::release::MINORS;
use crdmatrix_core::{Map, ObjectView, Release, Value};
use crdmatrix_diagnostics::messages::get_field_errors;
use crdmatrix_validator::{ApiServer, ErrorKind, Manifest, Mode};
use crdmatrix_yaml::PathSegment;
use foldhash::HashMap;
use rayon::prelude::*;

use super::fields::{Part, UncheckedFields, create_default_placeholder};
use super::verdicts::resolve_error_path;
use crate::sources::Inputs;

/// The maximum number of requests in the search for one document.
const MAX_ATTEMPTS: usize = 2000;

/// Values of common formats. `e30=` is `{}` in base64.
const FORMATTED_PLACEHOLDERS: [&str; 12] = [
    "1Gi",
    "1h",
    "unchecked.example.com",
    "https://unchecked.example.com",
    "unchecked@example.com",
    "192.0.2.0/24",
    "2001:db8::1",
    "/unchecked",
    "0 0 * * *",
    "Etc/UTC",
    "{}",
    "e30=",
];

/// How far a request gets, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    AllValidated,
    RulesNotChecked,
    NotDecoded,
    WrongTypes,
    /// The client refuses the name or the namespace.
    NotSent,
}

/// The result of one assignment of placeholders.
struct Attempt {
    placeholders: Vec<Value>,
    /// The progress, the number of errors at unchecked fields, and the number of all errors. Lower is better.
    score: (Progress, usize, usize),
    error_paths: Vec<Vec<PathSegment>>,
    /// The values that an error lists as supported.
    supported_values: Vec<Value>,
}

struct PlaceholderSearch<'a> {
    object: &'a Value,
    unchecked: &'a UncheckedFields,
    server: &'a ApiServer,
    attempt_count: usize,
}

/// Replaces the placeholders in `inputs` with those that cause the fewest errors on `release`, by default the newest.
pub(crate) fn fit_placeholders(inputs: &mut Inputs, release: Option<Release>) {
    let Some(release) = release.or_else(|| Release::new(MINORS.last()?.newest).ok()) else { return };
    let mut servers: HashMap<[String; 2], ApiServer> = HashMap::default();
    let get_type = |object: &Value| [ObjectView(object).api_version(), ObjectView(object).kind()].map(str::to_owned);
    let documents = inputs.files.iter().flat_map(|file| &file.documents);
    for document in documents.filter(|document| document.unchecked.is_some()) {
        let object = document.yaml.value();
        servers.entry(get_type(object)).or_insert_with(|| create_server(inputs, ObjectView(object), release));
    }
    if servers.is_empty() {
        return;
    }
    inputs.files.par_iter_mut().flat_map(|file| &mut file.documents).for_each(|document| {
        if let Some(unchecked) = &document.unchecked {
            let object = document.yaml.value();
            let search = PlaceholderSearch { object, unchecked, server: &servers[&get_type(object)], attempt_count: 0 };
            *document.yaml.value_mut() = search.find_best_object();
        }
    });
}

/// Returns a server that has the CRD of `object`, if `inputs` contain one.
fn create_server(inputs: &Inputs, object: ObjectView, release: Release) -> ApiServer {
    let mut server = ApiServer::new(release);
    let is_definition = |crd: &CrdView| {
        crd.defined_kind() == object.group_kind() && crd.find_version(object.group_version_kind().version).is_some()
    };
    if let Some(crd) = inputs.iter_crds().map(|(_, crd)| CrdView(crd.value())).find(is_definition) {
        server.send(&Manifest::new(crd.0.clone()), Mode::Apply);
    }
    server
}

impl PlaceholderSearch<'_> {
    fn find_best_object(mut self) -> Value {
        let defaults = (0..self.unchecked.variables.len()).map(|index| create_default_placeholder(index).into());
        let mut best = self.try_placeholders(defaults.collect());
        while let Some(better) = self.find_better_attempt(&best) {
            best = better;
        }
        self.unchecked.insert_placeholders(self.object, &best.placeholders)
    }

    fn find_better_attempt(&mut self, current: &Attempt) -> Option<Attempt> {
        let suspects = self.list_suspect_variables(current);
        // A decoder reports only its first error, so two variables may have to change before the score does.
        let has_default = |&index: &usize| current.placeholders[index] == create_default_placeholder(index).into();
        let unchanged: Vec<_> = suspects.iter().copied().filter(has_default).collect();
        for variable_indexes in suspects.chunks(1).chain((unchanged.len() > 1).then_some(&unchanged[..])) {
            let candidates: Vec<_> = variable_indexes.iter().map(|&index| list_candidates(index, current)).collect();
            for candidate_index in 0..candidates[0].len() {
                if self.attempt_count >= MAX_ATTEMPTS {
                    return None;
                }
                let mut placeholders = current.placeholders.clone();
                for (&variable_index, values) in variable_indexes.iter().zip(&candidates) {
                    placeholders[variable_index] = values[candidate_index].clone();
                }
                let attempt = self.try_placeholders(placeholders);
                if attempt.score < current.score {
                    return Some(attempt);
                }
            }
        }
        None
    }

    /// Returns the indexes of the variables in the fields that have an error, or whose ancestor has one that is
    /// not about its type.
    fn list_suspect_variables(&self, attempt: &Attempt) -> Vec<usize> {
        let mut indexes = Vec::new();
        for field in &self.unchecked.fields {
            let is_related = |path: &Vec<PathSegment>| match attempt.score.0 {
                Progress::WrongTypes => field.path == *path,
                _ => field.path.starts_with(path),
            };
            if attempt.error_paths.iter().any(is_related) {
                indexes.extend(field.parts.iter().filter_map(|part| match part {
                    Part::Variable(index) => Some(*index),
                    Part::Text(_) => None,
                }));
            }
        }
        indexes.sort_unstable();
        indexes.dedup();
        indexes
    }

    fn try_placeholders(&mut self, placeholders: Vec<Value>) -> Attempt {
        self.attempt_count += 1;
        let object = self.unchecked.insert_placeholders(self.object, &placeholders);
        let manifest = Manifest::new(object.clone());
        let verdict = self.server.clone().send(&manifest, Mode::Apply);
        // No placeholder changes whether the kind is served.
        let errors = if verdict.code == Some(404) { Vec::new() } else { get_field_errors(&verdict) };
        let has_kind = |is_match: fn(&ErrorKind) -> bool| errors.iter().any(|error| is_match(&error.kind));
        let progress = if manifest.find_client_error(Mode::Apply).is_some() {
            Progress::NotSent
        } else if !verdict.causes.is_empty() || errors.is_empty() {
            if has_kind(ErrorKind::is_secondary) { Progress::RulesNotChecked } else { Progress::AllValidated }
        } else if has_kind(|kind| matches!(kind, ErrorKind::TypeMismatch(_) | ErrorKind::UndeclaredField)) {
            Progress::WrongTypes
        } else {
            Progress::NotDecoded
        };
        let error_paths: Vec<_> = errors.iter().map(|error| resolve_error_path(&object, error)).collect();
        let mut supported_values = Vec::new();
        for error in &errors {
            if let ErrorKind::UnsupportedValue(values) = &error.kind {
                supported_values.extend(values.iter().cloned());
            }
        }
        let own_error_count = error_paths.iter().filter(|path| self.unchecked.contains_path(path)).count();
        Attempt { placeholders, score: (progress, own_error_count, errors.len()), error_paths, supported_values }
    }
}

/// Returns the placeholders to try for the variable at `variable_index`. Numbers and addresses differ between
/// variables, because the keys of a list must.
fn list_candidates(variable_index: usize, current: &Attempt) -> Vec<Value> {
    let number = variable_index as i64 + 1;
    let mut candidates = current.supported_values.clone();
    candidates.push(create_default_placeholder(variable_index).into());
    candidates.extend([number.to_string(), format!("192.0.2.{}", number % 255)].map(Value::from));
    candidates.extend([number, 30_000 + number].map(Value::from));
    candidates.extend([true.into(), false.into(), Value::from(Vec::new()), Map::new().into()]);
    candidates.extend(FORMATTED_PLACEHOLDERS.map(Value::from));
    candidates
}
