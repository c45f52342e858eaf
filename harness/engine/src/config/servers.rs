//! The settings that select and configure real API servers.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

/// Flags that change what a server accepts, as feature gates do.
const VERDICT_FLAGS: [&str; 3] = ["--feature-gates", "--emulated-version", "--min-compatibility-version"];

/// Non-default API server settings.
#[derive(Debug, Clone, Default)]
pub struct ServerSettings {
    /// Maps a feature gate's name to whether it is enabled.
    pub feature_gates: BTreeMap<String, bool>,
    /// Additional flags, each as `--name=value`.
    pub flags: Vec<String>,
}

impl ServerSettings {
    /// Returns the reason the validator cannot predict servers with these settings, or `None` if it can.
    pub fn find_unsupported_setting(&self) -> Option<String> {
        let gates = self.feature_gates.iter().map(|(gate, is_enabled)| format!("the feature gate {gate}={is_enabled}"));
        let flags =
            self.flags.iter().filter(|flag| VERDICT_FLAGS.iter().any(|prefix| flag.starts_with(prefix))).cloned();
        gates.chain(flags).next().map(|setting| format!("the validator does not model {setting}"))
    }
}

/// The backend that provides API servers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum BackendName {
    #[default]
    Process,
    Kind,
    Container,
    Existing,
}

impl BackendName {
    /// Every backend, with the default first.
    pub const ALL: [Self; 4] = [Self::Process, Self::Kind, Self::Container, Self::Existing];

    /// Returns the name in options and matrix files.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Process => "process",
            Self::Kind => "kind",
            Self::Container => "container",
            Self::Existing => "existing",
        }
    }
}

/// Selects and configures a backend. `None` selects the default.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BackendOptions {
    /// The backend to use.
    pub backend: Option<BackendName>,
    /// Whether to use the closest patch version if the exact version is unavailable.
    pub nearest_patch: bool,
    /// The number of versions to run concurrently.
    pub jobs: Option<NonZeroUsize>,
    /// Whether to leave the servers running.
    pub keep: bool,
    /// The directory with the process backend's binaries.
    pub assets: Option<PathBuf>,
    /// The kind backend's image template.
    pub node_image: Option<String>,
    /// The container backend's image template for kube-apiserver.
    pub apiserver_image: Option<String>,
    /// The container backend's image template for etcd.
    pub etcd_image: Option<String>,
    /// The kubeconfig context of the existing cluster.
    pub context: Option<String>,
}
