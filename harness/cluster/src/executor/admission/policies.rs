//! Keeps the policies and bindings on a server equal to those of a scope, with as few writes as possible.
//!
//! No admission applies to these objects, so each depends only on its own documents. They are compared by contents,
//! and therefore remain installed across sets that have the same ones.

use std::collections::BTreeMap;

use crdmatrix_core::{ObjectKey, ObjectView, Value};
use crdmatrix_validator::Mode;
use crdmatrix_validator::admission_kinds::{is_binding, is_policy};
use foldhash::HashSet;

use super::barriers::Barriers;
use super::policy_rewrite::exempt_own_requests;
use crate::Result;
use crate::api::{Persist, Resource};
use crate::executor::api::{ApiSession, WriteRequest, check_client_side};

#[derive(Default)]
pub(super) struct InstalledPolicies(BTreeMap<ObjectKey, InstalledObject>);

/// A policy or a binding.
struct InstalledObject {
    mode: Mode,
    documents: Vec<Value>,
    /// For each document, the status code if it was rejected.
    codes: Vec<Option<u16>>,
    /// One entry for each accepted document. They differ only if the names are generated.
    stored: Vec<(ObjectKey, Resource)>,
}

/// The policies and bindings that should be in force.
#[derive(Clone, Copy)]
pub(super) struct ExpectedPolicies<'a> {
    pub(super) documents: &'a [&'a Value],
    pub(super) mode: Mode,
}

impl ExpectedPolicies<'_> {
    pub(super) const NONE: Self = Self { documents: &[], mode: Mode::Apply };

    /// Returns the documents that can affect a request for the resource `plural`.
    pub(super) fn select_documents(self, plural: &str) -> Vec<Value> {
        let keys = select_keys(self.documents, plural);
        self.documents.iter().copied().filter(|document| keys.contains(&build_key(document))).cloned().collect()
    }
}

pub(super) fn is_policy_or_binding(object: &Value) -> bool {
    let kind = ObjectView(object).group_kind();
    is_policy(kind) || is_binding(kind)
}

impl InstalledPolicies {
    /// Installs `expected` and deletes all else. With a `plural`, changes only what can affect that resource.
    pub(super) async fn synchronize(
        &mut self,
        api: &ApiSession,
        barriers: &mut Barriers,
        expected: ExpectedPolicies<'_>,
        plural: Option<&str>,
    ) -> Result<()> {
        let mut expected_objects = BTreeMap::<_, Vec<Value>>::new();
        for &document in expected.documents {
            expected_objects.entry(build_key(document)).or_default().push(document.clone());
        }
        let keys = match plural {
            Some(plural) => self.select_changeable_keys(expected, plural),
            None => self.0.keys().chain(expected_objects.keys()).cloned().collect(),
        };
        let is_outdated = |key: &ObjectKey, installed: &mut InstalledObject| {
            keys.contains(key)
                && (installed.mode != expected.mode || expected_objects.get(key) != Some(&installed.documents))
        };
        let outdated: Vec<_> = self.0.extract_if(.., is_outdated).flat_map(|(_, object)| object.stored).collect();
        for (key, resource) in outdated {
            api.client.force_delete_object(&resource.build_address("", &key.name)).await?;
            barriers.record_change(&key, &resource);
        }
        for (key, documents) in expected_objects {
            if keys.contains(&key) && !self.0.contains_key(&key) {
                let installed = InstalledObject::install(api, documents, expected.mode).await?;
                installed.stored.iter().for_each(|(key, resource)| barriers.record_change(key, resource));
                self.0.insert(key, installed);
            }
        }
        Ok(())
    }

    /// Returns the keys of the objects that must equal `expected` for a request for the resource `plural`.
    fn select_changeable_keys(&self, expected: ExpectedPolicies, plural: &str) -> HashSet<ObjectKey> {
        let installed = self.0.values().flat_map(|object| &object.documents);
        let documents: Vec<_> = installed.chain(expected.documents.iter().copied()).collect();
        let mut keys = select_keys(&documents, plural);
        // A policy without a binding has no effect, and installing it again would compile it again.
        let bound_names: HashSet<_> = expected.documents.iter().map(|document| get_policy_name(document)).collect();
        for policy in documents.iter().map(|document| ObjectView(document)) {
            if is_policy(policy.group_kind()) && !bound_names.contains(policy.name()) {
                keys.remove(&build_key(policy.0));
            }
        }
        keys
    }

