//! Structured and raw buffers, which are read a word at a time.

use std::rc::Rc;

use super::{Checker, convert::to_kind, texture::misfit};
use crate::{
    cg::{
        ast::{BinaryOp, Modifiers, Name},
        constant::Value,
        ir::{Expr, Op},
        report::{Outcome, Span},
        types::{Class, Numeric, Type},
    },
    shader::Scalar,
};

fn scaled(op: BinaryOp, value: Expr, by: u32) -> Expr {
    Expr::new(Numeric::UINT, Op::Binary(op), [value, Expr::literal(Value::Uint(by))])
}

/// Reads values that are packed with no gaps, as Direct3D packs them.
struct Reader {
    buffer: Rc<str>,
    start: Expr,
}

impl Reader {
    /// The value at `offset` words from the start. Matrices are stored by column unless `is_row_major`.
    fn value(&self, ty: &Type, offset: u32, is_row_major: bool) -> Expr {
        let parts = match ty {
            Type::Numeric(scalar) if scalar.is_scalar() => return self.scalar(scalar.scalar, offset),
            Type::Numeric(matrix) if matrix.is_matrix() && !is_row_major => {
                let element =
                    |row: u8, column: u8| self.scalar(matrix.scalar, offset + u32::from(column * matrix.rows + row));
                let row = |row| (0..matrix.columns).map(|column| element(row, column)).collect::<Vec<_>>();
                (0..matrix.rows).map(|index| Expr::new(matrix.row(), Op::Construct, row(index))).collect()
            }
            _ => {
                let is_row_major = |index: usize| match ty {
                    Type::Struct(declared) => declared.fields[index].modifiers.contains(Modifiers::ROW_MAJOR),
                    _ => is_row_major,
                };
                let mut end = offset;
                let part = |(index, part): (usize, &Type)| {
                    end += part.components();
                    self.value(part, end - part.components(), is_row_major(index))
                };
                ty.parts().iter().enumerate().map(part).collect::<Vec<_>>()
            }
        };
        Expr::new(ty.clone(), Op::Construct, parts)
    }

    fn scalar(&self, scalar: Scalar, offset: u32) -> Expr {
        let place = scaled(BinaryOp::Add, self.start.clone(), offset);
        let word = Expr::new(Numeric::UINT, Op::BufferWord(self.buffer.clone()), [place]);
        if scalar == Scalar::Float {
            Expr::new(Numeric::FLOAT, Op::Intrinsic("asfloat"), [word])
        } else {
            to_kind(word, scalar)
        }
    }
}

impl Checker<'_> {
    /// `buffer[index]`.
    pub(super) fn buffer_element(&mut self, object: &Expr, index: Expr, span: Span) -> Outcome<Expr> {
        match (&object.op, &object.ty) {
            (Op::Object(name), Type::Object(buffer)) if buffer.class == Class::StructuredBuffer => {
                let index = self.convert(index, &Numeric::UINT.into(), span)?;
                let start = self.snapshot(scaled(BinaryOp::Multiply, index, buffer.element.components()));
                self.spend(buffer.element.components(), span)?;
                Ok(Reader { buffer: name.clone(), start }.value(&buffer.element, 0, false))
            }
            _ => Err(span.error(format!("`{}` cannot be indexed", object.ty))),
        }
    }

    pub(super) fn buffer_method(&mut self, object: &Expr, name: Name, arguments: Vec<Expr>) -> Outcome<Expr> {
        let (Op::Object(buffer), Type::Object(ty)) = (&object.op, &object.ty) else {
            return Err(misfit(name, &arguments));
        };
        let (span, is_raw) = (name.span, ty.class == Class::ByteBuffer);
        let words = Expr::leaf(Numeric::UINT, Op::BufferLength(buffer.clone()));
        match (name.text, &arguments[..]) {
            ("Load", [index]) if !is_raw => return self.buffer_element(object, index.clone(), span),
            ("Load" | "Load2" | "Load3" | "Load4", [address]) if is_raw => {
                let address = self.convert(address.clone(), &Numeric::UINT.into(), span)?;
                let start = self.snapshot(scaled(BinaryOp::Divide, address, 4));
                let ty = Numeric::vector(Scalar::Uint, name.text["Load".len()..].parse().unwrap_or(1));
                return Ok(Reader { buffer: buffer.clone(), start }.value(&ty.into(), 0, false));
            }
            ("GetDimensions", [bytes]) if is_raw => self.assign(bytes, scaled(BinaryOp::Multiply, words, 4), span)?,
            ("GetDimensions", [count, stride @ ..]) if !is_raw && stride.len() <= 1 => {
                let size = ty.element.components();
                self.assign(count, scaled(BinaryOp::Divide, words, size), span)?;
                stride.iter().try_for_each(|stride| self.assign(stride, Expr::int(4 * size as i32), span))?;
            }
            _ => return Err(misfit(name, &arguments)),
        }
        Ok(Expr::void())
    }
}
