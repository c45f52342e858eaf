//! A position in a decoded object, at which values are read and errors are reported.

use std::cell::RefCell;
use std::fmt;

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{CapabilityTracker, Feature, Str, Value};

use super::quantity_text::restore_quantity_text;
use crate::edit::is_zero;
use crate::field_error::{BadValue, ErrorList, ErrorType, FieldError, MAX_CAUSES};
use crate::go_type::{GoField, GoType, ZeroHandling};
use crate::rest::StoreReader;
use crate::{Cause, ErrorKind};

#[derive(Debug, Clone)]
enum PathSegment {
    Field(&'static str),
    Key(Str),
    DottedKey(Str),
    Index(usize),
}

/// An index into [`Validation::paths`]. `None` is the root.
type PathId = Option<usize>;

/// The state that all cursors of one validation share.
#[derive(Debug)]
pub(crate) struct Validation<'a> {
    root_type: &'static GoType,
    capabilities: &'a CapabilityTracker,
    store: &'a StoreReader<'a>,
    /// The request body.
    submitted: &'a Value,
    /// Each path as its parent and its last segment. An arena keeps `Cursor` `Copy`, with a single lifetime.
    paths: RefCell<Vec<(PathId, PathSegment)>>,
    causes: RefCell<Vec<Cause>>,
    warnings: RefCell<Vec<String>>,
}

impl<'a> Validation<'a> {
    pub(crate) fn new(
        root_type: &'static GoType,
        capabilities: &'a CapabilityTracker,
        store: &'a StoreReader,
        submitted: &'a Value,
    ) -> Self {
        Self {
            root_type,
            capabilities,
            store,
            submitted,
            paths: RefCell::new(Vec::with_capacity(256)),
            causes: RefCell::default(),
            warnings: RefCell::default(),
        }
    }

    /// Returns a cursor at the root of `object`.
    pub(crate) fn create_cursor(&'a self, object: &'a Value) -> Cursor<'a> {
        Cursor { value: object, path: None, location: None, validation: self }
    }

    pub(crate) fn move_results_to(self, errors: &mut ErrorList) {
        errors.add_causes(self.causes.into_inner());
        errors.warnings.extend(self.warnings.into_inner());
    }

    fn add_path(&self, parent: PathId, segment: PathSegment) -> PathId {
        let mut paths = self.paths.borrow_mut();
        paths.push((parent, segment));
        Some(paths.len() - 1)
    }

    /// Returns the type at `location`, and its declaration if it is a struct field.
    fn resolve_type(&self, location: PathId) -> Option<(&'static GoType, Option<&'static GoField>)> {
        let Some(index) = location else { return Some((self.root_type, None)) };
        let (parent, segment) = self.paths.borrow()[index].clone();
        let (parent_type, _) = self.resolve_type(parent)?;
        match (parent_type.get_element_type(), segment) {
            (Some(element_type), _) => Some((element_type, None)),
            (None, PathSegment::Field(name)) => parent_type.find_field(name).map(|field| (field.go_type, Some(field))),
            (None, _) => None,
        }
    }

    /// Returns the part of the request body at `location`.
    fn resolve_submitted(&self, location: PathId) -> &'a Value {
        let Some(index) = location else { return self.submitted };
        let (parent, segment) = self.paths.borrow()[index].clone();
        let parent = self.resolve_submitted(parent);
        match segment {
            PathSegment::Field(name) => parent.get_field(name),
            PathSegment::Key(key) | PathSegment::DottedKey(key) => parent.get_field(&key),
            PathSegment::Index(index) => parent.items().get(index).unwrap_or(&Value::Null),
        }
    }

    fn write_path(&self, path: PathId, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(index) = path else { return Ok(()) };
        let (parent, segment) = self.paths.borrow()[index].clone();
        self.write_path(parent, formatter)?;
        match segment {
            PathSegment::Field("") => formatter.write_str("[]"),
            PathSegment::Field(name) if parent.is_none() => formatter.write_str(name),
            PathSegment::Field(name) => write!(formatter, ".{name}"),
            PathSegment::DottedKey(key) if parent.is_none() => formatter.write_str(&key),
            PathSegment::DottedKey(key) => write!(formatter, ".{key}"),
            PathSegment::Key(key) => write!(formatter, "[{key}]"),
            PathSegment::Index(index) => write!(formatter, "[{index}]"),
        }
    }
}

