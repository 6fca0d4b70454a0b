//! Proving that a vertex stage outputs VP * M * (position, 1), by running it on symbols.
//!
//! Whatever is written under a condition or in a loop becomes unknown, so one pass is enough.

use std::ops::Range;

use super::reach::Reach;
use crate::cg::{
    constant::Value,
    ir::{Direction, Entry, Expr, Function, Module, Op, Stmt, Storage},
    limits,
    types::{Field, Numeric, Type},
};
use crate::shader::Scalar;

/// The spaces that a position passes through, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Space {
    Object,
    World,
    View,
    Clip,
}

/// What one scalar is known to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Symbol {
    Unknown,
    One,
    /// A component of the vertex's position.
    Position(Space, u8),
    /// An element of the engine's matrix from one space to another.
    Transform(Space, Space, u8),
}

fn position(space: Space) -> Vec<Symbol> {
    (0..4)
        .map(|index| if index == 3 && space != Space::Clip { Symbol::One } else { Symbol::Position(space, index) })
        .collect()
}

fn transform(from: Space, to: Space) -> Vec<Symbol> {
    (0..16).map(|index| Symbol::Transform(from, to, index)).collect()
}

fn unknown(ty: &Type) -> Vec<Symbol> {
    vec![Symbol::Unknown; ty.components() as usize]
}

fn engine_matrix(name: &str) -> Option<Vec<Symbol>> {
    Some(match name {
        "unity_ObjectToWorld" => transform(Space::Object, Space::World),
        "unity_MatrixMV" => transform(Space::Object, Space::View),
        "unity_MatrixMVP" => transform(Space::Object, Space::Clip),
        "unity_MatrixV" => transform(Space::World, Space::View),
        "unity_MatrixVP" => transform(Space::World, Space::Clip),
        "glstate_matrix_projection" => transform(Space::View, Space::Clip),
        _ => return None,
    })
}

fn product(left: &[Symbol], right: &[Symbol]) -> Option<Vec<Symbol>> {
    let Symbol::Transform(from, to, _) = left[0] else { return None };
    match right[0] {
        _ if left != transform(from, to) => None,
        Symbol::Transform(first, ..) if right == transform(first, from) => Some(transform(first, to)),
        _ => (right == position(from)).then(|| position(to)),
    }
}

/// The ranges of scalars in `field` that have one of the `semantics`.
fn find(field: &Field, semantics: &[&str], start: usize, found: &mut Vec<Range<usize>>) {
    if let Type::Struct(declared) = &field.ty {
        declared.fields.iter().fold(start, |start, member| {
            find(member, semantics, start, found);
            start + member.ty.components() as usize
        });
    } else if field.semantic.as_deref().is_some_and(|semantic| semantics.contains(&semantic))
        && field.ty.numeric().is_some_and(|ty| ty.scalar == Scalar::Float && !ty.is_matrix())
    {
        found.push(start..start + field.ty.components() as usize);
    }
}

/// Whether every output of `entry` that names the position holds the standard one.
pub fn is_standard(module: &Module, entry: &Entry, reach: &Reach) -> bool {
    let positions = |field| {
        let mut found = Vec::new();
        find(field, &["POSITION", "POSITION0", "SV_POSITION", "SV_POSITION0"], 0, &mut found);
        found
    };
    let arguments = entry.parameters.iter().map(|parameter| {
        let mut value = unknown(&parameter.ty);
        for range in positions(parameter) {
            value[range.clone()].copy_from_slice(&position(Space::Object)[..range.len()]);
        }
        value
    });
    let function = &module.functions[entry.function];
    let mut machine = Machine { module, reach, fuel: 1 << 20, depth: 0 };
    let Some(run) = machine.call(function, arguments.collect()) else { return false };
    let parameters = entry.parameters.iter().zip(&run.locals).zip(&function.parameters);
    let outputs = parameters.filter(|(_, direction)| **direction != Direction::In).map(|(output, _)| output);
    let outputs = outputs.chain([(&entry.result, &run.result)]);
    let found: Vec<_> =
        outputs.flat_map(|(field, value)| positions(field).into_iter().map(|range| &value[range])).collect();
    !found.is_empty() && found.iter().all(|&value| value == position(Space::Clip))
}

struct Run {
    locals: Vec<Vec<Symbol>>,
    result: Vec<Symbol>,
}

/// Its methods give `None` when it runs out of fuel or depth, and so proves nothing.
struct Machine<'m> {
    module: &'m Module,
    reach: &'m Reach,
    fuel: u32,
    depth: usize,
}

