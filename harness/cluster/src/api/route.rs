//! The URL paths of objects.

use crdmatrix_core::GroupVersionKind;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

const SEGMENT_ENCODE_SET: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// Percent-encodes `text`, so that any value from a manifest remains a single path segment.
fn encode_segment(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, SEGMENT_ENCODE_SET)
}

/// Returns the path under which `api_version` is served.
pub(super) fn build_root_path(api_version: &str) -> String {
    let GroupVersionKind { group, version, .. } = GroupVersionKind::new(api_version, "");
    if version == api_version {
        format!("/api/{}", encode_segment(version))
    } else {
        format!("/apis/{}/{}", encode_segment(group), encode_segment(version))
    }
}

/// An API resource in one group version.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Resource {
    root_path: String,
    plural: String,
    /// Whether the resource is namespace-scoped.
    pub is_namespaced: bool,
    /// False for a kind that is only a request, such as TokenReview.
    pub is_deletable: bool,
}

/// The location of one object, which need not exist.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ObjectAddress {
    pub(super) collection: String,
    name: String,
}

impl Resource {
    pub(crate) fn new(api_version: &str, plural: &str, is_namespaced: bool) -> Self {
        let (root_path, plural) = (build_root_path(api_version), encode_segment(plural).to_string());
        Self { root_path, plural, is_namespaced, is_deletable: true }
    }

    /// Returns the CustomResourceDefinition resource.
    pub fn for_crds() -> Self {
        Self::new("apiextensions.k8s.io/v1", "customresourcedefinitions", false)
    }

    /// Returns the Namespace resource.
    pub fn for_namespaces() -> Self {
        Self::new("v1", "namespaces", false)
    }

    /// Returns the plural name, percent-encoded.
    pub fn plural(&self) -> &str {
        &self.plural
    }

    /// Returns the address of an object. `namespace` is ignored for a cluster-scoped resource.
    pub fn build_address(&self, namespace: &str, name: &str) -> ObjectAddress {
        let collection = if self.is_namespaced {
            format!("{}/namespaces/{}/{}", self.root_path, encode_segment(namespace), self.plural)
        } else {
            self.build_list_path()
        };
        ObjectAddress { collection, name: encode_segment(name).to_string() }
    }

    /// Returns the path that lists the objects in all namespaces.
    pub(super) fn build_list_path(&self) -> String {
        format!("{}/{}", self.root_path, self.plural)
    }
}

impl ObjectAddress {
    pub(crate) fn to_subresource(&self, name: &str) -> Self {
        Self { collection: self.to_path(), name: name.to_owned() }
    }

    pub(super) fn to_path(&self) -> String {
        format!("{}/{}", self.collection, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percent_encodes_path_segments() {
        let address = Resource::new("example.com/v1", "widgets", true).build_address("a/b", "c?dryRun=#é");
        assert_eq!(address.to_path(), "/apis/example.com/v1/namespaces/a%2Fb/widgets/c%3FdryRun%3D%23%C3%A9");
        assert_eq!(Resource::for_namespaces().build_address("ignored", "a.b").to_path(), "/api/v1/namespaces/a.b");
    }
}
