//! Tests binary resolution against a mock of the envtest releases.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crdmatrix_cluster::backend::{Backend, ProcessBackend, ServerFlags};
use crdmatrix_cluster::binaries::{Binaries, BinaryResolver, Cache, Envtest, get_platform};
use crdmatrix_cluster::{Event, Progress, VersionRequest};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha512};
use tempfile::{TempDir, tempdir};

use crate::mock_server::{MockServer, build_response};

const VERSIONS: [&str; 4] = ["1.29.5", "1.30.0", "1.30.3", "1.30.10"];
const PROGRAMS: [&str; 3] = ["etcd", "kube-apiserver", "kubectl"];

fn build_script(version: &str) -> String {
    format!("#!/bin/sh\necho Kubernetes v{version}\n")
}

fn build_archive(version: &str, programs: &[&str]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for program in programs {
        let (mut header, contents) = (tar::Header::new_gnu(), build_script(version));
        header.set_size(contents.len() as u64);
        archive.append_data(&mut header, format!("controller-tools/envtest/{program}"), contents.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

fn build_index(url: &str, programs: &[&str]) -> String {
    let format_release = |version: &str, platform: &str| {
        let hash = hex::encode(Sha512::digest(build_archive(version, programs)));
        let file = format!("envtest-v{version}-{platform}.tar.gz");
        format!("  v{version}:\n    {file}:\n      hash: {hash}\n      selfLink: {url}/release/{version}\n")
    };
    let ineligible_releases =
        format_release("1.30.11", "plan9-mips") + &format_release("1.30.12-alpha.1", &get_platform());
    format!(
        "releases:\n{}{ineligible_releases}",
        VERSIONS.map(|version| format_release(version, &get_platform())).concat()
    )
}

/// A mock server with an index and archives behind redirects, as on GitHub, plus an empty cache.
struct MockReleases {
    server: MockServer,
    cache: TempDir,
}

impl MockReleases {
    fn new() -> Self {
        Self::with_handler(&PROGRAMS, |archive, _| build_response(200, "", archive))
    }

    /// `serve` receives the archive and the number of previous requests for it.
    fn with_handler(programs: &'static [&str], serve: fn(Vec<u8>, usize) -> Vec<u8>) -> Self {
        let server = MockServer::with_handler(move |url, path, request_count| match path.rsplit_once('/') {
            Some(("/release", version)) => build_response(302, &format!("Location: {url}/archive/{version}\r\n"), ""),
            Some(("/archive", version)) => serve(build_archive(version, programs), request_count),
            Some(("", "index")) => build_response(200, "", build_index(url, programs)),
            _ => build_response(404, "", ""),
        });
        Self { server, cache: tempdir().unwrap() }
    }

    fn create_resolver(&self) -> BinaryResolver {
        let sources = vec![Box::new(Envtest::new(format!("{}/index", self.server.url))) as _];
        BinaryResolver { assets: None, cache: Cache::new(self.cache.path()).unwrap(), sources }
    }

    fn count_downloads(&self) -> usize {
        self.server.requests().iter().filter(|path| path.starts_with("/archive/")).count()
    }
}

async fn resolve_version(resolver: &BinaryResolver, version: &str, nearest_patch: bool) -> Result<Binaries, String> {
    let requested = VersionRequest { version: version.parse().unwrap(), nearest_patch };
    resolver.resolve_binaries(requested, &Progress::new(drop)).await.map_err(|error| error.to_string())
}

fn list_file_names(directory: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

fn build_truncated_response(archive: Vec<u8>) -> Vec<u8> {
    let mut bytes = build_response(200, "", archive);
    bytes.truncate(bytes.len() - 20);
    bytes
}

#[tokio::test]
async fn minor_version_downloads_newest_patch_then_uses_cache() {
    let releases = MockReleases::new();
    let events = Arc::new(Mutex::new(Vec::new()));
    let sink = events.clone();
    let requested = VersionRequest { version: "1.30".parse().unwrap(), nearest_patch: false };
    let progress = Progress::new(move |event| sink.lock().unwrap().push(event));
    let binaries = releases.create_resolver().resolve_binaries(requested, &progress).await.unwrap();

    assert_eq!(binaries.version.to_string(), "1.30.10");
    assert_eq!(list_file_names(&binaries.directory), ["etcd", "kube-apiserver"]);
    let program = binaries.directory.join("kube-apiserver");
    assert_eq!(fs::read_to_string(&program).unwrap(), build_script("1.30.10"));
    assert_ne!(fs::metadata(program).unwrap().permissions().mode() & 0o100, 0);
    let size = build_archive("1.30.10", &PROGRAMS).len() as u64;
    assert_eq!(events.lock().unwrap().last(), Some(&Event::Downloaded { done: size, total: Some(size) }));

    let requests = releases.server.requests();
    assert_eq!(resolve_version(&releases.create_resolver(), "1.30", false).await, Ok(binaries));
    assert_eq!(releases.server.requests(), requests);
}

#[tokio::test]
async fn exact_version_resolves_or_lists_available_versions() {
    let releases = MockReleases::new();
    assert_eq!(
        resolve_version(&releases.create_resolver(), "1.30.0", false).await.unwrap().version.to_string(),
        "1.30.0"
    );
    let error = resolve_version(&releases.create_resolver(), "1.30.2", false).await.unwrap_err();
    assert!(error.contains("1.30.0, 1.30.3, 1.30.10); pass --nearest-patch"), "{error}");
    assert_eq!(
        resolve_version(&releases.create_resolver(), "1.30.2", true).await.unwrap().version.to_string(),
        "1.30.3"
    );
    assert!(
        resolve_version(&releases.create_resolver(), "1.31.0", true)
            .await
            .unwrap_err()
            .contains("(available: 1.29.5, 1.30.0")
    );
}

#[tokio::test]
async fn does_not_cache_truncated_download() {
    let releases = MockReleases::with_handler(&PROGRAMS, |archive, _| build_truncated_response(archive));
    let resolver = releases.create_resolver();
    let error = resolve_version(&resolver, "1.30", false).await.unwrap_err();
    assert!(error.contains(&format!("cannot download {}/release/1.30.10", releases.server.url)), "{error}");
    assert_eq!(releases.count_downloads(), 3);
    assert_eq!(list_file_names(resolver.cache.path()), ["lock"]);
}

#[tokio::test]
async fn retries_interrupted_transfer_and_503_response() {
    let releases = MockReleases::with_handler(&PROGRAMS, |archive, request_count| match request_count {
        0 => build_truncated_response(archive),
        1 => build_response(503, "", ""),
        _ => build_response(200, "", archive),
    });
    let binaries = resolve_version(&releases.create_resolver(), "1.30.3", false).await.unwrap();
    assert_eq!(fs::read_to_string(binaries.directory.join("etcd")).unwrap(), build_script("1.30.3"));
}

#[tokio::test]
async fn retries_stalled_transfer() {
    let releases = MockReleases::with_handler(&PROGRAMS, |archive, request_count| match request_count {
        0 => b"HTTP/1.1 200 X\r\nContent-Length: 100\r\n\r\npartial".into(),
        _ => build_response(200, "", archive),
    });
    let source = Envtest::new(format!("{}/index", releases.server.url)).with_idle_timeout(Duration::from_secs(2));
    let resolver = BinaryResolver { sources: vec![Box::new(source)], ..releases.create_resolver() };
    resolve_version(&resolver, "1.30.3", false).await.unwrap();
    assert!(releases.count_downloads() >= 2);
}

#[tokio::test]
async fn preflight_reports_truncated_cached_program_and_startup_replaces_it() {
    let releases = MockReleases::new();
    let etcd = resolve_version(&releases.create_resolver(), "1.30.3", false).await.unwrap().directory.join("etcd");
    fs::write(&etcd, "").unwrap();
    let create_backend = |resolver| ProcessBackend { resolver, flags: ServerFlags::default(), should_detach: false };
    let (requested, progress) =
        (VersionRequest { version: "1.30".parse().unwrap(), nearest_patch: false }, Progress::new(drop));

    let offline_backend = create_backend(BinaryResolver { sources: Vec::new(), ..releases.create_resolver() });
    let report = offline_backend.run_preflight_checks().await;
    assert!(!report.is_usable && format!("{report:?}").contains("1.30.3 is corrupt"), "{report:?}");
    let error = offline_backend.start_cluster(requested, &progress).await.err().unwrap().to_string();
    assert!(error.contains("are corrupt"), "{error}");

    // The replacement is a stub too, so this startup also fails.
    assert!(create_backend(releases.create_resolver()).start_cluster(requested, &progress).await.is_err());
    assert_eq!((fs::read_to_string(etcd).unwrap(), releases.count_downloads()), (build_script("1.30.3"), 2));
}

#[tokio::test]
async fn rejects_mismatched_incomplete_or_missing_archive() {
    let mismatched =
        MockReleases::with_handler(&PROGRAMS, |_, _| build_response(200, "", build_archive("0.0.0", &PROGRAMS)));
    let incomplete = MockReleases::with_handler(&["kube-apiserver"], |archive, _| build_response(200, "", archive));
    let missing = MockReleases::with_handler(&PROGRAMS, |_, _| build_response(404, "", ""));
    for (releases, expected_message) in [(mismatched, "SHA-512"), (incomplete, "cannot copy etcd"), (missing, "404")] {
        let error = resolve_version(&releases.create_resolver(), "1.30.3", false).await.unwrap_err();
        assert!(error.contains(expected_message), "{error}");
        assert_eq!((releases.count_downloads(), releases.create_resolver().cache.list_versions()), (1, vec![]));
    }
}

#[tokio::test]
async fn concurrent_runs_share_one_download() {
    let releases = MockReleases::new();
    let resolvers = [(); 4].map(|()| releases.create_resolver());
    let results =
        futures::future::join_all(resolvers.iter().map(|resolver| resolve_version(resolver, "1.30.3", false))).await;
    assert!(results.iter().all(|binaries| binaries.is_ok() && *binaries == results[0]), "{results:?}");
    assert_eq!(releases.count_downloads(), 1);
}

#[tokio::test]
async fn redownloads_incomplete_cache_entry() {
    let releases = MockReleases::new();
    let etcd = resolve_version(&releases.create_resolver(), "1.30.3", false).await.unwrap().directory.join("etcd");
    fs::remove_file(&etcd).unwrap();
    resolve_version(&releases.create_resolver(), "1.30.3", false).await.unwrap();
    assert!(etcd.is_file());
}

#[tokio::test]
async fn unavailable_source_falls_back_to_other_sources_and_cache() {
    let releases = MockReleases::new();
    let unavailable_source = || Box::new(Envtest::new(format!("{}/gone", releases.server.url)));
    let mut resolver = releases.create_resolver();
    resolver.sources.insert(0, unavailable_source());
    let cached = resolve_version(&resolver, "1.30.3", false).await.unwrap();

    resolver.sources = vec![unavailable_source()];
    assert_eq!(resolve_version(&resolver, "1.30.0", true).await, Ok(cached));
    let error = resolve_version(&resolver, "1.30.0", false).await.unwrap_err();
    assert!(error.contains("(available: 1.30.3)") && error.contains("/gone"), "{error}");
}

#[tokio::test]
async fn prefers_assets_directory_only_for_matching_version() {
    let (releases, directory) = (MockReleases::new(), tempdir().unwrap());
    let resolver = BinaryResolver { assets: Some(directory.path().to_owned()), ..releases.create_resolver() };
    assert!(
        resolve_version(&resolver, "1.30", false).await.unwrap_err().contains("must include kube-apiserver and etcd")
    );

    // Write from a subprocess: a child of a parallel test could inherit our open descriptor and cause ETXTBSY.
    let write_command = r#"printf %s "$0" | tee etcd >kube-apiserver && chmod +x kube-apiserver"#;
    assert!(
        Command::new("sh")
            .args(["-c", write_command, &build_script("1.30.1")])
            .current_dir(&directory)
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(resolve_version(&resolver, "1.30", false).await.unwrap().directory, directory.path());
    assert!(releases.server.requests().is_empty());
    assert_eq!(resolve_version(&resolver, "1.29", false).await.unwrap().version.to_string(), "1.29.5");
}
