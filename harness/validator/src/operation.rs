//! The kinds of request that send a manifest.

use crdmatrix_core::{ObjectView, Value};

use crate::{ApiServer, Manifest, Mode, Verdict};

/// The annotation that makes a document of a recorded case a status update, if its value is `status`.
const SUBRESOURCE_ANNOTATION: &str = "crdmatrix/subresource";

/// How one document is sent. Live executors support an explicit operation only for custom resources.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    /// A request to the main resource.
    Write(Mode),
    /// A PUT to the status subresource.
    UpdateStatus,
}

impl Operation {
    /// Returns the operation that `object` has in a recorded case, if it differs from the case's mode.
    pub fn from_annotation(object: &Value) -> Option<Self> {
        let annotations = ObjectView(object).metadata().get_field("annotations");
        (annotations.get_str(SUBRESOURCE_ANNOTATION) == "status").then_some(Self::UpdateStatus)
    }

    /// Sends `manifest` to an offline server.
    pub fn send_manifest(self, server: &mut ApiServer, manifest: &Manifest) -> Verdict {
        match self {
            Self::Write(mode) => server.send(manifest, mode),
            Self::UpdateStatus => server.send_status(manifest),
        }
    }
}
