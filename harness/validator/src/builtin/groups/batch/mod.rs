//! The `batch` API group.

mod cron_job;
mod failure_policy;
mod job;
mod job_spec;
mod schedule;
mod success_policy;

use crate::builtin::KindStrategy;

pub(super) const STRATEGIES: &[KindStrategy] = &[cron_job::STRATEGY, job::STRATEGY];
