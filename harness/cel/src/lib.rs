//! Kubernetes' CEL implementation, for each supported release.
//!
//! [`compile`] runs the parser, the checker, the interpreter's planner and the cost estimator in an [`Env`].
//! [`Program::evaluate`] then reads the declared variables from an [`Activation`].
//!
//! ```
//! use crdmatrix_cel::{CelType, Env, EnvironmentType, VariableDecl, VariableValue, compile};
//! use crdmatrix_core::{Release, Value};
//!
//! let capabilities = &"1.34".parse::<Release>()?.track_capabilities();
//! let variables = &[VariableDecl::new("replicas", CelType::Dyn)];
//! let env = Env { variables, capabilities, environment_type: EnvironmentType::NewExpressions };
//! let program = compile("replicas * 2", &[], env).unwrap();
//! let evaluation = program.evaluate(&[("replicas", VariableValue::Json(&Value::Int(3)))], capabilities);
//! assert_eq!(evaluation.result?.to_json(capabilities)?, Value::Int(6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checker;
mod cost;
mod env;
mod escape;
mod field_accesses;
mod interpreter;
mod issues;
mod library;
mod messages;
mod output;
mod parser;
mod program;
mod terms;
mod value;

pub use env::decl_type::{compute_min_serialized_size, get_property_schema, has_type};
pub use env::declarations::{
    CelType, OLD_SELF_VARIABLE, SELF_VARIABLE, VariableDecl, declare_patch_types, declare_rule_variables,
};
pub use env::types::SimpleType;
pub use env::{Env, EnvironmentType};
pub use escape::escape;
pub use field_accesses::{FieldAccesses, FieldSelection};
pub use interpreter::activation::{Activation, EvaluationOptions, VariableValue};
pub use issues::{Issue, IssueKind, Issues};
pub use output::Output;
pub use program::{CompileError, Evaluation, Program, compile};
pub use terms::Terms;
pub use value::{EvalError, EvalErrorKind, ReflectedType};
