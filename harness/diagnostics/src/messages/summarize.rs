//! Shortens server messages for display and for grouping.

/// Returns `detail` without the server's generic advice, and with Go's syntax for a boolean spelled out.
pub(crate) fn shorten_detail(detail: &str) -> String {
    let detail = detail.split(" (try simplifying the rule").next().unwrap_or_default();
    detail
        .replace("&value.valueUnstructured{Value:true}", "the boolean true")
        .replace("&value.valueUnstructured{Value:false}", "the boolean false")
}

/// Returns the message of a CEL compile issue without the container, which is always empty.
pub(crate) fn shorten_issue_message(message: &str) -> &str {
    message.trim_end_matches(" (in container '')")
}

/// Returns true if `detail` starts by naming `field`, as most OpenAPI errors do.
pub(crate) fn starts_with_field(detail: &str, field: &str) -> bool {
    detail.strip_prefix(field).is_some_and(|rest| rest.starts_with(" in body"))
}

/// Returns `message` up to the first text that it copies from the manifest: a rule or a regular expression.
pub fn strip_echoed_input(message: &str) -> &str {
    const ECHO_MARKERS: [&str; 5] = [" | ", "failed rule:", "evaluating rule:", "for rule:", "error parsing regexp:"];
    ECHO_MARKERS
        .iter()
        .fold(message, |text, marker| text.find(marker).map_or(text, |offset| &text[..offset + marker.len()]))
}
