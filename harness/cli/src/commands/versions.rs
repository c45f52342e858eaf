//! `crdmatrix versions`.

use std::fmt::Write;

use crdmatrix_core::release::{BuildOrigin, CapabilitySpec, MINORS, MinorRelease, PatchRange, VerifiedBuild};
use crdmatrix_core::{Capability, Feature, GoVersion, Release, Version};
use crdmatrix_engine::{Exit, git};
use serde_json::json;

use crate::{Error, console};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Also list each version's changes
    #[arg(long)]
    changes: bool,
    /// Also list each version's changes to built-in kinds: feature gates, rules and wording
    #[arg(long, conflicts_with = "output")]
    built_in_changes: bool,
    /// The output format; JSON always includes the changes
    #[arg(short, long, value_name = "FORMAT", default_value = "table", value_parser = ["table", "json"])]
    output: String,
    /// Exit 1 if this Kubernetes git repository has a tag of a newer minor or patch release
    #[arg(long, value_name = "URL")]
    upstream: Option<String>,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    console::print_styled(&if args.output == "json" { render_json() } else { render_table(args) })?;
    let Some(url) = &args.upstream else { return Ok(Exit::Success) };
    let missing_versions = git::list_unknown_releases(url)?;
    for version in &missing_versions {
        console::print_error(format_args!("the release table lacks Kubernetes {version}"));
    }
    Ok(if missing_versions.is_empty() { Exit::Success } else { Exit::Unexpected })
}

fn list_changes(minor: &MinorRelease) -> Vec<(PatchRange, &'static CapabilitySpec)> {
    let specs = Capability::ALL.iter().map(|capability| capability.spec());
    let mut changes: Vec<_> = specs.filter_map(|spec| Some((spec.find_change(minor)?, spec))).collect();
    changes.sort_by_key(|(patches, _)| patches.since);
    changes
}

/// Returns a line for each feature that the latest patch of `minor` gains or loses over the previous minor version.
fn list_built_in_changes(minor: &MinorRelease) -> Vec<String> {
    let [Ok(old), Ok(new)] = [minor.newest.minor - 1, minor.newest.minor]
        .map(|minor| Release::new(Version::from_minor(minor)).map(|release| release.track_capabilities()))
    else {
        return Vec::new();
    };
    let changed = Feature::ALL.iter().filter(|&&feature| old.is_enabled(feature) != new.is_enabled(feature));
    let format_change = |&feature: &Feature| {
        let prefix = if new.is_enabled(feature) { "" } else { "No longer: " };
        format!("       built-in {prefix}{} ({})\n", feature.spec().summary, feature.spec().name)
    };
    changed.map(format_change).collect()
}

fn get_official_toolchain(minor: &MinorRelease) -> Option<GoVersion> {
    Release::new(minor.newest).ok().map(|release| release.go_version())
}

fn describe_build(build: VerifiedBuild) -> String {
    match build.origin {
        BuildOrigin::CondaForge => format!("conda-forge's build of {}, Go {}", build.version, build.go_version),
        BuildOrigin::Unofficial { tag } => {
            let qualifier = if tag.contains("-rc.") { "release candidate " } else { "" };
            format!("an unofficial build of {qualifier}{tag}, Go {}", build.go_version)
        }
    }
}

fn render_table(args: &Args) -> String {
    let mut text = "Minor  Latest   Go       Verified against\n".to_owned();
    for minor in MINORS {
        let evidence = minor.verified.map_or("upstream source only".to_owned(), describe_build);
        let go_version = get_official_toolchain(minor).map(String::from).unwrap_or_default();
        let _ = writeln!(text, "1.{:<4} {:<8} {go_version:<8} {evidence}", minor.newest.minor, minor.newest);
        for (patches, spec) in list_changes(minor).iter().filter(|_| args.changes) {
            let _ = write!(text, "       {:<8} {} ({}", patches.since, spec.summary, spec.name);
            text.extend(spec.find_first_go_version().map(|go_version| format!("; from Go {go_version}")));
            text.extend(patches.until.map(|until| format!("; reverted in {until}")));
            text.push_str(")\n");
        }
        text.extend(list_built_in_changes(minor).into_iter().filter(|_| args.built_in_changes));
    }
    text
}

fn render_json() -> String {
    let change_to_json = |(patches, spec): (PatchRange, &CapabilitySpec)| {
        json!({
            "name": spec.name,
            "since": patches.since,
            "until": patches.until,
            "go": spec.find_first_go_version(),
            "summary": spec.summary,
        })
    };
    let minor_to_json = |minor: &MinorRelease| {
        json!({
            "minor": format!("1.{}", minor.newest.minor),
            "newest": minor.newest,
            "go": get_official_toolchain(minor),
            "verified": minor.verified.map(|build| build.version),
            "verifiedBuild": minor.verified.map(describe_build),
            "changes": list_changes(minor).into_iter().map(change_to_json).collect::<Vec<_>>(),
        })
    };
    format!("{:#}\n", json!({"format": 1, "versions": MINORS.iter().map(minor_to_json).collect::<Vec<_>>()}))
}
