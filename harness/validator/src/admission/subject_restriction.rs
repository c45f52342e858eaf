//! The `CertificateSubjectRestriction` plugin.

use crdmatrix_core::Value;
use crdmatrix_core::go::base64;

use super::errors::build_forbidden;
use crate::Rejection;
use crate::builtin::x509::{CertificateRequest, decode_request_pem};
use crate::field_error::ErrorList;
use crate::rest::{AdmissionPlugin, RequestContext};

const CLIENT_SIGNER: &str = "kubernetes.io/kube-apiserver-client";
const SUPERUSER_GROUP: &str = "system:masters";

/// Rejects a request for a client certificate that would bypass authorization.
pub(super) struct CertificateSubjectRestriction;

impl AdmissionPlugin for CertificateSubjectRestriction {
    fn validate(&self, object: &Value, request: &RequestContext, _errors: &mut ErrorList) -> Result<(), Rejection> {
        if request.resource == "certificatesigningrequests.certificates.k8s.io"
            && request.old.is_none()
            && object.get_field("spec").get_str("signerName") == CLIENT_SIGNER
            && let Ok(pem) = base64::decode_std(object.get_field("spec").get_str("request"))
            && let Some(der) = decode_request_pem(&pem)
            && CertificateRequest::parse(&der)
                .is_some_and(|csr| csr.organizations.contains(&SUPERUSER_GROUP.as_bytes()))
        {
            let reason = format!("use of {CLIENT_SIGNER} signer with {SUPERUSER_GROUP} group is not allowed");
            return Err(build_forbidden(object, request, &reason));
        }
        Ok(())
    }
}
