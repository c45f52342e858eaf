//! Simplifies CEL rules. Operands are found by bracket matching, because a rule may have syntax errors.

use std::ops::Range;

use serde_json::Value as Json;

const LITERALS: [&str; 3] = ["true", "1", "'a'"];

/// Returns variants of `rule` in which one operand is replaced by a nested operand or a literal. The replacement
/// applies to both `rule` and `messageExpression`.
pub fn simplify_rule(rule: &Json) -> Vec<Json> {
    let mut rules = Vec::new();
    for text in ["rule", "messageExpression"].iter().filter_map(|key| rule[key].as_str()) {
        let spans = find_operand_spans(text);
        for outer in &spans {
            let nested =
                spans.iter().filter(|span| *span != outer && outer.start <= span.start && span.end <= outer.end);
            let outer = &text[outer.clone()];
            let literals = LITERALS.into_iter().filter(|_| outer.contains(['(', '[', '{', '.']));
            for inner in
                nested.map(|span| &text[span.clone()]).chain(literals).filter(|operand| operand.len() < outer.len())
            {
                let mut changed = rule.clone();
                for key in ["rule", "messageExpression"] {
                    if let Some(text) = rule[key].as_str() {
                        changed[key] = text.replace(outer, inner).into();
                    }
                }
                rules.push(changed);
            }
        }
    }
    rules
}

/// Returns the spans of the whole `text`, each argument or element, and each prefix of a selection or call chain.
fn find_operand_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    // For each open bracket, `stack` holds the start offsets of the enclosing argument and chain.
    let (mut stack, mut argument_start, mut chain_start) = (Vec::new(), 0, 0);
    let (mut quote, mut is_escaped) = (None, false);
    for (offset, character) in text.char_indices().chain([(text.len(), ',')]) {
        match character {
            _ if quote.is_some() && offset < text.len() => {
                quote = quote.filter(|&quote| is_escaped || quote != character);
                is_escaped = !is_escaped && character == '\\';
            }
            '\'' | '"' => quote = Some(character),
            '(' | '[' | '{' => {
                spans.extend((character == '[').then_some(chain_start..offset));
                stack.push((argument_start, chain_start));
                (argument_start, chain_start) = (offset + 1, offset + 1);
            }
            ')' | ']' | '}' | ',' => {
                spans.extend([argument_start..offset, chain_start..offset]);
                (argument_start, chain_start) =
                    if character == ',' { None } else { stack.pop() }.unwrap_or((offset + 1, offset + 1));
            }
            '.' => spans.push(chain_start..offset),
            ' ' | '!' => {
                spans.push(chain_start..offset);
                chain_start = offset + 1;
                argument_start += usize::from(argument_start == offset && character == ' ');
            }
            _ => {}
        }
    }
    spans.retain(|span| {
        text.get(span.clone()).is_some_and(|operand| {
            operand.contains(|character: char| character.is_alphanumeric() || "'\"[".contains(character))
        })
    });
    spans.sort_by_key(|span| (span.start, span.end));
    spans.dedup();
    spans
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn replaces_operand_in_rule_and_message_expression() {
        let create_rule = |operand: &str| json!({"rule": format!("[{operand}].size() < 0"), "messageExpression": format!("string({operand})")});
        let variants = simplify_rule(&create_rule("(self.a + ',)'.trim()).size()"));
        for operand in ["self.a.size()", "(self.a + ',)').size()", "('a' + ',)'.trim()).size()", "1"] {
            assert!(variants.contains(&create_rule(operand)), "{operand}");
        }
    }
}
