//! Compares the minimums and maximums of one node.

use crdmatrix_core::Value;
use crdmatrix_core::schema::{Schema, SchemaType};

use super::change::describe_keyword_change;
use super::structure::{NodeComparison, get_undeclared_schema};
use super::{ChangeKind, Severity};
use crate::schemas::is_set;

/// A keyword that bounds a number or a size.
struct Bound {
    keyword: &'static str,
    /// The keyword that excludes the bound itself; empty for a size.
    exclusive_keyword: &'static str,
    /// The type of the values that it applies to.
    value_type: SchemaType,
    /// A part of the server's error for a value outside the bound.
    message_part: &'static str,
}

const BOUNDS: [Bound; 8] = [
    Bound::new("maximum", "exclusiveMaximum", SchemaType::Number, "should be less than"),
    Bound::new("minimum", "exclusiveMinimum", SchemaType::Number, "should be greater than"),
    Bound::new("maxLength", "", SchemaType::String, "Too long"),
    Bound::new("minLength", "", SchemaType::String, "chars long"),
    Bound::new("maxItems", "", SchemaType::Array, "Too many"),
    Bound::new("minItems", "", SchemaType::Array, "should have at least"),
    Bound::new("maxProperties", "", SchemaType::Object, "Too many"),
    Bound::new("minProperties", "", SchemaType::Object, "should have at least"),
];

impl Bound {
    const fn new(
        keyword: &'static str,
        exclusive_keyword: &'static str,
        value_type: SchemaType,
        message_part: &'static str,
    ) -> Self {
        Self { keyword, exclusive_keyword, value_type, message_part }
    }

    /// Returns false if no value of `old` can violate the bound of `new`, because of its type or its few properties.
    fn can_be_violated(&self, old: &Schema, new: &Schema, is_root: bool) -> bool {
        let schema_type = if old.schema_type == SchemaType::Integer { SchemaType::Number } else { old.schema_type };
        let has_few_properties = self.keyword == "maxProperties"
            && get_undeclared_schema(old).is_none()
            && !(is_root || old.embedded_resource)
            && old.properties.len() as f64 <= self.measure_range(new).0;
        [self.value_type, SchemaType::Unset].contains(&schema_type) && !has_few_properties
    }

    /// Returns a key that is greater the more values the bound of `schema` allows.
    fn measure_range(&self, schema: &Schema) -> (f64, bool) {
        let (is_minimum, is_size) = (self.keyword.starts_with("min"), self.exclusive_keyword.is_empty());
        let Some(limit) = schema.source.get_field(self.keyword).as_number() else {
            return (if is_minimum && is_size { 0.0 } else { f64::INFINITY }, true);
        };
        let limit = if is_minimum { -limit } else { limit };
        match (schema.schema_type, is_set(&schema.source, self.exclusive_keyword)) {
            (SchemaType::Integer, true) => (limit.ceil() - 1.0, true),
            (_, is_exclusive) => (limit, !is_exclusive),
        }
    }

    /// Returns true if `schema` has an enum, and each of its values is a string or number within the bound of `new`.
    fn is_implied_by_enum(&self, schema: &Schema, new: &Schema) -> bool {
        let values = schema.source.get_field("enum").items();
        let sign = if self.keyword.starts_with("min") { -1.0 } else { 1.0 };
        let is_within = |value: &Value| {
            let measure = value.as_str().map(|text| text.chars().count() as f64).or(value.as_number());
            measure.is_some_and(|measure| (sign * measure, true) <= self.measure_range(new))
        };
        !values.is_empty() && values.iter().all(is_within)
    }
}

pub(super) fn is_bound_keyword(keyword: &str) -> bool {
    !keyword.is_empty() && BOUNDS.iter().any(|bound| [bound.keyword, bound.exclusive_keyword].contains(&keyword))
}

impl NodeComparison<'_> {
    pub(super) fn compare_bounds(&mut self) {
        for bound in &BOUNDS {
            self.compare_bound(bound);
        }
    }

    fn compare_bound(&mut self, bound: &Bound) {
        let (old, new) = (self.old, self.new);
        let (old_range, new_range) = (bound.measure_range(old), bound.measure_range(new));
        if old_range == new_range {
            return;
        }
        let keywords = [bound.keyword, bound.exclusive_keyword];
        let describe_change = |keyword: &&str| {
            let (old_value, new_value) = (old.source.get_field(keyword), new.source.get_field(keyword));
            (old_value != new_value).then(|| describe_keyword_change(keyword, old_value, new_value))
        };
        let message = keywords.iter().filter_map(describe_change).collect::<Vec<_>>().join(", and ");
        // Without a changed keyword, the ranges differ only because an integer became a number.
        if message.is_empty() {
            return;
        }
        if new_range > old_range {
            self.add_change(ChangeKind::BoundRelaxed, bound.keyword, message);
        } else if !bound.can_be_violated(old, new, self.path.0.is_empty()) {
            self.add_change(ChangeKind::BoundTightened, bound.keyword, message + ", but no old value can violate it")
                .severity = Severity::Risky;
        } else if bound.is_implied_by_enum(old, new) {
            self.add_change(
                ChangeKind::BoundTightened,
                bound.keyword,
                message + ", which every enum value satisfies",
            )
            .severity = Severity::Compatible;
        } else {
            let goal = self.create_keyword_goal(&keywords, bound.message_part);
            self.add_change(ChangeKind::BoundTightened, bound.keyword, message).goal = goal;
        }
    }
}
