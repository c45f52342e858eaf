//! A pod's name resolution: its DNS configuration, host aliases and own hostname.

use crdmatrix_core::{CapabilityTracker, Feature};

use super::security_context::is_lowercase_segment;
use crate::builtin::Cursor;
use crate::builtin::common::{parse_ip, validate_dns1123_label, validate_dns1123_subdomain, validate_legacy_ip};

const MAX_NAMESERVERS: usize = 3;
const MAX_SEARCH_PATHS: usize = 32;
const MAX_SEARCH_LIST_LENGTH: usize = 2048;
const MAX_HOSTNAME_OVERRIDE_LENGTH: usize = 64;

/// `validateDNSPolicy` and `validatePodDNSConfig`.
pub(super) fn validate_dns(spec: Cursor) {
    let (policy, config) = (spec.child("dnsPolicy"), spec.child("dnsConfig"));
    policy.validate_enum(&["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"]);
    let nameservers = config.child("nameservers");
    if policy.as_str() == "None" && !config.is_present() {
        return config.required("must provide `dnsConfig` when `dnsPolicy` is None");
    } else if policy.as_str() == "None" && nameservers.is_empty() {
        return nameservers.required("must provide at least one DNS nameserver when `dnsPolicy` is None");
    }
    if nameservers.len() > MAX_NAMESERVERS {
        nameservers.invalid(&format!("must not have more than {MAX_NAMESERVERS} nameservers"));
    }
    nameservers.items().for_each(validate_ip);
    validate_searches(config.child("searches"));
    for option in config.child("options").items().filter(|option| option.get_str("name").is_empty()) {
        option.required("must not be empty");
    }
}

fn validate_ip(ip: Cursor) {
    if parse_ip(ip.as_str()).is_none() && !ip.is_enabled(Feature::IndexedHostAliasErrors) {
        ip.invalid("must be valid IP address");
    } else {
        validate_legacy_ip(ip);
    }
}

fn validate_searches(searches: Cursor) {
    if searches.len() > MAX_SEARCH_PATHS {
        searches.invalid(&format!("must not have more than {MAX_SEARCH_PATHS} search paths"));
    }
    if searches.items().map(|search| search.len() + 1).sum::<usize>() > MAX_SEARCH_LIST_LENGTH + 1 {
        searches.invalid(&format!(
            "must not have more than {MAX_SEARCH_LIST_LENGTH} characters (including spaces) in the search list"
        ));
    }
    for search in searches.items() {
        let domain = search.as_str().strip_suffix('.').unwrap_or(search.as_str());
        let mut messages = validate_dns1123_subdomain(domain, search.capabilities());
        if !messages.is_empty() && search.is_enabled(Feature::RelaxedDNSSearchValidation) {
            if search.as_str() == "." {
                continue;
            }
            messages = validate_subdomain_with_underscores(domain, search.capabilities());
        }
        messages.iter().for_each(|message| search.invalid_value(domain, message));
    }
}

/// `IsDNS1123SubdomainWithUnderscore`.
fn validate_subdomain_with_underscores(domain: &str, capabilities: &CapabilityTracker) -> Vec<String> {
    let mut messages = Vec::new();
    if domain.len() > 253 {
        messages.push("must be no more than 253 characters".to_owned());
    }
    if !domain.split('.').all(|label| is_lowercase_segment(label.strip_prefix('_').unwrap_or(label))) {
        let label_pattern = match capabilities.is_enabled(Feature::SearchDomainPatternWording) {
            true => "_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?",
            false => "[a-z0-9]([-a-z0-9]*[a-z0-9])?",
        };
        messages.push(format!(
            "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '_', '-' or '.', and \
             must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is \
             '{label_pattern}(\\.{label_pattern})*')"
        ));
    }
    messages
}

/// `ValidateHostAliases`.
pub(super) fn validate_host_aliases(aliases: Cursor) {
    for alias in aliases.items() {
        let has_indexes = alias.is_enabled(Feature::IndexedHostAliasErrors);
        let alias = if has_indexes { alias } else { alias.with_path_of(aliases) };
        validate_ip(alias.child("ip"));
        let hostnames = alias.child("hostnames");
        for hostname in hostnames.items() {
            let hostname = if has_indexes { hostname } else { hostname.with_path_of(hostnames) };
            hostname.validate_format(validate_dns1123_subdomain);
        }
    }
}

pub(super) fn validate_hostname(spec: Cursor) {
    for label in ["hostname", "subdomain"].into_iter().filter_map(|field| spec.get_nonzero(field)) {
        label.validate_format(validate_dns1123_label);
    }
    let Some(hostname) = spec.get("hostnameOverride") else { return };
    for field in ["setHostnameAsFQDN", "hostNetwork"].into_iter().filter(|field| spec.get_bool(field)) {
        hostname.forbidden(&format!("may not be specified when {field} is true"));
    }
    if hostname.len() > MAX_HOSTNAME_OVERRIDE_LENGTH {
        hostname.too_long(MAX_HOSTNAME_OVERRIDE_LENGTH);
    }
    hostname.validate_format(validate_dns1123_subdomain);
}
