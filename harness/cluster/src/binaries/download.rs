//! HTTP downloads, with retries and proxies.

use std::io;
use std::time::Duration;

use crdmatrix_engine::BoxError;
use ureq::Proxy;
use ureq::tls::{RootCerts, TlsConfig};

use super::get_env_var;
use crate::{Error, Result};

pub(crate) const MAX_ATTEMPTS: u32 = 3;
pub(crate) const RETRY_DELAY: Duration = Duration::from_millis(250);
pub(crate) const DEFAULT_IDLE_TIMEOUT: Duration = Duration::from_secs(30);

/// A GET request.
pub(crate) struct HttpRequest<'a> {
    /// Its user info is sent as basic authentication.
    pub url: &'a str,
    /// A bearer token. Like the user info, it is not sent after a redirect.
    pub token: Option<String>,
    /// How long no data may arrive.
    pub idle_timeout: Duration,
    /// How long one attempt may take.
    pub total_timeout: Option<Duration>,
}

/// Requests the public `url` with [`send_with_retries`].
pub(super) fn download_with_retries<T>(
    url: &str,
    idle_timeout: Duration,
    read_body: impl Fn(ureq::Body) -> Result<T, ureq::Error>,
) -> Result<T> {
    let request = HttpRequest { url, token: None, idle_timeout, total_timeout: None };
    send_with_retries(&request, read_body).map_err(Error::with_action(format!("download {url}")))
}

/// Sends `request` and passes the body to `read_body`. Retries if the host is overloaded, the transfer is interrupted,
/// or a timeout elapses. A redirect from HTTPS to HTTP is an error.
pub(crate) fn send_with_retries<T>(
    request: &HttpRequest,
    read_body: impl Fn(ureq::Body) -> Result<T, ureq::Error>,
) -> Result<T, BoxError> {
    let uri: http::Uri = request.url.parse()?;
    #[allow(deprecated, reason = "kube and testcontainers use ring, and two providers cannot both be the default")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(RootCerts::PlatformVerifier);
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .https_only(uri.scheme_str() == Some("https"))
        .proxy(select_proxy(&uri)?)
        .timeout_connect(Some(request.idle_timeout))
        .timeout_per_read(Some(request.idle_timeout))
        .timeout_global(request.total_timeout)
        .build()
        .new_agent();
    let mut attempt = 1;
    loop {
        let mut builder = agent.get(&uri);
        if let Some(token) = &request.token {
            builder = builder.header("Authorization", format!("Bearer {token}"));
        }
        match builder.call().and_then(|response| read_body(response.into_body())) {
            Err(error) if attempt < MAX_ATTEMPTS && is_transient(&error) => std::thread::sleep(RETRY_DELAY * attempt),
            // This error has the URL after the redirect, which may be signed.
            Err(ureq::Error::RequireHttpsOnly(_)) => return Err("the server redirects from HTTPS to HTTP".into()),
            result => return Ok(result?),
        }
        attempt += 1;
    }
}

/// Returns the proxy for the scheme of `uri`, or else `ALL_PROXY`, as curl does. ureq's order is the reverse.
fn select_proxy(uri: &http::Uri) -> Result<Option<Proxy>> {
    if Proxy::try_from_env().is_some_and(|proxy| proxy.is_no_proxy(uri)) {
        return Ok(None);
    }
    let names = [uri.scheme_str().unwrap_or_default(), "all"].map(|scheme| format!("{scheme}_proxy"));
    for name in names.into_iter().flat_map(|name| [name.to_uppercase(), name]) {
        if let Some(proxy_url) = get_env_var(&name) {
            return Proxy::new(&proxy_url).map(Some).map_err(Error::with_action(format!("use the proxy in {name}")));
        }
    }
    Ok(None)
}

fn is_transient(error: &ureq::Error) -> bool {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
    match error {
        ureq::Error::StatusCode(code) => matches!(code, 408 | 429 | 500 | 502..=504),
        ureq::Error::Timeout(_) => true,
        ureq::Error::Io(error) => {
            matches!(error.kind(), ConnectionAborted | ConnectionReset | TimedOut | UnexpectedEof)
        }
        _ => false,
    }
}