    /// Returns the documents that the server has accepted.
    pub(super) fn iter_accepted(&self) -> impl Iterator<Item = &Value> {
        let results = self.0.values().flat_map(|object| object.documents.iter().zip(&object.codes));
        results.filter(|(_, code)| code.is_none()).map(|(document, _)| document)
    }

    /// Returns the status code if `document` is installed and was rejected.
    pub(super) fn get_rejection_code(&self, document: &Value) -> Option<u16> {
        let object = self.0.get(&build_key(document))?;
        object.documents.iter().zip(&object.codes).find_map(|(other, code)| code.filter(|_| other == document))
    }
}

impl InstalledObject {
    async fn install(api: &ApiSession, documents: Vec<Value>, mode: Mode) -> Result<Self> {
        let mut installed = Self { mode, documents: Vec::new(), codes: Vec::new(), stored: Vec::new() };
        for document in &documents {
            let code = installed.store_document(api, document).await?;
            installed.codes.push(code);
        }
        Ok(Self { documents, ..installed })
    }

    /// Returns the status code if `document` is rejected.
    async fn store_document(&mut self, api: &ApiSession, document: &Value) -> Result<Option<u16>> {
        let Some(resource) = api.discover_built_in_resource(document).await? else { return Ok(Some(404)) };
        if let Some(rejection) = check_client_side(document, self.mode) {
            return Ok(rejection.code);
        }
        let object = &exempt_own_requests(document);
        let request = WriteRequest { object, resource: &resource, mode: self.mode, may_exist: !self.stored.is_empty() };
        let response = api.send_request(&request, Persist::Store).await?;
        let Ok(stored) = response.parse_json::<Value>() else { return Ok(Some(response.code)) };
        self.stored.push((build_key(&stored), resource));
        Ok(None)
    }
}

fn build_key(document: &Value) -> ObjectKey {
    ObjectKey::new(document, false)
}

fn get_policy_name(binding: &Value) -> &str {
    binding.get_field("spec").get_str("policyName")
}

/// Returns the keys of the policies among `documents` that can match the resource `plural`, and of their bindings.
fn select_keys(documents: &[&Value], plural: &str) -> HashSet<ObjectKey> {
    let policies = documents.iter().filter(|document| can_match_resource(document, plural));
    let names: HashSet<_> = policies.clone().map(|policy| ObjectView(policy).name()).collect();
    let bindings = documents.iter().filter(|document| names.contains(get_policy_name(document)));
    policies.chain(bindings).map(|document| build_key(document)).collect()
}

/// Returns false only if `policy` matches no request for `plural`. API groups are ignored, since some are equivalent.
fn can_match_resource(policy: &Value, plural: &str) -> bool {
    let rules = policy.get_field("spec").get_field("matchConstraints").get_field("resourceRules").items();
    let patterns = rules.iter().flat_map(|rule| rule.get_field("resources").items()).filter_map(Value::as_str);
    patterns.filter_map(|pattern| pattern.split('/').next()).any(|resource| resource == "*" || resource == plural)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::sentinel::POLICY_API_VERSION;
    use super::*;

    fn build_object(kind: &str, name: &str, spec: serde_json::Value) -> Value {
        let object = json!({"apiVersion": POLICY_API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec});
        serde_json::from_value(object).unwrap()
    }

    #[test]
    fn selects_the_policies_that_can_match_and_their_bindings() {
        let mut documents = Vec::new();
        for (name, pattern) in [("pods", "pods"), ("all", "*/*"), ("namespaces", "namespaces/*")] {
            let constraints = json!({"matchConstraints": {"resourceRules": [{"resources": [pattern]}]}});
            documents.push(build_object("ValidatingAdmissionPolicy", name, constraints));
            let binding_name = format!("{name}-binding");
            documents.push(build_object(
                "ValidatingAdmissionPolicyBinding",
                &binding_name,
                json!({"policyName": name}),
            ));
        }
        let documents: Vec<_> = documents.iter().collect();
        let selected = ExpectedPolicies { documents: &documents, mode: Mode::Apply }.select_documents("namespaces");
        let names: Vec<_> = selected.iter().map(|document| ObjectView(document).name()).collect();
        assert_eq!(names, ["all", "all-binding", "namespaces", "namespaces-binding"]);
    }
}
