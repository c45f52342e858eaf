//! Parses a suite. An error in one test leaves the others runnable.

use std::path::{Path, PathBuf};

use crdmatrix_core::{ObjectView, Value};
use crdmatrix_yaml::Document;

use super::expected_error::{CausePattern, ExpectedError};
use super::model::{Suite, SuiteSettings, Test, TestSpec, UserSpec};
use super::node::{Node, ParseError, ParseResult};
use super::patch::{apply_patch, parse_operations};
use crate::config::versions::Versions;

/// openshift/api's runner ignores `apiVersion` and `featureGate`, which its suites have.
const SUITE_KEYS: &[&str] = &[
    "name",
    "crdName",
    "version",
    "featureGates",
    "tests",
    "crds",
    "k8s",
    "user",
    "policies",
    "base",
    "apiVersion",
    "featureGate",
];
const SECTIONS: [&str; 2] = ["onCreate", "onUpdate"];
const CREATE_KEYS: &[&str] = &[
    "name",
    "k8s",
    "user",
    "initial",
    "initialPatch",
    "expected",
    "expectedPatch",
    "expectedError",
    "expectedWarnings",
];
const UPDATE_ONLY_KEYS: &[&str] = &["initialCRDPatches", "updated", "updatedPatch", "expectedStatusError"];

/// Returns false if `text` certainly has no suite, which saves parsing it.
pub(super) fn may_contain_suite(text: &str) -> bool {
    SECTIONS.iter().any(|section| text.contains(section)) || text.contains("crdName") && text.contains("tests")
}

/// Returns true if `value` is meant to be a suite, even one with a misspelled key.
pub(super) fn is_suite(value: &Value) -> bool {
    let has_section = |parent: &Value| SECTIONS.iter().any(|section| parent.get_field(section).as_list().is_some());
    let tests = value.get_field("tests");
    let has_suite_keys = SECTIONS.iter().any(|section| tests.get(section).is_some())
        || value.get("crdName").is_some() && value.get("tests").is_some();
    let has_misplaced_section = has_section(value) || value.entries().iter().any(|(_, child)| has_section(child));
    has_suite_keys || has_misplaced_section && value.get("kind").is_none()
}

/// Returns the suite in `document`, and the errors that belong to no single test.
pub(crate) fn parse_suite(document: &Document, file: &str, path: &Path) -> (Suite, Vec<ParseError>) {
    let root = Node::from_document(document);
    let mut errors = root.find_unknown_keys(SUITE_KEYS);
    for duplicate in document.get_duplicate_keys() {
        let source = document.source();
        let message =
            format!("duplicate key `{}`; only the last value is used", &source.text()[duplicate.later.clone()]);
        errors.push(ParseError { position: source.get_position(duplicate.later.start), message });
    }
    let settings = parse_settings(&root).map_err(|error| format_error(&error));
    let mut tests = Vec::new();
    if let Some(sections) = root.get("tests") {
        errors.extend(sections.find_unknown_keys(&SECTIONS));
        for section in SECTIONS {
            for node in sections.get(section).iter().flat_map(Node::to_items) {
                let line = node.get_position().line;
                let name = node.parse_field("name", Node::parse_text).ok().flatten();
                let spec = match &settings {
                    Ok(settings) => parse_test(&node, section, settings).map_err(|error| format_error(&error)),
                    Err(message) => Err(message.clone()),
                };
                tests.push(Test { name: name.unwrap_or_else(|| format!("line {line}")), line, section, spec });
            }
        }
    }
    if tests.is_empty() {
        let message = "the suite has no test under `tests.onCreate` or `tests.onUpdate`".to_owned();
        errors.push(ParseError { position: document.position(), message });
    }
    errors.sort_by_key(|error| error.position);
    let suite = Suite {
        file: file.to_owned(),
        directory: path.parent().unwrap_or(path).to_owned(),
        name: root.parse_field("name", Node::parse_text).ok().flatten().unwrap_or_else(|| file.to_owned()),
        settings: settings.unwrap_or_default(),
        tests,
    };
    (suite, errors)
}

fn format_error(error: &ParseError) -> String {
    format!("line {}: {}", error.position.line, error.message)
}

fn parse_settings(root: &Node) -> ParseResult<SuiteSettings> {
    let crd_paths = root.parse_field("crds", Node::parse_texts)?.unwrap_or_default();
    let mut settings = SuiteSettings {
        crd_name: root.parse_field("crdName", Node::parse_text)?,
        crd_version: root.parse_field("version", Node::parse_text)?,
        feature_gates: root.parse_field("featureGates", Node::parse_texts)?.unwrap_or_default(),
        crd_paths: crd_paths.into_iter().map(PathBuf::from).collect(),
        versions: root.parse_field("k8s", parse_versions)?,
        user: root.parse_field("user", parse_user)?,
        base: root.parse_field("base", Node::parse_object)?,
        ..SuiteSettings::default()
    };
    for policy in root.get("policies").iter().flat_map(Node::to_items) {
        match policy.value.as_str() {
            Some(path) => settings.policy_paths.push(path.into()),
            None => settings.inline_policies.push(check_type_meta(policy.value.clone(), &policy, "is an object")?),
        }
    }
    Ok(settings)
}

