//! PriorityLevelConfiguration.

use crdmatrix_core::{Capability, CapabilityTracker, Feature, ObjectView, Value};

use crate::builtin::common::{validate_object_meta, validate_range, validate_subdomain_name};
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    has_generation: true,
    set_defaults,
    convert_to_internal,
    convert_from_internal,
    ..KindStrategy::new(
        super::GROUP,
        "PriorityLevelConfiguration",
        |level| validate(level, None),
        |level, old| validate(level, Some(old)),
    )
};

const SHARES: &str = "nominalConcurrencyShares";
/// Marks zero shares as intended in v1beta3, where the field is not a pointer.
const ZERO_SHARES_ANNOTATION: &str = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares";
const MAX_QUEUES: i64 = 10_000_000;
const MAX_HASH_BITS: f64 = 60.0;

fn is_v1beta3(level: &Value) -> bool {
    ObjectView(level).group_version_kind().version == "v1beta3"
}

fn set_defaults(level: &mut Value, _: &CapabilityTracker) {
    let is_zero_intended = ObjectView(level).metadata().get_field("annotations").get(ZERO_SHARES_ANNOTATION).is_some();
    let is_v1beta3 = is_v1beta3(level);
    if let Some(exempt) = level.get_nested_mut(&["spec", "exempt"]) {
        exempt.set_if_absent(SHARES, 0);
        exempt.set_if_absent("lendablePercent", 0);
    }
    let Some(limited) = level.get_nested_mut(&["spec", "limited"]) else { return };
    if is_v1beta3 && !is_zero_intended {
        limited.set_if_zero(SHARES, 30);
    }
    limited.set_if_absent(SHARES, 30);
    limited.set_if_absent("lendablePercent", 0);
    if let Some(queuing) = limited.get_nested_mut(&["limitResponse", "queuing"]) {
        queuing.set_if_zero("handSize", 8);
        queuing.set_if_zero("queues", 64);
        queuing.set_if_zero("queueLengthLimit", 50);
    }
}

fn convert_to_internal(level: &mut Value, _: &CapabilityTracker) {
    if is_v1beta3(level)
        && let Some(annotations) = level.get_nested_mut(&["metadata", "annotations"])
    {
        annotations.remove_field(ZERO_SHARES_ANNOTATION);
    }
}

fn has_zero_shares(level: &Value) -> bool {
    level.get_field("spec").get_field("limited").get_field(SHARES).as_int() == Some(0)
}

fn convert_from_internal(level: &mut Value, _: &CapabilityTracker) {
    if is_v1beta3(level) && has_zero_shares(level) {
        level.edit_or_insert("metadata", |metadata| {
            metadata.edit_or_insert("annotations", |annotations| annotations.set_if_absent(ZERO_SHARES_ANNOTATION, ""));
        });
    }
}

fn validate(level: Cursor, old: Option<Cursor>) {
    validate_object_meta(level, &validate_subdomain_name);
    let (metadata, spec) = (level.child("metadata"), level.child("spec"));
    if metadata.child("annotations").has(ZERO_SHARES_ANNOTATION) {
        metadata.child("annotations").forbidden(&format!("annotation '{ZERO_SHARES_ANNOTATION}' is forbidden"));
    }
    let (name, level_type) = (metadata.get_str("name"), spec.child("type"));
    if (name == "exempt") != (level_type.as_str() == "Exempt") {
        level_type.invalid(match level.capabilities().has(Capability::ShortMessages) {
            true => "must be 'Exempt' if and only if `name` is 'exempt'",
            false => "type must be 'Exempt' if and only if name is 'exempt'",
        });
    }
    match level_type.as_str() {
        "Exempt" => {
            validate_absent(spec.child("limited"), "must be nil if the type is not Limited");
            validate_nonnegative_shares(spec.child("exempt").child(SHARES));
            validate_range(spec.child("exempt").child("lendablePercent"), 0..=100);
        }
        "Limited" => {
            validate_absent(spec.child("exempt"), "must be nil if the type is Limited");
            match spec.get("limited") {
                Some(limited) => validate_limited(limited, old.is_some_and(|old| has_zero_shares(old.value()))),
                None => spec
                    .child("limited")
                    .required(get_handwritten_detail(spec, "must not be empty when type is Limited")),
            }
        }
        _ => {
            reject_type(level_type, &["Exempt", "Limited"]);
            reject_union_members(spec, &["exempt", "limited"]);
        }
    }
    if level_type.as_str() != "Limited" && spec.has("limited") && spec.is_enabled(Feature::DeclarativeValidationBeta) {
        validate_declared_response(spec.child("limited").child("limitResponse"));
    }
    validate_mandatory_spec(name, spec);
}

