//! The properties of a Service's spec that defaults, allocation and validation depend on.

use crdmatrix_core::Value;

pub(super) trait ServiceSpec {
    fn is_external_name(&self) -> bool;
    fn is_load_balancer(&self) -> bool;
    fn is_headless(&self) -> bool;
    fn is_externally_accessible(&self) -> bool;
    fn uses_node_ports(&self) -> bool;
    fn needs_health_check(&self) -> bool;
    fn get_cluster_ips(&self) -> &[Value];
    fn get_ip_families(&self) -> &[Value];
    /// Returns the nonzero `nodePort` of each port.
    fn list_node_ports(&self) -> impl Iterator<Item = i64>;

    /// Like [`Self::list_node_ports`], followed by `healthCheckNodePort`.
    fn list_used_node_ports(&self) -> impl Iterator<Item = i64>;
}

impl ServiceSpec for Value {
    fn is_external_name(&self) -> bool {
        self.get_str("type") == "ExternalName"
    }

    fn is_load_balancer(&self) -> bool {
        self.get_str("type") == "LoadBalancer"
    }

    fn is_headless(&self) -> bool {
        matches!(self.get_cluster_ips(), [ip] if ip.as_str() == Some("None"))
    }

    fn is_externally_accessible(&self) -> bool {
        self.uses_node_ports()
            || self.get_str("type") == "ClusterIP" && !self.get_field("externalIPs").items().is_empty()
    }

    fn uses_node_ports(&self) -> bool {
        matches!(self.get_str("type"), "NodePort" | "LoadBalancer")
    }

    fn needs_health_check(&self) -> bool {
        self.is_load_balancer() && self.get_str("externalTrafficPolicy") == "Local"
    }

    fn get_cluster_ips(&self) -> &[Value] {
        self.get_field("clusterIPs").items()
    }

    fn get_ip_families(&self) -> &[Value] {
        self.get_field("ipFamilies").items()
    }

    fn list_node_ports(&self) -> impl Iterator<Item = i64> {
        self.get_field("ports").items().iter().map(|port| get_number(port, "nodePort")).filter(|&number| number != 0)
    }

    fn list_used_node_ports(&self) -> impl Iterator<Item = i64> {
        self.list_node_ports().chain(self.get_field("healthCheckNodePort").as_int())
    }
}

/// Returns the integer field `name` of `parent`, or 0 if it is absent.
pub(super) fn get_number(parent: &Value, name: &str) -> i64 {
    parent.get_field(name).as_int().unwrap_or(0)
}