fn parse_test(node: &Node, section: &str, settings: &SuiteSettings) -> ParseResult<TestSpec> {
    let is_update = section == "onUpdate";
    node.check_keys(&[CREATE_KEYS, if is_update { UPDATE_ONLY_KEYS } else { &[] }].concat())?;
    let initial = parse_patched_object(node, "initial", settings.base.as_ref())?.or_else(|| settings.base.clone());
    let initial = initial.ok_or_else(|| node.create_error("needs `initial`, or a `base` in its suite"))?;
    let initial = check_type_meta(initial, node, "has an initial object")?;
    let updated = match parse_patched_object(node, "updated", Some(&initial))? {
        Some(updated) => Some(check_type_meta(updated, node, "has an updated object")?),
        None if is_update => return Err(node.create_error("needs `updated` or `updatedPatch`")),
        None => None,
    };
    if updated.as_ref().is_some_and(|updated| ObjectView(updated).group_kind() != ObjectView(&initial).group_kind()) {
        return Err(node.create_error("has different kinds in `initial` and `updated`"));
    }
    let expected_error = node.parse_field("expectedError", parse_expected_error)?;
    let expected_status_error = node.parse_field("expectedStatusError", parse_expected_error)?;
    if expected_error.is_some() && expected_status_error.is_some() {
        return Err(
            node.create_error("has both `expectedError` and `expectedStatusError`, but ends at the first error")
        );
    }
    Ok(TestSpec {
        versions: node.parse_field("k8s", parse_versions)?,
        user: node.parse_field("user", parse_user)?.or_else(|| settings.user.clone()),
        crd_patches: node.parse_field("initialCRDPatches", parse_operations)?.unwrap_or_default(),
        expected: parse_patched_object(node, "expected", Some(updated.as_ref().unwrap_or(&initial)))?,
        expected_warnings: node.parse_field("expectedWarnings", Node::parse_texts)?,
        expected_error,
        expected_status_error,
        initial,
        updated,
    })
}

/// Returns the object under `key`, or else `base`, with the patch under `{key}Patch`. Returns `None` without either key.
fn parse_patched_object(test: &Node, key: &str, base: Option<&Value>) -> ParseResult<Option<Value>> {
    let object = test.parse_field(key, Node::parse_object)?;
    let Some(patch) = test.get(&format!("{key}Patch")) else { return Ok(object) };
    let target = object.as_ref().or(base).ok_or_else(|| patch.create_error("needs a `base` in its suite"))?;
    apply_patch(target, &patch).map(Some)
}

fn check_type_meta(object: Value, node: &Node, predicate: &str) -> ParseResult<Value> {
    match ["apiVersion", "kind"].iter().find(|key| object.get_str(key).is_empty()) {
        Some(key) => Err(node.create_error(format!("{predicate} without `{key}`"))),
        None => Ok(object),
    }
}

fn parse_versions(node: &Node) -> ParseResult<Versions> {
    node.parse_texts()?.join(",").parse().map_err(|message| node.create_error(format!("is invalid: {message}")))
}

fn parse_user(node: &Node) -> ParseResult<UserSpec> {
    if node.value.as_map().is_none() {
        return Ok(UserSpec { name: node.parse_text()?, groups: Vec::new() });
    }
    node.check_keys(&["name", "groups"])?;
    Ok(UserSpec {
        name: node.parse_field("name", Node::parse_text)?.ok_or_else(|| node.create_error("needs a `name`"))?,
        groups: node.parse_field("groups", Node::parse_texts)?.unwrap_or_default(),
    })
}

fn parse_expected_error(node: &Node) -> ParseResult<ExpectedError> {
    match node.value {
        Value::List(items) if items.is_empty() => Err(node.create_error("must list at least one cause")),
        Value::List(_) | Value::Map(_) => {
            node.to_items().iter().map(parse_cause_pattern).collect::<Result<_, _>>().map(ExpectedError::Causes)
        }
        _ => node.parse_text().map(ExpectedError::Substring),
    }
}

fn parse_cause_pattern(node: &Node) -> ParseResult<CausePattern> {
    if node.value.as_map().is_none() {
        return Ok(CausePattern { message: Some(node.parse_text()?), ..CausePattern::default() });
    }
    node.check_keys(&["field", "reason", "message"])?;
    Ok(CausePattern {
        field: node.parse_field("field", Node::parse_text)?,
        reason: node.parse_field("reason", Node::parse_text)?,
        message: node.parse_field("message", Node::parse_text)?,
    })
}
