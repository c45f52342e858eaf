//! Resolves a validation error to a field of its document, and to that field's schema.

use std::cell::OnceCell;

use crdmatrix_core::{GroupVersionKind, Release, Value};
use crdmatrix_validator::{Manifest, ServedKind};
use crdmatrix_yaml::{Document, PathSegment, get_at_path};

use crate::transition::{ErrorHistory, VerdictTransition};
use crate::{CostFix, DiagnosticContext, ValidationError, compute_cost_fixes, schemas};

/// The manifests that hints are proposed for, with lazily computed analyses.
pub(crate) struct HintContext<'a> {
    diagnostic_context: &'a DiagnosticContext<'a>,
    pub(super) document: &'a Document,
    manifest: &'a Manifest,
    pub(super) crd: Option<&'a Document>,
    cost_fixes: OnceCell<Vec<CostFix>>,
    error_history: ErrorHistory,
}

/// A validation error resolved to a field of its document.
pub(super) struct ErrorSite<'a> {
    pub(super) context: &'a HintContext<'a>,
    pub(super) error: &'a ValidationError,
    /// The path of the error's field, or of its nearest ancestor.
    pub(super) path: Vec<PathSegment>,
    /// `None` if the field is absent.
    pub(super) value: Option<&'a Value>,
}

impl<'a> HintContext<'a> {
    pub(crate) fn new(
        diagnostic_context: &'a DiagnosticContext,
        (document, manifest): (&'a Document, &'a Manifest),
        crd: Option<&'a Document>,
    ) -> Self {
        Self {
            diagnostic_context,
            document,
            manifest,
            crd,
            cost_fixes: OnceCell::new(),
            error_history: ErrorHistory::default(),
        }
    }

    /// Finds the release that stops reporting `error`. Returns `None` for an edited document, whose notes are unused.
    pub(super) fn find_fixing_release(&self, error: &ValidationError) -> Option<VerdictTransition> {
        std::ptr::eq(self.manifest, self.diagnostic_context.document.1)
            .then(|| self.error_history.find_fixing_release(error, self.diagnostic_context))?
    }

    pub(super) fn get_cost_fixes(&self) -> &[CostFix] {
        self.cost_fixes.get_or_init(|| compute_cost_fixes(self.manifest, self.diagnostic_context.releases, 100.0))
    }
}

impl<'a> ErrorSite<'a> {
    pub(super) fn get_root(&self) -> &'a Value {
        self.context.document.value()
    }

    pub(super) fn get_value(&self, path: &[PathSegment]) -> &'a Value {
        get_at_path(self.get_root(), path).unwrap_or(&Value::Null)
    }

    /// Returns the path of the field's parent map, and the field's key.
    pub(super) fn split_path(&self) -> Option<(&[PathSegment], &str)> {
        match &self.path[..] {
            [parent @ .., PathSegment::Key(key)] if self.value.is_some() => Some((parent, key)),
            _ => None,
        }
    }

    /// For a custom resource, returns the CRD path and the schema of the field at `path`.
    pub(super) fn find_schema(&self, path: &[PathSegment]) -> Option<(Vec<PathSegment>, &'a Value)> {
        schemas::find_field_schema(self.context.crd?.value(), self.get_root(), path)
    }

    /// Returns the document's kind, if it is built in.
    pub(super) fn find_built_in_kind(&self) -> Option<&'static ServedKind> {
        ServedKind::find_newest(GroupVersionKind::from_object(self.get_root()))
    }

    pub(super) fn get_releases(&self) -> &'a [Release] {
        self.context.diagnostic_context.releases
    }

    pub(super) fn is_in_crd(&self) -> bool {
        self.context.diagnostic_context.document.1.is_crd()
    }
}
