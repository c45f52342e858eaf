//! A Job's `successPolicy`.

use crdmatrix_core::go::strconv::quote;

use super::job_spec::{NOT_INDEXED_MESSAGE, is_indexed};
use crate::builtin::Cursor;
use crate::builtin::common::validate_nonnegative;

const MAX_RULES: usize = 20;
const MAX_INDEXES_LENGTH: usize = 64 * 1024;

pub(super) fn validate_success_policy(spec: Cursor) {
    let Some(policy) = spec.get("successPolicy") else { return };
    if !is_indexed(spec.value()) {
        return policy.invalid(NOT_INDEXED_MESSAGE);
    }
    let rules = policy.child("rules");
    if !spec.has("completions") && rules.items().any(|rule| !rule.is_empty()) {
        return spec.child("completions").report_server_panic("a success policy without completions");
    }
    rules.require("at least one rules must be specified when the successPolicy is specified");
    if rules.len() > MAX_RULES {
        rules.too_many(MAX_RULES);
    }
    rules.items().for_each(|rule| validate_rule(rule, spec.get_int("completions")));
}

fn validate_rule(rule: Cursor, completions: i64) {
    rule.require("at least one of succeededCount or succeededIndexes must be specified");
    let index_count = rule.get("succeededIndexes").map(|indexes| validate_indexes(indexes, completions));
    let Some(count) = rule.get("succeededCount") else { return };
    validate_nonnegative(count);
    if count.as_int() > completions {
        count.invalid(&format!("must be less than or equal to {completions} (the number of specified completions)"));
    }
    if let Some(index_count) = index_count.filter(|&index_count| count.as_int() > index_count) {
        count.invalid(&format!(
            "must be less than or equal to {index_count} (the number of indexes in the specified succeededIndexes field)"
        ));
    }
}

/// Returns the number of indexes, or 0 if they are invalid.
fn validate_indexes(indexes: Cursor, completions: i64) -> i64 {
    if indexes.len() > MAX_INDEXES_LENGTH {
        indexes.too_long(MAX_INDEXES_LENGTH);
    }
    count_indexes(indexes.as_str(), completions).unwrap_or_else(|error| {
        indexes.invalid(&format!("error parsing succeededIndexes: {error}"));
        0
    })
}

/// `validateIndexesFormat`: counts the indexes in a list such as `1,3-5`.
fn count_indexes(text: &str, completions: i64) -> Result<i64, String> {
    if text.is_empty() {
        return Ok(0);
    }
    let (mut count, mut previous) = (0, -1);
    for interval in text.split(',') {
        let (first, last) = parse_interval(interval, completions)?;
        check_increasing(previous, first)?;
        count += last - first + 1;
        previous = last;
    }
    Ok(count)
}

fn parse_interval(interval: &str, completions: i64) -> Result<(i64, i64), String> {
    let parse_index = |text: &str| match text.parse::<i64>() {
        Ok(index) if index < completions => Ok(index),
        Ok(_) => Err(format!("too large index: {}", quote(text))),
        Err(_) => Err(format!("cannot convert string to integer for index: {}", quote(text))),
    };
    match interval.split_once('-') {
        None => parse_index(interval).map(|index| (index, index)),
        Some((_, last)) if last.contains('-') => Err(format!(
            "the fragment {} violates the requirement that an index interval can have at most two parts separated by '-'",
            quote(interval)
        )),
        Some((first, last)) => {
            let (first, last) = (parse_index(first)?, parse_index(last)?);
            check_increasing(first, last)?;
            Ok((first, last))
        }
    }
}

fn check_increasing(previous: i64, current: i64) -> Result<(), String> {
    if previous < current {
        Ok(())
    } else {
        Err(format!("non-increasing order, previous: {previous}, current: {current}"))
    }
}
