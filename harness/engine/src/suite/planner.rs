//! Turns tests into a plan. All tests of one CRD share one request group, so that the CRD is compiled once.

use std::collections::BTreeSet;

use crdmatrix_core::{Map, ObjectView, Str, Value, Version};
use crdmatrix_validator::{Mode, User, apply_json_patch, is_built_in_group};
use foldhash::{HashMap, HashSet};

use super::crd_selection::{SelectedCrd, select_crds, select_version, with_only_version};
use super::load::{LoadedSuite, Suites};
use super::model::{SuiteSettings, TestSpec};
use crate::DocumentIndex;
use crate::plan::{Operation, Plan, RequestGroup, needs_status_update, with_metadata};

/// The characters of a name that a server generates.
const NAME_ALPHABET: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";
const NAME_SUFFIX_LENGTH: u32 = 5;

/// The purpose of a request in a test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    InstallCrd,
    InstallPatchedCrd,
    CreateInitial,
    WriteInitialStatus,
    RestoreCrd,
    Create,
    Update,
    UpdateStatus,
}

pub(super) type Requests = Vec<(Step, DocumentIndex)>;

/// One test against one CRD.
pub(super) struct TestRun<'a> {
    /// Empty for a built-in kind.
    pub crd_file: &'a str,
    pub requests: Requests,
}

/// The runs of a test, which has none on a version that it excludes, or the reason why it cannot run.
pub(super) type PlannedTest<'a> = Result<Vec<TestRun<'a>>, String>;

/// A CRD as a request group installs it.
#[derive(Clone, Copy)]
struct InstalledCrd {
    group_index: usize,
    index: DocumentIndex,
}

/// Tests whose initial objects are stored under the same patched CRD, and have distinct names.
struct PatchedGroup {
    patched_index: DocumentIndex,
    restored_index: DocumentIndex,
    names: HashSet<Str>,
    initial_requests: Vec<DocumentIndex>,
    update_requests: Vec<DocumentIndex>,
}

