//! Scalar values of a matrix file. They are validated during deserialization, so that errors have a line number.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::str::FromStr;

use globset::{GlobBuilder, GlobMatcher};
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use crate::config::Toolchains;
use crate::config::versions::Versions;

/// Deserializes a version string or a list of them.
pub(super) fn deserialize_versions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Versions, D::Error> {
    deserializer.deserialize_any(VersionsVisitor("versions such as 1.30, 1.29..1.34 or [1.30, 1.34]", PhantomData))
}

pub(super) fn deserialize_optional_versions<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Versions>, D::Error> {
    deserialize_versions(deserializer).map(Some)
}

/// Deserializes a toolchain string or a list of them.
pub(super) fn deserialize_toolchains<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Toolchains, D::Error> {
    deserializer.deserialize_any(VersionsVisitor("Go versions such as 1.25.5 or [1.31=1.24.9]", PhantomData))
}

/// Parses a `T` from its comma-separated syntax or from a list. Holds the description of the expected value.
struct VersionsVisitor<T>(&'static str, PhantomData<T>);

impl<'de, T: FromStr<Err = String>> Visitor<'de> for VersionsVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    /// YAML reads an unquoted `1.30` as the number 1.3.
    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&format!("{:0<4}", number.to_string()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<T, A::Error> {
        let texts = std::iter::from_fn(|| items.next_element::<String>().transpose()).collect::<Result<Vec<_>, _>>()?;
        if texts.is_empty() { Err(Error::custom("the list has no versions")) } else { self.visit_str(&texts.join(",")) }
    }
}

/// Deserializes a string or a list of strings.
pub(super) fn deserialize_string_or_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(serde::Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings; quote a value that looks like a number")]
    enum StringOrList {
        One(String),
        Many(Vec<String>),
    }
    Ok(match StringOrList::deserialize(deserializer)? {
        StringOrList::One(value) => vec![value],
        StringOrList::Many(values) => values,
    })
}

/// A glob in which `*` does not match `/` and `**` does.
#[derive(Debug, Clone)]
pub(super) enum Pattern {
    /// Has no special character.
    Literal(String),
    Glob(GlobMatcher),
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Literal(literal) => literal == text,
            Self::Glob(glob) => glob.is_match(text),
        }
    }

    /// Returns true if the pattern matches a suffix of `path` or of one of its ancestors.
    pub fn matches_path(&self, path: &str) -> bool {
        iter_subpaths(path).any(|subpath| self.matches(subpath))
    }

    pub fn as_literal(&self) -> Option<&str> {
        if let Self::Literal(literal) = self { Some(literal) } else { None }
    }
}

/// Returns each suffix of `path` and of its ancestors.
pub(super) fn iter_subpaths(path: &str) -> impl Iterator<Item = &str> {
    let suffixes = std::iter::once(path).chain(path.match_indices('/').map(|(index, _)| &path[index + 1..]));
    suffixes.flat_map(|suffix| Path::new(suffix).ancestors()).filter_map(Path::to_str)
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let text = text.trim_start_matches("./").trim_start_matches("../").trim_end_matches('/');
        if !text.contains(['*', '?', '[', ']', '{', '}', '\\']) {
            return Ok(Self::Literal(text.to_owned()));
        }
        let glob = GlobBuilder::new(text).literal_separator(true).build().map_err(Error::custom)?;
        Ok(Self::Glob(glob.compile_matcher()))
    }
}
