//! The lock file, which pins each source to a digest.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{CrdSource, SourceError};
use crate::files;

/// The name of the lock file.
pub const LOCK_FILE_NAME: &str = "crdmatrix.lock";

const FORMAT_VERSION: u32 = 1;

/// The contents of a lock file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lock {
    format: u32,
    /// Sorted by name.
    #[serde(rename = "sources")]
    pub pins: Vec<Pin>,
}

/// One pinned source.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Pin {
    /// It is stored without credentials.
    #[serde(serialize_with = "serialize_source", deserialize_with = "deserialize_source")]
    pub source: CrdSource,
    /// The digest of the download, in hexadecimal.
    #[serde(deserialize_with = "deserialize_digest")]
    pub sha256: String,
    /// The kinds that the source defines, each as `group/Kind`.
    pub kinds: Vec<String>,
}

impl Lock {
    /// Reads the file at `path`. A missing file pins nothing.
    pub(super) fn read(path: &Path) -> Result<Self, SourceError> {
        if !path.exists() {
            return Ok(Self { format: FORMAT_VERSION, pins: Vec::new() });
        }
        Ok(files::read_versioned_json(path, "a lock file", FORMAT_VERSION)?)
    }

    /// Atomically replaces the file at `path`.
    pub fn write(&self, path: &Path) -> Result<(), SourceError> {
        Ok(files::write_atomically(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })?)
    }

    /// Returns the pin of `source`, whatever its credentials.
    pub fn find_pin(&self, source: &CrdSource) -> Option<&Pin> {
        let name = source.to_string();
        self.pins.iter().find(|pin| pin.source.to_string() == name)
    }

    /// Like [`Self::find_pin`], but errors if there is none.
    pub fn get_pin(&self, source: &CrdSource) -> Result<&Pin, SourceError> {
        self.find_pin(source).ok_or_else(|| SourceError::NotPinned { argument: source.to_argument() })
    }

    /// Adds `pin`, or replaces the pin of the same source.
    pub fn insert_pin(&mut self, pin: Pin) {
        self.remove_pin(&pin.source);
        self.pins.push(pin);
        self.pins.sort_by_cached_key(|pin| pin.source.to_string());
    }

    /// Removes the pin of `source`, if there is one.
    pub fn remove_pin(&mut self, source: &CrdSource) {
        let name = source.to_string();
        self.pins.retain(|pin| pin.source.to_string() != name);
    }
}

fn serialize_source<S: Serializer>(source: &CrdSource, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(source)
}

fn deserialize_source<'de, D: Deserializer<'de>>(deserializer: D) -> Result<CrdSource, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
}

/// The digest is also a file name in the cache, so it must be nothing else.
fn deserialize_digest<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let digest = String::deserialize(deserializer)?;
    if digest.len() == 64 && digest.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')) {
        Ok(digest)
    } else {
        Err(serde::de::Error::custom("`sha256` must be 64 lowercase hexadecimal digits"))
    }
}
