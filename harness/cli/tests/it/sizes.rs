//! Tests the request and etcd size limits, whose cases are too large to store under `manifests/`.

use serde_json::json;

use crate::live::{build_crd, build_resource};
use crate::support::TestDirectory;

#[test]
fn size_limits_match_real_server() {
    let directory = TestDirectory::new();
    let build_blob = |kibibytes: usize| build_resource("Blob", &format!("b{kibibytes}"), "x".repeat(kibibytes * 1024));
    let oversized_crd = build_crd("Tome", json!({"type": "string", "description": "x".repeat(1536 * 1024)}));
    directory.write_manifests(
        "a.yaml",
        &[
            build_crd("Blob", json!({"type": "string"})),
            build_blob(1535),
            build_blob(1536),
            build_blob(3072),
            oversized_crd,
        ],
    );
    let report =
        directory.run_command("run a.yaml --k8s 1.34.3 --nearest-patch --output json").assert_exit_code(1).parse_json();
    let codes: Vec<_> =
        report["results"].as_array().unwrap().iter().map(|result| result["server"]["code"].as_u64()).collect();
    assert_eq!(codes, [None, None, Some(500), Some(413), Some(500)]);
}
