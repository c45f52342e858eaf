//! Parses source text into an AST with macros expanded.

mod ast;
mod cache;
mod grammar;
mod lexer;
mod literal;
mod macros;
mod primary;
mod stream;
mod token;

pub use ast::{Ast, Comprehension, Entry, Expr, ExprId, Item, Literal};
pub use cache::parse;
pub use macros::{ACCUMULATOR, LEGACY_ACCUMULATOR};
