//! Replaces a JSON Schema's references to its own definitions, which a CRD cannot have.

use crdmatrix_core::{Map, Value};

const DEFINITION_KEYWORDS: [&str; 2] = ["definitions", "$defs"];

/// Definitions that each use the next one twice would otherwise expand exponentially.
const MAX_VISITED_VALUES: usize = 200_000;
const MAX_NESTED_REFERENCES: usize = 16;

struct Inliner<'a> {
    root: &'a Value,
    /// The references that are being replaced, outermost first.
    open_references: Vec<&'a str>,
    visited_count: usize,
}

/// Returns `root` with each `$ref` replaced by its target. One that is recursive, external or past a limit remains.
pub(super) fn inline_references(mut root: Value) -> Value {
    let original = root.clone();
    let Some(fields) = root.as_map_mut() else { return root };
    if DEFINITION_KEYWORDS.map(|keyword| fields.remove(keyword)).iter().all(Option::is_none) {
        return root;
    }
    Inliner { root: &original, open_references: Vec::new(), visited_count: 0 }.inline_value(&root)
}

impl<'a> Inliner<'a> {
    fn inline_value(&mut self, value: &'a Value) -> Value {
        self.visited_count += 1;
        let reference = value.get_str("$ref");
        if let Some(target) = self.find_target(reference) {
            self.open_references.push(reference);
            let inlined = self.inline_value(target);
            self.open_references.pop();
            return inlined;
        }
        match value {
            Value::List(items) => items.iter().map(|item| self.inline_value(item)).collect::<Vec<_>>().into(),
            Value::Map(fields) => fields
                .entries()
                .iter()
                .map(|(key, field)| (key.clone(), self.inline_value(field)))
                .collect::<Map>()
                .into(),
            scalar => scalar.clone(),
        }
    }

    fn find_target(&self, reference: &str) -> Option<&'a Value> {
        let is_allowed = self.visited_count < MAX_VISITED_VALUES
            && self.open_references.len() < MAX_NESTED_REFERENCES
            && !self.open_references.contains(&reference);
        let pointer = reference.strip_prefix("#/").filter(|_| is_allowed)?;
        pointer.split('/').try_fold(self.root, |value, key| value.get(key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inlines_all_but_recursive_references() {
        let [source, expected] = [
            "{$ref: '#/$defs/a', $defs: {a: {items: {$ref: '#/$defs/b'}}, b: {not: {$ref: '#/$defs/a'}}}}",
            "{items: {not: {$ref: '#/$defs/a'}}}",
        ]
        .map(|text| serde_yaml::from_str::<Value>(text).unwrap());
        assert_eq!(inline_references(source), expected);
    }
}
