//! Removes from a converted schema what a release rejects, such as a rule that is over its cost budget.

use crdmatrix_core::{Map, Release, Value};
use crdmatrix_diagnostics::ValidationError;
use crdmatrix_validator::{ApiServer, ErrorKind, Manifest, Mode};
use crdmatrix_yaml::{PathSegment, get_at_path, resolve_field_path};

use super::convert::{VALIDATIONS, create_unconstrained_schema};
use super::crd::CrdNames;

/// A server reports the errors of one validation stage at a time, and only four of the rules that exceed the total.
const MAX_ROUNDS: usize = 64;

/// The number of segments in the path of a version's root schema.
const ROOT_DEPTH: usize = 5;

/// A schema that a release accepts.
#[derive(Debug, Clone)]
pub(super) struct RepairedSchema {
    pub schema: Value,
    /// The number of rules, keywords and subschemas that were removed.
    pub removed_count: usize,
}

/// One change to a schema. Paths are relative to its root.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Removal {
    /// Removes a keyword, a rule, or a field of a rule.
    Value(Vec<PathSegment>),
    /// Makes a node accept any value.
    Constraints(Vec<PathSegment>),
    AllRules,
}

/// Returns a schema for each of `releases`, or the error that no removal resolves.
pub(super) fn repair_schema(schema: Value, releases: &[Release]) -> Result<Vec<RepairedSchema>, String> {
    // Releases that need the same removals share a manifest, and therefore their validation work.
    let mut manifests: Vec<(Vec<Vec<Removal>>, Value, Manifest)> = Vec::new();
    let mut repair_for_release = |release: Release| {
        let (mut schema, mut history) = (schema.clone(), Vec::<Vec<Removal>>::new());
        loop {
            let index = manifests.iter().position(|(other, ..)| *other == history).unwrap_or_else(|| {
                let crd = CrdNames::new("example.com", "Probe", |_| false).build_crd(&[("v1", &schema)], true);
                manifests.push((history.clone(), schema.clone(), Manifest::new(crd)));
                manifests.len() - 1
            });
            let (_, shared_schema, manifest) = &manifests[index];
            let verdict = ApiServer::new(release).send(manifest, Mode::Create);
            if verdict.is_accepted() {
                return Ok(RepairedSchema { schema: shared_schema.clone(), removed_count: history.concat().len() });
            }
            let errors = ValidationError::extract_all(&verdict);
            let removals = plan_removals(manifest.object(), &schema, &errors);
            if removals.is_empty() || history.len() == MAX_ROUNDS {
                return Err(errors
                    .first()
                    .map_or(verdict.message, |error| format!("{}: {}", error.field, error.detail)));
            }
            removals.iter().for_each(|removal| removal.apply(&mut schema));
            history.push(removals);
        }
    };
    releases.iter().map(|&release| repair_for_release(release)).collect()
}

/// Returns the removals for `errors` in `crd`, in an order in which none changes the path of a later one.
fn plan_removals(crd: &Value, schema: &Value, errors: &[ValidationError]) -> Vec<Removal> {
    let find_for_error = |error: &ValidationError| {
        let (path, is_exact) = resolve_field_path(crd, &error.field);
        find_removal(schema, path.get(ROOT_DEPTH..)?, is_exact)
    };
    let collect_removals = |is_selected: fn(&ErrorKind) -> bool| -> Vec<_> {
        errors.iter().filter(|error| is_selected(&error.kind)).filter_map(find_for_error).collect()
    };
    let mut removals =
        collect_removals(|kind| !matches!(kind, ErrorKind::SchemaOverBudget | ErrorKind::SchemaCostContributor));
    // The total may be within the budget once the other rules are gone, so its contributors go last.
    if removals.is_empty() {
        removals = collect_removals(|kind| *kind == ErrorKind::SchemaCostContributor);
    }
    if removals.is_empty() && errors.iter().any(|error| error.kind == ErrorKind::SchemaOverBudget) {
        removals.push(Removal::AllRules);
    }
    removals.sort_by(|a, b| b.get_path().cmp(a.get_path()));
    removals.dedup();
    removals
}

/// Returns the smallest removal for an error at `path`, or at a field that `path` lacks if `is_exact` is false.
fn find_removal(root: &Value, path: &[PathSegment], is_exact: bool) -> Option<Removal> {
    let (mut node_lengths, mut length) = (Vec::new(), 0);
    loop {
        length += match &path[length..] {
            [PathSegment::Key(keyword), _, ..] if keyword == "properties" => 2,
            [PathSegment::Key(keyword), _, ..] if keyword == "items" || keyword == "additionalProperties" => 1,
            _ => break,
        };
        node_lengths.push(length);
    }
    let keyword_length = match &path[length..] {
        [PathSegment::Key(keyword), _, PathSegment::Key(field)] if keyword == VALIDATIONS && is_exact => {
            if field == "rule" || field == "optionalOldSelf" { 2 } else { 3 }
        }
        [PathSegment::Key(keyword), _, ..] if keyword == VALIDATIONS => 2,
        [PathSegment::Key(keyword), ..] if !matches!(keyword.as_str(), "type" | "properties" | "items") => 1,
        _ => {
            // If a node has no constraints, its parent requires some.
            let unconstrained = create_unconstrained_schema();
            let mut node_paths = node_lengths.into_iter().rev().map(|length| &path[..length]);
            let node_path = node_paths.find(|node_path| get_at_path(root, node_path) != Some(&unconstrained))?;
            return Some(Removal::Constraints(node_path.to_vec()));
        }
    };
    Some(Removal::Value(path[..length + keyword_length].to_vec()))
}

