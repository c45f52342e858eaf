//! Semantic versions and their precedence.

use std::cmp::Ordering;
use std::fmt;

#[derive(Debug)]
pub struct Semver {
    pub text: String,
    pub numbers: [u64; 3],
    pub prerelease: Vec<PrereleaseIdentifier>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PrereleaseIdentifier {
    Numeric(u64),
    Alphanumeric(String),
}

impl Semver {
    pub fn compare(&self, other: &Self) -> Ordering {
        let sort_key = |version: &Self| (version.numbers, version.prerelease.is_empty());
        sort_key(self).cmp(&sort_key(other)).then_with(|| self.prerelease.cmp(&other.prerelease))
    }
}

impl fmt::Display for Semver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
