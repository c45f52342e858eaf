//! Hints for undeclared fields and unserved kinds.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupVersionKind, Value};
use crdmatrix_validator::{ErrorKind, go_type};
use crdmatrix_yaml::PathSegment;

use super::{ErrorSite, Hint};
use crate::edit::join_path;
use crate::findings::object_meta;
use crate::names::{find_closest_name, format_name_list};
use crate::schemas;

pub(super) fn explain_not_served(site: &ErrorSite) -> Option<Hint> {
    if site.error.kind != ErrorKind::NotServed {
        return None;
    }
    let Some(crd) = site.context.crd else {
        return Some(Hint::new_note(
            "no CRD in the input defines this kind: provide one with --crds PATH|SOURCE, approximate it with \
             --catalog datree, or pass --ignore-missing-crds",
        ));
    };
    let served_versions = CrdView(crd.value()).versions().filter(|version| version.is_served());
    let names: Vec<_> = served_versions.map(|version| version.name()).collect();
    let is_served = names.contains(&GroupVersionKind::from_object(site.get_root()).version);
    (!is_served && !names.is_empty()).then(|| Hint::new_note(format!("its CRD serves {}", format_name_list(names))))
}

pub(super) fn explain_removed_version(site: &ErrorSite) -> Option<Hint> {
    let ErrorKind::UnknownVersion(api_version) = &site.error.kind else { return None };
    Some(Hint::new_note(format!(
        "the object's `managedFields` still reference {api_version}: keep that version in the CRD, with `served: false`, \
         until every object has been applied in another version"
    )))
}

/// Returns the field names that the schema declares for the map at `path`.
fn list_declared_fields<'a>(site: &ErrorSite<'a>, path: &[PathSegment]) -> Vec<&'a str> {
    match path {
        _ if site.is_in_crd() => schemas::list_struct_fields(&go_type::CUSTOM_RESOURCE_DEFINITION, path),
        _ if let Some(kind) = site.find_built_in_kind() => schemas::list_struct_fields(kind.get_type(), path),
        [first, rest @ ..] if *first == "metadata".into() => schemas::list_struct_fields(&go_type::OBJECT_META, rest),
        _ => {
            let properties =
                site.find_schema(path).map_or(&[][..], |(_, schema)| schema.get_field("properties").entries());
            properties.iter().map(|(name, _)| name.as_str()).collect()
        }
    }
}

pub(super) fn suggest_for_undeclared_field(site: &ErrorSite) -> Vec<Hint> {
    let Some((parent, key)) = site.split_path().filter(|_| site.error.kind == ErrorKind::UndeclaredField) else {
        return Vec::new();
    };
    let names = list_declared_fields(site, parent);
    let create_move_hint = |text, destination: &[PathSegment], name: &str| {
        Hint::new_suggestion(text, [(site.path.clone(), None), (join_path(destination, &[name]), site.value.cloned())])
    };
    let mut hints = Vec::new();
    let source_key =
        site.context.document.locate_path(&site.path).key.map(|key| &site.context.document.source().text()[key]);
    let is_absent = |name: &str| site.get_value(parent).get(name).is_none();
    if let Some(literal) = source_key.filter(|literal| is_absent(literal) && names.contains(literal)) {
        let changes = [(site.path.clone(), None), (join_path(parent, &[literal]), site.value.cloned())];
        return vec![Hint::new_safe_fix(
            format!("YAML reads the key `{literal}` as `{key}`: write `\"{literal}\"`"),
            changes,
        )];
    }
    if let Some(name) = find_closest_name(key, names.iter().copied().filter(|name| is_absent(name))) {
        hints.push(create_move_hint(format!("replace `{key}` with `{name}`"), parent, name));
    }
    // The field may be indented one level too deep or too shallow.
    let sibling_maps = site
        .get_value(parent)
        .entries()
        .iter()
        .filter(|(name, value)| name != key && value.entries().len() + usize::from(value.is_null()) > 0);
    let grandparent = parent
        .iter()
        .rposition(|segment| matches!(segment, PathSegment::Key(_)))
        .map(|depth| (parent[..depth].to_vec(), "one level up".into()));
    let destinations =
        sibling_maps.map(|(name, _)| (join_path(parent, &[name]), format!("under `{name}`"))).chain(grandparent);
    for (destination, description) in destinations
        .filter(|(destination, _)| {
            site.get_value(destination).get(key).is_none() && list_declared_fields(site, destination).contains(&key)
        })
        .take(1)
    {
        hints.push(create_move_hint(format!("`{key}` belongs {description}"), &destination, key));
    }
    if site.value.is_some_and(Value::is_null) && hints.is_empty() {
        hints.push(Hint::new_safe_fix(format!("remove `{key}`, which has no value"), [(site.path.clone(), None)]));
    }
    if !names.is_empty() {
        let mut names = names;
        names.sort_by_cached_key(|name| strsim::osa_distance(&key[..key.floor_char_boundary(64)], name));
        hints.push(Hint::new_note(format!("declared fields: {}", format_name_list(names))));
    }
    hints
}

pub(super) fn suggest_metadata_field(site: &ErrorSite) -> Option<Hint> {
    let (parent, key) = site.split_path().filter(|_| site.error.kind == ErrorKind::UndeclaredField)?;
    let (path, _) = site.find_schema(parent)?;
    let field_schema = object_meta::get_field_schema(key)?;
    object_meta::is_partial(site.context.crd?.value(), &path).then_some(())?;
    let text = format!(
        "the CRD declares only part of this ObjectMeta: declare `{key}` in `{}`",
        schemas::format_described_field(&path)?
    );
    let hint = Hint::new_suggestion(text, [(join_path(&path, &["properties", key]), Some(field_schema))]);
    Some(hint.with_crd_target().with_marker(object_meta::get_marker(key)))
}
