//! Compresses the field data of the built-in kinds, which the repository keeps as text so that it can be reviewed.

use std::path::PathBuf;
use std::{env, fs, io};

const FIELDS_PATH: &str = "data/fields.json";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={FIELDS_PATH}");
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let compressed = miniz_oxide::deflate::compress_to_vec(&fs::read(FIELDS_PATH)?, 9);
    fs::write(output_directory.join("fields.json.deflate"), compressed)
}
