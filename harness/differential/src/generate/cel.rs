//! The families that test CEL compilation, cost and evaluation. Each CRD contains many rules.
//!
//! The validator is used only to partition and size the rules. Rules that it rejects still go to the server, in a
//! dry run.

use crdmatrix_cel::{CelType, Env, EnvironmentType, declare_rule_variables};
use crdmatrix_core::Release;
use crdmatrix_core::schema::Schema;
use serde_json::{Value as Json, json};

use super::expression::ExpressionGenerator;
use super::schema::{
    self, EMBEDDED_RESOURCE, INT_OR_STRING, LIST_MAP_KEYS, LIST_TYPE, PRESERVE_UNKNOWN_FIELDS, VALIDATIONS,
};
use super::types::Type;
use super::{GeneratorContext, SeededRng, crd, mutations, values};
use crate::case::Case;

/// The server's limit on the estimated cost of one expression.
const ESTIMATED_COST_LIMIT: u64 = 10_000_000;

const PROPERTY_NAMES: &str = "a b c d e f g h i j k l m n o p q r s t namespace if in true x-y a.b a__b a/b self";

/// Generates an object schema with fields of any CEL type. `bounded_rate` is the probability, in percent, that a
/// string, list or map has a size limit.
fn generate_object_schema(rng: &mut SeededRng, depth: usize, bounded_rate: u32) -> Json {
    let count = if depth == 2 { 6..=10 } else { 1..=3 };
    let properties = rng
        .generate_vec(count, |rng| (rng.choose_word(PROPERTY_NAMES), generate_field_schema(rng, depth, bounded_rate)));
    let properties: serde_json::Map<_, _> = properties.into_iter().collect();
    let required: Vec<_> = properties.keys().filter(|_| rng.sample_bool(60)).collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn generate_field_schema(rng: &mut SeededRng, depth: usize, bounded_rate: u32) -> Json {
    let (mut schema, limit_keyword) = match rng.sample_index(if depth == 0 { 12 } else { 21 }) {
        0..4 => (json!({"type": "string"}), "maxLength"),
        4..7 => (json!({"type": rng.choose_word("integer integer integer number boolean")}), ""),
        7 => (json!({"type": rng.choose_word("number boolean")}), ""),
        8 => (json!({INT_OR_STRING: true}), "maxLength"),
        9..11 => {
            let format = rng.choose_word("byte duration date date-time");
            (json!({"type": "string", "format": format, "example": super::strings::choose_valid_example(rng, &format)}), "")
        }
        11 => (
            rng.choose_json(
                &json!([{"type": "string", "enum": ["a", "bcd"]}, {"type": "string", "enum": ["é"]}, {PRESERVE_UNKNOWN_FIELDS: true}]),
            ),
            "",
        ),
        12..15 => (json!({"type": "array", "items": generate_field_schema(rng, depth - 1, bounded_rate)}), "maxItems"),
        15 => (json!({"type": "array", "items": generate_field_schema(rng, 0, bounded_rate), LIST_TYPE: "set"}), "maxItems"),
        16 => {
            let mut items = generate_object_schema(rng, 0, bounded_rate);
            (items["properties"]["id"], items["required"]) = (json!({"type": "integer"}), json!(["id"]));
            (json!({"type": "array", "items": items, LIST_TYPE: "map", LIST_MAP_KEYS: ["id"]}), "maxItems")
        }
        17..19 => (json!({"type": "object", "additionalProperties": generate_field_schema(rng, depth - 1, bounded_rate)}), "maxProperties"),
        _ => (generate_object_schema(rng, depth - 1, bounded_rate), ""),
    };
    if !limit_keyword.is_empty() && rng.sample_bool(bounded_rate) {
        schema[limit_keyword] = json!(rng.choose_value([4, 5, 9, 23, 40]));
    }
    if schema["properties"].is_object() && rng.sample_bool(10) {
        schema[EMBEDDED_RESOURCE] = json!(true);
    }
    if schema["properties"].is_object() && rng.sample_bool(15) {
        schema[PRESERVE_UNKNOWN_FIELDS] = json!(true);
    }
    if rng.sample_bool(6) && schema["type"].is_string() {
        schema["nullable"] = json!(true);
    }
    schema
}

fn estimate_cost(source: &str, result_type: CelType, schema: &Json, release: Release) -> Option<u64> {
    let schema = &Schema::from_value(&serde_json::from_value(schema.clone()).ok()?);
    let env = Env {
        variables: &declare_rule_variables(schema, false, false),
        capabilities: &release.track_capabilities(),
        environment_type: EnvironmentType::NewExpressions,
    };
    Some(crdmatrix_cel::compile(source, &[result_type], env).ok()?.estimated_cost())
}

fn create_crd_with_spec(spec: Json, number: Option<usize>) -> Json {
    crd::create_numbered_crd(&json!({"type": "object", "properties": {"spec": spec}}), number)
}

fn create_exact_message_case(rng: &mut SeededRng, documents: Vec<Json>) -> Case {
    Case { should_compare_messages: true, ..Case::new(rng.choose_mode(), documents) }
}

/// Wraps `expression` in a boolean rule, unless `result_type` is already `bool`.
fn wrap_in_rule(expression: &str, result_type: &Type) -> String {
    if result_type.name == "bool" { expression.to_owned() } else { format!("[{expression}].size() > 0") }
}

/// Generates rules that may have syntax or type errors.
pub fn generate_compilation_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let mut spec = generate_object_schema(rng, 2, 90);
    let mut generator = ExpressionGenerator::new(rng, &spec, &["self"]);
    let mut rules = Vec::new();
    for number in 0..24 {
        generator.type_error_rate = [0, 15, 30][number % 3];
        rules.push(match (number % 8, generator.generate_any_expression()) {
            (0, _) => json!({"rule": generator.generate_malformed_rule()}),
            (1, _) => json!({"rule": generator.generate_rule()}),
            (2, (expression, _)) => json!({"rule": format!("{number} > 0"), "messageExpression": expression}),
            // The compile error reveals the expression's type.
            (3, (expression, _)) => json!({"rule": format!("{expression} && {number} > 0")}),
            (_, (expression, result_type)) => json!({"rule": wrap_in_rule(&expression, &result_type)}),
        });
    }
    spec[VALIDATIONS] = deduplicate_rules(rules);
    create_exact_message_case(rng, vec![create_crd_with_spec(spec, None)])
}

