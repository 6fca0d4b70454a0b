//! The functions that Cg itself provides, other than those that read textures.

use super::{
    Checker,
    convert::{slice, to_kind},
    function::type_list,
    operator::{arithmetic, common, numeric, whole},
    texture,
};
use crate::{
    cg::{
        ast::{self, BinaryOp, Name},
        constant::Value,
        ir::{Expr, Op},
        report::{Outcome, Span},
        types::Numeric,
    },
    shader::Scalar,
};

/// How an intrinsic's arguments are promoted, and what it gives.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// Floats of a common shape, to the same.
    Floats,
    /// As `Floats`, and only in a fragment stage.
    Derivative,
    /// Any common type, to the same.
    Numbers,
    /// Whole numbers, to the same.
    Integers,
    /// Floats to another kind of the same shape.
    FloatsTo(Scalar),
    /// Numbers to another kind of the same shape.
    NumbersTo(Scalar),
    /// Float vectors, to the same.
    Vectors,
    /// Float vectors, to one float.
    Length,
    /// It has an arm of its own.
    Special,
}

/// The form, the number of arguments, and the names.
const INTRINSICS: &[(Form, usize, &[&str])] = &[
    (
        Form::Floats,
        1,
        &["saturate", "frac", "floor", "ceil", "round", "trunc", "sqrt", "rsqrt", "rcp", "degrees", "radians"],
    ),
    (Form::Floats, 1, &["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"]),
    (Form::Floats, 1, &["exp", "exp2", "log", "log2", "log10"]),
    (Form::Floats, 2, &["pow", "step", "fmod", "atan2", "ldexp"]),
    (Form::Floats, 3, &["lerp", "smoothstep"]),
    (Form::Derivative, 1, &["ddx", "ddy", "fwidth", "ddx_coarse", "ddy_coarse", "ddx_fine", "ddy_fine"]),
    (Form::Numbers, 1, &["abs"]),
    (Form::Numbers, 2, &["min", "max"]),
    (Form::Numbers, 3, &["clamp", "mad", "fma"]),
    (Form::Integers, 1, &["countbits", "reversebits", "firstbithigh", "firstbitlow"]),
    (Form::FloatsTo(Scalar::Bool), 1, &["isnan", "isinf", "isfinite"]),
    (Form::FloatsTo(Scalar::Uint), 1, &["f32tof16"]),
    (Form::NumbersTo(Scalar::Float), 1, &["asfloat", "f16tof32"]),
    (Form::NumbersTo(Scalar::Int), 1, &["asint", "sign"]),
    (Form::NumbersTo(Scalar::Uint), 1, &["asuint"]),
    (Form::Vectors, 1, &["normalize"]),
    (Form::Vectors, 2, &["reflect"]),
    (Form::Vectors, 3, &["faceforward"]),
    (Form::Length, 1, &["length"]),
    (Form::Length, 2, &["distance"]),
    (Form::Special, 1, &["any", "all", "clip", "transpose", "determinant", "D3DCOLORtoUBYTE4"]),
    (Form::Special, 2, &["mul", "dot", "cross", "dst", "modf", "frexp"]),
    (Form::Special, 3, &["refract", "lit", "sincos"]),
];

/// `pow` to a literal whole exponent up to this is multiplied out, and so takes a negative base.
const LARGEST_MULTIPLIED_POWER: f64 = 16.0;

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    INTRINSICS.iter().flat_map(|(.., names)| *names).copied().chain([
        "tex2D",
        "tex2Dlod",
        "tex2Dproj",
        "tex3D",
        "texCUBE",
    ])
}

fn find(name: &str) -> Option<(&'static str, Form, usize)> {
    INTRINSICS
        .iter()
        .find_map(|&(form, count, names)| Some((*names.iter().find(|&&known| known == name)?, form, count)))
}

/// Whether an intrinsic of this name could take the arguments.
pub fn takes(name: &str, arguments: &[Expr]) -> bool {
    match find(name) {
        Some((.., count)) => {
            count == arguments.len() && arguments.iter().all(|argument| argument.ty.numeric().is_some())
        }
        None => texture::is_function(name) && arguments.first().is_some_and(|first| first.ty.class().is_some()),
    }
}

/// The intrinsics that people use in the sizes of arrays and the bounds of loops.
pub fn fold(name: &str, first: Value, second: Option<Value>) -> Option<Value> {
    let (a, b) = (first.number(), second.map(Value::number));
    let result = match name {
        "abs" => a.abs(),
        "floor" => a.floor(),
        "ceil" => a.ceil(),
        "sqrt" => a.sqrt(),
        "min" => a.min(b?),
        "max" => a.max(b?),
        "pow" if a > 0.0 => a.powf(b?),
        _ => return None,
    };
    Some(if first.scalar() == Scalar::Float {
        Value::Float(result as f32)
    } else {
        Value::Uint(result as i64 as u32).to(first.scalar())
    })
}

