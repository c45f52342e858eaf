//! Tokens and token sets, with the names and order used in syntax errors.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Eof,
    Equals,
    NotEquals,
    In,
    Less,
    LessEquals,
    GreaterEquals,
    Greater,
    And,
    Or,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    OpenParen,
    CloseParen,
    Dot,
    Comma,
    Minus,
    Not,
    Question,
    Colon,
    Plus,
    Star,
    Slash,
    Percent,
    True,
    False,
    Null,
    Double,
    Int,
    Uint,
    String,
    Bytes,
    Ident,
    QuotedIdent,
}

/// The display name of each [`TokenKind`], in declaration order.
const TOKEN_NAMES: &str = "<EOF> '==' '!=' 'in' '<' '<=' '>=' '>' '&&' '||' '[' ']' '{' '}' '(' ')' '.' ',' '-' '!' '?' ':' \
    '+' '*' '/' '%' 'true' 'false' 'null' NUM_FLOAT NUM_INT NUM_UINT STRING BYTES IDENTIFIER ESC_IDENTIFIER";

#[derive(Debug, Clone, Copy)]
pub struct Token {
    pub kind: TokenKind,
    pub start: usize,
    pub end: usize,
}

/// The tokens that may come next within one grammar rule.
#[derive(Debug, Clone, Copy)]
pub struct TokenSet(u64);

impl TokenSet {
    /// The rule may also end here, so whatever follows the rule may come next.
    pub const END_OF_RULE: TokenSet = TokenSet(1 << 63);
    pub const EMPTY: TokenSet = TokenSet(0);

    pub const fn from_kinds(kinds: &[TokenKind]) -> TokenSet {
        TokenSet::EMPTY.with_kinds(kinds)
    }

    pub const fn with_kinds(self, kinds: &[TokenKind]) -> TokenSet {
        match kinds {
            [] => self,
            [first, rest @ ..] => TokenSet(self.0 | 1 << *first as u8).with_kinds(rest),
        }
    }

    pub const fn union(self, other: TokenSet) -> TokenSet {
        TokenSet(self.0 | other.0)
    }

    pub fn contains(self, kind: TokenKind) -> bool {
        self.0 & 1 << kind as u8 != 0
    }

    pub fn can_end_rule(self) -> bool {
        self.0 & TokenSet::END_OF_RULE.0 != 0
    }
}

impl fmt::Display for TokenSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let members = TOKEN_NAMES.split(' ').enumerate().filter(|(index, _)| self.0 & 1 << index != 0);
        match members.map(|(_, name)| name).collect::<Vec<_>>().as_slice() {
            [name] => f.write_str(name),
            names => write!(f, "{{{}}}", names.join(", ")),
        }
    }
}
