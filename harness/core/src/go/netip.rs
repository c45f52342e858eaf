//! Go's `net/netip`, and the lenient parser of older Go versions that Kubernetes retains for its string formats.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::Error;
use super::strconv::{parse_int, quote, quote_bytes};
use crate::{Capability, CapabilityTracker};

/// An IP address. Only the presence of a zone is stored, not its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Addr {
    ip: IpAddr,
    has_zone: bool,
}

/// An address and a prefix length. The address retains its host bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Prefix {
    addr: Addr,
    bits: u8,
}

#[allow(missing_docs)]
impl Addr {
    /// `ParseAddr`.
    pub fn parse(text: &str, capabilities: &CapabilityTracker) -> Result<Self, Error> {
        Self::parse_bytes(text.as_bytes(), capabilities)
    }

    pub(super) fn parse_bytes(text: &[u8], capabilities: &CapabilityTracker) -> Result<Self, Error> {
        Parser { text, strict_capabilities: Some(capabilities) }.parse_addr()
    }

    /// `net.ParseIP`, which rejects zones.
    pub(crate) fn parse_without_zone(text: &str, capabilities: &CapabilityTracker) -> Option<Self> {
        Self::parse(text, capabilities).ok().filter(|addr| !addr.has_zone)
    }

    /// `ParseIPSloppy`, which allows any number of leading zeros.
    pub fn parse_sloppy(text: &str) -> Option<Self> {
        Parser { text: text.as_bytes(), strict_capabilities: None }.parse_addr().ok().filter(|addr| !addr.has_zone)
    }

    pub fn ip(self) -> IpAddr {
        self.ip
    }

    pub fn is4(self) -> bool {
        self.ip.is_ipv4()
    }

    pub fn is4_in6(self) -> bool {
        self.ip.to_canonical() != self.ip
    }

    pub fn has_zone(self) -> bool {
        self.has_zone
    }

    pub fn bit_len(self) -> u8 {
        if self.is4() { 32 } else { 128 }
    }

    pub fn is_unspecified(self) -> bool {
        self.ip.is_unspecified()
    }

    pub fn is_loopback(self) -> bool {
        self.ip.is_loopback()
    }

    pub fn is_link_local_multicast(self) -> bool {
        match self.ip {
            IpAddr::V4(ip) => matches!(ip.octets(), [224, 0, 0, _]),
            IpAddr::V6(ip) => ip.segments()[0] & 0xff0f == 0xff02,
        }
    }

    pub fn is_link_local_unicast(self) -> bool {
        match self.ip {
            IpAddr::V4(ip) => ip.is_link_local(),
            IpAddr::V6(ip) => ip.is_unicast_link_local(),
        }
    }

    pub fn is_global_unicast(self) -> bool {
        let is_special = self.is_unspecified() || self.is_loopback() || self.ip.is_multicast();
        !is_special && !self.is_link_local_unicast() && self.ip != Ipv4Addr::BROADCAST
    }

    fn masked(self, bits: u8) -> Self {
        let ip = match self.ip {
            IpAddr::V4(ip) => IpAddr::V4(ip & Ipv4Addr::from(!u32::MAX.unbounded_shr(bits.into()))),
            IpAddr::V6(ip) => IpAddr::V6(ip & Ipv6Addr::from(!u128::MAX.unbounded_shr(bits.into()))),
        };
        Self { ip, ..self }
    }
}

impl fmt::Display for Addr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.ip.fmt(f)
    }
}

#[allow(missing_docs)]
impl Prefix {
    /// `ParsePrefix`.
    pub fn parse(text: &str, capabilities: &CapabilityTracker) -> Result<Self, Error> {
        let create_error = |message: &str| Error(format!("netip.ParsePrefix({}): {message}", quote(text)));
        let (addr, bits) = text.rsplit_once('/').ok_or_else(|| create_error("no '/'"))?;
        let addr = Addr::parse(addr, capabilities).map_err(|cause| create_error(&cause.0))?;
        if addr.has_zone {
            return Err(create_error("IPv6 zones cannot be present in a prefix"));
        }
        let length = parse_int(bits).filter(|_| bits.len() == 1 || !bits.starts_with(['0', '+', '-']));
        let length = length.ok_or_else(|| create_error(&format!("bad bits after slash: {}", quote(bits))))?;
        let bits = u8::try_from(length).ok().filter(|&bits| bits <= addr.bit_len());
        Ok(Self { addr, bits: bits.ok_or_else(|| create_error("prefix length out of range"))? })
    }

    pub fn addr(self) -> Addr {
        self.addr
    }

    pub fn bits(self) -> u8 {
        self.bits
    }

    pub fn masked(self) -> Self {
        Self { addr: self.addr.masked(self.bits), ..self }
    }

    pub fn contains(self, addr: Addr) -> bool {
        addr.masked(self.bits) == self.addr.masked(self.bits)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.contains(other.addr) || other.contains(self.addr)
    }
}

impl fmt::Display for Prefix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.addr, self.bits)
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a [u8],
    /// `None` for the sloppy parser.
    strict_capabilities: Option<&'a CapabilityTracker>,
}

