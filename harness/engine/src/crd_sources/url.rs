//! A URL that is displayed without its credentials.

use std::fmt;
use std::net::IpAddr;

use super::SourceError;

/// The query parameters that select content. Any other parameter may be a token.
const PUBLIC_PARAMETERS: [&str; 12] =
    ["at", "branch", "file", "format", "id", "inline", "name", "path", "raw", "ref", "tag", "version"];

/// A shorter value is not searched for in messages, because it would match unrelated text.
const MIN_SECRET_LENGTH: usize = 4;

/// An absolute URL without a fragment. `Display` and `Debug` omit its user info and private query parameters.
#[derive(Clone, PartialEq, Eq)]
pub struct Url {
    scheme: String,
    user_info: String,
    /// Includes the port.
    host: String,
    /// Empty, or starts with a slash.
    pub(super) path: String,
    query: Vec<String>,
}

impl Url {
    /// Parses `text`, whose scheme must be one of `schemes`. `http` is allowed only for a loopback host.
    pub(super) fn parse(text: &str, schemes: &[&str]) -> Result<Self, SourceError> {
        let (scheme, rest) = text.split_once("://").ok_or(SourceError::InvalidUrl("it has no scheme"))?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (user_info, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let url = Self {
            scheme: scheme.to_ascii_lowercase(),
            user_info: user_info.to_owned(),
            host: host.to_ascii_lowercase(),
            path: path.to_owned(),
            query: query.split('&').filter(|parameter| !parameter.is_empty()).map(str::to_owned).collect(),
        };
        let reason = if !schemes.contains(&url.scheme.as_str()) {
            "its scheme is not supported"
        } else if text.contains(|character: char| character.is_whitespace() || character.is_control())
            || text.contains('#')
        {
            "percent-encode its spaces, control characters and `#`"
        } else if !url.has_valid_host() || user_info.starts_with('-') {
            "its host or port is invalid; percent-encode any `/`, `?` or `#` in a password"
        } else if url.scheme == "http" && !url.is_loopback() {
            "http is allowed only for a loopback host; use https"
        } else {
            return Ok(url);
        };
        Err(SourceError::InvalidUrl(reason))
    }

    fn split_host(&self) -> (&str, Option<&str>) {
        match self.host.rsplit_once(':') {
            Some((name, port)) if !port.ends_with(']') => (name, Some(port)),
            _ => (&self.host, None),
        }
    }

    fn parse_ip_address(&self) -> Option<IpAddr> {
        self.split_host().0.trim_start_matches('[').trim_end_matches(']').parse().ok()
    }

    fn has_valid_host(&self) -> bool {
        if self.scheme == "file" {
            return self.host.is_empty();
        }
        let (name, port) = self.split_host();
        let is_domain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
        (is_domain || self.parse_ip_address().is_some()) && port.is_none_or(|port| port.parse::<u16>().is_ok())
    }

    /// Returns the lowercase scheme.
    pub fn scheme(&self) -> &str {
        &self.scheme
    }

    /// Returns the lowercase host, with the port if the URL has one.
    pub fn host(&self) -> &str {
        &self.host
    }

    pub(super) fn is_loopback(&self) -> bool {
        self.split_host().0 == "localhost" || self.parse_ip_address().is_some_and(|address| address.is_loopback())
    }

    /// Returns true if the user info is a credential. An SSH user name alone is not.
    pub fn has_private_user_info(&self) -> bool {
        !self.user_info.is_empty() && (self.scheme != "ssh" || self.user_info.contains(':'))
    }

    /// Returns the URL of `relative_path` under this one, with the same credentials.
    pub(super) fn join(&self, relative_path: &str) -> Self {
        Self { path: format!("{}/{relative_path}", self.path.trim_end_matches('/')), ..self.clone() }
    }

    /// Resolves `link` against this directory. Credentials are kept only for the same scheme and host.
    pub(super) fn resolve_link(&self, link: &str) -> Result<Self, SourceError> {
        let origin = format!("{}://{}", self.scheme, self.host);
        let absolute_link = match link {
            _ if link.contains("://") => link.to_owned(),
            _ if link.starts_with('/') => format!("{origin}{link}"),
            _ => format!("{origin}{}/{}", self.path.trim_end_matches('/'), link.trim_start_matches("./")),
        };
        let mut url = Self::parse(&absolute_link, &["https", &self.scheme])?;
        if (&url.scheme, &url.host) == (&self.scheme, &self.host) && url.user_info.is_empty() {
            url.user_info.clone_from(&self.user_info);
            url.query.extend_from_slice(&self.query);
        }
        Ok(url)
    }

    /// Returns the whole URL, for a request. It must not be printed or stored.
    pub fn expose_credentials(&self) -> String {
        self.format(true)
    }

    fn format(&self, should_include_credentials: bool) -> String {
        let Self { scheme, user_info, host, path, query } = self;
        let has_user_info = !user_info.is_empty() && (should_include_credentials || !self.has_private_user_info());
        let mut text = if has_user_info {
            format!("{scheme}://{user_info}@{host}{path}")
        } else {
            format!("{scheme}://{host}{path}")
        };
        let parameters = query.iter().filter(|parameter| should_include_credentials || is_public(parameter));
        for (index, parameter) in parameters.enumerate() {
            text.extend([if index == 0 { "?" } else { "&" }, parameter]);
        }
        text
    }

    /// Creates the error for a failed download of this URL. `cause` may repeat the credentials.
    pub(super) fn create_download_error(&self, cause: impl fmt::Display) -> SourceError {
        let mut reason = cause.to_string().replace(&self.expose_credentials(), &self.to_string());
        let user_info_parts = self.user_info.split(':').filter(|_| self.has_private_user_info());
        let private_parameters = self.query.iter().filter(|parameter| !is_public(parameter));
        let values =
            private_parameters.map(|parameter| parameter.split_once('=').map_or(&parameter[..], |pair| pair.1));
        for secret in user_info_parts.chain(values).filter(|secret| secret.len() >= MIN_SECRET_LENGTH) {
            reason = reason.replace(secret, "<redacted>");
        }
        SourceError::Download { url: self.to_string(), reason }
    }
}

fn is_public(parameter: &str) -> bool {
    parameter.split_once('=').is_some_and(|(name, _)| PUBLIC_PARAMETERS.contains(&name))
}

impl fmt::Display for Url {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.format(false))
    }
}

