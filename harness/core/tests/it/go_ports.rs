//! Compares our ports with results recorded from Go. Each function formats its result like `record.go`.

use std::fmt::Display;
use std::path::Path;

use crdmatrix_core::go::netip::{Addr, Prefix};
use crdmatrix_core::go::regexp::Regexp;
use crdmatrix_core::go::time::{Layout, Time};
use crdmatrix_core::go::url::Url;
use crdmatrix_core::go::{Error, base64, fmt, json, strconv, time};
use crdmatrix_core::kubernetes::formats::Format;
use crdmatrix_core::release::MinorRelease;
use crdmatrix_core::{CapabilityTracker, Release, Value};

#[test]
fn matches_all_results_recorded_from_go() {
    let (mut case_count, mut mismatches) = (0, Vec::new());
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/go_results").read_dir().unwrap() {
        let path = file.unwrap().path();
        let version = path.file_stem().unwrap().to_str().unwrap().parse().unwrap();
        let verified_build = MinorRelease::find(version).unwrap().verified.unwrap();
        let release = Release::with_toolchain(version, Some(verified_build.go_version)).unwrap();
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            let [operation, first_input, second_input, expected]: [String; 4] = serde_json::from_str(line).unwrap();
            let actual = run_operation(&operation, &first_input, &second_input, &release.track_capabilities()).unwrap();
            case_count += 1;
            if actual != expected {
                mismatches.push(format!(
                    "{} {operation} {first_input:?} {second_input:?}\n  expected: {expected}\n  actual: {actual}",
                    release.version()
                ));
            }
        }
    }
    assert!(
        case_count > 1000 && mismatches.is_empty(),
        "{} of {case_count} cases differ:\n{}",
        mismatches.len(),
        mismatches.join("\n")
    );
}

fn run_operation(
    operation: &str,
    first_input: &str,
    second_input: &str,
    capabilities: &CapabilityTracker,
) -> Option<String> {
    let to_hex = |bytes: Vec<u8>| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    Some(match operation {
        "regexp" => format_result(Regexp::parse(first_input, capabilities).map(|regexp| {
            format!(
                "{} {}",
                regexp.is_match(second_input),
                format_list(regexp.find_all(second_input, None).into_iter().map(strconv::quote))
            )
        })),
        "quote" => strconv::quote(first_input),
        "number" => describe_number(first_input),
        "json" => {
            let value: Value = serde_json::from_str(first_input).ok()?;
            let (text, length) = (json::marshal(&value), json::compute_marshaled_length(&value));
            format!("{text} {length} {} {}", fmt::format_value(&value), fmt::format_go_syntax(&value))
        }
        "base64" => [base64::decode_std(first_input), base64::decode_url(first_input)]
            .map(|bytes| format_result(bytes.map(to_hex)))
            .join("; "),
        "duration" => format_result(time::parse_duration(first_input).map(time::format_duration)),
        "time" => [Layout::Rfc3339, Layout::Date, Layout::Local]
            .map(|layout| Time::parse(layout, first_input, capabilities))
            .map(|time| format_result(time.map(|time| format!("{} {time}", time.seconds))))
            .join("; "),
        "ip" => describe_ip(first_input, second_input, capabilities)?,
        "url" => describe_url(first_input, capabilities),
        "format" => Format::from_name(first_input, capabilities)?.is_valid(second_input, capabilities).to_string(),
        _ => return None,
    })
}

fn format_result(result: Result<impl Display, Error>) -> String {
    result.map_or_else(|error| error.to_string(), |value| value.to_string())
}

fn format_list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(" "))
}

fn describe_number(text: &str) -> String {
    let describe_float = |value| {
        let (exponent, fixed) = (strconv::format_exponent(value, Some(2)), strconv::format_fixed(value, Some(1)));
        format!("{} {exponent} {fixed}", strconv::format_float(value))
    };
    [
        strconv::parse_int(text).map(|value| value.to_string()),
        strconv::parse_uint(text).map(|value| value.to_string()),
        strconv::parse_bool(text).map(|value| value.to_string()),
        strconv::parse_float(text).map(describe_float),
    ]
    .map(|result| result.unwrap_or("none".into()))
    .join(" ")
}

fn describe_ip(prefix: &str, addr: &str, capabilities: &CapabilityTracker) -> Option<String> {
    Some(match (Addr::parse(addr, capabilities), Prefix::parse(prefix, capabilities)) {
        (Ok(ip), Ok(prefix)) if !ip.has_zone() && !ip.is4_in6() => {
            let results = [
                prefix.contains(ip),
                prefix.overlaps(Prefix::parse(&format!("{ip}/16"), capabilities).ok()?),
                ip.is_unspecified(),
                ip.is_loopback(),
                ip.is_link_local_multicast(),
                ip.is_link_local_unicast(),
                ip.is_global_unicast(),
            ];
            format!("{ip} {}", results.map(|result| result.to_string()).join(" "))
        }
        (ip, prefix) => format!(
            "{}; {}",
            format_result(ip.map(|ip| format!("{} {}", ip.has_zone(), ip.is4_in6()))),
            format_result(prefix.map(|prefix| format!("{prefix} {}", prefix.masked())))
        ),
    })
}

fn describe_url(text: &str, capabilities: &CapabilityTracker) -> String {
    let parts = Url::parse(text, capabilities).map(|url| {
        let query = format_list(
            url.parse_query(capabilities).into_iter().map(|(key, values)| format!("{key}:{}", format_list(values))),
        );
        let (host, name, port) = (url.host(), url.hostname(), url.port());
        format!("{url} {} {host} {name} {port} {} map{query}", url.scheme(), url.escaped_path())
    });
    format!("{}; {}", format_result(Url::parse_request_uri(text, capabilities).map(|_| "")), format_result(parts))
}
