//! Statements.

use super::{Parser, declaration::modifier};
use crate::cg::{
    ast::{Case, Expr, Loop, Stmt},
    lex::Kind,
    report::Outcome,
};

impl<'a> Parser<'a, '_> {
    pub(super) fn statement(&mut self) -> Outcome<Stmt<'a>> {
        self.attributes()?;
        let keyword = self.advance();
        let statement = match keyword.text {
            ";" => return Ok(Stmt::Block(&[])),
            "{" => {
                let statements = self.statements()?;
                return self.expect("}").map(|()| Stmt::Block(statements));
            }
            "if" => {
                let (condition, yes) = (self.bracketed()?, self.inner()?);
                return Ok(Stmt::If(condition, yes, if self.eat("else") { Some(self.inner()?) } else { None }));
            }
            "for" | "while" | "do" => return self.repetition(keyword.text),
            "switch" => return self.switch(),
            "else" => return Err(keyword.span.error("this `else` has no `if` before it")),
            "return" => Stmt::Return(keyword.span, self.expression_before(";")?),
            "break" => Stmt::Break(keyword.span),
            "continue" => Stmt::Continue(keyword.span),
            "discard" => Stmt::Discard(keyword.span),
            _ => {
                self.at -= 1;
                return self.simple_statement();
            }
        };
        self.expect(";").map(|()| statement)
    }

    fn inner(&mut self) -> Outcome<&'a Stmt<'a>> {
        Ok(self.arena.alloc(self.nested(Self::statement)?))
    }

    fn statements(&mut self) -> Outcome<&'a [Stmt<'a>]> {
        let mut statements = Vec::new();
        while !matches!(self.peek().text, "}" | "case" | "default" | "") {
            statements.push(self.nested(Self::statement)?);
        }
        Ok(self.arena.alloc_slice_copy(&statements))
    }

    /// A declaration or an expression, with its `;`.
    fn simple_statement(&mut self) -> Outcome<Stmt<'a>> {
        let (first, second) = (self.peek(), self.ahead(1));
        let declares = match (first.kind, second.kind) {
            (Kind::Name, Kind::Name) => {
                !second.starts_line || self.is_type(first.text) || modifier(first.text).is_some()
            }
            (Kind::Name, _) => first.text == "struct" || second.text == "<" && self.is_type(first.text),
            _ => false,
        };
        if declares {
            let mut items = Vec::new();
            self.declaration(&mut items)?;
            return Ok(Stmt::Declare(self.arena.alloc_slice_copy(&items)));
        }
        let expression = self.expression()?;
        self.expect(";").map(|()| Stmt::Expr(expression))
    }

    fn bracketed(&mut self) -> Outcome<Expr<'a>> {
        self.expect("(")?;
        let expression = self.expression()?;
        self.expect(")").map(|()| expression)
    }

    fn expression_before(&mut self, end: &str) -> Outcome<Option<Expr<'a>>> {
        if self.peek().text == end { Ok(None) } else { self.expression().map(Some) }
    }

    fn repetition(&mut self, keyword: &str) -> Outcome<Stmt<'a>> {
        let mut repeated = Loop { start: None, condition: None, step: None, body: Stmt::Block(&[]), tests_first: true };
        if keyword == "for" {
            self.expect("(")?;
            repeated.start = if self.eat(";") { None } else { Some(self.simple_statement()?) };
            repeated.condition = self.expression_before(";")?;
            self.expect(";")?;
            repeated.step = self.expression_before(")")?;
            self.expect(")")?;
        } else if keyword == "while" {
            repeated.condition = Some(self.bracketed()?);
        }
        repeated.body = *self.inner()?;
        if keyword == "do" {
            self.expect("while")?;
            (repeated.condition, repeated.tests_first) = (Some(self.bracketed()?), false);
            self.expect(";")?;
        }
        Ok(Stmt::Loop(self.arena.alloc(repeated)))
    }

    fn switch(&mut self) -> Outcome<Stmt<'a>> {
        let selector = self.bracketed()?;
        self.expect("{")?;
        let mut cases = Vec::new();
        while !self.eat("}") {
            let span = self.peek().span;
            let label =
                if self.eat("default") { None } else { Some(self.expect("case").and_then(|()| self.assignment())?) };
            self.expect(":")?;
            cases.push(Case { span, label, body: self.statements()? });
        }
        Ok(Stmt::Switch(selector, self.arena.alloc_slice_copy(&cases)))
    }
}