impl Parser<'_> {
    fn fail_with<T>(self, message: &str, remaining: &[u8]) -> Result<T, Error> {
        let location = if remaining.is_empty() { String::new() } else { format!(" (at {})", quote_bytes(remaining)) };
        Err(Error(format!("ParseAddr({}): {message}{location}", quote_bytes(self.text))))
    }

    fn limits_group_digits(self) -> bool {
        self.strict_capabilities.is_some_and(|capabilities| capabilities.has(Capability::Ipv6GroupDigits))
    }

    fn parse_addr(self) -> Result<Addr, Error> {
        match self.text.iter().find(|byte| b".:%".contains(byte)) {
            Some(b'.') => Ok(Addr { ip: self.parse_ipv4_octets(self.text)?.into(), has_zone: false }),
            Some(b':') => match self.text.iter().position(|&byte| byte == b'%') {
                Some(index) if index + 1 == self.text.len() => self.fail_with("zone must be a non-empty string", b""),
                zone_index => {
                    let groups = self.parse_ipv6_groups(&self.text[..zone_index.unwrap_or(self.text.len())])?;
                    Ok(Addr { ip: groups.into(), has_zone: zone_index.is_some() })
                }
            },
            Some(_) => self.fail_with("missing IPv6 address", b""),
            None => self.fail_with("unable to parse IP", b""),
        }
    }

    fn parse_ipv4_octets(self, text: &[u8]) -> Result<[u8; 4], Error> {
        let (mut octets, mut index, mut digit_count) = ([0u8; 4], 0, 0);
        for (offset, &byte) in text.iter().enumerate() {
            match byte {
                b'0'..=b'9' if digit_count == 1 && octets[index] == 0 && self.strict_capabilities.is_some() => {
                    return self.fail_with("IPv4 field has octet with leading zero", b"");
                }
                b'0'..=b'9' => match octets[index].checked_mul(10).and_then(|tens| tens.checked_add(byte - b'0')) {
                    Some(value) => (octets[index], digit_count) = (value, digit_count + 1),
                    None => return self.fail_with("IPv4 field has value >255", b""),
                },
                b'.' if digit_count == 0 || offset + 1 == text.len() => {
                    return self.fail_with("IPv4 field must have at least one digit", &text[offset..]);
                }
                b'.' if index == 3 => return self.fail_with("IPv4 address too long", b""),
                b'.' => (index, digit_count) = (index + 1, 0),
                _ => return self.fail_with("unexpected character", &text[offset..]),
            }
        }
        if index < 3 { self.fail_with("IPv4 address too short", b"") } else { Ok(octets) }
    }

    fn parse_ipv6_groups(self, text: &[u8]) -> Result<[u16; 8], Error> {
        let (mut groups, mut group_count) = ([0u16; 8], 0);
        let (mut rest, mut ellipsis) = text.strip_prefix(b"::").map_or((text, None), |rest| (rest, Some(0)));
        while group_count < 8 && !rest.is_empty() {
            let (group, after) = self.parse_ipv6_group(rest)?;
            if after.starts_with(b".") {
                let [a, b, c, d] = self.parse_embedded_ipv4(rest, group_count, ellipsis.is_some())?;
                groups[group_count..group_count + 2]
                    .copy_from_slice(&[u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])]);
                (rest, group_count) = (b"", group_count + 2);
                break;
            }
            groups[group_count] = group;
            group_count += 1;
            rest = match after {
                [] => after,
                [b':'] => return self.fail_with("colon must be followed by more characters", after),
                [b':', b':', ..] if ellipsis.is_some() => return self.fail_with("multiple :: in address", &after[1..]),
                [b':', b':', rest @ ..] => {
                    ellipsis = Some(group_count);
                    rest
                }
                [b':', rest @ ..] => rest,
                _ => return self.fail_with("unexpected character, want colon", after),
            };
        }
        match ellipsis {
            _ if !rest.is_empty() => return self.fail_with("trailing garbage after address", rest),
            None if group_count < 8 => return self.fail_with("address string too short", b""),
            Some(_) if group_count == 8 => {
                return self.fail_with("the :: must expand to at least one field of zeros", b"");
            }
            Some(ellipsis) => groups[ellipsis..].rotate_right(8 - group_count),
            None => {}
        }
        Ok(groups)
    }

    fn parse_ipv6_group(self, text: &[u8]) -> Result<(u16, &[u8]), Error> {
        let (mut value, mut digit_count) = (0, 0);
        for digit in text.iter().map_while(|&byte| char::from(byte).to_digit(16)) {
            (value, digit_count) = (value << 4 | digit, digit_count + 1);
            if digit_count == 5 && self.limits_group_digits() {
                return self.fail_with("each group must have 4 or less digits", text);
            }
            if value > 0xffff {
                return self.fail_with("IPv6 field has value >=2^16", text);
            }
        }
        if digit_count == 0 {
            return self.fail_with("each colon-separated field must have at least one digit", text);
        }
        Ok((value as u16, &text[digit_count..]))
    }

    fn parse_embedded_ipv4(self, text: &[u8], group_count: usize, has_ellipsis: bool) -> Result<[u8; 4], Error> {
        if !has_ellipsis && group_count != 6 {
            return self.fail_with("embedded IPv4 address must replace the final 2 fields of the address", text);
        }
        if group_count > 6 {
            return self.fail_with("too many hex fields to fit an embedded IPv4 at the end of the address", text);
        }
        Parser { text, ..self }.parse_ipv4_octets(text).or_else(|cause| {
            if self.limits_group_digits() { self.parse_ipv4_octets(text) } else { self.fail_with(&cause.0, text) }
        })
    }
}
