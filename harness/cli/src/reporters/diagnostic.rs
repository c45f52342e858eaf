//! Renders one document's diagnostics in rustc's style.

use annotate_snippets::{Element, Group, Level, Renderer};
use crdmatrix_core::{Capability, Version};
use crdmatrix_diagnostics::{FindingKind, Hint, ValidationError};
use crdmatrix_engine::config::versions::{format_versions, get_sort_key};
use crdmatrix_engine::diagnosis::{Diagnosis, ErrorGroup, Occurrence};
use crdmatrix_engine::results::{DocumentResult, Finding};
use crdmatrix_engine::sources::{File, Origin};
use crdmatrix_engine::text::{escape_multiline, escape_single_line, format_count, truncate_middle};
use crdmatrix_validator::Outcome;
use crdmatrix_yaml::Document;

use super::excerpt::{render_excerpt, render_origin};
use crate::reporters::Verbosity;

/// Maximum number of errors shown per document without `--verbose`.
const MAX_DISPLAYED_ERRORS: usize = 10;

const MAX_TITLE_LENGTH: usize = 400;

/// The number of breaking changes of one CRD that are shown without `--verbose`.
const MAX_BREAKING_CHANGES: usize = 20;

const CATALOG_NOTE: &str =
    "the catalog's schema may be of another release than yours; to pin the real CRD, see `crdmatrix crds --help`";

pub(super) struct DiagnosticRenderer<'a> {
    pub result: &'a DocumentResult,
    pub file: &'a File,
    pub document: &'a Document,
    /// All versions in the report.
    pub versions: &'a [Version],
    pub detail: Verbosity,
    /// Whether findings that are not denied are shown without a source snippet.
    pub is_brief: bool,
}

fn render_note<'a>(label: &'a str, text: &str) -> Element<'a> {
    Level::NOTE.with_name(label).message(escape_multiline(text).into_owned()).into()
}

/// Renders the title of `error`, and its source in `document`, which is in `file`.
pub(super) fn render_error<'a>(
    level: Level<'a>,
    error: &ValidationError,
    file: &'a str,
    document: &'a Document,
) -> Group<'a> {
    let title = error.format_title(document);
    let mut annotations = error.compute_spans(document);
    annotations.iter_mut().filter(|(_, label)| *label == title).for_each(|(_, label)| *label = "");
    let key = error.is_compile_error().then(|| error.locate_field(document).key).flatten();
    level
        .primary_title(escape_single_line(&truncate_middle(&title, MAX_TITLE_LENGTH)).into_owned())
        .elements(render_excerpt(file, document, &annotations, key))
}

/// Renders the hints and marker locations of `error_group`. `is_fixable` is true if `--fix` can rewrite its file.
pub(super) fn render_hints<'a>(error_group: &ErrorGroup, is_fixable: bool) -> Vec<Element<'a>> {
    let mut elements = Vec::new();
    for (index, hint) in error_group.hints.iter().enumerate() {
        let has_automatic_fix = is_fixable && hint.edit.as_ref().is_some_and(|edit| edit.is_safe);
        let text = format!("{}{}", hint.text, if has_automatic_fix { " (fixable with `check --fix`)" } else { "" });
        let level = Level::HELP.with_name(if index == 0 { "help" } else { "or" });
        elements.push(level.message(escape_single_line(&text).into_owned()).into());
        elements.extend(hint.marker.iter().map(|marker| render_note("kubebuilder", marker)));
    }
    elements.extend(error_group.marker_locations.iter().map(|location| render_note("marker", location)));
    elements
}

