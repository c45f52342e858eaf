//! Generates strings that match a pattern.

use regex_syntax::hir::ClassUnicode;

use super::parse::{Op, Program};

/// The characters that represent a class, in order of preference.
const PREFERRED_CHARACTERS: &str = "abz019AZ-._/:*@+=, ";

struct Sampler<'a> {
    program: &'a Program,
    /// For each operation, the indices of its operands.
    operands: Vec<Vec<usize>>,
    /// For each operation, the number of characters of its shortest match.
    min_lengths: Vec<usize>,
    /// For each class, the characters to choose from.
    representatives: Vec<Vec<char>>,
    /// The number of characters that optional repetitions should still add.
    missing_length: usize,
    choose_index: &'a mut dyn FnMut(usize) -> usize,
    text: String,
}

pub(super) fn generate_sample(
    program: &Program,
    min_length: usize,
    choose_index: &mut dyn FnMut(usize) -> usize,
) -> String {
    let (mut operands, mut min_lengths, mut stack) = (Vec::new(), Vec::<usize>::new(), Vec::new());
    for (index, op) in program.ops.iter().enumerate() {
        let operand_count = match *op {
            Op::Ascii(_) | Op::Class(_) | Op::Look(_) => 0,
            Op::Repeat { .. } => 1,
            Op::Concat(count) | Op::Alternate(count) => count,
        };
        let indices: Vec<usize> = stack.split_off(stack.len() - operand_count);
        let lengths = indices.iter().map(|&operand| min_lengths[operand]);
        let length = match *op {
            Op::Ascii(_) | Op::Class(_) => 1,
            Op::Look(_) | Op::Concat(_) => lengths.sum(),
            Op::Repeat { min, .. } => lengths.sum::<usize>() * min as usize,
            Op::Alternate(_) => lengths.min().unwrap_or(0),
        };
        min_lengths.push(length);
        operands.push(indices);
        stack.push(index);
    }
    let missing_length = min_length.saturating_sub(stack.iter().map(|&root| min_lengths[root]).sum());
    let representatives = program.classes.iter().map(list_representatives).collect();
    let mut sampler =
        Sampler { program, operands, min_lengths, representatives, missing_length, choose_index, text: String::new() };
    for root in stack {
        sampler.append_match(root);
    }
    sampler.text
}

/// Returns the preferred characters in `class` and then all of its printable ASCII, or else its first character.
fn list_representatives(class: &ClassUnicode) -> Vec<char> {
    let contains = |character: &char| class.iter().any(|range| (range.start()..=range.end()).contains(character));
    let mut characters: Vec<_> = PREFERRED_CHARACTERS.chars().filter(contains).collect();
    characters.extend(('!'..='~').filter(contains));
    if characters.is_empty() {
        characters.extend(class.iter().next().map(|range| range.start()));
    }
    characters
}

impl Sampler<'_> {
    fn append_match(&mut self, index: usize) {
        match self.program.ops[index] {
            Op::Ascii(byte) => self.text.push(byte.into()),
            Op::Class(class_index) => {
                let characters = &self.representatives[class_index];
                self.text.extend(characters.get((self.choose_index)(characters.len())));
            }
            Op::Look(_) => {}
            Op::Concat(count) => {
                for position in 0..count {
                    self.append_match(self.operands[index][position]);
                }
            }
            Op::Alternate(count) => {
                let Some(&branch) = self.operands[index].get((self.choose_index)(count)) else { return };
                let added_length = self.min_lengths[branch] - self.min_lengths[index];
                self.missing_length = self.missing_length.saturating_sub(added_length);
                self.append_match(branch);
            }
            Op::Repeat { min, max, .. } => self.append_repetitions(self.operands[index][0], min, max),
        }
    }

    fn append_repetitions(&mut self, operand: usize, min: u32, max: Option<u32>) {
        for _ in 0..min {
            self.append_match(operand);
        }
        // Stopping early leaves the missing length to later repetitions.
        let optional_count = match (self.choose_index)(6) {
            0..3 => u32::MAX,
            choice => choice as u32 - 3,
        };
        for _ in 0..optional_count.min(max.unwrap_or(u32::MAX).saturating_sub(min)) {
            if self.missing_length == 0 {
                break;
            }
            let previous_length = self.text.len();
            self.missing_length = self.missing_length.saturating_sub(self.min_lengths[operand]);
            self.append_match(operand);
            if self.text.len() == previous_length {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Release;
    use crate::go::regexp::Regexp;

    #[test]
    fn samples_match_and_reach_the_requested_length() {
        let capabilities = Release::all().last().unwrap().track_capabilities();
        for (pattern, min_length, expected) in [
            (r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", 5, "aaaaa"),
            (r"^\d{2,3}(Mi|Gi)$", 0, "00Mi"),
            (r"^(\p{Greek}|x)?(a*)*$", 0, ""),
            (r"^v[^a-z]+$", 3, "v00"),
            ("", 2, ""),
        ] {
            let regexp = Regexp::parse(pattern, &capabilities).unwrap();
            assert_eq!(regexp.generate_sample(min_length, &mut |_| 0), expected, "{pattern}");
            for step in 1..20 {
                let mut counter = 0;
                let sample = regexp.generate_sample(step, &mut |count| {
                    counter += step;
                    counter % count.max(1)
                });
                assert!(regexp.is_match(&sample), "{pattern}: {sample}");
            }
        }
    }
}
