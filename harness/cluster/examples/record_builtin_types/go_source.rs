//! Reads struct declarations from the Kubernetes source.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::Result;

/// The declaration of one field.
#[derive(Debug, Clone)]
pub struct GoField {
    /// Empty for an embedded struct whose fields are inlined.
    pub json_name: String,
    /// As written, such as `*metav1.Time`.
    pub type_expression: String,
    pub is_omitempty: bool,
    /// The embedded struct that declares the field.
    pub embedded_in: Option<String>,
}

/// A checkout of Kubernetes, with the packages that have been parsed.
pub struct GoSource {
    root: PathBuf,
    packages: HashMap<String, HashMap<String, Vec<GoField>>>,
}

impl GoSource {
    pub fn new(directory: &str) -> Self {
        Self { root: Path::new(directory).join("staging/src/k8s.io"), packages: HashMap::new() }
    }

    /// Returns the fields of the OpenAPI definition `name`, such as `io.k8s.api.core.v1.Pod`.
    pub fn list_fields(&mut self, name: &str) -> Result<Vec<GoField>> {
        let (package, struct_name) = name.rsplit_once('.').ok_or("an OpenAPI definition has no package")?;
        if !self.packages.contains_key(package) {
            let directory = self.root.join(package.trim_start_matches("io.k8s.").replace('.', "/"));
            self.packages.insert(package.to_owned(), parse_package(&directory)?);
        }
        let declared = self.packages[package].get(struct_name).ok_or_else(|| format!("no Go struct for {name}"))?;
        let (embedded, mut fields): (Vec<_>, Vec<_>) =
            declared.iter().cloned().partition(|field| field.json_name.is_empty());
        for GoField { type_expression, .. } in embedded {
            let embedded_name = type_expression.trim_start_matches('*');
            let (embedded_package, embedded_name) = match embedded_name.split_once('.') {
                Some(("metav1", name)) => ("io.k8s.apimachinery.pkg.apis.meta.v1", name),
                Some((_, name)) => ("io.k8s.api.core.v1", name),
                None => (package, embedded_name),
            };
            for field in self.list_fields(&format!("{embedded_package}.{embedded_name}"))? {
                let nested_name = field.embedded_in.map(|name| format!(".{name}")).unwrap_or_default();
                fields.push(GoField { embedded_in: Some(format!("{embedded_name}{nested_name}")), ..field });
            }
        }
        Ok(fields)
    }
}

fn parse_package(directory: &Path) -> Result<HashMap<String, Vec<GoField>>> {
    let mut structs = HashMap::new();
    for entry in std::fs::read_dir(directory).map_err(|error| format!("{}: {error}", directory.display()))? {
        let entry = entry?;
        if entry.path().extension().is_none_or(|extension| extension != "go") {
            continue;
        }
        let text = std::fs::read_to_string(entry.path())?;
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            let Some((name, rest)) = line.strip_prefix("type ").and_then(|line| line.split_once(" struct")) else {
                continue;
            };
            let body_length = if rest.ends_with('}') { 0 } else { usize::MAX };
            let body = lines.by_ref().take(body_length).take_while(|line| *line != "}");
            structs.insert(name.to_owned(), body.filter_map(parse_field).collect());
        }
    }
    Ok(structs)
}

fn parse_field(line: &str) -> Option<GoField> {
    let (declaration, tags) = line.split_once('`').filter(|(declaration, _)| !declaration.contains("//"))?;
    let mut options = tags.split_once("json:\"")?.1.split('"').next()?.split(',');
    Some(GoField {
        json_name: options.next()?.to_owned(),
        type_expression: declaration.split_whitespace().next_back()?.to_owned(),
        is_omitempty: options.any(|option| option == "omitempty"),
        embedded_in: None,
    })
}
