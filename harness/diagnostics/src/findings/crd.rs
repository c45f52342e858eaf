//! Collects a CRD's findings in a single pass. It runs on every CRD, so it visits each keyword only once.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::go::json;
use crdmatrix_core::kubernetes::formats::Format;
use crdmatrix_core::{Capability, Release, Str, Value};
use crdmatrix_validator::go_type;
use crdmatrix_yaml::{Document, PathSegment};

use super::{Finding, FindingKind, object_meta, unguarded};
use crate::edit::join_path;
use crate::keywords::VALIDATIONS;
use crate::names::find_closest_name;
use crate::schemas::{self};

/// The API server's limit on the total size of an object's annotations.
const MAX_ANNOTATION_BYTES: usize = 256 << 10;

pub(super) struct CrdLinter<'a> {
    pub document: &'a Document,
    /// The releases that accept the CRD.
    accepting_releases: &'a [Release],
    pub newest_release: Release,
    pub path: Vec<PathSegment>,
    /// The fields that rules at or above `path` test for presence.
    pub guarded_fields: Vec<Str>,
    pub findings: Vec<Finding>,
}

pub(super) fn lint_crd(document: &Document, accepting_releases: &[Release]) -> Vec<Finding> {
    let Some(newest_release) = Release::all().last() else { return Vec::new() };
    let mut linter = CrdLinter {
        document,
        accepting_releases,
        newest_release,
        path: Vec::new(),
        guarded_fields: Vec::new(),
        findings: Vec::new(),
    };
    if exceeds_annotation_limit(document.value()) {
        let message =
            "this CRD is over 256 KiB as JSON, too large for the annotation that a plain `kubectl apply` adds";
        linter.add_finding(FindingKind::TooLargeForClientApply, &["kind"], message.into());
    }
    for (index, version) in CrdView(document.value()).versions().enumerate() {
        linter.path = vec!["spec".into(), "versions".into(), PathSegment::Index(index)];
        if !version.0.get_field("selectableFields").items().is_empty() {
            linter.check_capability(Capability::SelectableFields, &["selectableFields"], "`selectableFields`");
        }
        linter.path = schemas::build_root_path(index);
        linter.lint_schema(version.schema(), false);
    }
    linter.findings
}

fn exceeds_annotation_limit(crd: &Value) -> bool {
    /// Adds the unescaped JSON size of `value` to `byte_count`. Returns true as soon as it exceeds the limit.
    fn accumulate_size(value: &Value, byte_count: &mut usize) -> bool {
        *byte_count += value.as_str().map_or(1, |text| text.len() + 2);
        *byte_count > MAX_ANNOTATION_BYTES
            || value.items().iter().any(|item| accumulate_size(item, byte_count))
            || value.entries().iter().any(|(key, field)| {
                *byte_count += key.len() + 4;
                accumulate_size(field, byte_count)
            })
    }
    let mut byte_count = 0;
    accumulate_size(crd, &mut byte_count)
        || byte_count > MAX_ANNOTATION_BYTES / 2 && json::compute_marshaled_length(crd) > MAX_ANNOTATION_BYTES
}