/// Removes duplicate rules, which server-side apply rejects.
fn deduplicate_rules(mut rules: Vec<Json>) -> Json {
    let mut seen = foldhash::HashSet::default();
    rules.retain(|rule| seen.insert(rule["rule"].to_string()));
    json!(rules)
}

/// Generates cost probes. The server reports the factor by which a rule exceeds the budget, with six decimals if it is
/// below 1.5. An enclosing list multiplies the cost by ten or more, so the factor reveals the exact estimate.
pub fn generate_costs_case(rng: &mut SeededRng, context: &GeneratorContext) -> Case {
    let bounded_rate = rng.choose_value([100, 80, 50]);
    let mut padded = generate_object_schema(rng, 2, bounded_rate);
    let mut generator = ExpressionGenerator::new(rng, &padded, &["self"]);
    let mut generate_rule = |number| match generator.generate_any_expression() {
        _ if number % 4 == 0 => generator.generate_rule(),
        (expression, result_type) => wrap_in_rule(&expression, &result_type),
    };
    // Searching `pad` costs a tenth of the budget, so the factor is 1 + estimate / 1,000,000.
    let rules =
        (0..20).map(|number| json!({"rule": format!("({}) && 1 in self.pad", generate_rule(number))})).collect();
    padded[VALIDATIONS] = deduplicate_rules(rules);
    padded["properties"]["pad"] =
        json!({"type": "array", "maxItems": ESTIMATED_COST_LIMIT / 10 - 2, "items": {"type": "integer"}});
    let mut spec =
        json!({"type": "object", "properties": {"padded": {"type": "array", "maxItems": 10, "items": padded}}});

    // In these probes `self` has a random type, and `maxItems` is derived from the rule's estimated cost.
    for number in 0..3 {
        let mut items = generate_field_schema(rng, 2, bounded_rate);
        let rule = ExpressionGenerator::new(rng, &items, &["self"]).generate_rule();
        let cost =
            rng.choose_ref(&context.releases).and_then(|&release| estimate_cost(&rule, CelType::BOOL, &items, release));
        items[VALIDATIONS] = json!([{"rule": rule}]);
        let mut list = json!({"type": "array", "items": items});
        if rng.sample_bool(85) {
            list["maxItems"] = json!((ESTIMATED_COST_LIMIT * 6 / 5).div_ceil(cost.unwrap_or(1).max(1)));
        }
        spec["properties"][format!("sized{number}")] = list;
    }
    create_exact_message_case(rng, vec![create_crd_with_spec(spec, None)])
}

