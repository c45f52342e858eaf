//! The downloads of CRD sources and catalogs.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crdmatrix_core::Value;
use crdmatrix_engine::BoxError;
use crdmatrix_engine::crd_sources::{Network, Url};
use crdmatrix_engine::git::TemporaryDirectory;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::api::Client;
use crate::backend::ExistingBackend;
use crate::binaries::download::{self, DEFAULT_IDLE_TIMEOUT, HttpRequest, MAX_ATTEMPTS, RETRY_DELAY};
use crate::binaries::get_env_var;
use crate::workspace::{Workspace, install_signal_handlers};
use crate::{Error, Result, subprocess};

/// The limit for one attempt at one source.
const TOTAL_TIMEOUT: Duration = Duration::from_secs(600);

/// The most that git or helm may write.
const MAX_DIRECTORY_BYTES: u64 = 1_000_000_000;
const SIZE_CHECK_INTERVAL: Duration = Duration::from_millis(500);

const CRD_PAGE_PATH: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?limit=50";

/// This machine's network.
#[derive(Debug, Clone, Copy)]
pub struct SystemNetwork;

impl Network for SystemNetwork {
    fn download_file(&self, url: &Url, max_bytes: u64) -> Result<Option<Vec<u8>>, BoxError> {
        let request = HttpRequest {
            url: &url.expose_credentials(),
            token: find_token(url.host()).filter(|_| !url.has_private_user_info()),
            idle_timeout: DEFAULT_IDLE_TIMEOUT,
            total_timeout: Some(TOTAL_TIMEOUT),
        };
        match download::send_with_retries(&request, |body| body.into_with_config().limit(max_bytes).read_to_vec()) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if matches!(error.downcast_ref(), Some(ureq::Error::StatusCode(404))) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn run_download(&self, build_command: &dyn Fn(&Path) -> Command) -> Result<Box<dyn TemporaryDirectory>, BoxError> {
        install_signal_handlers()?;
        let mut attempt = 1;
        loop {
            let workspace = Workspace::new()?;
            let mut command = build_command(workspace.path());
            command.process_group(0);
            // git and helm have no exit code for a transient failure.
            match subprocess::block_on(run_within_limits(&workspace, command)) {
                Ok(()) => return Ok(Box::new(workspace)),
                Err(Error::Command { .. }) if attempt < MAX_ATTEMPTS => std::thread::sleep(RETRY_DELAY * attempt),
                Err(Error::Command { status, output, .. }) => return Err(format!("{status}\n{output}").into()),
                Err(error) => return Err(error.into()),
            }
            attempt += 1;
        }
    }

    fn list_cluster_crds(&self, context: &str) -> Result<Vec<Value>, BoxError> {
        let backend = ExistingBackend { context: Some(context.to_owned()) };
        Ok(subprocess::block_on(async {
            let client = Client::new(backend.load_config().await?)?.into_read_only();
            let result = tokio::time::timeout(TOTAL_TIMEOUT, list_crds(&client)).await;
            result.map_err(|_| create_timeout_error())?
        })?)
    }
}

/// Returns the token for `host` in `CRDMATRIX_TOKENS`, a comma-separated list of `HOST=TOKEN`.
fn find_token(host: &str) -> Option<String> {
    let tokens = get_env_var("CRDMATRIX_TOKENS")?;
    let mut entries = tokens.split(',').filter_map(|entry| entry.trim().split_once('='));
    entries.find(|(name, _)| name.eq_ignore_ascii_case(host)).map(|(_, token)| token.to_owned())
}

fn create_timeout_error() -> Error {
    Error::Timeout { description: "the download".to_owned(), seconds: TOTAL_TIMEOUT.as_secs() }
}

/// A process that exceeds a limit is killed when `workspace` is dropped.
async fn run_within_limits(workspace: &Workspace, command: Command) -> Result<()> {
    let process = workspace.spawn_process("download", command).await?;
    let wait_for_size_limit = async {
        while measure_directory(workspace.path()) <= MAX_DIRECTORY_BYTES {
            tokio::time::sleep(SIZE_CHECK_INTERVAL).await;
        }
    };
    tokio::select! {
        result = process.wait_for_success() => result,
        () = tokio::time::sleep(TOTAL_TIMEOUT) => Err(create_timeout_error()),
        () = wait_for_size_limit => {
            Err(Error::Setup(format!("the download is larger than {} MB", MAX_DIRECTORY_BYTES / 1_000_000)))
        }
    }
}

/// Returns the total size of the files under `directory`, in bytes.
fn measure_directory(directory: &Path) -> u64 {
    let measure_entry = |entry: std::fs::DirEntry| match entry.metadata() {
        Ok(metadata) if metadata.is_dir() => measure_directory(&entry.path()),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    };
    std::fs::read_dir(directory).into_iter().flatten().flatten().map(measure_entry).sum()
}

async fn list_crds(client: &Client) -> Result<Vec<Value>> {
    let (mut crds, mut path) = (Vec::new(), CRD_PAGE_PATH.to_owned());
    loop {
        let page: Value = client.get_path(&path).await?.parse_json()?;
        crds.extend_from_slice(page.get_field("items").items());
        match page.get_field("metadata").get_str("continue") {
            "" => return Ok(crds),
            token => path = format!("{CRD_PAGE_PATH}&continue={}", utf8_percent_encode(token, NON_ALPHANUMERIC)),
        }
    }
}
