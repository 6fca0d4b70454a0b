//! Conversions, casts and constructors.

use super::Checker;
use crate::{
    cg::{
        ir::{Expr, Op, Storage},
        report::{Outcome, Span},
        types::{Class, Numeric, Type},
    },
    shader::Scalar,
};

/// The least cost of a conversion that changes a value's shape.
pub const RESHAPING: u32 = 1 << 8;

/// How far an implicit conversion is from an exact match, if there is one: another kind, then spreading, then cutting.
pub fn cost(from: &Type, to: &Type) -> Option<u32> {
    match (from, to) {
        (Type::Void, _) | (_, Type::Void) => None,
        _ if from == to => Some(0),
        (Type::Numeric(from), Type::Numeric(to)) => {
            let kind = match (from.scalar, to.scalar) {
                (from, to) if from == to => 0,
                (Scalar::Int | Scalar::Bool, Scalar::Uint) | (Scalar::Uint | Scalar::Bool, Scalar::Int) => 1,
                (_, Scalar::Float) => 2,
                (_, Scalar::Bool) => 4,
                _ => 3,
            };
            let shape = match from.components().checked_sub(to.components()) {
                _ if from.of(to.scalar) == *to => 0,
                _ if from.is_scalar() => RESHAPING * to.components(),
                Some(0) if from.is_matrix() != to.is_matrix() => RESHAPING,
                Some(lost)
                    if to.is_scalar()
                        || from.is_matrix() == to.is_matrix() && from.rows >= to.rows && from.columns >= to.columns =>
                {
                    RESHAPING * RESHAPING * lost
                }
                _ => return None,
            };
            Some(kind + shape)
        }
        (Type::Object(from), Type::Object(to)) => match (from.class, to.class) {
            (Class::Sampler(_), Class::SamplerState) | (Class::SamplerState, Class::Sampler(_)) => Some(1),
            (class, other) if class != other => None,
            _ if from.element == to.element => Some(0),
            (class, _) => class.texture_kind().map(|_| 1),
        },
        _ => (from.components() == to.components()).then_some(RESHAPING.pow(3)),
    }
}

/// A scalar or vector as another kind of the same width.
pub fn to_kind(value: Expr, scalar: Scalar) -> Expr {
    match (value.value(), value.ty.numeric()) {
        (Some(literal), _) => Expr::literal(literal.to(scalar)),
        (_, Some(from)) if from.scalar != scalar => Expr::new(from.of(scalar), Op::Convert, [value]),
        _ => value,
    }
}

/// Some components of a scalar or vector.
pub fn swizzle(mut base: Expr, picked: &[u8]) -> Expr {
    let Some(from) = base.ty.numeric() else { return base };
    let to = Numeric::vector(from.scalar, picked.len() as u8);
    if picked.iter().copied().eq(0..from.columns) {
        return base;
    }
    let mut components = [0; 4];
    components[..picked.len()].copy_from_slice(picked);
    match base.op {
        _ if from.is_scalar() => Expr::new(to, Op::Convert, [base]),
        Op::Swizzle(inner) => {
            Expr::new(to, Op::Swizzle(components.map(|index| inner[usize::from(index)])), base.operands)
        }
        Op::Construct if to.is_scalar() && base.operands.len() == usize::from(from.columns) => {
            base.operands.swap_remove(picked[0].into())
        }
        _ => Expr::new(to, Op::Swizzle(components), [base]),
    }
}

/// Components `start..start + count` of a vector.
pub fn slice(base: Expr, start: u8, count: u8) -> Expr {
    swizzle(base, &[0, 1, 2, 3][usize::from(start)..usize::from(start + count)])
}

