//! `x-kubernetes-validations`: the position of rules in a schema, their compilation and cost, and their evaluation.

pub(crate) mod compilation;
pub(crate) mod coverage;
pub(crate) mod evaluate;
pub(crate) mod expression;
pub(crate) mod field_path;
mod rule;
mod tree;

pub(crate) use tree::RuleTree;