impl<'a> DiagnosticRenderer<'a> {
    pub fn render(&self, diagnosis: &Diagnosis) -> String {
        let is_verbose = self.detail == Verbosity::Verbose;
        let is_failure = |error_group: &ErrorGroup| {
            error_group
                .occurrences
                .iter()
                .any(|occurrence| self.result.version_groups[occurrence.version_group_index].status.is_failure())
        };
        let has_root_cause = diagnosis.error_groups.iter().any(|error_group| !error_group.error.is_secondary());
        let is_shown = |error_group: &&ErrorGroup| {
            is_verbose || is_failure(error_group) && !(has_root_cause && error_group.error.is_secondary())
        };
        let shown_groups = diagnosis.error_groups.iter().filter(is_shown);
        let mut clusters = if is_verbose {
            shown_groups.map(|error_group| vec![error_group]).collect()
        } else {
            self.cluster_errors(shown_groups)
        };
        clusters.sort_by_cached_key(|cluster| cluster[0].error.locate_field(self.document).value.start);
        let omitted_count = clusters
            .split_off(if is_verbose { clusters.len() } else { clusters.len().min(MAX_DISPLAYED_ERRORS) })
            .len();
        let mut errors: Vec<_> =
            clusters.iter().map(|cluster| self.render_cluster(cluster, is_failure(cluster[0]), diagnosis)).collect();

        let should_show =
            |finding: &Finding| finding.denied || is_verbose || errors.is_empty() && self.detail != Verbosity::Quiet;
        let findings_by_kind = self.result.info.findings.chunk_by(|a, b| a.name == b.name);
        let (shown_findings, hidden_findings): (Vec<_>, Vec<_>) =
            findings_by_kind.partition(|same_kind| should_show(&same_kind[0]));
        if let Some(last) = errors.pop() {
            errors.push(last.elements(self.render_omitted_note(omitted_count, &hidden_findings)));
        }
        let findings = shown_findings.into_iter().flat_map(|same_kind| {
            // Unlike other findings of one kind, breaking changes do not share a cause or a fix.
            let is_breaking = same_kind[0].name == FindingKind::BreakingChange.name();
            let limit = if is_breaking { MAX_BREAKING_CHANGES } else { 1 };
            let shown_count = if is_verbose { same_kind.len() } else { limit.min(same_kind.len()) };
            let (separate, grouped) = same_kind.split_at(shown_count - 1);
            separate.chunks(1).chain([grouped])
        });
        let groups = self
            .render_warnings()
            .into_iter()
            .chain(findings.map(|same_kind| self.render_finding(same_kind)))
            .chain(errors);
        groups.map(|group| Renderer::styled().render(&[group])).collect::<Vec<_>>().join("\n\n")
    }

