//! Hints for CRD errors, mostly constructs that generic JSON Schema generators emit.

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{Map, Value};
use crdmatrix_validator::ErrorKind;
use crdmatrix_yaml::{PathSegment, get_at_path};

use super::{ErrorSite, Hint};
use crate::edit::{create_map, join_path, set_at_path};
use crate::keywords::VALIDATIONS;

pub(super) fn suggest_crd_name(site: &ErrorSite) -> Option<Hint> {
    let crd = CrdView(site.get_root());
    let (plural, group) = (crd.plural(), crd.group());
    let is_applicable = site.error.kind == ErrorKind::CrdNameMismatch && !plural.is_empty() && !group.is_empty();
    let name = format!("{plural}.{group}");
    is_applicable
        .then(|| Hint::new_suggestion(format!("set the name to `{name}`"), [(site.path.clone(), Some(name.into()))]))
}

pub(super) fn suggest_hoisting_rules(site: &ErrorSite) -> Option<Hint> {
    site.split_path().filter(|(_, key)| *key == VALIDATIONS && site.error.kind == ErrorKind::NotStructural)?;
    let is_all_of =
        |pair: &[PathSegment]| matches!(pair, [PathSegment::Key(key), PathSegment::Index(_)] if key == "allOf");
    let Some(depth) = site.path.windows(2).position(is_all_of) else {
        return Some(Hint::new_note(
            "rules are not allowed in `anyOf`, `oneOf` or `not`: express the condition in one rule on the field",
        ));
    };
    let node_path = &site.path[..depth];
    let mut hoisted = site.get_value(node_path).clone();
    let remainder = hoist_rules(&create_map([("allOf", hoisted.get_field("allOf").clone())]), &[], &mut hoisted);
    set_at_path(&mut hoisted, &["allOf".into()], remainder.get("allOf").cloned());
    let text = format!("move the rules out of `allOf`, into the `{VALIDATIONS}` of the field itself");
    let marker = "one +kubebuilder:validation:XValidation for each rule, all on the type or all on the field";
    Some(Hint::new_safe_fix(text, [(node_path.to_vec(), Some(hoisted))]).with_marker(marker))
}

/// Moves the rules in `branch` to the same `path` in `node`, and returns the rest of `branch`.
fn hoist_rules(branch: &Value, path: &[PathSegment], node: &mut Value) -> Value {
    let is_empty =
        |value: &Value| value.as_map().is_some_and(Map::is_empty) || value.as_list().is_some_and(<[Value]>::is_empty);
    let hoist_from_child =
        |keys: &[&str], branch: &Value, node: &mut Value| hoist_rules(branch, &join_path(path, keys), node);
    let mut remainder = Map::new();
    for (keyword, value) in branch.entries() {
        let rest = match keyword.as_str() {
            "allOf" => value
                .items()
                .iter()
                .map(|child| hoist_from_child(&[], child, node))
                .filter(|child| !is_empty(child))
                .collect::<Vec<_>>()
                .into(),
            "items" => hoist_from_child(&["items"], value, node),
            "properties" => {
                let rest = value
                    .entries()
                    .iter()
                    .map(|(name, property)| (name.clone(), hoist_from_child(&["properties", name], property, node)));
                rest.filter(|(_, property)| !is_empty(property)).collect::<Map>().into()
            }
            _ => {
                remainder.insert(keyword.clone(), value.clone());
                continue;
            }
        };
        if !is_empty(&rest) {
            remainder.insert(keyword.clone(), rest);
        }
    }
    if let Some(target) = get_at_path(node, path)
        && let Some(moved_rules) = remainder.remove(VALIDATIONS)
    {
        let mut rules = target.get_field(VALIDATIONS).items().to_vec();
        moved_rules.items().iter().for_each(|rule| append_rule(&mut rules, rule.clone()));
        set_at_path(node, &join_path(path, &[VALIDATIONS]), Some(rules.into()));
    }
    remainder.into()
}

/// Appends `rule` unless `rules` has an equal one. The list is keyed by expression, so a rule that repeats one with
/// another message, reason or field path is put in parentheses.
fn append_rule(rules: &mut Vec<Value>, mut rule: Value) {
    while !rules.contains(&rule) {
        if rules.iter().all(|existing| existing.get_str("rule") != rule.get_str("rule")) || rule.as_map().is_none() {
            return rules.push(rule);
        }
        let expression = format!("({})", rule.get_str("rule"));
        set_at_path(&mut rule, &["rule".into()], Some(expression.into()));
    }
}
