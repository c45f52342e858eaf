//! An index of the cluster IPs and node ports that stored Services hold, so that a request need not read each Service.

use std::net::IpAddr;

use crdmatrix_core::{GroupKind, ObjectKey, Value};

use super::spec::ServiceSpec;
use crate::builtin::common::parse_ip;
use crate::rest::StoreReader;

/// The kind under which the store indexes a Service. No manifest can have it.
const RESERVATION_KIND: GroupKind = GroupKind { group: "", kind: "Service/reservation" };

pub(super) fn list_reservation_keys(service: &Value) -> Vec<ObjectKey> {
    let spec = service.get_field("spec");
    let addresses = spec.get_cluster_ips().iter().filter_map(|ip| parse_ip(ip.as_str()?));
    // An ExternalName Service may name a node port, which is not allocated.
    let ports = spec.list_used_node_ports().filter(|_| spec.uses_node_ports());
    let build_key = |name: String| ObjectKey {
        group: RESERVATION_KIND.group.into(),
        kind: RESERVATION_KIND.kind.into(),
        namespace: "".into(),
        name: name.into(),
    };
    addresses.map(|address| address.to_string()).chain(ports.map(|port| port.to_string())).map(build_key).collect()
}

pub(super) fn is_address_reserved(store: &StoreReader, address: IpAddr) -> bool {
    store.get_object(RESERVATION_KIND, "", &address.to_string()).is_some()
}

pub(super) fn is_node_port_reserved(store: &StoreReader, node_port: i64) -> bool {
    store.get_object(RESERVATION_KIND, "", &node_port.to_string()).is_some()
}