/// Generates repeated updates of a CRD with rules. The server validates already stored rules less strictly.
pub fn generate_revisions_case(rng: &mut SeededRng, context: &GeneratorContext) -> Case {
    let mut spec = generate_object_schema(rng, 2, 100);
    let base_schema = spec.clone();
    let mut generator = ExpressionGenerator::new(rng, &base_schema, &["self"]);
    let is_within_budget = |rule: &String| {
        let get_cost = |&release| estimate_cost(rule, CelType::BOOL, &base_schema, release);
        context.releases.iter().all(|release| get_cost(release).is_some_and(|cost| cost < ESTIMATED_COST_LIMIT / 5))
    };
    let rules = std::iter::repeat_with(|| generator.generate_rule()).take(16).filter(is_within_budget);
    spec[VALIDATIONS] = deduplicate_rules(
        rules.map(|rule| json!({"messageExpression": format!("({rule}) ? 'a' : 'b'"), "rule": rule})).collect(),
    );
    let mut crd = create_crd_with_spec(spec, None);
    let mut documents = vec![crd.clone()];
    for _ in 0..8 {
        let mut next = crd.clone();
        rng.generate_vec(1..=2, |rng| mutate_versions(rng, &mut next["spec"]["versions"]));
        documents.push(next.clone());
        if rng.sample_bool(40) {
            crd = next;
        }
    }
    Case::new(rng.choose_mode(), documents)
}

fn mutate_versions(rng: &mut SeededRng, versions: &mut Json) {
    let Some(versions) = versions.as_array_mut() else { return };
    let (count, chosen_index) = (versions.len(), rng.sample_index(versions.len()));
    let root = &mut versions[chosen_index]["schema"]["openAPIV3Schema"];
    match rng.sample_index(10) {
        0..3 => schema::walk_schema(root, &mut |node| {
            if rng.sample_bool(60) {
                ["maxLength", "maxItems", "maxProperties"]
                    .iter()
                    .for_each(|keyword| drop(schema::remove_key(node, keyword)));
            }
        }),
        3..5 if let Some(spec) = root.pointer_mut("/properties/spec") => {
            schema::mutate_random_node(rng, spec, |rng, node| *node = generate_field_schema(rng, 1, 50));
        }
        5..7 => mutations::mutate_schema(rng, root),
        7 => root["description"] = json!(rng.choose_word("a b")),
        _ => {
            let added = crd::create_version(&format!("v{}", count + 1), false, root);
            versions.push(added);
        }
    }
    for version in versions {
        version["schema"]["openAPIV3Schema"] = schema::strip_examples(&version["schema"]["openAPIV3Schema"]);
    }
}

/// Returns a rule that always fails. Its message is the value of `expression`, or the evaluation error.
fn create_probe_rule(expression: &str, result_type: &Type, can_format: bool) -> Json {
    let message_expression = match result_type.name.as_str() {
        "int" | "uint" | "double" | "string" | "bool" | "duration" | "timestamp" | "ip" | "cidr" => {
            format!("string({expression})")
        }
        "quantity" => format!("string({expression}.asApproximateFloat())"),
        "optional" if !can_format => format!("string({expression}.hasValue())"),
        "optional" => format!("'%s'.format([dyn({expression}.optMap(v, [v]).orValue([]))])"),
        _ if can_format => format!("'%s'.format([dyn({expression})])"),
        _ => format!("string(size(dyn({expression})))"),
    };
    json!({"rule": format!("[{expression}].size() < 0"), "messageExpression": message_expression, "reason": "FieldValueForbidden", "message": "none"})
}