/// Returns `detail`, unless a declarative error without one replaces the error.
fn get_handwritten_detail<'d>(field: Cursor, detail: &'d str) -> &'d str {
    if field.is_enabled(Feature::DeclarativeValidationBeta) { "" } else { detail }
}

fn validate_absent(field: Cursor, detail: &str) {
    if field.is_present() {
        field.forbidden(get_handwritten_detail(field, detail));
    }
}

fn reject_type(field: Cursor, supported: &[&str]) {
    if field.is_empty() && field.is_enabled(Feature::PriorityLevelTypeRequired) {
        field.required("");
    } else {
        field.not_supported(supported);
    }
}

/// Declarative validation forbids every member of a union whose discriminator selects none.
fn reject_union_members(union: Cursor, names: &[&'static str]) {
    for member in names.iter().filter_map(|name| union.get(name)) {
        if member.is_enabled(Feature::DeclarativeValidationBeta) {
            member.forbidden("");
        }
    }
}

/// Declarative validation also checks the response of a `limited` that is itself forbidden.
fn validate_declared_response(response: Cursor) {
    response.child("type").require("");
    match response.get_str("type") {
        "Queue" if !response.has("queuing") => response.child("queuing").required(""),
        "Queue" => {}
        _ => reject_union_members(response, &["queuing"]),
    }
}

fn validate_nonnegative_shares(shares: Cursor) {
    if shares.as_int() < 0 {
        shares.invalid("must be a non-negative integer");
    }
}

fn validate_limited(limited: Cursor, had_zero_shares: bool) {
    let shares = limited.child(SHARES);
    if shares.as_int() <= 0 && !had_zero_shares && !shares.is_enabled(Feature::ZeroConcurrencyShares) {
        shares.invalid("must be positive");
    } else {
        validate_nonnegative_shares(shares);
    }
    let response = limited.child("limitResponse");
    let queuing = response.child("queuing");
    match response.get_str("type") {
        "Reject" => validate_absent(queuing, "must be nil if limited.limitResponse.type is not Limited"),
        "Queue" if queuing.is_present() => validate_queuing(queuing),
        "Queue" => queuing
            .required(get_handwritten_detail(queuing, "must not be empty if limited.limitResponse.type is Limited")),
        _ => {
            reject_type(response.child("type"), &["Queue", "Reject"]);
            reject_union_members(response, &["queuing"]);
        }
    }
    validate_range(limited.child("lendablePercent"), 0..=100);
    if limited.get_int("borrowingLimitPercent") < 0 {
        limited.child("borrowingLimitPercent").invalid("if specified, must be a non-negative integer");
    }
}

fn validate_queuing(queuing: Cursor) {
    let (queue_count, hand_size) = (queuing.get_int("queues"), queuing.get_int("handSize"));
    for name in ["queueLengthLimit", "queues", "handSize"].into_iter().filter(|name| queuing.get_int(name) <= 0) {
        queuing.child(name).invalid("must be positive");
    }
    if queue_count > MAX_QUEUES {
        queuing.child("queues").invalid(&format!("must not be greater than {MAX_QUEUES}"));
    }
    if hand_size <= 0 {
        return;
    }
    if hand_size > queue_count {
        queuing.child("handSize").invalid(&format!("should not be greater than queues ({queue_count})"));
    } else if (queue_count as f64).log2() * hand_size as f64 > MAX_HASH_BITS {
        queuing.child("handSize").invalid(&format!(
            "required entropy bits of deckSize {queue_count} and handSize {hand_size} should not be greater than {MAX_HASH_BITS}"
        ));
    }
}

/// Rejects a change to one of the two levels that the server itself defines.
fn validate_mandatory_spec(name: &str, spec: Cursor) {
    let (limited, response) = (spec.child("limited"), spec.child("limited").child("limitResponse"));
    if name == "exempt" && (spec.get_str("type") != "Exempt" || limited.is_present()) {
        spec.invalid("spec of 'exempt' except the 'spec.exempt' field must equal the fixed value");
    }
    let is_catch_all_spec = (spec.get_str("type"), response.get_str("type")) == ("Limited", "Reject")
        && (limited.get_int(SHARES), limited.get_int("lendablePercent")) == (5, 0)
        && !(spec.has("exempt") || limited.has("borrowingLimitPercent") || response.has("queuing"));
    if name == "catch-all" && !is_catch_all_spec {
        spec.invalid("spec of 'catch-all' must equal the fixed value");
    }
}
