//! A container's volume mounts and volume devices.

use foldhash::{HashMap, HashSet};

use super::paths::{has_backstep, validate_descending_path};
use super::volumes::Volumes;
use crate::builtin::Cursor;

/// The volume names in a list of mounts or devices, and the last path of each name.
struct VolumeUses<'a> {
    names: HashSet<&'a str>,
    paths: HashSet<&'a str>,
}

impl<'a> VolumeUses<'a> {
    fn collect(list: Cursor<'a>, path_field: &str) -> Self {
        let paths: HashMap<_, _> = list.items().map(|item| (item.get_str("name"), item.get_str(path_field))).collect();
        Self { names: paths.keys().copied().collect(), paths: paths.into_values().collect() }
    }

    fn report_conflicts(&self, name: Cursor, path: Cursor, list_field: &str) {
        if self.names.contains(name.as_str()) {
            name.invalid(&format!("must not already exist in {list_field}"));
        }
        if self.paths.contains(path.as_str()) {
            path.invalid(&format!("must not already exist as a path in {list_field}"));
        }
    }
}

/// `ValidateVolumeMounts`.
pub(super) fn validate_volume_mounts(container: Cursor, volumes: &Volumes) {
    let mounts = container.child("volumeMounts");
    let devices = VolumeUses::collect(container.child("volumeDevices"), "devicePath");
    let mut mount_paths = HashSet::default();
    for mount in mounts.items() {
        let (name, path) = (mount.child("name"), mount.child("mountPath"));
        name.require("");
        if !volumes.contains_key(name.as_str()) {
            name.not_found();
        }
        path.require("");
        if !mount_paths.insert(path.as_str()) {
            path.invalid("must be unique");
        }
        devices.report_conflicts(name, path, "volumeDevices");
        if !mount.child("subPath").is_empty()
            && let Some(expression) = mount.get_nonzero("subPathExpr")
        {
            expression.invalid("subPathExpr and subPath are mutually exclusive");
        }
        // Upstream omits the index from the paths of the remaining errors.
        validate_mount_options(mount.with_path_of(mounts), container);
    }
}

fn validate_mount_options(mount: Cursor, container: Cursor) {
    validate_descending_path(mount.child("subPath"));
    validate_descending_path(mount.child("subPathExpr"));
    let propagation = mount.get("mountPropagation");
    if let Some(propagation) = propagation {
        propagation.validate_supported(&["Bidirectional", "HostToContainer", "None"]);
        if propagation.as_str() == "Bidirectional" && !container.child("securityContext").get_bool("privileged") {
            propagation.forbidden("Bidirectional mount propagation is available only to privileged containers");
        }
    }
    let Some(recursive) = mount.get("recursiveReadOnly") else { return };
    recursive.validate_supported(&["Disabled", "Enabled", "IfPossible"]);
    if matches!(recursive.as_str(), "Enabled" | "IfPossible") {
        if !mount.get_bool("readOnly") {
            recursive.forbidden("may only be specified when readOnly is true");
        }
        if propagation.is_some_and(|propagation| propagation.as_str() != "None") {
            recursive.forbidden("may only be specified when mountPropagation is None or not specified");
        }
    }
}

/// `ValidateVolumeDevices`.
pub(super) fn validate_volume_devices(container: Cursor, volumes: &Volumes) {
    let Some(devices) = container.get_nonzero("volumeDevices") else { return };
    let mounts = VolumeUses::collect(container.child("volumeMounts"), "mountPath");
    let (mut names, mut paths) = (HashSet::default(), HashSet::default());
    for device in devices.items() {
        let (name, path) = (device.child("name"), device.child("devicePath"));
        if name.require("") && !names.insert(name.as_str()) {
            name.invalid("must be unique");
        }
        match volumes.get(name.as_str()) {
            None => name.not_found(),
            Some(volume) if volume.has("persistentVolumeClaim") || volume.has("ephemeral") => {}
            Some(_) => {
                name.invalid("can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode")
            }
        }
        path.require("");
        if has_backstep(path.as_str()) {
            path.invalid("can not contain backsteps ('..')");
        } else if !paths.insert(path.as_str()) {
            path.invalid("must be unique");
        }
        mounts.report_conflicts(name, path, "volumeMounts");
    }
}
