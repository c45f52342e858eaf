//! The cases for built-in kinds. A case has objects of one kind, so that none is admission input for another.

use crdmatrix_core::{Release, Value};
use crdmatrix_validator::{ApiServer, Manifest, Mode};
use serde_json::{Value as Json, json};

use super::bases::{self, Base};
use super::dictionary;
use super::mutations::{extend_object, mutate_object};
use super::values::{FieldType, remove_unknown_fields};
use crate::case::Case;
use crate::generate::families::format_resource_name;
use crate::generate::{GeneratorContext, SeededRng};

const TEMPLATE_POINTERS: [&str; 3] = ["/template", "/spec/template", "/spec/jobTemplate/spec/template"];

/// Generates the objects of one kind for one release.
struct ObjectGenerator {
    base: &'static Base,
    root_type: FieldType,
    release: Release,
}

impl ObjectGenerator {
    fn choose(rng: &mut SeededRng, context: &GeneratorContext) -> Option<Self> {
        let release = *rng.choose_ref(&context.releases)?;
        let bases = bases::list_bases(release).into_iter();
        let weighted: Vec<_> = bases.flat_map(|entry| std::iter::repeat_n(entry, entry.0.weight)).collect();
        let &(base, kind) = rng.choose_ref(&weighted)?;
        Some(Self { base, root_type: FieldType::new(&base.kind, kind.get_type(), release.version().minor), release })
    }

    /// Returns a base object with those of several random extensions that the validator accepts. The mutations that
    /// follow are not filtered, so the server also sees what the validator rejects.
    fn generate_valid_object(&self, rng: &mut SeededRng) -> Json {
        let base_object = rng.choose_ref(&self.base.objects).unwrap_or(&Json::Null);
        let mut object = self.adapt_seed(rng, base_object);
        for _ in 0..rng.choose_value([0, 2, 4, 8, 12]) {
            let mut extended = object.clone();
            extend_object(rng, &mut extended, &self.root_type);
            if self.is_accepted(&extended) {
                object = extended;
            }
        }
        object
    }

    /// Returns a seed with several faults, or a workload whose template has the spec of a Pod seed.
    fn choose_faulty_object(&self, rng: &mut SeededRng) -> Option<Json> {
        let base_object = rng.choose_ref(&self.base.objects)?;
        let template_pointer = TEMPLATE_POINTERS.into_iter().find(|pointer| base_object.pointer(pointer).is_some());
        let Some(pointer) = template_pointer.filter(|_| rng.sample_bool(40)) else {
            let fault = rng.choose_ref(self.base.get_faults())?;
            return Some(self.adapt_seed(rng, fault));
        };
        let (mut workload, pod) = (base_object.clone(), bases::choose_pod(rng)?);
        let template = workload.pointer_mut(pointer)?;
        template["spec"] = pod["spec"].clone();
        if let Some(annotations) = pod.pointer("/metadata/annotations") {
            template["metadata"]["annotations"] = annotations.clone();
        }
        Some(self.adapt_seed(rng, &workload))
    }

    /// Completes `seed`, most often without the fields that the release lacks, which end an apply before validation.
    fn adapt_seed(&self, rng: &mut SeededRng, seed: &Json) -> Json {
        let mut object = self.complete_object(seed.clone());
        if rng.sample_bool(90) {
            remove_unknown_fields(&mut object, self.root_type.go_type, self.release.version().minor);
        }
        object
    }

    /// Returns a seed sequence of updates, some of them mutated.
    fn choose_update_sequence(&self, rng: &mut SeededRng) -> Option<Vec<Json>> {
        let (original, updates) = rng.choose_ref(self.base.get_update_sequences())?.split_first()?;
        let mut sequence = vec![self.adapt_seed(rng, original)];
        for update in updates {
            let update = self.adapt_seed(rng, update);
            sequence.push(if rng.sample_bool(40) { self.mutate(rng, &update, 2, 25) } else { update });
        }
        Some(sequence)
    }

    fn generate_update_sequence(&self, rng: &mut SeededRng) -> Vec<Json> {
        let original = self.generate_valid_object(rng);
        let updates = rng.generate_vec(7..=7, |rng| {
            let boundary_rate = rng.choose_value([0, 0, 50]);
            match rng.sample_bool(12) {
                true => self.generate_valid_object(rng),
                false => self.mutate(rng, &original, 2, boundary_rate),
            }
        });
        [original].into_iter().chain(updates).collect()
    }

