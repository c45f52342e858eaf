//! `resource.Quantity`.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::{BigInt, Sign};

use crate::go::strconv::parse_int;
use crate::go::{Error, split_digits, split_sign, split_while};

/// Arithmetic is exact up to this many digits and rounds beyond it, where the API server's run time is unbounded.
const MAX_DIGITS: i64 = 10_000;
const NANO_EXPONENT: i64 = -9;

/// A quantity. Equality and ordering compare numeric values.
#[derive(Debug, Clone)]
pub struct Quantity {
    mantissa: BigInt,
    /// The base-10 exponent.
    exponent: i64,
    /// True if the API server stores the mantissa as an `int64`. Otherwise `as_integer` always returns `None`.
    is_int64_amount: bool,
    notation: Notation,
}

/// The kind of suffix that a quantity is formatted with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Notation {
    Exponent,
    Decimal,
    Binary,
}

const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

enum Suffix {
    Decimal(i64),
    Binary(u32),
}

fn create_format_error() -> Error {
    Error("quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'".into())
}

fn compute_power_of_ten(exponent: i64) -> BigInt {
    BigInt::from(10).pow(exponent as u32)
}

impl Suffix {
    fn parse(text: &str) -> Result<Self, Error> {
        let (_, exponent) = split_while(text, |c| "eEinumkKMGTP".contains(c));
        if !split_digits(split_sign(exponent).1).1.is_empty() {
            return Err(create_format_error());
        }
        let find_suffix = |suffixes: &[&str]| suffixes.iter().position(|&suffix| suffix == text);
        let decimal = find_suffix(&DECIMAL_SUFFIXES).map(|index| NANO_EXPONENT + 3 * index as i64);
        // The API server truncates the exponent to 32 bits.
        let decimal = decimal.or_else(|| Some((parse_int(text.strip_prefix(['e', 'E'])?)? as i32).into()));
        let binary = find_suffix(&BINARY_SUFFIXES).map(|index| Suffix::Binary(10 + 10 * index as u32));
        decimal.map(Suffix::Decimal).or(binary).ok_or_else(|| Error("unable to parse quantity's suffix".into()))
    }
}

