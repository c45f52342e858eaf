//! Edits that reduce the size of a list of documents.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use serde_json::Value as Json;

use super::expression;

/// Marks a removed value until all edits are applied, so that array indices stay valid.
const TOMBSTONE: &str = "\0gone";

/// The JSON pointers, without array indices, of the fields that a document needs in order to reach validation.
const REQUIRED_POINTERS: &str = "//apiVersion //kind //metadata //metadata/name //spec/group //spec/scope //spec/names \
    //spec/names/kind //spec/names/plural //spec/versions //spec/versions//name //spec/versions//served \
    //spec/versions//storage //spec/versions//schema //spec/versions//schema/openAPIV3Schema";

const SCHEMA_POINTER: &str = "/schema/openAPIV3Schema";

/// Pairs of a JSON pointer and its replacement value.
type Changes = Vec<(String, Json)>;

/// One way to make the documents smaller.
pub struct Edit {
    changes: Changes,
    /// Identifies this edit. Unaffected by edits to other parts of the documents.
    pub key: u64,
    saved_bytes: usize,
}

impl Edit {
    /// Returns true if the edit only removes fields or list items.
    pub fn is_removal(&self) -> bool {
        self.changes.iter().all(|(_, value)| value == TOMBSTONE)
    }
}

/// Returns all candidate edits of `documents`, largest size reduction first.
pub fn list_edits(documents: &Json) -> Vec<Edit> {
    let mut collector = EditCollector { documents, edits: Vec::new() };
    collector.visit_value(documents, "");
    collector.edits.sort_by_key(|edit| std::cmp::Reverse(edit.saved_bytes));
    collector.edits
}

/// Returns the items of the list `documents` after `edits`.
pub fn apply_edits(documents: &Json, edits: &[&Edit]) -> Vec<Json> {
    let mut documents = documents.clone();
    let mut changes: Vec<_> = edits.iter().rev().flat_map(|edit| &edit.changes).collect();
    changes.sort_by_key(|(pointer, _)| std::cmp::Reverse(pointer.matches('/').count()));
    for (pointer, value) in changes {
        documents.pointer_mut(pointer).into_iter().for_each(|target| *target = value.clone());
    }
    remove_tombstones(&mut documents);
    serde_json::from_value(documents).unwrap_or_default()
}

fn remove_tombstones(value: &mut Json) {
    match value {
        Json::Array(items) => {
            items.retain(|item| item != TOMBSTONE);
            items.iter_mut().for_each(remove_tombstones);
        }
        Json::Object(fields) => {
            fields.retain(|_, field| field != TOMBSTONE);
            fields.values_mut().for_each(remove_tombstones);
        }
        _ => {}
    }
}

fn list_children<'a>(value: &'a Json, pointer: &str) -> Vec<(String, &'a Json)> {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    let fields =
        value.as_object().into_iter().flatten().map(|(key, field)| (key.replace('~', "~0").replace('/', "~1"), field));
    items.chain(fields).map(|(segment, child)| (format!("{pointer}/{segment}"), child)).collect()
}

fn compute_size(value: &Json) -> usize {
    if value == TOMBSTONE { 0 } else { value.to_string().len() + 1 }
}

fn is_required(pointer: &str) -> bool {
    let segments: Vec<_> =
        pointer.split('/').map(|segment| if segment.parse::<usize>().is_ok() { "" } else { segment }).collect();
    REQUIRED_POINTERS.split(' ').any(|required| required == segments.join("/"))
}

struct EditCollector<'a> {
    documents: &'a Json,
    edits: Vec<Edit>,
}

