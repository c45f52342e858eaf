//! The `autoscaling` API group. An autoscaler is validated and stored in the form of `autoscaling/v2`.

mod conversion;
mod defaults;
mod metrics;
mod validation;

use crate::builtin::KindStrategy;

pub(super) const STRATEGIES: &[KindStrategy] = &[KindStrategy {
    set_defaults: defaults::set_defaults,
    convert_to_internal: conversion::convert_to_internal,
    prepare_for_create: defaults::drop_disabled_fields,
    prepare_for_update: |autoscaler, _, capabilities| defaults::drop_disabled_fields(autoscaler, capabilities),
    convert_from_internal: conversion::convert_from_internal,
    ..KindStrategy::new(
        "autoscaling",
        "HorizontalPodAutoscaler",
        validation::validate_autoscaler,
        validation::validate_update,
    )
}];
