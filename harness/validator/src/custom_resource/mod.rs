//! Custom resources: the REST strategy that a CRD defines.

mod deprecation;
mod endpoint;
mod scale;
mod storage;
mod strategy;
mod validation;

use endpoint::Endpoint;
pub(crate) use strategy::{CustomResourceStrategy, reject_list_response};
