//! go-cmp's `cmp.Diff`. Its special layouts for long and multi-line strings are not reproduced.

use crdmatrix_core::Value;
use crdmatrix_core::go::{fmt, strconv};

use super::cmp_text::{DiffMode, Record, Text};
use super::format::marshal;
use super::go_value::{Data, GoValue, INT_OR_STRING, QUANTITY};
use super::sequence_matcher::list_changes;

const CONTEXT_RECORD_COUNT: usize = 2;
const MAX_DIFFERING_RECORD_COUNT: usize = 16;

/// The comparison of two values, one of which may be absent.
struct Node<'a> {
    key: String,
    /// The new value if there is one, otherwise the old value.
    value: &'a GoValue,
    old: Option<&'a GoValue>,
    is_removed: bool,
    children: Vec<Node<'a>>,
    equal_leaf_count: usize,
    differing_leaf_count: usize,
}

pub(super) fn format_diff(old: &GoValue, new: &GoValue) -> String {
    Node::compare(String::new(), old, new).format(DiffMode::Unknown, true).render()
}

impl<'a> Node<'a> {
    fn from_inserted(key: String, value: &'a GoValue) -> Self {
        Self {
            key,
            value,
            old: None,
            is_removed: false,
            children: vec![],
            equal_leaf_count: 0,
            differing_leaf_count: 1,
        }
    }

    fn from_removed(key: String, old: &'a GoValue) -> Self {
        Self { old: Some(old), is_removed: true, ..Self::from_inserted(key, old) }
    }

    fn compare(key: String, old: &'a GoValue, new: &'a GoValue) -> Self {
        let node = Self { old: Some(old), ..Self::from_inserted(key, new) };
        let children: Vec<_> = match (&old.data, &new.data) {
            _ if new.type_name == QUANTITY => return node.into_leaf(old.to_quantity() == new.to_quantity()),
            (Data::Nil, Data::Nil) => return node.into_leaf(true),
            (Data::Literal(old), Data::Literal(new)) => return node.into_leaf(old == new),
            (Data::String(old), Data::String(new)) => return node.into_leaf(old == new),
            (Data::Pointer(old), Data::Pointer(new)) => vec![Self::compare(String::new(), old, new)],
            (Data::Slice(old), Data::Slice(new)) => Self::compare_slices(old, new),
            (Data::Map(_), Data::Map(_)) => Self::compare_maps(old, new),
            (Data::Struct(old), Data::Struct(new)) => {
                old.iter().zip(new).map(|((field, old), (_, new))| Self::compare(field.name.into(), old, new)).collect()
            }
            _ => return node.into_leaf(false),
        };
        Self {
            equal_leaf_count: children.iter().map(|child| child.equal_leaf_count).sum(),
            differing_leaf_count: children.iter().map(|child| child.differing_leaf_count).sum(),
            children,
            ..node
        }
    }

    fn into_leaf(self, is_equal: bool) -> Self {
        Self { equal_leaf_count: is_equal.into(), differing_leaf_count: (!is_equal).into(), ..self }
    }

    fn compare_slices(old: &'a [GoValue], new: &'a [GoValue]) -> Vec<Self> {
        let [old_keys, new_keys] =
            [old, new].map(|items| items.iter().map(|item| marshal(item, None)).collect::<Vec<_>>());
        let mut nodes = Vec::new();
        let (mut old_index, mut new_index) = (0, 0);
        let ends = list_changes(&old_keys, &new_keys).into_iter().map(|change| (change.old.end, change.new.end));
        for (old_end, new_end) in ends.chain([(old.len(), new.len())]) {
            while old_index < old_end || new_index < new_end {
                let pair = (old_index < old_end && new_index < new_end)
                    .then(|| Self::compare(String::new(), &old[old_index], &new[new_index]));
                if let Some(node) = pair.filter(|node| node.equal_leaf_count + 1 >= node.differing_leaf_count) {
                    nodes.push(node);
                    (old_index, new_index) = (old_index + 1, new_index + 1);
                } else if old_end - old_index >= new_end - new_index {
                    nodes.push(Self::from_removed(String::new(), &old[old_index]));
                    old_index += 1;
                } else {
                    nodes.push(Self::from_inserted(String::new(), &new[new_index]));
                    new_index += 1;
                }
            }
        }
        nodes
    }

