//! Renders a report as GitHub Actions workflow commands.

use std::io::{self, Write};

use crdmatrix_engine::results::Report;
use crdmatrix_engine::text::escape_multiline;

use super::annotation::{Annotation, list_annotations};
use super::missing_crds::UnservedKinds;

/// GitHub shows at most this many annotations per job; more would only clutter the log.
const MAX_ANNOTATIONS: usize = 50;

pub(super) fn write_report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let unserved_kinds = UnservedKinds::new(report);
    write_annotations(list_annotations(report, |result| !unserved_kinds.is_repetition(result)), out)
}

pub(super) fn write_annotations(annotations: Vec<Annotation>, out: &mut dyn Write) -> io::Result<()> {
    for annotation in annotations.into_iter().take(MAX_ANNOTATIONS) {
        let properties = [
            ("file", annotation.file.map(str::to_owned)),
            ("line", annotation.line.map(|line| line.to_string())),
            ("col", annotation.column.map(|column| column.to_string())),
            ("title", Some(annotation.title)),
        ];
        let format_property = |(name, value): (&str, Option<String>)| {
            Some(format!("{name}={}", escape_data(&value?).replace(':', "%3A").replace(',', "%2C")))
        };
        let properties: Vec<_> = properties.into_iter().filter_map(format_property).collect();
        let level = if annotation.is_failure { "error" } else { "warning" };
        writeln!(out, "::{level} {}::{}", properties.join(","), escape_data(&annotation.text))?;
    }
    Ok(())
}

fn escape_data(text: &str) -> String {
    escape_multiline(text).replace('%', "%25").replace('\n', "%0A").replace("##[", "##\\u005b")
}
