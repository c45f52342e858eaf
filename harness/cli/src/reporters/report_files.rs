//! Writes output files, and refuses to replace a file that crdmatrix did not write.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crdmatrix_engine::files;

use crate::{Error, console};

/// The number of leading bytes that identify a report.
const HEAD_BYTES: u64 = 512;

/// How each report format starts, without whitespace.
const REPORT_SIGNATURES: &[&str] = &[
    r#"{"format":1,"versions":["#,
    r#"{"format":1,"k8s":""#,
    r#"{"format":1,"old":""#,
    r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"tool":{"driver":{"name":"crdmatrix""#,
    r#"<?xmlversion="1.0"encoding="utf-8"?><testsuites><testsuiteid="0"name="Kubernetes1."#,
    r#"<?xmlversion="1.0"encoding="utf-8"?><testsuites><testsuiteid="0"name="BisectonKubernetes1."#,
    r#"<?xmlversion="1.0"encoding="utf-8"?><testsuites><testsuiteid="0"name="Input"package="testsuite/Input""#,
    r#"<?xmlversion="1.0"encoding="utf-8"?><testsuites><testsuiteid="0"name="CRDdiff"package="testsuite/CRDdiff""#,
    "##✅crdmatrixpassed",
    "##❌crdmatrixfailed",
    r#"<!doctypehtml><htmllang="en"><metacharset="utf-8"><metaname="viewport"content="width=device-width"><metaname="generator"content="crdmatrix"#,
];

/// How a file of `crdmatrix schema` starts, without whitespace.
const SCHEMA_SIGNATURE: &str = r#"{"$schema":"http://json-schema.org/draft-07/schema#""#;

/// Parses a report path. Rejects YAML files, so that `--json new.yaml other.yaml` does not create a false manifest.
pub fn parse_report_path(text: &str) -> Result<PathBuf, String> {
    if text == "-" {
        return Err("expected a file; use --output to write to standard output".into());
    }
    let path = Path::new(text);
    if path.extension().is_some_and(|extension| ["yaml", "yml"].iter().any(|name| extension.eq_ignore_ascii_case(name)))
    {
        return Err("this path looks like a manifest; this option takes the report's output file".into());
    }
    Ok(path.to_owned())
}

/// Returns true if `path` exists and is not a regular file, such as `/dev/null` or a pipe.
fn is_special_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// Fails if `path` is a non-empty regular file that starts with none of `signatures`.
fn validate_replaceable(path: &Path, signatures: &[&str]) -> Result<(), Error> {
    // The same resolution as for writing: `missing/../a.json` does not exist, yet names `a.json`.
    let resolved = files::resolve_path(path).unwrap_or_else(|_| path.to_owned());
    if !resolved.is_file() {
        return Ok(());
    }
    let mut head = Vec::new();
    File::open(resolved)
        .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        .map_err(|cause| crdmatrix_engine::Error::from_file_operation("read", path, cause))?;
    let compact_head: String = String::from_utf8_lossy(&head).split_whitespace().collect();
    if head.is_empty() || signatures.iter().any(|signature| compact_head.starts_with(signature)) {
        return Ok(());
    }
    Err(Error::ForeignOutputFile { path: path.to_owned() })
}

/// Fails if two of `paths` name one file, or if writing a report to one would destroy another program's file.
pub fn validate_report_paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Error> {
    let mut resolved_paths = foldhash::HashSet::default();
    for path in paths.into_iter().filter(|path| !is_special_file(path)) {
        validate_replaceable(path, REPORT_SIGNATURES)?;
        if !resolved_paths.insert(files::resolve_path(path).unwrap_or_else(|_| path.clone())) {
            return Err(Error::DuplicateReportPath { path: path.clone() });
        }
    }
    Ok(())
}

/// Creates or replaces the report at `path`.
pub fn write_report_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    // A device such as /dev/stderr may lead to a CI log.
    if is_special_file(path) {
        return Ok(files::write_atomically(path, |out| console::write_escaped(out, write))?);
    }
    validate_replaceable(path, REPORT_SIGNATURES)?;
    Ok(files::write_atomically(path, write)?)
}

/// Creates or replaces the JSON Schema at `path`.
pub fn write_schema_file(path: &Path, schema: &crdmatrix_core::Value) -> Result<(), Error> {
    validate_replaceable(path, &[SCHEMA_SIGNATURE])?;
    Ok(files::write_atomically(path, |out| {
        serde_json::to_writer_pretty(&mut *out, schema)?;
        writeln!(out)
    })?)
}
