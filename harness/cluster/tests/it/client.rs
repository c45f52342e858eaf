//! Tests which requests the client retries and which responses it returns.

use crdmatrix_cluster::api::{Client, Persist, Resource, Response, Verb};

use crate::mock_server::{MockServer, build_response};

fn build_status_response(code: u16, message: &str) -> Vec<u8> {
    build_response(code, "", serde_json::json!({"kind": "Status", "apiVersion": "v1", "message": message}).to_string())
}

/// Starts a server that returns `responses` in order, and 200 afterwards.
fn start_server(responses: Vec<Vec<u8>>) -> (MockServer, Client) {
    let server = MockServer::with_handler(move |_, _, previous_count| {
        responses.get(previous_count).cloned().unwrap_or(build_response(200, "", "{}"))
    });
    let mut config = kube::Config::new(server.url.parse().unwrap());
    config.root_cert = Some(Vec::new());
    (server, Client::new(config).unwrap())
}

/// Sends one apply request. Returns the result and the number of HTTP requests made.
async fn send_apply(responses: Vec<Vec<u8>>, persist: Persist) -> (Result<Response, String>, usize) {
    let (server, client) = start_server(responses);
    let response =
        client.write_object(Verb::Apply, &Resource::for_crds().build_address("", "a"), "{}".into(), persist).await;
    (response.map_err(|error| error.to_string()), server.requests().len())
}

#[tokio::test]
async fn retries_429_and_503_responses() {
    let (response, request_count) = send_apply(
        vec![build_status_response(429, "slow down"), build_status_response(503, "starting")],
        Persist::Store,
    )
    .await;
    assert_eq!((response.unwrap().code, request_count), (200, 3));
}

#[tokio::test]
async fn returns_apply_500_without_retry() {
    let (response, request_count) =
        send_apply(vec![build_status_response(500, "failed to create typed patch object")], Persist::DryRun).await;
    assert_eq!((response.unwrap().get_message().as_str(), request_count), ("failed to create typed patch object", 1));
}

#[tokio::test]
async fn retries_indeterminate_request_only_for_dry_run_then_errors() {
    for indeterminate in
        [Vec::new(), build_status_response(504, "timeout"), build_status_response(500, "etcdserver: request timed out")]
    {
        let (response, request_count) = send_apply(vec![indeterminate.clone()], Persist::DryRun).await;
        assert_eq!((response.unwrap().code, request_count), (200, 2));
        let (response, request_count) = send_apply(vec![indeterminate.clone()], Persist::Store).await;
        assert!(response.is_err() && request_count == 1, "{response:?}");
        let (response, request_count) = send_apply(vec![indeterminate; 9], Persist::DryRun).await;
        assert!(response.is_err() && request_count == 4, "{response:?}");
    }
}

#[tokio::test]
async fn returns_error_for_authentication_and_authorization_failures() {
    let denied =
        build_status_response(403, r#"widgets "a" is forbidden: User "viewer" cannot patch resource "widgets""#);
    for rejection in [build_status_response(401, "Unauthorized"), denied] {
        assert!(send_apply(vec![rejection], Persist::DryRun).await.0.unwrap_err().contains("the server returned 40"));
    }
    let policy_rejection = build_status_response(403, r#"pods "a" is forbidden: violates PodSecurity"#);
    assert_eq!(send_apply(vec![policy_rejection], Persist::DryRun).await.0.unwrap().code, 403);
}

#[tokio::test]
async fn read_only_client_sends_every_write_as_dry_run() {
    let (server, client) = start_server(Vec::new());
    let (client, address) = (client.into_read_only(), Resource::for_namespaces().build_address("", "a"));
    for verb in [Verb::Apply, Verb::Create, Verb::Replace] {
        client.write_object(verb, &address, "{}".into(), Persist::Store).await.unwrap();
    }
    client.delete_object(&address).await.unwrap();
    let requests = server.requests();
    assert!(requests[..4].iter().all(|path| path.ends_with("dryRun=All")), "{requests:?}");
}

#[tokio::test]
async fn reports_closed_connection_as_500_only_if_server_is_healthy() {
    for (version_response, is_verdict) in
        [(build_response(200, "", r#"{"gitVersion": "v1.31.4"}"#), true), (Vec::new(), false)]
    {
        let server = MockServer::with_handler(
            move |_, path, _| if path == "/version" { version_response.clone() } else { Vec::new() },
        );
        let mut config = kube::Config::new(server.url.parse().unwrap());
        config.root_cert = Some(Vec::new());
        let address = Resource::for_crds().build_address("", "a");
        let response =
            Client::new(config).unwrap().submit_manifest(Verb::Apply, &address, "{}".into(), Persist::Store).await;
        assert_eq!(response.ok().map(|response| response.code), is_verdict.then_some(500));
    }
}