    fn compare_maps(old: &'a GoValue, new: &'a GoValue) -> Vec<Self> {
        let mut pairs = std::collections::BTreeMap::<&str, [Option<&GoValue>; 2]>::new();
        for (side, map) in [old, new].into_iter().enumerate() {
            if let Data::Map(entries) = &map.data {
                entries.iter().for_each(|(key, entry)| pairs.entry(key).or_default()[side] = Some(entry));
            }
        }
        let nodes = pairs.into_iter().filter_map(|(key, pair)| match (format_map_key(new, key), pair) {
            (key, [Some(old), Some(new)]) => Some(Self::compare(key, old, new)),
            (key, [Some(old), None]) => Some(Self::from_removed(key, old)),
            (key, [None, new]) => new.map(|new| Self::from_inserted(key, new)),
        });
        nodes.collect()
    }

    fn is_equal(&self) -> bool {
        self.differing_leaf_count == 0
    }

    /// Returns true if no node at or below this one has several children.
    fn is_linear(&self) -> bool {
        self.children.len() <= 1 && self.children.iter().all(Self::is_linear)
    }

    fn has_side(&self, mode: DiffMode) -> bool {
        if mode == DiffMode::Removed { self.old.is_some() } else { !self.is_removed }
    }

    fn get_side(&self, mode: DiffMode) -> &'a GoValue {
        self.old.filter(|_| mode == DiffMode::Removed).unwrap_or(self.value)
    }

    fn format(&self, mode: DiffMode, has_type: bool) -> Text {
        let value = self.get_side(mode);
        let is_struct = matches!(value.data, Data::Struct(_));
        let records = match (&value.data, self.children.as_slice()) {
            (_, []) => return format_value(value, mode, has_type, if mode == DiffMode::Identical { 1 } else { 3 }),
            (Data::Pointer(_), [target]) => return target.format(mode, has_type).add_prefix("&"),
            _ if mode == DiffMode::Unknown => self.list_differences(),
            (_, children) => {
                let max_count = if mode == DiffMode::Identical { 4 } else { MAX_DIFFERING_RECORD_COUNT };
                let mut records = Vec::new();
                for child in children.iter().filter(|child| child.has_side(mode)) {
                    // The ellipsis is printed even if every remaining field is zero.
                    if records.len() == max_count {
                        records.push(Record::Ellipsis(String::new()));
                        break;
                    }
                    if !(is_struct && child.get_side(mode).is_zero()) {
                        records.push(Record::new(&child.key, child.format(mode, is_struct)));
                    }
                }
                records
            }
        };
        format_composite(value, records, mode, has_type)
    }

    /// Returns the children that differ, with the nearest equal children as context.
    fn list_differences(&self) -> Vec<Record> {
        let has_type = matches!(self.value.data, Data::Struct(_));
        let format_context = |node: &Self| Record::new(&node.key, node.format(DiffMode::Identical, has_type));
        let (mut records, mut start, mut difference_count) = (Vec::new(), 0, 0);
        for group in self.children.chunk_by(|previous, next| previous.is_equal() == next.is_equal()) {
            if difference_count >= MAX_DIFFERING_RECORD_COUNT {
                records.push(Record::Ellipsis(self.summarize(&self.children[start..])));
                break;
            }
            if group[0].is_equal() {
                let leading = if start == 0 { 0 } else { group.len().min(CONTEXT_RECORD_COUNT) };
                let is_last = start + group.len() == self.children.len();
                let trailing = if is_last { 0 } else { (group.len() - leading).min(CONTEXT_RECORD_COUNT) };
                let omitted = &group[leading..group.len() - trailing];
                records.extend(group[..leading].iter().map(format_context));
                match omitted {
                    [] | [_] => records.extend(omitted.iter().map(format_context)),
                    _ => records.push(Record::Ellipsis(self.summarize(omitted))),
                }
                records.extend(group[group.len() - trailing..].iter().map(format_context));
            } else {
                group.iter().for_each(|node| node.add_difference(has_type, &mut records));
                difference_count += group.len();
            }
            start += group.len();
        }
        records
    }

    fn add_difference(&self, has_type: bool, records: &mut Vec<Record>) {
        if !self.is_linear() {
            return records.push(Record::new(&self.key, self.format(DiffMode::Unknown, has_type)));
        }
        for mode in [DiffMode::Removed, DiffMode::Inserted] {
            if self.has_side(mode) {
                records.push(Record::Entry { mode, key: self.key.clone(), value: self.format(mode, has_type) });
            }
        }
    }

    /// Describes the `omitted` children, as in `4 identical and 1 modified fields`.
    fn summarize(&self, omitted: &[Self]) -> String {
        let classify = |node: &Self| match node {
            _ if node.is_equal() => "identical",
            Node { is_removed: true, .. } => "removed",
            Node { old: None, .. } => "inserted",
            _ => "modified",
        };
        let mut parts = Vec::new();
        for label in ["identical", "removed", "inserted", "modified"] {
            let count = omitted.iter().filter(|node| classify(node) == label).count();
            parts.extend((count > 0).then(|| format!("{count} {label}")));
        }
        let (singular, plural) = match self.value.data {
            Data::Struct(_) => ("field", "fields"),
            Data::Map(_) => ("entry", "entries"),
            _ => ("element", "elements"),
        };
        let noun = if omitted.len() > 1 { plural } else { singular };
        match parts.as_slice() {
            [leading @ .., last] if leading.len() > 1 => format!("{}, and {last} {noun}", leading.join(", ")),
            _ => format!("{} {noun}", parts.join(" and ")),
        }
    }
}

