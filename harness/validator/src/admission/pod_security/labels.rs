//! Reads a Namespace's Pod Security labels.

use std::fmt;

use crdmatrix_core::{ObjectView, Value};

use crate::admission::kinds::POD_SECURITY_LABEL_PREFIX;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    #[default]
    Privileged,
    Baseline,
    Restricted,
}

const LEVELS: [(&str, Level); 3] =
    [("privileged", Level::Privileged), ("baseline", Level::Baseline), ("restricted", Level::Restricted)];

/// A level in one version of the standards. It displays as `restricted:v1.30`.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Standard {
    pub(super) level: Level,
    /// `None` for `latest`.
    pub(super) minor: Option<i64>,
}

impl fmt::Display for Standard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (level, _) = LEVELS[self.level as usize];
        match self.minor {
            Some(minor) => write!(formatter, "{level}:v1.{minor}"),
            None => write!(formatter, "{level}:latest"),
        }
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct InvalidLabel<'a> {
    pub(super) key: &'a str,
    pub(super) value: &'a str,
    pub(super) detail: &'static str,
}

/// The modes that affect a response. `audit` does not.
#[derive(Debug, Default)]
pub(super) struct NamespacePolicy<'a> {
    pub(super) enforce: Standard,
    pub(super) warn: Standard,
    pub(super) invalid_labels: Vec<InvalidLabel<'a>>,
}

impl<'a> NamespacePolicy<'a> {
    pub(super) fn from_namespace(namespace: &'a Value) -> Self {
        let labels = ObjectView(namespace).metadata().get_field("labels").entries();
        let find_label = |mode: &str, suffix: &str| {
            let has_name = |key: &str| {
                key.strip_prefix(POD_SECURITY_LABEL_PREFIX).and_then(|name| name.strip_prefix(mode)) == Some(suffix)
            };
            let (key, value) = labels.iter().find(|(key, _)| has_name(key))?;
            Some((key.as_str(), value.as_str().unwrap_or_default()))
        };
        let mut invalid_labels = Vec::new();
        let [enforce, _, mut warn] = ["enforce", "audit", "warn"].map(|mode| {
            let mut standard = Standard::default();
            if let Some((key, value)) = find_label(mode, "") {
                match LEVELS.iter().find(|(name, _)| *name == value) {
                    Some(&(_, level)) => standard.level = level,
                    None => invalid_labels.push(InvalidLabel {
                        key,
                        value,
                        detail: "must be one of privileged, baseline, restricted",
                    }),
                }
            }
            if let Some((key, value)) = find_label(mode, "-version").filter(|(_, value)| *value != "latest") {
                standard.minor = parse_minor(value);
                if standard.minor.is_none() {
                    invalid_labels.push(InvalidLabel { key, value, detail: r#"must be "latest" or "v1.x""# });
                }
            }
            standard
        });
        // `warn` defaults to `enforce`.
        if find_label("warn", "").is_none() {
            warn.level = enforce.level;
            if find_label("warn", "-version").is_none() {
                warn.minor = enforce.minor;
            }
        }
        Self { enforce, warn, invalid_labels }
    }
}

fn parse_minor(version: &str) -> Option<i64> {
    let digits = version.strip_prefix("v1.")?;
    digits.parse().ok().filter(|minor: &i64| *minor >= 0 && minor.to_string() == digits)
}
