//! Service.

mod cluster_ips;
mod ip_allocation;
mod node_ports;
mod reservations;
mod spec;
mod strategy;
mod validation;
mod warnings;

pub(super) use strategy::STRATEGY;
pub(crate) use validation::validate_service_name;