impl Machine<'_> {
    fn burn(&mut self, ty: &Type) -> Option<()> {
        self.fuel = self.fuel.checked_sub(ty.components() + 1)?;
        Some(())
    }

    fn call(&mut self, function: &Function, mut locals: Vec<Vec<Symbol>>) -> Option<Run> {
        for (index, local) in function.locals.iter().enumerate() {
            self.burn(&local.ty)?;
            match function.parameters.get(index) {
                Some(Direction::Out) => locals[index] = unknown(&local.ty),
                Some(_) => {}
                None => locals.push(unknown(&local.ty)),
            }
        }
        let mut result = unknown(&function.result);
        let mut may_have_returned = false;
        for statement in &function.body {
            match statement {
                Stmt::Assign(_, value) | Stmt::Evaluate(value) if !may_have_returned => {
                    let value = self.evaluate(value, &mut locals)?;
                    statement.target().map_or(Some(()), |target| self.store(target, Some(&value), &mut locals))?;
                }
                Stmt::Return(value) if !may_have_returned => {
                    result = value.as_ref().map_or(Some(result), |value| self.evaluate(value, &mut locals))?;
                    break;
                }
                _ => {
                    let (mut written, module) = (Vec::new(), self.module);
                    statement.walk(&mut |inner| {
                        may_have_returned |= matches!(inner, Stmt::Return(_));
                        written.extend(inner.written(&module.functions));
                    });
                    written.into_iter().try_for_each(|place| self.store(place, None, &mut locals))?;
                }
            }
        }
        Some(Run { locals, result })
    }

    /// `None` as the value makes the place unknown.
    fn store(&mut self, place: &Expr, value: Option<&[Symbol]>, locals: &mut [Vec<Symbol>]) -> Option<()> {
        let Op::Local(local) = place.root().op else { return Some(()) };
        self.burn(&place.root().ty)?;
        let (scalars, is_exact) = cover(place);
        for (index, scalar) in scalars.into_iter().enumerate() {
            locals[local][scalar] = value.filter(|_| is_exact).map_or(Symbol::Unknown, |value| value[index]);
        }
        Some(())
    }

    fn evaluate(&mut self, expr: &Expr, locals: &mut [Vec<Symbol>]) -> Option<Vec<Symbol>> {
        self.burn(&expr.ty)?;
        if self.depth > limits::CHECK_DEPTH {
            return None;
        }
        self.depth += 1;
        let operands: Vec<_> =
            expr.operands.iter().map(|operand| self.evaluate(operand, locals)).collect::<Option<_>>()?;
        let known = match expr.op {
            Op::Literal(Value::Float(1.0)) => Some(vec![Symbol::One]),
            Op::Local(local) => Some(locals[local].clone()),
            Op::Global(global) if !self.reach.written_globals.contains(&global) => {
                let global = &self.module.globals[global];
                match global.storage {
                    Storage::Uniform if global.ty.numeric() == Some(Numeric::matrix(Scalar::Float, 4, 4)) => {
                        engine_matrix(&global.name)
                    }
                    Storage::Static(Some(initialiser)) => {
                        Some(self.call(&self.module.functions[initialiser], Vec::new())?.result)
                    }
                    _ => None,
                }
            }
            Op::Member(_) | Op::Index | Op::Swizzle(_) => {
                selection(expr).map(|picked| picked.into_iter().map(|index| operands[0][index]).collect())
            }
            Op::Construct => Some(operands.concat()),
            Op::Intrinsic("mul") => product(&operands[0], &operands[1]),
            Op::Call(callee) => {
                let callee = &self.module.functions[callee];
                let run = self.call(callee, operands)?;
                for ((argument, value), direction) in expr.operands.iter().zip(&run.locals).zip(&callee.parameters) {
                    if *direction != Direction::In {
                        self.store(argument, Some(value), locals)?;
                    }
                }
                Some(run.result)
            }
            _ => None,
        };
        self.depth -= 1;
        Some(known.unwrap_or_else(|| unknown(&expr.ty)))
    }
}

/// Which scalars of its first operand a member, swizzle or literal index picks.
fn selection(expr: &Expr) -> Option<Vec<usize>> {
    let size = expr.ty.components() as usize;
    let start = match (&expr.op, &expr.operands[0].ty) {
        (Op::Swizzle(components), _) => return Some(components[..size].iter().map(|&index| index.into()).collect()),
        (Op::Member(member), Type::Struct(declared)) => {
            declared.fields[..*member].iter().map(|field| field.ty.components() as usize).sum()
        }
        _ => expr.operands[1].value()?.number() as usize * size,
    };
    Some((start..start + size).collect())
}

/// The scalars of its variable that a place may cover, and whether it covers exactly those.
fn cover(place: &Expr) -> (Vec<usize>, bool) {
    let Some(base) = place.operands.first() else { return ((0..place.ty.components() as usize).collect(), true) };
    match (cover(base), selection(place)) {
        ((scalars, true), Some(picked)) => (picked.into_iter().map(|index| scalars[index]).collect(), true),
        ((scalars, _), _) => (scalars, false),
    }
}
