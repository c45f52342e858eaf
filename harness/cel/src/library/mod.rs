//! CEL's and Kubernetes' functions: each overload's signature, binding, cost formula and required capability.

mod authorizer;
mod call;
mod conversions;
mod cost;
pub mod formatting;
mod json_patch;
mod list_extensions;
mod lists;
mod named_formats;
mod network;
mod operators;
mod optionals;
mod quantity;
mod regex;
mod registry;
mod semver;
mod strings;
mod time;
mod type_pattern;
mod url;

pub use call::{CallContext, Callee};
pub use conversions::convert_to_string;
pub use cost::{CostFormula, KubernetesCost};
pub use list_extensions::check_range_size;
pub use registry::{EvalResult, FunctionDecl, OverloadDecl, find_available_function};
use registry::{FunctionBinding, Library, reject_call};
pub use type_pattern::TypePattern;
