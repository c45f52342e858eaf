//! Hints that replace JSON Schema's type `null` with `nullable: true`.
//!
//! For a null value, the server checks only `nullable` and the `enum` of the field's own schema, and null matches no
//! `enum`, not even one that lists it. An `enum` of a nullable field must therefore be inside `anyOf` or `allOf`.

use crdmatrix_core::{Map, Value};
use crdmatrix_yaml::PathSegment;

use super::{ErrorSite, Hint};
use crate::edit::{Change, create_map, join_path};
use crate::keywords::PRESERVE_UNKNOWN_FIELDS;
use crate::schemas::{self};

pub(super) fn suggest_nullable(site: &ErrorSite) -> Option<Hint> {
    let (node_path, _) = site.split_path().filter(|(_, key)| *key == "type" && schemas::is_in_schema(&site.path))?;
    let hint = match (site.value?, node_path) {
        (Value::List(types), _) => suggest_single_type(site, node_path, types)?,
        (other, _) if !is_null_type(other) => return None,
        (_, [parent_path @ .., PathSegment::Key(union), PathSegment::Index(_)])
            if union == "anyOf" || union == "oneOf" =>
        {
            suggest_removing_null_branch(site, parent_path, union)?
        }
        _ => {
            let text = format!(
                "type `null` is unsupported: set `nullable: true`, with another type or `{PRESERVE_UNKNOWN_FIELDS}: true`"
            );
            let mut changes = make_nullable(site, node_path);
            changes.push((site.path.clone(), None));
            changes.push((join_path(node_path, &[PRESERVE_UNKNOWN_FIELDS]), Some(true.into())));
            Hint::new_suggestion(text, changes)
        }
    };
    Some(hint.with_marker("+nullable"))
}

fn is_null_type(value: &Value) -> bool {
    value.as_str() == Some("null")
}

/// Returns the changes after which the schema at `path` accepts null, unless its `enum` excludes null.
fn make_nullable(site: &ErrorSite, path: &[PathSegment]) -> Vec<Change> {
    let mut changes = vec![(join_path(path, &["nullable"]), Some(true.into()))];
    let schema = site.get_value(path);
    let enum_values = schema.get_field("enum").items();
    if enum_values.contains(&Value::Null) {
        let mut branches = schema.get_field("allOf").items().to_vec();
        branches.push(create_map([("enum", schema.get_field("enum").clone())]));
        changes.push((join_path(path, &["enum"]), None));
        changes.push((join_path(path, &["allOf"]), Some(branches.into())));
    }
    changes
}

fn suggest_single_type(site: &ErrorSite, path: &[PathSegment], types: &[Value]) -> Option<Hint> {
    let [type_name] = types.iter().filter(|value| !is_null_type(value)).collect::<Vec<_>>()[..] else { return None };
    types.iter().find(|value| is_null_type(value))?;
    let text = format!("a schema must have a single type: use `type: {}` and `nullable: true`", type_name.as_str()?);
    let mut changes = make_nullable(site, path);
    changes.push((site.path.clone(), Some(type_name.clone())));
    Some(Hint::new_safe_fix(text, changes))
}

/// `union` is `anyOf` or `oneOf`, in the schema at `path`.
fn suggest_removing_null_branch(site: &ErrorSite, path: &[PathSegment], union: &str) -> Option<Hint> {
    let schema = site.get_value(path);
    let (null_branches, mut branches): (Vec<_>, Vec<_>) =
        schema.get_field(union).items().iter().cloned().partition(|branch| is_null_type(branch.get_field("type")));
    let mut is_lossless = !branches.is_empty() && null_branches.iter().all(|branch| branch.entries().len() == 1);
    let mut changes = make_nullable(site, path);
    let mut text =
        format!("type `null` is unsupported: remove it from `{union}` and set `nullable: true` next to the other type");
    if let [branch] = &branches[..] {
        // Only one branch remains, so its keywords move to the schema itself, where a structural schema needs them.
        let mut remainder = Map::new();
        for (keyword, value) in branch.entries() {
            match schema.get(keyword) {
                _ if keyword == "enum" || keyword == union => remainder.insert(keyword.clone(), value.clone()),
                None => changes.push((join_path(path, &[keyword]), Some(value.clone()))),
                Some(existing) if existing == value => {}
                Some(_) if keyword == "description" => is_lossless = false,
                Some(_) => return None,
            }
        }
        if remainder.contains_key("enum") {
            text += &format!("; keep `enum` inside `{union}`, or it rejects null");
        }
        branches = if remainder.is_empty() { Vec::new() } else { vec![remainder.into()] };
    }
    changes.push((join_path(path, &[union]), (!branches.is_empty()).then(|| branches.into())));
    // Of two changes to one keyword, the second would overwrite the first.
    let has_distinct_paths = changes.iter().enumerate().all(|(index, (changed_path, _))| {
        changes[..index].iter().all(|(earlier_path, _)| earlier_path != changed_path)
    });
    Some(if is_lossless && has_distinct_paths {
        Hint::new_safe_fix(text, changes)
    } else {
        Hint::new_suggestion(text, changes)
    })
}