impl Removal {
    fn get_path(&self) -> &[PathSegment] {
        match self {
            Self::Value(path) | Self::Constraints(path) => path,
            Self::AllRules => &[],
        }
    }

    fn apply(&self, root: &mut Value) {
        match self {
            Self::AllRules => remove_all_rules(root),
            Self::Constraints(path) => {
                make_optional_if_defaulted(root, path);
                get_at_path_mut(root, path).into_iter().for_each(|node| *node = create_unconstrained_schema());
            }
            Self::Value(path) => {
                let Some((last, parent_path)) = path.split_last() else { return };
                if *last == "default".into() {
                    make_optional_if_defaulted(root, parent_path);
                }
                match (get_at_path_mut(root, parent_path), last) {
                    (Some(Value::Map(fields)), PathSegment::Key(key)) => _ = fields.remove(key),
                    (Some(Value::List(items)), &PathSegment::Index(index)) if index < items.len() => {
                        items.remove(index);
                    }
                    _ => {}
                }
            }
        }
    }
}

/// A resource may omit a required field that has a default, so the requirement goes with the default.
fn make_optional_if_defaulted(root: &mut Value, node_path: &[PathSegment]) {
    if let [object_path @ .., PathSegment::Key(keyword), PathSegment::Key(name)] = node_path
        && keyword == "properties"
        && get_at_path(root, node_path).is_some_and(|node| node.get("default").is_some())
        && let Some(Value::List(required)) = get_at_path_mut(root, &[object_path, &["required".into()]].concat())
    {
        required.retain(|other| other.as_str() != Some(name.as_str()));
    }
}

fn get_at_path_mut<'a>(root: &'a mut Value, path: &[PathSegment]) -> Option<&'a mut Value> {
    path.iter().try_fold(root, |value, segment| match (value, segment) {
        (Value::Map(fields), PathSegment::Key(key)) => fields.get_mut(key),
        (Value::List(items), PathSegment::Index(index)) => items.make_mut().get_mut(*index),
        _ => None,
    })
}

fn remove_all_rules(schema: &mut Value) {
    let Some(node) = schema.as_map_mut() else { return };
    node.remove(VALIDATIONS);
    for keyword in ["items", "additionalProperties"] {
        node.get_mut(keyword).into_iter().for_each(remove_all_rules);
    }
    if let Some(properties) = node.get_mut("properties") {
        let mut entries = properties.entries().to_vec();
        entries.iter_mut().for_each(|(_, property)| remove_all_rules(property));
        *properties = Map::from_iter(entries).into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the repaired schema of `spec` on each of `versions`.
    fn repair_spec<const N: usize>(spec: &str, versions: [&str; N]) -> Vec<Value> {
        let schema = parse_yaml(&format!("{{type: object, properties: {{spec: {spec}}}}}"));
        let repaired = repair_schema(schema, &versions.map(|version| version.parse().unwrap())).unwrap();
        repaired.iter().map(|repaired| repaired.schema.get_field("properties").get_field("spec").clone()).collect()
    }

    fn parse_yaml(text: &str) -> Value {
        serde_yaml::from_str(text).unwrap()
    }

    #[test]
    fn removes_a_rule_only_on_the_releases_that_reject_it() {
        let format_spec = |rules: &str| format!("{{type: string, maxLength: 9, x-kubernetes-validations: [{rules}]}}");
        let spec = format_spec("{rule: isIP(self)}, {rule: size(self) > 1}, {rule: isCIDR(self)}");
        let expected = [format_spec("{rule: size(self) > 1}"), spec.clone()].map(|text| parse_yaml(&text));
        assert_eq!(repair_spec(&spec, ["1.29", "1.34"]), expected);
    }

    #[test]
    fn removes_only_the_invalid_part() {
        for (spec, expected) in [
            ("{type: string, maxLength: 3, pattern: '(?=a)'}", "{type: string, maxLength: 3}"),
            (
                "{type: object, required: [a, b], properties: {a: {type: string, default: 1}}}",
                "{type: object, required: [b], properties: {a: {type: string}}}",
            ),
            (
                "{type: string, x-kubernetes-validations: [{rule: 'true', messageExpression: '1'}]}",
                "{type: string, x-kubernetes-validations: [{rule: 'true'}]}",
            ),
            (
                "{type: array, items: {type: string}, x-kubernetes-validations: [{rule: 'self.all(a, a in self)'}]}",
                "{type: array, items: {type: string}, x-kubernetes-validations: []}",
            ),
        ] {
            assert_eq!(repair_spec(spec, ["1.34"]), [parse_yaml(expected)], "{spec}");
        }
    }
}
