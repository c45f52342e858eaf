//! The options that allow intended changes of a CRD.

use std::path::PathBuf;

use crdmatrix_engine::diff::{AllowList, AllowedChange};

use crate::Error;

/// The changes passed to `--allow-change` and `--allow-list`.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "CRD changes")]
pub struct AllowedChangeArgs {
    /// Allow an intended change at or under a field, such as 'field-removed:.spec.size=never implemented'
    #[arg(long, value_name = "NAME:PATH=REASON")]
    allow_change: Vec<AllowedChange>,
    /// Read more allowed changes from this YAML file
    #[arg(long, value_name = "FILE")]
    allow_list: Option<PathBuf>,
}

impl AllowedChangeArgs {
    /// Returns the entries of the options and of the file, which is `default_file` unless `--allow-list` is given.
    pub fn read_allow_list(&self, default_file: Option<PathBuf>) -> Result<AllowList, Error> {
        let mut entries = self.allow_change.clone();
        if let Some(path) = self.allow_list.as_ref().or(default_file.as_ref()) {
            entries.extend(AllowList::read(path)?.0);
        }
        Ok(AllowList(entries))
    }
}
