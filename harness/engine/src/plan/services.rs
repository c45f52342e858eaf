//! Finds the Services whose verdicts can depend on each other.

use crdmatrix_core::{GroupKind, ObjectKey, ObjectView, Value};
use foldhash::HashSet;

/// Returns the keys of the Services in `objects` that request a specific node port or cluster IP.
pub(super) fn find_competing_services(objects: &[Value]) -> HashSet<ObjectKey> {
    let services = objects.iter().filter(|object| is_service(object) && requests_allocation(object.get_field("spec")));
    services.map(|service| ObjectKey::new(service, true)).collect()
}

fn is_service(object: &Value) -> bool {
    ObjectView(object).group_kind() == GroupKind { group: "", kind: "Service" }
}

fn requests_allocation(spec: &Value) -> bool {
    let is_port = |value: &Value| value.as_number().is_some_and(|port| port != 0.0);
    !matches!(spec.get_str("clusterIP"), "" | "None")
        || is_port(spec.get_field("healthCheckNodePort"))
        || spec.get_field("ports").items().iter().any(|port| is_port(port.get_field("nodePort")))
}
