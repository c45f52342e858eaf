//! A shrunk case on which two executors diverge, and its output files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crdmatrix_core::go::json;
use crdmatrix_core::{Value, Version};
use crdmatrix_engine::config::Toolchains;
use crdmatrix_engine::files;
use crdmatrix_engine::recording::Recording;
use crdmatrix_engine::text::{escape_single_line, truncate_middle};
use sha2::{Digest, Sha256};

use crate::Error;
use crate::case::Case;
use crate::divergence::{Divergence, DivergenceSignature};
use crate::executor_pool::Verdicts;
use crate::generate::find_function_calls;

pub struct Finding {
    pub case: Case,
    pub divergence: Divergence,
    /// Names the executors that diverge and the request mode.
    pub title: String,
    /// Names the seed and case number that produced the finding.
    pub origin: String,
    pub diff: String,
}

impl Finding {
    /// Returns the key that findings of the same bug share. An ambiguous signature is combined with the schema and CEL
    /// features that the case uses, and with the kind of a built-in object.
    pub fn compute_deduplication_key(&self) -> (DivergenceSignature, BTreeSet<String>) {
        let mut features = BTreeSet::new();
        if self.divergence.signature.is_ambiguous() {
            self.case.documents.iter().for_each(|document| collect_features(document, &mut features));
            let index = self.divergence.document_index;
            if self.case.is_built_in(index) && !self.case.is_crd(index) {
                features.insert(json::marshal(self.case.documents[index].get_field("kind")));
            }
        }
        (self.divergence.signature.clone(), features)
    }

    /// Writes the case and a recording of the servers' `responses` to `directory`. Returns the path of the case file.
    pub fn write_files(
        &self,
        directory: &Path,
        toolchains: &Toolchains,
        responses: impl Iterator<Item = (Version, Verdicts)>,
    ) -> Result<PathBuf, Error> {
        let body = self.case.to_yaml();
        let message =
            self.divergence.signature.normalized_message.to_lowercase().replace("invalid value", "").replace('\'', "");
        let words: Vec<_> = message.split_whitespace().take(6).collect();
        let digest = Sha256::digest(format!("{:?}{body}", self.case.mode));
        let path =
            directory.join(format!("{}-{:02x}{:02x}{:02x}.yaml", words.join("-"), digest[0], digest[1], digest[2]));
        let fact = truncate_middle(&escape_single_line(&self.divergence.fact.to_string()), 200).into_owned();
        files::write_atomically(&path, |out| write!(out, "# {fact}\n# {}\n{body}", self.origin))?;
        let mut recording = Recording::new(&self.case.documents);
        responses.for_each(|(version, verdicts)| {
            recording.add_verdicts(
                self.case.mode,
                version,
                toolchains.find_go_version(version),
                self.case.documents.iter().zip(verdicts),
            )
        });
        recording.write(&path)?;
        Ok(path)
    }
}

/// Adds the schema extensions, formats and CEL functions in `value` to `features`.
fn collect_features(value: &Value, features: &mut BTreeSet<String>) {
    value.items().iter().for_each(|item| collect_features(item, features));
    for (key, field) in value.entries() {
        match key.as_str() {
            "rule" => features.extend(find_function_calls(field.as_str().unwrap_or_default()).map(str::to_owned)),
            "format" => drop(features.insert(json::marshal(field))),
            "default" | "nullable" | "additionalProperties" => drop(features.insert(key.to_string())),
            _ => features.extend(key.starts_with("x-kubernetes-").then(|| key.to_string())),
        }
        collect_features(field, features);
    }
}