/// A decoded value and its field path, which is what `Display` prints. An absent value reads as Go's zero value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor<'a> {
    value: &'a Value,
    /// The path that errors report.
    path: PathId,
    /// The path of `value` in the object, which determines its type.
    location: PathId,
    validation: &'a Validation<'a>,
}

impl fmt::Display for Cursor<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.path.is_none() {
            formatter.write_str("<nil>")
        } else {
            self.validation.write_path(self.path, formatter)
        }
    }
}

/// Navigation.
impl<'a> Cursor<'a> {
    fn descend(self, segment: PathSegment, value: &'a Value) -> Self {
        let location = (self.location != self.path).then(|| self.validation.add_path(self.location, segment.clone()));
        let path = self.validation.add_path(self.path, segment);
        Self { value, path, location: location.unwrap_or(path), ..self }
    }

    /// Returns the struct field `name`, present or not.
    pub(crate) fn child(self, name: &'static str) -> Self {
        self.descend(PathSegment::Field(name), self.value.get_field(name))
    }

    /// Returns the map entry `key` at a path that ends in `.key`, as upstream prints some annotations.
    pub(crate) fn child_named(self, key: &str) -> Self {
        self.descend(PathSegment::DottedKey(key.into()), self.value.get_field(key))
    }

    /// Returns the pointer field `name`, unless it is nil.
    pub(crate) fn get(self, name: &'static str) -> Option<Self> {
        self.has(name).then(|| self.child(name))
    }

    /// Returns the field `name`, unless it has Go's zero value or is an empty list or map.
    pub(crate) fn get_nonzero(self, name: &'static str) -> Option<Self> {
        (!is_zero(self.value.get_field(name))).then(|| self.child(name))
    }

    /// Returns the map entry `key`, present or not.
    pub(crate) fn key(self, key: &str) -> Self {
        self.descend(PathSegment::Key(key.into()), self.value.get_field(key))
    }

    /// Returns the list item `index`, present or not.
    pub(crate) fn index(self, index: usize) -> Self {
        self.descend(PathSegment::Index(index), self.value.items().get(index).unwrap_or(&Value::Null))
    }

    pub(crate) fn items(self) -> impl ExactSizeIterator<Item = Self> + Clone {
        (0..self.value.items().len()).map(move |index| self.index(index))
    }

    /// Iterates over the entries of a map, whose paths end in `[key]`.
    pub(crate) fn entries(self) -> impl ExactSizeIterator<Item = (&'a str, Self)> + Clone {
        let entries = self.value.entries().iter();
        entries.map(move |(key, value)| (key.as_str(), self.descend(PathSegment::Key(key.clone()), value)))
    }

    /// Returns this value at the path of `other`, for the errors that upstream reports somewhere else.
    pub(crate) fn with_path_of(self, other: Cursor) -> Self {
        Self { path: other.path, ..self }
    }

    /// Returns this value at the top-level path `path`, verbatim: `field.NewPath(path)`.
    pub(crate) fn with_path(self, path: &'static str) -> Self {
        Self { path: self.validation.add_path(None, PathSegment::Field(path)), ..self }
    }

    /// Returns `value` at this path.
    pub(crate) fn with_value(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }
}