impl Checker<'_> {
    /// The constant that `value` names, or else itself.
    pub(super) fn unfolded<'e>(&'e self, value: &'e Expr) -> &'e Expr {
        match value.op {
            Op::Global(global) if let Storage::Constant(constant) = &self.module.globals[global].storage => constant,
            _ => value,
        }
    }

    /// A member, element, row or component.
    pub(super) fn part(&self, base: Expr, index: usize) -> Expr {
        let constant = self.unfolded(&base);
        let (ty, op) = match (&base.ty, base.ty.indexed()) {
            (Type::Struct(declared), _) => (declared.fields[index].ty.clone(), Op::Member(index)),
            (_, Some((_, count)))
                if constant.op == Op::Construct
                    && constant.operands.len() == count as usize
                    && constant.operands[index].value().is_some() =>
            {
                return constant.operands[index].clone();
            }
            (Type::Numeric(vector), _) if !vector.is_matrix() => return slice(base, index as u8, 1),
            (_, Some((part, _))) => (part, Op::Index),
            (_, None) => return base,
        };
        let position = (op == Op::Index).then(|| Expr::int(index as i32));
        Expr::new(ty, op, [base].into_iter().chain(position).collect::<Vec<_>>())
    }

    /// The implicit conversion of assignments, arguments and results.
    pub(super) fn convert(&mut self, value: Expr, to: &Type, span: Span) -> Outcome<Expr> {
        if cost(&value.ty, to).is_some() {
            return self.cast(value, to, span);
        }
        let fault = span.error(format!("cannot convert `{}` to `{to}`", value.ty));
        Err(match (value.ty.numeric(), to.numeric()) {
            (Some(from), Some(to)) if !from.is_matrix() && !to.is_matrix() => {
                let rest = ["0, 1", "1"][usize::from(to.columns - from.columns == 1)];
                fault.with_help(format!("a vector never widens: give the rest, as in `{to}(value, {rest})`"))
            }
            (Some(from), None) if from.is_scalar() && to.is_data() => fault.with_help(format!("cast it: `({to})0`")),
            _ => fault,
        })
    }

    pub(super) fn cast(&mut self, value: Expr, to: &Type, span: Span) -> Outcome<Expr> {
        let is_implicit = cost(&value.ty, to).is_some();
        let (given, wanted) = (value.ty.components(), to.components());
        match (value.ty.numeric(), to.numeric()) {
            _ if is_implicit && (value.ty == *to || !to.is_data()) => Ok(value),
            _ if wanted == 0 || given != 1 && given < wanted => {
                Err(span.error(format!("cannot cast `{}` to `{to}`", value.ty)))
            }
            (Some(from), Some(to)) if is_implicit && (from.is_scalar() || from.is_matrix() == to.is_matrix()) => {
                Ok(self.reshape(value, from, to))
            }
            (_, None) if value.value().is_some_and(|literal| literal.number() == 0.0) => {
                Ok(Expr::leaf(to.clone(), Op::Zero))
            }
            _ => {
                self.spend(given.max(wanted), span)?;
                let (mut scalars, value) = (Vec::new(), self.share(value));
                self.flatten(value, &mut scalars);
                Ok(assemble(to, &mut scalars.into_iter().cycle()))
            }
        }
    }

    /// Spreads a scalar, or keeps the upper left part of a vector or matrix.
    fn reshape(&mut self, value: Expr, from: Numeric, to: Numeric) -> Expr {
        if !to.is_matrix() {
            let value = to_kind(slice(value, 0, from.columns.min(to.columns)), to.scalar);
            return if from.is_scalar() && !to.is_scalar() { Expr::new(to, Op::Convert, [value]) } else { value };
        }
        if from.is_matrix() && from.scalar == Scalar::Float && to.scalar == Scalar::Float {
            return Expr::new(to, Op::Convert, [value]);
        }
        let value = self.share(value);
        let rows = (0..to.rows).map(|row| {
            let row = if from.is_scalar() { value.clone() } else { self.part(value.clone(), row.into()) };
            self.reshape(row, from.row(), to.row())
        });
        Expr::new(to, Op::Construct, rows.collect::<Vec<_>>())
    }

    fn flatten(&mut self, value: Expr, scalars: &mut Vec<Expr>) {
        if value.ty.numeric().is_some_and(Numeric::is_scalar) {
            scalars.push(value);
        } else if value.op == Op::Construct {
            value.operands.into_iter().for_each(|operand| self.flatten(operand, scalars));
        } else {
            let value = self.share(value);
            for index in 0..value.ty.parts().len() {
                self.flatten(self.part(value.clone(), index), scalars);
            }
        }
    }

    /// A constructor or a list in braces, which needs exactly enough numbers in any mix.
    pub(super) fn build(&mut self, ty: &Type, items: Vec<Expr>, span: Span) -> Outcome<Expr> {
        if let Some(other) = items.iter().map(|item| &item.ty).chain([ty]).find(|ty| !ty.is_data()) {
            return Err(span.error(format!("`{other}` is not made of numbers")));
        }
        let (given, wanted) = (items.iter().map(|item| u64::from(item.ty.components())).sum::<u64>(), ty.components());
        if given != u64::from(wanted) {
            let fault = span.error(format!("`{ty}` needs {wanted} numbers, but is given {given}"));
            return Err(if given == 1 {
                fault.with_help(format!("to repeat one number, cast it: `({ty})value`"))
            } else {
                fault
            });
        }
        self.spend(wanted, span)?;
        let parts = ty.parts();
        let is_vector = |ty: &Type| ty.numeric().is_some_and(|numeric| !numeric.is_matrix());
        let fits = |item: &Expr, part: &Type| cost(&item.ty, part).is_some_and(|cost| cost < RESHAPING);
        let operands = match ty.numeric() {
            _ if items.len() == 1 && fits(&items[0], ty) => {
                return self.cast(items.into_iter().next().unwrap_or_else(Expr::void), ty, span);
            }
            Some(vector) if is_vector(ty) && items.iter().all(|item| is_vector(&item.ty)) => {
                items.into_iter().map(|item| to_kind(item, vector.scalar)).collect::<Vec<_>>()
            }
            _ if parts.len() == items.len() && items.iter().zip(&parts).all(|(item, part)| fits(item, part)) => items
                .into_iter()
                .zip(&parts)
                .map(|(item, part)| self.cast(item, part, span))
                .collect::<Outcome<Vec<_>>>()?,
            _ => {
                let mut scalars = Vec::new();
                items.into_iter().for_each(|item| self.flatten(item, &mut scalars));
                return Ok(assemble(ty, &mut scalars.into_iter()));
            }
        };
        Ok(Expr::new(ty.clone(), Op::Construct, operands))
    }
}

/// A value of `ty` from the next of `scalars`, which has enough.
fn assemble(ty: &Type, scalars: &mut dyn Iterator<Item = Expr>) -> Expr {
    match ty.numeric().filter(|numeric| numeric.is_scalar()) {
        Some(numeric) => to_kind(scalars.next().unwrap_or_else(|| Expr::int(0)), numeric.scalar),
        None => Expr::new(
            ty.clone(),
            Op::Construct,
            ty.parts().iter().map(|part| assemble(part, scalars)).collect::<Vec<_>>(),
        ),
    }
}
