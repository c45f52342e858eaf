//! The parser's token stream. Its error messages and recovery match the API server's ANTLR parser.

use std::fmt::Display;

use super::token::{Token, TokenKind, TokenSet};
use crate::issues::IssueCollector;

const MAX_RECOVERY_ATTEMPTS: usize = 30;
const MAX_RECOVERY_LOOKAHEAD: usize = 256;

/// The current grammar rule cannot continue. Any error has already been reported.
#[derive(Debug)]
pub struct ParseAborted;

pub struct TokenStream<'s> {
    source: &'s str,
    /// Ends with [`TokenKind::Eof`].
    tokens: Vec<Token>,
    position: usize,
    /// The follow set of each enclosing rule invocation.
    pub follow_stack: Vec<TokenSet>,
    /// Suppresses further errors from one error until the next matched token.
    is_recovering: bool,
    recovery_count: usize,
    /// Set when a limit is exceeded; the remaining input is not read.
    pub is_aborted: bool,
    pub issues: IssueCollector,
}

impl<'s> TokenStream<'s> {
    pub fn new(source: &'s str, tokens: Vec<Token>, issues: IssueCollector) -> Self {
        let follow_stack = Vec::with_capacity(32);
        Self {
            source,
            tokens,
            position: 0,
            follow_stack,
            is_recovering: false,
            recovery_count: 0,
            is_aborted: false,
            issues,
        }
    }

    pub fn peek_token(&self, lookahead: usize) -> Token {
        self.tokens[(self.position + lookahead).min(self.tokens.len() - 1)]
    }

    pub fn peek_kind(&self, lookahead: usize) -> TokenKind {
        self.peek_token(lookahead).kind
    }

