//! Generates simple rules with all optional fields. They test where and when rules run, rather than CEL itself.

use serde_json::{Value as Json, json};

use super::SeededRng;

/// Generates a rule that compiles for `schema` and that some values fail.
pub fn generate_rule(rng: &mut SeededRng, schema: &Json) -> Json {
    let fields = schema["properties"].as_object().into_iter().flatten();
    let fields: Vec<_> = fields
        .filter(|(name, property)| name.len() == 1 && property["type"].is_string())
        .map(|entry| entry.0)
        .collect();
    let field = rng.choose_ref(&fields);
    let expression = match (schema["type"].as_str(), field) {
        (_, Some(field)) => rng.choose_word("has(self.$) !has(self.$) self.$==self.$").replace('$', field),
        (Some("integer" | "number"), _) => rng.choose_word("self>=0 self<7 double(self)!=1.0"),
        (Some("string"), _) if schema["format"].is_null() => rng.choose_word("self.size()<3 self!='a' int(self)>0"),
        (Some("array"), _) => rng.choose_word("self.size()<2 self.size()>0 self[0]==self[0]"),
        (Some("boolean"), _) => "self".to_owned(),
        _ => rng.choose_word("true self==self self!=self"),
    };
    // Keep transition rules rare: the server rejects them below an uncorrelatable list, which wastes the whole case.
    let mut rule = match rng.sample_index(20) {
        0..2 => json!({"rule": rng.choose_word("self==oldSelf self!=oldSelf")}),
        2 => json!({"rule": format!("oldSelf.hasValue() || {expression}"), "optionalOldSelf": true}),
        _ => json!({"rule": expression}),
    };
    for (percent, key, choices) in [
        (30, "message", "not␣allowed ␣padded␣"),
        (15, "messageExpression", r"'computed' '' '␣' 'a\nb' string(1/0) 'x'+'y'"),
        (20, "reason", "FieldValueInvalid FieldValueForbidden FieldValueRequired FieldValueDuplicate"),
    ] {
        if rng.sample_bool(percent) {
            rule[key] = json!(rng.choose_word(choices));
        }
    }
    if let Some(field) = field.filter(|_| rng.sample_bool(30)) {
        rule["fieldPath"] = json!(rng.choose_word(".$ ['$']").replace('$', field));
    }
    rule
}

/// Generates a rule with one invalid or borderline field.
pub fn generate_edge_case_rule(rng: &mut SeededRng, schema: &Json) -> Json {
    let mut rule = generate_rule(rng, schema);
    let mutation = rng.choose_json(&json!([
        [
            "rule",
            [
                "",
                " ",
                "1",
                "self.missing",
                "self.namespace == self.namespace",
                "oldSelf == self",
                "true\n&& true",
                "true &&",
                "self.all(x, self.all(y, self.all(z, x == z)))",
                "self.matches('(')",
                "self.all(x, x.contains(x))",
                null
            ]
        ],
        ["message", ["", " ", "a\nb", "a\n"]],
        [
            "messageExpression",
            ["", " ", "1", "self", "missing", "string(oldSelf)", "self.map(x, self.map(y, 'a').join()).join()"]
        ],
        ["reason", ["", "Other", "FieldValueTooLong"]],
        [
            "fieldPath",
            [
                "", " ", "a", ".", ".a", ".a.b", ".a[0]", "['a.b']", "['a", "[a]", "['x-y']", ".a\n", ".missing",
                r"['\a']", ".a..b"
            ]
        ],
        ["optionalOldSelf", [true, false]],
    ]));
    rule[mutation[0].as_str().unwrap_or_default()] = rng.choose_json(&mutation[1]);
    rule
}
