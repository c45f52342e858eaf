//! Detects when the server has applied a CRD change.
//!
//! The server validates against the old schema until its handler processes the update, and no CRD field shows when
//! that happens. However, the handler processes all CRDs from one queue. The barrier therefore makes an observable
//! update to a sentinel CRD (its deprecation warning): once that update is served, so is every earlier change.

use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::json;
use tokio::sync::Mutex;

use super::{Client, Persist, Poller, Resource, Verb};
use crate::Result;

const GROUP: &str = "crdmatrix.invalid";
const PLURAL: &str = "barriers";

#[derive(Default)]
pub(super) struct Barrier {
    /// The number of rounds that have started.
    started_rounds: AtomicU64,
    /// The last round that was served.
    last_served_round: Mutex<u64>,
}

impl Barrier {
    /// Returns once every CRD change that was stored before this call is served.
    pub(super) async fn wait_for_updates(&self, client: &Client) -> Result<()> {
        let required_round = self.started_rounds.load(Ordering::SeqCst) + 1;
        let mut last_served_round = self.last_served_round.lock().await;
        if *last_served_round == 0 {
            // The first round proves nothing: a handler that is built lazily may not have processed any event.
            *last_served_round = self.run_round(client).await?;
            *last_served_round = self.run_round(client).await?;
        } else if *last_served_round < required_round {
            *last_served_round = self.run_round(client).await?;
        }
        Ok(())
    }

    async fn run_round(&self, client: &Client) -> Result<u64> {
        let round = self.started_rounds.fetch_add(1, Ordering::SeqCst) + 1;
        let (name, warning) = (format!("{PLURAL}.{GROUP}"), format!("round {round}"));
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": name},
            "spec": {
                "group": GROUP,
                "scope": "Cluster",
                "names": {"kind": "Barrier", "plural": PLURAL},
                "versions": [{
                    "name": "v1", "served": true, "storage": true, "deprecated": true, "deprecationWarning": warning,
                    "schema": {"openAPIV3Schema": {"type": "object"}},
                }],
            },
        });
        let address = Resource::for_crds().build_address("", &name);
        client.write_object(Verb::Apply, &address, crd.to_string().into(), Persist::Store).await?.ensure_success()?;

        let poll = Poller::new("the server to serve an updated CRD");
        // Wait for the server's own updates to the new CRD; they could move a later round ahead in the queue.
        while round == 1 && !client.read_object(&address).await?.parse_json::<super::StoredCrd>()?.is_established() {
            poll.wait_for_next_attempt().await?;
        }
        let probe = Resource::new(&format!("{GROUP}/v1"), PLURAL, false).build_address("", "probe");
        while !client.read_object(&probe).await?.warnings.contains(&warning) {
            poll.wait_for_next_attempt().await?;
        }
        Ok(round)
    }
}