impl CrdLinter<'_> {
    fn add_finding(&mut self, kind: FindingKind, keys: &[&str], message: String) {
        self.findings.push(Finding::from_location(
            kind,
            self.document.locate_path(&join_path(&self.path, keys)),
            message,
        ));
    }

    pub fn format_field_path(&self) -> String {
        schemas::format_described_field(&self.path).unwrap_or_default()
    }

    fn check_capability(&mut self, capability: Capability, keys: &[&str], keyword_label: &str) {
        if let Some(newest_unsupported) = self
            .accepting_releases
            .iter()
            .filter(|release| !release.track_capabilities().has(capability))
            .max_by_key(|release| release.version())
        {
            let (version, since_minor) =
                (newest_unsupported.version(), capability.spec().find_first_release().map_or(0, |since| since.minor));
            self.add_finding(
                FindingKind::IgnoredKeyword,
                keys,
                format!("Kubernetes {version} ignores {keyword_label}; it requires 1.{since_minor} or later"),
            );
        }
    }

    /// `is_unchecked` is true under `items` and `additionalProperties`, where the server drops unknown keywords.
    fn lint_schema(&mut self, schema: &Value, is_unchecked: bool) {
        let guarded_count = self.guarded_fields.len();
        // Rules are linted first because child nodes need `guarded_fields`.
        if let Some(rules) = schema.get(VALIDATIONS) {
            self.lint_rules(schema, rules.items());
        }
        for (keyword, value) in schema.entries() {
            match keyword.as_str() {
                "description" | "type" | "required" | "default" | "pattern" | "x-kubernetes-list-type" => {}
                "properties" => self.lint_properties(keyword, value, is_unchecked),
                "items" | "additionalProperties" => {
                    self.path.push(PathSegment::Key(keyword.clone()));
                    self.lint_schema(value, true);
                    self.path.pop();
                }
                "format" => self.lint_format(schema, value.as_str().unwrap_or_default()),
                "enum" => self.lint_enum(schema, value.items()),
                _ if is_unchecked && go_type::SCHEMA.iter_fields().all(|(field_name, _)| keyword != field_name) => {
                    self.report_unknown_keyword(keyword)
                }
                _ => {}
            }
        }
        self.guarded_fields.truncate(guarded_count);
    }

    fn lint_properties(&mut self, keyword: &Str, properties: &Value, is_unchecked: bool) {
        self.path.push(PathSegment::Key(keyword.clone()));
        for (name, schema) in properties.entries() {
            self.path.push(PathSegment::Key(name.clone()));
            if object_meta::is_candidate(name)
                && !object_meta::has_generated_fields(schema)
                && object_meta::is_partial(self.document.value(), &self.path)
            {
                self.add_finding(
                    FindingKind::NestedMetadata,
                    &[],
                    format!("`{}` {}", self.format_field_path(), object_meta::describe_consequence(schema)),
                );
            }
            self.lint_schema(schema, is_unchecked);
            self.path.pop();
        }
        self.path.pop();
    }

    fn lint_format(&mut self, schema: &Value, name: &str) {
        if name.is_empty()
            || matches!(name, "int32" | "int64" | "float" | "double") && schema.get_str("type") != "string"
        {
            return;
        }
        match Format::from_name(name, &self.newest_release.track_capabilities()) {
            Some(Format::ShortName | Format::LongName) => {
                self.check_capability(Capability::NameFormats, &["format"], &format!("`format: {name}`"));
            }
            Some(_) => {}
            None => {
                let message = format!(
                    "Kubernetes does not validate the unknown format `{name}` of `{}`",
                    self.format_field_path()
                );
                self.add_finding(FindingKind::UnknownFormat, &["format"], message);
            }
        }
    }

    fn lint_enum(&mut self, schema: &Value, enum_values: &[Value]) {
        let boolean_index = enum_values.iter().position(|enum_value| enum_value.as_bool().is_some());
        if let Some(index) = boolean_index.filter(|_| schema.get_str("type") == "string") {
            let location =
                self.document.locate_path(&[&self.path[..], &["enum".into(), PathSegment::Index(index)]].concat());
            let literal = &self.document.source().text()[location.value.clone()];
            let message =
                format!("YAML reads `{literal}` as a boolean, but `{}` has type string", self.format_field_path());
            self.findings.push(Finding::from_location(FindingKind::YamlBoolean, location, message));
        }
    }

    fn report_unknown_keyword(&mut self, keyword: &str) {
        let suggestion = find_closest_name(keyword, go_type::SCHEMA.iter_fields().map(|(field_name, _)| field_name));
        let suggestion = suggestion.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        let message = format!("unknown keyword `{keyword}` is silently dropped by the server{suggestion}");
        self.add_finding(FindingKind::UnknownKeyword, &[keyword], message);
    }

    fn lint_rules(&mut self, schema: &Value, rules: &[Value]) {
        for (index, _) in rules.iter().enumerate().filter(|(_, rule)| schemas::is_set(rule, "optionalOldSelf")) {
            self.path.extend([VALIDATIONS.into(), PathSegment::Index(index)]);
            self.check_capability(Capability::Ratcheting, &["optionalOldSelf"], "`optionalOldSelf`");
            self.path.truncate(self.path.len() - 2);
        }
        unguarded::lint_unguarded_fields(self, schema, rules);
    }
}