struct Planner<'a> {
    suites: &'a Suites,
    plan: Plan,
    /// Keyed by the address of the loaded CRD and its selected version.
    installed_crds: HashMap<(*const Value, Option<&'a str>), InstalledCrd>,
    patched_groups: Vec<PatchedGroup>,
    /// For each installed CRD and patch, the indices in `patched_groups`.
    patched_group_indices: HashMap<(DocumentIndex, &'a [Value]), Vec<usize>>,
    built_in_sequences: Vec<Vec<DocumentIndex>>,
}

/// Plans the tests that apply to `version`. Returns an entry for every test, in order.
pub(super) fn plan_tests(suites: &Suites, version: Version) -> (Plan, Vec<PlannedTest<'_>>) {
    let mut planner = Planner {
        suites,
        plan: Plan::new(&[]),
        installed_crds: HashMap::default(),
        patched_groups: Vec::new(),
        patched_group_indices: HashMap::default(),
        built_in_sequences: Vec::new(),
    };
    let tests = suites.suites.iter().flat_map(|suite| planner.plan_suite(suite, version)).collect();
    (planner.into_plan(), tests)
}

impl<'a> Planner<'a> {
    fn plan_suite(&mut self, loaded: &'a LoadedSuite, version: Version) -> Vec<PlannedTest<'a>> {
        let (suite, policies) = (&loaded.suite, self.suites.list_policies(loaded));
        let (mut planned, mut runnable) = (Vec::new(), Vec::new());
        for (position, test) in suite.tests.iter().enumerate() {
            planned.push(match (&test.spec, &policies) {
                (Err(reason), _) | (_, Err(reason)) => Err(reason.clone()),
                (Ok(spec), Ok(_)) => {
                    runnable.extend(suite.applies_to(test, version).then_some((position, spec)));
                    Ok(Vec::new())
                }
            });
        }
        let policies = policies.unwrap_or_default();
        // The tests of one user share an admission scope, which takes seconds to install on a real server.
        for user in runnable.iter().map(|(_, spec)| &spec.user).collect::<BTreeSet<_>>() {
            let start = self.plan.get_next_index();
            for &(position, spec) in runnable.iter().filter(|(_, spec)| spec.user == *user) {
                planned[position] = self.plan_test(loaded, spec, suite.tests[position].line);
            }
            let user = user.as_ref().map(|user| User::new(&user.name, &user.groups));
            self.plan.add_admission_configuration(start, &policies, user);
        }
        planned
    }

    fn plan_test(&mut self, loaded: &'a LoadedSuite, spec: &'a TestSpec, line: usize) -> PlannedTest<'a> {
        let (settings, initial) = (&loaded.suite.settings, ObjectView(&spec.initial));
        if initial.is_crd() {
            return Err("a CRD cannot be the object of a test; use `crdmatrix check`".to_owned());
        }
        let identity = build_identity(&spec.initial, line);
        if is_built_in_group(initial.group_kind().group) {
            if !spec.crd_patches.is_empty() {
                return Err(format!("`initialCRDPatches` needs a CRD, and {} is built in", initial.kind()));
            }
            let requests = self.add_requests(spec, &identity, None)?.concat();
            self.built_in_sequences.push(list_indices(&requests).collect());
            return Ok(vec![TestRun { crd_file: "", requests }]);
        }
        let suites = self.suites;
        let crds = select_crds(settings, &spec.initial, suites.get_crds(loaded), suites.get_feature_gates(loaded))?;
        crds.into_iter().map(|crd| self.plan_run(settings, spec, &identity, crd)).collect()
    }

    fn plan_run(
        &mut self,
        settings: &'a SuiteSettings,
        spec: &'a TestSpec,
        identity: &Map,
        SelectedCrd { file, crd }: SelectedCrd<'a>,
    ) -> Result<TestRun<'a>, String> {
        let version = select_version(settings, crd, &spec.initial);
        let installed = self.install_crd(crd, version)?;
        let mut requests = vec![(Step::InstallCrd, installed.index)];
        if spec.crd_patches.is_empty() {
            requests.extend(self.add_requests(spec, identity, Some([installed.index; 2]))?.concat());
            self.plan.groups[installed.group_index].object_sequences.push(list_indices(&requests[1..]).collect());
            return Ok(TestRun { crd_file: file, requests });
        }
        let name = identity.get("name").and_then(Value::as_str).unwrap_or_default();
        let candidates = self.patched_group_indices.entry((installed.index, &spec.crd_patches)).or_default();
        let group_index = match candidates.iter().find(|&&index| !self.patched_groups[index].names.contains(name)) {
            Some(&index) => index,
            None => {
                let patched = apply_json_patch(crd, &spec.crd_patches)
                    .map_err(|reason| format!("`initialCRDPatches` cannot be applied to {file}: {reason}"))?;
                let restored = self.plan.documents[installed.index].object.clone();
                self.patched_groups.push(PatchedGroup {
                    patched_index: self.plan.add_document(with_only_version(&patched, version)?, None),
                    restored_index: self.plan.add_document(restored, None),
                    names: HashSet::default(),
                    initial_requests: Vec::new(),
                    update_requests: Vec::new(),
                });
                candidates.push(self.patched_groups.len() - 1);
                self.patched_groups.len() - 1
            }
        };
        let PatchedGroup { patched_index, restored_index, .. } = self.patched_groups[group_index];
        let [initial_requests, update_requests] =
            self.add_requests(spec, identity, Some([patched_index, restored_index]))?;
        let group = &mut self.patched_groups[group_index];
        group.names.insert(name.into());
        group.initial_requests.extend(list_indices(&initial_requests));
        group.update_requests.extend(list_indices(&update_requests));
        requests.push((Step::InstallPatchedCrd, patched_index));
        requests.extend(initial_requests);
        requests.push((Step::RestoreCrd, restored_index));
        requests.extend(update_requests);
        Ok(TestRun { crd_file: file, requests })
    }

    fn install_crd(&mut self, crd: &'a Value, version: Option<&'a str>) -> Result<InstalledCrd, String> {
        let key = (std::ptr::from_ref(crd), version);
        if let Some(&installed) = self.installed_crds.get(&key) {
            return Ok(installed);
        }
        let index = self.plan.add_document(with_only_version(crd, version)?, None);
        let installed = InstalledCrd { group_index: self.plan.groups.len(), index };
        self.plan.groups.push(RequestGroup {
            mode: Mode::Create,
            setup_requests: vec![index],
            object_sequences: Vec::new(),
        });
        self.installed_crds.insert(key, installed);
        Ok(installed)
    }

    /// Adds the requests that store the initial object, and those that update it. `crds` has the CRD for each part.
    fn add_requests(
        &mut self,
        spec: &TestSpec,
        identity: &Map,
        crds: Option<[DocumentIndex; 2]>,
    ) -> Result<[Requests; 2], String> {
        let [initial_crd, updated_crd] = crds.map_or([None; 2], |crds| crds.map(Some));
        let initial = with_identity(&spec.initial, identity);
        let Some(updated) = spec.updated.as_ref().map(|updated| with_identity(updated, identity)) else {
            return Ok([vec![(Step::Create, self.plan.add_document(initial, initial_crd))], Vec::new()]);
        };
        let has_status_update = |object: &Value, crd: Option<DocumentIndex>| {
            crd.is_some_and(|index| needs_status_update(object, &self.plan.documents[index].object))
        };
        let initial_status = has_status_update(&initial, initial_crd).then_some(Step::WriteInitialStatus);
        let updated_status =
            (has_status_update(&updated, updated_crd) && spec.expected_error.is_none()).then_some(Step::UpdateStatus);
        if spec.expected_status_error.is_some() && updated_status.is_none() {
            return Err("`expectedStatusError` needs a `status` in the updated object, and a status subresource".into());
        }
        Ok([
            self.add_write(initial, initial_crd, Step::CreateInitial, initial_status),
            self.add_write(updated, updated_crd, Step::Update, updated_status),
        ])
    }

    /// Adds a request to the main resource, and then one to the status subresource if there is a `status_step`.
    fn add_write(
        &mut self,
        object: Value,
        crd: Option<DocumentIndex>,
        step: Step,
        status_step: Option<Step>,
    ) -> Requests {
        let mut requests = vec![(step, self.plan.add_document(object.clone(), crd))];
        if let Some(status_step) = status_step {
            let index = self.plan.add_document(object, crd);
            self.plan.operations.insert(index, Operation::UpdateStatus);
            requests.push((status_step, index));
        }
        requests
    }

    fn into_plan(mut self) -> Plan {
        for group in self.patched_groups {
            let setup_requests =
                [&[group.patched_index], &group.initial_requests[..], &[group.restored_index], &group.update_requests];
            self.plan.groups.push(RequestGroup {
                mode: Mode::Create,
                setup_requests: setup_requests.concat(),
                object_sequences: Vec::new(),
            });
        }
        if !self.built_in_sequences.is_empty() {
            let object_sequences = self.built_in_sequences;
            self.plan.groups.push(RequestGroup { mode: Mode::Create, setup_requests: Vec::new(), object_sequences });
        }
        self.plan
    }
}

