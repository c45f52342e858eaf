//! The text layout of go-cmp's reports.

use std::fmt::Write;

const MAX_COLUMN_LENGTH: usize = 80;

/// The side of a comparison that a text shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DiffMode {
    /// Both sides, with a marker on each record that differs.
    Unknown,
    Identical,
    Removed,
    Inserted,
}

#[derive(Debug)]
pub(super) enum Text {
    Line(String),
    /// A prefix such as `&core.Probe`, and the records between the braces that follow it.
    Block(String, Vec<Record>),
}

#[derive(Debug)]
pub(super) enum Record {
    /// `mode` is `Unknown` if the record has the marker of its block. `key` is empty for a slice element.
    Entry { mode: DiffMode, key: String, value: Text },
    /// Omitted records, with a comment that may be empty.
    Ellipsis(String),
}

impl Record {
    pub(super) fn new(key: &str, value: Text) -> Self {
        Record::Entry { mode: DiffMode::Unknown, key: key.into(), value }
    }

    /// Returns the record as part of a single line, if it needs no line of its own.
    fn to_inline(&self) -> Option<String> {
        match self {
            Record::Entry { mode: DiffMode::Unknown, key, value: Text::Line(line) } => {
                Some(if key.is_empty() { line.clone() } else { format!("{key}: {line}") })
            }
            Record::Ellipsis(comment) if comment.is_empty() => Some("...".into()),
            _ => None,
        }
    }

    fn get_key(&self) -> &str {
        match self {
            Record::Entry { key, .. } => key,
            Record::Ellipsis(_) => "",
        }
    }

    /// Returns true if the record's value is aligned with the values of its neighbors.
    fn is_aligned(&self) -> bool {
        matches!(self, Record::Entry { key, value: Text::Line(_), .. } if !key.is_empty())
    }
}

impl Text {
    /// Puts `records` in braces, on one line where go-cmp does.
    pub(super) fn from_records(records: Vec<Record>, mode: DiffMode) -> Self {
        let line = records.iter().map(Record::to_inline).collect::<Option<Vec<_>>>().map(|parts| parts.join(", "));
        let is_wrapped = matches!(mode, DiffMode::Removed | DiffMode::Inserted);
        match line {
            Some(line) if !is_wrapped || line.len() <= MAX_COLUMN_LENGTH => Text::Line(format!("{{{line}}}")),
            _ => Text::Block(String::new(), records),
        }
    }

    pub(super) fn add_prefix(mut self, prefix: &str) -> Self {
        let (Text::Line(text) | Text::Block(text, _)) = &mut self;
        text.insert_str(0, prefix);
        self
    }

    pub(super) fn render(&self) -> String {
        let mut output = String::from("  ");
        self.write(DiffMode::Unknown, 0, &mut output);
        output + "\n"
    }

    fn write(&self, mode: DiffMode, depth: usize, output: &mut String) {
        let (prefix, records) = match self {
            Text::Line(line) => return output.push_str(line),
            Text::Block(prefix, records) => (prefix, records),
        };
        let _ = write!(output, "{prefix}{{");
        let elements = records.iter().map(|record| record.to_inline().filter(|_| record.get_key().is_empty()));
        match elements.collect::<Option<Vec<_>>>() {
            Some(elements) => write_batches(&elements, mode, depth + 1, output),
            None => write_records(records, mode, depth + 1, output),
        }
        start_line(mode, depth, output);
        output.push('}');
    }
}

fn start_line(mode: DiffMode, depth: usize, output: &mut String) {
    output.push_str(match mode {
        DiffMode::Removed => "\n- ",
        DiffMode::Inserted => "\n+ ",
        DiffMode::Unknown | DiffMode::Identical => "\n  ",
    });
    output.push_str(&"\t".repeat(depth));
}

/// Writes as many `elements` on each line as fit.
fn write_batches(elements: &[String], mode: DiffMode, depth: usize, output: &mut String) {
    let mut line_length = MAX_COLUMN_LENGTH;
    for element in elements {
        if line_length + element.len() + 2 > MAX_COLUMN_LENGTH {
            start_line(mode, depth, output);
            line_length = 0;
        } else {
            output.push(' ');
        }
        let _ = write!(output, "{element},");
        line_length += element.len() + 2;
    }
}

fn write_records(records: &[Record], block_mode: DiffMode, depth: usize, output: &mut String) {
    for group in records.chunk_by(|previous, next| previous.is_aligned() && next.is_aligned()) {
        let key_width = group.iter().map(|record| record.get_key().chars().count()).max().unwrap_or(0) + 2;
        for record in group {
            match record {
                Record::Ellipsis(comment) => {
                    start_line(block_mode, depth, output);
                    let _ = write!(output, "...{}{comment}", if comment.is_empty() { "" } else { " // " });
                }
                Record::Entry { mode, key, value } => {
                    let mode = if *mode == DiffMode::Unknown { block_mode } else { *mode };
                    start_line(mode, depth, output);
                    if !key.is_empty() {
                        let _ = write!(output, "{:key_width$}", format!("{key}:"));
                    }
                    value.write(mode, depth, output);
                    output.push(',');
                }
            }
        }
    }
}
