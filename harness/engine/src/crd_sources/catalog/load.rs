//! Adds a CRD for each missing kind that a catalog has. Only those schemas are read.

use std::collections::BTreeMap;
use std::time::Duration;

use crdmatrix_core::crd::{CrdView, ReservedName};
use crdmatrix_core::{GroupVersionKind, Release, Value, Version};
use crdmatrix_yaml::Source;
use foldhash::HashSet;
use rayon::prelude::*;

use super::Catalog;
use super::convert::convert_root_schema;
use super::crd::CrdNames;
use super::location::MAX_CACHE_AGE;
use super::references::inline_references;
use super::repair::{RepairedSchema, repair_schema};
use crate::config::versions::{format_versions, get_sort_key};
use crate::config::{SetSpec, Toolchains};
use crate::crd_sources::missing::MissingKind;
use crate::crd_sources::{SourceError, SourceStore};
use crate::sources::{Inputs, Origin};
use crate::text::format_count;

/// The converted schema of one version of a kind.
struct CatalogSchema {
    /// The name in reports.
    name: String,
    /// One for each Kubernetes version, or the reason why the schema is unusable.
    repaired: Result<Vec<RepairedSchema>, String>,
}

/// Adds the CRDs of `missing_kinds` to `inputs`. For each schema, the first catalog of `set` that has it is used.
pub(in crate::crd_sources) fn add_catalog_crds(
    set: &SetSpec,
    missing_kinds: &[MissingKind],
    toolchains: &Toolchains,
    inputs: &mut Inputs,
) {
    let all_versions: Vec<_> = Release::all().map(|release| release.version()).collect();
    let versions = if set.inputs.versions.is_empty() { &all_versions } else { &set.inputs.versions };
    // `run` also takes versions outside the release table.
    let find_nearest =
        |version: Version| Release::all().min_by_key(|other| other.version().minor.abs_diff(version.minor));
    let resolve_release =
        |&version: &Version| toolchains.resolve_release(version).ok().or_else(|| find_nearest(version));
    let releases: Vec<_> = versions.iter().filter_map(resolve_release).collect();

    let mut schemas = BTreeMap::new();
    for catalog in &set.catalogs {
        let identities = missing_kinds.iter().flat_map(iter_identities);
        let identities: Vec<_> = identities.filter(|identity| !schemas.contains_key(identity)).collect();
        match read_schemas(catalog, &identities, &set.inputs.store, &releases, &mut inputs.notes) {
            Ok(found) => schemas.extend(found),
            Err(error) => inputs.add_source_error(catalog, &error),
        }
    }

    let mut reserved_names = list_reserved_names(inputs);
    for missing in missing_kinds {
        let mut usable_schemas = Vec::new();
        for identity in iter_identities(missing) {
            match schemas.get(&identity) {
                Some(CatalogSchema { name, repaired: Ok(repaired) }) => {
                    inputs.notes.extend(describe_removals(name, repaired, versions));
                    usable_schemas.push((identity.version, name.as_str(), &repaired[..]));
                }
                Some(CatalogSchema { name, repaired: Err(reason) }) => inputs.add_error(name, None, reason.clone()),
                None => {}
            }
        }
        let Some(&(_, file_name, _)) = usable_schemas.first() else { continue };
        let is_reserved = |plural: &str| reserved_names.contains(&format!("{plural}.{}", missing.group));
        let names = CrdNames::new(&missing.group, missing.get_kind(), is_reserved);
        reserved_names.insert(format!("{}.{}", names.plural, missing.group));
        let build_crd = |index: usize| {
            let schemas: Vec<_> =
                usable_schemas.iter().map(|(version, _, repaired)| (*version, &repaired[index].schema)).collect();
            names.build_crd(&schemas, missing.has_namespace)
        };
        add_crd_files(file_name, (0..releases.len()).map(build_crd).zip(versions.iter().copied()), inputs);
    }
}

fn iter_identities(missing: &MissingKind) -> impl Iterator<Item = GroupVersionKind<'_>> {
    missing.versions.iter().map(|version| GroupVersionKind { group: &missing.group, version, kind: missing.get_kind() })
}

