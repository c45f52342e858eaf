//! Go's `time`: durations, and timestamps in the layouts that Kubernetes parses.

use std::fmt;

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use super::{Error, split_digits, split_sign, split_while};
use crate::{Capability, CapabilityTracker};

/// Nanoseconds in a second.
pub const SECOND: i64 = 1_000_000_000;

/// The calendar, weekdays included, repeats every 400 years.
const CYCLE_SECONDS: i64 = 146_097 * 86_400;

/// `ParseDuration`, in nanoseconds.
pub fn parse_duration(text: &str) -> Result<i64, Error> {
    const MAX_MAGNITUDE: u64 = 1 << 63;
    let create_error = |message: &str| Error(format!("time: {message} duration {}", quote(text.as_bytes())));
    let check_range =
        |value: Option<u64>| value.filter(|&value| value <= MAX_MAGNITUDE).ok_or_else(|| create_error("invalid"));
    let (is_negative, mut rest) = split_sign(text);
    if rest == "0" {
        return Ok(0);
    }
    let mut total = 0u64;
    loop {
        let (integer_part, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let integer_part = check_range(if integer_part.is_empty() {
            (!fraction.is_empty()).then_some(0)
        } else {
            integer_part.parse().ok()
        })?;
        let (unit, after) = split_while(after, |c| c != '.' && !c.is_ascii_digit());
        let unit: u64 = match unit {
            "" => return Err(create_error("missing unit in")),
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return Err(create_error(&format!("unknown unit {} in", quote(unit.as_bytes())))),
        };
        let (mut numerator, mut scale) = (0u64, 1.0);
        for digit in fraction.bytes() {
            let Ok(next) = check_range(numerator.checked_mul(10).and_then(|n| n.checked_add(u64::from(digit - b'0'))))
            else {
                break;
            };
            (numerator, scale) = (next, scale * 10.0);
        }
        let fraction = (numerator as f64 * (unit as f64 / scale)) as u64;
        let part = check_range(check_range(integer_part.checked_mul(unit))?.checked_add(fraction))?;
        total = check_range(Some(total.wrapping_add(part)))?;
        rest = after;
        if rest.is_empty() {
            break;
        }
    }
    if is_negative {
        Ok((total as i64).wrapping_neg())
    } else {
        i64::try_from(total).map_err(|_| create_error("invalid"))
    }
}

/// `Duration.String`.
pub fn format_duration(nanos: i64) -> String {
    let (sign, magnitude) = (if nanos < 0 { "-" } else { "" }, nanos.unsigned_abs());
    let format_in_unit = |decimal_places: u32, unit: &str| {
        let scale = 10u64.pow(decimal_places);
        format!("{sign}{}{}{unit}", magnitude / scale, format_fraction(magnitude % scale, decimal_places as usize))
    };
    let (seconds, fraction) = (magnitude / 1_000_000_000, format_fraction(magnitude % 1_000_000_000, 9));
    match magnitude {
        0 => "0s".to_owned(),
        1..1_000 => format_in_unit(0, "ns"),
        1_000..1_000_000 => format_in_unit(3, "\u{b5}s"),
        1_000_000..1_000_000_000 => format_in_unit(6, "ms"),
        _ if seconds < 60 => format_in_unit(9, "s"),
        _ if seconds < 3600 => format!("{sign}{}m{}{fraction}s", seconds / 60, seconds % 60),
        _ => format!("{sign}{}h{}m{}{fraction}s", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

fn format_fraction(fraction: u64, width: usize) -> String {
    format!(".{fraction:0width$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The `time` package's private `quote`, which escapes every byte except printable ASCII.
fn quote(text: &[u8]) -> String {
    let escaped = text.iter().map(|&byte| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=0x7f => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// An instant and its UTC offset. `Display` uses the `RFC3339Nano` layout.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Time {
    /// Seconds since the Unix epoch.
    pub seconds: i64,
    /// Nanoseconds within the second.
    pub nanos: u32,
    /// Seconds east of UTC.
    pub offset: i32,
}

/// A layout for [`Time::parse`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// `2006-01-02`.
    Date,
    /// `2006-01-02T15:04:05`, interpreted as UTC.
    Local,
    /// `2006-01-02T15:04:05Z07:00`.
    Rfc3339,
    /// `2006-01-02T15:04:05.000000Z07:00`.
    Rfc3339Micro,
}

impl Time {
    /// `time.Parse`.
    pub fn parse(layout: Layout, text: &str, capabilities: &CapabilityTracker) -> Result<Self, Error> {
        let mut parser = TimeParser { layout, text, rest: text.as_bytes() };
        let year = parser.parse_number("2006", 4)?;
        parser.consume_literal("-")?;
        let month = parser.parse_number("01", 2)?;
        parser.check_range(month, 1..=12, "month")?;
        parser.consume_literal("-")?;
        let day = parser.parse_number("02", 2)?;
        let (seconds_of_day, nanos) = if layout == Layout::Date { (0, 0) } else { parser.parse_time_of_day()? };
        let offset =
            if matches!(layout, Layout::Date | Layout::Local) { 0 } else { parser.parse_offset(capabilities)? };
        if !parser.rest.is_empty() {
            return Err(parser.create_error(&format!(": extra text: {}", quote(parser.rest))));
        }
        let date =
            Date::new(year as i16, month as i8, day as i8).map_err(|_| parser.create_error(": day out of range"))?;
        let midnight = date.duration_since(jiff::civil::date(1970, 1, 1)).as_secs();
        Ok(Self { seconds: midnight + i64::from(seconds_of_day - offset), nanos, offset })
    }

    /// Returns the local year, and the local date and time in an equivalent year of the 400-year cycle.
    /// The year is separate because Go's year range exceeds `jiff`'s.
    pub fn to_civil(&self) -> (i64, DateTime) {
        let local = self.seconds.saturating_add(self.offset.into());
        let instant = jiff::Timestamp::new(local.rem_euclid(CYCLE_SECONDS), self.nanos as i32).unwrap_or_default();
        let civil = Offset::UTC.to_datetime(instant);
        (i64::from(civil.year()) + 400 * local.div_euclid(CYCLE_SECONDS), civil)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (year, civil) = self.to_civil();
        let (sign, fraction) = (if year < 0 { "-" } else { "" }, format_fraction(self.nanos.into(), 9));
        write!(f, "{sign}{:04}{}{fraction}", year.abs(), civil.strftime("-%m-%dT%H:%M:%S"))?;
        let minutes = self.offset / 60;
        match self.offset {
            0 => f.write_str("Z"),
            _ => {
                write!(f, "{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
            }
        }
    }
}

struct TimeParser<'a> {
    layout: Layout,
    text: &'a str,
    rest: &'a [u8],
}

fn parse_decimal(digits: &[u8]) -> Option<i32> {
    digits.iter().try_fold(0, |value, digit| digit.is_ascii_digit().then(|| value * 10 + i32::from(digit - b'0')))
}

impl TimeParser<'_> {
    fn create_error(&self, detail: &str) -> Error {
        Error(format!("parsing time {}{detail}", quote(self.text.as_bytes())))
    }

    fn create_element_error(&self, element: &str) -> Error {
        let layout = match self.layout {
            Layout::Date => "2006-01-02",
            Layout::Local => "2006-01-02T15:04:05",
            Layout::Rfc3339 => "2006-01-02T15:04:05Z07:00",
            Layout::Rfc3339Micro => "2006-01-02T15:04:05.000000Z07:00",
        };
        self.create_error(&format!(" as \"{layout}\": cannot parse {} as \"{element}\"", quote(self.rest)))
    }

    fn check_range(&self, value: i32, range: std::ops::RangeInclusive<i32>, name: &str) -> Result<i32, Error> {
        if range.contains(&value) { Ok(value) } else { Err(self.create_error(&format!(": {name} out of range"))) }
    }

    fn consume_literal(&mut self, element: &str) -> Result<(), Error> {
        self.rest = self.rest.strip_prefix(element.as_bytes()).ok_or_else(|| self.create_element_error(element))?;
        Ok(())
    }

    fn parse_number(&mut self, element: &str, width: usize) -> Result<i32, Error> {
        let value = self.rest.get(..width).and_then(parse_decimal).ok_or_else(|| self.create_element_error(element))?;
        self.rest = &self.rest[width..];
        Ok(value)
    }

    /// Parses the time of day. Returns the seconds since midnight and the nanoseconds.
    fn parse_time_of_day(&mut self) -> Result<(i32, u32), Error> {
        self.consume_literal("T")?;
        let hour = self.parse_number("15", if self.rest.get(1).is_some_and(u8::is_ascii_digit) { 2 } else { 1 })?;
        let mut seconds = self.check_range(hour, 0..=23, "hour")?;
        for (element, name) in [("04", "minute"), ("05", "second")] {
            self.consume_literal(":")?;
            let value = self.parse_number(element, 2)?;
            seconds = seconds * 60 + self.check_range(value, 0..=59, name)?;
        }
        if self.layout == Layout::Rfc3339Micro {
            let digits = self.rest.get(1..7).filter(|_| matches!(self.rest, [b'.' | b',', ..]));
            let micros = digits.and_then(parse_decimal).ok_or_else(|| self.create_element_error(".000000"))?;
            self.rest = &self.rest[7..];
            return Ok((seconds, micros as u32 * 1000));
        }
        let [b'.' | b',', b'0'..=b'9', ..] = self.rest else { return Ok((seconds, 0)) };
        let digit_count = self.rest[1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let significant_digits = digit_count.min(9);
        let nanos = parse_decimal(&self.rest[1..=significant_digits]).unwrap_or(0) as u32
            * 10u32.pow(9 - significant_digits as u32);
        self.rest = &self.rest[1 + digit_count..];
        Ok((seconds, nanos))
    }

    fn parse_offset(&mut self, capabilities: &CapabilityTracker) -> Result<i32, Error> {
        if let Some(rest) = self.rest.strip_prefix(b"Z") {
            self.rest = rest;
            return Ok(0);
        }
        let [sign, h1, h2, b':', m1, m2, ref rest @ ..] = *self.rest else {
            return Err(self.create_element_error("Z07:00"));
        };
        let hours = parse_decimal(&[h1, h2]);
        let minutes = hours.and(parse_decimal(&[m1, m2]));
        if (hours > Some(24) || minutes > Some(60)) && capabilities.has(Capability::TimeOffsetRange) {
            self.check_range(minutes.unwrap_or(0), 0..=60, "time zone offset minute")?;
            self.check_range(hours.unwrap_or(0), 0..=24, "time zone offset hour")?;
        }
        let (b'+' | b'-', Some(hours), Some(minutes)) = (sign, hours, minutes) else {
            return Err(self.create_element_error("Z07:00"));
        };
        self.rest = rest;
        Ok((hours * 60 + minutes) * if sign == b'-' { -60 } else { 60 })
    }
}
