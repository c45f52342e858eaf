//! API server responses.

use bytes::Bytes;
use http::HeaderMap;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Status, StatusCause};
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// Message prefixes of 500 responses that indicate a storage failure rather than an invalid request.
const STORAGE_ERROR_PREFIXES: [&str; 4] = [
    "etcdserver: request timed out",
    "etcdserver: leader changed",
    "etcdserver: no leader",
    "rpc error: code = Unavailable",
];

/// A complete response.
#[derive(Debug, Clone)]
pub struct Response {
    /// The HTTP status code.
    pub code: u16,
    /// The texts of the `Warning` headers.
    pub warnings: Vec<String>,
    body: Bytes,
    request: String,
}

impl Response {
    pub(super) fn new(request: String, code: u16, headers: &HeaderMap, body: Bytes) -> Self {
        let warnings = headers.get_all(http::header::WARNING).iter();
        let warnings =
            warnings.map(|header| parse_warning_header(&String::from_utf8_lossy(header.as_bytes()))).collect();
        Self { code, warnings, body, request }
    }

    /// Returns true if the status code is 2xx.
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.code)
    }

    /// Returns the size of the body in bytes.
    pub fn body_size(&self) -> usize {
        self.body.len()
    }

    /// Returns this response with the body that `replace` computes from the current one.
    pub fn map_body(self, replace: impl FnOnce(&str) -> String) -> Self {
        Self { body: replace(&String::from_utf8_lossy(&self.body)).into(), ..self }
    }

    /// Deserializes the body. Errors if the request did not succeed.
    pub fn parse_json<T: DeserializeOwned>(&self) -> Result<T> {
        self.ensure_success()?;
        serde_json::from_slice(&self.body)
            .map_err(Error::with_action(format!("parse the response to {}", self.request)))
    }

    /// Errors unless the request succeeded.
    pub fn ensure_success(&self) -> Result<()> {
        if self.is_success() { Ok(()) } else { Err(self.to_unexpected_error()) }
    }

    /// Converts this response to an infrastructure error.
    pub fn to_unexpected_error(&self) -> Error {
        Error::UnexpectedResponse { request: self.request.clone(), code: self.code, message: self.get_message() }
    }

    /// Returns the `Status` message, or the raw body if there is none.
    pub fn get_message(&self) -> String {
        let status = self.parse_status().and_then(|status| status.message);
        status.unwrap_or_else(|| String::from_utf8_lossy(&self.body).trim().to_owned())
    }

    /// Returns the causes in the `Status` details.
    pub fn get_causes(&self) -> Vec<StatusCause> {
        self.parse_status().and_then(|status| status.details?.causes).unwrap_or_default()
    }

    /// Returns true if the server temporarily declined to process the request. Other 5xx codes, such as the 500 from
    /// server-side apply, can be verdicts.
    pub(super) fn is_busy(&self) -> bool {
        matches!(self.code, 429 | 503)
            || self.code == 403 && self.get_message().ends_with("not yet ready to handle request")
    }

    /// Returns true if the outcome is unknown: the request may or may not have taken effect.
    pub(super) fn is_indeterminate(&self) -> bool {
        let is_storage_error =
            |message: String| STORAGE_ERROR_PREFIXES.iter().any(|prefix| message.starts_with(prefix));
        matches!(self.code, 502 | 504) || self.code == 500 && is_storage_error(self.get_message())
    }

    /// Returns true if the server rejected the user rather than the manifest.
    pub(super) fn is_unauthorized(&self) -> bool {
        self.code == 401 || self.code == 403 && self.get_message().contains(" is forbidden: User \"")
    }

    fn parse_status(&self) -> Option<Status> {
        serde_json::from_slice(&self.body).ok()
    }
}

/// Extracts the text from a `Warning` header such as `299 - "a \"quoted\" word"`.
fn parse_warning_header(header: &str) -> String {
    let mut characters = header.split_once('"').map_or(header, |(_, rest)| rest).chars();
    let unescaped = || match characters.next()? {
        '"' => None,
        '\\' => characters.next(),
        other => Some(other),
    };
    std::iter::from_fn(unescaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unquotes_warning_header() {
        assert_eq!(
            parse_warning_header(r#"299 - "unknown field \"spec.é\\\"" "a date""#),
            r#"unknown field "spec.é\""#
        );
    }
}
