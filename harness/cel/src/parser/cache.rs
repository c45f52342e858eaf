//! Caches parse results across rules and releases.

use std::sync::Arc;

use crdmatrix_core::{CapabilityCache, TextCache};

use super::{Ast, grammar};
use crate::env::Env;
use crate::issues::Issues;

/// An AST, or the syntax errors.
type ParseResult = Result<Arc<Ast>, Issues>;

/// Parse results by source text, indexed by environment type.
static PARSE_CACHE: TextCache<[CapabilityCache<ParseResult>; 3]> = TextCache::new_empty();

pub fn parse(source: &str, Env { capabilities, environment_type, .. }: Env) -> ParseResult {
    let parse_uncached = |capabilities: &_| {
        grammar::parse(source, Env { variables: &[], capabilities, environment_type })
            .map(Arc::new)
            .map_err(|issues| issues.finish(source, || false))
    };
    PARSE_CACHE.get_or_insert_default(source)[environment_type as usize]
        .get_or_compute(capabilities, parse_uncached)
        .clone()
}
