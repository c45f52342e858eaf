//! Prints values as the API server's internal Go types, which some messages contain.

mod cmp_diff;
mod cmp_text;
mod format;
mod go_value;
mod sequence_matcher;
mod type_table;
mod unmarshal;

pub(crate) use format::{format_diff, marshal_as, to_bad_value};
pub(crate) use type_table::find_type_name;
pub(crate) use unmarshal::unmarshal_as;