impl EditCollector<'_> {
    /// Adds an edit if `changes` reduce the size. `sibling_count` is part of the key, to distinguish an array index
    /// from the same index after the array has shrunk.
    fn add_edit(&mut self, changes: Changes, sibling_count: usize) {
        let original_size: usize =
            changes.iter().filter_map(|(pointer, _)| self.documents.pointer(pointer)).map(compute_size).sum();
        let saved_bytes = original_size.saturating_sub(changes.iter().map(|(_, value)| compute_size(value)).sum());
        if saved_bytes > 0 {
            self.edits.push(Edit {
                key: FixedState::default().hash_one((&changes, sibling_count)),
                changes,
                saved_bytes,
            });
        }
    }

    fn visit_value(&mut self, value: &Json, pointer: &str) {
        let children = list_children(value, pointer);
        let removable: Vec<_> =
            children.iter().map(|(pointer, _)| pointer).filter(|pointer| !is_required(pointer)).collect();
        let sibling_count = value.as_array().map_or(0, Vec::len);
        // Remove halves, then quarters and so on, down to single children.
        let mut chunk_size = removable.len().div_ceil(2);
        while chunk_size > 0 {
            for chunk in removable.chunks(chunk_size).filter(|chunk| chunk.len() > 2 || chunk_size == 1) {
                let to_removals =
                    |pointers: Vec<String>| pointers.into_iter().map(|pointer| (pointer, TOMBSTONE.into())).collect();
                self.add_edit(to_removals(chunk.iter().map(|&pointer| pointer.clone()).collect()), sibling_count);
                let related: Vec<_> = chunk.iter().flat_map(|pointer| self.find_related_pointers(pointer)).collect();
                if related.len() > chunk.len() {
                    self.add_edit(to_removals(related), sibling_count);
                }
            }
            chunk_size = if chunk_size > 2 { chunk_size.div_ceil(2) } else { chunk_size - 1 };
        }
        if value["rule"].is_string() {
            expression::simplify_rule(value)
                .into_iter()
                .for_each(|rule| self.add_edit(vec![(pointer.into(), rule)], 0));
        } else if let Some(text) = value.as_str().filter(|_| !is_required(pointer) && is_free_text(pointer)) {
            let middle = text.floor_char_boundary(text.len() / 2);
            [&text[..middle], &text[middle..]]
                .into_iter()
                .for_each(|half| self.add_edit(vec![(pointer.into(), half.into())], 0));
        }
        if pointer.contains(SCHEMA_POINTER) && !pointer.ends_with(SCHEMA_POINTER) && value["type"].is_string() {
            self.hoist_children(value, pointer);
        }
        children.iter().for_each(|(pointer, child)| self.visit_value(child, pointer));
    }

    /// Adds edits that replace `schema` with a child schema, and each of its values with the corresponding child value.
    fn hoist_children(&mut self, schema: &Json, pointer: &str) {
        let properties = list_children(&schema["properties"], "/properties").into_iter().map(|(segment, _)| segment);
        for segment in properties.chain(["/items".to_owned(), "/additionalProperties".to_owned()]) {
            let child_pointers = self.find_related_pointers(&format!("{pointer}{segment}"));
            let to_change = |parent: String| {
                let child = child_pointers
                    .iter()
                    .find(|child| child.strip_prefix(&parent).is_some_and(|rest| rest.starts_with('/')));
                (parent, child.and_then(|child| self.documents.pointer(child)).cloned().unwrap_or(TOMBSTONE.into()))
            };
            if schema.pointer(&segment).is_some_and(Json::is_object) {
                self.add_edit(self.find_related_pointers(pointer).into_iter().map(to_change).collect(), 0);
            }
        }
    }

    /// Returns the pointers that match `pointer` in every document. For a schema, returns its pointer in every CRD
    /// version and the pointers of the values that it describes.
    fn find_related_pointers(&self, pointer: &str) -> Vec<String> {
        let Some((_, relative)) = pointer[1..].split_once('/') else { return vec![pointer.to_owned()] };
        let mut pointers = Vec::new();
        for (root, document) in list_children(self.documents, "") {
            let version_pointers = relative.split_once(SCHEMA_POINTER).into_iter().flat_map(|(_, suffix)| {
                let versions = list_children(&document["spec"]["versions"], &format!("{root}/spec/versions"));
                versions.into_iter().map(move |(version, _)| format!("{version}{SCHEMA_POINTER}{suffix}"))
            });
            let same_pointer = (!relative.contains(SCHEMA_POINTER)).then(|| format!("{root}/{relative}"));
            pointers.extend(
                version_pointers.chain(same_pointer).filter(|candidate| self.documents.pointer(candidate).is_some()),
            );
            if let Some((_, suffix)) =
                relative.split_once(SCHEMA_POINTER).filter(|_| document["spec"]["group"].is_null())
            {
                collect_value_pointers(document, root, &suffix.split('/').skip(1).collect::<Vec<_>>(), &mut pointers);
            }
        }
        pointers
    }
}

/// Returns false for keyword values, rules and URLs, which halving would only make invalid.
fn is_free_text(pointer: &str) -> bool {
    !["/type", "/format", "-type", "/rule", "/messageExpression", "/reason", "/url"]
        .iter()
        .any(|suffix| pointer.ends_with(suffix))
}

fn collect_value_pointers(value: &Json, pointer: String, schema_path: &[&str], pointers: &mut Vec<String>) {
    let (name, rest) = match schema_path {
        [] => return pointers.push(pointer),
        ["properties", name, rest @ ..] => (Some(format!("{pointer}/{name}")), rest),
        ["items" | "additionalProperties", rest @ ..] => (None, rest),
        _ => return,
    };
    for (pointer, child) in list_children(value, &pointer) {
        if name.as_ref().is_none_or(|name| *name == pointer) && !is_required(&pointer) {
            collect_value_pointers(child, pointer, rest, pointers);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn shrinks_schema_and_values_together() {
        let create_case = |spec: Json, value: Json| {
            let schema = json!({"openAPIV3Schema": {"properties": {"spec": spec}}});
            vec![json!({"spec": {"group": "g", "versions": [{"schema": schema}]}}), json!({"spec": value})]
        };
        let list = json!({"type": "array", "items": {"type": "string"}});
        let documents = json!(create_case(
            json!({"type": "object", "properties": {"a": list, "b": {}}}),
            json!({"a": ["x"], "b": 1})
        ));
        let results: Vec<_> = list_edits(&documents).iter().map(|edit| apply_edits(&documents, &[edit])).collect();
        assert!(results.contains(&create_case(list.clone(), json!(["x"]))));
        assert!(
            results.contains(&create_case(json!({"type": "object", "properties": {"a": list}}), json!({"a": ["x"]})))
        );
        assert!(results.iter().all(|result| compute_size(&json!(result)) < compute_size(&documents)));
    }
}