impl fmt::Debug for Url {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_url(text: &str) -> Result<Url, SourceError> {
        Url::parse(text, &["https", "http", "ssh"])
    }

    #[test]
    fn displays_no_credentials() {
        for (text, expected) in [
            ("https://me:s3cret@example.com/a?ref=v1&sig=s3cret&s3cret", "https://example.com/a?ref=v1"),
            ("https://s3cret@[::1]:8/a@b", "https://[::1]:8/a@b"),
            ("ssh://git@example.com/a", "ssh://git@example.com/a"),
        ] {
            let url = parse_url(text).unwrap();
            assert_eq!((format!("{url:?}"), url.expose_credentials()), (expected.to_owned(), text.to_owned()));
            let error = url.create_download_error(format!("{text} failed")).to_string();
            assert_eq!(error, format!("cannot download {expected}: {expected} failed"));
        }
    }

    #[test]
    fn rejects_unsafe_and_ambiguous_urls() {
        for text in [
            "http://example.com/a",
            "http://127.0.0.1.example.com/a",
            "https://me:s3/cret@example.com",
            "ssh://-option/a",
            "ssh://-option@example.com/a",
            "https:///a",
            "https://example.com/a\nb",
            "ftp://example.com",
        ] {
            assert!(parse_url(text).is_err(), "{text}");
        }
    }

    #[test]
    fn link_to_another_host_gets_no_credentials() {
        let base = parse_url("https://me:s3cret@example.com/charts/").unwrap();
        for (link, expected) in [
            ("a.tgz", "https://me:s3cret@example.com/charts/a.tgz"),
            ("/a.tgz", "https://me:s3cret@example.com/a.tgz"),
            ("https://example.org/a.tgz", "https://example.org/a.tgz"),
        ] {
            assert_eq!(base.resolve_link(link).unwrap().expose_credentials(), expected);
        }
        assert!(base.resolve_link("http://127.0.0.1/a.tgz").is_err());
    }
}