fn list_indices(requests: &[(Step, DocumentIndex)]) -> impl Iterator<Item = DocumentIndex> {
    requests.iter().map(|&(_, index)| index)
}

/// Returns the `name`, `generateName` and `namespace` of a test's objects. A generated name derives from the test's
/// `line`, so that an update can refer to it and every server sees the same one.
fn build_identity(initial: &Value, line: usize) -> Map {
    let initial = ObjectView(initial);
    let prefix =
        Some(initial.metadata().get_str("generateName")).filter(|prefix| !prefix.is_empty()).unwrap_or("test-");
    let get_character = |digit| char::from(NAME_ALPHABET[line / NAME_ALPHABET.len().pow(digit) % NAME_ALPHABET.len()]);
    let name = match initial.name() {
        "" => prefix.chars().chain((0..NAME_SUFFIX_LENGTH).map(get_character)).collect(),
        name => name.to_owned(),
    };
    Map::from_iter([
        ("name", name.into()),
        ("generateName", prefix.into()),
        ("namespace", initial.request_namespace().into()),
    ])
}

fn with_identity(object: &Value, identity: &Map) -> Value {
    let mut object = object.clone();
    if let Some(root) = object.as_map_mut().filter(|root| root.get("metadata").is_none_or(Value::is_null)) {
        root.insert("metadata", Map::new());
    }
    identity.entries().iter().fold(object, |object, (key, value)| with_metadata(&object, key, Some(value.clone())))
}