fn vector(ty: Numeric, span: Span) -> Outcome<Numeric> {
    if ty.is_matrix() { Err(span.error(format!("expected a vector, but found `{ty}`"))) } else { Ok(ty) }
}

impl<'a> Checker<'a> {
    /// Takes the arguments, unless there is no such intrinsic.
    pub(super) fn intrinsic(&mut self, name: Name, arguments: &mut Vec<Expr>, span: Span) -> Outcome<Option<Expr>> {
        if texture::is_function(name.text) {
            return self.texture_function(name, std::mem::take(arguments)).map(Some);
        }
        if ["Interlocked", "EvaluateAttribute", "GetRenderTargetSample"]
            .iter()
            .any(|family| name.text.starts_with(family))
        {
            return Err(name.span.unsupported(format!("`{}` is not supported", name.text)));
        }
        let Some((known, form, count)) = find(name.text) else { return Ok(None) };
        let arguments = std::mem::take(arguments);
        if !takes(known, &arguments) {
            let given = type_list(arguments.iter().map(|argument| &argument.ty));
            let fault = name.span.error(format!("`{known}` cannot be called with ({given})"));
            return Err(fault.with_help(format!("it takes {count} numbers, vectors or matrices")));
        }
        if form == Form::Special {
            return self.special(known, arguments, span).map(Some);
        }
        let shared = common(&arguments, span)?;
        let floats = shared.of(Scalar::Float);
        let (taken, given) = match form {
            Form::Numbers => (arithmetic(shared), arithmetic(shared)),
            Form::Integers => (whole(shared, span)?, arithmetic(shared)),
            Form::FloatsTo(scalar) => (floats, shared.of(scalar)),
            Form::NumbersTo(scalar) => (arithmetic(shared), shared.of(scalar)),
            Form::Vectors => (vector(floats, span)?, floats),
            Form::Length => (vector(floats, span)?, Numeric::FLOAT),
            _ => (floats, floats),
        };
        if form == Form::Derivative {
            self.frame.facts.fragment_only.get_or_insert(span);
        }
        let exponent = arguments.get(1).filter(|_| known == "pow").and_then(Expr::value).map(Value::number);
        let mut arguments = self.all_as(arguments, taken, span)?;
        match exponent.filter(|power| power.fract() == 0.0 && (0.0..=LARGEST_MULTIPLIED_POWER).contains(power)) {
            Some(power) => self.power(arguments.swap_remove(0), power as u32, span).map(Some),
            None => Ok(Some(self.componentwise(given, Op::Intrinsic(known), arguments))),
        }
    }

    fn power(&mut self, base: Expr, exponent: u32, span: Span) -> Outcome<Expr> {
        if exponent < 2 {
            return if exponent == 0 { self.convert(Expr::int(1), &base.ty, span) } else { Ok(base) };
        }
        let base = self.share(base);
        let half = self.power(base.clone(), exponent / 2, span).map(|half| self.share(half))?;
        let square = self.binary(BinaryOp::Multiply, vec![half.clone(), half], span)?;
        if exponent % 2 == 1 { self.binary(BinaryOp::Multiply, vec![square, base], span) } else { Ok(square) }
    }

    fn special(&mut self, name: &'static str, mut arguments: Vec<Expr>, span: Span) -> Outcome<Expr> {
        let first = numeric(&arguments[0], span)?;
        let floats = first.of(Scalar::Float);
        let (taken, given) = match name {
            "mul" => return self.product(arguments, span),
            "any" | "all" => return self.reduce(name, arguments.swap_remove(0), span),
            "clip" => {
                let below = self.binary(BinaryOp::Less, vec![arguments.swap_remove(0), Expr::float(0.0)], span)?;
                return self.reduce("any", below, span).map(|any| self.discard_if(any, span));
            }
            "sincos" | "modf" | "frexp" => return self.with_outputs(name, arguments, span),
            "transpose" if !first.is_matrix() => return Ok(arguments.swap_remove(0)),
            "transpose" => (floats, Numeric::matrix(Scalar::Float, first.columns, first.rows)),
            "determinant" if first.is_scalar() => return Ok(arguments.swap_remove(0)),
            "determinant" if first.rows == first.columns => (floats, Numeric::FLOAT),
            "determinant" => return Err(span.error(format!("`{first}` is not square, so has no determinant"))),
            "dot" => {
                let shared = arithmetic(vector(common(&arguments, span)?, span)?);
                (shared, Numeric::vector(shared.scalar, 1))
            }
            "refract" => {
                let ratio = self.all_as(arguments.split_off(2), Numeric::FLOAT, span)?;
                let shared = vector(common(&arguments, span)?, span)?.of(Scalar::Float);
                return Ok(Expr::new(
                    shared,
                    Op::Intrinsic(name),
                    [self.all_as(arguments, shared, span)?, ratio].concat(),
                ));
            }
            "cross" => (Numeric::floats(3), Numeric::floats(3)),
            "lit" => (Numeric::FLOAT, Numeric::floats(4)),
            "dst" => (Numeric::floats(4), Numeric::floats(4)),
            _ => (Numeric::floats(4), Numeric::vector(Scalar::Int, 4)),
        };
        Ok(Expr::new(given, Op::Intrinsic(name), self.all_as(arguments, taken, span)?))
    }

