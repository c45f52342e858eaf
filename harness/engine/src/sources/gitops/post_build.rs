//! Applies the `postBuild` variables and the `commonMetadata` of a Flux Kustomization to a built document.

use std::collections::BTreeMap;

use crdmatrix_core::{Map, ObjectView, Value};
use crdmatrix_yaml::Source;

use super::envsubst::substitute_variables;
use crate::plan::with_metadata;
use crate::sources::unchecked::{format_marker, has_marker};
use crate::sources::{Document, Inputs, Origin};

const SUBSTITUTE_KEY: &str = "kustomize.toolkit.fluxcd.io/substitute";

/// What Flux changes after kustomize has run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct PostBuild {
    /// `None` if Flux does not substitute.
    pub variables: Option<BTreeMap<String, Variable>>,
    pub common_metadata: Value,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Variable {
    /// May contain markers.
    pub value: String,
    pub is_secret: bool,
}

impl PostBuild {
    /// Edits `document`, which has the text that kustomize printed. The error message has no value of the document.
    pub fn edit_document(&self, document: &mut Document) -> Result<(), String> {
        if let Some(variables) = self.variables.as_ref().filter(|_| !is_substitution_disabled(document)) {
            substitute_document(document, variables)?;
        }
        for field in ["labels", "annotations"] {
            let common_entries = self.common_metadata.get_field(field).entries();
            if !common_entries.is_empty() {
                let object = document.yaml.value();
                let own_entries = ObjectView(object).metadata().get_field(field).as_map();
                let mut entries: Map = own_entries.cloned().unwrap_or_default();
                common_entries.iter().for_each(|(key, value)| entries.insert(key.clone(), value.clone()));
                *document.yaml.value_mut() = with_metadata(object, field, Some(entries.into()));
            }
        }
        Ok(())
    }
}

/// Like Flux, this works on the YAML text. kustomize has removed needless quotes, so `"${SIZE}"` can become a number.
fn substitute_document(document: &mut Document, variables: &BTreeMap<String, Variable>) -> Result<(), String> {
    let text = &document.yaml.source().text()[document.yaml.span()];
    if !text.contains('$') {
        return Ok(());
    }
    let mut has_secret_values = false;
    let mut lookup = |name: &str| {
        let variable = variables.get(name)?;
        has_secret_values |= variable.is_secret && !has_marker(&variable.value);
        Some(variable.value.clone())
    };
    let new_text = substitute_variables(text, &mut lookup).map_err(|error| {
        format!(
            "Flux cannot substitute the variables: {error}; write `$${{` for a literal `${{`, or annotate the object \
             with `{SUBSTITUTE_KEY}: disabled`"
        )
    })?;
    let mut yaml = match crdmatrix_yaml::read(&Source::from_text(new_text + "\n").with_max_depth()).pop() {
        Some(Ok(yaml)) => yaml,
        _ => return Err("the document is not valid YAML after Flux has substituted its variables".to_owned()),
    };
    if has_secret_values {
        yaml.mark_secret_values();
    }
    *document = Document::from_manifest(document.index, yaml, Origin::Kustomize);
    Ok(())
}

fn is_substitution_disabled(document: &Document) -> bool {
    let metadata = ObjectView(document.yaml.value()).metadata();
    ["labels", "annotations"].iter().any(|field| metadata.get_field(field).get_str(SUBSTITUTE_KEY) == "disabled")
}

/// Returns `text` with a marker for each expression, or `None` if it has none.
pub(super) fn mark_expressions(text: &str) -> Option<String> {
    let marked = text.contains("${").then(|| substitute_variables(text, &mut |name| Some(format_marker(name))))?;
    marked.ok().filter(|marked| has_marker(marked))
}

/// Makes each field of `inputs` with a `${VARIABLE}` unchecked. The documents have no `postBuild` that the input shows,
/// but a patch outside of it or a webhook may add one. In a CRD, such text is documentation.
pub(in crate::sources) fn mark_unresolved_variables(inputs: &mut Inputs) {
    for document in inputs.files.iter_mut().flat_map(|file| &mut file.documents) {
        if !ObjectView(document.yaml.value()).is_crd() && !is_substitution_disabled(document) {
            document.extract_unchecked_fields(mark_expressions);
        }
    }
}
