//! Field paths, which the estimator uses to look up size bounds in the schema.
//!
//! The API server stores them in Go slices and extends them with `append`. Paths derived from the same slice share
//! its spare capacity and overwrite each other's last segments. This affects estimates, so the aliasing is emulated.

use crate::env::decl_type::DeclKind;
use crate::env::{Env, EnvironmentType};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PathSegment<'a> {
    Name(&'a str),
    Elements,
    Keys,
    Indices,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct PathSlice {
    start: usize,
    length: usize,
    capacity: usize,
}

#[derive(Default)]
pub struct PathArena<'a>(Vec<PathSegment<'a>>);

impl<'a> PathArena<'a> {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn append(&mut self, mut path: PathSlice, segment: PathSegment<'a>) -> PathSlice {
        if path.length == path.capacity {
            let reallocated = PathSlice { start: self.0.len(), capacity: (2 * path.capacity).max(1), ..path };
            self.0.extend_from_within(path.start..path.start + path.length);
            self.0.resize(reallocated.start + reallocated.capacity, segment);
            path = reallocated;
        }
        self.0[path.start + path.length] = segment;
        PathSlice { length: path.length + 1, ..path }
    }

    /// Returns the size bound at `path` extended by `child`.
    ///
    /// The API server takes any first segment for `self`, so one that names no variable denotes the first variable.
    pub fn find_max_size(&self, path: PathSlice, child: Option<PathSegment>, env: Env) -> Option<u64> {
        let (first, rest) = self.0[path.start..path.start + path.length].split_first()?;
        let mut segments = rest.iter().copied().chain(child);
        let variable = match first {
            PathSegment::Name(name) if let Some(variable) = env.find_variable(name) => variable,
            _ => env.variables.first()?,
        };
        let mut node = variable.cel_type.get_decl_type()?;
        while let Some(segment) = segments.next() {
            node = match (segment, node.get_kind()) {
                (PathSegment::Name(field), DeclKind::Object) => node.find_field(field)?,
                // The estimator for device selectors also follows a selection from a map.
                (PathSegment::Name(_), DeclKind::Map(inner))
                    if env.environment_type == EnvironmentType::DeviceSelectors =>
                {
                    inner
                }
                (PathSegment::Elements, DeclKind::List(inner) | DeclKind::Map(inner)) => inner,
                (PathSegment::Keys, DeclKind::Map(_)) => return segments.next().is_none().then_some(0),
                _ => return None,
            };
        }
        Some(node.estimate_max_size(env))
    }
}
