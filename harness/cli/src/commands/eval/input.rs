//! The options that give an expression its values and its schema.

use std::path::{Path, PathBuf};

use crdmatrix_core::crd::CrdView;
use crdmatrix_core::{ObjectView, Value};
use crdmatrix_engine::sources::InputSpec;
use crdmatrix_validator::Expression;
use crdmatrix_validator::yaml::{self, Source};

use crate::Error;

#[derive(Debug, clap::Args)]
pub(super) struct ExpressionArgs {
    /// A CEL expression
    #[arg(value_name = "EXPRESSION", allow_hyphen_values = true)]
    source: String,
    /// The value of `self`, as YAML or JSON, or @FILE. With --crd, it may be a whole resource
    #[arg(long, value_name = "YAML", allow_hyphen_values = true)]
    value: Option<String>,
    /// The value of `oldSelf`, in the same form
    #[arg(long, value_name = "YAML", allow_hyphen_values = true)]
    old_value: Option<String>,
    /// Make `oldSelf` an optional, as `optionalOldSelf: true` does
    #[arg(long)]
    optional_old_self: bool,
    /// The OpenAPI schema of `self`, as YAML or JSON, or @FILE [default: none, so its type is dyn]
    #[arg(long, value_name = "YAML", conflicts_with = "crd")]
    schema: Option<String>,
    /// Take the schema from the CRD in this file or directory; a resource in --value selects the CRD and its version
    #[arg(long, value_name = "PATH")]
    crd: Option<PathBuf>,
    /// The field of the CRD that `self` is, such as spec.ports[0] [default: the root]
    #[arg(long, value_name = "FIELD", requires = "crd")]
    field: Option<String>,
}

impl ExpressionArgs {
    pub fn build_expression(&self) -> Result<Expression, Error> {
        let read = |option, argument: &Option<String>| {
            argument.as_deref().map(read_value).transpose().map_err(|reason| Error::InvalidEvalInput { option, reason })
        };
        let mut expression = Expression {
            source: self.source.clone(),
            schema: read("--schema", &self.schema)?,
            is_resource_root: false,
            value: read("--value", &self.value)?,
            old_value: read("--old-value", &self.old_value)?,
            has_optional_old_self: self.optional_old_self,
        };
        if let Some(path) = &self.crd {
            apply_crd(&mut expression, path, self.field.as_deref().unwrap_or("").trim_start_matches('.'))?;
        }
        let is_embedded = |schema: &Value| schema.get_field("x-kubernetes-embedded-resource").as_bool() == Some(true);
        expression.is_resource_root |= expression.schema.as_ref().is_some_and(is_embedded);
        Ok(expression)
    }
}

/// Parses `argument`, or the file that it names after `@`.
fn read_value(argument: &str) -> Result<Value, String> {
    let source = match argument.strip_prefix('@') {
        Some(path) => Source::from_bytes(std::fs::read(path).map_err(|error| format!("cannot read {path}: {error}"))?),
        // Without the marker, a text that starts with `{` would have to be JSON.
        None => Source::from_text(format!("--- #\n{argument}\n")),
    };
    match &yaml::read(&source)[..] {
        [] => Ok(Value::Null),
        [Ok(document)] if document.find_non_finite().is_some() => Err("JSON has no infinity or NaN".to_owned()),
        [Ok(document)] => Ok(document.value().clone()),
        [Err(error)] if argument.starts_with('@') => Err(error.to_string()),
        [Err(error)] => Err(error.cause.clone()),
        _ => Err("expected one YAML document".to_owned()),
    }
}

/// Sets the schema of `expression` to that of `field`, and reduces a whole resource among its values to that field.
fn apply_crd(expression: &mut Expression, path: &Path, field: &str) -> Result<(), Error> {
    let inputs = InputSpec { crds: vec![path.to_owned()], ..InputSpec::default() }.load(Path::new(""));
    if let Some(error) = inputs.errors.first() {
        return Err(Error::Input(error.clone()));
    }
    let crds: Vec<_> = inputs.iter_crds().map(|(_, document)| CrdView(document.value())).collect();
    let defines = |crd: &CrdView, value: &Value| crd.defined_kind() == ObjectView(value).group_kind();
    let resource = expression.value.as_ref().filter(|value| crds.iter().any(|crd| defines(crd, value)));
    let candidates: Vec<_> = crds.iter().filter(|crd| resource.is_none_or(|resource| defines(crd, resource))).collect();
    let [crd] = candidates[..] else {
        let reason = format!("{} has {} matching CRDs (expected 1)", path.display(), candidates.len());
        return Err(Error::InvalidEvalInput { option: "--crd", reason });
    };
    let version = match resource {
        Some(resource) => crd.find_version(ObjectView(resource).group_version_kind().version),
        None => crd.versions().find(|version| version.is_storage()),
    };
    let version = version.ok_or_else(|| {
        let reason = format!("{} has neither the version of --value nor, without one, a storage version", crd.name());
        Error::InvalidEvalInput { option: "--crd", reason }
    })?;
    let to_field_error = |reason| Error::InvalidEvalInput { option: "--field", reason };
    let schema = find_field_schema(version.schema(), field)
        .ok_or_else(|| to_field_error(format!("{} {} has no field {field}", crd.name(), version.name())))?;
    (expression.schema, expression.is_resource_root) = (Some(schema.clone()), field.is_empty());
    for (option, slot) in [("--value", &mut expression.value), ("--old-value", &mut expression.old_value)] {
        let Some(resource) = slot.as_ref().filter(|value| !field.is_empty() && defines(crd, value)) else { continue };
        let (segments, is_exact) = yaml::resolve_field_path(resource, field);
        let value = yaml::get_at_path(resource, &segments).filter(|_| is_exact).cloned();
        if value.is_none() && option == "--value" {
            return Err(to_field_error(format!("the resource in --value has no {field}")));
        }
        *slot = value;
    }
    Ok(())
}

/// Returns the schema of `field`. A key or an index in brackets selects the values of a map or the items of a list.
fn find_field_schema<'a>(root: &'a Value, field: &str) -> Option<&'a Value> {
    let (mut schema, mut rest) = (root, field);
    while !rest.is_empty() {
        let (name, tail) = match rest.strip_prefix('[') {
            Some(bracketed) => bracketed.split_once(']')?,
            None => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
        };
        let items = schema.get("items").filter(|_| rest.starts_with('['));
        schema = items.or(schema.get_field("properties").get(name)).or(schema.get("additionalProperties"))?;
        rest = tail.strip_prefix('.').unwrap_or(tail);
    }
    schema.as_map().map(|_| schema)
}