/// Values.
impl<'a> Cursor<'a> {
    pub(crate) fn value(self) -> &'a Value {
        self.value
    }

    /// Returns true unless the value is nil.
    pub(crate) fn is_present(self) -> bool {
        !self.value.is_null()
    }

    /// Returns true unless the field or map entry `name` is nil.
    pub(crate) fn has(self, name: &str) -> bool {
        !self.value.get_field(name).is_null()
    }

    /// Returns true for Go's zero value of a scalar, and for an empty list or map.
    pub(crate) fn is_empty(self) -> bool {
        is_zero(self.value)
    }

    /// Returns the number of items, entries or bytes.
    pub(crate) fn len(self) -> usize {
        self.value.items().len() + self.value.entries().len() + self.as_str().len()
    }

    pub(crate) fn as_str(self) -> &'a str {
        self.value.as_str().unwrap_or("")
    }

    pub(crate) fn as_int(self) -> i64 {
        self.value.as_int().unwrap_or(0)
    }

    pub(crate) fn as_bool(self) -> bool {
        self.value.as_bool().unwrap_or(false)
    }

    /// Returns true if this list has the item `text`.
    pub(crate) fn contains_str(self, text: &str) -> bool {
        self.value.items().iter().any(|item| item.as_str() == Some(text))
    }

    pub(crate) fn to_quantity(self) -> Quantity {
        super::common::to_quantity(self.value)
    }

    pub(crate) fn get_str(self, name: &str) -> &'a str {
        self.value.get_str(name)
    }

    pub(crate) fn get_int(self, name: &str) -> i64 {
        self.value.get_field(name).as_int().unwrap_or(0)
    }

    pub(crate) fn get_bool(self, name: &str) -> bool {
        self.value.get_field(name).as_bool().unwrap_or(false)
    }

    pub(crate) fn capabilities(self) -> &'a CapabilityTracker {
        self.validation.capabilities
    }

    /// Returns the other stored objects.
    pub(crate) fn store(self) -> &'a StoreReader<'a> {
        self.validation.store
    }

    pub(crate) fn is_enabled(self, feature: Feature) -> bool {
        self.capabilities().is_enabled(feature)
    }
}

