//! IP addresses and CIDRs.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crdmatrix_core::Feature;
use crdmatrix_core::go::netip::{Addr, Prefix};
use crdmatrix_core::go::strconv::quote;

use crate::builtin::Cursor;

/// `ParseIPSloppy`. An IPv4-mapped address is returned as IPv4, which is how Go's `net.IP` treats it.
pub(crate) fn parse_ip(text: &str) -> Option<IpAddr> {
    Some(Addr::parse_sloppy(text)?.ip().to_canonical())
}

/// The result of `ParseCIDRSloppy`. Displays as the network.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cidr {
    /// The address as written, with its host bits.
    pub(crate) address: IpAddr,
    prefix_length: u32,
    /// The length as written, which for an IPv4-mapped address is 96 more than `prefix_length`.
    pub(crate) mask_size: u32,
}

impl Cidr {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (address, length) = text.split_once('/')?;
        let address = Addr::parse_sloppy(address)?;
        let mask_size: u32 = length.parse().ok().filter(|_| !length.starts_with('+'))?;
        if mask_size > address.bit_len().into() {
            return None;
        }
        Some(match address.is4_in6() && mask_size >= 96 {
            true => Self { address: address.ip().to_canonical(), prefix_length: mask_size - 96, mask_size },
            false => Self { address: address.ip(), prefix_length: mask_size, mask_size },
        })
    }

    /// Returns the address without its host bits.
    pub(crate) fn to_network(self) -> IpAddr {
        match self.address {
            IpAddr::V4(ip) => (ip & Ipv4Addr::from(!u32::MAX.unbounded_shr(self.prefix_length))).into(),
            IpAddr::V6(ip) => (ip & Ipv6Addr::from(!u128::MAX.unbounded_shr(self.prefix_length))).into(),
        }
    }

    pub(crate) fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.to_network() == self.to_network()
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.to_network(), self.prefix_length)
    }
}

fn validate_ip_syntax(ip: Cursor, is_strict: impl FnOnce() -> bool) -> Option<IpAddr> {
    let Some(address) = parse_ip(ip.as_str()) else {
        ip.invalid_value(ip.as_str(), "must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)");
        return None;
    };
    let detail = match Addr::parse(ip.as_str(), ip.capabilities()) {
        Err(_) => "must not have leading 0s",
        Ok(parsed) if parsed.is4_in6() => "must not be an IPv4-mapped IPv6 address",
        Ok(_) => return Some(address),
    };
    if !is_strict() {
        return Some(address);
    }
    ip.invalid(detail);
    None
}

/// `IsValidIPForLegacyField`. Returns the address if it is valid.
pub(crate) fn validate_legacy_ip(ip: Cursor) -> Option<IpAddr> {
    validate_ip_syntax(ip, || ip.is_enabled(Feature::StrictIPCIDRValidation))
}

/// `IsValidIP` as of 1.33, which requires the canonical form.
pub(crate) fn validate_canonical_ip(ip: Cursor) {
    if let Some(address) = validate_ip_syntax(ip, || true) {
        validate_canonical_form(ip, &address.to_string());
    }
}

fn validate_canonical_form(value: Cursor, canonical: &str) {
    if value.as_str() != canonical {
        value.invalid(&format!("must be in canonical form ({})", quote(canonical)));
    }
}

fn validate_cidr_syntax(cidr: Cursor, is_strict: impl FnOnce() -> bool) -> Option<Cidr> {
    let Some(network) = Cidr::parse(cidr.as_str()) else {
        cidr.invalid_value(cidr.as_str(), "must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)");
        return None;
    };
    let detail = match Prefix::parse(cidr.as_str(), cidr.capabilities()) {
        Err(_) => "must not have leading 0s in IP or prefix length",
        Ok(prefix) if prefix.addr().is4_in6() => "must not have an IPv4-mapped IPv6 address",
        Ok(prefix) if prefix != prefix.masked() => "must not have bits set beyond the prefix length",
        Ok(_) => return Some(network),
    };
    if !is_strict() {
        return Some(network);
    }
    cidr.invalid(detail);
    None
}

/// `IsValidCIDRForLegacyField`. Returns the CIDR if it is valid.
pub(crate) fn validate_legacy_cidr(cidr: Cursor) -> Option<Cidr> {
    validate_cidr_syntax(cidr, || cidr.is_enabled(Feature::StrictIPCIDRValidation))
}

/// `IsValidCIDR` as of 1.33, which requires the canonical form.
pub(crate) fn validate_canonical_cidr(cidr: Cursor) {
    if let Some(network) = validate_cidr_syntax(cidr, || true) {
        validate_canonical_form(cidr, &network.to_string());
    }
}

fn warn_nonstandard_form(value: Cursor, subject: &str, canonical: &str) {
    let status = match value.is_enabled(Feature::StrictIPCIDRValidation) {
        true => "is invalid",
        false => "will be considered invalid in a future Kubernetes release",
    };
    value.warn(&format!("non-standard {subject} {} {status}: use {}", quote(value.as_str()), quote(canonical)));
}

/// `GetWarningsForIP`. Does nothing on a release without [`Feature::IpWarnings`].
pub(crate) fn warn_about_ip(ip: Cursor) {
    let text = ip.as_str();
    let Some(canonical) = parse_ip(text).map(|address| address.to_string()) else { return };
    if canonical == text || !ip.is_enabled(Feature::IpWarnings) {
        return;
    }
    if Addr::parse(text, ip.capabilities()).is_ok_and(|address| !address.is4_in6()) {
        ip.warn(&format!(
            "IPv6 address {} should be in RFC 5952 canonical format ({})",
            quote(text),
            quote(&canonical)
        ));
    } else {
        warn_nonstandard_form(ip, "IP address", &canonical);
    }
}

/// `GetWarningsForCIDR`. Does nothing on a release without [`Feature::IpWarnings`].
pub(crate) fn warn_about_cidr(cidr: Cursor) {
    let Some(network) = Cidr::parse(cidr.as_str()) else { return };
    let canonical = network.to_string();
    if canonical == cidr.as_str() || !cidr.is_enabled(Feature::IpWarnings) {
        return;
    }
    let (text, has_host_bits) = (quote(cidr.as_str()), network.address != network.to_network());
    if has_host_bits {
        let host = format!("{}/{}", network.address, if cidr.as_str().contains(':') { 128 } else { 32 });
        cidr.warn(&format!(
            "CIDR value {text} is ambiguous in this context (should be \"{canonical}\" or \"{host}\"?)"
        ));
    }
    if !Prefix::parse(cidr.as_str(), cidr.capabilities()).is_ok_and(|prefix| !prefix.addr().is4_in6()) {
        warn_nonstandard_form(cidr, "CIDR value", &canonical);
    } else if !has_host_bits {
        cidr.warn(&format!("IPv6 CIDR value {text} should be in RFC 5952 canonical format (\"{canonical}\")"));
    }
}
