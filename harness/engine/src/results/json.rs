//! `--output json`: one result per line, for each document and version.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use crdmatrix_core::Version;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::{DocumentInfo, DocumentResult, Report, VersionGroupResult};
use crate::{DocumentIndex, Error};

const FORMAT_VERSION: u32 = 1;

/// Writes `report` as JSON.
pub fn write_report(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\"format\":{FORMAT_VERSION},")?;
    out.write_all(&serialize_members(report)?)?;
    out.write_all(b",\"results\":[")?;
    let versions: Vec<_> =
        report.columns.iter().map(|column| (column.k8s, format!(",\"k8s\":\"{}\",", column.k8s))).collect();
    let mut separator = "\n{";
    for result in &report.results {
        // Serialization dominates the run time, so versions with the same result share the serialized bytes.
        let mut info = serialize_members(&result.info)?;
        if report.shard.is_some() {
            write!(info, ",\"order\":{}", result.plan_index.0)?;
        }
        let groups = result.version_groups.iter().map(serialize_members).collect::<io::Result<Vec<_>>>()?;
        for (version, k8s) in &versions {
            let Some(index) = result.version_groups.iter().position(|group| group.versions.contains(version)) else {
                continue;
            };
            for part in [separator.as_bytes(), &info, k8s.as_bytes(), &groups[index], b"}"] {
                out.write_all(part)?;
            }
            separator = ",\n{";
        }
    }
    out.write_all(b"\n]}\n")
}

/// Serializes `object` as JSON without the enclosing braces.
fn serialize_members(object: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut json = serde_json::to_vec(object)?;
    json.pop();
    json.remove(0);
    Ok(json)
}

/// A JSON report, for deserialization.
#[derive(Deserialize)]
struct JsonReport {
    #[serde(flatten)]
    header: Report,
    #[serde(deserialize_with = "deserialize_results")]
    results: Vec<DocumentResult>,
}

#[derive(Deserialize)]
struct JsonResult {
    #[serde(flatten)]
    info: DocumentInfo,
    /// The document's index in the whole job. Only present in a shard's report.
    #[serde(default)]
    order: DocumentIndex,
    k8s: Version,
    #[serde(flatten)]
    group: VersionGroupResult,
}

/// Groups each document's results during deserialization, since most of them are identical.
fn deserialize_results<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<DocumentResult>, D::Error> {
    struct ResultsVisitor;

    impl<'de> Visitor<'de> for ResultsVisitor {
        type Value = Vec<DocumentResult>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list of results")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut records: A) -> Result<Vec<DocumentResult>, A::Error> {
            let mut results: Vec<DocumentResult> = Vec::new();
            while let Some(JsonResult { info, order, k8s, group }) = records.next_element()? {
                match results.last_mut().filter(|result| result.info.to_key() == info.to_key()) {
                    Some(result) => result.add_versions([k8s], group),
                    None => {
                        let version_groups = ecow::eco_vec![VersionGroupResult { versions: vec![k8s], ..group }];
                        results.push(DocumentResult { info, plan_index: order, version_groups, diagnostic: None });
                    }
                }
            }
            Ok(results)
        }
    }
    deserializer.deserialize_seq(ResultsVisitor)
}

pub(super) fn read_report(path: &Path) -> Result<Report, Error> {
    let JsonReport { header, results } = crate::files::read_versioned_json(path, "a JSON report", FORMAT_VERSION)?;
    Ok(Report { results, ..header })
}
