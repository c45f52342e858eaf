//! The parser's primary expressions: identifiers, literals and bracketed expressions.

use crdmatrix_core::Str;

use super::grammar::{EXPRESSION_FIRST, PRIMARY_FIRST, Parser, RuleResult};
use super::stream::ParseAborted;
use super::token::TokenKind::{self, *};
use super::token::TokenSet;
use super::{Entry, Expr, Item, literal};
use crate::escape::is_reserved;

const ITEM_FIRST: TokenSet = EXPRESSION_FIRST.with_kinds(&[Question]);
const ITEM_FOLLOW: TokenSet = TokenSet::END_OF_RULE.with_kinds(&[Comma]);

impl Parser<'_> {
    pub(super) fn parse_primary(&mut self) -> RuleResult {
        self.stream.sync(PRIMARY_FIRST)?;
        let first = self.stream.peek_token(0);
        let expr = match (first.kind, self.stream.peek_kind(1)) {
            (Ident, _) | (Dot, Ident) => return self.parse_ident_or_call(),
            (OpenParen, _) => {
                self.stream.consume();
                let inner = self.parse_expression(TokenSet::from_kinds(&[CloseParen]));
                return self.stream.expect_token(CloseParen, TokenSet::END_OF_RULE).map(|_| inner);
            }
            (OpenBracket, _) => {
                Expr::List(self.parse_items(ITEM_FIRST, CloseBracket, |parser| Ok(parser.parse_item(ITEM_FOLLOW)))?)
            }
            (OpenBrace, _) => Expr::Map(self.parse_items(ITEM_FIRST, CloseBrace, Self::parse_entry)?),
            (Minus, Int | Double) | (True | False | Null | Double | Int | Uint | String | Bytes, _) => {
                self.parse_literal()
            }
            (Dot | Minus, _) => return Err(self.stream.report_no_viable_alternative(1)),
            _ => return Err(self.stream.report_no_viable_alternative(0)),
        };
        Ok(self.ast.add_node(Some(first.start), expr))
    }

    fn parse_literal(&mut self) -> Expr {
        let start = self.stream.peek_token(0).start;
        let is_negative = self.stream.consume_if(Minus).is_some();
        let token = self.stream.consume();
        literal::parse_literal(token.kind, self.stream.get_text(token), is_negative, self.env).map_or_else(
            |message| {
                self.semantic_issues.report_error(Some(start), message);
                Expr::Invalid
            },
            Expr::Literal,
        )
    }

    /// Parses an identifier, a global function call or a message literal.
    fn parse_ident_or_call(&mut self) -> RuleResult {
        let start = self.stream.peek_token(0).start;
        let mut name = Str::from(if self.stream.consume_if(Dot).is_some() { "." } else { "" });
        let qualifier_count = (0..)
            .take_while(|index| [1, 2].map(|offset| self.stream.peek_kind(2 * index + offset)) == [Dot, Ident])
            .count();
        if self.stream.peek_kind(2 * qualifier_count + 1) == OpenBrace {
            while self.stream.peek_kind(0) != OpenBrace {
                let part = self.stream.consume();
                name.push_str(self.stream.get_text(part));
            }
            return self.parse_message(name);
        }
        let token = self.stream.consume();
        let word = self.stream.get_text(token);
        name.push_str(word);
        let id = match self.stream.peek_kind(0) {
            OpenParen => self.parse_call(name, None, TokenSet::END_OF_RULE)?,
            _ => self.ast.add_node(Some(token.start), Expr::Ident(name)),
        };
        if is_reserved(word) {
            self.semantic_issues.report_error(Some(start), format_args!("reserved identifier: {word}"));
            return Ok(self.ast.add_node(Some(start), Expr::Invalid));
        }
        Ok(id)
    }

    fn parse_message(&mut self, name: Str) -> RuleResult {
        let brace = self.stream.peek_token(0);
        let fields = self.parse_items(TokenSet::from_kinds(&[Question, Ident]), CloseBrace, |parser| {
            let is_optional = parser.stream.consume_if(Question).is_some();
            let field = parser.parse_field_name(TokenSet::from_kinds(&[Colon]))?;
            let colon = parser.stream.expect_token(Colon, EXPRESSION_FIRST)?;
            Ok((field, colon.start, Item { value: parser.parse_expression(ITEM_FOLLOW), is_optional }))
        })?;
        Ok(self.ast.add_node(Some(brace.start), Expr::Message { name, fields }))
    }

    /// Parses items that start with a token in `first`, from the opening bracket to `close`. Allows a trailing comma.
    fn parse_items<T>(
        &mut self,
        first: TokenSet,
        close: TokenKind,
        parse_item: impl Fn(&mut Self) -> Result<T, ParseAborted>,
    ) -> Result<Vec<T>, ParseAborted> {
        let terminators = TokenSet::from_kinds(&[Comma, close]);
        let mut items = Vec::new();
        self.stream.consume();
        self.stream.sync(first.union(terminators))?;
        if first.contains(self.stream.peek_kind(0)) {
            self.try_rule(terminators, |parser| {
                items.push(parse_item(parser)?);
                while parser.stream.peek_kind(0) == Comma && first.contains(parser.stream.peek_kind(1)) {
                    parser.stream.consume();
                    items.push(parse_item(parser)?);
                }
                Ok(())
            });
        }
        self.stream.sync(terminators)?;
        self.stream.consume_if(Comma);
        self.stream.expect_token(close, TokenSet::END_OF_RULE)?;
        Ok(items)
    }

    fn parse_item(&mut self, follow: TokenSet) -> Item {
        let is_optional = self.stream.consume_if(Question).is_some();
        Item { value: self.parse_expression(follow), is_optional }
    }

    fn parse_entry(&mut self) -> Result<Entry, ParseAborted> {
        let Item { value: key, is_optional } = self.parse_item(TokenSet::from_kinds(&[Colon]));
        self.stream.expect_token(Colon, EXPRESSION_FIRST)?;
        Ok(Entry { key, item: Item { value: self.parse_expression(ITEM_FOLLOW), is_optional } })
    }
}
