//! The types of generated expressions.

use serde_json::Value as Json;

use super::SeededRng;
use super::schema::INT_OR_STRING;

/// A type name and its parameters, as in `map<string,int>`. A single capital letter is a type variable.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Type {
    pub name: String,
    pub parameters: Vec<Type>,
}

/// Maps the type variables of a signature to types.
pub type Bindings = Vec<(String, Type)>;

/// Returns the types that `variable` can bind to, or `None` if it is unconstrained.
fn get_allowed_types(variable: &str) -> Option<&'static str> {
    match variable {
        "K" => Some("string string string int bool uint"),
        "N" => Some("int int uint double"),
        "O" => Some("int string string double uint bytes bool duration timestamp"),
        _ => None,
    }
}

impl Type {
    pub fn parse(text: &str) -> Self {
        let (name, inner) = text.strip_suffix('>').and_then(|prefix| prefix.split_once('<')).unwrap_or((text, ""));
        let parameters = match inner.split_once(',').filter(|_| name == "map") {
            Some((key, value)) => vec![key, value],
            None => inner.split_terminator('\n').collect(),
        };
        Self { name: name.into(), parameters: parameters.into_iter().map(Self::parse).collect() }
    }

    pub fn wrap_in(self, name: &str) -> Self {
        let key = (name == "map").then(|| Self::parse("string"));
        Self { name: name.into(), parameters: key.into_iter().chain([self]).collect() }
    }

    pub fn generate_random(rng: &mut SeededRng) -> Self {
        Self::parse(&rng.choose_word(
            "int int int string string string string bool double uint bytes duration timestamp dyn list<int> list<string> \
             map<string,int> optional<string> url quantity ip cidr semver type null",
        ))
    }

    /// Returns the CEL type of the values of `schema`. `path` distinguishes object types.
    pub fn from_schema(schema: &Json, path: &str) -> Self {
        Self::parse(match (schema["type"].as_str().unwrap_or_default(), schema["format"].as_str()) {
            _ if schema[INT_OR_STRING] == true => "dyn",
            ("array", _) => return Self::from_schema(&schema["items"], path).wrap_in("list"),
            ("object", _) if schema["additionalProperties"].is_object() => {
                return Self::from_schema(&schema["additionalProperties"], path).wrap_in("map");
            }
            ("object", _) => return Self { name: format!("object {path}"), parameters: Vec::new() },
            ("string", Some("byte")) => "bytes",
            ("string", Some("duration")) => "duration",
            ("string", Some("date" | "date-time")) => "timestamp",
            ("string", _) => "string",
            ("integer", _) => "int",
            ("number", _) => "double",
            ("boolean", _) => "bool",
            _ => "dyn",
        })
    }

    pub fn is_variable(&self) -> bool {
        self.name.len() == 1
    }

    /// Returns true if this pattern matches `actual`. Appends the type variable assignments to `bindings`.
    pub fn matches_type(&self, actual: &Self, bindings: &mut Bindings) -> bool {
        if self.is_variable() {
            bindings.push((self.name.clone(), actual.clone()));
            return get_allowed_types(&self.name).is_none_or(|names| names.split(' ').any(|name| name == actual.name));
        }
        self.name == actual.name
            && self.parameters.iter().zip(&actual.parameters).all(|(left, right)| left.matches_type(right, bindings))
    }

    /// Substitutes the type variables. An unbound variable is bound to a random type, often one of `scope_types`.
    pub fn substitute_variables(&self, rng: &mut SeededRng, bindings: &mut Bindings, scope_types: &[&Type]) -> Self {
        if !self.is_variable() {
            let parameters = self
                .parameters
                .iter()
                .map(|parameter| parameter.substitute_variables(rng, bindings, scope_types))
                .collect();
            return Self { name: self.name.clone(), parameters };
        }
        if let Some((_, bound)) = bindings.iter().find(|(name, _)| *name == self.name) {
            return bound.clone();
        }
        let chosen = match (get_allowed_types(&self.name), rng.choose_ref(scope_types)) {
            (Some(names), _) => Self::parse(&rng.choose_word(names)),
            (None, Some(&scope_type)) if rng.sample_bool(50) => {
                scope_type.parameters.last().filter(|_| rng.sample_bool(70)).unwrap_or(scope_type).clone()
            }
            _ => Self::generate_random(rng),
        };
        bindings.push((self.name.clone(), chosen.clone()));
        chosen
    }
}
