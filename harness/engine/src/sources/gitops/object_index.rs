//! The objects that Flux and Argo CD read from the cluster, as far as the repository has them.

use std::path::Path;
use std::sync::Arc;

use crdmatrix_core::go::base64;
use crdmatrix_core::{ObjectView, Value};
use crdmatrix_yaml::Position;
use foldhash::HashMap;

use crate::sources::unchecked::{CIPHERTEXT_PREFIX, is_ciphertext_marker};
use crate::sources::{Document, File, SourceFile};

const SOURCE_GROUPS: [&str; 2] = ["source.toolkit.fluxcd.io", "source.extensions.fluxcd.io"];

/// An object with its provenance.
#[derive(Debug)]
pub(super) struct Object {
    /// Has markers for unknown values.
    pub value: Value,
    pub source: Arc<SourceFile>,
    pub position: Position,
    /// The file that nothing deploys, and that led to the object. Nearby entry points belong to one cluster.
    pub entry_point: Arc<Path>,
    /// The number of deployments between the entry point and the object, or `None` for the unrendered file's object.
    pub depth: Option<usize>,
    pub has_secret_values: bool,
}

/// ConfigMaps, Secrets and Flux sources.
#[derive(Default)]
pub(super) struct ObjectIndex {
    objects_by_kind_and_name: HashMap<[String; 2], Vec<Object>>,
    pub artifact_generators: Vec<Object>,
}

impl Object {
    pub fn new(file: &File, document: &Document, entry_point: &Arc<Path>, depth: Option<usize>) -> Self {
        let create_source = || SourceFile { name: file.name.clone(), path: file.path.clone(), is_template: false };
        Self {
            value: document.to_marked_object(),
            source: document.source.clone().unwrap_or_else(|| create_source().into()),
            position: document.yaml.position(),
            entry_point: entry_point.clone(),
            depth,
            has_secret_values: document.yaml.has_secret_values(),
        }
    }

    pub fn view(&self) -> ObjectView<'_> {
        ObjectView(&self.value)
    }

    pub fn spec(&self) -> &Value {
        self.value.get_field("spec")
    }

    /// Returns how likely `referrer` means this object and not another of the same name: the nearest entry point ranks
    /// highest, then a rendered object, then the nearest file.
    pub fn compute_rank(&self, referrer: &Object) -> (usize, bool, usize) {
        let entry_nearness = count_common_components(&self.entry_point, &referrer.entry_point);
        (entry_nearness, self.depth.is_some(), count_common_components(&self.source.path, &referrer.source.path))
    }

    /// Returns true if the object's values must not be shown.
    pub fn is_secret(&self) -> bool {
        self.has_secret_values || self.view().kind() == "Secret"
    }

    /// Returns the entries of a ConfigMap or a Secret. The value of an encrypted entry is `None`.
    pub fn list_data(&self) -> Vec<(&str, Option<String>)> {
        let mut entries = Vec::new();
        for field in ["data", "stringData"] {
            let is_encoded = field == "data" && self.view().kind() == "Secret";
            for (key, value) in self.value.get_field(field).entries() {
                let decode = |text: &str| String::from_utf8(base64::decode_std(text).ok()?).ok();
                let text =
                    value.as_str().and_then(|text| if is_encoded { decode(text) } else { Some(text.to_owned()) });
                // A generator may have embedded an encrypted file.
                let is_encrypted = |text: &String| text.contains(CIPHERTEXT_PREFIX) || is_ciphertext_marker(text);
                entries.push((key.as_str(), text.filter(|text| !is_encrypted(text))));
            }
        }
        entries
    }
}

impl ObjectIndex {
    /// Returns true if the index keeps objects like `object`.
    pub fn is_indexed(object: ObjectView) -> bool {
        let kind = object.group_kind();
        kind.group.is_empty() && matches!(kind.kind, "ConfigMap" | "Secret") || SOURCE_GROUPS.contains(&kind.group)
    }

    pub fn add_object(&mut self, object: Object) {
        if object.view().kind() == "ArtifactGenerator" {
            return self.artifact_generators.push(object);
        }
        let key = [object.view().kind(), object.view().name()].map(str::to_owned);
        self.objects_by_kind_and_name.entry(key).or_default().push(object);
    }

    /// Returns the object that `reference` of `referrer` names. Of several, as in a repository with several clusters,
    /// it is the one with the highest rank. Returns `None` if those differ.
    pub fn find_object(&self, referrer: &Object, reference: &Value) -> Option<&Object> {
        let key = ["kind", "name"].map(|field| reference.get_str(field).to_owned());
        let namespace = reference.get_field("namespace").as_str().unwrap_or(referrer.view().namespace());
        // A kustomization may still set a missing namespace.
        let is_in_namespace = |object: &&Object| {
            namespace.is_empty() || object.view().namespace().is_empty() || object.view().namespace() == namespace
        };
        let compute_rank = |object: &Object| object.compute_rank(referrer);
        let mut candidates = self.objects_by_kind_and_name.get(&key)?.iter().filter(is_in_namespace);
        let best = candidates.clone().max_by_key(|object| compute_rank(object))?;
        let has_same_contents = |other: &Object| {
            ["data", "stringData", "spec"].iter().all(|field| other.value.get(field) == best.value.get(field))
        };
        candidates.all(|other| compute_rank(other) < compute_rank(best) || has_same_contents(other)).then_some(best)
    }
}

fn count_common_components(a: &Path, b: &Path) -> usize {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).count()
}
