//! Removes the fields of a stored built-in object whose values the server generates, and which therefore differ
//! between two servers or two requests.

use crdmatrix_core::{GroupKind, ObjectView, Value};

use crate::builtin::ValueEdit;
use crate::edit::{self, Edit, remove_field, set_field};
use crate::is_built_in_group;

const JOB_UID_LABELS: [&str; 2] = ["controller-uid", "batch.kubernetes.io/controller-uid"];
const JOB_NAME_LABELS: [&str; 2] = ["job-name", "batch.kubernetes.io/job-name"];

/// The fields in the spec of a CertificateSigningRequest that identify the client.
pub(crate) const REQUESTER_FIELDS: [&str; 4] = ["username", "uid", "groups", "extra"];

/// Returns `stored`, the server's copy of `submitted`, without the generated fields of a built-in kind.
pub(crate) fn strip_generated_fields(submitted: &Value, mut stored: Value) -> Value {
    if is_built_in_group(ObjectView(submitted).group_kind().group) {
        strip_built_in_fields(submitted, &mut stored);
    }
    stored
}

fn strip_built_in_fields(submitted: &Value, stored: &mut Value) {
    remove_field(stored, "status");
    edit::update_value(stored, remove_null_fields);
    let GroupKind { group, kind } = ObjectView(submitted).group_kind();
    match (group, kind) {
        ("", "Service") => {
            edit_path(stored, &["spec"], |spec| strip_service_allocations(submitted.get_field("spec"), spec));
        }
        ("batch", "Job") => {
            remove_job_labels(stored, &JOB_UID_LABELS);
            if ObjectView(submitted).name().is_empty() {
                remove_job_labels(stored, &JOB_NAME_LABELS);
            }
        }
        ("certificates.k8s.io", "CertificateSigningRequest") => {
            remove_fields(stored, &["spec"], &REQUESTER_FIELDS);
        }
        ("resource.k8s.io", "DeviceTaintRule") => {
            edit_path(stored, &["spec", "taint"], |taint| {
                strip_taint_time(submitted.get_field("spec").get_field("taint"), taint)
            });
        }
        ("resource.k8s.io", "ResourceSlice") => {
            edit_path(stored, &["spec"], |spec| strip_device_taint_times(submitted.get_field("spec"), spec))
        }
        _ => {}
    }
}

/// Go serializes a nil field without `omitempty` as null, which means the same as its absence.
fn remove_null_fields(value: &Value) -> Option<Value> {
    let edit_field = |field: &Value| if field.is_null() { Edit::Remove } else { remove_null_fields(field).into() };
    match value {
        Value::List(items) => edit::map_items(items, |_, item| remove_null_fields(item)),
        Value::Map(map) => edit::map_fields(map, |_, field| edit_field(field)).map(Value::Map),
        _ => None,
    }
}

/// Retains only the addresses, IP families and node ports that `submitted_spec` requests.
fn strip_service_allocations(submitted_spec: &Value, spec: &mut Value) {
    if submitted_spec.get_str("clusterIP").is_empty() {
        remove_field(spec, "clusterIP");
    }
    for name in ["clusterIPs", "ipFamilies"] {
        let requested_count = submitted_spec.get_field(name).items().len();
        match spec.get_field(name).items().get(..requested_count) {
            Some([]) => remove_field(spec, name),
            Some(requested) => set_field(spec, name, Value::List(requested.into())),
            None => {}
        }
    }
    if submitted_spec.get_field("healthCheckNodePort") != spec.get_field("healthCheckNodePort") {
        remove_field(spec, "healthCheckNodePort");
    }
    let requested_ports = submitted_spec.get_field("ports").items().iter();
    let requested_ports: foldhash::HashSet<_> =
        requested_ports.filter_map(|port| port.get_field("nodePort").as_int()).collect();
    edit_path(spec, &["ports"], |ports| {
        let Value::List(ports) = ports else { return };
        for port in ports.make_mut() {
            if port.get_field("nodePort").as_int().is_some_and(|number| !requested_ports.contains(&number)) {
                remove_field(port, "nodePort");
            }
        }
    });
}

/// `timeAdded` defaults to the current time, and is reset when a taint's effect changes.
fn strip_taint_time(submitted_taint: &Value, taint: &mut Value) {
    if taint.get("timeAdded") != submitted_taint.get("timeAdded") {
        remove_field(taint, "timeAdded");
    }
}

fn strip_device_taint_times(submitted_spec: &Value, spec: &mut Value) {
    for (device, submitted) in spec.get_items_mut("devices").iter_mut().zip(submitted_spec.get_field("devices").items())
    {
        for (taint, submitted) in device.get_items_mut("taints").iter_mut().zip(submitted.get_field("taints").items()) {
            strip_taint_time(submitted, taint);
        }
    }
}

/// A Job without labels of its own gets those of its template.
fn remove_job_labels(job: &mut Value, labels: &[&str]) {
    remove_fields(job, &["metadata", "labels"], labels);
    remove_fields(job, &["spec", "selector", "matchLabels"], labels);
    remove_fields(job, &["spec", "template", "metadata", "labels"], labels);
}

fn remove_fields(object: &mut Value, path: &[&str], names: &[&str]) {
    edit_path(object, path, |parent| names.iter().for_each(|name| remove_field(parent, name)));
}

/// Calls `edit` on the value at `path`, if there is one.
fn edit_path(object: &mut Value, path: &[&str], edit: impl FnOnce(&mut Value)) {
    if let Some(value) = path.iter().try_fold(object, |value, name| value.as_map_mut()?.get_mut(name)) {
        edit(value);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn strip_spec(api_version: &str, kind: &str, specs: [serde_json::Value; 2]) -> serde_json::Value {
        let [submitted, stored] = specs.map(|spec| {
            let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec});
            serde_json::from_value::<Value>(object).unwrap()
        });
        json!(strip_generated_fields(&submitted, stored).get_field("spec"))
    }

    #[test]
    fn service_retains_only_requested_allocations() {
        let submitted = json!({"ipFamilies": ["IPv4"], "ports": [{"port": 1, "nodePort": 30001}, {"port": 2}]});
        let stored = json!({
            "clusterIP": "10.96.3.4", "clusterIPs": ["10.96.3.4", "fd00::5"], "ipFamilies": ["IPv4", "IPv6"],
            "healthCheckNodePort": 32000, "ports": [{"port": 1, "nodePort": 30001}, {"port": 2, "nodePort": 31999}],
        });
        assert_eq!(strip_spec("v1", "Service", [submitted.clone(), stored]), submitted);
    }

    #[test]
    fn job_loses_uid_labels() {
        let stored = json!({"template": {"metadata": {"labels": {"controller-uid": "1", "job-name": "a"}}}});
        let expected = json!({"template": {"metadata": {"labels": {"job-name": "a"}}}});
        assert_eq!(strip_spec("batch/v1", "Job", [json!({}), stored]), expected);
    }
}
