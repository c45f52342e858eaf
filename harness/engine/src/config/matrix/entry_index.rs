//! Finds the matrix file entries that select a document, without testing every entry.

use foldhash::HashMap;

use super::Selector;
use super::scalars::iter_subpaths;
use crate::results::DocumentInfo;

/// The keys of an entry that select by equality. `None` stands for an omitted key or a glob.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LiteralKeys<'a> {
    pub(super) file: Option<&'a str>,
    pub(super) name: Option<&'a str>,
    pub(super) document: Option<usize>,
}

/// A list of entries, indexed by their literal keys.
#[derive(Debug)]
pub struct EntryIndex<'a, E> {
    entries: &'a [E],
    indices_by_keys: HashMap<LiteralKeys<'a>, Vec<usize>>,
}

impl<'a, E: Selector> EntryIndex<'a, E> {
    /// Indexes `entries`.
    pub fn new(entries: &'a [E]) -> Self {
        let mut indices_by_keys = HashMap::<_, Vec<_>>::default();
        for (index, entry) in entries.iter().enumerate() {
            indices_by_keys.entry(entry.get_literal_keys()).or_default().push(index);
        }
        Self { entries, indices_by_keys }
    }

    /// Returns the indices of the entries that select `info`, in ascending order.
    pub fn find_indices(&self, info: &DocumentInfo) -> Vec<usize> {
        let mut indices = Vec::new();
        if self.entries.is_empty() {
            return indices;
        }
        let indices_by_keys: &HashMap<LiteralKeys, Vec<usize>> = &self.indices_by_keys;
        let paths = std::iter::once(info.file.as_str()).chain(info.rendered_by.as_deref());
        for file in paths.flat_map(iter_subpaths).map(Some).chain([None]) {
            for name in [Some(info.name.as_str()), None] {
                for document in [Some(info.document), None] {
                    indices.extend(indices_by_keys.get(&LiteralKeys { file, name, document }).into_iter().flatten());
                }
            }
        }
        indices.sort_unstable();
        indices.dedup();
        indices.retain(|&index| self.entries[index].matches_document(info));
        indices
    }

    /// Returns the entries that select `info`, in order.
    pub fn find_entries(&self, info: &DocumentInfo) -> Vec<&'a E> {
        self.find_indices(info).into_iter().map(|index| &self.entries[index]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::matrix::Expectation;

    #[test]
    fn finds_literal_and_glob_entries_in_order() {
        let selectors = [
            "file: bad/1.yaml",
            "file: bad/2.yaml",
            "file: bad",
            "file: 'bad/*.yaml'",
            "file: chart, name: a, document: 3",
            "name: b",
            "name: 'a*', document: 2",
            "kind: widget",
            "file: ad",
        ];
        let parse = |selector| serde_yaml::from_str(&format!("{{{selector}, verdict: any}}")).unwrap();
        let entries: [Expectation; _] = selectors.map(parse);
        let info = DocumentInfo {
            file: "tests/bad/1.yaml".into(),
            rendered_by: Some("deploy/chart".into()),
            document: 3,
            kind: "Widget".into(),
            name: "a".into(),
            ..DocumentInfo::default()
        };
        assert_eq!(EntryIndex::new(&entries).find_indices(&info), [0, 2, 3, 4, 7]);
    }
}