impl Quantity {
    /// `ParseQuantity`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        if text.is_empty() {
            return Err(create_format_error());
        }
        let (is_negative, rest) = split_sign(text);
        let (integer_part, rest) = split_digits(rest);
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let suffix = Suffix::parse(rest)?;
        let integer_digit_count = integer_part.trim_start_matches('0').len().max(1);
        let decimal_places = fraction.len() as i64;
        let (exponent, shift, is_int64_amount) = match suffix {
            Suffix::Decimal(power) => (
                power - decimal_places,
                0,
                integer_digit_count + fraction.len() <= 18 && power - decimal_places >= NANO_EXPONENT,
            ),
            Suffix::Binary(bits) => {
                (-decimal_places, bits, decimal_places == 0 && integer_digit_count + bits as usize * 3 / 10 <= 14)
            }
        };
        if !is_int64_amount && integer_part.is_empty() && fraction.is_empty() {
            return Err(Error("unable to parse numeric part of quantity".into()));
        }
        let digits = [integer_part, fraction].concat();
        let digits = digits.trim_start_matches('0');
        let (significant, truncated) = digits.split_at(digits.len().min(MAX_DIGITS as usize));
        let mantissa = significant.parse::<BigInt>().unwrap_or_default() << shift;
        let notation = match suffix {
            Suffix::Binary(_) => Notation::Binary,
            Suffix::Decimal(_) if DECIMAL_SUFFIXES.contains(&rest) => Notation::Decimal,
            Suffix::Decimal(_) => Notation::Exponent,
        };
        let mut magnitude = Self { mantissa, exponent: exponent + truncated.len() as i64, is_int64_amount, notation };
        if !is_int64_amount && magnitude.sign() != 0 {
            magnitude = magnitude.round_up_to_nano();
            if shift > 0 && magnitude > Self::from(i64::MAX) {
                magnitude = Self { is_int64_amount: false, notation, ..Self::from(i64::MAX) };
            }
        }
        Ok(if is_negative { Self { mantissa: -magnitude.mantissa, ..magnitude } } else { magnitude })
    }

    /// Returns true for a text such as `100m` or `512Mi`, which is canonical and a whole number of thousandths. Much
    /// faster than parsing, but returns false for other such texts.
    pub fn is_short_canonical(text: &str) -> bool {
        let (digits, suffix) = split_digits(text);
        matches!(digits.as_bytes(), [b'1'..=b'9', ..])
            && digits.len() <= 3
            && matches!(suffix, "" | "m" | "k" | "M" | "G" | "Ki" | "Mi" | "Gi")
    }

    /// `RoundUp`: rounds away from zero to a multiple of ten to the power of `exponent`.
    pub fn round_up(&self, exponent: i64) -> Self {
        if self.exponent >= exponent || self.sign() == 0 {
            return self.clone();
        }
        let divisor = compute_power_of_ten((exponent - self.exponent).min(2 * MAX_DIGITS));
        Self { mantissa: (&self.mantissa - self.sign()) / divisor + self.sign(), exponent, ..*self }
    }

    /// `ScaledValue`: the value in units of ten to the power of `exponent`, rounded away from zero. Saturates.
    pub fn to_scaled_value(&self, exponent: i64) -> i64 {
        let rounded = self.round_up(exponent);
        let scaled = rounded.mantissa * compute_power_of_ten((rounded.exponent - exponent).clamp(0, 20));
        i64::try_from(scaled).unwrap_or(if self.sign() < 0 { i64::MIN } else { i64::MAX })
    }

    fn round_up_to_nano(self) -> Self {
        let mantissa = match self.exponent - NANO_EXPONENT {
            MAX_DIGITS.. => return self,
            scale_up @ 0.. => self.mantissa * compute_power_of_ten(scale_up),
            scale_down => (self.mantissa - 1) / compute_power_of_ten((-scale_down).min(2 * MAX_DIGITS)) + 1,
        };
        Self { mantissa, exponent: NANO_EXPONENT, is_int64_amount: false, ..self }
    }

    /// Returns true if the API server formats this quantity as its source `text`, because `text` looks canonical.
    pub fn preserves_source_text(&self, text: &str) -> bool {
        let (integer_part, _) = split_digits(split_sign(text).1);
        let digits = self.mantissa.to_string();
        match self.notation {
            _ if !self.is_int64_amount => false,
            Notation::Binary => integer_part.parse::<u64>().is_ok_and(|count| count % 8 != 0),
            _ => self.exponent % 3 == 0 && !digits.ends_with("000") && integer_part.bytes().any(|digit| digit != b'0'),
        }
    }

    /// Returns -1, 0 or 1.
    pub fn sign(&self) -> i64 {
        match self.mantissa.sign() {
            Sign::Minus => -1,
            Sign::NoSign => 0,
            Sign::Plus => 1,
        }
    }

    /// Returns the mantissa and the base-10 exponent, if the API server stores the mantissa as an `int64`.
    pub fn as_int64_amount(&self) -> Option<(i64, i64)> {
        Some((self.to_scaled_int64(self.exponent)?, self.exponent))
    }

    /// Returns the name of the quantity's `resource.Format`.
    pub fn format_name(&self) -> &'static str {
        match self.notation {
            Notation::Exponent => "DecimalExponent",
            Notation::Decimal => "DecimalSI",
            Notation::Binary => "BinarySI",
        }
    }

    /// `AsInt64`, which depends on the representation: `1000m` is not an integer.
    pub fn as_integer(&self) -> Option<i64> {
        self.to_scaled_int64(0)
    }

    /// Returns the mantissa rescaled to `exponent`. Returns `None` if `exponent` exceeds `self.exponent`, or if the API
    /// server cannot store the result as an `int64`.
    fn to_scaled_int64(&self, exponent: i64) -> Option<i64> {
        let mantissa = i64::try_from(&self.mantissa).ok().filter(|_| self.is_int64_amount)?;
        let decimal_places = u32::try_from(self.exponent - exponent).ok()?;
        if mantissa == 0 { Some(0) } else { mantissa.checked_mul(10i64.checked_pow(decimal_places)?) }
    }

    /// `AsApproximateFloat64`.
    pub fn as_approximate_float(&self) -> f64 {
        let parse_float = |text: String| text.parse::<f64>().unwrap_or(f64::NAN);
        let pow10 = |exponent: i64| parse_float(format!("1e{exponent}"));
        // Go's `Pow10` combines two table entries, which can differ from the nearest float.
        let (magnitude, remainder) = (self.exponent.abs(), self.exponent.abs() % 32);
        let scale = match self.exponent {
            0.. => pow10(magnitude - remainder) * pow10(remainder),
            -323..0 => pow10(remainder - magnitude) / pow10(remainder),
            _ => 0.0,
        };
        parse_float(self.mantissa.to_string()) * scale
    }

    /// Returns `self + other`.
    pub fn add(&self, other: &Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        let notation = if self.sign() == 0 { other.notation } else { self.notation };
        if self.is_int64_amount && other.is_int64_amount {
            if other.sign() == 0 {
                return Self { notation, ..self.clone() };
            } else if self.sign() == 0 {
                return other.clone();
            }
            let mantissas = self.to_scaled_int64(exponent).zip(other.to_scaled_int64(exponent));
            if let Some(sum) = mantissas.and_then(|(a, b)| a.checked_add(b)) {
                return Self { exponent, notation, ..Self::from(sum) };
            }
        }
        let (high, low) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        let exponent_difference = high.exponent - low.exponent;
        if exponent_difference > 4 * MAX_DIGITS {
            return Self { is_int64_amount: false, notation, ..if high.sign() == 0 { low } else { high }.clone() };
        }
        Self {
            mantissa: &high.mantissa * compute_power_of_ten(exponent_difference) + &low.mantissa,
            exponent,
            is_int64_amount: false,
            notation,
        }
    }

    /// Returns `self - other`.
    pub fn sub(&self, other: &Self) -> Self {
        Some(self.add(&other.negate(self.is_int64_amount)))
            .filter(|difference| difference.is_int64_amount)
            .unwrap_or_else(|| self.add(&other.negate(false)))
    }

    /// Returns `-self`. With `wrapping`, an `int64` amount is negated in 64 bits, so `i64::MIN` is unchanged.
    fn negate(&self, wrapping: bool) -> Self {
        let overflows = wrapping && self.is_int64_amount && self.mantissa == BigInt::from(i64::MIN);
        Self { mantissa: if overflows { self.mantissa.clone() } else { -&self.mantissa }, ..*self }
    }
}

