//! Formats internal Go values for messages: as an invalid value, or as the difference between two values.

use std::fmt::Write;
use std::ops::Range;

use crdmatrix_core::go::json;
use crdmatrix_core::{CapabilityTracker, Feature, Value};

use super::cmp_diff;
use super::go_value::{Data, GoValue, INT_OR_STRING, QUANTITY, TIME};
use super::sequence_matcher::list_changes;
use crate::field_error::BadValue;

const CONTEXT_LINE_COUNT: usize = 3;

/// Converts `value` to the Go type `type_name`, such as `core.Taint`, `[]core.IPFamily` or `*string`.
pub(crate) fn to_bad_value(type_name: &'static str, value: &Value, capabilities: &CapabilityTracker) -> BadValue {
    let value = GoValue::new(type_name, value, capabilities);
    let go_syntax = match &value.data {
        // A named string type is printed as JSON on newer releases, but `string` itself is not.
        Data::String(text) if type_name == "string" => return text.as_str().into(),
        Data::String(text) if type_name == TIME => format_time(text),
        Data::Pointer(target) => target.to_go_syntax(),
        Data::Nil if type_name.starts_with('*') => "\"null\"".into(),
        _ => value.to_go_syntax(),
    };
    BadValue::Typed { go_syntax, json: marshal(&value, None) }
}

/// `Time.String` of the RFC 3339 time `text`, which decoding has converted to UTC.
fn format_time(text: &str) -> String {
    let time = if text.is_empty() { "0001-01-01T00:00:00" } else { text.trim_end_matches('Z') };
    let time = if time.contains('.') { time.trim_end_matches('0').trim_end_matches('.') } else { time };
    format!("{} +0000 UTC", time.replace('T', " "))
}

/// `json.Marshal` of `value` as the Go type `type_name`.
pub(crate) fn marshal_as(type_name: &'static str, value: &Value, capabilities: &CapabilityTracker) -> String {
    marshal(&GoValue::new(type_name, value, capabilities), None)
}

/// Returns the difference between `old` and `new`, both of the Go type `type_name`, as the release prints it.
pub(crate) fn format_diff(
    type_name: &'static str,
    old: &Value,
    new: &Value,
    capabilities: &CapabilityTracker,
) -> String {
    let [old, new] = [old, new].map(|value| GoValue::new(type_name, value, capabilities));
    if capabilities.is_enabled(Feature::UnifiedDiffs) {
        format_unified_diff(&marshal(&old, Some(0)), &marshal(&new, Some(0)))
    } else {
        cmp_diff::format_diff(&old, &new)
    }
}

/// `json.Marshal`, or with `depth` `json.MarshalIndent` with one space for each level.
pub(super) fn marshal(value: &GoValue, depth: Option<usize>) -> String {
    let child_depth = depth.map(|depth| depth + 1);
    let format_member = |(key, member): (&str, &GoValue)| {
        let separator = if depth.is_some() { ": " } else { ":" };
        format!("{}{separator}{}", json::marshal(&key.into()), marshal(member, child_depth))
    };
    let (open, elements, close): (_, Vec<_>, _) = match (&value.data, value.type_name) {
        (_, QUANTITY) => return json::marshal(&value.format_quantity().as_str().into()),
        (_, INT_OR_STRING) if value.source.is_null() => return "0".into(),
        (_, INT_OR_STRING | TIME | "runtime.RawExtension") => return json::marshal(&value.source),
        (Data::Nil, _) => return "null".into(),
        (Data::Literal(text), _) => return text.clone(),
        (Data::String(text), _) => return json::marshal(&Value::String(text.clone())),
        (Data::Pointer(target), _) => return marshal(target, depth),
        (Data::Slice(items), _) => ('[', items.iter().map(|item| marshal(item, child_depth)).collect(), ']'),
        (Data::Map(entries), _) => ('{', entries.iter().map(|(key, entry)| format_member((key, entry))).collect(), '}'),
        (Data::Struct(_), _) => ('{', list_members(value).into_iter().map(format_member).collect(), '}'),
    };
    let indent = |depth: Option<usize>| match depth {
        Some(depth) if !elements.is_empty() => format!("\n{}", " ".repeat(depth)),
        _ => String::new(),
    };
    let inner_indent = indent(child_depth);
    format!("{open}{inner_indent}{}{}{close}", elements.join(&format!(",{inner_indent}")), indent(depth))
}

/// Returns the JSON members of a struct, including those of its embedded structs.
fn list_members(value: &GoValue) -> Vec<(&str, &GoValue)> {
    let Data::Struct(fields) = &value.data else { return Vec::new() };
    let mut members = Vec::new();
    for (field, member) in fields {
        let is_empty = match &member.data {
            Data::Slice(items) => items.is_empty(),
            Data::Map(entries) => entries.is_empty(),
            _ => member.is_zero(),
        };
        if field.is_embedded {
            members.extend(list_members(member));
        } else if !(field.omits_empty && is_empty) {
            members.push((field.json_name, member));
        }
    }
    members
}

fn format_unified_diff(old: &str, new: &str) -> String {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let format_range = |range: Range<usize>| match range.len() {
        0 => format!("{},0", range.start),
        1 => format!("{}", range.start + 1),
        length => format!("{},{length}", range.start + 1),
    };
    let mut output = String::new();
    let changes = list_changes(&old, &new);
    for hunk in changes.chunk_by(|previous, next| next.old.start - previous.old.end <= 2 * CONTEXT_LINE_COUNT) {
        let (first, last) = (&hunk[0], &hunk[hunk.len() - 1]);
        let leading = first.old.start.min(CONTEXT_LINE_COUNT);
        let trailing = (old.len() - last.old.end).min(CONTEXT_LINE_COUNT);
        let _ = writeln!(
            output,
            "@@ -{} +{} @@",
            format_range(first.old.start - leading..last.old.end + trailing),
            format_range(first.new.start - leading..last.new.end + trailing)
        );
        let mut write_lines = |marker: char, lines: &[&str]| {
            output.extend(lines.iter().map(|line| format!("{marker}{line}\n")));
        };
        let mut position = first.old.start - leading;
        for change in hunk {
            write_lines(' ', &old[position..change.old.start]);
            write_lines('-', &old[change.old.clone()]);
            write_lines('+', &new[change.new.clone()]);
            position = change.old.end;
        }
        write_lines(' ', &old[position..position + trailing]);
    }
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distant_changes_get_separate_hunks() {
        let diff = format_unified_diff("a\n1\n2\n3\n4\n5\n6\n7\nb", "1\n2\n3\n4\n5\n6\n7\nc");
        assert_eq!(diff, "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,4 @@\n 5\n 6\n 7\n-b\n+c\n");
    }
}
