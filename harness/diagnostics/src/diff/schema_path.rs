//! The path of a schema node, in terms of the fields that it describes.

use std::fmt;

use crdmatrix_core::schema::Schema;
use crdmatrix_core::{Str, Value};
use crdmatrix_yaml::PathSegment;

/// The step from a schema to one of its children.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Field(Str),
    Item,
    /// The value of any key that is not a declared property.
    MapValue,
}

/// A path such as `.spec.ports[*].name`. The root is `.`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct SchemaPath(pub(super) Vec<Step>);

/// Returns the key of the entry at `index` in a constructed map.
pub(super) fn format_map_key(index: usize) -> Str {
    if index == 0 { "key".into() } else { format!("key{index}").into() }
}

/// Returns the key that stands for [`Step::MapValue`] in `map`: the first constructed key, unless it has only others.
pub(super) fn select_map_key(map: &Value) -> Str {
    let constructed_key = format_map_key(0);
    match map.entries().last() {
        Some((key, _)) if map.get(&constructed_key).is_none() => key.clone(),
        _ => constructed_key,
    }
}

impl Step {
    /// Returns the child of `schema` that describes the values at this step.
    pub(super) fn get_schema<'a>(&self, schema: &'a Schema) -> Option<&'a Schema> {
        let child = match self {
            Self::Field(name) => schema.get_field_schema(name),
            Self::Item => schema.items.as_ref(),
            Self::MapValue => schema.get_map_value_schema(),
        };
        child.map(|child| &**child)
    }

    fn matches_segment(&self, segment: &PathSegment) -> bool {
        match (self, segment) {
            (Self::Field(name), PathSegment::Key(key)) => name == key,
            (Self::MapValue, PathSegment::Key(_)) | (Self::Item, PathSegment::Index(_)) => true,
            _ => false,
        }
    }
}

impl SchemaPath {
    /// Returns the path of the schema in `root` that describes the value at `segments`, or its nearest ancestor.
    pub(super) fn from_segments(root: &Schema, segments: &[PathSegment]) -> Self {
        let (mut steps, mut schema) = (Vec::new(), root);
        for segment in segments {
            let step = match segment {
                PathSegment::Key(key) if schema.get_property(key).is_some() => Step::Field(key.clone()),
                PathSegment::Key(_) => Step::MapValue,
                PathSegment::Index(_) => Step::Item,
            };
            let Some(child) = step.get_schema(schema) else { break };
            steps.push(step);
            schema = child;
        }
        Self(steps)
    }

    pub(super) fn join(&self, step: Step) -> Self {
        Self([&self.0[..], &[step]].concat())
    }

    /// Returns the schema at this path in `root`.
    pub(super) fn find_schema<'a>(&self, root: &'a Schema) -> Option<&'a Schema> {
        self.0.iter().try_fold(root, |schema, step| step.get_schema(schema))
    }

    /// Returns the value at this path in `root`, through the last item of each list and [`select_map_key`].
    pub(super) fn find_last_value<'a>(&self, root: &'a Value) -> Option<(Vec<PathSegment>, &'a Value)> {
        let (mut segments, mut value) = (Vec::new(), root);
        for step in &self.0 {
            let segment;
            (segment, value) = match step {
                Step::Field(name) => (PathSegment::Key(name.clone()), value.get(name)?),
                Step::Item => (PathSegment::Index(value.items().len().checked_sub(1)?), value.items().last()?),
                Step::MapValue => {
                    let key = select_map_key(value);
                    (PathSegment::Key(key.clone()), value.get(&key)?)
                }
            };
            segments.push(segment);
        }
        Some((segments, value))
    }

    /// Returns true if the value at `segments` is at or under this path.
    pub(super) fn is_prefix_of(&self, segments: &[PathSegment]) -> bool {
        self.0.len() <= segments.len()
            && self.0.iter().zip(segments).all(|(step, segment)| step.matches_segment(segment))
    }

    /// Returns the keywords and property names that lead from a root schema to this node.
    pub(super) fn list_keywords(&self) -> Vec<&str> {
        let mut keywords = Vec::new();
        for step in &self.0 {
            match step {
                Step::Field(name) => keywords.extend(["properties", name]),
                Step::Item => keywords.push("items"),
                Step::MapValue => keywords.push("additionalProperties"),
            }
        }
        keywords
    }
}

impl fmt::Display for SchemaPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !matches!(self.0.first(), Some(Step::Field(_))) {
            f.write_str(".")?;
        }
        self.0.iter().try_for_each(|step| match step {
            Step::Field(name) => write!(f, ".{name}"),
            Step::Item | Step::MapValue => f.write_str("[*]"),
        })
    }
}
