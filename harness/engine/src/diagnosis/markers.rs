//! Points the errors of generated CRDs at their kubebuilder markers in the work tree.

use foldhash::HashMap;

use super::Diagnosis;
use crate::DocumentIndex;
use crate::go_markers::{WorkTreeMarkers, is_generated};
use crate::job::Job;

/// Sets the marker locations of `diagnoses`. Go source is read only if a generated CRD is rejected.
pub(super) fn add_marker_locations(job: &Job, diagnoses: &mut HashMap<DocumentIndex, Diagnosis>) {
    let mut markers = WorkTreeMarkers::default();
    for (&plan_index, diagnosis) in diagnoses {
        if let Some((file, document)) = job.get_source(plan_index)
            && is_generated(document.yaml.value())
            && let Some(index) = markers.load_index(&file.path)
        {
            for group in &mut diagnosis.error_groups {
                group.marker_locations = index.find_locations(&document.yaml, &group.error);
            }
        }
    }
}
