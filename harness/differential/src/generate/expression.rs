//! Generates well-typed and nearly well-typed CEL from the templates in `signatures.txt`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::Value as Json;

use super::types::{Bindings, Type};
use super::{SeededRng, strings};

const SIGNATURES: &str = include_str!("signatures.txt");

static TEMPLATES: LazyLock<Vec<(Type, &str)>> = LazyLock::new(|| {
    let rows = SIGNATURES.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    rows.map(|(result, template)| (Type::parse(result), template)).collect()
});

/// The fragments that are inserted into an expression to cause syntax errors.
const MUTATION_FRAGMENTS: &str =
    r#"∅ ∅ ( ) [ ] { } , . .? ? : ! - = ' " \ ` ␣ 0x 1e u r b é __result__ @ // null in if .5 9223372036854775808"#;

/// Generates CEL expressions for one schema.
pub struct ExpressionGenerator<'a> {
    rng: &'a mut SeededRng,
    /// The fields and variables in scope, innermost last.
    scope: Vec<(String, Type)>,
    /// The fields of each object type, as (object type, field name, field type).
    fields: Vec<(Type, String, Type)>,
    /// The probability, in percent, that a placeholder gets an expression of the wrong type.
    pub type_error_rate: u32,
    variable_count: usize,
}

impl<'a> ExpressionGenerator<'a> {
    pub fn new(rng: &'a mut SeededRng, schema: &Json, roots: &[&str]) -> Self {
        let mut generator = Self { rng, scope: Vec::new(), fields: Vec::new(), type_error_rate: 0, variable_count: 0 };
        generator.collect_fields(schema, "");
        roots.iter().for_each(|root| generator.declare_variable((*root).into(), Type::from_schema(schema, "")));
        generator
    }

