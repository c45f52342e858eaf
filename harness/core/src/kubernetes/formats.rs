//! The string formats that a CRD schema enforces, and the parsers that convert their values for CEL.

use super::names;
use crate::go::netip::Addr;
use crate::go::strconv::{parse_uint, quote};
use crate::go::time::{self, Layout, SECOND, Time};
use crate::go::url::Url;
use crate::go::{Error, mail, split_digits, split_while, unicode};
use crate::{Capability, CapabilityTracker};

/// A string format that the API server validates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Format {
    BsonObjectId,
    Byte,
    Cidr,
    CreditCard,
    Date,
    DateTime,
    Duration,
    Email,
    HexColor,
    Hostname,
    Ipv4,
    Ipv6,
    Isbn,
    Isbn10,
    Isbn13,
    LongName,
    Mac,
    Password,
    RgbColor,
    ShortName,
    Ssn,
    Uri,
    Uuid,
    Uuid3,
    Uuid4,
    Uuid5,
}

impl Format {
    /// Every format with its canonical name.
    pub const ALL: [(&str, Format); 26] = [
        ("bsonobjectid", Format::BsonObjectId),
        ("byte", Format::Byte),
        ("cidr", Format::Cidr),
        ("creditcard", Format::CreditCard),
        ("date", Format::Date),
        ("date-time", Format::DateTime),
        ("duration", Format::Duration),
        ("email", Format::Email),
        ("hexcolor", Format::HexColor),
        ("hostname", Format::Hostname),
        ("ipv4", Format::Ipv4),
        ("ipv6", Format::Ipv6),
        ("isbn", Format::Isbn),
        ("isbn10", Format::Isbn10),
        ("isbn13", Format::Isbn13),
        ("k8s-long-name", Format::LongName),
        ("k8s-short-name", Format::ShortName),
        ("mac", Format::Mac),
        ("password", Format::Password),
        ("rgbcolor", Format::RgbColor),
        ("ssn", Format::Ssn),
        ("uri", Format::Uri),
        ("uuid", Format::Uuid),
        ("uuid3", Format::Uuid3),
        ("uuid4", Format::Uuid4),
        ("uuid5", Format::Uuid5),
    ];

    /// Returns the format that this release enforces for `name`. Dashes in `name` are ignored.
    pub fn from_name(name: &str, capabilities: &CapabilityTracker) -> Option<Self> {
        Self::find_by_name(name, Capability::NameFormats, capabilities)
    }

    /// Returns the format for `name` that default values are validated against.
    pub fn from_name_for_defaults(name: &str, capabilities: &CapabilityTracker) -> Option<Self> {
        Self::find_by_name(name, Capability::NameFormatsInDefaults, capabilities)
    }

    fn find_by_name(name: &str, required_capability: Capability, capabilities: &CapabilityTracker) -> Option<Self> {
        let is_significant = |byte: &u8| *byte != b'-';
        let (_, format) = Self::ALL.iter().find(|(known_name, _)| {
            known_name.bytes().filter(is_significant).eq(name.bytes().filter(is_significant))
        })?;
        let is_name_format = matches!(format, Format::ShortName | Format::LongName);
        (!is_name_format || capabilities.has(required_capability)).then_some(*format)
    }

    /// Returns true if `text` is valid in this format.
    pub fn is_valid(self, text: &str, capabilities: &CapabilityTracker) -> bool {
        match self {
            Format::BsonObjectId => is_hex(text, 24),
            Format::Byte => is_base64(text),
            Format::Cidr => is_cidr(text),
            Format::CreditCard => is_credit_card(text),
            Format::Date => parse_date(text, capabilities).is_ok(),
            Format::DateTime => is_date_time(text, capabilities),
            Format::Duration => parse_duration(text).is_ok(),
            Format::Email => mail::is_address(text, capabilities),
            Format::HexColor => [3, 6].iter().any(|&length| is_hex(text.strip_prefix('#').unwrap_or(text), length)),
            Format::Hostname => is_hostname(text),
            Format::Ipv4 => text.contains('.') && Addr::parse_sloppy(text).is_some(),
            Format::Ipv6 => text.contains(':') && Addr::parse_without_zone(text, capabilities).is_some(),
            Format::Isbn => is_isbn10(text) || is_isbn13(text),
            Format::Isbn10 => is_isbn10(text),
            Format::Isbn13 => is_isbn13(text),
            Format::LongName => names::validate_dns1123_subdomain(text, capabilities).is_empty(),
            Format::Mac => is_mac(text, capabilities),
            Format::Password => true,
            Format::RgbColor => is_rgb_color(text),
            Format::ShortName => names::validate_dns1123_label(text, capabilities).is_empty(),
            Format::Ssn => matches_template(&text.replace(' ', "-"), "000-00-0000"),
            Format::Uri => Url::parse_request_uri(text, capabilities).is_ok(),
            Format::Uuid => parse_uuid_version_and_variant(text).is_some(),
            Format::Uuid3 => matches!(parse_uuid_version_and_variant(text), Some((3, _))),
            Format::Uuid4 => matches!(parse_uuid_version_and_variant(text), Some((4, 8..=11))),
            Format::Uuid5 => matches!(parse_uuid_version_and_variant(text), Some((5, 8..=11))),
        }
    }
}

