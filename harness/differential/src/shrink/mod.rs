//! Minimizes a case while preserving its divergence signature.

mod shrinker;

pub use shrinker::shrink_case;
