//! Generates values for a schema. `mutation_rate` is the probability, in percent and per node, of a boundary or
//! invalid value.

use serde_json::{Map, Value as Json, json};

use super::{SeededRng, metadata, strings};
use crate::keywords::{EMBEDDED_RESOURCE, INT_OR_STRING, LIST_MAP_KEYS, LIST_TYPE, PRESERVE_UNKNOWN_FIELDS};

/// Beyond this depth only required fields are generated, because real-world schemas would yield very large values.
const MAX_OPTIONAL_FIELD_DEPTH: usize = 6;
const MAX_ITEMS: u64 = 40;

/// Returns a random value for `schema`.
pub fn generate_instance(rng: &mut SeededRng, schema: &Json, mutation_rate: u32) -> Json {
    ValueGenerator { rng, mutation_rate }.generate_value(schema, 0)
}

/// Returns a copy of `old` in which some parts are regenerated, removed or reordered.
pub fn mutate_instance(rng: &mut SeededRng, schema: &Json, old: &Json, mutation_rate: u32) -> Json {
    let mut new = old.clone();
    match &mut new {
        _ if rng.sample_bool(35) => {}
        Json::Object(fields) if rng.sample_bool(90) => {
            fields.retain(|_, _| rng.sample_bool(88));
            for (name, value) in fields.iter_mut() {
                let property = schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
                *value = mutate_instance(rng, property, value, mutation_rate);
            }
            for (name, value) in generate_instance(rng, schema, mutation_rate).as_object().into_iter().flatten() {
                if rng.sample_bool(20) {
                    fields.entry(name).or_insert_with(|| value.clone());
                }
            }
        }
        Json::Array(items) if rng.sample_bool(85) => match rng.sample_index(5) {
            0 => items.reverse(),
            1 => drop(items.pop()),
            2 => {
                items.insert(rng.sample_range(0..=items.len()), generate_instance(rng, &schema["items"], mutation_rate))
            }
            _ => items.iter_mut().for_each(|item| *item = mutate_instance(rng, &schema["items"], item, mutation_rate)),
        },
        _ => new = generate_instance(rng, schema, mutation_rate),
    }
    new
}

struct ValueGenerator<'a> {
    rng: &'a mut SeededRng,
    mutation_rate: u32,
}

