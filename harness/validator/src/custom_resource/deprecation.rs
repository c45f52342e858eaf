//! The warning for a request to a deprecated version.

use crdmatrix_core::crd::get_version_priority;

use crate::crd::{Crd, CrdVersion};

pub(super) fn get_deprecation_warning(crd: &Crd, version: &CrdVersion) -> Option<String> {
    if !version.has_flag("deprecated") {
        return None;
    }
    if let Some(custom_warning) = version.source.get_field("deprecationWarning").as_str() {
        return Some(custom_warning.to_owned());
    }
    let supported_versions =
        crd.versions.iter().filter(|other| other.has_flag("served") && !other.has_flag("deprecated"));
    let replacement = supported_versions
        .max_by_key(|other| get_version_priority(other.name()))
        .filter(|other| get_version_priority(other.name()) > get_version_priority(version.name()));
    let suggestion =
        replacement.map(|replacement| format!("; use {} {}", replacement.api_version, crd.kind)).unwrap_or_default();
    Some(format!("{} {} is deprecated{suggestion}", version.api_version, crd.kind))
}
