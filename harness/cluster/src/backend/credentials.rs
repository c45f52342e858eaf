//! Generates a certificate and a token for one server.

use std::net::SocketAddr;

use rcgen::{CertificateParams, KeyPair};
use serde_json::json;

use crate::workspace::{KUBECONFIG, Workspace, generate_random_hex};
use crate::{Error, Result};

pub(super) const CERTIFICATE_FILE: &str = "server.crt";
pub(super) const PRIVATE_KEY_FILE: &str = "server.key";
pub(super) const PUBLIC_KEY_FILE: &str = "server.pub";
pub(super) const TOKEN_FILE: &str = "tokens.csv";

/// Contains secrets, so it does not implement `Debug`. Secrets are passed in files, never in arguments.
pub(super) struct Credentials {
    certificate: rcgen::Certificate,
    key: KeyPair,
    token: String,
}

impl Credentials {
    pub(super) fn new() -> Result<Self> {
        let key = KeyPair::generate().map_err(Error::with_action("generate a key"))?;
        let certificate = CertificateParams::new(["127.0.0.1".to_owned()]).and_then(|params| params.self_signed(&key));
        Ok(Self {
            certificate: certificate.map_err(Error::with_action("generate a certificate"))?,
            key,
            token: generate_random_hex::<32>()?,
        })
    }

    /// Returns the name and contents of each file that the server reads.
    pub(super) fn to_files(&self) -> [(&'static str, String); 4] {
        [
            (CERTIFICATE_FILE, self.certificate.pem()),
            (PRIVATE_KEY_FILE, self.key.serialize_pem()),
            (PUBLIC_KEY_FILE, self.key.public_key_pem()),
            (TOKEN_FILE, format!("{},crdmatrix,crdmatrix,system:masters\n", self.token)),
        ]
    }

    /// Writes a kubeconfig for the server at `address` to `workspace`, and returns the equivalent client configuration.
    pub(super) fn write_kubeconfig(&self, address: SocketAddr, workspace: &Workspace) -> Result<kube::Config> {
        let url = format!("https://{address}");
        workspace.write_file(CERTIFICATE_FILE, self.certificate.pem())?;
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "crdmatrix",
            "contexts": [{"name": "crdmatrix", "context": {"cluster": "crdmatrix", "user": "crdmatrix"}}],
            "clusters": [{"name": "crdmatrix", "cluster": {"server": url, "certificate-authority": CERTIFICATE_FILE}}],
            "users": [{"name": "crdmatrix", "user": {"token": self.token}}],
        });
        workspace.write_file(KUBECONFIG, kubeconfig.to_string())?;

        let mut config = kube::Config::new(url.parse().map_err(Error::with_action("parse the server URL"))?);
        config.root_cert = Some(vec![self.certificate.der().to_vec()]);
        config.auth_info.token = Some(self.token.clone().into());
        Ok(config)
    }
}
