//! Semantic versions, with the error messages of the Go library that the API server uses.

use std::fmt;

use crdmatrix_core::go::strconv::quote;

use super::conversions::create_number_error;
use super::type_pattern::*;
use super::{CallContext, EvalResult, KubernetesCost, Library, quantity};
use crate::env::types::SimpleType;
use crate::value::{EvalError, PrereleaseIdentifier, Semver, Val, fail};

const SEMVER: TypePattern = TypePattern::Simple(SimpleType::Semver);

pub(super) fn declare_functions(library: &mut Library) {
    for parameters in [&[STRING][..], &[STRING, BOOL]] {
        library.add_function("semver", parameters, SEMVER, parse_semver).set_cost(KubernetesCost::Parse);
        library
            .add_function("isSemver", parameters, BOOL, |call| Ok(parse_semver(call).is_ok().into()))
            .set_cost(KubernetesCost::Parse);
    }
    library.add_method("major", &[SEMVER], INT, |call| get_component(call, 0));
    library.add_method("minor", &[SEMVER], INT, |call| get_component(call, 1));
    library.add_method("patch", &[SEMVER], INT, |call| get_component(call, 2));
    quantity::declare_comparisons(library, SEMVER);
}

fn get_component<'s>(call: &CallContext, index: usize) -> EvalResult<'s> {
    let Val::Semver(version) = &call.args[0] else { return Err(EvalError::no_such_overload()) };
    Ok(Val::Int(version.numbers[index] as i64))
}

fn parse_semver<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let text = call.get_string(0)?;
    let text = if let Some(Val::Bool(true)) = call.args.get(1) { normalize_version(text)? } else { text.to_owned() };
    Ok(Val::Semver(parse_version(text)?.into()))
}

/// Removes a leading `v` and leading zeros, and defaults a missing minor or patch version to 0.
fn normalize_version(text: &str) -> Result<String, EvalError> {
    let trim_zeros = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() <= 1 => part.to_owned(),
        rest if rest.starts_with(|first: char| first.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(trim_zeros).collect();
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        fail!("short version cannot contain PreRelease/Build meta data");
    }
    parts.resize(3, "0".into());
    Ok(parts.join("."))
}

fn parse_version(text: String) -> Result<Semver, EvalError> {
    let [major, minor, rest] = text.splitn(3, '.').collect::<Vec<_>>()[..] else {
        fail!("{}", if text.is_empty() { "Version string empty" } else { "No Major.Minor.Patch elements found" })
    };
    let (rest, build) = split_suffix(rest, '+');
    let (patch, prerelease) = split_suffix(rest, '-');
    let numbers =
        [parse_component(major, "Major")?, parse_component(minor, "Minor")?, parse_component(patch, "Patch")?];
    let prerelease = prerelease.map(parse_prerelease_identifier).collect::<Result<_, _>>()?;
    build.into_iter().try_for_each(|part| validate_identifier(part, "Build meta data"))?;
    Ok(Semver { numbers, prerelease, text })
}

/// Returns the text before `separator`, and the dot-separated identifiers after it.
fn split_suffix(text: &str, separator: char) -> (&str, impl Iterator<Item = &str>) {
    let (before, after) = text.split_once(separator).map_or((text, None), |(before, after)| (before, Some(after)));
    (before, after.into_iter().flat_map(|after| after.split('.')))
}

fn is_numeric(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn parse_component(text: &str, name: &str) -> Result<u64, EvalError> {
    if !is_numeric(text) {
        fail!("Invalid character(s) found in {} number {}", name.to_lowercase(), quote(text));
    }
    parse_number(text, format_args!("{name} number"))
}

fn parse_number(text: &str, name: impl fmt::Display) -> Result<u64, EvalError> {
    if text.len() > 1 && text.starts_with('0') {
        fail!("{name} must not contain leading zeroes {}", quote(text));
    }
    text.parse().map_err(|error| create_number_error("ParseUint", text, &error))
}

fn parse_prerelease_identifier(text: &str) -> Result<PrereleaseIdentifier, EvalError> {
    validate_identifier(text, "Prerelease")?;
    if is_numeric(text) {
        return parse_number(text, "Numeric PreRelease version").map(PrereleaseIdentifier::Numeric);
    }
    Ok(PrereleaseIdentifier::Alphanumeric(text.into()))
}

fn validate_identifier(text: &str, name: &str) -> Result<(), EvalError> {
    if text.is_empty() {
        fail!("{name} is empty");
    } else if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        fail!("Invalid character(s) found in {} {}", name.to_lowercase(), quote(text));
    }
    Ok(())
}