    pub fn get_text(&self, token: Token) -> &'s str {
        &self.source[token.start..token.end]
    }

    /// Consumes the next token as a match, which ends error recovery.
    pub fn consume(&mut self) -> Token {
        self.is_recovering = self.is_aborted;
        self.position += 1;
        self.tokens[(self.position - 1).min(self.tokens.len() - 1)]
    }

    pub fn consume_if(&mut self, kind: TokenKind) -> Option<Token> {
        (self.peek_kind(0) == kind).then(|| self.consume())
    }

    /// Consumes `kind`, recovering by single-token deletion or insertion. `follow` holds the tokens valid after it.
    pub fn expect_token(&mut self, kind: TokenKind, follow: TokenSet) -> Result<Token, ParseAborted> {
        if self.peek_kind(0) == kind {
            return Ok(self.consume());
        }
        self.count_recovery()?;
        let expected = TokenSet::from_kinds(&[kind]);
        if self.peek_kind(1) == kind {
            self.delete_extraneous_token(expected);
            return Ok(self.consume());
        }
        if self.compute_expected_tokens(follow).contains(self.peek_kind(0)) {
            self.report_error(0, format_args!("missing {expected} at {}", self.quote_token(0)));
            return Ok(Token { kind, end: self.peek_token(0).start, ..self.peek_token(0) });
        }
        Err(self.report_input_mismatch(expected))
    }

    /// ANTLR's `Sync` before an alternative: requires a token in `expected`, recovering by single-token deletion.
    pub fn sync(&mut self, expected: TokenSet) -> Result<(), ParseAborted> {
        if self.is_recovering || expected.contains(self.peek_kind(0)) {
            return Ok(());
        }
        if !expected.contains(self.peek_kind(1)) {
            return Err(self.report_input_mismatch(expected));
        }
        self.delete_extraneous_token(expected);
        self.is_recovering = false;
        Ok(())
    }

    /// ANTLR's `Sync` within a loop: skips to a token in `expected` or in the follow set of an enclosing rule.
    pub fn sync_loop(&mut self, expected: TokenSet) {
        if !self.is_recovering && !expected.contains(self.peek_kind(0)) {
            self.report_error(0, format_args!("extraneous input {} expecting {expected}", self.quote_token(0)));
            self.consume_until(expected);
        }
    }

    /// Reports that no alternative matches the token at `lookahead`.
    pub fn report_no_viable_alternative(&mut self, lookahead: usize) -> ParseAborted {
        let (first, last) = (self.peek_token(0), self.peek_token(lookahead));
        let end = if last.kind == TokenKind::Eof { self.source.len() } else { last.end };
        let text = if first.kind == TokenKind::Eof { "<EOF>" } else { &self.source[first.start..end] };
        // Characters that the lexer did not recognize are omitted from the message.
        let gap = self.source.get(first.end..last.start).unwrap_or("");
        let text = &if gap.contains("//") {
            text.into()
        } else {
            text.replacen(gap, &gap.replace(|character: char| !character.is_whitespace(), ""), 1)
        };
        match text.get(1..) {
            Some(word @ ("true" | "false" | "null")) => {
                self.report_error(lookahead, format_args!("mismatched input '{word}' expecting IDENTIFIER"));
            }
            _ => {
                self.report_error(lookahead, format_args!("no viable alternative at input {}", escape_and_quote(text)))
            }
        }
        ParseAborted
    }

    /// Recovers from an aborted rule by skipping to a token in the follow set of an enclosing rule.
    pub fn recover(&mut self) {
        if self.count_recovery().is_ok() && self.consume_until(TokenSet::EMPTY) > MAX_RECOVERY_LOOKAHEAD {
            self.abort_with_error(format_args!(
                "error recovery token lookahead limit exceeded: {MAX_RECOVERY_LOOKAHEAD}"
            ));
        }
    }

    pub fn abort_with_error(&mut self, reason: impl Display) {
        if !self.is_aborted {
            self.issues.report_error(None, reason);
        }
        self.abort_parsing();
    }

    fn abort_parsing(&mut self) {
        (self.is_aborted, self.is_recovering, self.position) = (true, true, self.tokens.len());
    }

    fn count_recovery(&mut self) -> Result<(), ParseAborted> {
        self.recovery_count += 1;
        if self.recovery_count > MAX_RECOVERY_ATTEMPTS && !self.is_aborted {
            let message = format_args!("error recovery attempt limit exceeded: {MAX_RECOVERY_ATTEMPTS}");
            self.issues.report_syntax_error(self.peek_token(0).start, message);
            self.abort_parsing();
        }
        if self.is_aborted { Err(ParseAborted) } else { Ok(()) }
    }

    fn consume_until(&mut self, expected: TokenSet) -> usize {
        let expected = self
            .follow_stack
            .iter()
            .fold(expected.with_kinds(&[TokenKind::Eof]), |combined, follow| combined.union(*follow));
        let skipped_count = (0..).take_while(|&lookahead| !expected.contains(self.peek_kind(lookahead))).count();
        self.position += skipped_count;
        skipped_count
    }

    /// Returns `local_follow`, extended by the follow sets of the enclosing rules wherever a rule can end.
    fn compute_expected_tokens(&self, local_follow: TokenSet) -> TokenSet {
        let (mut expected, mut last) = (local_follow, local_follow);
        for &follow in self.follow_stack.iter().rev() {
            if last.can_end_rule() {
                (expected, last) = (expected.union(follow), follow);
            }
        }
        expected
    }

    fn delete_extraneous_token(&mut self, expected: TokenSet) {
        self.report_error(0, format_args!("extraneous input {} expecting {expected}", self.quote_token(0)));
        self.position += 1;
    }

    fn report_input_mismatch(&mut self, expected: TokenSet) -> ParseAborted {
        self.report_error(0, format_args!("mismatched input {} expecting {expected}", self.quote_token(0)));
        ParseAborted
    }

    fn quote_token(&self, lookahead: usize) -> String {
        escape_and_quote(if self.peek_kind(lookahead) == TokenKind::Eof {
            "<EOF>"
        } else {
            self.get_text(self.peek_token(lookahead))
        })
    }

    fn report_error(&mut self, lookahead: usize, message: impl Display) {
        if !std::mem::replace(&mut self.is_recovering, true) {
            self.issues.report_syntax_error(self.peek_token(lookahead).start, message);
        }
    }
}

fn escape_and_quote(text: &str) -> String {
    format!("'{}'", text.replace('\t', "\\t").replace('\n', "\\n").replace('\r', "\\r"))
}
