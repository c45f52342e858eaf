//! Policies, their bindings and their params.

use serde_json::{Value as Json, json};

use super::expressions::{COSTLY_CONDITION, ExpressionScope};
use super::objects::{NAMESPACES, TargetKind};
use crate::generate::SeededRng;

const POLICY_API_VERSION: &str = "admissionregistration.k8s.io/v1";

/// The objects that have one value of the label `policy`.
pub(super) struct Target {
    /// The value of the label, and the name of the policies and bindings that select it.
    pub(super) name: String,
    pub(super) kind: TargetKind,
    /// Whether the objects and the validating policy are sized to reach the cost limits.
    pub(super) is_costly: bool,
}

/// The specs of a policy and its binding.
struct PolicyDraft {
    policy: Json,
    binding: Json,
    scope: ExpressionScope,
}

/// Returns the params: two in the first namespace, and one in the second.
pub(super) fn create_params() -> [Json; 3] {
    [(0, "params", "1"), (0, "second", "a"), (1, "params", "2")].map(|(namespace_index, name, value)| {
        let labels = json!({"params": name});
        let metadata = json!({"name": name, "namespace": NAMESPACES[namespace_index], "labels": labels});
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"a": value}})
    })
}

/// Generates a validating policy and its binding.
pub(super) fn generate_validating_policy(rng: &mut SeededRng, target: &Target) -> [Json; 2] {
    let mut draft = PolicyDraft::generate(rng, target, json!([["*"], ["*"], ["*"], ["CREATE"], ["UPDATE", "DELETE"]]));
    let scope = draft.scope;
    draft.policy["validations"] = json!(rng.generate_vec(1..=3, |rng| {
        // Messages show what the policy sees, so many validations always fail.
        let expression = if rng.sample_bool(25) { "false".into() } else { scope.generate_condition(rng) };
        json!({
            "expression": expression,
            "message": rng.sample_bool(30).then_some(" fixed message "),
            "messageExpression": rng.sample_bool(60).then(|| scope.generate_message(rng)),
            "reason": rng.choose_json(&json!([null, "Invalid", "Forbidden", "RequestEntityTooLarge"])),
        })
    }));
    if rng.sample_bool(15) {
        draft.policy["auditAnnotations"] = json!([{"key": "a", "valueExpression": scope.generate_message(rng)}]);
    }
    if target.is_costly {
        add_costly_expressions(rng, &mut draft.policy);
    }
    if rng.sample_bool(40) && draft.binding["paramRef"]["selector"].is_object() {
        draft.binding["paramRef"]["selector"] = json!({"matchExpressions": [{"key": "params", "operator": "Exists"}]});
    }
    draft.binding["validationActions"] = rng.choose_json(&json!([
        ["Deny"],
        ["Deny"],
        ["Deny", "Audit"],
        ["Warn"],
        ["Warn"],
        ["Warn", "Audit"],
        ["Audit"]
    ]));
    draft.into_objects("ValidatingAdmissionPolicy", target)
}

/// Generates a mutating policy and its binding. It has at most one param, since the order of several is random.
pub(super) fn generate_mutating_policy(rng: &mut SeededRng, target: &Target) -> [Json; 2] {
    let mut draft = PolicyDraft::generate(rng, target, json!([["*"], ["CREATE", "UPDATE"], ["CREATE"], ["UPDATE"]]));
    draft.policy["reinvocationPolicy"] = json!(rng.choose_word("Never IfNeeded"));
    draft.policy["mutations"] = json!(rng.generate_vec(1..=2, |rng| draft.scope.generate_mutation(rng)));
    draft.into_objects("MutatingAdmissionPolicy", target)
}

/// Adds enough copies of the costly condition to come near the limit for one expression, or near one of the budgets.
fn add_costly_expressions(rng: &mut SeededRng, policy: &mut Json) {
    let message = format!("string({COSTLY_CONDITION})");
    let (field, count, item) = rng.choose_value([
        ("validations", 1, json!({"expression": COSTLY_CONDITION})),
        ("validations", 10, json!({"expression": COSTLY_CONDITION})),
        ("validations", 5, json!({"expression": COSTLY_CONDITION, "messageExpression": message})),
        ("matchConditions", 2, json!({"expression": COSTLY_CONDITION})),
        ("auditAnnotations", 10, json!({"valueExpression": message})),
        ("variables", 10, json!({"expression": COSTLY_CONDITION})),
    ]);
    let append = |policy: &mut Json, field: &str, item: Json| match policy[field].as_array_mut() {
        Some(items) => items.push(item),
        None => policy[field] = json!([item]),
    };
    for number in 0..count + usize::from(rng.sample_bool(30)) {
        let (mut item, name) = (item.clone(), format!("costly{number}"));
        match field {
            "matchConditions" | "variables" => item["name"] = json!(name),
            "auditAnnotations" => item["key"] = json!(name),
            _ => {}
        }
        append(policy, field, item);
        if field == "variables" {
            append(policy, "validations", json!({"expression": format!("variables.{name} && variables.costly0")}));
        }
    }
}

