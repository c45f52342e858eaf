//! Lists the values of a schema that are most likely to distinguish two constraints: boundaries, enum values, samples of
//! patterns and formats, and the literals of the constraints.

use crdmatrix_cel::Terms;
use crdmatrix_core::go::regexp::Regexp;
use crdmatrix_core::schema::{Schema, SchemaType};
use crdmatrix_core::{CapabilityTracker, Value};
use crdmatrix_validator::subschema::is_valid_value;
use foldhash::HashSet;

use super::builder::{MAX_COLLECTION_SIZE, SchemaPair, ValueBuilder};
use crate::diff::schema_path::{Step, format_map_key};
use crate::generate::{SeededRng, strings};

/// A longer string would not fit in etcd.
const MAX_STRING_LENGTH: usize = 1 << 20;

/// The number of random samples of a pattern.
const SAMPLE_COUNT: usize = 32;

/// The number of random strings, which have non-ASCII characters and line breaks.
const RANDOM_TEXT_COUNT: usize = 12;

/// The maximum number of values of one child that the candidates of a collection contain.
const MAX_CHILD_VALUES: usize = 24;

/// Strings of the forms that rules and patterns commonly test for.
const COMMON_STRINGS: [&str; 21] = [
    "a",
    "b",
    "A",
    "0",
    "1",
    "",
    "a b",
    " a",
    "a-b",
    "a_b",
    "a:b",
    "a.b",
    "a/b",
    "/a",
    "-",
    "*",
    "1s",
    "1Gi",
    "10.0.0.1",
    "10.0.0.0/8",
    "https://example.com",
];

const COMMON_NUMBERS: [f64; 9] = [1.0, 2.0, 0.0, -1.0, 3.0, 0.5, 1000.0, 2_147_483_648.0, 1e39];

fn get_number(schema: &Schema, keyword: &str) -> Option<f64> {
    schema.source.get_field(keyword).as_number()
}

/// Returns the bound `keyword` of `schema`, and at most `limit`.
fn get_max_size(schema: &Schema, keyword: &str, limit: usize) -> usize {
    get_number(schema, keyword).map_or(limit, |size| limit.min(size as usize))
}

/// Converts a whole number to an integer, as a JSON decoder does.
fn to_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < i64::MAX as f64 {
        Value::Int(number as i64)
    } else {
        Value::Float(number)
    }
}

fn get_pattern<'a>(schema: &'a Schema, capabilities: &CapabilityTracker) -> Option<&'a Regexp> {
    schema.value_validation()?.compile_pattern(capabilities)?.as_ref().ok()
}

/// Returns a match of `pattern`. Seed 0 gives the simplest one.
fn generate_sample(pattern: &Regexp, length: usize, seed: usize) -> Value {
    let mut rng = SeededRng::new(0, seed);
    pattern.generate_sample(length, &mut |count| if seed == 0 { 0 } else { rng.sample_index(count) }).into()
}

/// Returns the sizes at and next to each of `numbers`, up to `max_size`.
fn list_boundary_sizes(numbers: &[f64], max_size: usize) -> Vec<usize> {
    let sizes = numbers.iter().flat_map(|number| [number + 1.0, number - 1.0, *number]);
    remove_duplicates(sizes.filter(|size| (0.0..=max_size as f64).contains(size)).map(|size| size as usize).collect())
}

fn remove_duplicates<T: Clone + Eq + std::hash::Hash>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::default();
    items.retain(|item| seen.insert(item.clone()));
    items
}