    /// Clusters the errors that share a diagnostic: those with the same position, versions and hints, and those that
    /// another error's edit fixes as a side effect.
    fn cluster_errors<'o>(&self, error_groups: impl Iterator<Item = &'o ErrorGroup>) -> Vec<Vec<&'o ErrorGroup>> {
        let (side_effects, independent_groups): (Vec<_>, Vec<_>) =
            error_groups.partition(|error_group| error_group.hints.iter().any(Hint::is_side_effect));
        let (mut clusters, mut cluster_indices) = (Vec::<Vec<_>>::new(), foldhash::HashMap::default());
        for error_group in independent_groups {
            let hints: Vec<_> = error_group.hints.iter().map(|hint| &hint.text).collect();
            let key = (
                error_group.error.compute_spans(self.document)[0].0.start,
                error_group.collect_versions(self.result),
                hints,
            );
            let index = *cluster_indices.entry(key).or_insert(clusters.len());
            clusters.resize_with(clusters.len().max(index + 1), Vec::new);
            clusters[index].push(error_group);
        }
        for error_group in side_effects {
            match clusters.iter_mut().find(|cluster| cluster[0].hints.iter().any(|hint| hint.edit.is_some())) {
                Some(cluster) => cluster.push(error_group),
                None => clusters.push(vec![error_group]),
            }
        }
        clusters
    }

    fn render_omitted_note(&self, error_count: usize, findings: &[&[Finding]]) -> Option<Element<'a>> {
        let findings = findings.iter().filter(|_| self.detail != Verbosity::Quiet);
        let findings =
            findings.map(|same_kind| format_count(same_kind.len(), &format!("{} finding", same_kind[0].name)));
        let parts: Vec<_> =
            (error_count > 0).then(|| format_count(error_count, "more error")).into_iter().chain(findings).collect();
        (!parts.is_empty()).then(|| render_note("note", &format!("--verbose also shows {}", parts.join(", "))))
    }

    fn render_cluster(&self, cluster: &[&ErrorGroup], is_failure: bool, diagnosis: &Diagnosis) -> Group<'a> {
        let (error_group, error, document) = (cluster[0], &cluster[0].error, self.document);
        let schema_suffix = error
            .get_described_field(document)
            .map(|field_path| format!(", in the schema of `{field_path}`"))
            .unwrap_or_default();
        let level = if is_failure { Level::ERROR } else { Level::NOTE.with_name("expected") };
        let is_fixable = self.file.origin == Origin::Disk && self.result.info.upgrade.is_none();
        render_error(level, error, &self.result.info.file, document)
            .elements(self.render_related_errors(cluster))
            .element(render_note(
                "in",
                &escape_single_line(&format!("{}{schema_suffix}", self.result.info.format_label())),
            ))
            .elements(self.render_version_notes(error_group, diagnosis))
            .elements(self.result.info.is_approximate.then(|| render_note("note", CATALOG_NOTE)))
            .elements(self.render_server_messages(error_group))
            .elements(render_hints(error_group, is_fixable))
    }

    fn render_related_errors(&self, cluster: &[&ErrorGroup]) -> Vec<Element<'a>> {
        let get_line = |error_group: &ErrorGroup| error_group.error.locate_field(self.document).line;
        let render_related = |error_group: &&ErrorGroup| {
            let line_suffix = if get_line(error_group) == get_line(cluster[0]) {
                String::new()
            } else {
                format!(" (line {})", get_line(error_group))
            };
            render_note(
                "also",
                &format!(
                    "{}{line_suffix}",
                    escape_single_line(&truncate_middle(
                        &error_group.error.format_title(self.document),
                        MAX_TITLE_LENGTH
                    ))
                ),
            )
        };
        let omitted_note = cluster
            .len()
            .checked_sub(MAX_DISPLAYED_ERRORS + 1)
            .map(|excess_count| render_note("also", &format_count(excess_count + 1, "more error")));
        cluster.iter().take(MAX_DISPLAYED_ERRORS).skip(1).map(render_related).chain(omitted_note).collect()
    }

    /// Renders a note such as "rejected by 1.29–1.31, accepted from 1.32" and the capabilities that cause the change.
    fn render_version_notes(&self, error_group: &ErrorGroup, diagnosis: &Diagnosis) -> Vec<Element<'a>> {
        let rejecting_versions = error_group.collect_versions(self.result);
        let text = format!("rejected by {}", format_versions(&rejecting_versions, self.versions));
        let Some(transition) = &diagnosis.transition else { return vec![render_note("note", &text)] };
        let is_accepted_by = |version: &&Version| {
            self.result
                .find_group(**version)
                .is_some_and(|version_result| version_result.effective_verdict().is_accepted())
        };
        let accepting_versions: Vec<_> = self.versions.iter().filter(is_accepted_by).copied().collect();
        let is_accepted_afterwards = self.versions.iter().all(|version| {
            version.minor < transition.k8s.minor
                || is_accepted_by(&version)
                || get_sort_key(*version) < get_sort_key(transition.k8s)
        });
        let text = match transition.verdict {
            Outcome::Accepted if is_accepted_afterwards => format!("{text}, accepted from {}", transition.k8s),
            _ => format!("{text}, accepted by {}", format_versions(&accepting_versions, self.versions)),
        };
        // With several errors, the transition belongs to the error that persists until that version.
        let next_version = rejecting_versions
            .last()
            .and_then(|last| self.versions.iter().find(|version| get_sort_key(**version) > get_sort_key(*last)));
        let is_transition_relevant =
            transition.verdict != Outcome::Accepted || next_version.is_none_or(|version| is_accepted_by(&version));
        let specs = Capability::ALL.iter().map(|capability| capability.spec());
        let specs =
            specs.filter(|spec| is_transition_relevant && transition.capabilities.iter().any(|name| name == spec.name));
        let reasons = specs
            .map(|spec| render_note("note", &format!("new in {}: {} [{}]", transition.k8s, spec.summary, spec.name)));
        std::iter::once(render_note("note", &text)).chain(reasons).collect()
    }

    fn render_server_messages(&self, error_group: &ErrorGroup) -> Vec<Element<'a>> {
        let render_message = |&Occurrence { version_group_index, error_index }: &Occurrence| {
            let (version_result, versions) = (&self.result.version_groups[version_group_index], self.versions);
            let cause = version_result
                .effective_verdict()
                .causes
                .get(error_index)
                .map(|cause| format!("{}: {}", cause.field, cause.message));
            let text = cause.unwrap_or_else(|| version_result.effective_verdict().message.clone());
            let is_from_server = version_result.live.as_ref().is_some_and(|live| live.server.is_some());
            let label = if is_from_server { "server" } else { "predicted" };
            render_note(label, &format!("{}: {text}", format_versions(&version_result.versions, versions)))
        };
        // A message without causes lists all errors, so repeating it for each of them is quadratic.
        let should_show = |occurrence: &&Occurrence| {
            let verdict = self.result.version_groups[occurrence.version_group_index].effective_verdict();
            self.detail == Verbosity::Verbose
                && (!verdict.causes.is_empty() || occurrence.error_index < MAX_DISPLAYED_ERRORS)
        };
        error_group.occurrences.iter().filter(should_show).map(render_message).collect()
    }

    /// Renders the warnings that the API server returns.
    fn render_warnings(&self) -> Vec<Group<'a>> {
        let mut warnings: Vec<(&String, Vec<Version>)> = Vec::new();
        for version_result in self.result.version_groups.iter().filter(|_| self.detail != Verbosity::Quiet) {
            for warning in &version_result.effective_verdict().warnings {
                match warnings.iter_mut().find(|(existing, _)| *existing == warning) {
                    Some((_, versions)) => versions.extend(
                        version_result
                            .versions
                            .iter()
                            .filter(|version| !versions.contains(version))
                            .copied()
                            .collect::<Vec<_>>(),
                    ),
                    None => warnings.push((warning, version_result.versions.clone())),
                }
            }
        }
        let render_warning = |(warning, mut versions): (&String, Vec<Version>)| {
            versions.sort_by_key(|&version| get_sort_key(version));
            let origin_note =
                format!("{}, on {}", self.result.info.format_label(), format_versions(&versions, self.versions));
            let field = warning.split(": ").next().unwrap_or_default();
            let location = self.document.locate_field(field);
            Level::WARNING
                .primary_title(escape_single_line(&truncate_middle(warning, MAX_TITLE_LENGTH)).into_owned())
                .element(render_origin(
                    &self.result.info.file,
                    self.document,
                    location.key.unwrap_or(location.value).start,
                ))
                .element(render_note("in", &escape_single_line(&origin_note)))
        };
        warnings.into_iter().map(render_warning).collect()
    }

    /// Renders the first finding of `same_kind`, with a count of the others.
    fn render_finding(&self, same_kind: &'a [Finding]) -> Group<'a> {
        let Finding { name, message, hint, denied, span, .. } = &same_kind[0];
        let count_suffix =
            if same_kind.len() > 1 { format!(" (and {} similar)", same_kind.len() - 1) } else { String::new() };
        let level = if *denied { Level::ERROR } else { Level::WARNING };
        let title = level
            .primary_title(format!("{}{count_suffix}", escape_single_line(&truncate_middle(message, MAX_TITLE_LENGTH))))
            .id(name);
        if self.is_brief && !denied {
            return title.element(render_origin(&self.result.info.file, self.document, span.start));
        }
        title
            .elements(render_excerpt(&self.result.info.file, self.document, &[(span.clone(), "")], None))
            .element(Level::HELP.message(format!("{hint}; see `crdmatrix explain {name}`")))
    }
}
