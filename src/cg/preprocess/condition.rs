//! The expressions of `#if` and `#elif`.

use super::Preprocessor;
use crate::cg::{
    ast::{BinaryOp, Expr, ExprKind, UnaryOp},
    lex::Token,
    limits, parse,
    report::{Outcome, Span},
};

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn condition(&mut self, line: &[Token<'a>], span: Span) -> Outcome<bool> {
        self.in_condition = true;
        let tokens = self.expand_list(line, span);
        self.in_condition = false;
        let condition = parse::condition(self.arena, self.arena.alloc_slice_copy(&tokens?), span)?;
        Ok(evaluate(&condition, 0)? != 0)
    }
}

fn evaluate(expr: &Expr, depth: usize) -> Outcome<i64> {
    if depth > limits::CHECK_DEPTH {
        return Err(expr.span.error(format!("the condition is deeper than the limit of {}", limits::CHECK_DEPTH)));
    }
    let value = |operand| evaluate(operand, depth + 1);
    Ok(match expr.kind {
        ExprKind::Literal(literal) => literal.number() as i64,
        ExprKind::Name(_) => 0,
        ExprKind::Unary(UnaryOp::Plus, operand) => value(operand)?,
        ExprKind::Unary(UnaryOp::Negate, operand) => value(operand)?.wrapping_neg(),
        ExprKind::Unary(UnaryOp::Not, operand) => (value(operand)? == 0).into(),
        ExprKind::Unary(UnaryOp::Complement, operand) => !value(operand)?,
        ExprKind::Select([condition, yes, no]) => value(if value(condition)? != 0 { yes } else { no })?,
        ExprKind::Binary(BinaryOp::And, [left, right]) => (value(left)? != 0 && value(right)? != 0).into(),
        ExprKind::Binary(BinaryOp::Or, [left, right]) => (value(left)? != 0 || value(right)? != 0).into(),
        ExprKind::Binary(op, [left, right]) => {
            op.on_integers(value(left)?, value(right)?).ok_or_else(|| expr.span.error("division by zero"))?
        }
        ExprKind::Call(name, _) => return Err(name.span.error(format!("the macro `{}` is not defined", name.text))),
        _ => return Err(expr.span.error("`#if` takes only whole numbers, macros and operators")),
    })
}
