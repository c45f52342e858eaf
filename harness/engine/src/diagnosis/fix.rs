//! `check --fix`: applies semantics-preserving edits and leaves all other bytes unchanged.

use crdmatrix_core::Value;
use crdmatrix_diagnostics::Hint;
use crdmatrix_yaml::{Document, Source, TextEdit};
use foldhash::HashMap;

use super::contexts;
use crate::config::JobSpec;
use crate::job::Job;
use crate::redaction::Redactor;
use crate::results::{DocumentResult, InputError, Report, Status};
use crate::sources::{self, File, Origin};
use crate::{Error, Exit, files};

/// Once a CRD is accepted, its resources are validated and may need another pass of fixes. So does a document with
/// more errors than one pass fixes.
const MAX_FIX_PASSES: usize = 10;

/// The pending changes to one file.
#[derive(Default)]
struct FileRewrite {
    /// The new value of each changed document, keyed by its index in the file.
    values: HashMap<usize, Value>,
    notes: Vec<String>,
}

/// Fixes the job's files and returns the report for the fixed files.
pub fn fix_files(spec: &JobSpec, job: &mut Job, mut run_job: impl FnMut(&mut Job) -> Report) -> Report {
    let (mut notes, mut input_errors, mut report) = (Vec::new(), Vec::new(), run_job(job));
    for pass in 1..=MAX_FIX_PASSES {
        let mut written_files = HashMap::default();
        for (file, rewrite) in collect_rewrites(job, &report) {
            match write_fixed_file(file, &rewrite.values) {
                Ok(Ok(new_file)) => {
                    written_files.insert(new_file.path.clone(), new_file);
                    notes.extend(rewrite.notes);
                }
                Ok(Err(reason)) => notes.push(format!("cannot fix {}: {reason}", file.name)),
                Err(error) => input_errors
                    .push(InputError { file: Some(file.name.clone()), ..InputError::new(error.to_string()) }),
            }
        }
        if written_files.is_empty() {
            break;
        }
        let mut input_sets = std::mem::take(&mut job.sets);
        for file in
            input_sets.iter_mut().flat_map(|(_, inputs)| &mut inputs.files).filter(|file| !file.is_definitions_only)
        {
            if let Some(new_file) = written_files.get(&file.path) {
                file.documents.clone_from(&new_file.documents);
            }
        }
        *job = Job::new(spec, input_sets, job.create_directory);
        report = run_job(job);
        if pass == MAX_FIX_PASSES && report.exit_code() != Exit::Success {
            notes.push(format!("--fix stopped after {MAX_FIX_PASSES} passes; run it again to fix more"));
        }
    }
    report.notes.extend(notes);
    report.input_errors.extend(input_errors);
    report.deduplicate_messages();
    report
}

/// Collects the rewrites for one pass. A file that belongs to several input sets is fixed for only one of them.
fn collect_rewrites<'a>(job: &'a Job, report: &Report) -> Vec<(&'a File, FileRewrite)> {
    let should_fix = |result: &DocumentResult| {
        let has_status = |status| {
            result
                .version_groups
                .iter()
                .any(|version_result| version_result.status == status && version_result.rejected_crd.is_none())
        };
        has_status(Status::Rejected) && !has_status(Status::ExpectedRejection) && result.info.upgrade.is_none()
    };
    let mut fixes = contexts::map_rejected_documents(
        job,
        report,
        report.results.iter().filter(|result| should_fix(result)),
        |_, context| context.apply_safe_fixes(),
    );
    let (mut rewrites, mut seen_files) = (Vec::<(&File, FileRewrite)>::new(), foldhash::HashSet::default());
    for result in &report.results {
        let Some(((value, hints), (file, document))) =
            fixes.remove(&result.plan_index).flatten().zip(job.get_source(result.plan_index))
        else {
            continue;
        };
        if !file.is_definitions_only && seen_files.insert((&file.path, &file.name)) {
            rewrites.push((file, FileRewrite::default()));
        }
        if let Some((_, rewrite)) = rewrites.last_mut().filter(|(last_file, _)| std::ptr::eq(*last_file, file)) {
            rewrite.notes.extend(describe_fixes(file, &document.yaml, &hints));
            rewrite.values.insert(document.index, value);
        }
    }
    rewrites
}

