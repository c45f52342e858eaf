//! Merges `filter()` into the macro that reads its result, whose size older releases cannot estimate.

use std::ops::Range;

use crate::cel_tokens::is_identifier_part;

/// Each merge searches the whole expression.
const MAX_MERGES: usize = 16;

/// A call of a macro with one variable, such as `.all(item, item > 0)`.
struct MacroCall<'a> {
    name: &'a str,
    variable: &'a str,
    body: &'a str,
    /// The offset after the closing parenthesis.
    end: usize,
}

/// Returns `expression` with as few calls of `filter()` as possible, or `None` if none can be merged. The result has
/// the same value wherever `expression` evaluates without an error.
pub(super) fn merge_filters(expression: &str) -> Option<String> {
    std::iter::successors(merge_first_filter(expression), |merged| merge_first_filter(merged)).take(MAX_MERGES).last()
}

fn merge_first_filter(expression: &str) -> Option<String> {
    let code = blank_strings(expression);
    // Moving a comment could make it swallow code.
    if code.contains("//") {
        return None;
    }
    code.match_indices(".filter").find_map(|(start, _)| {
        let filter = parse_macro_call(expression, &code, start).filter(|call| call.name == "filter")?;
        let consumer = parse_macro_call(expression, &code, filter.end)?;
        let (variable, predicate, body) = unify_variables(&filter, &consumer)?;
        let arguments = match consumer.name {
            "all" => format!("{} || {}", negate_operand(&predicate), group_operand(&body)),
            "exists" | "exists_one" | "filter" => format!("{} && {}", group_operand(&predicate), group_operand(&body)),
            _ => return None,
        };
        Some(format!(
            "{}.{}({variable}, {arguments}){}",
            &expression[..start],
            consumer.name,
            &expression[consumer.end..]
        ))
    })
}

/// Returns `expression` with each byte inside a string literal replaced by `'`, so that offsets stay valid.
fn blank_strings(expression: &str) -> String {
    let (mut code, mut open_quote, mut is_escaped) = (String::new(), None, false);
    for character in expression.chars() {
        match open_quote {
            Some(quote) => {
                open_quote = (is_escaped || character != quote).then_some(quote);
                is_escaped = !is_escaped && character == '\\';
                code.extend(std::iter::repeat_n('\'', character.len_utf8()));
            }
            None => {
                open_quote = Some(character).filter(|character| matches!(character, '\'' | '"'));
                code.push(character);
            }
        }
    }
    code
}

/// Parses the call whose dot is the first token at or after `start`. `code` is `expression` with blank strings.
fn parse_macro_call<'a>(expression: &'a str, code: &str, start: usize) -> Option<MacroCall<'a>> {
    let name_start = code.len() - code[start..].trim_start().strip_prefix('.')?.len();
    let open = name_start + code[name_start..].find('(')?;
    let (mut depth, mut commas) = (0usize, Vec::new());
    for (offset, byte) in code.bytes().enumerate().skip(open) {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b',' if depth == 1 => commas.push(offset),
            b')' | b']' | b'}' if depth > 1 => depth -= 1,
            b')' => {
                let [comma] = commas[..] else { return None };
                let [name, variable, body] =
                    [name_start..open, open + 1..comma, comma + 1..offset].map(|range| expression[range].trim());
                return Some(MacroCall { name, variable, body, end: offset + 1 });
            }
            _ => {}
        }
    }
    None
}

/// Returns one variable for both calls, and their bodies in terms of it. `None` if either name would capture another.
fn unify_variables<'a>(first: &MacroCall<'a>, second: &MacroCall<'a>) -> Option<(&'a str, String, String)> {
    let variable = [first.variable, second.variable].into_iter().find(|&variable| {
        [first, second].iter().all(|call| call.variable == variable || find_uses(call.body, variable).is_empty())
    })?;
    let rename_variable = |call: &MacroCall| {
        let mut body = call.body.to_owned();
        find_uses(call.body, call.variable).into_iter().rev().for_each(|range| body.replace_range(range, variable));
        body
    };
    Some((variable, rename_variable(first), rename_variable(second)))
}

