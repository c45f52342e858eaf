//! The options that set the level of findings.

use clap::builder::PossibleValuesParser;
use crdmatrix_engine::config::FindingLevels;

/// The finding names passed to `--allow` and `--deny`.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Findings")]
pub struct FindingArgs {
    /// Suppress this finding, or `all`; `crdmatrix explain` lists the names
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = create_name_parser(), hide_possible_values = true)]
    allow: Vec<String>,
    /// Treat this finding, or `all`, as an error
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = create_name_parser(), hide_possible_values = true)]
    deny: Vec<String>,
}

fn create_name_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(FindingLevels::list_valid_names())
}

impl FindingArgs {
    /// Returns the levels that the options set.
    pub fn to_levels(&self) -> FindingLevels {
        FindingLevels { allow: self.allow.clone(), deny: self.deny.clone() }
    }
}
