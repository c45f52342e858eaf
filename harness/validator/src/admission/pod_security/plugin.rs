//! Validates a Namespace's labels, enforces them on Pods, and warns about workloads.

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::{GroupKind, Map, ObjectView, Value};

use super::checks::check_pod;
use super::labels::NamespacePolicy;
use crate::admission::errors::build_forbidden;
use crate::admission::kinds::NAMESPACE;
use crate::builtin::ValueEdit;
use crate::field_error::ErrorList;
use crate::rest::{AdmissionPlugin, RequestContext};
use crate::{Rejection, Verdict};

const VIOLATION_PREFIX: &str = "violates PodSecurity ";

pub(crate) struct PodSecurity;

impl AdmissionPlugin for PodSecurity {
    fn validate(&self, object: &Value, request: &RequestContext, errors: &mut ErrorList) -> Result<(), Rejection> {
        if request.resource == "namespaces" {
            return validate_labels(object, request.old, errors);
        }
        let Some(path) = get_template_path(ObjectView(object).group_kind()) else { return Ok(()) };
        let Some(namespace) = request.store.get_object(NAMESPACE, "", ObjectView(object).request_namespace()) else {
            return Ok(());
        };
        let (policy, pod) = (NamespacePolicy::from_namespace(&namespace.encoded), get_nested(object, path));
        if request.resource == "pods" {
            if request.old.is_some_and(|old| iter_images(old).eq(iter_images(pod))) {
                return Ok(());
            }
            if let Some(failures) = check_pod(pod, policy.enforce, errors.capabilities) {
                let reason = format!("{VIOLATION_PREFIX}\"{}\": {failures}", policy.enforce);
                return Err(build_forbidden(object, request, &reason));
            }
        }
        if let Some(failures) = check_pod(pod, policy.warn, errors.capabilities) {
            errors.warnings.push(format!("would violate PodSecurity \"{}\": {failures}", policy.warn));
        }
        Ok(())
    }
}

fn validate_labels(namespace: &Value, old: Option<&Value>, errors: &mut ErrorList) -> Result<(), Rejection> {
    let invalid_labels = NamespacePolicy::from_namespace(namespace).invalid_labels;
    if old.is_none_or(|old| NamespacePolicy::from_namespace(old).invalid_labels != invalid_labels) {
        for label in invalid_labels {
            errors.invalid(FieldPath::new(&format!("metadata.labels[{}]", label.key)), label.value, label.detail);
        }
    }
    errors.take_result()
}

/// Returns the path of the Pod template in an object of `kind`, which is empty for a Pod.
pub(crate) fn get_template_path(kind: GroupKind) -> Option<&'static [&'static str]> {
    Some(match (kind.group, kind.kind) {
        ("", "Pod") => &[],
        ("", "PodTemplate") => &["template"],
        ("", "ReplicationController")
        | ("apps", "ReplicaSet" | "Deployment" | "StatefulSet" | "DaemonSet")
        | ("batch", "Job") => &["spec", "template"],
        ("batch", "CronJob") => &["spec", "jobTemplate", "spec", "template"],
        _ => return None,
    })
}

fn get_nested<'a>(object: &'a Value, path: &[&str]) -> &'a Value {
    path.iter().fold(object, |value, field| value.get_field(field))
}

/// An update of a Pod is checked only if it changes these.
fn iter_images(pod: &Value) -> impl Iterator<Item = &str> {
    let spec = pod.get_field("spec");
    let containers = ["containers", "initContainers"].into_iter().flat_map(|field| spec.get_field(field).items());
    containers.map(|container| container.get_str("image"))
}

/// Returns the Pod that the controller of `workload` creates, or `None` if its kind has no such controller.
pub(crate) fn build_pod_from_template(workload: &Value) -> Option<Value> {
    let view = ObjectView(workload);
    let path = get_template_path(view.group_kind()).filter(|path| path.starts_with(&["spec"]))?;
    let mut pod = get_nested(workload, path).clone();
    pod.set_field("apiVersion", "v1");
    pod.set_field("kind", "Pod");
    pod.edit_or_insert("metadata", |metadata| {
        let retained = ["labels", "annotations"].map(|field| (field, metadata.get_field(field).clone()));
        let identity = [("generateName", "pod-".into()), ("namespace", view.request_namespace().into())];
        *metadata = Map::from_iter(retained.into_iter().chain(identity)).into();
    });
    // The StatefulSet controller adds a volume for each claim template, replacing one with the same name.
    let claims = workload.get_field("spec").get_field("volumeClaimTemplates").items();
    let claim_names: Vec<_> = claims.iter().map(|claim| ObjectView(claim).name()).collect();
    pod.edit_or_insert("spec", |spec| {
        let mut volumes = spec.get_field("volumes").items().to_vec();
        volumes.retain(|volume| !claim_names.contains(&volume.get_str("name")));
        for &name in &claim_names {
            let source = Map::from_iter([("claimName", name.into())]);
            volumes.push(Map::from_iter([("name", name.into()), ("persistentVolumeClaim", source.into())]).into());
        }
        spec.set_field("volumes", volumes);
    });
    Some(pod)
}

/// Returns `violates PodSecurity ...` if that is why a Pod got `verdict`.
pub(crate) fn find_pod_violation(verdict: &Verdict) -> Option<&str> {
    let (_, reason) = verdict.message.split_once(" is forbidden: ")?;
    reason.starts_with(VIOLATION_PREFIX).then_some(reason)
}