/// Errors and warnings.
impl Cursor<'_> {
    /// Calls a validator that takes a path and an error list.
    pub(crate) fn report(self, validate: impl FnOnce(FieldPath, &mut ErrorList)) {
        let mut errors = ErrorList::new(self.capabilities());
        validate(FieldPath::new(&self.to_string()), &mut errors);
        if self.count_errors() <= MAX_CAUSES {
            self.validation.causes.borrow_mut().append(&mut errors.causes);
        }
        self.validation.warnings.borrow_mut().append(&mut errors.warnings);
    }

    /// Returns the number of errors so far, in the whole object.
    pub(crate) fn count_errors(self) -> usize {
        self.validation.causes.borrow().len()
    }

    /// Runs `validate` and discards its errors. Returns true if there were none.
    pub(crate) fn passes(self, validate: impl FnOnce(Self)) -> bool {
        let initial_count = self.count_errors();
        validate(self);
        self.validation.causes.borrow_mut().drain(initial_count..).len() == 0
    }

    /// Returns the type of the value, unless the kind's internal form differs from its API version here.
    pub(crate) fn get_type(self) -> Option<&'static GoType> {
        Some(self.validation.resolve_type(self.location)?.0)
    }

    /// Returns true if the value is absent from a field that is declared as a pointer.
    pub(crate) fn is_nil_pointer(self) -> bool {
        let find_field = || self.validation.resolve_type(self.location)?.1;
        !self.is_present() && find_field().is_some_and(|field| field.zero_handling == ZeroHandling::Preserved)
    }

    /// Returns the value with its quantities as the request wrote them, for printing it as a Go value.
    pub(crate) fn to_submitted_form(self) -> Value {
        match self.get_type() {
            Some(go_type) => {
                restore_quantity_text(go_type, self.value, self.validation.resolve_submitted(self.location))
            }
            None => self.value.clone(),
        }
    }

    /// Returns the value as an error prints it.
    pub(crate) fn to_bad_value(self) -> BadValue {
        match self.validation.resolve_type(self.location) {
            Some((go_type, field)) => {
                let value =
                    if matches!(go_type, GoType::Quantity) { self.value.clone() } else { self.to_submitted_form() };
                super::bad_value::to_bad_value(go_type, field, &value, self.capabilities())
            }
            None if self.is_present() => self.value.clone().into(),
            None => "".into(),
        }
    }

    pub(crate) fn add_error(self, error_type: ErrorType, value: impl Into<BadValue>, detail: &str) {
        self.report(|path, errors| errors.add_error(error_type, path, value, detail));
    }

    pub(crate) fn required(self, detail: &str) {
        self.add_error(ErrorType::Required, BadValue::Omitted, detail);
    }

    pub(crate) fn forbidden(self, detail: &str) {
        self.add_error(ErrorType::Forbidden, BadValue::Omitted, detail);
    }

    pub(crate) fn invalid(self, detail: &str) {
        self.invalid_value(self.to_bad_value(), detail);
    }

    /// Like `invalid`, but prints `value`.
    pub(crate) fn invalid_value(self, value: impl Into<BadValue>, detail: &str) {
        self.add_error(ErrorType::Invalid, value, detail);
    }

    /// Adds an Invalid error for each of `messages`.
    pub(crate) fn invalid_for_each(self, messages: Vec<String>) {
        messages.iter().for_each(|message| self.invalid(message));
    }

    /// Adds an Invalid error for each message that `validate` returns for this string.
    pub(crate) fn validate_format(self, validate: impl FnOnce(&str, &CapabilityTracker) -> Vec<String>) {
        self.invalid_for_each(validate(self.as_str(), self.capabilities()));
    }

    pub(crate) fn duplicate(self) {
        self.duplicate_value(self.to_bad_value());
    }

    pub(crate) fn duplicate_value(self, value: impl Into<BadValue>) {
        self.add_error(ErrorType::Duplicate, value, "");
    }

    pub(crate) fn not_found(self) {
        self.add_error(ErrorType::NotFound, self.to_bad_value(), "");
    }

    pub(crate) fn not_supported(self, supported: &[&str]) {
        self.report(|path, errors| errors.not_supported(path, self.to_bad_value(), supported));
    }

    /// Adds a NotSupported error unless this string is in `supported`.
    pub(crate) fn validate_supported(self, supported: &[&str]) {
        if !supported.contains(&self.as_str()) {
            self.not_supported(supported);
        }
    }

    /// Like `validate_supported`, but an empty string is a Required error.
    pub(crate) fn validate_enum(self, supported: &[&str]) {
        if self.require("") {
            self.validate_supported(supported);
        }
    }

    /// Adds a Required error if the value is empty. Returns true if it is not.
    pub(crate) fn require(self, detail: &str) -> bool {
        if self.is_empty() {
            self.required(detail);
        }
        !self.is_empty()
    }

    /// `field.TooLong`.
    pub(crate) fn too_long(self, limit: usize) {
        self.report(|path, errors| errors.too_long(path, limit as i64, &format!("must have at most {limit} bytes")));
    }

    /// `field.TooLongMaxLength`.
    pub(crate) fn too_long_max_length(self, limit: usize) {
        self.report(|path, errors| errors.too_long(path, limit as i64, &format!("may not be longer than {limit}")));
    }

    /// Reports that the server panics on `trigger`, a description of this value.
    pub(crate) fn report_server_panic(self, trigger: &str) {
        let detail = format!("this release panics, and drops the connection, on {trigger}");
        self.report(|path, errors| {
            errors.add_with_kind(ErrorKind::ServerPanic, FieldError::invalid(path, self.to_bad_value(), &detail));
        });
    }

    /// `field.TooMany`, for this list or map.
    pub(crate) fn too_many(self, limit: usize) {
        self.report(|path, errors| errors.too_many(path, self.len(), limit as i64));
    }

    /// Adds the warning `PATH: message`.
    pub(crate) fn warn(self, message: &str) {
        self.warn_verbatim(format!("{self}: {message}"));
    }

    pub(crate) fn warn_verbatim(self, warning: impl Into<String>) {
        self.validation.warnings.borrow_mut().push(warning.into());
    }
}