    fn complete_object(&self, mut object: Json) -> Json {
        object["apiVersion"] = json!(self.base.api_version);
        object["kind"] = json!(self.base.kind);
        if object["metadata"]["name"].is_null() {
            object["metadata"]["name"] = json!(format_resource_name(0));
        }
        object
    }

    fn is_accepted(&self, object: &Json) -> bool {
        serde_json::from_value::<Value>(object.clone())
            .is_ok_and(|object| ApiServer::new(self.release).send(&Manifest::new(object), Mode::Apply).is_accepted())
    }

    fn mutate(&self, rng: &mut SeededRng, object: &Json, max_edits: usize, boundary_rate: u32) -> Json {
        let mut mutated = object.clone();
        for _ in 0..rng.sample_range(1..=max_edits) {
            mutate_object(rng, &mut mutated, &self.root_type, boundary_rate);
        }
        mutated
    }
}

/// Gives `object` a name of its own, unless its kind requires the name in its base.
fn assign_name(object: &mut Json, number: usize) {
    if object["metadata"]["name"] == format_resource_name(0) {
        object["metadata"]["name"] = json!(format_resource_name(number));
    }
}

/// Generates independent objects with a few faults each, most of which require only a dry run.
pub fn generate_creates_case(rng: &mut SeededRng, context: &GeneratorContext) -> Case {
    let mut documents = Vec::new();
    if let Some(generator) = ObjectGenerator::choose(rng, context) {
        for _ in 0..5 {
            let valid_object = generator.generate_valid_object(rng);
            for _ in 0..6 {
                let faulty_object = rng.sample_bool(25).then(|| generator.choose_faulty_object(rng)).flatten();
                let mut object = match faulty_object {
                    Some(object) => generator.mutate(rng, &object, 2, 50),
                    None => generator.mutate(rng, &valid_object, 6, 75),
                };
                assign_name(&mut object, documents.len());
                if rng.sample_bool(4) {
                    let path = format!("{}.metadata.name", generator.root_type.path);
                    object["metadata"]["name"] = json!(dictionary::choose_word(rng, "string", &path, true));
                }
                documents.push(object);
            }
        }
    }
    Case::new(rng.choose_mode(), documents)
}

/// Generates valid objects, each followed by updates.
pub fn generate_updates_case(rng: &mut SeededRng, context: &GeneratorContext) -> Case {
    let mut documents = Vec::new();
    if let Some(generator) = ObjectGenerator::choose(rng, context) {
        for number in 0..3 {
            let seed_sequence = rng.sample_bool(30).then(|| generator.choose_update_sequence(rng)).flatten();
            let mut sequence = seed_sequence.unwrap_or_else(|| generator.generate_update_sequence(rng));
            let Some((original, updates)) = sequence.split_first_mut() else { continue };
            assign_name(original, number);
            for update in updates {
                update["metadata"]["name"] = original["metadata"]["name"].clone();
            }
            documents.extend(sequence);
        }
    }
    Case::new(rng.choose_mode(), documents)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base_objects_are_valid_on_some_release() {
        let (mut accepted, mut rejected) = (Vec::new(), Vec::new());
        for release in Release::all() {
            for (base, kind) in bases::list_bases(release) {
                let root_type = FieldType::new(&base.kind, kind.get_type(), release.version().minor);
                let generator = ObjectGenerator { base, root_type, release };
                let originals = base.get_update_sequences().iter().map(|sequence| &sequence[0]);
                for (index, object) in base.objects.iter().chain(originals).enumerate() {
                    let is_accepted = generator.is_accepted(&generator.complete_object(object.clone()));
                    let results = if is_accepted { &mut accepted } else { &mut rejected };
                    results.push(format!("{} {} {index}", base.api_version, base.kind));
                }
            }
        }
        let never_accepted: std::collections::BTreeSet<_> =
            rejected.into_iter().filter(|name| !accepted.contains(name)).collect();
        assert_eq!(Vec::from_iter(never_accepted), [""; 0]);
    }
}
