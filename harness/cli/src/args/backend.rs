//! The options that select and configure a backend.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use crdmatrix_cluster::backend::{ContainerBackend, KindBackend};
use crdmatrix_engine::config::{BackendName, BackendOptions};

/// Options for running real API servers.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Servers")]
pub struct BackendArgs {
    /// Backend that provides the API servers [default: process]
    #[arg(long, value_parser = create_backend_parser())]
    backend: Option<BackendName>,
    /// Use the closest patch version of the same minor if the exact version is unavailable
    #[arg(long)]
    nearest_patch: bool,
    /// Number of versions to run concurrently [default: as many as CPU and memory allow]
    #[arg(long, short = 'j', value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Leave the servers running and print how to access them
    #[arg(long)]
    keep: bool,
    /// process: directory containing kube-apiserver and etcd [default: $KUBEBUILDER_ASSETS]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    #[arg(long, value_name = "TEMPLATE", help = format_image_help("kind: node image", KindBackend::IMAGE))]
    node_image: Option<String>,
    #[arg(long, value_name = "TEMPLATE", help = format_image_help("container: kube-apiserver image", ContainerBackend::API_SERVER_IMAGE))]
    apiserver_image: Option<String>,
    #[arg(long, value_name = "TEMPLATE", help = format_image_help("container: etcd image", ContainerBackend::ETCD_IMAGE))]
    etcd_image: Option<String>,
    /// existing: kubeconfig context to use
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

fn format_image_help(description: &str, default: &str) -> String {
    format!("{description} [default: {default}]")
}

fn create_backend_parser() -> impl TypedValueParser<Value = BackendName> {
    let values = BackendName::ALL.map(|name| {
        PossibleValue::new(name.as_str()).help(match name {
            BackendName::Process => "kube-apiserver and etcd as local processes; needs no container engine",
            BackendName::Kind => "A kind cluster",
            BackendName::Container => "kube-apiserver and etcd in two containers",
            BackendName::Existing => "The cluster that --context selects, using only dry runs",
        })
    });
    PossibleValuesParser::new(values)
        .map(|text| BackendName::ALL.into_iter().find(|name| name.as_str() == text).unwrap_or_default())
}

impl BackendArgs {
    /// Returns the options as plain data.
    pub fn to_options(&self) -> BackendOptions {
        let Self { backend, nearest_patch, jobs, keep, assets, node_image, apiserver_image, etcd_image, context } =
            self.clone();
        BackendOptions { backend, nearest_patch, jobs, keep, assets, node_image, apiserver_image, etcd_image, context }
    }
}
