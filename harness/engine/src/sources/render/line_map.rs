//! Computes, for each line of rendered text, the line of the source file that produced it.

use crdmatrix_core::Value;
use crdmatrix_yaml::{Document, PathSegment};
use foldhash::HashSet;
use similar::{Algorithm, DiffOp};

/// Aligns `rendered` with its Helm `template`. A line that an action generated maps to the line after the last match,
/// which is usually that action.
pub(super) fn map_to_template(rendered: &str, template: &str) -> Vec<usize> {
    let template_keys: Vec<_> =
        template.lines().map(|line| if line.contains("{{") { strip_value(line) } else { line.trim_end() }).collect();
    let template_set: HashSet<_> = template_keys.iter().copied().collect();
    let rendered_keys: Vec<_> = rendered
        .lines()
        .map(|line| if template_set.contains(line.trim_end()) { line.trim_end() } else { strip_value(line) })
        .collect();
    // The diff takes quadratic time in the number of unmatched lines, so those that cannot match are left out.
    let (old_indices, old_keys) = select_common_lines(&template_keys, &rendered_keys.iter().copied().collect());
    let (new_indices, new_keys) = select_common_lines(&rendered_keys, &template_set);
    let mut matches = vec![None; rendered_keys.len()];
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        if let DiffOp::Equal { old_index, new_index, len } = operation {
            for offset in 0..len {
                matches[new_indices[new_index + offset]] = Some(old_indices[old_index + offset] + 1);
            }
        }
    }
    let mut next_line = 1;
    let fill_gap = |line: Option<usize>| {
        next_line = line.map_or(next_line, |line| (line + 1).min(template_keys.len()));
        line.unwrap_or(next_line)
    };
    matches.into_iter().map(fill_gap).collect()
}

/// Returns `line` up to its first colon.
fn strip_value(line: &str) -> &str {
    line.split_inclusive(':').next().unwrap_or(line)
}

/// Returns the indices and the text of the non-empty `lines` that are in `other`.
fn select_common_lines<'a>(lines: &[&'a str], other: &HashSet<&str>) -> (Vec<usize>, Vec<&'a str>) {
    lines.iter().copied().enumerate().filter(|(_, line)| !line.is_empty() && other.contains(line)).unzip()
}

/// Maps each line of `rendered` to the same field in `original`, or to its nearest ancestor there.
pub(super) fn map_to_document(rendered: &Document, original: &Document) -> Vec<usize> {
    let mut mapper = FieldMapper { rendered, original, first_line: rendered.line(), lines: Vec::new() };
    mapper.visit_value(rendered.value(), &mut Vec::new());
    // The continuation lines of a scalar have no field of their own.
    let mut previous = original.line();
    let fill_gap = |line: Option<usize>| {
        previous = line.unwrap_or(previous);
        previous
    };
    mapper.lines.into_iter().map(fill_gap).collect()
}

struct FieldMapper<'a> {
    rendered: &'a Document,
    original: &'a Document,
    first_line: usize,
    lines: Vec<Option<usize>>,
}

impl FieldMapper<'_> {
    fn visit_value(&mut self, value: &Value, path: &mut Vec<PathSegment>) {
        let index = self.rendered.locate_path(path).line.saturating_sub(self.first_line);
        self.lines.resize(self.lines.len().max(index + 1), None);
        self.lines[index] = Some(self.original.locate_path(path).line);
        let fields = value.entries().iter().map(|(key, child)| (PathSegment::Key(key.clone()), child));
        let items = value.items().iter().enumerate().map(|(index, child)| (PathSegment::Index(index), child));
        for (segment, child) in fields.chain(items) {
            path.push(segment);
            self.visit_value(child, path);
            path.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use crdmatrix_yaml::Source;

    use super::*;

    #[test]
    fn maps_literal_substituted_and_generated_lines() {
        let template =
            "{{- if .a }}\nname: {{ .name }}\nlabels:\n  {{- toYaml .labels | nindent 2 }}\nsize: 1\n{{- end }}";
        assert_eq!(map_to_template("name: x\nlabels:\n  a: b\n  c: d\nsize: 1\n", template), [2, 3, 4, 4, 5]);
        assert_eq!(map_to_template("a: b\n", ""), [1]);
    }

    #[test]
    fn maps_reordered_and_added_fields() {
        let parse = |text: &str| crdmatrix_yaml::read(&Source::from_text(text)).remove(0).unwrap();
        let original = parse("# comment\nspec:\n  size: 1\nkind: A\n");
        assert_eq!(map_to_document(&parse("kind: A\nspec:\n  added: 2\n  size: 1\n"), &original), [4, 2, 2, 3]);
    }
}
