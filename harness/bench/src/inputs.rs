//! Seeded inputs that resemble generated CRDs: long descriptions, nested lists, patterns, defaults and rules.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use fastrand::Rng;

use crate::Result;
use crate::built_in_inputs::render_built_in_object;

const CRD_COUNT: usize = 62;
/// The number of CRDs that have custom resources.
const USED_CRD_COUNT: usize = 43;
const RESOURCE_FILE_COUNT: usize = 100;
const RESOURCES_PER_FILE: usize = 100;
const SET_ITEM_COUNT: usize = 1000;
const MAX_DEPTH: usize = 4;
const WORDS: [&str; 12] = [
    "policy", "target", "source", "replica", "volume", "selector", "timeout", "backend", "secret", "limit", "zone",
    "route",
];

enum FieldType {
    Name,
    Integer { maximum: u32 },
    Enum,
    Object(Vec<(String, FieldType)>),
    List(Vec<(String, FieldType)>),
}

/// Writes `crds/`, `used/`, `resources/`, `builtin/` and `set.yaml`. `scale` multiplies the document and item counts.
pub fn generate_inputs(directory: &Path, scale: usize) -> Result<()> {
    ["crds", "used", "resources", "builtin"].iter().try_for_each(|name| fs::create_dir_all(directory.join(name)))?;
    let (mut rng, mut used_specs) = (Rng::with_seed(1), Vec::new());
    for index in 0..CRD_COUNT * scale {
        let spec = FieldType::Object(generate_fields(&mut Rng::with_seed((index % CRD_COUNT) as u64), 0));
        let mut schema = String::new();
        spec.write_schema(14, &mut rng, &mut schema)?;
        let text = render_crd(index, &schema);
        fs::write(directory.join(format!("crds/{index}.yaml")), &text)?;
        if index < USED_CRD_COUNT {
            fs::write(directory.join(format!("used/{index}.yaml")), &text)?;
            used_specs.push(spec);
        }
    }
    for file_index in 0..RESOURCE_FILE_COUNT * scale {
        let (mut text, mut built_in_text) = (String::new(), String::new());
        for resource_index in file_index * RESOURCES_PER_FILE..(file_index + 1) * RESOURCES_PER_FILE {
            text += &render_resource_header(resource_index % USED_CRD_COUNT, resource_index);
            used_specs[resource_index % USED_CRD_COUNT].write_sample_value(2, &mut rng, &mut text)?;
            built_in_text += &render_built_in_object(resource_index);
        }
        fs::write(directory.join(format!("builtin/{file_index}.yaml")), built_in_text)?;
        fs::write(directory.join(format!("resources/{file_index}.yaml")), text)?;
    }
    let set_schema = ["type: array", "x-kubernetes-list-type: set", "items: {type: string}"]
        .map(|line| format!("{:14}{line}\n", ""));
    let items: String = (0..SET_ITEM_COUNT * scale).map(|item| format!("\n- item-{item}")).collect();
    let set_resource = render_resource_header(0, 0) + &items + "\n";
    Ok(fs::write(directory.join("set.yaml"), render_crd(0, &set_schema.concat()) + &set_resource + &set_resource)?)
}

fn render_crd(index: usize, spec: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: kind{index}s.example.com\n\
         spec:\n  group: example.com\n  scope: Namespaced\n  names:\n    kind: Kind{index}\n    plural: kind{index}s\n  \
         versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        \
         type: object\n        properties:\n          spec:\n{spec}"
    )
}

fn render_resource_header(kind_index: usize, resource_index: usize) -> String {
    format!("---\napiVersion: example.com/v1\nkind: Kind{kind_index}\nmetadata:\n  name: copy-{resource_index}\nspec:")
}

fn generate_fields(rng: &mut Rng, depth: usize) -> Vec<(String, FieldType)> {
    let generate_field = |index| {
        let name = format!("{}{index}", WORDS[rng.usize(..WORDS.len())]);
        match rng.u8(..if depth < MAX_DEPTH { 10 } else { 6 }) {
            0..3 => (name, FieldType::Name),
            3..5 => (name, FieldType::Integer { maximum: rng.u32(100..100_000) }),
            5 => (name, FieldType::Enum),
            6..9 => (name, FieldType::Object(generate_fields(rng, depth + 1))),
            _ => (name, FieldType::List(generate_fields(rng, depth + 1))),
        }
    };
    (0..8).map(generate_field).collect()
}

impl FieldType {
    fn write_schema(&self, indent: usize, rng: &mut Rng, output: &mut String) -> std::fmt::Result {
        let mut lines = vec!["description: |-".to_owned()];
        lines.extend(
            (0..rng.usize(1..4))
                .map(|_| (0..9).fold(" ".into(), |line: String, _| line + " " + WORDS[rng.usize(..WORDS.len())])),
        );
        lines.push(match self {
            FieldType::Name => "maxLength: 63\npattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$\ntype: string".into(),
            FieldType::Integer { maximum } => format!("format: int32\nmaximum: {maximum}\ntype: integer"),
            FieldType::Enum => "default: Never\nenum:\n- Always\n- Never\ntype: string".into(),
            FieldType::List(_) => "maxItems: 8\ntype: array\nitems:".into(),
            FieldType::Object(_) => String::new(),
        });
        lines.iter().flat_map(|block| block.lines()).try_for_each(|line| writeln!(output, "{:indent$}{line}", ""))?;
        let (fields, indent) = match self {
            FieldType::Object(fields) => (fields, indent),
            FieldType::List(fields) => (fields, indent + 2),
            _ => return Ok(()),
        };
        if let [(first, FieldType::Name), .., (last, _)] = &fields[..] {
            let rule = format!("!has(self.{first}) || !has(self.{last}) || !self.{first}.startsWith('kube-')");
            writeln!(output, "{:indent$}x-kubernetes-validations:\n{0:indent$}- rule: \"{rule}\"", "")?;
        }
        writeln!(output, "{:indent$}type: object\n{0:indent$}properties:", "")?;
        fields.iter().try_for_each(|(name, field)| {
            writeln!(output, "{:indent$}  {name}:", "")?;
            field.write_schema(indent + 4, rng, output)
        })
    }

    /// Writes a random valid value. `output` must end with the colon of the value's key.
    fn write_sample_value(&self, indent: usize, rng: &mut Rng, output: &mut String) -> std::fmt::Result {
        let (fields, indent) = match self {
            FieldType::Name => return writeln!(output, " {}-{}", WORDS[rng.usize(..WORDS.len())], rng.u16(..)),
            FieldType::Integer { maximum } => return writeln!(output, " {}", rng.u32(..maximum)),
            FieldType::Enum => return writeln!(output, " Always"),
            FieldType::Object(fields) => (fields, indent),
            FieldType::List(fields) => {
                write!(output, "\n{:indent$}-", "")?;
                (fields, indent + 2)
            }
        };
        writeln!(output)?;
        let first_index = rng.usize(..fields.len() - 3);
        fields[first_index..first_index + 4].iter().try_for_each(|(name, field)| {
            write!(output, "{:indent$}{name}:", "")?;
            field.write_sample_value(indent + 2, rng, output)
        })
    }
}
