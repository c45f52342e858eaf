//! Lets a Service request any cluster IP, although the server's Service network is small.
//!
//! An address that the server cannot allocate is replaced with one that it can, and restored in the response.

use std::net::{Ipv4Addr, Ipv6Addr};

use crdmatrix_core::Value;
use crdmatrix_diagnostics::messages;
use foldhash::HashMap;

use crate::Result;
use crate::api::{Persist, Response};
use crate::backend::{SERVICE_NETWORK_IPV4, SERVICE_NETWORK_IPV6};
use crate::executor::api::{ApiSession, WriteRequest};

/// The offset of the first substitute in the Service network. The server's own Services have lower offsets, and the
/// addresses that it chooses have offsets above 256.
const FIRST_SUBSTITUTE_OFFSET: u16 = 100;

/// The address that is sent for each address that the Services of one sequence request.
#[derive(Default)]
pub(super) struct ClusterIpMap(HashMap<String, String>);

impl ClusterIpMap {
    /// Stores the Service of `request`. Its address conflicts only with another request for the same address.
    pub async fn store_service(&mut self, api: &ApiSession, request: &WriteRequest<'_>) -> Result<Response> {
        let spec = request.object.get_field("spec");
        let addresses = spec.get_field("clusterIPs").items().iter().chain(spec.get("clusterIP"));
        let addresses: Vec<_> = addresses.filter_map(Value::as_str).collect();
        loop {
            let object = self.substitute_addresses(request.object);
            let response = api.send_request(&WriteRequest { object: &object, ..*request }, Persist::Store).await?;
            let message = if response.is_success() { String::new() } else { response.get_message() };
            let mut new_addresses = addresses.iter().copied().filter(|address| !self.0.contains_key(*address));
            if let Some(address) = new_addresses.find(|address| messages::is_ip_allocation_error(&message, address)) {
                self.0.insert(address.to_owned(), self.build_substitute(address));
                continue;
            }
            for &address in addresses.iter().filter(|_| response.is_success()) {
                self.0.entry(address.to_owned()).or_insert_with(|| address.to_owned());
            }
            return Ok(response.map_body(|body| self.restore_addresses(body)));
        }
    }

    fn build_substitute(&self, address: &str) -> String {
        let offset = u16::try_from(self.0.len()).unwrap_or(u16::MAX).saturating_add(FIRST_SUBSTITUTE_OFFSET);
        let is_ipv6 = address.parse::<Ipv6Addr>().is_ok_and(|address| address.to_ipv4_mapped().is_none());
        if is_ipv6 {
            Ipv6Addr::from_bits(SERVICE_NETWORK_IPV6.to_bits() + u128::from(offset)).to_string()
        } else {
            Ipv4Addr::from_bits(SERVICE_NETWORK_IPV4.to_bits() + u32::from(offset)).to_string()
        }
    }

    fn substitute_addresses(&self, service: &Value) -> Value {
        let mut service = service.clone();
        let substitute = |address: &mut Value| {
            if let Some(substitute) = address.as_str().and_then(|address| self.0.get(address)) {
                *address = substitute.as_str().into();
            }
        };
        if let Some(spec) = service.as_map_mut().and_then(|root| root.get_mut("spec")?.as_map_mut()) {
            spec.get_mut("clusterIP").into_iter().for_each(substitute);
            if let Some(Value::List(addresses)) = spec.get_mut("clusterIPs") {
                addresses.make_mut().iter_mut().for_each(substitute);
            }
        }
        service
    }

    /// Replaces each substitute in `text` that is not part of a longer address.
    fn restore_addresses(&self, text: &str) -> String {
        let originals: HashMap<_, _> = self.0.iter().map(|(original, sent)| (sent.as_str(), original)).collect();
        let is_delimiter = |character: char| !character.is_ascii_hexdigit() && !matches!(character, '.' | ':');
        let mut restored = String::with_capacity(text.len());
        for piece in text.split_inclusive(is_delimiter) {
            let token = piece.trim_end_matches(is_delimiter).trim_end_matches(':');
            restored += originals.get(token).map_or(token, |original| original);
            restored += &piece[token.len()..];
        }
        restored
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restores_only_whole_addresses() {
        let mut map = ClusterIpMap::default();
        for address in ["172.20.0.1", "2001:db8::1"] {
            map.0.insert(address.to_owned(), map.build_substitute(address));
        }
        assert_eq!(
            map.restore_addresses(r#"["10.96.0.100","fd00:10:96::65","110.96.0.100"]: IP 10.96.0.100: é"#),
            r#"["172.20.0.1","2001:db8::1","110.96.0.100"]: IP 172.20.0.1: é"#
        );
    }
}
