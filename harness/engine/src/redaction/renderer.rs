//! Redacts the error output of Helm, kustomize and `--generate`. They fail before crdmatrix sees a document, so values
//! are recognized by the text around them, and by comparison with the values that were passed to Helm.

use std::ops::Range;
use std::path::Path;

use crdmatrix_core::Value;
use crdmatrix_core::go::fmt;
use crdmatrix_yaml::Source;

use super::matcher::{Occurrence, ValueMatcher, replace_spans};
use crate::sources::InputSpec;

/// Where a value that a tool echoes ends.
enum EchoEnd {
    /// At the last occurrence of this text on the line, or else at the end of the line.
    Before(&'static str),
    /// At the last occurrence of this text in the output, or else at the end of the output.
    MultilineBefore(&'static str),
    Line,
    Output,
}

/// The text that precedes an echoed value in the errors of go-yaml, kyaml, kustomize and Helm.
const ECHOES: &[(&str, EchoEnd)] = &[
    ("unknown anchor '", EchoEnd::Before("' referenced")),
    ("yaml: anchor '", EchoEnd::Before("' value contains itself")),
    ("mapping key \"", EchoEnd::Before("\" already defined")),
    ("data: key \"", EchoEnd::Before("\" has no value")),
    ("data: key map \"", EchoEnd::Before("\" has no value")),
    ("cannot decode !!", EchoEnd::Output),
    ("cannot unmarshal !!", EchoEnd::Output),
    ("invalid map key: ", EchoEnd::Line),
    ("unsupported map key of type: ", EchoEnd::Line),
    ("invalid character '", EchoEnd::Before("' ")),
    ("literal sources ", EchoEnd::Output),
    ("invalid utf8 bytes", EchoEnd::Output),
    ("with config: `", EchoEnd::MultilineBefore("`: ")),
    // An inline patch that does not parse is retried as a path, so the cause quotes it too.
    ("PatchStrategicMergeTransformer with config: ", EchoEnd::Output),
    ("node contents:", EchoEnd::Output),
    ("JSON patch from ", EchoEnd::Output),
    ("invalid Resource YAML", EchoEnd::Output),
];

/// The start of a whole object, in JSON or in Go's syntax.
const OBJECT_DUMPS: [&str; 3] = ["{\"", "{\\\"", "map["];

/// In a values file, only values under a key with one of these substrings are redacted. Others are ordinary words.
const SECRET_KEY_PARTS: [&str; 7] = ["pass", "secret", "token", "key", "cred", "auth", "cert"];

/// Returns `output`, a failed tool's standard error, without manifest values and without the Helm values of `spec`.
pub fn redact_renderer_error(output: &str, spec: &InputSpec, base: &Path) -> String {
    let mut spans = ValueMatcher::new(&collect_helm_values(spec, base)).find_spans(output, is_echoed_helm_value);
    for (prefix, end) in ECHOES {
        spans.extend(output.match_indices(prefix).map(|(offset, _)| find_echo(output, offset + prefix.len(), end)));
    }
    for dump in OBJECT_DUMPS {
        // An empty map and a type, as in `map[]` and `map[string]string`, contain no value.
        let is_dump =
            |rest: &str| !rest.starts_with(']') && !rest.starts_with("string]") && !rest.starts_with("interface {}]");
        let first_dump = output.match_indices(dump).find(|(offset, _)| is_dump(&output[offset + dump.len()..]));
        spans.extend(first_dump.map(|(offset, _)| offset..output.len()));
    }
    replace_spans(output, spans)
}

fn find_echo(output: &str, start: usize, end: &EchoEnd) -> Range<usize> {
    let line = output[start..].lines().next().unwrap_or_default();
    let length = match end {
        EchoEnd::Before(suffix) => line.rfind(suffix).unwrap_or(line.len()),
        EchoEnd::MultilineBefore(suffix) => output[start..].rfind(suffix).unwrap_or(output.len() - start),
        EchoEnd::Line => line.len(),
        EchoEnd::Output => output.len() - start,
    };
    start..start + length
}

/// Returns false if the value is only part of a word, a file path or a position.
fn is_echoed_helm_value(occurrence: &Occurrence) -> bool {
    let Occurrence { before, after, .. } = *occurrence;
    if after.starts_with("/templates/") || after.starts_with("/charts/") {
        return false;
    }
    let is_position = before.ends_with("line ") || before.ends_with(':') && occurrence.value.parse::<u32>().is_ok();
    let is_in_path = before.ends_with(['/', '.']) || after.starts_with('/') || after.starts_with(".yaml");
    occurrence.is_distinctive() || occurrence.is_whole_word() && !is_position && !is_in_path
}

fn collect_helm_values(spec: &InputSpec, base: &Path) -> Vec<String> {
    let mut values = Vec::new();
    for argument in &spec.set {
        // Helm splits at commas, so each part may be a value, also one with no key.
        for part in argument.split(',').chain([argument.as_str()]) {
            let value = part.split_once('=').map_or(part, |(_, value)| value);
            values.push(value.replace('\\', ""));
            // YAML consumes a leading indicator, and the error quotes the remainder.
            values.push(value.trim_matches(|character: char| character.is_ascii_punctuation()).to_owned());
        }
    }
    let default_values = spec.helm.iter().map(|chart| chart.join("values.yaml"));
    for path in default_values.chain(spec.values.iter().cloned()).map(|path| base.join(path)) {
        // Helm reports an unreadable values file itself.
        let bytes = if path.is_file() { std::fs::read(path).unwrap_or_default() } else { Vec::new() };
        for document in crdmatrix_yaml::read(&Source::from_bytes(bytes)).into_iter().flatten() {
            collect_secret_values(document.value(), false, &mut values);
        }
    }
    values
}

fn collect_secret_values(value: &Value, is_secret: bool, values: &mut Vec<String>) {
    if is_secret && matches!(value, Value::String(_) | Value::Int(_) | Value::Float(_)) {
        values.push(fmt::format_value(value));
    }
    value.items().iter().for_each(|item| collect_secret_values(item, is_secret, values));
    for (key, field) in value.entries() {
        let key = key.to_ascii_lowercase();
        collect_secret_values(field, is_secret || SECRET_KEY_PARTS.iter().any(|part| key.contains(part)), values);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaces_values_and_keeps_locations() {
        let spec = InputSpec { set: vec!["replicas=1,name=s".into(), "password=weak".into()], ..InputSpec::default() };
        for (output, expected) in [
            (
                "at (c/templates/s.yaml:1:1): line 1: weak is too short",
                "at (c/templates/s.yaml:1:1): line 1: <redacted> is too short",
            ),
            (
                "yaml: unknown anchor 'pw' referenced in File: a.yaml",
                "yaml: unknown anchor '<redacted>' referenced in File: a.yaml",
            ),
            (
                "loading KV pairs: literal sources [pw]: invalid literal source pw",
                "loading KV pairs: literal sources <redacted>",
            ),
            ("with config: `\npatch: pw\n`: invalid patch", "with config: `<redacted>`: invalid patch"),
            ("cannot overwrite table for a (map[password:pw])", "cannot overwrite table for a (<redacted>"),
            (
                "missing metadata.name in object {{v1 Secret} map[]}",
                "missing metadata.name in object {{v1 Secret} map[]}",
            ),
        ] {
            assert_eq!(redact_renderer_error(output, &spec, Path::new("")), expected);
        }
    }
}