impl ValueGenerator<'_> {
    fn should_mutate(&mut self) -> bool {
        self.rng.sample_bool(self.mutation_rate)
    }

    fn generate_value(&mut self, schema: &Json, depth: usize) -> Json {
        let should_mutate = self.should_mutate();
        if should_mutate && depth > 0 && self.rng.sample_bool(25) {
            return if self.rng.sample_bool(55) { Json::Null } else { self.rng.generate_json() };
        }
        let example = schema.get("example").or(schema["enum"].get(0)).or(schema.get("default"));
        match schema["type"].as_str() {
            Some("object") => self.generate_object(schema, depth),
            Some("array") => self.generate_list(schema, depth),
            _ if should_mutate && schema["enum"].is_array() && self.rng.sample_bool(40) => {
                self.rng.choose_json(&schema["enum"])
            }
            _ if let Some(example) = example.filter(|_| !should_mutate) => example.clone(),
            Some("string") => json!(self.generate_string(schema)),
            Some("integer" | "number") if should_mutate => self.generate_boundary_number(schema),
            Some("integer" | "number") => {
                schema.get("minimum").cloned().unwrap_or_else(|| json!(self.rng.sample_index(4)))
            }
            Some("boolean") => json!(self.rng.sample_bool(50)),
            _ if schema[INT_OR_STRING] == true && should_mutate => {
                self.rng.choose_json(&json!([0, 1.5, 3e9, "", "1000%", true]))
            }
            _ if schema[INT_OR_STRING] == true => json!(1),
            _ => Some(self.rng.generate_json()).filter(|value| should_mutate || !value.is_null()).unwrap_or(json!(1)),
        }
    }

    fn generate_string(&mut self, schema: &Json) -> String {
        if let Some(text) =
            schema["format"].as_str().and_then(|format| strings::generate_mutated_example(self.rng, format))
        {
            return text;
        }
        match schema[self.rng.choose_value(["minLength", "maxLength"])].as_u64().filter(|&length| length < 5000) {
            Some(length) => {
                self.rng.choose_word("a a é 😀").repeat((length as usize + self.rng.sample_index(3)).saturating_sub(1))
            }
            None => strings::generate_text(self.rng),
        }
    }

    fn generate_boundary_number(&mut self, schema: &Json) -> Json {
        match schema[self.rng.choose_value(["minimum", "maximum", "multipleOf", "example"])].as_f64() {
            Some(bound) if self.rng.sample_bool(80) => {
                let value = bound + self.rng.choose_value([0.0, 0.0, 1.0, -1.0, 0.5, -0.5, 1e-10, bound]);
                json!(if self.rng.sample_bool(50) { value.round() } else { value })
            }
            _ => self.rng.choose_json(&json!([
                0,
                1,
                -1,
                7,
                0.3,
                1e-7,
                2_147_483_648_u64,
                -2_147_483_649_i64,
                9_007_199_254_740_993_u64,
                i64::MAX,
                i64::MIN,
                1e19,
                3.5e38,
                1e300
            ])),
        }
    }

    /// Returns a size between `min{suffix}` and `max{suffix}` or, when mutating, at or just outside these bounds.
    fn choose_size(&mut self, schema: &Json, suffix: &str) -> usize {
        let get_bound =
            |prefix: &str| schema[format!("{prefix}{suffix}")].as_u64().map(|size| size.min(MAX_ITEMS) as usize);
        let (min, max) = (get_bound("min").unwrap_or(0), get_bound("max").unwrap_or(3));
        if self.should_mutate() {
            return self.rng.choose_value([min.saturating_sub(1), max, max + 1]);
        }
        self.rng.sample_range(min..=max.min(3).max(min))
    }

    fn generate_list(&mut self, schema: &Json, depth: usize) -> Json {
        let get_key = |item: &Json| match schema[LIST_MAP_KEYS].as_array() {
            Some(keys) => keys.iter().filter_map(Json::as_str).map(|key| item[key].clone()).collect(),
            None => item.clone(),
        };
        let is_unique = schema[LIST_TYPE] == "set" || schema[LIST_TYPE] == "map";
        let mut items = Vec::new();
        for _ in 0..self.choose_size(schema, "Items") {
            let item = self.generate_value(&schema["items"], depth + 1);
            if !is_unique || self.should_mutate() || items.iter().all(|other| get_key(other) != get_key(&item)) {
                items.push(item);
            }
        }
        if self.should_mutate() && self.rng.sample_bool(30) {
            items.extend(self.rng.choose_ref(&items).cloned());
        }
        Json::Array(items)
    }

    fn generate_object(&mut self, schema: &Json, depth: usize) -> Json {
        let mut fields = Map::new();
        let properties = schema["properties"].as_object();
        let presence_rate = if depth > MAX_OPTIONAL_FIELD_DEPTH {
            0
        } else {
            75.min(300 / properties.map_or(1, |map| map.len().max(1)))
        };
        for (name, property) in properties.into_iter().flatten() {
            let is_required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
            if if is_required { !self.should_mutate() } else { self.rng.sample_bool(presence_rate as u32) } {
                fields.insert(name.clone(), self.generate_value(property, depth + 1));
            }
        }
        if let Some(values) = schema.get("additionalProperties").filter(|_| properties.is_none()) {
            let keys = ["a", "b", "c.d", "é", "", "x/y", "kind"].iter().skip(self.rng.sample_index(3));
            for key in keys.take(if *values == false { 0 } else { self.choose_size(schema, "Properties") }) {
                fields.insert((*key).into(), self.generate_value(values, depth + 1));
            }
        }
        if if schema[PRESERVE_UNKNOWN_FIELDS] == true {
            self.rng.sample_bool(50)
        } else {
            self.should_mutate() && self.rng.sample_bool(30)
        } {
            fields.insert("extra".into(), self.rng.generate_json());
        }
        if schema[EMBEDDED_RESOURCE] == true {
            fields.extend(metadata::generate_embedded_fields(self.rng, self.mutation_rate));
        }
        Json::Object(fields)
    }
}
