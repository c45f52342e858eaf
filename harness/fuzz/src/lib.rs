//! Properties that our parsers must satisfy for any input, shared by libFuzzer and the seeded tests.
//! Each function panics if a property is violated, and returns true if the input parsed successfully.

mod cel;
mod manifest;
mod regexp;
mod releases;
mod text;
mod yaml;

pub use cel::fuzz_cel;
pub use manifest::fuzz_manifest;
pub use regexp::fuzz_regexp;
pub use text::fuzz_text;
pub use yaml::fuzz_yaml;