/// Returns each plural, singular and short name of the CRDs in `inputs`, as `name.group`.
fn list_reserved_names(inputs: &Inputs) -> HashSet<String> {
    let mut names = HashSet::default();
    for crd in inputs.iter_crds().map(|(_, crd)| CrdView(crd.value())) {
        for name in crd.list_reserved_names() {
            if let ReservedName::Resource(name) = name {
                names.insert(format!("{name}.{}", crd.group()));
            }
        }
    }
    names
}

/// Converts the schemas of `identities` that `catalog` has. If a download fails, an outdated cache is used instead.
fn read_schemas<'a>(
    catalog: &Catalog,
    identities: &[GroupVersionKind<'a>],
    store: &SourceStore,
    releases: &[Release],
    notes: &mut Vec<String>,
) -> Result<Vec<(GroupVersionKind<'a>, CatalogSchema)>, SourceError> {
    let read_all = |store: &SourceStore, max_age: Duration| -> Result<Vec<_>, SourceError> {
        let read_one = |&identity: &GroupVersionKind<'a>| {
            let Some(bytes) = catalog.read_schema_with_max_age(identity, store, max_age)? else { return Ok(None) };
            let (name, repaired) = (catalog.format_schema_name(identity), convert_schema(&bytes, releases));
            Ok(Some((identity, CatalogSchema { name, repaired })))
        };
        identities.par_iter().with_max_len(1).map(read_one).filter_map(Result::transpose).collect()
    };
    read_all(store, MAX_CACHE_AGE).or_else(|error| {
        let schemas = read_all(&SourceStore::default(), Duration::MAX).map_err(|_| error.clone())?;
        notes.push(format!("{catalog}: using cached schemas that may be outdated: {error}"));
        Ok(schemas)
    })
}

fn convert_schema(bytes: &[u8], releases: &[Release]) -> Result<Vec<RepairedSchema>, String> {
    let source: Value = serde_json::from_str(Source::new(bytes).text())
        .map_err(|error| format!("the catalog's schema is not valid JSON: {error}"))?;
    let schema = convert_root_schema(&inline_references(source))
        .ok_or("the catalog's file is not the JSON Schema of an object")?;
    repair_schema(schema, releases).map_err(|reason| format!("cannot convert the catalog's schema to a CRD: {reason}"))
}

fn describe_removals(name: &str, repaired: &[RepairedSchema], versions: &[Version]) -> Option<String> {
    let max_count = repaired.iter().map(|schema| schema.removed_count).max().filter(|count| *count > 0)?;
    let affected = versions.iter().zip(repaired).filter(|(_, schema)| schema.removed_count > 0);
    let mut affected_versions: Vec<_> = affected.map(|(version, _)| *version).collect();
    affected_versions.sort_by_key(|&version| get_sort_key(version));
    Some(format!(
        "{name}: not checking up to {} that {} would reject in a CRD",
        format_count(max_count, "constraint"),
        format_versions(&affected_versions, versions)
    ))
}

/// Adds one file for each distinct CRD of `crds`, which pairs each with a Kubernetes version.
fn add_crd_files(name: &str, crds: impl Iterator<Item = (Value, Version)>, inputs: &mut Inputs) {
    let mut distinct_crds: Vec<(Value, Vec<Version>)> = Vec::new();
    for (crd, version) in crds {
        match distinct_crds.iter_mut().find(|(other, _)| *other == crd) {
            Some((_, versions)) => versions.push(version),
            None => distinct_crds.push((crd, vec![version])),
        }
    }
    let depends_on_version = distinct_crds.len() > 1;
    for (crd, versions) in distinct_crds {
        let text = Source::from_text(serde_json::to_string(&crd).unwrap_or_default());
        let mut parsed = Inputs::parse_definitions(name.to_owned(), Origin::Catalog, text);
        parsed.files.iter_mut().for_each(|file| file.versions = depends_on_version.then(|| versions.clone()));
        inputs.append(parsed);
    }
}