/// Generates rules that compile from a random release onward, and resources to evaluate them on.
pub fn generate_evaluation_case(rng: &mut SeededRng, context: &GeneratorContext) -> Case {
    let first_release = rng.sample_index(context.releases.len()).min(rng.sample_index(context.releases.len() * 2));
    let mut spec = generate_object_schema(rng, 2, 100);
    let base_schema = spec.clone();
    let is_accepted = |source: &str, result_type: CelType| {
        let is_within_budget = |&release| {
            estimate_cost(source, result_type.clone(), &base_schema, release)
                .is_some_and(|cost| cost < ESTIMATED_COST_LIMIT / 5)
        };
        context.releases[first_release..].iter().all(is_within_budget)
    };
    let (can_format, is_update) = (is_accepted("'%s'.format([1])", CelType::STRING), rng.sample_bool(20));
    let mut generator = ExpressionGenerator::new(rng, &base_schema, &["oldSelf", "self"][usize::from(!is_update)..]);
    let rules = std::iter::repeat_with(|| generator.generate_any_expression())
        .take(30)
        .map(|(expression, result_type)| create_probe_rule(&expression, &result_type, can_format));
    // The rule must pass on create, because only a stored object can be updated.
    let add_create_guard = |mut rule: Json| {
        if is_update {
            rule["rule"] = json!(format!("type(oldSelf) == int || {}", rule["rule"].as_str().unwrap_or_default()));
        }
        rule
    };
    let (valid_rules, invalid_rules): (Vec<_>, Vec<_>) = rules.map(add_create_guard).partition(|rule| {
        let get_source = |key: &str| rule[key].as_str().unwrap_or_default();
        is_accepted(get_source("rule"), CelType::BOOL) && is_accepted(get_source("messageExpression"), CelType::STRING)
    });
    spec[VALIDATIONS] = deduplicate_rules(invalid_rules);
    let rejected_crd = create_crd_with_spec(spec.clone(), Some(0));
    spec[VALIDATIONS] = deduplicate_rules(valid_rules);
    let mut documents = vec![rejected_crd, create_crd_with_spec(spec, None)];
    for number in 0..16 {
        let mutation_rate = rng.choose_value([0, 0, 0, 10]);
        let name = format!("r{}", if is_update { number / 4 } else { number });
        documents.push(crd::create_resource(
            &name,
            json!({"spec": values::generate_instance(rng, &base_schema, mutation_rate)}),
        ));
    }
    create_exact_message_case(rng, documents)
}

/// Generates rules that iterate over long lists, to reach the runtime cost limits.
pub fn generate_runtime_cost_case(rng: &mut SeededRng, _: &GeneratorContext) -> Case {
    let mut spec = generate_object_schema(rng, 1, 100);
    let list = json!({"type": "array", "maxItems": 400, "items": {"type": "integer"}});
    let text = json!({"type": "string", "maxLength": 20_000});
    let workload = rng.choose_word("self.text.contains(self.text) self.text.matches('^a*b*c*$') self.text.split('a').size()>0 \
        self.text.lowerAscii()!='' self.text.replace('a','bb')!='' !(0␣in␣self.list) self.list.isSorted() self.list==self.list \
        self.text.indexOf('b')<0 (self.text+self.text).size()>0 self.text.findAll('b').size()==0");
    let rule = ExpressionGenerator::new(rng, &spec, &["self"]).generate_rule();
    let workload = if workload.contains("contains") { workload } else { format!("self.list.all(x, {workload})") };
    spec[VALIDATIONS] = json!(
        (0..rng.choose_value([1, 1, 12]))
            .map(|index| json!({"rule": format!("{workload} && ({rule} || {index} >= 0)")}))
            .collect::<Vec<_>>()
    );
    let base_schema = schema::strip_examples(&spec);
    (spec["properties"]["list"], spec["properties"]["text"]) = (list, text);
    let mut documents = vec![create_crd_with_spec(spec, None)];
    for number in 0..4 {
        let mut body = values::generate_instance(rng, &base_schema, 0);
        (body["list"], body["text"]) =
            (json!(vec![1; rng.sample_range(100..=400)]), json!("a".repeat(rng.sample_range(5000..=20_000))));
        documents.push(crd::create_resource(&format!("r{number}"), json!({"spec": body})));
    }
    create_exact_message_case(rng, documents)
}