/// Yields a few plain scalars, one of which is usually valid. Different `variant`s yield different ones first.
pub(super) fn iter_simple_scalars<'a>(
    schema: &'a Schema,
    variant: usize,
    capabilities: &CapabilityTracker,
) -> impl Iterator<Item = Value> + use<'a> {
    let enum_values = schema.source.get_field("enum").items();
    let mut values: Vec<_> =
        enum_values.iter().cycle().skip(variant % enum_values.len().max(1)).take(4).cloned().collect();
    let min_length = get_number(schema, "minLength").map_or(1, |length| (length as usize).clamp(1, MAX_STRING_LENGTH));
    if schema.schema_type == SchemaType::Boolean {
        values.push(variant.is_multiple_of(2).into());
    } else if schema.int_or_string || matches!(schema.schema_type, SchemaType::Integer | SchemaType::Number) {
        let increment = get_number(schema, "multipleOf").unwrap_or(1.0);
        let lowest = (get_number(schema, "minimum").unwrap_or(1.0).max(1.0) / increment).ceil();
        values.extend([0.0, 1.0].map(|offset| to_number((lowest + variant as f64 + offset) * increment)));
    } else {
        values.extend(strings::iter_valid_examples(&schema.format).nth(variant).map(Value::from));
        let suffix = if variant == 0 { String::new() } else { variant.to_string() };
        values.push(("a".repeat(min_length.saturating_sub(suffix.len()).max(1)) + &suffix).into());
    }
    // A longer sample is less likely to equal that of another variant.
    let max_length = get_number(schema, "maxLength").map_or(usize::MAX, |length| length as usize);
    let length = if variant == 0 { min_length } else { min_length.max(8).min(max_length) };
    let seeds = (0..4).map(move |attempt| variant * 4 + attempt);
    let pattern = get_pattern(schema, capabilities);
    values.into_iter().chain(seeds.filter_map(move |seed| Some(generate_sample(pattern?, length, seed))))
}

/// Returns scalars for `schema` and for the branches of its junctors. Some are invalid.
pub(super) fn list_scalars(schema: &Schema, terms: &Terms, capabilities: &CapabilityTracker) -> Vec<Value> {
    let mut values = schema.source.get_field("enum").items().to_vec();
    if !values.is_empty() {
        return values;
    }
    let allows_type = |schema_type| [schema_type, SchemaType::Unset].contains(&schema.schema_type);
    values.extend(iter_simple_scalars(schema, 0, capabilities).take(2));
    if allows_type(SchemaType::String) {
        append_strings(schema, terms, capabilities, &mut values);
    }
    if allows_type(SchemaType::Integer) || allows_type(SchemaType::Number) {
        let bounds = ["minimum", "maximum"].into_iter().filter_map(|keyword| get_number(schema, keyword));
        let increment = get_number(schema, "multipleOf");
        for number in terms.numbers.iter().copied().chain(bounds) {
            values.extend([1.0, -1.0, 0.0, 0.5, -0.5].map(|offset| to_number(number + offset)));
            for increment in increment.into_iter().filter(|increment| *increment > 0.0) {
                values.extend(
                    [1.0, -1.0, 0.0].map(|offset| to_number(((number / increment).round() + offset) * increment)),
                );
            }
        }
        values.extend(COMMON_NUMBERS.map(to_number));
    }
    if allows_type(SchemaType::Boolean) {
        values.extend([true, false].map(Value::from));
    }
    if let Some(junctors) = schema.value_validation() {
        for branch in junctors.all_of.iter().chain(&junctors.any_of).chain(&junctors.one_of) {
            values.extend_from_slice(branch.source.get_field("enum").items());
            values.extend(iter_simple_scalars(branch, 0, capabilities));
        }
    }
    values
}

fn append_strings(schema: &Schema, terms: &Terms, capabilities: &CapabilityTracker, values: &mut Vec<Value>) {
    let pattern = get_pattern(schema, capabilities);
    values.extend(terms.strings.iter().cloned().map(Value::from));
    values.extend(strings::iter_valid_examples(&schema.format).map(Value::from));
    // These satisfy `matches`, `startsWith`, `endsWith` and `contains`.
    let literal_patterns: Vec<_> = terms
        .strings
        .iter()
        .filter(|literal| literal.contains(['^', '$', '[', '\\']))
        .flat_map(|literal| Regexp::parse(literal, capabilities))
        .collect();
    values.extend(literal_patterns.iter().map(|pattern| generate_sample(pattern, 1, 0)));
    for literal in terms.strings.iter().filter(|literal| !literal.is_empty()) {
        values.extend([format!("{literal}a"), format!("a{literal}")].map(Value::from));
    }
    values.extend(COMMON_STRINGS.map(Value::from));
    let mut lengths = terms.numbers.clone();
    lengths.extend(get_number(schema, "minLength"));
    for length in list_boundary_sizes(&lengths, get_max_size(schema, "maxLength", MAX_STRING_LENGTH)) {
        values.push("a".repeat(length).into());
        values.extend((0..4).filter_map(|seed| Some(generate_sample(pattern?, length, seed))));
        // Formats have a flexible end more often than not, as a URI does.
        for example in strings::iter_valid_examples(&schema.format).filter(|example| example.len() < length) {
            values.push(format!("{example}{}", "a".repeat(length - example.len())).into());
        }
    }
    for pattern in pattern.into_iter().chain(&literal_patterns) {
        values.extend((0..SAMPLE_COUNT).map(|seed| generate_sample(pattern, seed % 8 * 2, seed)));
    }
    let mut rng = SeededRng::new(0, 0);
    values.extend((0..RANDOM_TEXT_COUNT).map(|_| Value::from(strings::generate_text(&mut rng))));
}

