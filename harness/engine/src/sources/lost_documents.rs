//! Detects manifests that kubectl drops without an error.

use crdmatrix_yaml::{Document, Position, RawDocument};

/// The top-level keys that every manifest has once.
const IDENTITY_KEYS: [&str; 3] = ["apiVersion", "kind", "metadata"];

const IGNORED_TEXT_MESSAGE: &str = "kubectl ignores the manifest that starts here, because it follows `...` or is \
                                    indented less than the previous one; put a `---` line before it";

const CARRIAGE_RETURN_MESSAGE: &str =
    "kubectl ignores the manifest that starts here, because the lines end in CR alone; convert them to LF";

/// Returns the position and the error message if `raw` has a manifest that its parsed form `document` lacks.
pub(super) fn find_lost_manifest(raw: &RawDocument, document: Option<&Document>) -> Option<(Position, String)> {
    let ignored_offset = document.map_or(Some(raw.range().start), Document::ignored_offset);
    if let Some(offset) = ignored_offset.and_then(|offset| find_manifest_start(raw, offset)) {
        let message = if raw.text().contains("\r---") { CARRIAGE_RETURN_MESSAGE } else { IGNORED_TEXT_MESSAGE };
        return Some((raw.source().get_position(offset), message.to_owned()));
    }
    let offset = find_repeated_identity(document?)?;
    let message = "the manifest that starts here overwrites the previous one; put a `---` line before it";
    Some((raw.source().get_position(offset), message.to_owned()))
}

/// Returns the offset of the first line of `raw`, from `offset` on, that mentions `apiVersion` or `kind`.
fn find_manifest_start(raw: &RawDocument, mut offset: usize) -> Option<usize> {
    for line in raw.source().text().get(offset..raw.range().end)?.split_inclusive('\n') {
        let content = line.split('#').next().unwrap_or_default();
        if ["apiVersion", "kind:", "\"kind\""].iter().any(|key| content.contains(key)) {
            return Some(offset);
        }
        offset += line.len();
    }
    None
}

/// Returns the offset of the first repetition, if at least two of [`IDENTITY_KEYS`] are repeated at the top level.
fn find_repeated_identity(document: &Document) -> Option<usize> {
    let duplicates = document.get_duplicate_keys();
    if duplicates.len() < 2 {
        return None;
    }
    let find_repetition = |name: &&str| {
        let key = document.locate_path(&[(*name).into()]).key?;
        duplicates.iter().any(|duplicate| duplicate.later == key).then_some(key.start)
    };
    let offsets: Vec<_> = IDENTITY_KEYS.iter().filter_map(find_repetition).collect();
    if offsets.len() < 2 { None } else { offsets.into_iter().min() }
}
