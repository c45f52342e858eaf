//! The case families, and the generator that chooses among them.

use crdmatrix_core::Release;

use super::SeededRng;
use super::{Sample, builtin, cel, edit, families, policies, updates};
use crate::case::Case;

/// The inputs of a generator, other than the random number generator.
pub struct GeneratorContext {
    /// The tested versions that the release table covers, oldest first. Never empty.
    pub releases: Vec<Release>,
    /// The user's CRDs and their resources.
    pub samples: Vec<Sample>,
}

/// A generator for one kind of case.
#[derive(Debug)]
pub struct Family {
    /// The name that `--focus` accepts.
    pub name: &'static str,
    /// The description in `--help`.
    pub description: &'static str,
    /// The number of cases that this family generates per round.
    weight: usize,
    generate: fn(&mut SeededRng, &GeneratorContext) -> Case,
}

/// The name of the family that requires the user's manifests.
pub const EDITS_FAMILY: &str = "edits";

/// Every case family.
pub const FAMILIES: &[Family] = &[
    Family {
        name: "schemas",
        description: "Structural and nearly structural schemas",
        weight: 8,
        generate: families::generate_schemas_case,
    },
    Family {
        name: "definitions",
        description: "CRD fields other than the schema, and CRD updates",
        weight: 5,
        generate: families::generate_crds_case,
    },
    Family {
        name: "resources",
        description: "Values near each boundary of a schema",
        weight: 9,
        generate: families::generate_resources_case,
    },
    Family {
        name: "strings",
        description: "Formats, patterns, names and quantities",
        weight: 3,
        generate: families::generate_strings_case,
    },
    Family {
        name: "metadata",
        description: "Metadata, embedded resources, scale",
        weight: 3,
        generate: families::generate_metadata_case,
    },
    Family {
        name: "updates",
        description: "Sequences of resource updates",
        weight: 6,
        generate: updates::generate_updates_case,
    },
    Family {
        name: "versions",
        description: "Resources across added, changed and removed API versions",
        weight: 5,
        generate: updates::generate_versions_case,
    },
    Family {
        name: "ratcheting",
        description: "Updates after the schema has changed",
        weight: 6,
        generate: updates::generate_ratcheting_case,
    },
    Family {
        name: "compiling",
        description: "CEL syntax and type errors",
        weight: 12,
        generate: cel::generate_compilation_case,
    },
    Family { name: "costs", description: "Exact CEL cost estimates", weight: 12, generate: cel::generate_costs_case },
    Family {
        name: "revisions",
        description: "Updates to a CRD that has rules",
        weight: 4,
        generate: cel::generate_revisions_case,
    },
    Family {
        name: "evaluating",
        description: "CEL evaluation results for every library",
        weight: 7,
        generate: cel::generate_evaluation_case,
    },
    Family {
        name: "exhausting",
        description: "CEL runtime cost limits",
        weight: 1,
        generate: cel::generate_runtime_cost_case,
    },
    Family {
        name: "policies",
        description: "Admission policies, Pod Security and LimitRanges",
        weight: 1,
        generate: policies::generate_policies_case,
    },
    Family {
        name: "builtins",
        description: "Built-in kinds with a few faults each",
        weight: 12,
        generate: builtin::generate_creates_case,
    },
    Family {
        name: "builtin-updates",
        description: "Sequences of updates to built-in kinds",
        weight: 5,
        generate: builtin::generate_updates_case,
    },
    Family {
        name: EDITS_FAMILY,
        description: "Edits of the manifests in PATH",
        weight: 9,
        generate: edit::generate_edits_case,
    },
];

/// Generates the unbounded sequence of cases for a seed.
pub struct Generator {
    seed: u64,
    schedule: Vec<&'static Family>,
    context: GeneratorContext,
}

impl Generator {
    /// `families` must not be empty.
    pub fn new(seed: u64, families: &[&'static Family], context: GeneratorContext) -> Self {
        let max_weight = families.iter().map(|family| family.weight).max().unwrap_or(0);
        let schedule =
            (0..max_weight).flat_map(|pass| families.iter().copied().filter(move |family| family.weight > pass));
        Self { seed, schedule: schedule.collect(), context }
    }

    /// Returns the case at `index` and its family.
    pub fn generate_case(&self, index: usize) -> (&'static Family, Case) {
        let family = self.schedule[index % self.schedule.len()];
        (family, (family.generate)(&mut SeededRng::new(self.seed, index), &self.context))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crdmatrix_engine::executor::{OfflineExecutor, PlanExecutor};
    use crdmatrix_engine::plan::Plan;

    fn generate_cases(seed: u64, count: usize) -> Vec<Case> {
        let families: Vec<_> = FAMILIES.iter().filter(|family| family.name != EDITS_FAMILY).collect();
        let generator = Generator::new(
            seed,
            &families,
            GeneratorContext { releases: Release::all().collect(), samples: Vec::new() },
        );
        (0..count).map(|index| generator.generate_case(index).1).collect()
    }

    #[test]
    fn generation_is_deterministic_per_seed() {
        assert_eq!(generate_cases(1, 24), generate_cases(1, 24));
        assert!(generate_cases(1, 24).iter().zip(generate_cases(2, 24)).all(|(left, right)| *left != right));
    }

    #[test]
    fn generated_cases_get_verdicts_and_round_trip_through_yaml() {
        let cases = generate_cases(3, 48);
        let plan = Plan::new(&cases.iter().map(|case| case.to_input_set(None)).collect::<Vec<_>>());
        let versions: Vec<_> = Release::all().map(|release| release.version()).collect();
        assert!(
            OfflineExecutor
                .execute_plan(&plan, &versions)
                .iter()
                .all(|results| results.verdicts.iter().all(Option::is_some))
        );
        for document in cases.iter().flat_map(|case| &case.documents) {
            let text = crdmatrix_yaml::to_compact_string(document);
            let parsed = crdmatrix_yaml::read(&crdmatrix_yaml::Source::from_text(&text));
            assert_eq!(parsed[0].as_ref().unwrap().value(), document, "{text}");
        }
    }
}
