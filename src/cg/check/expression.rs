//! Expressions. Their side effects become statements, in the order written.

use super::{Binding, Checker, intrinsic};
use crate::cg::{
    ast::{self, BinaryOp, ExprKind, Name},
    ir::{Expr, Op, Stmt},
    report::{Outcome, Span},
    types::{Class, Numeric, Type},
};

impl<'a> Checker<'a> {
    pub(super) fn expr(&mut self, expr: &ast::Expr<'a>) -> Outcome<Expr> {
        self.deeper(expr.span, |this| this.value(expr))
    }

    pub(super) fn expr_as(&mut self, expr: &ast::Expr<'a>, ty: &Type) -> Outcome<Expr> {
        let value = self.expr(expr)?;
        self.convert(value, ty, expr.span)
    }

    /// Checks an expression whose value is not used.
    pub(super) fn effects(&mut self, expr: &ast::Expr<'a>) -> Outcome<()> {
        match *expr.kind {
            ExprKind::Comma(all) => all.iter().try_for_each(|each| self.effects(each)),
            ExprKind::PostStep(op, target) => {
                let target = self.expr(&target)?;
                self.update(&target, op, Expr::int(1), expr.span)
            }
            _ => self.expr(expr).map(drop),
        }
    }

    /// Values that a later one's side effects would change are kept in temporaries.
    pub(super) fn operands(&mut self, exprs: &[ast::Expr<'a>]) -> Outcome<Vec<Expr>> {
        self.in_order(exprs, |_| false)
    }

    /// As [`Self::operands`], but variables stay as they are, since the callee may write to them.
    fn arguments(&mut self, exprs: &[ast::Expr<'a>]) -> Outcome<Vec<Expr>> {
        self.in_order(exprs, |value| matches!(value.root().op, Op::Local(_) | Op::Global(_)))
    }

    fn in_order(&mut self, exprs: &[ast::Expr<'a>], stays: fn(&Expr) -> bool) -> Outcome<Vec<Expr>> {
        let (mut values, mut marks) = (Vec::with_capacity(exprs.len()), smallvec::SmallVec::<[_; 4]>::new());
        for expr in exprs {
            values.push(self.expr(expr)?);
            marks.push((self.frame.effects, self.frame.block.len()));
        }
        for (value, (effects, position)) in values.iter_mut().zip(marks).rev() {
            if effects < self.frame.effects && value.ty.is_data() && !value.is_constant() && !stays(value) {
                let temporary = self.local("", value.ty.clone());
                self.frame.block.insert(position, Stmt::Assign(temporary.clone(), std::mem::replace(value, temporary)));
            }
        }
        Ok(values)
    }

    fn value(&mut self, &ast::Expr { kind, span }: &ast::Expr<'a>) -> Outcome<Expr> {
        match kind {
            ExprKind::Literal(value) => Ok(Expr::literal(*value)),
            ExprKind::Text(_) | ExprKind::List(_) => Err(span.error("expected a value")),
            ExprKind::Name(text) => self.variable(Name { text, span }),
            ExprKind::Unary(op, operand) => self.expr(operand).and_then(|operand| self.unary(*op, operand, span)),
            ExprKind::Binary(op, both) => self.operands(both).and_then(|both| self.binary(*op, both, span)),
            ExprKind::Select(all) => self.operands(all).and_then(|all| self.select(all, span)),
            ExprKind::Assign(op, [target, value]) => self.assignment(*op, target, value),
            ExprKind::PostStep(op, target) => self.post_step(*op, target),
            ExprKind::Comma(all) => self.comma(all, span),
            ExprKind::Cast(ty, dimensions, operand) => {
                let (ty, operand) = (self.sized(ty, dimensions)?, self.expr(operand)?);
                if ty == Type::Void { Ok(Expr::void()) } else { self.cast(operand, &ty, span) }
            }
            ExprKind::Construct(ty, items) => self.construct(ty, items, span),
            ExprKind::Call(name, arguments) => self.call(*name, arguments, span),
            ExprKind::StaticCall(owner, name, arguments) => {
                let (owner, arguments) = (self.named_type(owner)?, self.arguments(arguments)?);
                self.call_method(&owner, None, *name, arguments)
            }
            ExprKind::Method(object, name, arguments) => self.method(object, *name, arguments),
            ExprKind::Member(base, name) => self.expr(base).and_then(|base| self.member(base, *name)),
            ExprKind::Index([base, index]) => {
                let (base, index) = (self.expr(base)?, self.expr(index)?);
                self.index(base, index, span)
            }
        }
    }

    fn variable(&mut self, name: Name) -> Outcome<Expr> {
        match self.lookup(name, false)? {
            Some(Binding::Value(value)) => Ok(value),
            _ => Err(self.undeclared("name", name)),
        }
    }

    fn assignment(&mut self, op: Option<BinaryOp>, target: &ast::Expr<'a>, value: &ast::Expr<'a>) -> Outcome<Expr> {
        let span = target.span.to(value.span);
        let (target, value) = (self.expr(target)?, self.expr(value)?);
        match op {
            Some(op) => self.update(&target, op, value, span)?,
            None => self.assign(&target, value, span)?,
        }
        Ok(target)
    }

    fn update(&mut self, target: &Expr, op: BinaryOp, operand: Expr, span: Span) -> Outcome<()> {
        let value = self.binary(op, vec![target.clone(), operand], span)?;
        self.assign(target, value, span)
    }

    fn post_step(&mut self, op: BinaryOp, target: &ast::Expr<'a>) -> Outcome<Expr> {
        let place = self.expr(target)?;
        let before = self.snapshot(place.clone());
        self.update(&place, op, Expr::int(1), target.span).map(|()| before)
    }

    fn comma(&mut self, all: &[ast::Expr<'a>], span: Span) -> Outcome<Expr> {
        let (dropped, effects) = (&all[..all.len() - 1], self.frame.effects);
        dropped.iter().try_for_each(|each| self.effects(each))?;
        if effects == self.frame.effects {
            let help = format!("to make a vector, name its type: `float{}(..)`", all.len().min(4));
            self.warn(
                span.warning("only the last of these values is used: this is the comma operator").with_help(help),
            );
        }
        self.expr(&all[all.len() - 1])
    }

    fn construct(&mut self, ty: &ast::TypeName<'a>, items: &[ast::Expr<'a>], span: Span) -> Outcome<Expr> {
        // `texture` and `matrix` also make good names for functions.
        if !self.visible_items(ty.name.text).is_empty()
            && ty.element.is_none()
            && Numeric::parse(ty.name.text).is_none()
        {
            return self.call(ty.name, items, span);
        }
        let (ty, items) = (self.named_type(ty)?, self.operands(items)?);
        if matches!(ty.class(), Some(Class::Texture(_))) {
            return Err(span.error(format!("`{ty}` is not a function")).with_help("that is GLSL; in Cg write `tex2D`"));
        }
        self.build(&ty, items, span)
    }

    fn call(&mut self, name: Name<'a>, written: &[ast::Expr<'a>], span: Span) -> Outcome<Expr> {
        let mut arguments = self.arguments(written)?;
        if let Some(owner) = self.frame.owner.clone()
            && self.methods[&owner.id].0.iter().any(|method| method.head.name.text == name.text)
        {
            return self.call_method(&Type::Struct(owner), self.frame.this.clone(), name, arguments);
        }
        let (candidates, is_intrinsic) = (self.functions_named(name.text), intrinsic::takes(name.text, &arguments));
        match self.best_overload(&candidates, &arguments, is_intrinsic)? {
            Some(callee) => return self.call_function(callee, None, arguments, span),
            None if !candidates.is_empty() && !is_intrinsic => {
                return Err(self.no_overload(name, &candidates, &arguments));
            }
            None => {}
        }
        if let ("mul", [matrix, _]) = (name.text, written) {
            self.upgrade_product(matrix, &mut arguments)?;
        }
        if let Some(value) = self.intrinsic(name, &mut arguments, span)? {
            return Ok(value);
        }
        match self.lookup(name, true)? {
            Some(Binding::Type(ty)) => self.build(&ty, arguments, span),
            _ => Err(self.undeclared("function", name)),
        }
    }

    fn method(&mut self, object: &ast::Expr<'a>, name: Name<'a>, arguments: &[ast::Expr<'a>]) -> Outcome<Expr> {
        let (object, arguments) = (self.expr(object)?, self.arguments(arguments)?);
        let Type::Object(kind) = object.ty.clone() else {
            return self.call_method(&object.ty.clone(), Some(object), name, arguments);
        };
        let (op, operands) = match (kind.class, name.text, arguments.len()) {
            (Class::Stream(_), "Append", 1) => {
                let vertices = arguments.into_iter().map(|vertex| self.convert(vertex, &kind.element, name.span));
                (Op::EmitVertex, vertices.collect::<Outcome<_>>()?)
            }
            (Class::Stream(_), "RestartStrip", 0) => (Op::EndStrip, Vec::new()),
            (Class::StructuredBuffer | Class::ByteBuffer, ..) => return self.buffer_method(&object, name, arguments),
            _ => return self.texture_method(&object, name, arguments),
        };
        Ok(self.effect(op, operands))
    }

    /// Adds an operation that acts outside the function.
    pub(super) fn effect(&mut self, op: Op, operands: Vec<Expr>) -> Expr {
        self.frame.block.push(Stmt::Evaluate(Expr::new(Type::Void, op, operands)));
        self.frame.facts.has_effects = true;
        self.frame.effects += 1;
        Expr::void()
    }
}
