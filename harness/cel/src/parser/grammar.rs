//! A recursive descent parser for CEL's operators. There is one function per rule of cel-go's grammar, because its
//! limits and error recovery are defined in terms of those rules.

use crdmatrix_core::{Capability, Str};

use super::lexer::tokenize;
use super::macros::MacroExpander;
use super::stream::{ParseAborted, TokenStream};
use super::token::TokenKind::{self, *};
use super::token::{Token, TokenSet};
use super::{Ast, Expr, ExprId};
use crate::env::Env;
use crate::issues::IssueCollector;

const MAX_CODE_POINTS: usize = 100_000;
pub(super) const MAX_DEPTH: usize = 250;

pub(super) const PRIMARY_FIRST: TokenSet = TokenSet::from_kinds(&[
    OpenBracket,
    OpenBrace,
    OpenParen,
    Dot,
    Minus,
    True,
    False,
    Null,
    Double,
    Int,
    Uint,
    String,
    Bytes,
    Ident,
]);
pub(super) const EXPRESSION_FIRST: TokenSet = PRIMARY_FIRST.with_kinds(&[Not]);
const RELATION_FOLLOW: TokenSet =
    TokenSet::END_OF_RULE.with_kinds(&[Equals, NotEquals, In, Less, LessEquals, GreaterEquals, Greater]);
const ARITHMETIC_FOLLOW: TokenSet = TokenSet::END_OF_RULE.with_kinds(&[Plus, Minus, Star, Slash, Percent]);
const MEMBER_FOLLOW: TokenSet = TokenSet::END_OF_RULE.with_kinds(&[Dot, OpenBracket]);

pub(super) type RuleResult = Result<ExprId, ParseAborted>;

/// The rules that recurse at least as deep as all others, so only their depth is checked against [`MAX_DEPTH`].
#[derive(Clone, Copy)]
enum RecursiveRule {
    Expression,
    Relation,
    Arithmetic,
}

pub(super) struct Parser<'s> {
    pub stream: TokenStream<'s>,
    pub ast: Ast,
    pub env: Env<'s>,
    /// Errors in grammatically valid input. The API server detects them only after it has parsed the whole input.
    pub semantic_issues: IssueCollector,
    depths: [usize; 3],
    is_depth_exceeded: bool,
}

pub fn parse(source: &str, env: Env) -> Result<Ast, IssueCollector> {
    let mut issues = IssueCollector::default();
    if source.len() > MAX_CODE_POINTS
        && let size = source.chars().count()
        && size > MAX_CODE_POINTS
    {
        let message = format_args!("expression code point size exceeds limit: size: {size}, limit {MAX_CODE_POINTS}");
        issues.report_error(None, message);
        return Err(issues);
    }
    let tokens = tokenize(source, env, &mut issues);
    let stream = TokenStream::new(source, tokens, issues);
    let mut parser = Parser {
        stream,
        ast: Ast::default(),
        env,
        semantic_issues: IssueCollector::default(),
        depths: [0; 3],
        is_depth_exceeded: false,
    };
    parser.ast.root = parser.parse_expression(TokenSet::from_kinds(&[Eof]));
    if parser.stream.expect_token(Eof, TokenSet::EMPTY).is_err() {
        parser.stream.recover();
    }
    if parser.is_depth_exceeded {
        parser.stream.abort_with_error("max recursion depth exceeded");
    }
    let mut issues = parser.stream.issues;
    if !parser.stream.is_aborted {
        issues.append(parser.semantic_issues);
    }
    if issues.is_empty() { Ok(parser.ast) } else { Err(issues) }
}

