//! Reads the markers of a Go file line by line. gofmt's layout makes a parser of Go unnecessary.

/// A marker that sets a keyword of a schema.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Marker {
    /// One-based.
    pub line: usize,
    /// The keyword in lowercase, such as `maxlength`, or `rule` for `XValidation`.
    pub keyword: String,
    /// The value without quotes; for `XValidation`, its rule.
    pub value: String,
    /// The message of an `XValidation`.
    pub message: String,
    /// The JSON name of the field that has the marker, or `None` if a type has it.
    pub field_name: Option<String>,
}

/// Returns the markers in the Go source `text`.
pub(crate) fn parse_markers(text: &str) -> Vec<Marker> {
    let mut markers = Vec::new();
    // The markers from this index on precede the next declaration.
    let mut pending_start = 0;
    for (line, line_text) in (1..).zip(text.lines().map(str::trim)) {
        if let Some(comment) = line_text.strip_prefix("//") {
            markers.extend(parse_marker(comment.trim(), line));
        } else if !line_text.is_empty() {
            let field_name = line_text.split_once("json:\"").and_then(|(_, tag)| tag.split([',', '"']).next());
            for marker in &mut markers[pending_start..] {
                marker.field_name = field_name.filter(|name| !name.is_empty()).map(str::to_owned);
            }
            pending_start = markers.len();
        }
    }
    markers
}

fn parse_marker(comment: &str, line: usize) -> Option<Marker> {
    let marker = comment.strip_prefix('+')?;
    let marker = ["kubebuilder:validation:items:", "kubebuilder:validation:", "kubebuilder:", ""]
        .into_iter()
        .find_map(|prefix| marker.strip_prefix(prefix))?;
    let (keyword, value, message) = if let Some(arguments) = marker.strip_prefix("XValidation:") {
        ("rule".to_owned(), find_argument(arguments, "rule")?, find_argument(arguments, "message").unwrap_or_default())
    } else {
        let (name, value) = marker.split_once('=')?;
        let keyword = match name.trim_end_matches(':') {
            "listType" => "x-kubernetes-list-type".to_owned(),
            "listMapKey" => "x-kubernetes-list-map-keys".to_owned(),
            "mapType" | "structType" => "x-kubernetes-map-type".to_owned(),
            name => name.to_ascii_lowercase(),
        };
        (keyword, split_string(value).map_or_else(|| value.to_owned(), |(text, _)| text), String::new())
    };
    Some(Marker { line, keyword, value, message, field_name: None })
}

/// Returns the value of `name` in `arguments`, a comma-separated list of `NAME=VALUE`.
fn find_argument(mut arguments: &str, name: &str) -> Option<String> {
    loop {
        let (argument_name, rest) = arguments.split_once('=')?;
        let split_unquoted = || {
            let (value, rest) = rest.split_once(',').unwrap_or((rest, ""));
            (value.to_owned(), rest)
        };
        let (value, rest) = split_string(rest.trim_start()).unwrap_or_else(split_unquoted);
        if argument_name.trim_matches([',', ' ']) == name {
            return Some(value);
        }
        arguments = rest;
    }
}

/// Returns the value of the Go string literal that starts `text`, and the text after it.
fn split_string(text: &str) -> Option<(String, &str)> {
    if let Some(raw) = text.strip_prefix('`') {
        return raw.split_once('`').map(|(value, rest)| (value.to_owned(), rest));
    }
    // JSON has the escapes that are common in markers.
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let value = strings.next()?.ok()?;
    Some((value, &text[strings.byte_offset()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_arguments_in_any_order_and_quoting() {
        let text = "// +kubebuilder:validation:XValidation:message=\"a,rule=\\\"b\\\"\", reason=C,rule=`d == \"e\"`\r\n\
                    \r\n\
                    // Spec is documented.\r\n\
                    type Spec struct {\r\n\
                    \t//+kubebuilder:validation:items:Pattern:=`^a=$`\r\n\
                    \t// +optional\r\n\
                    \t// +listType=set\r\n\
                    \tHosts []string `json:\"hosts,omitempty\"`\r\n\
                    \t// +kubebuilder:validation:XValidation:rule\r\n";
        let markers = parse_markers(text);
        let summaries: Vec<_> = markers
            .iter()
            .map(|marker| (marker.line, &marker.keyword[..], &marker.value[..], marker.field_name.as_deref()))
            .collect();
        let expected = [
            (1, "rule", "d == \"e\"", None),
            (5, "pattern", "^a=$", Some("hosts")),
            (7, "x-kubernetes-list-type", "set", Some("hosts")),
        ];
        assert_eq!((&summaries[..], &markers[0].message[..]), (&expected[..], "a,rule=\"b\""));
    }
}
