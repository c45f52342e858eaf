//! Container image references, whose tag decides the default pull policy.

use crate::builtin::common::is_alphanumeric_or;

const MAX_REPOSITORY_LENGTH: usize = 255;

/// Returns `Always` for a valid reference whose tag is `latest`, explicitly or by default, otherwise `IfNotPresent`.
pub(super) fn get_default_pull_policy(image: &str) -> &'static str {
    let (tagged_name, digest) = image.split_once('@').map_or((image, None), |(name, digest)| (name, Some(digest)));
    let is_latest = match (tagged_name.strip_suffix(":latest"), digest) {
        (Some(name), _) => is_valid_name(name) && digest.is_none_or(is_valid_digest),
        (None, Some(_)) => false,
        (None, None) => is_valid_name(image) && !is_hexadecimal(image, 64),
    };
    if is_latest { "Always" } else { "IfNotPresent" }
}

fn is_hexadecimal(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_valid_digest(digest: &str) -> bool {
    match digest.split_once(':') {
        Some(("sha256", hash)) => is_hexadecimal(hash, 64),
        Some(("sha384", hash)) => is_hexadecimal(hash, 96),
        Some(("sha512", hash)) => is_hexadecimal(hash, 128),
        _ => false,
    }
}

fn is_valid_name(name: &str) -> bool {
    let repository = name.split_once('/').filter(|(registry, _)| is_registry(registry)).map_or(name, |(_, rest)| rest);
    repository.len() <= MAX_REPOSITORY_LENGTH && repository.split('/').all(is_path_component)
}

fn is_registry(registry: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = registry.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(registry, |(host, _)| host);
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => !address.is_empty() && address.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b':'),
        None => host.split('.').all(|label| is_alphanumeric_or(label, "-") && label.trim_matches('-') == label),
    }
}

fn is_path_component(component: &str) -> bool {
    let is_alphanumeric = |character: char| character.is_ascii_lowercase() || character.is_ascii_digit();
    let is_separator = |text: &str| matches!(text, "." | "_" | "__") || text.bytes().all(|byte| byte == b'-');
    component.starts_with(is_alphanumeric)
        && component.ends_with(is_alphanumeric)
        && component.split(is_alphanumeric).all(is_separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_valid_latest_reference_is_always_pulled() {
        let digest = format!("sha256:{}", "a".repeat(64));
        for image in ["nginx", "nginx:latest", "Host:5000/a__b/c--d", "[::1]:1/a", &format!("a:latest@{digest}")] {
            assert_eq!(get_default_pull_policy(image), "Always", "{image}");
        }
        for image in ["", "nginx:1", "Nginx", "a/b:5000", "a___b", "a:latest@sha256:0", &format!("a@{digest}")] {
            assert_eq!(get_default_pull_policy(image), "IfNotPresent", "{image}");
        }
    }
}
