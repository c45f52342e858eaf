//! Maps between a CRD's schemas and the resource fields that they describe.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{GroupVersionKind, Value};
use crdmatrix_validator::go_type::{self, GoType};
use crdmatrix_yaml::PathSegment;

use crate::edit::join_path;

/// The number of segments in the path of a version's root schema.
pub(super) const ROOT_DEPTH: usize = 5;

pub(super) fn is_set(schema: &Value, keyword: &str) -> bool {
    schema.get_field(keyword).as_bool() == Some(true)
}

pub(super) fn is_required(schema: &Value, property: &str) -> bool {
    schema.get_field("required").items().iter().any(|name| name.as_str() == Some(property))
}

pub(super) fn build_root_path(version_index: usize) -> Vec<PathSegment> {
    join_path(&["spec".into(), "versions".into(), PathSegment::Index(version_index)], &["schema", "openAPIV3Schema"])
}

pub(super) fn is_in_schema(path: &[PathSegment]) -> bool {
    matches!(path, [_, _, PathSegment::Index(version_index), ..] if path.starts_with(&build_root_path(*version_index)))
}

/// Returns the schemas of a node's properties, items and map values, each with its keyword and property name.
pub(super) fn iter_children(schema: &Value) -> impl Iterator<Item = (&'static str, Option<&str>, &Value)> {
    let properties =
        schema.get_field("properties").entries().iter().map(|(name, child)| ("properties", Some(name.as_str()), child));
    let others =
        ["items", "additionalProperties"].into_iter().map(|keyword| (keyword, None, schema.get_field(keyword)));
    properties.chain(others.filter(|(.., child)| child.as_map().is_some()))
}

/// Visits `schema` and its descendants. Skips a node's children if `visit` returns false.
pub(super) fn walk_schema<'a>(
    schema: &'a Value,
    path: &mut Vec<PathSegment>,
    visit: &mut impl FnMut(&[PathSegment], &'a Value) -> bool,
) {
    if visit(path, schema) {
        let depth = path.len();
        for (keyword, name, child) in iter_children(schema) {
            path.extend(std::iter::once(keyword).chain(name).map(PathSegment::from));
            walk_schema(child, path, visit);
            path.truncate(depth);
        }
    }
}

/// Returns the resource field described by the schema that contains `path`, such as `.spec.ports[*].name`.
pub fn format_described_field(path: &[PathSegment]) -> Option<String> {
    let mut rest = path.get(ROOT_DEPTH..).filter(|_| is_in_schema(path))?;
    let mut field = String::new();
    loop {
        rest = match rest {
            [PathSegment::Key(keyword), PathSegment::Key(name), rest @ ..] if keyword == "properties" => {
                field.extend([".", name]);
                rest
            }
            [PathSegment::Key(keyword), rest @ ..] if keyword == "items" || keyword == "additionalProperties" => {
                field.push_str("[*]");
                rest
            }
            _ => return Some(if field.is_empty() { ".".into() } else { field }),
        };
    }
}

/// Returns the path in `crd` and the schema of the field at `path` in `resource`.
pub(super) fn find_field_schema<'a>(
    crd: &'a Value,
    resource: &Value,
    path: &[PathSegment],
) -> Option<(Vec<PathSegment>, &'a Value)> {
    let version_name = GroupVersionKind::from_object(resource).version;
    let (version_index, version) =
        CrdView(crd).versions().enumerate().find(|(_, version)| version.name() == version_name)?;
    path.iter().try_fold((build_root_path(version_index), version.schema()), |(mut schema_path, schema), segment| {
        let keys: &[&str] = match segment {
            PathSegment::Key(key) if schema.get_field("properties").get(key).is_some() => &["properties", key],
            PathSegment::Key(_) => &["additionalProperties"],
            PathSegment::Index(_) => &["items"],
        };
        schema_path.extend(keys.iter().map(|&key| PathSegment::from(key)));
        Some((schema_path, keys.iter().try_fold(schema, |schema, key| schema.get(key))?))
    })
}

/// Returns the type at `path` within `go_type`.
pub(super) fn find_go_type(go_type: &'static GoType, path: &[PathSegment]) -> Option<&'static GoType> {
    match (go_type, path) {
        (GoType::SchemaOrSchemas | GoType::SchemaOrBool, _) => find_go_type(&go_type::SCHEMA, path),
        (_, []) => Some(go_type),
        (GoType::Struct(_), [PathSegment::Key(key), rest @ ..]) => find_go_type(go_type.find_field(key)?.go_type, rest),
        (_, [_, rest @ ..]) => find_go_type(go_type.get_element_type()?, rest),
    }
}

/// Returns the field names of the Go struct at `path` within `go_type`, in the newest release.
pub(super) fn list_struct_fields(go_type: &'static GoType, path: &[PathSegment]) -> Vec<&'static str> {
    let fields = find_go_type(go_type, path).map_or(&[][..], GoType::fields);
    fields.iter().filter(|field| field.minors.until.is_none()).map(|field| field.name).collect()
}
