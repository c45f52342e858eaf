//! The forms of error that admission plugins share.

use crdmatrix_core::go::strconv;
use crdmatrix_core::{ObjectView, Value};
use foldhash::HashSet;

use crate::rest::RequestContext;
use crate::{Rejection, Verdict};

/// The message of `admission.NewForbidden`.
pub(super) fn format_forbidden(object: &Value, request: &RequestContext, reason: &str) -> String {
    let object = ObjectView(object);
    let names = [object.name(), object.metadata().get_str("generateName")];
    let name = names.into_iter().find(|name| !name.is_empty()).unwrap_or("Unknown");
    format!("{} {} is forbidden: {reason}", request.resource, strconv::quote(name))
}

/// `admission.NewForbidden`.
pub(super) fn build_forbidden(object: &Value, request: &RequestContext, reason: &str) -> Rejection {
    Verdict::rejected(403, format_forbidden(object, request, reason)).into()
}

/// The message of `utilerrors.NewAggregate`, which is `None` without `messages`.
pub(super) fn aggregate_messages(mut messages: Vec<String>) -> Option<String> {
    let mut seen = HashSet::default();
    messages.retain(|message| seen.insert(message.clone()));
    if messages.len() > 1 { Some(format!("[{}]", messages.join(", "))) } else { messages.pop() }
}