impl From<i64> for Quantity {
    fn from(value: i64) -> Self {
        Self { mantissa: value.into(), exponent: 0, is_int64_amount: true, notation: Notation::Exponent }
    }
}

/// Formats the canonical form: an integer with the largest suffix that needs no fraction.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mantissa_text = self.mantissa.to_string();
        let digits = mantissa_text.trim_end_matches('0');
        let exponent = self.exponent + (mantissa_text.len() - digits.len()) as i64;
        if digits.is_empty() {
            return f.write_str("0");
        }
        let is_binary = self.notation == Notation::Binary && (0..MAX_DIGITS).contains(&exponent);
        let integer = digits
            .parse::<BigInt>()
            .ok()
            .filter(|_| is_binary)
            .map(|mantissa| mantissa * compute_power_of_ten(exponent));
        if let Some(integer) = integer.filter(|integer| integer.bits() > 10) {
            let power_of_1024 = integer.trailing_zeros().unwrap_or(0) as usize / 10;
            let suffix = power_of_1024.checked_sub(1).and_then(|index| BINARY_SUFFIXES.get(index)).unwrap_or(&"");
            return write!(f, "{}{suffix}", integer >> (10 * power_of_1024));
        }
        let (power, zeros) = (exponent - exponent.rem_euclid(3), "0".repeat(exponent.rem_euclid(3) as usize));
        let suffix = usize::try_from((power - NANO_EXPONENT) / 3)
            .ok()
            .and_then(|index| DECIMAL_SUFFIXES.get(index))
            .unwrap_or(&"");
        match self.notation {
            Notation::Exponent if power != 0 => write!(f, "{digits}{zeros}e{power}"),
            _ => write!(f, "{digits}{zeros}{suffix}"),
        }
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.add(&other.negate(false)).sign().cmp(&0)
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Quantity {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_canonical_texts_format_as_themselves() {
        for suffix in DECIMAL_SUFFIXES.into_iter().chain(BINARY_SUFFIXES) {
            let texts = (0..=1024).map(|count| format!("{count}{suffix}"));
            for text in texts.filter(|text| Quantity::is_short_canonical(text)) {
                let quantity = Quantity::parse(&text).unwrap();
                assert_eq!((quantity.to_string(), quantity.round_up(-3)), (text, quantity));
            }
        }
    }
}