/// The reason for leaving a file unchanged.
#[derive(Debug, thiserror::Error)]
enum FixRefusal {
    #[error("the input is not a file on disk; edit the source that generates it")]
    NotOnDisk,
    #[error("the file is encrypted or has unresolved variables; apply the edits manually")]
    UncheckedFields,
    #[error("two edits change the same text; apply them manually")]
    OverlappingEdits,
    #[error("an edit would change other fields (for example through an anchor); apply it manually")]
    UnintendedValues,
    #[error("an edit would remove a comment; apply it manually")]
    LostComment,
    #[error("the file changed after it was read, or contains bytes that are not valid text")]
    ChangedOnDisk,
}

/// Returns the new text of `file`, and that text parsed, if it has exactly `values` and all of the old comments.
fn edit_text(file: &File, old_text: &str, values: &HashMap<usize, Value>) -> Result<(String, File), FixRefusal> {
    let mut text_edits = Vec::new();
    for document in &file.documents {
        text_edits
            .extend(values.get(&document.index).into_iter().flat_map(|new| document.yaml.compute_text_edits(new)));
    }
    let text = TextEdit::apply_all(text_edits, old_text).ok_or(FixRefusal::OverlappingEdits)?;
    let new_file = sources::reparse_file(file, Source::from_text(&text).with_max_depth())
        .filter(|new_file| new_file.documents.len() == file.documents.len())
        .ok_or(FixRefusal::UnintendedValues)?;
    for (old, new) in file.documents.iter().zip(&new_file.documents) {
        let changed_value = values.get(&old.index);
        if (old.index, changed_value.unwrap_or(old.yaml.value())) != (new.index, new.yaml.value()) {
            return Err(FixRefusal::UnintendedValues);
        }
        if changed_value.is_some() && !has_all_comments(&old.yaml, &new.yaml) {
            return Err(FixRefusal::LostComment);
        }
    }
    Ok((text, new_file))
}

/// Returns true if each comment of `old` occurs at least as often in `new`. A schema may be copied to several versions.
fn has_all_comments(old: &Document, new: &Document) -> bool {
    let mut missing_counts = HashMap::<&str, isize>::default();
    old.list_comments().into_iter().for_each(|comment| *missing_counts.entry(comment).or_default() += 1);
    new.list_comments().into_iter().for_each(|comment| *missing_counts.entry(comment).or_default() -= 1);
    missing_counts.values().all(|&count| count <= 0)
}

/// Writes `file` with `values`, and returns it as it then is.
fn write_fixed_file(file: &File, values: &HashMap<usize, Value>) -> Result<Result<File, FixRefusal>, Error> {
    let Some(document) = file.documents.first().filter(|_| file.origin == Origin::Disk && file.path.is_file()) else {
        return Ok(Err(FixRefusal::NotOnDisk));
    };
    if file.documents.iter().any(|document| document.unchecked.is_some()) {
        return Ok(Err(FixRefusal::UncheckedFields));
    }
    let old_text = document.yaml.source().text();
    let (text, new_file) = match edit_text(file, old_text, values) {
        Ok(edited) => edited,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let bytes = std::fs::read(&file.path).map_err(|cause| Error::from_file_operation("read", &file.path, cause))?;
    let new_bytes = Source::encode_like(&bytes, &text);
    // A hard link to a file that was just fixed already has the new contents.
    if bytes != new_bytes {
        if bytes != Source::encode_like(&bytes, old_text) {
            return Ok(Err(FixRefusal::ChangedOnDisk));
        }
        files::overwrite_in_place(&file.path, &bytes, &new_bytes)?;
    }
    Ok(Ok(new_file))
}

/// Returns a note for each of `hints`, which were applied to `document`.
fn describe_fixes(file: &File, document: &Document, hints: &[Hint]) -> Vec<String> {
    let (is_generated, redactor) =
        (crate::go_markers::is_generated(document.value()), Redactor::for_document(document));
    let describe_fix = |hint: &Hint| {
        let line = hint.edit.as_ref().map_or(0, |edit| document.locate_path(&edit.error_path).line);
        let text = redactor.as_ref().map_or_else(|| hint.text.clone(), |redactor| redactor.redact_text(&hint.text));
        let mut note = format!("fixed {}:{line}: {text}", file.name);
        if is_generated {
            note += "\n  controller-gen generated this CRD and will revert the edit; change the Go types too";
            note.extend(hint.marker.iter().map(|marker| format!(": {marker}")));
        }
        note
    };
    hints.iter().map(describe_fix).collect()
}
