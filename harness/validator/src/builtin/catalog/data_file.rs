//! The envelope of the embedded data files.

use std::collections::BTreeMap;

use crdmatrix_core::Str;
use serde::Deserialize;
use serde::de::DeserializeOwned;

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct DataFile<T> {
    format: u32,
    entries: BTreeMap<Str, Vec<T>>,
}

/// Returns the entries of `json` by section. A file that does not parse has none, which the unit tests detect.
pub(super) fn parse_entries<T: DeserializeOwned>(json: &[u8]) -> BTreeMap<Str, Vec<T>> {
    let file = serde_json::from_slice::<DataFile<T>>(json).ok();
    file.filter(|file| file.format == FORMAT).map(|file| file.entries).unwrap_or_default()
}