fn truncate_records(mut records: impl Iterator<Item = Record>, max_count: usize) -> Vec<Record> {
    let mut kept: Vec<_> = records.by_ref().take(max_count).collect();
    kept.extend(records.next().map(|_| Record::Ellipsis(String::new())));
    kept
}

fn format_composite(value: &GoValue, records: Vec<Record>, mode: DiffMode, has_type: bool) -> Text {
    let text = Text::from_records(records, mode);
    if has_type && mode != DiffMode::Identical { text.add_prefix(value.type_name) } else { text }
}

/// Formats one side of a comparison. Each level of nesting lowers `verbosity`, which halves the size limits.
fn format_value(value: &GoValue, mode: DiffMode, has_type: bool, verbosity: u32) -> Text {
    let format_child = |child, has_type| format_value(child, mode, has_type, verbosity.saturating_sub(1));
    let max_count = ((1 << verbosity) >> 1) << 2;
    let records = match &value.data {
        Data::Nil => return Text::Line("nil".into()),
        Data::Literal(text) => return Text::Line(text.clone()),
        Data::String(text) if value.type_name == "core.ResourceName" => return format_string("s", text, verbosity),
        Data::String(text) => return format_string("", text, verbosity),
        Data::Pointer(target) => {
            return match call_stringer(target) {
                Some(text) => format_string("s", &text, verbosity),
                None => format_value(target, mode, has_type, verbosity).add_prefix("&"),
            };
        }
        Data::Slice(items) => {
            truncate_records(items.iter().map(|item| Record::new("", format_child(item, false))), max_count)
        }
        Data::Map(entries) => truncate_records(
            entries.iter().map(|(key, entry)| Record::new(&format_map_key(value, key), format_child(entry, false))),
            max_count,
        ),
        Data::Struct(fields) => {
            let fields = fields.iter().filter(|(_, member)| !member.is_zero());
            truncate_records(
                fields.map(|(field, member)| Record::new(field.name, format_child(member, true))),
                max_count,
            )
        }
    };
    format_composite(value, records, mode, has_type)
}

fn format_map_key(map: &GoValue, key: &str) -> String {
    format!("{}{}", if map.type_name == "core.ResourceList" { "s" } else { "" }, quote(key))
}

fn format_string(prefix: &str, text: &str, verbosity: u32) -> Text {
    let max_length = 32 << verbosity;
    Text::Line(if text.len() > max_length + "...".len() {
        format!("{prefix}{}...", quote(&text[..text.floor_char_boundary(max_length)]))
    } else {
        format!("{prefix}{}", quote(text))
    })
}

/// Quotes `text`, with backticks if that avoids escapes.
fn quote(text: &str) -> String {
    let quoted = strconv::quote(text);
    let needs_escapes =
        text.contains(|character: char| character == '`' || character.is_control() && character != '\t');
    if quoted.len() == text.len() + 2 || needs_escapes { quoted } else { format!("`{text}`") }
}

/// Returns the result of `String()`, for the types whose pointers have that method.
fn call_stringer(target: &GoValue) -> Option<String> {
    match target.type_name {
        QUANTITY => Some(target.format_quantity()),
        INT_OR_STRING => Some(fmt::format_value(&target.source)),
        "v1.LabelSelector" => Some(format_label_selector(&target.source)),
        _ => None,
    }
}

fn format_label_selector(selector: &Value) -> String {
    let mut text = String::from("&LabelSelector{MatchLabels:map[string]string{");
    for (key, value) in selector.get_field("matchLabels").entries() {
        text += &format!("{key}: {},", fmt::format_value(value));
    }
    text += "},MatchExpressions:[]LabelSelectorRequirement{";
    for requirement in selector.get_field("matchExpressions").items() {
        let values: Vec<_> = requirement.get_field("values").items().iter().filter_map(Value::as_str).collect();
        let (key, operator) = (requirement.get_str("key"), requirement.get_str("operator"));
        text += &format!("LabelSelectorRequirement{{Key:{key},Operator:{operator},Values:[{}],}},", values.join(" "));
    }
    text + "},}"
}