/// Returns distinct values that the OpenAPI keywords of `schema` accept, the simplest first.
pub(super) fn list_values(schema: &Schema, terms: &Terms, capabilities: &CapabilityTracker) -> Vec<Value> {
    let mut values = match schema.schema_type {
        SchemaType::Array => list_lists(schema, terms, capabilities),
        SchemaType::Object => list_objects(schema, terms, capabilities),
        _ => list_scalars(schema, terms, capabilities),
    };
    if schema.schema_type == SchemaType::Unset {
        values.extend([Value::Map(Default::default()), Value::List(Default::default())]);
    }
    values.retain(|value| is_valid_value(schema, value, capabilities));
    remove_duplicates(values)
}

/// Returns values of `schema` if it is a scalar. The fields of an object are mutated on their own.
fn list_child_scalars(schema: Option<&Schema>, terms: &Terms, capabilities: &CapabilityTracker) -> Vec<Value> {
    let scalar = schema.filter(|schema| !matches!(schema.schema_type, SchemaType::Array | SchemaType::Object));
    let values = scalar.map(|schema| list_values(schema, terms, capabilities));
    values.into_iter().flatten().take(MAX_CHILD_VALUES).collect()
}

fn list_lists(schema: &Schema, terms: &Terms, capabilities: &CapabilityTracker) -> Vec<Value> {
    let schemas = SchemaPair::from_old(schema);
    let build_list = |length| ValueBuilder::new(capabilities).build_list(schemas, 0, length);
    let mut lists = vec![ValueBuilder::new(capabilities).build_value(schemas, 0), build_list(1), build_list(2)];
    let item = ValueBuilder::new(capabilities).build_child(schemas, &Step::Item, 0);
    lists.push(vec![item.clone(), item].into());
    let max_size = get_max_size(schema, "maxItems", MAX_COLLECTION_SIZE);
    lists.extend(list_boundary_sizes(&terms.numbers, max_size).into_iter().map(build_list));
    lists.extend(
        list_child_scalars(schema.items.as_deref(), terms, capabilities).into_iter().map(|item| vec![item].into()),
    );
    lists
}

fn list_objects(schema: &Schema, terms: &Terms, capabilities: &CapabilityTracker) -> Vec<Value> {
    let schemas = SchemaPair::from_old(schema);
    let minimal = ValueBuilder::new(capabilities).build_value(schemas, 0);
    let mut objects = vec![minimal.clone(), ValueBuilder::new(capabilities).build_value(schemas, 1)];
    let mut add_object = |name: &str, value: Value| {
        let mut fields = minimal.as_map().cloned().unwrap_or_default();
        fields.insert(name, value);
        objects.push(fields.into());
    };
    let build_field = |name: &str| ValueBuilder::new(capabilities).build_child(schemas, &Step::Field(name.into()), 0);
    for (name, _) in schema.properties.iter().filter(|(name, _)| minimal.get(name).is_none()).take(3) {
        add_object(name, build_field(name));
    }
    if schema.get_map_value_schema().is_some() || schema.preserve_unknown_fields {
        let mut keys = Vec::new();
        append_strings(&Schema::default(), terms, capabilities, &mut keys);
        let literal_keys = terms.fields.iter().map(|name| name.as_str());
        for key in literal_keys.chain(keys.iter().filter_map(Value::as_str).take(2 * MAX_CHILD_VALUES)) {
            add_object(key, build_field(key));
        }
        for value in list_child_scalars(Step::MapValue.get_schema(schema), terms, capabilities) {
            add_object(&format_map_key(0), value);
        }
    }
    let max_size = if schema.properties.is_empty() { MAX_COLLECTION_SIZE } else { schema.properties.len() };
    for size in list_boundary_sizes(&terms.numbers, get_max_size(schema, "maxProperties", max_size)) {
        objects.push(ValueBuilder::new(capabilities).build_object(schemas, 0, size));
    }
    objects
}
