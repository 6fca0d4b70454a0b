//! Operators, which all work component by component.

use super::Checker;
use crate::{
    cg::{
        constant::{BinaryOp, UnaryOp},
        ir::{Expr, Op},
        report::{Outcome, Span},
        types::Numeric,
    },
    shader::Scalar,
};

pub fn numeric(value: &Expr, span: Span) -> Outcome<Numeric> {
    value.ty.numeric().ok_or_else(|| span.error(format!("expected numbers, but found `{}`", value.ty)))
}

/// The widest kind and the narrowest shape; scalars fit any shape.
pub fn common(values: &[Expr], span: Span) -> Outcome<Numeric> {
    values.iter().try_fold(Numeric::BOOL, |so_far, value| {
        let next = numeric(value, span)?;
        let kinds = [Scalar::Float, Scalar::Uint, Scalar::Int].into_iter();
        let scalar = { kinds }.find(|&kind| kind == so_far.scalar || kind == next.scalar).unwrap_or(Scalar::Bool);
        Ok(match so_far.is_matrix() == next.is_matrix() {
            _ if so_far.is_scalar() => next.of(scalar),
            _ if next.is_scalar() => so_far.of(scalar),
            true => Numeric { scalar, rows: so_far.rows.min(next.rows), columns: so_far.columns.min(next.columns) },
            false if so_far.components() == next.components() => so_far.of(scalar),
            false => {
                let fault = span.error(format!("`{so_far}` and `{next}` do not fit component by component"));
                return Err(fault.with_help("for the matrix product, write `mul(a, b)`"));
            }
        })
    })
}

/// In arithmetic a `bool` is an `int`.
pub fn arithmetic(ty: Numeric) -> Numeric {
    if ty.scalar == Scalar::Bool { ty.of(Scalar::Int) } else { ty }
}

pub fn whole(ty: Numeric, span: Span) -> Outcome<Numeric> {
    if ty.scalar == Scalar::Float {
        Err(span.error(format!("expected whole numbers, but found `{ty}`")))
    } else {
        Ok(arithmetic(ty))
    }
}

fn folded(ty: Numeric, op: Op, mut operands: Vec<Expr>) -> Expr {
    let literal = match (&op, operands[0].value(), operands.get(1).and_then(Expr::value)) {
        (Op::Unary(op), Some(value), _) => Some(op.fold(value)),
        (Op::Binary(op), Some(left), Some(right)) => op.fold(left, right),
        (Op::Intrinsic(name), Some(first), second) => super::intrinsic::fold(name, first, second),
        (Op::Select, Some(condition), _) => return operands.swap_remove(if condition.number() != 0.0 { 1 } else { 2 }),
        _ => None,
    };
    literal.map_or_else(|| Expr::new(ty, op, operands), Expr::literal)
}

impl Checker<'_> {
    pub(super) fn all_as(&mut self, values: Vec<Expr>, ty: Numeric, span: Span) -> Outcome<Vec<Expr>> {
        values.into_iter().map(|value| self.convert(value, &ty.into(), span)).collect()
    }

    /// Applies `op`, to matrices a row at a time.
    pub(super) fn componentwise(&mut self, result: Numeric, op: Op, operands: Vec<Expr>) -> Expr {
        if !result.is_matrix() {
            return folded(result, op, operands);
        }
        let operands: Vec<_> = operands.into_iter().map(|operand| self.share(operand)).collect();
        let row = |row: usize| {
            let operands = operands.iter().map(|operand| self.part(operand.clone(), row));
            Expr::new(result.row(), op.clone(), operands.collect::<Vec<_>>())
        };
        Expr::new(result, Op::Construct, (0..result.rows.into()).map(row).collect::<Vec<_>>())
    }

    pub(super) fn unary(&mut self, op: UnaryOp, operand: Expr, span: Span) -> Outcome<Expr> {
        let given = numeric(&operand, span)?;
        let ty = match op {
            UnaryOp::Plus => return Ok(operand),
            UnaryOp::Negate => arithmetic(given),
            UnaryOp::Not => given.of(Scalar::Bool),
            UnaryOp::Complement => whole(given, span)?,
        };
        let operands = self.all_as(vec![operand], ty, span)?;
        Ok(self.componentwise(ty, Op::Unary(op), operands))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, operands: Vec<Expr>, span: Span) -> Outcome<Expr> {
        let shared = common(&operands, span)?;
        let ty = match op {
            BinaryOp::And | BinaryOp::Or => shared.of(Scalar::Bool),
            BinaryOp::Equal | BinaryOp::NotEqual => shared,
            BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
                arithmetic(whole(shared, span)?.of(numeric(&operands[0], span)?.scalar))
            }
            _ if op.is_bitwise() => whole(shared, span)?,
            _ => arithmetic(shared),
        };
        let operands = self.all_as(operands, ty, span)?;
        Ok(self.componentwise(if op.is_comparison() { ty.of(Scalar::Bool) } else { ty }, Op::Binary(op), operands))
    }

    /// `condition ? yes : no`.
    pub(super) fn select(&mut self, mut operands: Vec<Expr>, span: Span) -> Outcome<Expr> {
        let (condition, yes, no) = (numeric(&operands[0], span)?, &operands[1].ty, &operands[2].ty);
        if yes.numeric().is_none() {
            let ty = yes.clone();
            if yes != no || !condition.is_scalar() {
                return Err(span.error(format!("a `{condition}` cannot choose between `{yes}` and `{no}`")));
            }
            return match operands[0].value() {
                Some(known) => Ok(operands.swap_remove(if known.number() != 0.0 { 1 } else { 2 })),
                None if ty.class().is_some() => Err(span.error(format!("a `{ty}` cannot be chosen at run time"))),
                None if !ty.is_data() => Ok(Expr::void()),
                None => {
                    operands[0] = super::convert::to_kind(operands[0].clone(), Scalar::Bool);
                    Ok(Expr::new(ty, Op::Select, operands))
                }
            };
        }
        let ty = common(&operands, span)?.of(common(&operands[1..], span)?.scalar);
        let mask = if condition.is_scalar() && !ty.is_matrix() { Numeric::BOOL } else { ty.of(Scalar::Bool) };
        let values = operands.split_off(1);
        let mut operands = self.all_as(operands, mask, span)?;
        operands.extend(self.all_as(values, ty, span)?);
        Ok(self.componentwise(ty, Op::Select, operands))
    }
}
