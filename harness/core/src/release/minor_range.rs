//! A range of minor versions, in which the recorded type data of built-in kinds is expressed.

/// A half-open range of minor versions. A bound is `None` if it lies outside the release table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MinorRange {
    /// The first minor version in the range.
    pub since: Option<u16>,
    /// The first minor version after the range.
    pub until: Option<u16>,
}

impl MinorRange {
    /// Every supported minor version.
    pub const ALL: Self = Self { since: None, until: None };

    /// Returns true if `minor` is in the range.
    pub fn contains(self, minor: u16) -> bool {
        self.contains_with(|bound| minor >= bound)
    }

    /// Like `contains`, for the version for which `is_at_least` compares with a bound.
    pub(super) fn contains_with(self, is_at_least: impl Fn(u16) -> bool) -> bool {
        self.since.is_none_or(&is_at_least) && !self.until.is_some_and(is_at_least)
    }
}
