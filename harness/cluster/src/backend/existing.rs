//! A cluster from the user's kubeconfig.

use async_trait::async_trait;
use crdmatrix_core::Version;
use kube::config::KubeConfigOptions;

use super::{Backend, PreflightReport};
use crate::api::Client;
use crate::{Cluster, Error, Progress, Result, VersionRequest};

/// Uses an existing cluster, sending only dry runs.
#[derive(Debug, Clone)]
pub struct ExistingBackend {
    /// The kubeconfig context. The current context is never used implicitly.
    pub context: Option<String>,
}

impl ExistingBackend {
    /// Returns the cluster's version.
    pub async fn get_version(&self) -> Result<Version> {
        Client::new(self.load_config().await?)?.get_version().await.map(|(version, _)| version)
    }

    pub(crate) async fn load_config(&self) -> Result<kube::Config> {
        let Some(context) = &self.context else {
            return Err(Error::Setup("the existing backend requires --context".to_owned()));
        };
        let options = KubeConfigOptions { context: Some(context.clone()), ..KubeConfigOptions::default() };
        kube::Config::from_kubeconfig(&options).await.map_err(Error::with_action(format!("load the context {context}")))
    }
}

#[async_trait]
impl Backend for ExistingBackend {
    async fn start_cluster(&self, requested: VersionRequest, progress: &Progress) -> Result<Cluster> {
        let config = self.load_config().await?;
        progress.report_step(format!("connecting to {}", self.context.as_deref().unwrap_or_default()));
        Cluster::connect_existing(config, requested).await
    }

    async fn run_preflight_checks(&self) -> PreflightReport {
        PreflightReport::from_required_checks(vec![(
            "cluster",
            self.get_version().await.map(|version| format!("Kubernetes {version}")),
        )])
    }

    fn estimate_memory_mib(&self) -> u64 {
        1
    }
}
