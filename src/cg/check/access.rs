//! Members, swizzles and indices, and assigning to them.

use super::{Checker, convert::swizzle};
use crate::cg::{
    ast::Name,
    ir::{Expr, Op, Stmt},
    report::{Outcome, Span},
    types::{Numeric, Type},
};

fn vector_components(name: &str) -> Option<Vec<u8>> {
    let within = |letters: &str| name.chars().map(|letter| Some(letters.find(letter)? as u8)).collect::<Option<_>>();
    within("xyzw").or_else(|| within("rgba"))
}

/// The rows and columns in `_m00_m12` or `_11_23`.
fn matrix_elements(name: &str) -> Option<Vec<(u8, u8)>> {
    let element = |part: &str| match *part.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => Some((row - b'0', column - b'0')),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] => Some((row - b'1', column - b'1')),
        _ => None,
    };
    name.strip_prefix('_')?.split('_').map(element).collect()
}

impl Checker<'_> {
    pub(super) fn member(&mut self, base: Expr, name: Name) -> Outcome<Expr> {
        let missing = |ty: &Type| name.span.error(format!("`{ty}` has no member `{}`", name.text));
        match base.ty.clone() {
            Type::Struct(declared) => match declared.fields.iter().position(|field| field.name == name.text) {
                Some(member) => Ok(self.part(base, member)),
                None => Err(missing(&base.ty).suggesting(name.text, declared.fields.iter().map(|field| &*field.name))),
            },
            Type::Array(_, length) if name.text == "Length" => Ok(Expr::int(length as i32)),
            Type::Numeric(ty) => self.components(base, ty, name.text).ok_or_else(|| missing(&ty.into())),
            ty => Err(missing(&ty)),
        }
    }

    fn components(&mut self, base: Expr, ty: Numeric, name: &str) -> Option<Expr> {
        let elements = matrix_elements(name).filter(|elements| elements.len() <= 4);
        if !ty.is_matrix() {
            // A matrix of one row or column is a vector here.
            let in_line =
                || elements?.iter().map(|&(row, column)| (row * column == 0).then_some(row + column)).collect();
            let picked = vector_components(name).or_else(in_line)?;
            return match picked[..] {
                _ if picked.len() > 4 || picked.iter().any(|&component| component >= ty.columns) => None,
                [only] => Some(self.part(base, only.into())),
                _ => Some(swizzle(base, &picked)),
            };
        }
        let elements = elements.filter(|all| all.iter().all(|&(row, column)| row < ty.rows && column < ty.columns))?;
        let first_row = elements[0].0;
        if elements.iter().all(|&(row, _)| row == first_row) {
            let columns: Vec<_> = elements.iter().map(|&(_, column)| column).collect();
            return Some(swizzle(self.part(base, first_row.into()), &columns));
        }
        let base = if self.is_variable(&base) { base } else { self.share(base) };
        let scalars = elements.iter().map(|&(row, column)| swizzle(self.part(base.clone(), row.into()), &[column]));
        Some(Expr::new(Numeric::vector(ty.scalar, elements.len() as u8), Op::Construct, scalars.collect::<Vec<_>>()))
    }

    pub(super) fn index(&mut self, base: Expr, index: Expr, span: Span) -> Outcome<Expr> {
        if let Type::Object(object) = base.ty.clone() {
            return match object.class.texture_kind() {
                Some(_) => self.texel(&base, index, span),
                None => self.buffer_element(&base, index, span),
            };
        }
        let (part, count) = base.ty.indexed().ok_or_else(|| span.error(format!("`{}` cannot be indexed", base.ty)))?;
        let index = self.convert(index, &Numeric::INT.into(), span)?;
        match index.value().map(|value| value.number()) {
            Some(at) if (0.0..count.into()).contains(&at) => Ok(self.part(base, at as usize)),
            Some(at) => Err(span.error(format!("the index {at} is out of range for `{}`", base.ty))),
            None if count == 1 => Ok(self.part(base, 0)),
            None => Ok(Expr::new(part, Op::Index, [base, index])),
        }
    }

    /// Whether it is a variable or a part of one, with indices that are cheap to repeat.
    fn is_variable(&self, place: &Expr) -> bool {
        matches!(place.root().op, Op::Local(_) | Op::Global(_)) && !place.any(&|inner| inner.op == Op::Construct)
    }

    /// Checks that `place` may be written, and notes that it is.
    pub(super) fn claim(&mut self, place: &Expr, span: Span) -> Outcome<()> {
        let (name, is_const) = match place.root().op {
            Op::Local(local) => (&self.frame.locals[local].name, self.frame.locals[local].is_const),
            Op::Global(global) => {
                self.frame.facts.has_effects = true;
                (&self.module.globals[global].name, self.module.globals[global].is_const)
            }
            Op::Object(_) => return Err(span.unsupported(format!("assigning to a `{}` is not supported", place.ty))),
            _ => return Err(span.error("this cannot be assigned to: it is not a variable")),
        };
        if is_const {
            return Err(span.error(format!("`{name}` is `const`, and cannot be assigned to")));
        }
        let mut part = place;
        while let Some(base) = part.operands.first() {
            if let Op::Swizzle(components) = part.op {
                let picked = &components[..part.ty.components() as usize];
                if (1..picked.len()).any(|index| picked[..index].contains(&picked[index])) {
                    return Err(span.error("a swizzle that repeats a component cannot be assigned to"));
                }
            }
            part = base;
        }
        self.frame.effects += 1;
        Ok(())
    }

    pub(super) fn assign(&mut self, target: &Expr, value: Expr, span: Span) -> Outcome<()> {
        let value = self.convert(value, &target.ty, span)?;
        // Elements from several rows of a matrix.
        if target.op == Op::Construct && target.operands.len() as u32 == target.ty.components() {
            let value = self.snapshot(value);
            let mut elements = target.operands.iter().enumerate();
            return elements
                .try_for_each(|(index, element)| self.assign(element, self.part(value.clone(), index), span));
        }
        self.claim(target, span)?;
        self.frame.block.push(Stmt::Assign(target.clone(), value));
        Ok(())
    }
}