impl Parser<'_> {
    /// Runs `rule` with `follow` as its follow set. If it aborts, recovers and returns `None` so the caller continues.
    pub fn try_rule<T>(
        &mut self,
        follow: TokenSet,
        rule: impl FnOnce(&mut Self) -> Result<T, ParseAborted>,
    ) -> Option<T> {
        self.stream.follow_stack.push(follow);
        let result = rule(self).inspect_err(|ParseAborted| self.stream.recover());
        self.stream.follow_stack.pop();
        result.ok()
    }

    pub fn run_rule(&mut self, follow: TokenSet, rule: impl FnOnce(&mut Self) -> RuleResult) -> ExprId {
        let start = self.stream.peek_token(0).start;
        self.try_rule(follow, rule).unwrap_or_else(|| self.ast.add_node(Some(start), Expr::Invalid))
    }

    fn run_recursive_rule(
        &mut self,
        rule_kind: RecursiveRule,
        follow: TokenSet,
        rule: impl FnOnce(&mut Self) -> RuleResult,
    ) -> ExprId {
        if self.depths[rule_kind as usize] == MAX_DEPTH {
            self.stream.abort_with_error(format_args!("expression recursion limit exceeded: {MAX_DEPTH}"));
            return self.ast.add_node(None, Expr::Invalid);
        }
        self.depths[rule_kind as usize] += 1;
        let id = self.run_rule(follow, rule);
        self.depths[rule_kind as usize] -= 1;
        id
    }

    pub fn parse_expression(&mut self, follow: TokenSet) -> ExprId {
        self.run_recursive_rule(RecursiveRule::Expression, follow, |parser| {
            let condition = parser.parse_logical(Or, TokenSet::END_OF_RULE.with_kinds(&[Question]));
            let Some(question) = parser.stream.consume_if(Question) else { return Ok(condition) };
            let truthy = parser.parse_logical(Or, TokenSet::from_kinds(&[Colon]));
            parser.stream.expect_token(Colon, EXPRESSION_FIRST)?;
            let falsy = parser.parse_expression(TokenSet::END_OF_RULE);
            Ok(parser.add_depth_limited_operator(question, "_?_:_", vec![condition, truthy, falsy]))
        })
    }

    /// Parses a chain of `||` or `&&`, as selected by `operator`.
    fn parse_logical(&mut self, operator: TokenKind, follow: TokenSet) -> ExprId {
        let term_follow = TokenSet::END_OF_RULE.with_kinds(&[operator]);
        let parse_term = |parser: &mut Self| {
            if operator == Or {
                parser.parse_logical(And, term_follow)
            } else {
                parser.parse_relation(term_follow, true)
            }
        };
        self.run_rule(follow, |parser| {
            let first = parse_term(parser);
            let mut rest = Vec::new();
            while let Some(token) = parser.stream.consume_if(operator) {
                rest.push((token, parse_term(parser)));
            }
            Ok(parser.build_balanced_tree(first, &rest))
        })
    }

    fn build_balanced_tree(&mut self, first: ExprId, rest: &[(Token, ExprId)]) -> ExprId {
        let (before, [(token, middle), after @ ..]) = rest.split_at(rest.len() / 2) else { return first };
        let args = vec![self.build_balanced_tree(first, before), self.build_balanced_tree(*middle, after)];
        self.add_operator(*token, get_binary_operator_name(token.kind), args)
    }

    fn parse_relation(&mut self, follow: TokenSet, allow_chain: bool) -> ExprId {
        self.run_recursive_rule(RecursiveRule::Relation, follow, |parser| {
            let mut left = parser.parse_arithmetic(RELATION_FOLLOW, 1);
            while allow_chain && RELATION_FOLLOW.contains(parser.stream.peek_kind(0)) {
                let token = parser.stream.consume();
                let right = parser.parse_relation(RELATION_FOLLOW, false);
                left =
                    parser.add_depth_limited_operator(token, get_binary_operator_name(token.kind), vec![left, right]);
            }
            Ok(left)
        })
    }

    fn parse_arithmetic(&mut self, follow: TokenSet, min_precedence: u8) -> ExprId {
        self.run_recursive_rule(RecursiveRule::Arithmetic, follow, |parser| {
            let mut left = parser.run_rule(ARITHMETIC_FOLLOW, Self::parse_unary);
            loop {
                let precedence = match parser.stream.peek_kind(0) {
                    Star | Slash | Percent => 2,
                    Plus | Minus => 1,
                    _ => 0,
                };
                if precedence < min_precedence {
                    return Ok(left);
                }
                let token = parser.stream.consume();
                let right = parser.parse_arithmetic(ARITHMETIC_FOLLOW, precedence + 1);
                left =
                    parser.add_depth_limited_operator(token, get_binary_operator_name(token.kind), vec![left, right]);
            }
        })
    }

    fn parse_unary(&mut self) -> RuleResult {
        self.stream.sync(EXPRESSION_FIRST)?;
        let first = self.stream.peek_token(0);
        let (function, operand_first) = match (first.kind, self.stream.peek_kind(1)) {
            (Not, _) => ("!_", EXPRESSION_FIRST),
            (Minus, next) if !PRIMARY_FIRST.contains(next) => return Err(self.stream.report_no_viable_alternative(1)),
            (Minus, next) if !matches!(next, Int | Double) => ("-_", PRIMARY_FIRST),
            (kind, _) if PRIMARY_FIRST.contains(kind) => {
                return Ok(self.run_rule(TokenSet::END_OF_RULE, Self::parse_member));
            }
            _ => return Err(self.stream.report_no_viable_alternative(0)),
        };
        let mut is_odd_count = false;
        while self.stream.consume_if(first.kind).is_some() {
            is_odd_count = !is_odd_count;
            self.stream.sync_loop(operand_first);
        }
        let member = self.run_rule(TokenSet::END_OF_RULE, Self::parse_member);
        Ok(if is_odd_count { self.add_operator(first, function, vec![member]) } else { member })
    }

    fn parse_member(&mut self) -> RuleResult {
        let mut operand = self.run_rule(MEMBER_FOLLOW, Self::parse_primary);
        loop {
            operand = match [0, 1, 2].map(|lookahead| self.stream.peek_kind(lookahead)) {
                [Dot, Ident, OpenParen] => {
                    let (_, name) = (self.stream.consume(), self.stream.consume());
                    self.parse_call(self.stream.get_text(name).into(), Some(operand), MEMBER_FOLLOW)?
                }
                [Dot, Ident | QuotedIdent | Question, _] => self.parse_select(operand)?,
                [Dot, ..] => {
                    self.stream.report_no_viable_alternative(1);
                    self.stream.recover();
                    return Ok(operand);
                }
                [OpenBracket, ..] => self.parse_index(operand)?,
                _ => return Ok(operand),
            };
            self.increment_depth(operand);
        }
    }

    fn parse_select(&mut self, operand: ExprId) -> RuleResult {
        let dot = self.stream.consume();
        let is_optional = self.stream.consume_if(Question).is_some();
        let field = self.parse_field_name(MEMBER_FOLLOW)?;
        let expr = if is_optional { Expr::OptionalSelect { operand, field } } else { Expr::Select { operand, field } };
        Ok(self.ast.add_node(Some(dot.start), expr))
    }

    pub fn parse_field_name(&mut self, follow: TokenSet) -> Result<Str, ParseAborted> {
        if self.stream.peek_kind(0) == Ident || !self.env.has_capability(Capability::CelBacktickToken) {
            return self.stream.expect_token(Ident, follow).map(|name| self.stream.get_text(name).into());
        }
        let name = self.try_rule(follow, |parser| {
            parser.stream.sync(TokenSet::from_kinds(&[Ident, QuotedIdent]))?;
            let stream = &mut parser.stream;
            if matches!(stream.peek_kind(0), Ident | QuotedIdent) { Ok(stream.consume()) } else { Err(ParseAborted) }
        });
        if let Some(token @ Token { kind: QuotedIdent, start, .. }) = name {
            if self.env.has_capability(Capability::CelBacktickFields) {
                return Ok(self.stream.get_text(token).trim_matches('`').into());
            }
            self.semantic_issues.report_error(Some(start), "unsupported syntax: '`'");
        }
        Ok(name.map(|name| self.stream.get_text(name).into()).unwrap_or_default())
    }

    fn parse_index(&mut self, operand: ExprId) -> RuleResult {
        let bracket = self.stream.consume();
        self.stream.sync(EXPRESSION_FIRST.with_kinds(&[Question]))?;
        let function = if self.stream.consume_if(Question).is_some() { "_[?_]" } else { "_[_]" };
        let index = self.parse_expression(TokenSet::from_kinds(&[CloseBracket]));
        self.stream.expect_token(CloseBracket, MEMBER_FOLLOW)?;
        Ok(self.add_operator(bracket, function, vec![operand, index]))
    }

    /// Parses a call or macro, starting at its opening parenthesis.
    pub fn parse_call(&mut self, function: Str, target: Option<ExprId>, follow: TokenSet) -> RuleResult {
        let offset = self.stream.consume().start;
        let mut args = Vec::from_iter(target);
        self.stream.sync(EXPRESSION_FIRST.with_kinds(&[CloseParen]))?;
        if EXPRESSION_FIRST.contains(self.stream.peek_kind(0)) {
            args.push(self.parse_expression(TokenSet::from_kinds(&[Comma, CloseParen])));
            while self.stream.consume_if(Comma).is_some() {
                args.push(self.parse_expression(TokenSet::from_kinds(&[Comma, CloseParen])));
            }
        }
        self.stream.expect_token(CloseParen, follow)?;
        let nesting_depth = args.iter().map(|&arg| self.ast[arg].nesting_depth).max().unwrap_or(0);
        let is_method = target.is_some();
        let mut expander = MacroExpander { ast: &mut self.ast, offset, env: self.env };
        let expansion =
            if self.is_depth_exceeded { Ok(None) } else { expander.expand_macro(&function, is_method, &args) };
        let expr = match expansion {
            Ok(expansion) => expansion.unwrap_or(Expr::Call { function, is_method, args }),
            Err((invalid_id, message)) => {
                self.semantic_issues.report_error(self.ast[invalid_id].offset, message);
                Expr::Invalid
            }
        };
        let id = self.ast.add_node(Some(offset), expr);
        self.ast[id].nesting_depth = nesting_depth;
        Ok(id)
    }

    fn add_operator(&mut self, token: Token, function: &str, args: Vec<ExprId>) -> ExprId {
        self.ast.add_node(Some(token.start), Expr::Call { function: function.into(), is_method: false, args })
    }

    fn add_depth_limited_operator(&mut self, token: Token, function: &str, args: Vec<ExprId>) -> ExprId {
        let id = self.add_operator(token, function, args);
        self.increment_depth(id);
        id
    }

    fn increment_depth(&mut self, id: ExprId) {
        self.ast[id].nesting_depth += 1;
        self.is_depth_exceeded |= self.ast[id].nesting_depth > MAX_DEPTH;
    }
}

fn get_binary_operator_name(kind: TokenKind) -> &'static str {
    match kind {
        Or => "_||_",
        And => "_&&_",
        Equals => "_==_",
        NotEquals => "_!=_",
        Less => "_<_",
        LessEquals => "_<=_",
        Greater => "_>_",
        GreaterEquals => "_>=_",
        Plus => "_+_",
        Minus => "_-_",
        Star => "_*_",
        Slash => "_/_",
        Percent => "_%_",
        _ => "@in",
    }
}
