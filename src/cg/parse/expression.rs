//! Expressions.

use super::Parser;
use crate::cg::{
    ast::{BinaryOp, Expr, ExprKind, UnaryOp},
    constant::Value,
    lex::Kind,
    report::{Outcome, Span},
    types,
};

fn step(symbol: &str) -> BinaryOp {
    if symbol == "++" { BinaryOp::Add } else { BinaryOp::Subtract }
}

impl<'a> Parser<'a, '_> {
    /// A node from `start` to the last token read.
    pub(super) fn node(&self, start: Span, kind: ExprKind<'a>) -> Expr<'a> {
        Expr { kind: self.arena.alloc(kind), span: start.to(self.previous()) }
    }

    pub(super) fn expression(&mut self) -> Outcome<Expr<'a>> {
        let first = self.assignment()?;
        if self.peek().text != "," {
            return Ok(first);
        }
        let mut all = vec![first];
        while self.eat(",") {
            all.push(self.assignment()?);
        }
        Ok(self.node(first.span, ExprKind::Comma(self.arena.alloc_slice_copy(&all))))
    }

    pub(super) fn assignment(&mut self) -> Outcome<Expr<'a>> {
        self.nested(|parser| {
            let left = parser.binary(0)?;
            let kind = if parser.eat("?") {
                let yes = parser.expression()?;
                parser.expect(":")?;
                ExprKind::Select([left, yes, parser.assignment()?])
            } else if let Some(symbol) = parser.peek().text.strip_suffix('=') {
                parser.at += 1;
                ExprKind::Assign(BinaryOp::parse(symbol), [left, parser.assignment()?])
            } else {
                return Ok(left);
            };
            Ok(parser.node(left.span, kind))
        })
    }

    /// A size between angle brackets, where `>` is no operator.
    pub(super) fn template_size(&mut self) -> Outcome<Expr<'a>> {
        self.nested(|parser| parser.binary(BinaryOp::ShiftLeft.precedence()))
    }

    /// Takes the operators that bind tighter than `outer`.
    fn binary(&mut self, outer: u8) -> Outcome<Expr<'a>> {
        let mut left = self.unary()?;
        while let Some(op) = BinaryOp::parse(self.peek().text).filter(|op| op.precedence() > outer) {
            self.at += 1;
            let right = self.binary(op.precedence())?;
            left = self.node(left.span, ExprKind::Binary(op, [left, right]));
        }
        Ok(left)
    }

    fn unary(&mut self) -> Outcome<Expr<'a>> {
        let first = self.advance();
        let kind = match first.text {
            "+" => ExprKind::Unary(UnaryOp::Plus, self.nested(Self::unary)?),
            "-" => ExprKind::Unary(UnaryOp::Negate, self.nested(Self::unary)?),
            "!" => ExprKind::Unary(UnaryOp::Not, self.nested(Self::unary)?),
            "~" => ExprKind::Unary(UnaryOp::Complement, self.nested(Self::unary)?),
            "++" | "--" => {
                let one = self.node(first.span, ExprKind::Literal(Value::Int(1)));
                ExprKind::Assign(Some(step(first.text)), [self.nested(Self::unary)?, one])
            }
            "(" if self.starts_cast() => {
                self.modifiers();
                let (ty, dimensions) = (self.type_name()?, self.dimensions()?);
                self.expect(")")?;
                ExprKind::Cast(ty, dimensions, self.nested(Self::unary)?)
            }
            _ => {
                self.at -= 1;
                return self.postfix();
            }
        };
        Ok(self.node(first.span, kind))
    }

    /// After a `(`. A variable may share its name with a type, so an operand must follow.
    fn starts_cast(&self) -> bool {
        let word = self.peek().text;
        match self.ahead(1).text {
            _ if matches!(word, "const" | "unsigned" | "struct") => true,
            ")" => {
                let next = self.ahead(2);
                self.is_type(word)
                    && (next.kind != Kind::Symbol || matches!(next.text, "(" | "-" | "+" | "!" | "~" | "++" | "--"))
            }
            "[" | "<" => self.is_type(word),
            _ => false,
        }
    }

    fn arguments(&mut self) -> Outcome<&'a [Expr<'a>]> {
        self.expect("(")?;
        self.list(")", Self::assignment)
    }

    fn postfix(&mut self) -> Outcome<Expr<'a>> {
        let mut base = self.primary()?;
        loop {
            let kind = match self.advance().text {
                "." => {
                    let name = self.name()?;
                    match self.peek().text {
                        "(" => ExprKind::Method(base, name, self.arguments()?),
                        _ => ExprKind::Member(base, name),
                    }
                }
                "[" => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    ExprKind::Index([base, index])
                }
                symbol @ ("++" | "--") => ExprKind::PostStep(step(symbol), base),
                _ => {
                    self.at -= 1;
                    return Ok(base);
                }
            };
            base = self.node(base.span, kind);
        }
    }

    fn primary(&mut self) -> Outcome<Expr<'a>> {
        let token = *self.peek();
        let kind = match (token.kind, self.ahead(1).text) {
            (Kind::Number, _) => {
                let value = Value::parse(self.advance().text);
                ExprKind::Literal(value.ok_or_else(|| token.span.error(format!("`{}` is not a number", token.text)))?)
            }
            (Kind::Text, _) => ExprKind::Text(self.advance().text.trim_matches('"')),
            (Kind::Name, _) if matches!(token.text, "true" | "false") => {
                ExprKind::Literal(Value::Bool(self.advance().text == "true"))
            }
            (Kind::Name, "(" | "<") if types::is_built_in(token.text) => {
                ExprKind::Construct(self.type_name()?, self.arguments()?)
            }
            (Kind::Name, "::") => {
                let owner = self.type_name()?;
                self.at += 1;
                ExprKind::StaticCall(owner, self.name()?, self.arguments()?)
            }
            (Kind::Name, "(") => ExprKind::Call(self.name()?, self.arguments()?),
            (Kind::Name, _) => ExprKind::Name(self.advance().text),
            _ if self.eat("(") => {
                let inner = self.expression()?;
                self.expect(")")?;
                return Ok(Expr { span: token.span.to(self.previous()), ..inner });
            }
            _ => return Err(self.unexpected("a value")),
        };
        Ok(self.node(token.span, kind))
    }
}