impl PolicyDraft {
    /// Generates the fields that both kinds of policy have. A rule's operations are one element of `operations`.
    fn generate(rng: &mut SeededRng, target: &Target, operations: Json) -> Self {
        let mut scope = ExpressionScope { kind: target.kind, has_params: rng.sample_bool(45), variable_count: 0 };
        let mut policy = json!({"failurePolicy": rng.choose_json(&json!([null, "Fail", "Ignore"]))});
        let mut binding = json!({"policyName": target.name});

        let mut constraints = generate_criteria(rng, target.kind);
        constraints["resourceRules"] = json!([generate_rule(rng, target.kind, &operations)]);
        let mut resources = generate_criteria(rng, target.kind);
        if rng.sample_bool(10) {
            resources["resourceRules"] = json!([generate_rule(rng, target.kind, &operations)]);
        }
        // An unknown `paramKind` fails for whatever the policy matches, regardless of its binding.
        let has_unknown_params = scope.has_params && rng.sample_bool(5);
        let criteria = if has_unknown_params || rng.sample_bool(70) { &mut constraints } else { &mut resources };
        criteria["objectSelector"]["matchLabels"] = json!({"policy": target.name});
        (policy["matchConstraints"], binding["matchResources"]) = (constraints, resources);

        if scope.has_params {
            policy["paramKind"] =
                json!({"apiVersion": "v1", "kind": if has_unknown_params { "Absent" } else { "ConfigMap" }});
        }
        if rng.sample_bool(if scope.has_params { 85 } else { 5 }) {
            binding["paramRef"] = generate_param_ref(rng);
        }
        let conditions = (0..rng.choose_value([0, 0, 0, 0, 1, 2]))
            .map(|number| json!({"name": format!("c{number}"), "expression": scope.generate_condition(rng)}));
        policy["matchConditions"] = conditions.collect();
        let mut variables = Vec::new();
        for number in 0..rng.sample_index(4) {
            variables.push(json!({"name": format!("v{number}"), "expression": scope.generate_variable(rng)}));
            scope.variable_count += 1;
        }
        policy["variables"] = json!(variables);
        Self { policy, binding, scope }
    }

    fn into_objects(self, policy_kind: &str, target: &Target) -> [Json; 2] {
        [(policy_kind.to_owned(), self.policy), (format!("{policy_kind}Binding"), self.binding)].map(|(kind, spec)| {
            json!({"apiVersion": POLICY_API_VERSION, "kind": kind, "metadata": {"name": target.name}, "spec": spec})
        })
    }
}

/// Generates the optional fields of `matchConstraints` or `matchResources`.
fn generate_criteria(rng: &mut SeededRng, kind: TargetKind) -> Json {
    let operator = rng.choose_word("In NotIn Exists DoesNotExist");
    let values = operator.ends_with("In").then_some(["a"]);
    let selector = json!({"matchExpressions": [{"key": "tier", "operator": operator, "values": values}]});
    match rng.sample_index(20) {
        0 | 1 => json!({"namespaceSelector": selector}),
        2 => {
            json!({"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": rng.choose_value(NAMESPACES)}}})
        }
        3 => json!({"objectSelector": selector}),
        4 => json!({"matchPolicy": "Exact"}),
        5 => json!({"excludeResourceRules": [generate_rule(rng, kind, &json!([["CREATE"], ["UPDATE"]]))]}),
        _ => json!({}),
    }
}

fn generate_rule(rng: &mut SeededRng, kind: TargetKind, operations: &Json) -> Json {
    let [group, _, plural] = kind.get_names();
    let subresources = format!("{plural}/*");
    let mut rule = json!({
        "apiGroups": [rng.choose_value([group, group, "*"])],
        "apiVersions": [rng.choose_word("* v1")],
        "operations": rng.choose_json(operations),
        "resources": [rng.choose_value([plural, plural, plural, plural, &subresources, "*", "*/*"])],
    });
    match rng.sample_index(20) {
        0 | 1 => rule["scope"] = json!(rng.choose_word("Namespaced Cluster *")),
        2 => rule["resourceNames"] = (30..250).map(|number| format!("r{}", number * 2)).collect(),
        _ => {}
    }
    rule
}

fn generate_param_ref(rng: &mut SeededRng) -> Json {
    let name = rng.choose_word("params params params second absent");
    let mut param_ref = if rng.sample_bool(60) {
        json!({"name": name})
    } else {
        json!({"selector": {"matchLabels": {"params": name}}})
    };
    param_ref["parameterNotFoundAction"] = json!(rng.choose_word("Allow Deny"));
    if rng.sample_bool(60) {
        param_ref["namespace"] = json!(NAMESPACES[0]);
    }
    param_ref
}
