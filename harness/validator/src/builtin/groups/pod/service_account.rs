//! The one effect of the ServiceAccount admission plugin that a verdict depends on.

use crdmatrix_core::{ObjectView, Value};

use super::annotations::MIRROR_POD_KEY;
use crate::builtin::ValueEdit;

/// Names the service account `default` in `object` if it is a Pod that projects a token and names no account.
///
/// A cluster's ServiceAccount plugin does so, and the Pod is invalid otherwise. Test servers run without the plugin,
/// because it requires every account to exist, so both they and the validator receive the Pod with this default.
pub fn set_default_service_account(object: &mut Value) {
    let (view, spec) = (ObjectView(object), object.get_field("spec"));
    if view.kind() != "Pod" || view.api_version() != "v1" {
        return;
    }
    let is_unset = |name| spec.get_field(name).is_null() || spec.get_field(name).as_str() == Some("");
    let volumes = spec.get_field("volumes").items().iter();
    let mut sources = volumes.flat_map(|volume| volume.get_field("projected").get_field("sources").items());
    if is_unset("serviceAccountName")
        && is_unset("serviceAccount")
        && view.metadata().get_field("annotations").get(MIRROR_POD_KEY).is_none()
        && sources.any(|source| !source.get_field("serviceAccountToken").is_null())
    {
        object.edit_or_insert("spec", |spec| spec.set_field("serviceAccountName", "default"));
    }
}
