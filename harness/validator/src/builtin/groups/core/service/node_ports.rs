//! Allocates a Service's node ports, from the default range.

use std::ops::RangeInclusive;

use crdmatrix_core::{Feature, Value};
use foldhash::{HashMap, HashSet};

use super::reservations::is_node_port_reserved;
use super::spec::{ServiceSpec, get_number};
use super::strategy::check_spec;
use crate::builtin::{ValueEdit, WriteContext};
use crate::{Rejection, Verdict};

const NODE_PORT_RANGE: RangeInclusive<i64> = 30_000..=32_767;

struct PortAllocator<'a, 'b> {
    context: &'a WriteContext<'b>,
    /// The ports of this Service, before and during the request.
    own_ports: HashSet<i64>,

    last_chosen_port: i64,
}

pub(super) fn allocate_node_ports(spec: &mut Value, context: &WriteContext) -> Result<(), Rejection> {
    if !spec.uses_node_ports() {
        return Ok(());
    }
    let old = context.old.map_or(&Value::Null, |old| old.get_field("spec"));
    let mut allocator = PortAllocator {
        context,
        own_ports: old.list_used_node_ports().collect(),

        last_chosen_port: *NODE_PORT_RANGE.end(),
    };
    if context.old.is_some() {
        restore_omitted_ports(spec, old, context);
        allocator.allocate_for_update(spec, old)?;
    } else {
        allocator.allocate_for_create(spec)?;
    }
    match (spec.needs_health_check(), old.needs_health_check()) {
        (true, true) => spec.set_if_zero("healthCheckNodePort", get_number(old, "healthCheckNodePort")),
        (true, false) => allocator.allocate_health_check_port(spec)?,
        (false, _) => {}
    }
    Ok(())
}

/// Returns true if a port without a `nodePort` gets one.
fn allocates_every_port(spec: &Value) -> bool {
    !spec.is_load_balancer() || spec.get_field("allocateLoadBalancerNodePorts").as_bool() != Some(false)
}

/// Gives each port without a `nodePort` that of the old port with the same name, unless another port requests it.
fn restore_omitted_ports(spec: &mut Value, old: &Value, context: &WriteContext) {
    let opts_out = !allocates_every_port(spec) || !allocates_every_port(old);
    if opts_out && context.capabilities.is_enabled(Feature::UnallocatedNodePortsReleased) {
        return;
    }
    let requested: HashSet<_> = spec.list_node_ports().collect();
    let old_ports = old.get_field("ports").items().iter().filter(|_| old.uses_node_ports());
    let by_name: HashMap<_, _> = old_ports.map(|port| (port.get_str("name"), get_number(port, "nodePort"))).collect();
    for port in spec.get_items_mut("ports") {
        if let Some(&number) =
            by_name.get(port.get_str("name")).filter(|&number| *number != 0 && !requested.contains(number))
        {
            port.set_if_zero("nodePort", number);
        }
    }
}

impl PortAllocator<'_, '_> {
    /// Ports with the same `port` share a node port, unless they request different ones.
    fn allocate_for_create(&mut self, spec: &mut Value) -> Result<(), Rejection> {
        let mut first_requests = HashMap::default();
        for port in spec.get_field("ports").items().iter().filter(|port| get_number(port, "nodePort") != 0) {
            first_requests.entry(get_number(port, "port")).or_insert(get_number(port, "nodePort"));
        }
        let is_automatic = allocates_every_port(spec);
        let mut shared_ports = HashMap::default();
        for (index, port) in spec.get_items_mut("ports").iter_mut().enumerate() {
            let (number, requested) = (get_number(port, "port"), get_number(port, "nodePort"));
            let node_port = match (shared_ports.get(&number), first_requests.get(&number)) {
                _ if requested == 0 && !is_automatic => continue,
                (Some(&shared), _) if requested == 0 || requested == shared => shared,
                (Some(_), _) => self.reserve_for_port(requested, index)?,
                (None, Some(&first_request)) => self.reserve_for_port(first_request, index)?,
                (None, None) => self.choose_port(),
            };
            shared_ports.entry(number).or_insert(node_port);
            port.set_field("nodePort", node_port);
        }
        Ok(())
    }

    fn allocate_for_update(&mut self, spec: &mut Value, old: &Value) -> Result<(), Rejection> {
        let is_automatic = allocates_every_port(spec);
        let mut reserved: HashSet<_> = old.list_node_ports().collect();
        let mut seen = HashSet::default();
        for (index, port) in spec.get_items_mut("ports").iter_mut().enumerate() {
            let node_port = match get_number(port, "nodePort") {
                0 if !is_automatic => continue,
                0 => self.choose_port(),
                requested if reserved.insert(requested) => self.reserve_for_port(requested, index)?,
                requested => requested,
            };
            port.set_field("nodePort", node_port);
            let protocol = port.get_str("protocol");
            if !seen.insert((protocol, node_port)) {
                return Err(Verdict::rejected(500, format!("duplicate nodePort: {{{protocol} {node_port}}}")).into());
            }
        }
        Ok(())
    }

    fn allocate_health_check_port(&mut self, spec: &mut Value) -> Result<(), Rejection> {
        match get_number(spec, "healthCheckNodePort") {
            0 => spec.set_field("healthCheckNodePort", self.choose_port()),
            requested => self.reserve(requested).map_err(|error| {
                create_internal_error(&format!(
                    "failed to allocate requested HealthCheck NodePort {requested}: {error}"
                ))
            })?,
        }
        Ok(())
    }

    /// Returns a stand-in for the server's random choice. It is above the range, so no Service can request it.
    fn choose_port(&mut self) -> i64 {
        loop {
            self.last_chosen_port += 1;
            if self.own_ports.insert(self.last_chosen_port) {
                return self.last_chosen_port;
            }
        }
    }

    /// Reserves `node_port` for the item `index` of `spec.ports`, and returns it.
    fn reserve_for_port(&mut self, node_port: i64, index: usize) -> Result<i64, Rejection> {
        if let Err(error) = self.reserve(node_port) {
            check_spec(&Value::Null, self.context, |spec| {
                spec.child("ports").index(index).child("nodePort").invalid_value(node_port, &error);
            })?;
        }
        Ok(node_port)
    }

    fn reserve(&mut self, node_port: i64) -> Result<(), String> {
        if !NODE_PORT_RANGE.contains(&node_port) {
            let (start, end) = NODE_PORT_RANGE.into_inner();
            return Err(format!("provided port is not in the valid range. The range of valid ports is {start}-{end}"));
        }
        if is_node_port_reserved(self.context.store, node_port) || !self.own_ports.insert(node_port) {
            return Err("provided port is already allocated".into());
        }
        Ok(())
    }
}

fn create_internal_error(message: &str) -> Verdict {
    Verdict::rejected(500, format!("Internal error occurred: {message}"))
}
