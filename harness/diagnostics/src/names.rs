//! Lists names in messages, and finds the name that a misspelling stands for.

/// Formats the first `MAX_LISTED_NAMES` of `names` in backticks, followed by a count of the rest.
pub(super) fn format_name_list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MAX_LISTED_NAMES: usize = 8;
    let names: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    match names.split_last() {
        Some(_) if names.len() > MAX_LISTED_NAMES => {
            format!("{} and {} more", names[..MAX_LISTED_NAMES].join(", "), names.len() - MAX_LISTED_NAMES)
        }
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// Returns the element of `names` that `input` most likely misspells, if one is within the edit distance limit.
pub(super) fn find_closest_name<'a>(input: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let normalize_name = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let normalized_input = normalize_name(input);
    let max_distance = (normalized_input.len() / 3).clamp(1, 4);
    let names = names
        .into_iter()
        .map(|name| (normalize_name(name), name))
        .filter(|(normalized, _)| normalized.len().abs_diff(normalized_input.len()) <= max_distance);
    let (distance, name) =
        names.map(|(normalized, name)| (strsim::osa_distance(&normalized_input, &normalized), name)).min()?;
    (distance <= max_distance && distance < normalized_input.len()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_at_most_eight_names() {
        assert_eq!(format_name_list(["a"]), "`a`");
        assert_eq!(format_name_list(["a", "b", "c"]), "`a`, `b` and `c`");
        assert!(format_name_list(["a"; 10]).ends_with("`a` and 2 more"));
    }

    #[test]
    fn finds_only_a_close_name() {
        for (input, expected) in [("nmae", Some("name")), ("max_size", Some("maxSize")), ("owner", None), ("x", None)] {
            assert_eq!(find_closest_name(input, ["name", "maxSize", "y"]), expected, "{input}");
        }
    }
}