/// Parses a `date` string.
pub fn parse_date(text: &str, capabilities: &CapabilityTracker) -> Result<Time, Error> {
    Time::parse(Layout::Date, text, capabilities)
}

/// Parses a `date-time` string.
pub fn parse_date_time(text: &str, capabilities: &CapabilityTracker) -> Result<Time, Error> {
    if text.is_empty() {
        return Ok(Time::default());
    }
    Time::parse(Layout::Rfc3339, text, capabilities).or_else(|_| Time::parse(Layout::Local, text, capabilities))
}

/// Parses a `duration` string to nanoseconds. If it is not in Go's syntax, sums all terms like `3 days` in `text`.
pub fn parse_duration(text: &str) -> Result<i64, Error> {
    /// Each unit's abbreviations, the prefix of its full name, and its length in nanoseconds.
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "\u{b5}s"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3600 * SECOND),
        (&["d"], "day", 24 * 3600 * SECOND),
        (&["w", "wk"], "week", 7 * 24 * 3600 * SECOND),
    ];
    if let Ok(nanos) = time::parse_duration(text) {
        return Ok(nanos);
    }
    let (mut total, mut rest) = (None, text);
    while let Some(index) = rest.find(|c: char| c.is_ascii_digit()) {
        let (digits, after) = split_digits(&rest[index..]);
        let unit;
        (unit, rest) = split_while(after.trim_ascii_start(), |c| c.is_ascii_alphabetic() || c == '\u{b5}');
        if unit.is_empty() {
            continue;
        }
        let create_range_error = |_| Error(format!("strconv.Atoi: parsing {}: value out of range", quote(digits)));
        let (count, unit) = (digits.parse::<i64>().map_err(create_range_error)?, unit.to_ascii_lowercase());
        if let Some((.., nanos)) = UNITS
            .iter()
            .find(|(abbreviations, name_prefix, _)| abbreviations.contains(&&*unit) || unit.starts_with(name_prefix))
        {
            total = Some(count.wrapping_mul(*nanos).wrapping_add(total.unwrap_or(0)));
        }
    }
    total.ok_or_else(|| Error(format!("unable to parse {text} as duration")))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Returns true if `text` equals `template`, where each `0` in `template` matches any digit.
fn matches_template(text: &str, template: &str) -> bool {
    text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }).eq(template.bytes())
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    !text.is_empty() && text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && digits.bytes().all(is_digit)
}

fn is_cidr(text: &str) -> bool {
    let parts = text.split_once('/').and_then(|(addr, bits)| Addr::parse_sloppy(addr).zip(parse_uint(bits)));
    parts.is_some_and(|(addr, bits)| bits <= addr.bit_len().into())
}

fn is_credit_card(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().filter_map(|c| c.to_digit(10)).collect();
    let has_known_issuer = matches!(
        (digits.len(), &digits[..]),
        (13 | 16, [4, ..])
            | (14, [3, 0, 0..=5, ..] | [3, 6 | 8, ..])
            | (15, [3, 4 | 7, ..] | [2, 1, 3, 1, ..] | [1, 8, 0, 0, ..])
            | (16, [5, 1..=5, ..] | [6, 0, 1, 1, ..] | [6 | 3, 5, ..])
    );
    let luhn_products = digits.iter().rev().zip([1, 2].iter().cycle()).map(|(digit, weight)| digit * weight);
    has_known_issuer && luhn_products.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}

