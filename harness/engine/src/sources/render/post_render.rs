//! Applies the kustomize post-renderer of a HelmRelease to the output of `helm template`.

use std::path::PathBuf;
use std::{fs, io};

use crdmatrix_core::Value;
use foldhash::HashMap;

use super::helm_output::SOURCE_HEADER;
use super::kustomize::{run_kustomize, take_origin};
use super::overlay::write_kustomization;
use super::process::{RenderError, create_scratch_directory};

/// Returns `output` after the patches and images of `kustomization`. Each document keeps its `# Source:` header.
pub(super) fn apply_post_renderer(output: String, kustomization: &Value) -> Result<String, RenderError> {
    let to_error = |error: io::Error| RenderError::Io(format!("cannot apply the post-renderer: {error}"));
    let scratch = create_scratch_directory().map_err(to_error)?;
    let directory = scratch.path().canonicalize().map_err(to_error)?;
    let output = format!("\n{output}");
    let (mut resources, mut template_names) = (Vec::new(), HashMap::<PathBuf, &str>::default());
    for (index, section) in output.split(SOURCE_HEADER).skip(1).enumerate() {
        let (template_name, text) = section.split_once('\n').unwrap_or((section, ""));
        let file_name = format!("{index}.yaml");
        fs::write(directory.join(&file_name), format!("{text}\n")).map_err(to_error)?;
        template_names.insert(directory.join(&file_name), template_name);
        resources.push(Value::from(file_name));
    }
    let mut fields = kustomization.as_map().cloned().unwrap_or_default();
    fields.insert("resources", resources);
    write_kustomization(&directory, fields).map_err(to_error)?;
    let source = run_kustomize(&directory, &[]).map_err(|error| match error {
        RenderError::NotInstalled => RenderError::Io("a post-renderer requires kustomize or kubectl on PATH".into()),
        RenderError::Failed { program, stderr } => {
            RenderError::Failed { stderr: format!("post-renderer: {stderr}"), program }
        }
        RenderError::Io(_) => error,
    })?;
    let mut result = String::new();
    for document in crdmatrix_yaml::read(&source) {
        let mut object = document.map_err(|error| to_error(io::Error::other(error.cause)))?.value().clone();
        let template_name = take_origin(&mut object, &directory).and_then(|path| template_names.get(&path));
        let text = crdmatrix_yaml::to_compact_string(&object);
        result.extend([SOURCE_HEADER, template_name.copied().unwrap_or_default(), "\n", &text]);
    }
    Ok(result)
}
