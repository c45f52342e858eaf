//! Severity levels of findings: allowed (hidden), warning, or denied (fails the command).

use crdmatrix_diagnostics::FindingKind;

const ALL: &str = "all";

/// The finding names passed to `--allow` and `--deny`.
#[derive(Debug, Clone, Default)]
pub struct FindingLevels {
    /// The findings that are not reported, or `all`.
    pub allow: Vec<String>,
    /// The findings that fail the command, or `all`.
    pub deny: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FindingLevel {
    Allow,
    Warn,
    Deny,
}

impl FindingLevels {
    /// Returns the name of each finding, and `all`.
    pub fn list_valid_names() -> impl Iterator<Item = &'static str> {
        FindingKind::ALL.iter().map(|kind| kind.name()).chain([ALL])
    }

    /// Returns the first name in `allow` or `deny` that is not a valid finding name.
    pub fn find_unknown_name(&self) -> Option<&String> {
        self.allow.iter().chain(&self.deny).find(|name| Self::list_valid_names().all(|valid_name| valid_name != *name))
    }

    /// Returns these levels, using `fallback` for the findings that they do not configure.
    pub fn with_fallback(&self, fallback: &Self) -> Self {
        let list_names_at_level = |level| {
            let kinds = FindingKind::ALL.iter().filter(|&&kind| {
                self.get_configured_level(kind).or(fallback.get_configured_level(kind)) == Some(level)
            });
            kinds.map(|kind| kind.name().to_owned()).collect()
        };
        Self { allow: list_names_at_level(FindingLevel::Allow), deny: list_names_at_level(FindingLevel::Deny) }
    }

    pub(crate) fn get_level(&self, kind: FindingKind) -> FindingLevel {
        self.get_configured_level(kind).unwrap_or(if kind.is_denied_by_default() {
            FindingLevel::Deny
        } else {
            FindingLevel::Warn
        })
    }

    /// Returns the configured level of `kind`. A specific name overrides `all`, and `deny` overrides `allow`.
    fn get_configured_level(&self, kind: FindingKind) -> Option<FindingLevel> {
        let lists = [(&self.deny, FindingLevel::Deny), (&self.allow, FindingLevel::Allow)];
        let find_level = |name: &str| {
            lists.iter().find(|(list, _)| list.iter().any(|listed_name| listed_name == name)).map(|entry| entry.1)
        };
        find_level(kind.name()).or_else(|| find_level(ALL))
    }
}
