//! The warnings on a valid volume: deprecated sources, and files whose paths overlap.

use std::collections::BTreeMap;
use std::fmt;

use crdmatrix_core::Feature;
use crdmatrix_core::go::strconv::quote;

use super::projections::CERTIFICATE_PATH_FIELDS;
use crate::builtin::Cursor;
use crate::builtin::groups::core::persistent_volume_claim::warn_claim_spec;

/// A source's field, its name in the warning, and the minor versions that deprecated and removed it.
const REMOVED_SOURCES: [(&str, &str, u16, u16); 8] = [
    ("photonPersistentDisk", "photonPersistentDisk", 11, 16),
    ("scaleIO", "scaleIO", 16, 22),
    ("flocker", "flocker", 22, 25),
    ("storageos", "storageOS", 22, 25),
    ("quobyte", "quobyte", 22, 25),
    ("glusterfs", "glusterfs", 25, 26),
    ("cephfs", "cephfs", 28, 31),
    ("rbd", "rbd", 28, 31),
];

pub(super) fn warn_about_volume(volume: Cursor) {
    for (field, reported_field, deprecated, removed) in REMOVED_SOURCES {
        if volume.has(field) {
            volume
                .child(reported_field)
                .warn(&format!("deprecated in v1.{deprecated}, non-functional in v1.{removed}+"));
        }
    }
    if let Some(source) = volume.get("gitRepo") {
        let is_disabled = source.is_enabled(Feature::GitRepoDisabledWarning);
        source.warn(if is_disabled {
            "deprecated in v1.11, and disabled by default in v1.33+"
        } else {
            "deprecated in v1.11"
        });
    }
    if let Some(source) = volume.get("ephemeral") {
        warn_claim_spec(source.child("volumeClaimTemplate").child("spec"));
    }
    let name = quote(volume.get_str("name"));
    let warn = |text: String| {
        if volume.is_enabled(Feature::OverlappingPathWarnings) {
            volume.warn_verbatim(format!("volume {name} {text}"));
        }
    };
    if let Some((description, paths)) = list_item_paths(volume, "secretName") {
        let files = paths.into_iter().map(|path| VolumeFile::new(path, "")).collect();
        list_overlaps(files).iter().for_each(|overlap| warn(format!("({description}): overlapping paths: {overlap}")));
    }
    let mut projected_files = Vec::new();
    for source in volume.child("projected").child("sources").items() {
        if source.is_empty() {
            warn("(Projected) has no sources provided".into());
        }
        projected_files.extend(list_projected_files(source));
    }
    list_overlaps(projected_files)
        .iter()
        .for_each(|overlap| warn(format!("(Projected): overlapping paths: {overlap}")));
}

/// A path in a volume, and the projection that it comes from, if any.
struct VolumeFile<'a> {
    path: &'a str,
    source: String,
}

impl<'a> VolumeFile<'a> {
    fn new(path: &'a str, source: &str) -> Self {
        Self { path: path.trim_end_matches('/'), source: source.to_owned() }
    }
}

impl fmt::Display for VolumeFile<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&quote(self.path))?;
        if self.source.is_empty() { Ok(()) } else { write!(formatter, " ({})", self.source) }
    }
}

/// Returns the description and the item paths of the ConfigMap, Secret or downward API source in `parent`.
fn list_item_paths<'a>(parent: Cursor<'a>, secret_name_field: &str) -> Option<(String, Vec<&'a str>)> {
    let (source, description) = if let Some(source) = parent.get("configMap") {
        (source, format!("ConfigMap {}", quote(source.get_str("name"))))
    } else if let Some(source) = parent.get("secret") {
        (source, format!("Secret {}", quote(source.get_str(secret_name_field))))
    } else {
        (parent.get("downwardAPI")?, "DownwardAPI".to_owned())
    };
    Some((description, source.child("items").items().map(|item| item.get_str("path")).collect()))
}

fn list_projected_files(source: Cursor) -> Vec<VolumeFile> {
    if let Some((description, paths)) = list_item_paths(source, "name") {
        paths.into_iter().map(|path| VolumeFile::new(path, &description)).collect()
    } else if let Some(token) = source.get("serviceAccountToken") {
        vec![VolumeFile::new(token.get_str("path"), "ServiceAccountToken")]
    } else if let Some(bundle) = source.get("clusterTrustBundle") {
        let name = bundle.get("name").unwrap_or(bundle.child("signerName")).as_str();
        vec![VolumeFile::new(bundle.get_str("path"), &format!("ClusterTrustBundle {}", quote(name)))]
    } else {
        let certificate = source.child("podCertificate");
        let fields = CERTIFICATE_PATH_FIELDS.into_iter().zip(["credential bundle", "key", "chain"]).rev();
        fields
            .map(|(field, role)| VolumeFile::new(certificate.get_str(field), &format!("PodCertificate {role}")))
            .collect()
    }
}

/// Describes each file that equals, contains or is inside an earlier one.
fn list_overlaps(files: Vec<VolumeFile>) -> Vec<String> {
    let mut overlaps = Vec::new();
    // The keys end in a slash, so that the descendants of a path are the keys with its key as their prefix.
    let mut earlier_files = BTreeMap::<String, Vec<VolumeFile>>::new();
    for file in files.into_iter().filter(|file| !file.path.is_empty()) {
        let key = format!("{}/", file.path);
        let ancestors = file.path.match_indices('/').filter_map(|(index, _)| earlier_files.get(&key[..=index]));
        let descendants = earlier_files.range(key.clone()..).take_while(|(other, _)| other.starts_with(&key));
        for other in ancestors.chain(descendants.map(|(_, files)| files)).flatten() {
            overlaps.push(format!("{file} with {other}"));
        }
        earlier_files.entry(key).or_default().push(file);
    }
    overlaps
}
