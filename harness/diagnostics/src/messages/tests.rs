//! Checks over the recordings under `manifests/` that parsing gives the typed errors that the validator carries.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::mem::{Discriminant, discriminant};
use std::path::{Path, PathBuf};

use crdmatrix_core::{Release, Value, Version};
use crdmatrix_validator::{ApiServer, BadValue, ErrorKind, FieldError, Manifest, Mode, Operation, Outcome, Verdict};
use serde::Deserialize;

use super::get_field_errors;
use super::parse::{parse_cause, parse_rejection};
use crate::test_support::parse_documents;

#[derive(Deserialize)]
struct Recording {
    verdicts: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    mode: Mode,
    document: usize,
    k8s: Vec<Version>,
    #[serde(flatten)]
    verdict: Verdict,
}

fn find_recorded_cases(directory: &Path) -> Vec<PathBuf> {
    let mut cases = Vec::new();
    for path in fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            cases.extend(find_recorded_cases(&path));
        } else if path.with_extension("verdicts.json").exists() {
            cases.push(path);
        }
    }
    cases
}

/// Returns the validator's and the server's verdict for each recorded rejection of `case`.
fn replay_rejections(case: &Path) -> Vec<(Verdict, Verdict)> {
    let recording: Recording =
        serde_json::from_slice(&fs::read(case.with_extension("verdicts.json")).unwrap()).unwrap();
    let documents = parse_documents(&fs::read_to_string(case).unwrap());
    let manifests: Vec<_> = documents.iter().map(|document| Manifest::new(document.value().clone())).collect();
    // As in a plan, a resource that precedes the first CRD is sent after it.
    let mut order: Vec<_> = (0..manifests.len()).collect();
    order[..=manifests.iter().position(Manifest::is_crd).unwrap_or(0)].rotate_right(1);
    let rejections: Vec<_> = recording.verdicts.iter().filter(|entry| entry.verdict.code.is_some()).collect();
    let runs: HashSet<_> = rejections.iter().map(|entry| (entry.mode == Mode::Apply, entry.k8s[0])).collect();
    let mut pairs = Vec::new();
    for (is_apply, version) in runs {
        let mode = if is_apply { Mode::Apply } else { Mode::Create };
        let mut server = ApiServer::new(Release::new(version).unwrap());
        let mut send_manifest = |manifest: &Manifest| {
            let operation = Operation::from_annotation(manifest.object()).unwrap_or(Operation::Write(mode));
            operation.send_manifest(&mut server, manifest)
        };
        let predicted: HashMap<_, _> = order.iter().map(|&index| (index, send_manifest(&manifests[index]))).collect();
        for entry in rejections.iter().filter(|entry| entry.mode == mode && entry.k8s[0] == version) {
            if predicted[&entry.document].outcome != Outcome::Skipped {
                pairs.push((predicted[&entry.document].clone(), entry.verdict.clone()));
            }
        }
    }
    pairs
}

/// Returns the errors that `verdict` carries, without parsing any message.
fn get_carried_errors(verdict: &Verdict) -> Vec<FieldError> {
    match &verdict.message_errors {
        Some(errors) => errors.to_vec(),
        None if verdict.causes.is_empty() => vec![FieldError::without_type("", &verdict.message, ErrorKind::Other)],
        None => verdict.causes.iter().map(|cause| cause.error.as_deref().unwrap().clone()).collect(),
    }
}

/// Compares all fields. Of a bad value, the text preserves only whether there is one, and a plain string.
fn is_same_error(carried: &FieldError, parsed: &FieldError) -> bool {
    // A rule's message such as `true` cannot be told from a value that has no detail.
    if carried.bad_value == BadValue::Omitted && parsed.bad_value != BadValue::Omitted && parsed.detail.is_empty() {
        return carried.detail.starts_with(['[', '{', '"']) || serde_json::from_str::<Value>(&carried.detail).is_ok();
    }
    // Before 1.34 a named Go string is printed without quotes, so it cannot be told from the start of the detail.
    if let (BadValue::Typed { go_syntax, json }, BadValue::Omitted) = (&carried.bad_value, &parsed.bad_value) {
        let detail =
            if carried.detail.is_empty() { go_syntax.clone() } else { format!("{go_syntax}: {}", carried.detail) };
        return *json == format!("\"{go_syntax}\"")
            && *parsed == FieldError { bad_value: BadValue::Omitted, detail, ..carried.clone() };
    }
    let is_same_value = match (&carried.bad_value, &parsed.bad_value) {
        (BadValue::Json(Value::String(text)), BadValue::Typed { .. }) => text.escape_debug().ne(text.chars()),
        (BadValue::Json(Value::String(_)) | BadValue::Omitted, parsed_value) => carried.bad_value == *parsed_value,
        (_, parsed_value) => *parsed_value != BadValue::Omitted,
    };
    is_same_value && *carried == FieldError { bad_value: carried.bad_value.clone(), ..parsed.clone() }
}

/// Returns the kinds of `errors`, except those that the server reports nondeterministically: server-side apply stops
/// at a random undeclared field, and a panic hides every other error.
fn collect_stable_kinds(errors: &[FieldError]) -> HashSet<Discriminant<ErrorKind>> {
    if errors.iter().any(|error| error.kind.is_server_panic()) {
        HashSet::from([discriminant(&ErrorKind::ServerPanic)])
    } else if errors.iter().any(|error| error.kind == ErrorKind::UndeclaredField) {
        HashSet::from([discriminant(&ErrorKind::UndeclaredField)])
    } else {
        errors.iter().map(|error| discriminant(&error.kind)).collect()
    }
}

#[test]
fn parsed_errors_equal_carried_errors() {
    let (mut mismatches, mut seen_kinds) = (Vec::new(), HashSet::new());
    for case in find_recorded_cases(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../manifests")) {
        for (predicted, recorded) in replay_rejections(&case) {
            let carried = get_carried_errors(&predicted);
            seen_kinds.extend(carried.iter().map(|error| discriminant(&error.kind)));

            // The server's text equals the validator's, except for its nondeterministic parts. So every field is
            // compared on the validator's text, and the kinds on the server's.
            let parsed = match predicted.causes.is_empty() {
                true => parse_rejection(&predicted.message),
                false => predicted.causes.iter().map(parse_cause).collect(),
            };
            assert_eq!(parsed.len(), carried.len(), "{case:?}: {predicted:?}");
            for (carried, parsed) in carried.iter().zip(&parsed).filter(|(left, right)| !is_same_error(left, right)) {
                mismatches.push(format!("{case:?}\n  carried {carried:?}\n  parsed  {parsed:?}"));
            }
            let received: Vec<_> = get_field_errors(&recorded).into_iter().map(|error| error.into_owned()).collect();
            if collect_stable_kinds(&received) != collect_stable_kinds(&carried) {
                mismatches.push(format!("{case:?}\n  carried  {carried:?}\n  received {received:?}"));
            }
        }
    }
    assert!(mismatches.is_empty(), "{} mismatches:\n{}", mismatches.len(), mismatches.join("\n"));
    assert!(seen_kinds.len() >= 17, "the recordings contain only {} kinds of error", seen_kinds.len());
}