/// The API server splits at every `t` and uses only the first two parts. Any character is accepted as decimal point.
fn is_date_time(text: &str, capabilities: &CapabilityTracker) -> bool {
    let mut parts = text.split(['t', 'T']);
    let Some((date, time)) = parts.next().zip(parts.next()) else { return false };
    let Some((time_of_day, rest)) = time.split_at_checked(8) else { return false };
    let fraction = rest.strip_suffix(['z', 'Z']).or_else(|| {
        let (fraction, offset) = rest.split_at_checked(rest.len().checked_sub(6)?)?;
        (matches_template(offset, "+00:00") || matches_template(offset, "-00:00")).then_some(fraction)
    });
    let is_fraction = |fraction: &str| {
        let digits = fraction.strip_prefix(|point| point != '\n').map(split_digits);
        fraction.is_empty() || digits.is_some_and(|(digits, rest)| !digits.is_empty() && rest.is_empty())
    };
    matches_template(time_of_day, "00:00:00")
        && time_of_day.split(':').zip(["23", "59", "59"]).all(|(field, limit)| field <= limit)
        && fraction.is_some_and(is_fraction)
        && parse_date(date, capabilities).is_ok()
}

/// A name without a dot may have a dash only as its second character.
fn is_hostname(text: &str) -> bool {
    let is_label_char = |c: char| c.is_ascii_digit() || unicode::is_letter(c) || unicode::is_symbol(c);
    let is_label = |label: &str| {
        label.starts_with(is_label_char)
            && label.ends_with(is_label_char)
            && label.chars().all(|c| c == '-' || is_label_char(c))
    };
    text.len() <= 255
        && text.split('.').all(|label| label.len() <= 63)
        && match text.rsplit_once('.') {
            Some((labels, top_level_domain)) => {
                labels.split('.').all(is_label)
                    && top_level_domain.chars().count() >= 2
                    && top_level_domain.chars().all(unicode::is_letter)
            }
            None => {
                !text.is_empty()
                    && text.chars().enumerate().all(|(index, c)| is_label_char(c) || (index, c) == (1, '-'))
            }
        }
}

/// Returns the digits of an ISBN with `length` digits. The check digit of an ISBN-10 may be `X`.
fn parse_isbn_digits(text: &str, length: usize) -> Option<Vec<u32>> {
    let chars = text.chars().filter(|&c| c != '-' && !c.is_ascii_whitespace()).enumerate();
    let digits = chars.map(|(index, c)| if (length, index, c) == (10, 9, 'X') { Some(10) } else { c.to_digit(10) });
    digits.collect::<Option<Vec<_>>>().filter(|digits| digits.len() == length)
}

fn is_isbn10(text: &str) -> bool {
    parse_isbn_digits(text, 10)
        .is_some_and(|digits| digits.iter().zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>() % 11 == 0)
}

fn is_isbn13(text: &str) -> bool {
    let compute_checksum =
        |digits: Vec<u32>| digits.iter().zip([1, 3].iter().cycle()).map(|(digit, weight)| digit * weight).sum::<u32>();
    parse_isbn_digits(text, 13).is_some_and(|digits| compute_checksum(digits) % 10 == 0)
}

fn is_mac(text: &str, capabilities: &CapabilityTracker) -> bool {
    let is_valid_length = |digit_count: usize| matches!(digit_count, 12 | 16 | 40);
    let is_grouped = [(':', 2), ('-', 2), ('.', 4)].iter().any(|&(separator, width)| {
        text.split(separator).all(|group| is_hex(group, width))
            && is_valid_length(text.split(separator).count() * width)
    });
    is_grouped
        || is_valid_length(text.len()) && is_hex(text, text.len()) && capabilities.has(Capability::MacWithoutSeparators)
}

fn is_rgb_color(text: &str) -> bool {
    let is_channel = |text: &str| text.parse::<u8>().is_ok_and(|value| value.to_string() == text);
    let channels = text.strip_prefix("rgb(").and_then(|text| text.strip_suffix(')'));
    channels.is_some_and(|text| text.split(',').count() == 3 && text.split(',').map(str::trim_ascii).all(is_channel))
}

/// Returns the version and variant digits of a UUID. Each dash is optional.
fn parse_uuid_version_and_variant(text: &str) -> Option<(u32, u32)> {
    let (mut rest, mut leading_digits) = (text, [0; 5]);
    for (index, width) in [8, 4, 4, 4, 12].into_iter().enumerate() {
        let group;
        (group, rest) = rest.strip_prefix('-').filter(|_| index > 0).unwrap_or(rest).split_at_checked(width)?;
        leading_digits[index] = group.chars().next()?.to_digit(16).filter(|_| is_hex(group, width))?;
    }
    rest.is_empty().then_some((leading_digits[2], leading_digits[3]))
}
