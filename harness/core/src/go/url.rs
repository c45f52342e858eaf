//! Go's `net/url`.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::netip::Addr;
use super::strconv::{quote, quote_bytes};
use super::{Error, split_while};
use crate::{Capability, CapabilityTracker};

const MAX_QUERY_PARAMETERS: usize = 10_000;

/// A parsed URL. `Display` matches `URL.String`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Url {
    scheme: String,
    opaque: String,
    /// Escaped.
    user: Option<String>,
    omit_host: bool,
    host: Vec<u8>,
    /// Escaped.
    path: String,
    query: Option<String>,
    /// Escaped.
    fragment: String,
}

/// A URL component, which determines the characters that must be escaped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Component {
    Host,
    Zone,
    User,
    Path,
    Fragment,
}

impl Url {
    /// `Parse`.
    pub fn parse(text: &str, capabilities: &CapabilityTracker) -> Result<Self, Error> {
        let (without_fragment, fragment) = text.split_once('#').unwrap_or((text, ""));
        let url = Self::parse_without_fragment(without_fragment, false, capabilities)
            .map_err(|cause| create_parse_error(without_fragment, &cause))?;
        Ok(Self {
            fragment: Component::Fragment
                .normalize_encoding(fragment)
                .map_err(|cause| create_parse_error(text, &cause))?,
            ..url
        })
    }

    /// `ParseRequestURI`.
    pub fn parse_request_uri(text: &str, capabilities: &CapabilityTracker) -> Result<Self, Error> {
        Self::parse_without_fragment(text, true, capabilities).map_err(|cause| create_parse_error(text, &cause))
    }

    fn parse_without_fragment(text: &str, via_request: bool, capabilities: &CapabilityTracker) -> Result<Self, String> {
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return Err("net/url: invalid control character in URL".into());
        }
        match text {
            "" if via_request => return Err("empty url".into()),
            "*" => return Ok(Self { path: text.into(), ..Self::default() }),
            _ if text.starts_with(':') => return Err("missing protocol scheme".into()),
            _ => {}
        }
        let (scheme, rest) = split_while(text, |c| c.is_ascii_alphanumeric() || "+-.".contains(c));
        let rest = rest.strip_prefix(':').filter(|_| scheme.starts_with(|c: char| c.is_ascii_alphabetic()));
        let (scheme, rest) = rest.map_or(("", text), |rest| (scheme, rest));
        let (mut rest, query) = rest.split_once('?').map_or((rest, None), |(rest, query)| (rest, Some(query.into())));
        let mut url = Self { scheme: scheme.to_ascii_lowercase(), query, ..Self::default() };
        if !rest.starts_with('/') {
            if !scheme.is_empty() {
                return Ok(Self { opaque: rest.into(), ..url });
            } else if via_request {
                return Err("invalid URI for request".into());
            } else if first_segment_has_colon(rest) {
                return Err("first path segment in URL cannot contain colon".into());
            }
        }
        match rest.strip_prefix("//").filter(|after| !scheme.is_empty() || !via_request && !after.starts_with('/')) {
            Some(after) => {
                let authority;
                (authority, rest) = split_while(after, |c| c != '/');
                let (user, host) =
                    authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
                url.host = parse_host(&url.scheme, host, capabilities)?;
                url.user = user.map(parse_userinfo).transpose()?;
            }
            None => url.omit_host = !scheme.is_empty(),
        }
        Ok(Self { path: Component::Path.normalize_encoding(rest)?, ..url })
    }

    /// Returns the scheme in lower case.
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// Returns the host, including the port.
    pub fn host(&self) -> String {
        String::from_utf8_lossy(&self.host).into_owned()
    }

    /// `Hostname`: returns the host without port and brackets.
    pub fn hostname(&self) -> String {
        let host = self.host();
        let name = split_port(&host).0;
        name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name).to_owned()
    }

    /// `Port`.
    pub fn port(&self) -> String {
        split_port(&self.host()).1.to_owned()
    }

    /// Returns the escaped user name and password.
    pub fn user(&self) -> Option<&str> {
        self.user.as_deref()
    }

    /// Returns the escaped fragment, or `None` if it is empty.
    pub fn fragment(&self) -> Option<&str> {
        Some(self.fragment.as_str()).filter(|fragment| !fragment.is_empty())
    }

    /// Returns the undecoded query, or `None` if it is empty.
    pub fn raw_query(&self) -> Option<&str> {
        self.query.as_deref().filter(|query| !query.is_empty())
    }

    /// `EscapedPath`.
    pub fn escaped_path(&self) -> &str {
        &self.path
    }

    /// `Query`, which drops malformed pairs.
    pub fn parse_query(&self, capabilities: &CapabilityTracker) -> BTreeMap<String, Vec<String>> {
        let unescape_query = |text: &str| {
            Component::Path.unescape(&text.replace('+', " ")).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let mut values = BTreeMap::<_, Vec<_>>::new();
        let pairs = self.query.iter().flat_map(|query| query.split('&'));
        if pairs.clone().count() > MAX_QUERY_PARAMETERS && capabilities.has(Capability::UrlQueryLimit) {
            return values;
        }
        for pair in pairs.filter(|pair| !pair.is_empty() && !pair.contains(';')) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            if let (Ok(key), Ok(value)) = (unescape_query(key), unescape_query(value)) {
                values.entry(key).or_default().push(value);
            }
        }
        values
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.scheme.is_empty() {
            write!(f, "{}:{}", self.scheme, self.opaque)?;
        }
        let has_authority = !self.host.is_empty() || self.user.is_some();
        if has_authority || !self.scheme.is_empty() && !self.omit_host && !self.path.is_empty() {
            f.write_str("//")?;
        } else if self.scheme.is_empty() && first_segment_has_colon(&self.path) {
            f.write_str("./")?;
        }
        self.user.iter().try_for_each(|user| write!(f, "{user}@"))?;
        write!(f, "{}{}", Component::Host.escape(&self.host), self.path)?;
        self.query.iter().try_for_each(|query| write!(f, "?{query}"))?;
        if self.fragment.is_empty() { Ok(()) } else { write!(f, "#{}", self.fragment) }
    }
}

