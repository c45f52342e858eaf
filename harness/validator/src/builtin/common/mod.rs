//! The validators of apimachinery, which all API groups share.

mod equality;
mod expressions;
mod feature_gates;
mod ip;
mod names;
mod numbers;
mod object_meta;
mod selector;
mod typed_errors;

pub(crate) use equality::*;
pub(crate) use feature_gates::*;
mod wildcards;
pub(crate) use expressions::*;
pub(crate) use ip::*;
pub(crate) use names::*;
pub(crate) use numbers::*;
pub(crate) use object_meta::*;
pub(crate) use selector::*;
pub(crate) use typed_errors::*;
pub(crate) use wildcards::*;
