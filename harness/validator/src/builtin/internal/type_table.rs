//! The declarations of the internal Go types, parsed from `types.txt` on first use.

use std::sync::LazyLock;

use crdmatrix_core::{CapabilityTracker, Feature};
use foldhash::{HashMap, HashSet};

#[derive(Debug)]
pub(super) enum Declaration {
    Struct(Vec<StructField>),
    /// A named type, with its underlying type.
    Named(&'static str),
}

#[derive(Debug, Default)]
pub(super) struct StructField {
    pub(super) name: &'static str,
    pub(super) type_name: &'static str,
    /// The field's name in a manifest: `.` for an inline struct, `../NAME` for a field of the parent.
    pub(super) source: &'static str,
    pub(super) is_embedded: bool,
    pub(super) json_name: &'static str,
    pub(super) omits_empty: bool,
    added_by: Option<Feature>,
    removed_by: Option<Feature>,
}

impl StructField {
    pub(super) fn new(name: &'static str, type_name: &'static str) -> Self {
        Self { name, type_name, json_name: name, ..Self::default() }
    }

    fn parse(line: &'static str) -> Option<Self> {
        let find_feature = |name| Feature::ALL.iter().copied().find(|feature| feature.spec().name == name);
        let mut words = line.split_whitespace();
        let mut field = Self::new(words.next()?, words.next()?);
        field.source = words.next()?;
        for word in words {
            if let Some(name) = word.strip_prefix('+') {
                field.added_by = Some(find_feature(name)?);
            } else if let Some(name) = word.strip_prefix('-') {
                field.removed_by = Some(find_feature(name)?);
            } else if let Some(tag) = word.strip_prefix("json=") {
                field.json_name = tag.trim_end_matches(",omitempty");
                field.omits_empty = field.json_name != tag;
            } else {
                field.is_embedded = true;
            }
        }
        Some(field)
    }

    pub(super) fn is_present(&self, capabilities: &CapabilityTracker) -> bool {
        self.added_by.is_none_or(|feature| capabilities.is_enabled(feature))
            && self.removed_by.is_none_or(|feature| !capabilities.is_enabled(feature))
    }
}

const SOURCE: &str = include_str!("types.txt");

static DECLARATIONS: LazyLock<HashMap<&str, Declaration>> = LazyLock::new(|| {
    let mut declarations = HashMap::default();
    let mut lines = SOURCE.lines().filter(|line| !line.starts_with('#')).peekable();
    while let Some(header) = lines.next() {
        if let Some((name, underlying_type)) = header.split_once(" = ") {
            declarations.insert(name, Declaration::Named(underlying_type));
        } else {
            let field_lines = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(' ')));
            declarations.insert(header, Declaration::Struct(field_lines.filter_map(StructField::parse).collect()));
        }
    }
    declarations
});

pub(super) fn find_declaration(type_name: &str) -> Option<&'static Declaration> {
    DECLARATIONS.get(type_name)
}

/// Returns `type_name` if the table declares it, or has a field of that type.
pub(crate) fn find_type_name(type_name: &str) -> Option<&'static str> {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| SOURCE.split_whitespace().collect());
    WORDS.get(type_name).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_parses() {
        for line in SOURCE.lines().filter(|line| line.starts_with(' ')) {
            assert!(StructField::parse(line).is_some(), "{line}");
        }
    }
}
