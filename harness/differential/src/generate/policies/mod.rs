//! The family for admission: policies, a LimitRange and Pod Security labels, and many objects under them.

mod case;
mod expressions;
mod objects;
mod policy;

pub use case::generate_policies_case;
