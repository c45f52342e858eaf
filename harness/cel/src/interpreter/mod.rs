//! Evaluation. The plan mirrors cel-go's `Interpretable` tree, because the run-time cost depends on that structure.

pub mod activation;
mod attributes;
mod cost_tracker;
mod evaluator;
mod plan;
mod planner;

pub use evaluator::Interpreter;
pub use plan::Plan;
use plan::{
    AccessMode, Attribute, AttributeRoot, Element, Fold, Interpretable, Invocation, Qualifier, QualifierKey, Slot,
};
pub use planner::create_plan;
