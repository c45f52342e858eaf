//! File helpers for crdmatrix's own formats.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::FileExt;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Error;

const BUFFER_BYTES: usize = 128 << 10;

/// The limit of Linux.
const MAX_SYMLINKS: usize = 40;

/// Counts the trailing components that two paths share.
pub(crate) fn count_common_path_suffix(path: &Path, other_path: &Path) -> usize {
    path.iter().rev().zip(other_path.iter().rev()).take_while(|(a, b)| a == b).count()
}

/// Atomically replaces `path` with the output of `write`, creating the parent directory if necessary.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let try_write = || {
        let existing = fs::metadata(path).ok();
        // A rename would replace a device or a pipe rather than write to it.
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return write_buffered(fs::File::options().write(true).open(path)?, write);
        }
        let target = resolve_path(path)?;
        let directory = target.parent().unwrap_or(&target);
        fs::create_dir_all(directory)?;
        let create_file = |path: &Path| fs::File::create_new(path);
        let mut file = tempfile::Builder::new().prefix(".crdmatrix-").make_in(directory, create_file)?;
        write_buffered(file.as_file_mut(), write)?;
        existing.map_or(Ok(()), |metadata| file.as_file().set_permissions(metadata.permissions()))?;
        file.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    try_write().map_err(|cause| Error::from_file_operation("write", path, cause))
}

/// Returns the canonical path that `path` has, or would have once created. Follows dangling symlinks.
pub fn resolve_path(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_SYMLINKS {
        let mut resolved = PathBuf::new();
        for component in path.components() {
            if component == Component::ParentDir {
                resolved.pop();
            } else {
                resolved.push(component);
            }
            resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
        }
        let Ok(target) = fs::read_link(&resolved) else { return Ok(resolved) };
        path = resolved.with_file_name(target);
    }
    Err(rustix::io::Errno::LOOP.into())
}

/// Changes the contents of `path` from `old_bytes` to `new_bytes`. Unlike a rename, this keeps the owner, hard links
/// and extended attributes. After an error, the old contents are restored.
pub fn overwrite_in_place(path: &Path, old_bytes: &[u8], new_bytes: &[u8]) -> Result<(), Error> {
    let to_error = |cause| Error::from_file_operation("write", path, cause);
    let file = fs::File::options().write(true).open(path).map_err(to_error)?;
    let write_contents = |bytes: &[u8]| {
        // The part that needs new disk space goes first, so that a full disk leaves the old bytes intact.
        let (head, tail) = bytes.split_at(bytes.len().min(old_bytes.len()));
        file.write_all_at(tail, head.len() as u64)?;
        file.write_all_at(head, 0)?;
        file.set_len(bytes.len() as u64)
    };
    write_contents(new_bytes).inspect_err(|_| drop(write_contents(old_bytes))).map_err(to_error)
}

/// Returns the relative path from the directory `from` to `to`. Both must be absolute.
pub fn compute_relative_path(from: &Path, to: &Path) -> PathBuf {
    let common_prefix_length = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let parent_components = from.components().skip(common_prefix_length).map(|_| Component::ParentDir);
    Some(parent_components.chain(to.components().skip(common_prefix_length)).collect())
        .filter(|path: &PathBuf| path != Path::new(""))
        .unwrap_or(".".into())
}

/// Calls `write` with a buffer around `sink`, and flushes it.
pub fn write_buffered(sink: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, sink);
    write(&mut out)?;
    out.flush()
}

/// Reads JSON whose `format` field is from 1 to `newest_format`. `description` names the file type, such as "a recording".
pub fn read_versioned_json<T: DeserializeOwned>(
    path: &Path,
    description: &'static str,
    newest_format: u32,
) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let bytes = fs::read(path).map_err(|cause| Error::from_file_operation("read", path, cause))?;
    let to_parse_error = |source| Error::MalformedFile { path: path.to_owned(), description, source };
    match serde_json::from_slice::<Header>(&bytes).map_err(to_parse_error)?.format {
        actual if (1..=newest_format).contains(&actual) => serde_json::from_slice(&bytes).map_err(to_parse_error),
        actual => Err(Error::UnsupportedFormat { path: path.to_owned(), actual, expected: newest_format }),
    }
}
