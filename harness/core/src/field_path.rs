//! Stack-allocated field paths, rendered only when an error is reported.

use std::fmt::{self, Write};

/// apimachinery's `field.Path`, displayed as `spec.ports[0].labels[app]`.
#[derive(Debug, Clone, Copy)]
pub struct FieldPath<'a>(Option<(&'a FieldPath<'a>, PathSegment<'a>)>);

#[derive(Debug, Clone, Copy)]
enum PathSegment<'a> {
    Field(&'a str),
    Key(&'a str),
    Index(usize),
}

impl<'a> FieldPath<'a> {
    /// The empty path.
    pub const ROOT: FieldPath<'static> = FieldPath(None);

    /// Creates a path whose first segment is `name`, verbatim.
    pub fn new(name: &'a str) -> Self {
        Self(Some((&FieldPath::ROOT, PathSegment::Field(name))))
    }

    /// Returns the path of the field `name`.
    pub fn child(&'a self, name: &'a str) -> Self {
        Self(Some((self, PathSegment::Field(name))))
    }

    /// Returns the path of the map entry `key`.
    pub fn key(&'a self, key: &'a str) -> Self {
        Self(Some((self, PathSegment::Key(key))))
    }

    /// Returns the path of the list item `index`.
    pub fn index(&'a self, index: usize) -> Self {
        Self(Some((self, PathSegment::Index(index))))
    }

    /// Returns true if the path is empty.
    pub fn is_root(&self) -> bool {
        self.0.is_none()
    }

    /// Formats the path as OpenAPI and the JSON decoder do: a dot before each map key, and `""` for the root.
    pub fn to_dotted_string(&self) -> String {
        let Some((parent, segment)) = self.0 else { return String::new() };
        let mut text = parent.to_dotted_string();
        let _ = match segment {
            PathSegment::Field(name) if text.is_empty() => text.write_str(name),
            PathSegment::Field(name) | PathSegment::Key(name) => write!(text, ".{name}"),
            PathSegment::Index(index) => write!(text, "[{index}]"),
        };
        text
    }
}

impl fmt::Display for FieldPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some((parent, segment)) = self.0 else { return f.write_str("<nil>") };
        if !parent.is_root() {
            parent.fmt(f)?;
        }
        match segment {
            PathSegment::Field("") => f.write_str("[]"),
            PathSegment::Field(name) if parent.is_root() => f.write_str(name),
            PathSegment::Field(name) => write!(f, ".{name}"),
            PathSegment::Key(key) => write!(f, "[{key}]"),
            PathSegment::Index(index) => write!(f, "[{index}]"),
        }
    }
}
