//! Statements.

use super::Checker;
use crate::cg::{
    ast,
    constant::Value,
    ir::{Block, Expr, Loop, Op, Stmt},
    report::{Outcome, Span},
    types::{Numeric, Type},
};

impl<'a> Checker<'a> {
    pub(super) fn statement(&mut self, statement: &ast::Stmt<'a>) -> Outcome<()> {
        self.deeper(Span::NOWHERE, |this| {
            let checked = match *statement {
                ast::Stmt::Declare(items) => return items.iter().try_for_each(|&item| this.declare(item, false)),
                ast::Stmt::Expr(expr) => return this.effects(&expr),
                ast::Stmt::Block(all) => {
                    return this.scoped(|this| all.iter().try_for_each(|each| this.statement(each)));
                }
                ast::Stmt::If(condition, yes, no) => return this.branch(&condition, yes, no),
                ast::Stmt::Discard(span) => {
                    this.discard_if(Expr::literal(Value::Bool(true)), span);
                    return Ok(());
                }
                ast::Stmt::Loop(repeated) => this.repetition(repeated)?,
                ast::Stmt::Switch(selector, cases) => this.switch(&selector, cases)?,
                ast::Stmt::Return(span, value) => this.leave(value.as_ref(), span)?,
                ast::Stmt::Break(_) if this.frame.can_break => Stmt::Break,
                ast::Stmt::Continue(_) if this.frame.can_continue => Stmt::Continue,
                ast::Stmt::Break(span) | ast::Stmt::Continue(span) => {
                    return Err(span.error("this is not inside a loop"));
                }
            };
            this.frame.block.push(checked);
            Ok(())
        })
    }

    pub(super) fn discard_if(&mut self, condition: Expr, span: Span) -> Expr {
        self.frame.facts.fragment_only.get_or_insert(span);
        self.effect(Op::DiscardIf, vec![condition])
    }

    fn block(&mut self, statement: Option<&ast::Stmt<'a>>) -> Outcome<Block> {
        Ok(self.captured(|this| this.scoped(|this| statement.map_or(Ok(()), |each| this.statement(each))))?.0)
    }

    fn condition(&mut self, condition: &ast::Expr<'a>) -> Outcome<Expr> {
        let value = self.expr(condition)?;
        if value.ty.numeric().is_some_and(|ty| !ty.is_scalar()) {
            let fault = condition.span.error(format!("a condition must be one value, but this is `{}`", value.ty));
            return Err(fault.with_help("wrap it in `any(..)` or `all(..)`"));
        }
        self.convert(value, &Numeric::BOOL.into(), condition.span)
    }

    fn branch(&mut self, condition: &ast::Expr<'a>, yes: &ast::Stmt<'a>, no: Option<&ast::Stmt<'a>>) -> Outcome<()> {
        let condition = self.condition(condition)?;
        let taken = match condition.value() {
            Some(known) => self.block(if known == Value::Bool(true) { Some(yes) } else { no })?,
            None => vec![Stmt::If(condition, self.block(Some(yes))?, self.block(no)?)],
        };
        self.frame.block.extend(taken);
        Ok(())
    }

    fn repetition(&mut self, repeated: &ast::Loop<'a>) -> Outcome<Stmt> {
        match &repeated.start {
            Some(ast::Stmt::Declare(items)) => items.iter().try_for_each(|&item| self.declare(item, true))?,
            Some(start) => self.statement(start)?,
            None => {}
        }
        let always = Ok(Expr::literal(Value::Bool(true)));
        let (prelude, condition) =
            self.captured(|this| repeated.condition.map_or(always, |test| this.condition(&test)))?;
        let (step, ()) = self.captured(|this| repeated.step.map_or(Ok(()), |step| this.effects(&step)))?;
        let outer = (self.frame.can_break, self.frame.can_continue);
        (self.frame.can_break, self.frame.can_continue) = (true, true);
        let body = self.block(Some(&repeated.body))?;
        (self.frame.can_break, self.frame.can_continue) = outer;
        Ok(Stmt::Loop(Box::new(Loop { prelude, condition, body, step, tests_first: repeated.tests_first, toll: None })))
    }

    fn switch(&mut self, selector: &ast::Expr<'a>, cases: &[ast::Case<'a>]) -> Outcome<Stmt> {
        let selector = self.expr_as(selector, &Numeric::INT.into())?;
        let outer = std::mem::replace(&mut self.frame.can_break, true);
        let mut labels = foldhash::HashSet::default();
        let mut case = |this: &mut Self, case: &ast::Case<'a>| {
            let label = match case.label.map(|label| this.expr_as(&label, &Numeric::INT.into())).transpose()? {
                Some(Expr { op: Op::Literal(Value::Int(label)), .. }) => Some(label),
                Some(_) => return Err(case.span.error("a case's label must be a constant")),
                None => None,
            };
            if !labels.insert(label) {
                return Err(case.span.error("the switch already has this case"));
            }
            Ok((label, this.captured(|this| case.body.iter().try_for_each(|each| this.statement(each)))?.0))
        };
        let cases = self.scoped(|this| cases.iter().map(|each| case(this, each)).collect())?;
        self.frame.can_break = outer;
        Ok(Stmt::Switch(selector, cases))
    }

    fn leave(&mut self, value: Option<&ast::Expr<'a>>, span: Span) -> Outcome<Stmt> {
        self.frame.has_returned = true;
        match (self.frame.result.clone().unwrap_or(Type::Void), value) {
            (Type::Void, Some(value)) if self.expr(value)?.ty != Type::Void => {
                Err(value.span.error("a `void` function cannot return a value"))
            }
            (Type::Void, _) => Ok(Stmt::Return(None)),
            (result, Some(value)) => Ok(Stmt::Return(Some(self.expr_as(value, &result)?))),
            (result, None) => Err(span.error(format!("the function must return a `{result}`"))),
        }
    }
}
