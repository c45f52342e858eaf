//! Merges the tables of consecutive minor versions, so that each distinct entry is written once.

use std::collections::{BTreeMap, BTreeSet};

use crdmatrix_core::Version;
use serde_json::{Value, json};

use crate::{Facts, Table};

const FORMAT: u32 = 1;

#[derive(Default)]
pub struct History {
    releases: Vec<(Version, Table)>,
}

impl History {
    pub fn add_release(&mut self, version: Version, table: Table) {
        self.releases.push((version, table));
    }

    /// Formats one entry on each line. `since` and `until` are the first minor version with and without it.
    ///
    /// With `skips_absent_sections`, only the releases that have a section count for the ranges of its entries.
    pub fn format_json(&self, skips_absent_sections: bool) -> String {
        let versions: Vec<_> = self.releases.iter().map(|(version, _)| version.to_string()).collect();
        let names: BTreeSet<_> = self.releases.iter().flat_map(|(_, table)| table.keys()).collect();
        let mut sections = Vec::new();
        for name in names {
            let releases: Vec<_> = (self.releases.iter())
                .map(|(version, table)| (version.minor, table.get(name)))
                .filter(|(_, section)| section.is_some() || !skips_absent_sections)
                .collect();
            let lines: Vec<_> = merge_entries(&releases).iter().map(|entry| format!("\n  {entry}")).collect();
            sections.push(format!("{}: [{}\n]", json!(name), lines.join(",")));
        }
        let sections = sections.join(",\n");
        format!("{{\"format\": {FORMAT}, \"recorded\": {}, \"entries\": {{\n{sections}\n}}}}\n", json!(versions))
    }
}

fn merge_entries(releases: &[(u16, Option<&BTreeMap<String, Facts>>)]) -> Vec<Value> {
    let names: BTreeSet<_> = releases.iter().filter_map(|(_, section)| *section).flat_map(BTreeMap::keys).collect();
    let mut entries = Vec::new();
    for name in names {
        let mut changes: Vec<_> =
            releases.iter().map(|(minor, section)| (*minor, section.and_then(|section| section.get(name)))).collect();
        changes.dedup_by_key(|(_, facts)| *facts);
        for (index, (minor, facts)) in changes.iter().enumerate() {
            let Some(facts) = facts else { continue };
            let mut entry = Facts::from_iter([("name".to_owned(), json!(name))]);
            entry.extend((*facts).clone());
            entry.extend((index > 0).then(|| ("since".to_owned(), json!(minor))));
            entry.extend(changes.get(index + 1).map(|(minor, _)| ("until".to_owned(), json!(minor))));
            entries.push(entry.into());
        }
    }
    entries
}