fn create_parse_error(text: &str, cause: &str) -> Error {
    Error(format!("parse {}: {cause}", quote(text)))
}

fn first_segment_has_colon(path: &str) -> bool {
    split_while(path, |c| c != '/').0.contains(':')
}

fn split_port(host: &str) -> (&str, &str) {
    host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit())).unwrap_or((host, ""))
}

fn validate_port(port: &str) -> Result<(), String> {
    if split_port(port).0.is_empty() { Ok(()) } else { Err(format!("invalid port {} after host", quote(port))) }
}

fn parse_userinfo(user: &str) -> Result<String, String> {
    if !user.chars().all(|c| c.is_ascii_alphanumeric() || "-._:~!$&'()*+,;=%@".contains(c)) {
        return Err("net/url: invalid userinfo".into());
    }
    let parts = user.splitn(2, ':').map(|part| Ok(Component::User.escape(&Component::User.unescape(part)?)));
    Ok(parts.collect::<Result<Vec<_>, String>>()?.join(":"))
}

fn parse_host(scheme: &str, host: &str, capabilities: &CapabilityTracker) -> Result<Vec<u8>, String> {
    let should_validate_literal = host.contains('[') && capabilities.has(Capability::UrlIpLiteral);
    let open_bracket = if should_validate_literal { host.rfind('[') } else { host.starts_with('[').then_some(0) };
    let Some(open_bracket) = open_bracket else {
        let (first_colon, last_colon) = (host.find(':'), host.rfind(':'));
        let is_strict = first_colon != last_colon
            && matches!(scheme, "http" | "https")
            && capabilities.has(Capability::UrlStrictHost);
        validate_port(&host[if is_strict { first_colon } else { last_colon }.unwrap_or(host.len())..])?;
        return Component::Host.unescape(host);
    };
    if open_bracket > 0 && capabilities.has(Capability::UrlLeadingBracket) {
        return Err("invalid IP-literal".into());
    }
    let close_bracket = host.rfind(']').ok_or("missing ']' in host")?;
    let port = &host[close_bracket + 1..];
    validate_port(port)?;
    if !should_validate_literal && !host.contains("%25") {
        return Component::Host.unescape(host);
    }
    let literal = &host[open_bracket + 1..close_bracket];
    let (address, zone) = literal.split_at(literal.find("%25").unwrap_or(literal.len()));
    let literal = [Component::Host.unescape(address)?, Component::Zone.unescape(zone)?].concat();
    if should_validate_literal {
        let address = Addr::parse_bytes(&literal, capabilities).map_err(|error| format!("invalid host: {error}"))?;
        if (address.is4() || address.is4_in6()) && capabilities.has(Capability::UrlNoMappedIpv4) {
            return Err("invalid IPv6 host".into());
        } else if address.is4() {
            return Err("invalid IP-literal".into());
        }
    }
    Ok([b"[", literal.as_slice(), b"]", port.as_bytes()].concat())
}

impl Component {
    fn allows_unescaped(self, byte: u8) -> bool {
        let reserved: &[u8] = match self {
            Component::Host | Component::Zone => b"!$&'()*+,;=:[]<>\"",
            Component::User => b"$&+,;=",
            Component::Path => b"$&+,/:;=@",
            Component::Fragment => b"$&+,/:;=?@!()*",
        };
        byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || reserved.contains(&byte)
    }

    fn escape(self, bytes: &[u8]) -> String {
        let mut output = String::new();
        for &byte in bytes {
            let _ = if self.allows_unescaped(byte) {
                output.write_char(byte.into())
            } else {
                write!(output, "%{byte:02X}")
            };
        }
        output
    }

    fn unescape(self, text: &str) -> Result<Vec<u8>, String> {
        let (mut output, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
        while let [byte, after @ ..] = rest {
            if *byte == b'%' {
                let parse_hex_digit = |index: usize| after.get(index).and_then(|&digit| char::from(digit).to_digit(16));
                let value = parse_hex_digit(0).zip(parse_hex_digit(1)).map(|(high, low)| (high * 16 + low) as u8);
                let value = value.filter(|&value| match self {
                    Component::Host => value == b'%' || !value.is_ascii(),
                    Component::Zone => value == b'%' || value == b' ' || self.allows_unescaped(value),
                    _ => true,
                });
                output.push(
                    value.ok_or_else(|| format!("invalid URL escape {}", quote_bytes(&rest[..rest.len().min(3)])))?,
                );
                rest = &after[2..];
            } else if matches!(self, Component::Host | Component::Zone)
                && byte.is_ascii()
                && !self.allows_unescaped(*byte)
            {
                return Err(format!("invalid character {} in host name", quote_bytes(&[*byte])));
            } else {
                output.push(*byte);
                rest = after;
            }
        }
        Ok(output)
    }

    /// Returns `text` unchanged if it is a valid encoding, and re-encodes it otherwise.
    fn normalize_encoding(self, text: &str) -> Result<String, String> {
        let bytes = self.unescape(text)?;
        let is_valid = text.bytes().all(|byte| self.allows_unescaped(byte) || b"!$&'()*+,;=:@[]%".contains(&byte));
        Ok(if is_valid { text.to_owned() } else { self.escape(&bytes) })
    }
}
