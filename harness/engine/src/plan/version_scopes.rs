//! Restricts the documents of a plan to the versions that they were rendered for.

use std::borrow::Cow;
use std::ops::Range;

use crdmatrix_core::Version;

use super::Plan;
use crate::DocumentIndex;
use crate::config::versions::get_sort_key;

/// The ranges of documents that exist only on some versions. No request group crosses the boundary of a range.
#[derive(Debug, Clone, Default)]
pub struct VersionScopes {
    requested_versions: Vec<Version>,
    /// In ascending order.
    scopes: Vec<(Range<DocumentIndex>, Vec<Version>)>,
}

impl VersionScopes {
    /// Creates scopes in which every document exists on all of `requested_versions`.
    pub fn new(requested_versions: Vec<Version>) -> Self {
        Self { requested_versions, scopes: Vec::new() }
    }

    /// Restricts `documents`, which follow all that were restricted earlier, to `versions`.
    pub fn restrict(&mut self, documents: Range<DocumentIndex>, versions: Vec<Version>) {
        self.scopes.push((documents, versions));
    }

    /// Returns true if every document exists on every version.
    pub fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    /// Returns true if the document at `index` exists on `version`, or if that minor version was not requested.
    pub fn includes(&self, index: DocumentIndex, version: Version) -> bool {
        let position = self.scopes.partition_point(|(documents, _)| documents.end <= index);
        let Some((_, versions)) = self.scopes.get(position).filter(|(documents, _)| documents.contains(&index)) else {
            return true;
        };
        self.find_requested_version(version).is_none_or(|requested| versions.contains(&requested))
    }

    /// Returns true if `a` and `b` have the same documents.
    pub fn has_same_documents(&self, a: Version, b: Version) -> bool {
        let [a, b] = [a, b].map(|version| self.find_requested_version(version));
        let contains =
            |versions: &[Version], version: Option<_>| version.is_none_or(|version| versions.contains(&version));
        self.scopes.iter().all(|(_, versions)| contains(versions, a) == contains(versions, b))
    }

    /// Returns the requested version that a server of `version` stands for: 1.30.3 may run for `1.30` or `1.30.2`.
    fn find_requested_version(&self, version: Version) -> Option<Version> {
        let same_minor = self.requested_versions.iter().copied().filter(|requested| requested.minor == version.minor);
        same_minor.min_by_key(|&requested| {
            (
                requested != version,
                requested.patch.is_some(),
                get_sort_key(requested).1.abs_diff(get_sort_key(version).1),
            )
        })
    }
}

impl Plan {
    /// Returns the plan without the requests for documents that do not exist on `version`. Indices are unchanged.
    pub fn select_version(&self, version: Version) -> Cow<'_, Self> {
        if self.version_scopes.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut plan = self.clone();
        let scopes = std::mem::take(&mut plan.version_scopes);
        plan.groups.retain(|group| {
            let mut requests = group.setup_requests.iter().chain(group.object_sequences.iter().flatten());
            requests.next().is_some_and(|&index| scopes.includes(index, version))
        });
        for (index, document) in plan.documents.iter_mut().enumerate() {
            if !scopes.includes(DocumentIndex(index), version) {
                document.skip_reason = Some(String::new());
            }
        }
        Cow::Owned(plan)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_server_version_to_requested_version() {
        let parse = |text: &str| text.parse::<Version>().unwrap();
        let mut scopes = VersionScopes::new(["1.30.1", "1.30", "1.31.2"].map(parse).into());
        scopes.restrict(DocumentIndex(1)..DocumentIndex(2), vec![parse("1.30"), parse("1.31.2")]);
        for (version, expected) in [("1.30.1", false), ("1.30.3", true), ("1.31.4", true)] {
            assert_eq!(scopes.includes(DocumentIndex(1), parse(version)), expected, "{version}");
            assert!([0, 2].iter().all(|&index| scopes.includes(DocumentIndex(index), parse(version))));
        }
    }
}