    /// `any` or `all`.
    fn reduce(&mut self, name: &'static str, value: Expr, span: Span) -> Outcome<Expr> {
        let ty = numeric(&value, span)?;
        let value = if ty.is_matrix() {
            let value = self.share(value);
            let rows = (0..ty.rows).map(|row| self.reduce(name, self.part(value.clone(), row.into()), span));
            Expr::new(Numeric::vector(Scalar::Bool, ty.rows), Op::Construct, rows.collect::<Outcome<Vec<_>>>()?)
        } else {
            to_kind(value, Scalar::Bool)
        };
        Ok(if ty.is_scalar() { value } else { Expr::new(Numeric::BOOL, Op::Intrinsic(name), [value]) })
    }

    fn with_outputs(&mut self, name: &str, mut arguments: Vec<Expr>, span: Span) -> Outcome<Expr> {
        let ty = numeric(&arguments[0], span)?.of(Scalar::Float);
        let input = self.convert(arguments.remove(0), &ty.into(), span).map(|input| self.snapshot(input))?;
        let parts: &[_] = match name {
            "sincos" => &["sin", "cos"],
            "modf" => &["trunc"],
            _ => &["frexp_exponent"],
        };
        for (output, part) in arguments.iter().zip(parts) {
            let value = self.componentwise(ty, Op::Intrinsic(part), vec![input.clone()]);
            self.assign(output, value, span)?;
        }
        Ok(if name == "sincos" {
            Expr::void()
        } else {
            self.componentwise(
                ty,
                Op::Intrinsic(if name == "modf" { "modf_fraction" } else { "frexp_mantissa" }),
                vec![input],
            )
        })
    }

    /// `mul`, which cuts the inner size to fit.
    fn product(&mut self, arguments: Vec<Expr>, span: Span) -> Outcome<Expr> {
        let (left, right) = (numeric(&arguments[0], span)?, numeric(&arguments[1], span)?);
        if left.is_scalar() || right.is_scalar() {
            return self.binary(BinaryOp::Multiply, arguments, span);
        }
        if !left.is_matrix() && !right.is_matrix() {
            return self.special("dot", arguments, span);
        }
        let (height, width) = if right.is_matrix() { (right.rows, right.columns) } else { (right.columns, 1) };
        let inner = left.columns.min(height);
        let shapes =
            [(left.rows, inner), (inner, width)].map(|(rows, columns)| Numeric::matrix(Scalar::Float, rows, columns));
        let operands = arguments.into_iter().zip(shapes).map(|(argument, ty)| self.convert(argument, &ty.into(), span));
        let operands = operands.collect::<Outcome<Vec<_>>>()?;
        Ok(Expr::new(Numeric::matrix(Scalar::Float, left.rows, width), Op::Intrinsic("mul"), operands))
    }

    /// On import Unity turns `mul(UNITY_MATRIX_MVP, v)` into `UnityObjectToClipPos(v)`, which sets w to 1.
    pub(super) fn upgrade_product(&mut self, matrix: &ast::Expr<'a>, arguments: &mut [Expr]) -> Outcome<()> {
        let is_upgraded = self.sources.get(matrix.span).is_some_and(|source| source.is_upgraded);
        let is_point = arguments[1].ty.numeric().is_some_and(|ty| !ty.is_matrix() && ty.columns >= 3);
        if is_upgraded && is_point && self.sources.chunk(matrix.span).text() == "UNITY_MATRIX_MVP" {
            let point = slice(std::mem::replace(&mut arguments[1], Expr::void()), 0, 3);
            arguments[1] = self.build(&Numeric::floats(4).into(), vec![point, Expr::float(1.0)], matrix.span)?;
        }
        Ok(())
    }
}
