//! Tokens to syntax, by recursive descent.

mod declaration;
mod expression;
mod statement;

use bumpalo::Bump;
use foldhash::HashSet;

use super::{
    ast::{Expr, Item, Name, Stmt},
    lex::{Kind, Token},
    limits,
    report::{Fault, Outcome, Sources, Span},
    types,
};

/// The names of the structs and typedefs seen so far, which tell a cast from a bracket.
pub type TypeNames<'a> = HashSet<&'a str>;

/// A program's declarations. The bodies of the user's functions are checked for syntax, the library's only when reached.
pub fn program<'a>(
    arena: &'a Bump,
    tokens: &'a [Token<'a>],
    type_names: &mut TypeNames<'a>,
    sources: &Sources,
) -> Outcome<Vec<Item<'a>>> {
    let mut parser = Parser::new(arena, tokens, type_names, Span::NOWHERE);
    let mut items = Vec::new();
    while parser.peek().kind != Kind::End {
        let known = items.len();
        parser.global(&mut items)?;
        if let [Item::Function(function)] = items[known..]
            && let Some(tokens) = function.body.filter(|_| sources.is_users(function.head.name.span))
        {
            body(arena, tokens, parser.type_names)?;
        }
    }
    Ok(items)
}

pub fn body<'a>(arena: &'a Bump, tokens: &'a [Token<'a>], type_names: &mut TypeNames<'a>) -> Outcome<Stmt<'a>> {
    Parser::new(arena, tokens, type_names, Span::NOWHERE).statement()
}

/// The expression of an `#if`. Like FXC, it ignores what follows.
pub fn condition<'a>(arena: &'a Bump, tokens: &'a [Token<'a>], line: Span) -> Outcome<Expr<'a>> {
    Parser::new(arena, tokens, &mut TypeNames::default(), line).assignment()
}

struct Parser<'a, 't> {
    arena: &'a Bump,
    tokens: &'a [Token<'a>],
    at: usize,
    end: Token<'a>,
    type_names: &'t mut TypeNames<'a>,
    depth: usize,
}

impl<'a, 't> Parser<'a, 't> {
    fn new(arena: &'a Bump, tokens: &'a [Token<'a>], type_names: &'t mut TypeNames<'a>, whole: Span) -> Self {
        let end = Token::new(Kind::End, "", tokens.last().map_or(whole, |last| last.span));
        Self { arena, tokens, at: 0, end, type_names, depth: 0 }
    }

    fn ahead(&self, distance: usize) -> &Token<'a> {
        self.tokens.get(self.at + distance).unwrap_or(&self.end)
    }

    fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    fn previous(&self) -> Span {
        self.tokens.get(self.at.wrapping_sub(1)).unwrap_or(&self.end).span
    }

    fn advance(&mut self) -> Token<'a> {
        let token = *self.peek();
        self.at += 1;
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        let token = self.peek();
        let found = if token.kind == Kind::End { "the end".into() } else { format!("`{}`", token.text) };
        let fault = token.span.error(format!("expected {wanted}, but found {found}"));
        if token.text.is_ascii() { fault } else { fault.with_help("outside comments, Cg takes only ASCII characters") }
    }

    fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.eat(text) {
            return Ok(());
        }
        let mut fault = self.unexpected(&format!("`{text}`"));
        // What is missing belongs at the end of the line before.
        if self.peek().starts_line && self.peek().text.is_ascii() {
            fault.span = self.previous();
            fault = fault.with_help(format!("add `{text}` after this"));
        }
        Err(fault)
    }

    fn name(&mut self) -> Outcome<Name<'a>> {
        if self.peek().kind != Kind::Name {
            return Err(self.unexpected("a name"));
        }
        let Token { text, span, .. } = self.advance();
        Ok(Name { text, span })
    }

    fn is_type(&self, name: &str) -> bool {
        types::is_built_in(name) || self.type_names.contains(name)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.depth >= limits::NESTING {
            return Err(self.peek().span.error(format!("the code nests deeper than the limit of {}", limits::NESTING)));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Items between commas, up to and including `close`.
    fn list<T: Copy>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<&'a [T]> {
        let mut items = Vec::new();
        while self.peek().text != close {
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close)?;
        Ok(self.arena.alloc_slice_copy(&items))
    }

    /// The tokens from this opening bracket to its `close`, both included.
    fn balanced(&mut self, close: &str) -> Outcome<&'a [Token<'a>]> {
        let (start, open) = (self.at, *self.peek());
        let mut depth = 0;
        for (offset, token) in self.tokens[start..].iter().enumerate().filter(|(_, token)| token.kind == Kind::Symbol) {
            depth += i32::from(token.text == open.text) - i32::from(token.text == close);
            if depth == 0 {
                self.at += offset + 1;
                return Ok(&self.tokens[start..self.at]);
            }
        }
        Err(open.span.error(format!("this `{}` has no closing `{close}`", open.text)))
    }
}
