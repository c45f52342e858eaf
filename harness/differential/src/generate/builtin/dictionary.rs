//! Chooses scalar values for a field from `dictionary.txt`.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::generate::SeededRng;

/// The entries by section and key.
static ENTRIES: LazyLock<HashMap<(&str, &str), Entry>> =
    LazyLock::new(|| parse_entries(include_str!("dictionary.txt")));

/// The key that matches every field of a section.
const DEFAULT_KEY: &str = "*";

#[derive(Clone, Copy)]
struct Entry {
    typical_words: &'static str,
    boundary_words: &'static str,
}

fn parse_entries(text: &'static str) -> HashMap<(&'static str, &'static str), Entry> {
    let (mut entries, mut section) = (HashMap::default(), "");
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((keys, words)) = line.split_once(" = ") else {
            section = line.trim_end_matches(':');
            continue;
        };
        let (typical_words, boundary_words) = words.split_once(" | ").unwrap_or((words, words));
        entries.extend(keys.split(' ').map(|key| ((section, key), Entry { typical_words, boundary_words })));
    }
    entries
}

/// Returns the entry in `section` whose key is the longest suffix of `path`.
fn find_entry(section: &str, path: &str) -> Option<Entry> {
    let entries: &HashMap<(&str, &str), Entry> = &ENTRIES;
    for (index, byte) in path.bytes().enumerate() {
        let key = match byte {
            b'.' => &path[index + 1..],
            b'A'..=b'Z' | b'[' => &path[index..],
            _ => continue,
        };
        if let Some(&entry) = entries.get(&(section, key)) {
            return Some(entry);
        }
    }
    entries.get(&(section, DEFAULT_KEY)).copied()
}

/// Returns true if an entry for strings has exactly `key`.
pub fn has_key(key: &str) -> bool {
    let entries: &HashMap<(&str, &str), Entry> = &ENTRIES;
    entries.contains_key(&("string", key))
}

/// Returns a word of the entry in `section` for the field `path`.
pub fn choose_word(rng: &mut SeededRng, section: &str, path: &str, is_boundary: bool) -> String {
    let Some(entry) = find_entry(section, path) else { return String::new() };
    let word = rng.choose_word(if is_boundary { entry.boundary_words } else { entry.typical_words });
    match word.strip_prefix('@') {
        Some(key) => choose_word(rng, section, &format!(".{key}"), is_boundary),
        None => expand_repetitions(&word),
    }
}

/// Replaces each `«TEXT×COUNT»` in `word` with `COUNT` copies of `TEXT`.
pub fn expand_repetitions(word: &str) -> String {
    let expand = |part: &str| match part.split_once('×') {
        Some((text, count)) => text.repeat(count.parse().unwrap_or(1)),
        None => part.replace('↵', "\n"),
    };
    word.split(['«', '»']).map(expand).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn longest_matching_key_is_chosen() {
        let choose = |path| choose_word(&mut SeededRng::new(1, 0), "string", path, false);
        assert_eq!(choose(".RoleBinding.roleRef.apiGroup"), "rbac.authorization.k8s.io");
        assert_eq!(find_entry("string", ".Pod.spec.subpath").unwrap().typical_words, "a b c");
        assert_eq!(expand_repetitions("«ab×2».«c×3»"), "abab.ccc");
    }

    #[test]
    fn references_name_an_entry_of_their_section() {
        for (&(section, _), entry) in ENTRIES.iter() {
            let words = entry.typical_words.split(' ').chain(entry.boundary_words.split(' '));
            for key in words.filter_map(|word| word.strip_prefix('@')) {
                assert!(ENTRIES.contains_key(&(section, key)), "{key}");
            }
        }
    }
}
