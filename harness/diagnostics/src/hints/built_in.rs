//! Hints for built-in kinds.

use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{GroupVersionKind, Version};
use crdmatrix_validator::go_type::GoType;
use crdmatrix_validator::{ErrorKind, UnservedReason};

use super::{ErrorSite, Hint};
use crate::schemas;

pub(super) fn explain_unserved_kind(site: &ErrorSite) -> Option<Hint> {
    let identity = (site.error.kind == ErrorKind::NotServed).then(|| GroupVersionKind::from_object(site.get_root()))?;
    let reason = site.get_releases().iter().rev().find_map(|&release| UnservedReason::find(identity, release))?;
    // A CRD may add a kind to a built-in group.
    site.context.crd.is_none().then(|| Hint::new_note(reason.to_string()))
}

/// Explains an undeclared field that an earlier or a later release declares.
pub(super) fn explain_field_of_other_releases(site: &ErrorSite) -> Option<Hint> {
    let (parent, key) =
        site.split_path().filter(|_| site.error.kind == ErrorKind::UndeclaredField && !site.is_in_crd())?;
    let fields = schemas::find_go_type(site.find_built_in_kind()?.get_type(), parent)?.fields();
    let ranges: Vec<_> = fields.iter().filter(|field| field.name == key).map(|field| field.minors).collect();
    let since = ranges.iter().map(|range| range.since).min()?;
    let text = match since.filter(|&since| site.get_releases().iter().any(|release| release.version().minor < since)) {
        Some(since) => format!("`{key}` exists from Kubernetes {}", Version::from_minor(since)),
        None => {
            let until = ranges.iter().max_by_key(|range| range.since)?.until?;
            format!("`{key}` was removed in Kubernetes {}", Version::from_minor(until))
        }
    };
    Some(Hint::new_note(text))
}

pub(super) fn explain_common_mistake(site: &ErrorSite) -> Option<Hint> {
    site.find_built_in_kind()?;
    Some(Hint::new_note(match site.error.kind {
        ErrorKind::Undecodable => return suggest_decodable_value(site),
        ErrorKind::Immutable if site.path.first() == Some(&"metadata".into()) => return None,
        ErrorKind::Immutable
            if site.get_root().get_str("kind") == "PersistentVolumeClaim" && site.path == ["spec".into()] =>
        {
            "a cluster lets `resources.requests.storage` grow and `volumeAttributesClassName` change once the claim is \
             bound, but no claim is bound here; any other change requires a new claim"
        }
        ErrorKind::Immutable => {
            "an update cannot change this: keep the earlier value, or delete the object and create it again"
        }
        ErrorKind::SelectorMismatch => {
            "the pod template's `metadata.labels` must satisfy every requirement of `spec.selector`"
        }
        ErrorKind::DuplicateListKey => {
            "server-side apply identifies the items of this list by that key: remove or merge the duplicate"
        }
        _ => return None,
    }))
}

fn suggest_decodable_value(site: &ErrorSite) -> Option<Hint> {
    let (_, go_type) = site.error.find_undecodable_field(site.context.document)?;
    let corrected_quantity = site.value.and_then(|value| correct_quantity(value.as_str()?));
    Some(Hint::new_note(match (go_type, corrected_quantity) {
        (GoType::Quantity, Some(quantity)) => {
            return Some(Hint::new_suggestion(
                format!("write `{quantity}`"),
                [(site.path.clone(), Some(quantity.into()))],
            ));
        }
        (GoType::Quantity, None) => "write a number with an optional suffix, such as `500m`, `2` or `512Mi`",
        (GoType::Bytes, _) if site.get_root().get_str("kind") == "Secret" => {
            "encode the value with base64, or move it to `stringData`"
        }
        (GoType::Bytes, _) => "encode the value with base64",
        (GoType::IntOrString, _) => "write an integer or a string",
        (GoType::Time, _) => "write a time such as `2025-01-31T12:00:00Z`",
        (GoType::MicroTime, _) => "write a time with six fractional digits, such as `2025-01-31T12:00:00.000000Z`",
        _ => return None,
    }))
}

/// Returns the quantity that `text` most likely stands for, such as `512Mi` for `512 MiB`.
fn correct_quantity(text: &str) -> Option<String> {
    let (number, unit) = text.trim().split_at(text.trim().find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let unit = unit.trim().to_uppercase();
    let suffix = match unit.trim_end_matches('B').as_bytes() {
        b"K" => "k".to_owned(),
        // `500 m` is more likely thousandths than megabytes.
        b"M" if text.ends_with('m') => "m".to_owned(),
        [prefix @ (b'M' | b'G' | b'T')] => char::from(*prefix).to_string(),
        [prefix @ (b'K' | b'M' | b'G' | b'T'), b'I'] => format!("{}i", char::from(*prefix)),
        _ => return None,
    };
    Some(format!("{number}{suffix}")).filter(|quantity| Quantity::parse(quantity).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corrects_the_suffix_of_a_quantity() {
        let cases = [
            ("512MB", Some("512M")),
            ("1.5 GiB", Some("1.5Gi")),
            ("64mi", Some("64Mi")),
            ("2K", Some("2k")),
            ("500 m", Some("500m")),
            ("1 core", None),
            ("lots", None),
        ];
        for (text, expected) in cases {
            assert_eq!(correct_quantity(text).as_deref(), expected, "{text}");
        }
    }
}
