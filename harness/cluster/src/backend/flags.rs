//! Server configuration. Every backend uses these settings, so that all produce the same verdicts.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr};

use crdmatrix_core::Version;

use super::credentials;
use crate::{Error, Result};

/// The first three plugins look up objects that are assumed to exist. The others act only on webhooks and policies,
/// and they delay the first request.
/// Each is paired with the first minor version that has it, because an unknown plugin prevents server startup.
const DISABLED_ADMISSION_PLUGINS: [(&str, u16); 6] = [
    ("ServiceAccount", 0),
    ("Priority", 0),
    ("RuntimeClass", 16),
    ("MutatingAdmissionWebhook", 0),
    ("ValidatingAdmissionWebhook", 0),
    ("ValidatingAdmissionPolicy", 26),
];

/// The Service networks. Each has 16 host bits.
pub(crate) const SERVICE_NETWORK_IPV4: Ipv4Addr = Ipv4Addr::new(10, 96, 0, 0);
pub(crate) const SERVICE_NETWORK_IPV6: Ipv6Addr = Ipv6Addr::new(0xfd00, 0x10, 0x96, 0, 0, 0, 0, 0);

const COMMON_FLAGS: [(&str, &str); 2] = [
    ("enable-priority-and-fairness", "false"),
    // The watch cache decodes every CRD again and converts every object, which may call a webhook.
    ("watch-cache", "false"),
];

/// Flags for a server outside a full control plane. The last two match kind's configuration.
const STANDALONE_FLAGS: [(&str, &str); 11] = [
    ("tls-cert-file", credentials::CERTIFICATE_FILE),
    ("tls-private-key-file", credentials::PRIVATE_KEY_FILE),
    ("token-auth-file", credentials::TOKEN_FILE),
    ("service-account-key-file", credentials::PUBLIC_KEY_FILE),
    ("service-account-signing-key-file", credentials::PRIVATE_KEY_FILE),
    ("anonymous-auth", "false"),
    ("advertise-address", "127.0.0.1"),
    ("endpoint-reconciler-type", "none"),
    ("profiling", "false"),
    ("allow-privileged", "true"),
    ("service-account-issuer", "https://kubernetes.default.svc.cluster.local"),
];

/// Trades memory for speed in a short-lived server. `GOMEMLIMIT` bounds memory use on large inputs.
pub(super) const GO_RUNTIME_ENV: [(&str, &str); 2] = [("GOGC", "800"), ("GOMEMLIMIT", "1200MiB")];

/// Additional kube-apiserver flags from the user. They override the default flags.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ServerFlags(BTreeMap<String, String>);

impl ServerFlags {
    /// Parses `flags`, each written as `--name=value`, or as `--name` for true.
    pub fn new(feature_gates: &BTreeMap<String, bool>, flags: &[String]) -> Result<Self> {
        let gates = feature_gates.iter().map(|(gate, is_enabled)| format!("--feature-gates={gate}={is_enabled}"));
        let mut values = BTreeMap::<String, String>::new();
        for flag in gates.chain(flags.iter().cloned()) {
            let (name, value) = flag.split_once('=').unwrap_or((&flag, "true"));
            let name = name.trim_start_matches('-');
            if name.is_empty() || name.contains(char::is_whitespace) {
                return Err(Error::Setup(format!("invalid server flag `{flag}`; expected --name=value")));
            }
            // Repeatable flags accept comma-separated lists.
            values.entry(name.to_owned()).and_modify(|list| *list += &format!(",{value}")).or_insert(value.to_owned());
        }
        Ok(Self(values))
    }

    /// Returns true if the user added no flags.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Merges the common flags, `extra` and the user's flags, keyed by flag name.
    pub(super) fn merge_with_defaults(&self, version: Version, extra: &[(&str, &str)]) -> BTreeMap<String, String> {
        let to_owned_pair = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
        let mut merged: BTreeMap<_, _> = COMMON_FLAGS.iter().chain(extra).map(to_owned_pair).collect();
        // The server rejects a plugin that is both enabled and disabled.
        let enabled = self.0.get("enable-admission-plugins").map_or("", String::as_str);
        let known = DISABLED_ADMISSION_PLUGINS
            .iter()
            .filter(|(_, min_minor)| version.minor >= *min_minor)
            .map(|(plugin, _)| *plugin);
        let disabled = known.filter(|plugin| !enabled.split(',').any(|name| name == *plugin));
        merged.insert("disable-admission-plugins".to_owned(), disabled.collect::<Vec<_>>().join(","));
        let service_networks = format!("{SERVICE_NETWORK_IPV4}/16,{SERVICE_NETWORK_IPV6}/112");
        merged.insert("service-cluster-ip-range".to_owned(), service_networks);
        merged.extend(self.0.clone());
        merged
    }

    /// Returns the arguments for a server whose working directory contains its credentials.
    pub(super) fn build_standalone_arguments(
        &self,
        version: Version,
        etcd_url: &str,
        address: &str,
        port: u16,
    ) -> Vec<String> {
        let port = port.to_string();
        let endpoint_flags = [("etcd-servers", etcd_url), ("bind-address", address), ("secure-port", &port)];
        let merged = self.merge_with_defaults(version, &[&STANDALONE_FLAGS[..], &endpoint_flags].concat());
        merged.iter().map(|(name, value)| format!("--{name}={value}")).collect()
    }
}

/// Returns the arguments for an ephemeral etcd that listens on `client_url` and `peer_url`.
pub(super) fn build_etcd_arguments(data_directory: &str, client_url: &str, peer_url: &str) -> Vec<String> {
    vec![
        format!("--data-dir={data_directory}"),
        format!("--listen-client-urls={client_url}"),
        format!("--advertise-client-urls={client_url}"),
        format!("--listen-peer-urls={peer_url}"),
        "--unsafe-no-fsync".to_owned(),
        // Even a single member waits for a leader election.
        "--heartbeat-interval=10".to_owned(),
        "--election-timeout=100".to_owned(),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn user_flags_accumulate_and_override_defaults() {
        let flags = ["--feature-gates=B=false", "--watch-cache", "enable-admission-plugins=Priority"].map(String::from);
        let merged = ServerFlags::new(&BTreeMap::from([("A".to_owned(), true)]), &flags)
            .unwrap()
            .merge_with_defaults(Version::from_minor(30), &[]);
        assert_eq!(merged["feature-gates"], "A=true,B=false");
        assert_eq!(merged["watch-cache"], "true");
        assert!(merged["disable-admission-plugins"].starts_with("ServiceAccount,RuntimeClass,"));
        assert!(ServerFlags::new(&BTreeMap::new(), &["--v 2".to_owned()]).is_err());
    }
}