/// Returns the ranges of the identifier `variable` in `expression`, except as a field, a function or a string's prefix.
fn find_uses(expression: &str, variable: &str) -> Vec<Range<usize>> {
    let code = blank_strings(expression);
    let is_use = |range: &Range<usize>| {
        let (before, after) = (&code[..range.start], &code[range.end..]);
        !before.ends_with(is_identifier_part)
            && !before.trim_end().ends_with('.')
            && !before.trim_end().ends_with(".?")
            && !after.starts_with(is_identifier_part)
            && !after.starts_with(['(', '\'', '"'])
    };
    code.match_indices(variable).map(|(start, _)| start..start + variable.len()).filter(is_use).collect()
}

/// Returns the characters of `expression` that are outside brackets and strings.
fn list_outer_characters(expression: &str) -> String {
    let (mut outer, mut depth) = (String::new(), 0usize);
    for character in blank_strings(expression).chars() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outer.push(character),
            _ => {}
        }
    }
    outer
}

/// Puts `operand` in parentheses if it binds less tightly than `&&`.
fn group_operand(operand: &str) -> String {
    if list_outer_characters(operand).contains(['|', '?']) { format!("({operand})") } else { operand.to_owned() }
}

fn negate_operand(operand: &str) -> String {
    let is_primary = |text: &str| {
        list_outer_characters(text).chars().all(|character| is_identifier_part(character) || character == '.')
    };
    match operand.strip_prefix('!') {
        Some(positive) if is_primary(positive) => positive.to_owned(),
        _ if is_primary(operand) => format!("!{operand}"),
        _ => format!("!({operand})"),
    }
}

#[cfg(test)]
mod tests {
    use crdmatrix_cel::{Env, EnvironmentType, compile};
    use crdmatrix_core::{Release, Value};

    use super::*;

    #[test]
    fn merges_filter_into_the_next_macro() {
        for (expression, expected) in [
            ("l.filter(s, s.on).all(s, s.n > 0)", Some("l.all(s, !s.on || s.n > 0)")),
            ("l.filter(a, !has(a.b))\n  .all(b, b.b == 'b,é)')", Some("l.all(a, has(a.b) || a.b == 'b,é)')")),
            ("l.filter(a, a.x || a.y).exists(b, b.z) && c", Some("l.exists(a, (a.x || a.y) && a.z) && c")),
            ("m.all(a, l.filter(a, a > 0).exists_one(b, b == a))", Some("m.all(a, l.exists_one(b, b > 0 && b == a))")),
            ("l.filter(a, a > b).all(b, b > a)", None),
            ("l.filter(a, a).all(i, v, v)", None),
            ("l.filter(a, a).size() > 0", None),
            ("'l.filter(a, a).all(a, a)' == l.filter(", None),
        ] {
            assert_eq!(merge_filters(expression).as_deref(), expected, "{expression}");
        }
    }

    #[test]
    fn merged_expression_has_the_same_value() {
        let capabilities = &"1.34".parse::<Release>().unwrap().track_capabilities();
        let evaluate = |expression: &str| -> Value {
            let env = Env { variables: &[], capabilities, environment_type: EnvironmentType::NewExpressions };
            let no_variables: [(&str, crdmatrix_cel::VariableValue); 0] = [];
            let program = compile(expression, &[], env).unwrap();
            program.evaluate(&no_variables, capabilities).result.unwrap().to_json(capabilities).unwrap()
        };
        let bodies =
            ["V > 1", "!(V > 1)", "V == 1 || V == 3", "V < 3 && V > 1", "V > 2 ? false : true", "!(V > 2) && V > 1"];
        for name in ["all", "exists", "exists_one", "filter"] {
            for (predicate, body) in bodies.iter().flat_map(|predicate| bodies.map(|body| (predicate, body))) {
                let (predicate, body) = (predicate.replace('V', "a"), body.replace('V', "b"));
                let expression = format!("[1, 2, 3].filter(a, {predicate}).{name}(b, {body})");
                assert_eq!(evaluate(&merge_filters(&expression).unwrap()), evaluate(&expression), "{expression}");
            }
        }
    }
}
