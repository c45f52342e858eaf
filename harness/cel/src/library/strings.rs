//! String functions. Indices count code points.

use crdmatrix_core::{Capability, Str};

use super::lists::to_index_value;
use super::type_pattern::*;
use super::{CallContext, CostFormula, EvalResult, FunctionBinding, KubernetesCost, Library};
use crate::value::{EvalError, Val, fail};

const MAX_RESULT_BYTES: usize = 256 << 20;

pub(super) fn declare_functions(library: &mut Library) {
    let predicates: [(_, _, FunctionBinding); 3] = [
        ("contains", CostFormula::Contains, |call| Ok(call.get_string(0)?.contains(call.get_string(1)?).into())),
        ("startsWith", CostFormula::Affix, |call| Ok(call.get_string(0)?.starts_with(call.get_string(1)?).into())),
        ("endsWith", CostFormula::Affix, |call| Ok(call.get_string(0)?.ends_with(call.get_string(1)?).into())),
    ];
    for (name, cost, binding) in predicates {
        library.add_method(name, &[STRING, STRING], BOOL, binding).set_cost(cost).disable_type_guard();
    }
    let transforms: [(_, FunctionBinding); 3] = [
        ("lowerAscii", |call| Ok(call.get_string(0)?.to_ascii_lowercase().into())),
        ("upperAscii", |call| Ok(call.get_string(0)?.to_ascii_uppercase().into())),
        ("trim", |call| Ok(call.get_string(0)?.trim().into())),
    ];
    for (name, binding) in transforms {
        library.add_method(name, &[STRING], STRING, binding).set_cost(KubernetesCost::Transform);
    }
    library.add_method("charAt", &[STRING, INT], STRING, char_at);
    let optional_last_arg_methods: [(_, &[TypePattern], _, _, FunctionBinding); 6] = [
        ("indexOf", &[STRING, STRING, INT], INT, KubernetesCost::Scan, index_of),
        ("lastIndexOf", &[STRING, STRING, INT], INT, KubernetesCost::Scan, last_index_of),
        ("replace", &[STRING, STRING, STRING, INT], STRING, KubernetesCost::Replace, replace_substrings),
        ("split", &[STRING, STRING, INT], STRING_LIST, KubernetesCost::Split, split_string),
        ("substring", &[STRING, INT, INT], STRING, KubernetesCost::Transform, get_substring),
        ("join", &[STRING_LIST, STRING], STRING, KubernetesCost::Join, join_strings),
    ];
    for (name, parameters, result, cost, binding) in optional_last_arg_methods {
        library.add_method(name, &parameters[..parameters.len() - 1], result, binding).set_cost(cost);
        library.add_method(name, parameters, result, binding).set_cost(cost);
    }
}

/// Returns the byte offset of code point `index`, or `text.len()` if `index` is the number of code points.
fn get_byte_offset(text: &str, index: i64) -> Result<usize, EvalError> {
    let mut offsets = text.char_indices().map(|(start, _)| start).chain([text.len()]);
    usize::try_from(index).ok().and_then(|index| offsets.nth(index)).ok_or_else(|| create_range_error(index))
}

fn create_range_error(index: i64) -> EvalError {
    EvalError::new(format_args!("index out of range: {index}"))
}

pub(super) fn check_result_size(byte_count: usize) -> Result<(), EvalError> {
    if byte_count > MAX_RESULT_BYTES {
        return Err(EvalError::too_large("a string larger than 256 MiB"));
    }
    Ok(())
}

fn char_at<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let text = call.get_string(0)?;
    Ok(Val::String(text[get_byte_offset(text, call.get_int(1)?)?..].chars().take(1).collect()))
}

fn get_substring<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let (text, start, end) = (call.get_string(0)?, call.get_int(1)?, call.get_optional_int(2));
    if let Some(end) = end.filter(|&end| start > end) {
        fail!("invalid substring range. start: {start}, end: {end}");
    }
    Ok(text[get_byte_offset(text, start)?..end.map_or(Ok(text.len()), |end| get_byte_offset(text, end))?].into())
}

/// Calls `find` from the code point `offset`, if that offset is within the string.
fn find_from_offset<'s>(
    call: &CallContext,
    offset: i64,
    find: impl Fn(&str, &str, usize) -> Option<usize>,
) -> EvalResult<'s> {
    let (text, substring) = (call.get_string(0)?, call.get_string(1)?);
    match get_byte_offset(text, offset) {
        Err(error) if substring.is_empty() && call.capabilities.has(Capability::CelEmptySubstringOffset) => {
            if offset < 0 { Err(error) } else { Ok(to_index_value(Some(text.chars().count()))) }
        }
        _ if substring.is_empty() => Ok(Val::Int(offset)),
        Ok(start) if start < text.len() => {
            Ok(to_index_value(find(text, substring, start).map(|byte_offset| text[..byte_offset].chars().count())))
        }
        _ if offset >= 0 && call.capabilities.has(Capability::CelIndexPastEnd) => Ok(to_index_value(None)),
        _ => Err(create_range_error(offset)),
    }
}

fn index_of<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    find_from_offset(call, call.get_optional_int(2).unwrap_or(0), |text, substring, start| {
        Some(start + text[start..].find(substring)?)
    })
}

fn last_index_of<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let (text, substring) = (call.get_string(0)?, call.get_string(1)?);
    let default_offset = || text.chars().count() as i64 - i64::from(!substring.is_empty());
    let offset = call.get_optional_int(2).unwrap_or_else(default_offset);
    if offset < 0 && call.args.len() == 2 && call.capabilities.has(Capability::CelLastIndexOfEmpty) {
        return Ok(to_index_value(None));
    }
    find_from_offset(call, offset, |text, substring, start| {
        text[..text.floor_char_boundary(start + substring.len())].rfind(substring)
    })
}

fn replace_substrings<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let (text, old, new, limit) = (call.get_string(0)?, call.get_string(1)?, call.get_string(2)?, call.get_limit(3));
    if text.len().saturating_mul(new.len()) > MAX_RESULT_BYTES {
        check_result_size(text.matches(old).take(limit).count().saturating_mul(new.len()))?;
    }
    Ok(text.replacen(old, new, limit).into())
}

fn split_string<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let (text, separator, limit) = (call.get_string(0)?, call.get_string(1)?, call.get_limit(2));
    if !separator.is_empty() {
        return Ok(Val::from_strings(text.splitn(limit, separator)));
    }
    let parts = text.char_indices().take(limit).enumerate().map(|(index, (start, character))| {
        &text[start..if index + 1 == limit { text.len() } else { start + character.len_utf8() }]
    });
    Ok(Val::from_strings(parts))
}

fn join_strings<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let separator = if call.args.len() > 1 { call.get_string(1)? } else { "" };
    let mut joined = Str::new();
    for (index, item) in call.iter_items(0)?.enumerate() {
        let Val::String(text) = item else { fail!("join: invalid input: {item}") };
        joined.push_str(if index == 0 { "" } else { separator });
        joined.push_str(&text);
        check_result_size(joined.len())?;
    }
    Ok(Val::String(joined))
}
