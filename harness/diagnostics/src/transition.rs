//! Finds the release at which a verdict changes, and the capabilities that cause the change.

use std::cell::RefCell;

use crdmatrix_core::release::MinorRelease;
use crdmatrix_core::{Capability, Release, Version};
use foldhash::HashSet;

use crate::{DiagnosticContext, ValidationError};

/// The release at which a verdict changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VerdictTransition {
    /// The first version with the new verdict.
    pub version: Version,
    /// The new capabilities of `version` that cause the change. Empty if no single one does.
    pub capabilities: Vec<Capability>,
}

impl DiagnosticContext<'_> {
    /// Finds the first release after `start` with a different outcome, including releases that were not requested.
    pub fn find_transition_after(&self, start: Release) -> Option<VerdictTransition> {
        VerdictTransition::find_after(start, |release| {
            self.validate_manifest(release, self.document.1, None).is_accepted()
        })
    }
}

/// Caches the errors that each release reports for a document, so that each release validates it only once.
#[derive(Default)]
pub(super) struct ErrorHistory(RefCell<Vec<(Release, HashSet<ErrorKey>)>>);

/// An error's field and first message line. Later lines are other CEL issues, which can change independently.
type ErrorKey = (String, String);

impl ErrorHistory {
    /// Finds the first release that no longer reports `error`.
    pub(super) fn find_fixing_release(
        &self,
        error: &ValidationError,
        context: &DiagnosticContext,
    ) -> Option<VerdictTransition> {
        let to_error_key =
            |error: &ValidationError| (error.field.clone(), error.detail.lines().next().unwrap_or("").to_owned());
        let error_key = to_error_key(error);
        let reports_error = |release| {
            let mut cache = self.0.borrow_mut();
            let index = cache.iter().position(|(cached_release, _)| *cached_release == release).unwrap_or_else(|| {
                let errors =
                    ValidationError::extract_all(&context.validate_manifest(release, context.document.1, None));
                cache.push((release, errors.iter().map(to_error_key).collect()));
                cache.len() - 1
            });
            cache[index].1.contains(&error_key)
        };
        VerdictTransition::find_after(
            context.releases.iter().copied().find(|&release| reports_error(release))?,
            reports_error,
        )
    }
}

impl VerdictTransition {
    fn find_after(start: Release, predicate: impl Fn(Release) -> bool) -> Option<Self> {
        let initial_result = predicate(start);
        let releases: Vec<_> = std::iter::once(start).chain(start.iter_upgrades()).collect();
        let (&old_release, &new_release) =
            releases.iter().zip(&releases[1..]).find(|(_, new_release)| predicate(**new_release) != initial_result)?;
        let minor = MinorRelease::find(new_release.version())?;
        let (old, new) = (old_release.track_capabilities(), new_release.track_capabilities());
        let (mut capabilities, mut patch_version) = (Vec::new(), None);
        for &capability in Capability::ALL {
            let is_added = new.has(capability);
            if is_added == old.has(capability)
                || predicate(new_release.with_capability(capability, !is_added)) != initial_result
            {
                continue;
            }
            capabilities.extend(is_added.then_some(capability));
            let patches = capability.spec().find_patches(minor);
            let version = patches.and_then(|patches| if is_added { Some(patches.since) } else { patches.until });
            patch_version = patch_version.max(version.filter(|version| version.patch != Some(0)));
        }
        Some(VerdictTransition { version: patch_version.unwrap_or(new_release.version()), capabilities })
    }
}
