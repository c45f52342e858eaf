//! Comparison and scanning of strings that are mostly short, for which a call to `memcmp` or the setup of a vectorized
//! loop costs more than the work.

use std::cmp::Ordering;

/// Returns `a.cmp(b)`.
#[inline]
pub fn compare_keys(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    match (a.first_chunk(), b.first_chunk()) {
        (Some(a_start), Some(b_start)) if a_start != b_start => {
            u32::from_be_bytes(*a_start).cmp(&u32::from_be_bytes(*b_start))
        }
        _ => a.cmp(b),
    }
}

/// Returns true if `text` has DEL or a character that is not ASCII.
#[inline]
pub fn has_delete_or_non_ascii(text: &str) -> bool {
    // Adding 1 sets the high bit of DEL. A carry comes only from a byte that already has it.
    let get_high_bits = |word: &[u8; 8]| {
        let word = u64::from_le_bytes(*word);
        (word | word.wrapping_add(u64::from_le_bytes([1; 8]))) & u64::from_le_bytes([0x80; 8])
    };
    let bytes = text.as_bytes();
    match bytes.last_chunk() {
        Some(last) => {
            bytes.as_chunks().0.iter().fold(get_high_bits(last), |bits, word| bits | get_high_bits(word)) != 0
        }
        None => bytes.iter().any(|&byte| byte >= 0x7f),
    }
}

/// Returns `text.split_once(separator)` for an ASCII `separator`.
#[inline]
pub fn split_at_byte(text: &str, separator: u8) -> Option<(&str, &str)> {
    let index = text.bytes().position(|byte| byte == separator)?;
    Some((&text[..index], &text[index + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns strings of each length up to 18 that consist of `a`, with `b` at one position or at none.
    fn list_samples() -> Vec<String> {
        let build = |length, position| (0..length).map(|index| if index == position { 'b' } else { 'a' }).collect();
        (0..=18).flat_map(|length| (0..=length).map(move |position| build(length, position))).collect()
    }

    #[test]
    fn comparison_agrees_with_the_standard_library() {
        let samples = list_samples();
        for (a, b) in samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b))) {
            assert_eq!(compare_keys(a, b), a.cmp(b), "{a} {b}");
        }
    }

    #[test]
    fn finds_delete_and_non_ascii_at_every_position() {
        for sample in list_samples() {
            for (character, is_expected) in [("~", false), ("\x7f", true), ("é", true)] {
                let text = sample.replace('b', character);
                assert_eq!(has_delete_or_non_ascii(&text), is_expected && sample.contains('b'), "{text:?}");
            }
        }
    }
}