    fn collect_fields(&mut self, schema: &Json, path: &str) {
        for child in ["items", "additionalProperties"].iter().filter_map(|key| schema.get(key)) {
            self.collect_fields(child, path);
        }
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let child_path = format!("{path}.{name}");
            let escaped =
                crdmatrix_cel::escape(name).filter(|_| self.rng.sample_bool(70) || name.contains(['.', '-', '/']));
            self.fields.push((
                Type::from_schema(schema, path),
                escaped.unwrap_or(name.clone()),
                Type::from_schema(property, &child_path),
            ));
            self.collect_fields(property, &child_path);
        }
    }

    /// Adds `expression` and its nested fields to the scope.
    fn declare_variable(&mut self, expression: String, value_type: Type) {
        let fields: Vec<_> = self.fields.iter().filter(|(owner, ..)| *owner == value_type).cloned().collect();
        for (_, name, field_type) in fields {
            self.scope.push((format!("{expression}.?{name}"), field_type.clone().wrap_in("optional")));
            self.declare_variable(format!("{expression}.{name}"), field_type);
        }
        self.scope.push((expression, value_type));
    }

    pub fn generate_rule(&mut self) -> String {
        let depth = self.rng.choose_value([1, 2, 2, 3]);
        self.generate_expression(&Type::parse("bool"), depth)
    }

    /// Generates a rule and mutates a few of its characters.
    pub fn generate_malformed_rule(&mut self) -> String {
        let rule = self.generate_rule();
        self.rng.mutate_text(&rule, MUTATION_FRAGMENTS, 2)
    }

    /// Expands a random template. Returns the expression and its type.
    pub fn generate_any_expression(&mut self) -> (String, Type) {
        let (result, template) = &TEMPLATES[self.rng.sample_index(TEMPLATES.len())];
        let mut bindings = Bindings::new();
        let result_type = self.instantiate_type(result, &mut bindings);
        let depth = self.rng.choose_value([0, 0, 1, 1, 2]);
        (self.expand_template(template, bindings, depth), result_type)
    }

    fn instantiate_type(&mut self, pattern: &Type, bindings: &mut Bindings) -> Type {
        let scope_types: Vec<_> =
            self.scope.iter().filter(|(text, _)| !text.contains('?')).map(|(_, value_type)| value_type).collect();
        pattern.substitute_variables(self.rng, bindings, &scope_types)
    }

    fn generate_expression(&mut self, expected: &Type, depth: usize) -> String {
        if self.rng.sample_bool(self.type_error_rate) {
            let wrong_type = Type::generate_random(self.rng);
            return self.generate_leaf(&wrong_type);
        }
        // Limit the templates with a generic result type, which would otherwise dominate the selection.
        let should_allow_generic = self.rng.sample_bool(25);
        let match_template = |(result, template): &'static (Type, &str)| {
            let mut bindings = Bindings::new();
            ((should_allow_generic || result.name != "A") && result.matches_type(expected, &mut bindings))
                .then_some((*template, bindings))
        };
        let candidates: Vec<_> = TEMPLATES.iter().filter(|_| depth > 0).filter_map(match_template).collect();
        match self.rng.choose_ref(&candidates).filter(|_| expected.name == "bool" || self.rng.sample_bool(70)) {
            Some((template, bindings)) => self.expand_template(template, bindings.clone(), depth - 1),
            None => self.generate_leaf(expected),
        }
    }

    fn expand_template(&mut self, template: &str, mut bindings: Bindings, depth: usize) -> String {
        let saved_state = (self.scope.len(), self.variable_count);
        let mut text = String::new();
        for (index, part) in template.split(['«', '»']).enumerate() {
            text += &if index % 2 == 0 { part.to_owned() } else { self.fill_placeholder(part, &mut bindings, depth) };
        }
        self.scope.truncate(saved_state.0);
        self.variable_count = saved_state.1;
        text
    }

    fn fill_placeholder(&mut self, placeholder: &str, bindings: &mut Bindings, depth: usize) -> String {
        let choices: Vec<_> = placeholder.split('|').collect();
        let choice = choices[self.rng.sample_index(choices.len())];
        if let Some(generator) = choice.strip_prefix('@') {
            self.run_named_generator(generator)
        } else if choices.len() > 1 {
            choice.replace("OR", "||")
        } else if let Some((name, pattern)) = choice.split_once('=') {
            // Occasionally reuse a name, so that one variable shadows another.
            self.variable_count += usize::from(self.rng.sample_bool(95));
            let (name, variable_type) =
                (format!("{name}{}", self.variable_count), self.instantiate_type(&Type::parse(pattern), bindings));
            self.declare_variable(name.clone(), variable_type);
            name
        } else {
            let expected = self.instantiate_type(&Type::parse(choice), bindings);
            self.generate_expression(
                &expected,
                depth.max(usize::from(
                    self.variable_count > 0 && choice == "bool" && depth == 0 && self.variable_count < 3,
                )),
            )
        }
    }

    fn run_named_generator(&mut self, generator: &str) -> String {
        let rng = &mut *self.rng;
        let text = match generator {
            "index" if rng.sample_bool(15) => return self.generate_leaf(&Type::parse("int")),
            "index" => return rng.choose_word("0 0 0 1 1 2 3 5 -1"),
            "field" => {
                let fields: Vec<_> =
                    self.scope.iter().filter(|entry| entry.0.contains('.') && !entry.0.contains('?')).collect();
                return rng.choose_ref(&fields).map_or_else(|| "{'a': 1}.a".to_owned(), |(text, _)| text.clone());
            }
            "pattern" if rng.sample_bool(10) => strings::generate_edge_case_pattern(rng),
            "pattern" => strings::generate_pattern(rng, 2),
            "zone" => rng.choose_word(
                "UTC America/Los_Angeles Asia/Kolkata Australia/Lord_Howe +05:30 -00:30 02:00 25:61 1 Mars utc ∅",
            ),
            "quantity" => strings::generate_quantity(rng),
            "name" => strings::generate_name(rng),
            "semver" => {
                let version = rng.choose_word("1.2.3 0.0.0 1.2.3-a.1 1.2.3-a.b+7 v1.2 01.2.3 1");
                rng.mutate_text(&version, "∅ 0 . - + a v ␣", 1)
            }
            "address" if rng.sample_bool(40) => {
                rng.choose_word("127.0.0.1 ::1 0.0.0.0 224.0.0.1 169.254.0.1 ff02::1 255.255.255.255")
            }
            "address" => {
                let format = rng.choose_word("ipv4 ipv6");
                strings::generate_mostly_valid(rng, &format)
            }
            format => strings::generate_mostly_valid(rng, format),
        };
        Json::from(text).to_string()
    }

    fn generate_leaf(&mut self, expected: &Type) -> String {
        let candidates: Vec<_> =
            self.scope.iter().filter(|(_, value_type)| value_type == expected).map(|(text, _)| text.clone()).collect();
        let innermost = candidates.last().filter(|_| self.variable_count > 0 && self.rng.sample_bool(60));
        if let Some(text) = innermost
            .or(self.rng.choose_ref(&candidates))
            .filter(|_| self.rng.sample_bool(75) || expected.name.contains(' '))
        {
            return text.clone();
        }
        let literals = match (expected.name.as_str(), &expected.parameters[..]) {
            ("list" | "map", _) if self.rng.sample_bool(8) => {
                if expected.name == "map" {
                    "{}"
                } else {
                    "[]"
                }
            }
            ("list", [item]) => {
                let items: Vec<_> = (0..self.rng.sample_range(1..=3)).map(|_| self.generate_leaf(item)).collect();
                return format!("[{}]", items.join(", "));
            }
            ("map", [key, value]) => return format!("{{{}: {}}}", self.generate_leaf(key), self.generate_leaf(value)),
            ("optional", [value]) if self.rng.sample_bool(75) => {
                return format!("optional.of({})", self.generate_leaf(value));
            }
            ("optional", _) => "optional.none()",
            ("dyn", _) => {
                let inner_type = Type::parse(
                    &self.rng.choose_word("int int string double uint list<int> map<string,int> null bool"),
                );
                return format!("dyn({})", self.generate_leaf(&inner_type));
            }
            ("bool", _) => "true false",
            ("int", _) => "0 1 1 2 3 7 -1 -5 100 0x1F 9223372036854775807 -9223372036854775808 9007199254740993",
            ("uint", _) => "0u 1u 2u 7U 18446744073709551615u 9223372036854775808u",
            ("double", _) => {
                "0.0 1.0 2.5 -0.5 -0.0 .1 1e-7 1234567.891 1e21 1e308 9223372036854775808.0 (0.0/0.0) (1.0/0.0)"
            }
            ("string", _) => {
                r#"'' 'a' 'a' 'b' 'ab' 'abcabc' 'A␣b␣' 'é😀' ',' 'a,b,,c' '12' '-1.5e3' '1h' '%s' "\n\t\"" r'\d' '''a'b''' '\u00a0a'"#
            }
            ("bytes", _) => r"b'' b'a' b'abc' b'\xff' b'é'",
            ("duration", _) => {
                "duration('0s') duration('1h30m') duration('-1.5s') duration('1ns') duration('2562047h')"
            }
            ("timestamp", _) => {
                "timestamp('2024-02-29T23:59:59.5Z') timestamp('1970-01-01T00:00:00+05:30') timestamp('9999-12-31T23:59:59Z') \
                 timestamp('0001-01-01T00:00:00Z')"
            }
            ("type", _) => {
                "int uint double string bytes bool list map type null_type google.protobuf.Duration optional_type net.IP"
            }
            ("format", _) => {
                "format.dns1123Label() format.qualifiedName() format.dns1123SubdomainPrefix() format.labelValue()"
            }
            (name @ ("url" | "quantity" | "ip" | "cidr" | "semver"), _) => {
                return format!(
                    "{name}({})",
                    self.run_named_generator(&name.replace("url", "uri").replace("ip", "address"))
                );
            }
            _ => match self.scope.iter().find(|(_, value_type)| value_type.parameters.last() == Some(expected)) {
                Some((text, value_type)) if value_type.name == "list" => return format!("{text}[0]"),
                Some((text, value_type)) if value_type.name == "map" => return format!("{text}['a']"),
                _ => "null",
            },
        };
        self.rng.choose_word(literals)
    }
}

/// Returns the names of the functions and macros that `text` calls.
pub fn find_function_calls(text: &str) -> impl Iterator<Item = &str> {
    let prefixes = text.match_indices('(').map(|(offset, _)| &text[..offset]);
    let names = prefixes.map(|prefix| {
        &prefix
            [prefix.trim_end_matches(|character: char| character.is_ascii_alphanumeric() || character == '_').len()..]
    });
    names.filter(|name| !name.is_empty())
}

/// Returns the names of all functions and macros that the templates call.
pub fn list_template_functions() -> BTreeSet<&'static str> {
    let find_placeholders =
        |template: &'static str| template.split("»(").filter_map(|part| part.rsplit_once('«')).map(|split| split.1);
    let find_alternatives = |template| {
        find_placeholders(template)
            .filter(|placeholder| !placeholder.contains('»'))
            .flat_map(|placeholder| placeholder.split('|'))
            .flat_map(|choice| choice.rsplit('.').next())
    };
    TEMPLATES
        .iter()
        .flat_map(|(_, template)| find_function_calls(template).chain(find_alternatives(template)))
        .collect()
}
