//! The IR as GLSL: expressions, operators and intrinsics.

use super::glsl::{Writer, field_name, identifier, numeric_name};
use crate::{
    cg::{
        constant::{BinaryOp, UnaryOp, Value},
        ir::{Expr, Op},
        types::{Numeric, Type},
    },
    shader::{Scalar, Stage},
};

fn literal(value: Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Uint(value) => format!("{value}u"),
        Value::Int(value) if value < 0 => format!("({value})"),
        Value::Int(value) => value.to_string(),
        Value::Float(value) if !value.is_finite() => format!("uintBitsToFloat({:#X}u)", value.to_bits()),
        Value::Float(value) if value.is_sign_negative() => format!("({value:?})"),
        Value::Float(value) => format!("{value:?}"),
    }
}

// In a template, `$0` to `$2` are the operands, `$A` is the type of the first, and `$T` is that of the result.

const FLOAT_REMAINDER: &str = "($0 - $1 * trunc($0 / $1))";

fn binary_template(op: BinaryOp, ty: Numeric) -> String {
    let function = match op {
        BinaryOp::Remainder if ty.scalar == Scalar::Float => return FLOAT_REMAINDER.into(),
        // GLSL leaves these undefined for negative operands and for large shifts.
        BinaryOp::Remainder if ty.scalar == Scalar::Int => return "($0 - $1 * ($0 / $1))".into(),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => return format!("($0 {} ($1 & $A(31)))", op.symbol()),
        _ if ty.is_scalar() => None,
        BinaryOp::And => return "mix($T(false), $0, $1)".into(),
        BinaryOp::Or => return "mix($0, $T(true), $1)".into(),
        BinaryOp::Less => Some("lessThan"),
        BinaryOp::LessEqual => Some("lessThanEqual"),
        BinaryOp::Greater => Some("greaterThan"),
        BinaryOp::GreaterEqual => Some("greaterThanEqual"),
        BinaryOp::Equal => Some("equal"),
        BinaryOp::NotEqual => Some("notEqual"),
        _ => None,
    };
    function.map_or_else(|| format!("($0 {} $1)", op.symbol()), |function| format!("{function}($0, $1)"))
}

/// `None` where GLSL has a function of the same name and meaning.
fn intrinsic_template(name: &str, ty: Numeric, stage: Stage) -> Option<&'static str> {
    Some(match (name, ty.scalar) {
        _ if stage != Stage::Fragment && (name.starts_with("dd") || name == "fwidth") => "$T(0)",
        ("mul", _) => "($1 * $0)",
        ("saturate", _) => "clamp($0, 0.0, 1.0)",
        ("clamp", _) => "min(max($0, $1), $2)",
        ("lerp", _) => "mix($0, $1, $2)",
        ("frac", _) => "fract($0)",
        ("round", _) => "roundEven($0)",
        ("rsqrt", _) => "inversesqrt($0)",
        ("rcp", _) => "(1.0 / $0)",
        ("log10", _) => "(log2($0) * 0.30102999566)",
        ("atan2", _) => "atan($0, $1)",
        ("ldexp", _) => "($0 * exp2($1))",
        ("fmod", _) => FLOAT_REMAINDER,
        ("mad" | "fma", _) => "($0 * $1 + $2)",
        ("smoothstep", _) => "$T t = clamp(($2 - $0) / ($1 - $0), 0.0, 1.0); t * t * (3.0 - 2.0 * t)",
        ("modf_fraction", _) => "($0 - trunc($0))",
        ("frexp_mantissa", _) => "$W exponent; frexp($0, exponent)",
        ("frexp_exponent", _) => "$W exponent; frexp($0, exponent); $T(exponent)",
        ("ddx", _) => "dFdx($0)",
        ("ddy", _) => "dFdy($0)",
        ("ddx_coarse", _) => "dFdxCoarse($0)",
        ("ddy_coarse", _) => "dFdyCoarse($0)",
        ("ddx_fine", _) => "dFdxFine($0)",
        ("ddy_fine", _) => "dFdyFine($0)",
        ("abs", Scalar::Uint) | ("asfloat", Scalar::Float) => "$0",
        ("sign", Scalar::Uint) => "$T(min($0, 1u))",
        ("sign", _) => "$T(sign($0))",
        ("asfloat", Scalar::Int) => "intBitsToFloat($0)",
        ("asfloat", _) => "uintBitsToFloat($0)",
        ("asint", Scalar::Float) => "floatBitsToInt($0)",
        ("asuint", Scalar::Float) => "floatBitsToUint($0)",
        ("asint" | "asuint", _) => "$T($0)",
        ("countbits", _) => "$T(bitCount($0))",
        ("reversebits", _) => "bitfieldReverse($0)",
        ("firstbithigh", _) => "$T(findMSB($0))",
        ("firstbitlow", _) => "$T(findLSB($0))",
        ("isfinite", _) if ty.is_scalar() => "(abs($0) <= 3.402823466e38)",
        ("isfinite", _) => "lessThanEqual(abs($0), $A(3.402823466e38))",
        ("f32tof16", _) => {
            "vec4 v = vec4($0$P); $T(uvec4(packHalf2x16(v.xx), packHalf2x16(v.yy), packHalf2x16(v.zz), packHalf2x16(v.ww)) & 0xFFFFu)"
        }
        ("f16tof32", _) => {
            "uvec4 v = uvec4($0$P); $T(vec4(unpackHalf2x16(v.x).x, unpackHalf2x16(v.y).x, unpackHalf2x16(v.z).x, unpackHalf2x16(v.w).x))"
        }
        ("dot", Scalar::Int | Scalar::Uint) => "ivec4 v = ivec4($0 * $1$P); $T(v.x + v.y + v.z + v.w)",
        ("lit", _) => "vec4(1, max($0, 0.0), $0 < 0.0 || $1 < 0.0 ? 0.0 : pow($1, $2), 1)",
        ("dst", _) => "vec4(1, $0.y * $1.y, $0.z, $1.w)",
        ("D3DCOLORtoUBYTE4", _) => "ivec4($0.zyxw * 255.001953)",
        _ => return None,
    })
}

/// Besides the above, `$W` is the whole-number type of the first operand's width, and `$P` pads that to four.
fn fill(template: &str, operands: &[String], first: Numeric, result: Numeric) -> String {
    let mut pieces = template.split('$');
    let mut text = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.as_bytes()[0] {
            b'A' => text += &numeric_name(first),
            b'T' => text += &numeric_name(result),
            b'W' => text += &numeric_name(first.of(Scalar::Int)),
            b'P' => text += &", 0".repeat(usize::from(4 - first.columns)),
            digit => text += &operands[usize::from(digit - b'0')],
        }
        text += &piece[1..];
    }
    text
}

/// Whether it may take derivatives, which are defined only if neighbouring pixels run it too.
fn needs_neighbours(expr: &Expr) -> bool {
    expr.any(&|inner| match inner.op {
        Op::Intrinsic(name) => name.starts_with("dd") || name == "fwidth",
        _ => matches!(inner.op, Op::Call(_) | Op::Texture(_)),
    })
}

impl Writer<'_> {
    /// The text can take a postfix operator, and be an operand, with no more brackets.
    pub fn expr(&mut self, expr: &Expr) -> String {
        if let Some(text) = self.uniform_access(expr) {
            return text;
        }
        let operands: Vec<_> = expr.operands.iter().map(|operand| self.expr(operand)).collect();
        let first = expr.operands.first().and_then(|first| first.ty.numeric()).unwrap_or(Numeric::FLOAT);
        match &expr.op {
            Op::Literal(value) => literal(*value),
            Op::Zero | Op::Object(_) => self.zero(&expr.ty),
            Op::Local(local) => self.locals[*local].clone(),
            Op::Global(global) => identifier(&self.module.globals[*global].name, "g", *global),
            Op::Member(member) => match &expr.operands[0].ty {
                Type::Struct(declared) => format!("{}.{}", operands[0], field_name(declared, *member)),
                other => unreachable!("the checker took a member of `{other}`"),
            },
            Op::Index => format!("{}[{}]", operands[0], clamped_index(expr, &operands[1])),
            Op::Swizzle(components) => {
                let letters = components[..expr.ty.components() as usize]
                    .iter()
                    .map(|&index| ['x', 'y', 'z', 'w'][usize::from(index)]);
                format!("{}.{}", operands[0], letters.collect::<String>())
            }
            // Direct3D gives 0 for a negative number, where GLSL leaves it to the device.
            Op::Convert if first.scalar == Scalar::Float && expr.ty.numeric() == Some(first.of(Scalar::Uint)) => {
                format!("{}(max({}, 0.0))", self.type_name(&expr.ty), operands[0])
            }
            Op::Construct | Op::Convert => format!("{}({})", self.type_name(&expr.ty), operands.join(", ")),
            Op::Unary(UnaryOp::Not) if !first.is_scalar() => format!("not({})", operands[0]),
            Op::Unary(UnaryOp::Not) => format!("(!{})", operands[0]),
            Op::Unary(UnaryOp::Complement) => format!("(~{})", operands[0]),
            Op::Unary(UnaryOp::Negate) => format!("(-{})", operands[0]),
            Op::Unary(UnaryOp::Plus) => operands.concat(),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or))
                if first.is_scalar() && needs_neighbours(&expr.operands[1]) =>
            {
                format!("{}(bvec2({}))", if *op == BinaryOp::And { "all" } else { "any" }, operands.join(", "))
            }
            Op::Binary(op) => self.apply(&format!("{op:?}"), &binary_template(*op, first), expr, &operands),
            Op::Select => match expr.ty.numeric() {
                Some(ty) => self.apply(
                    "select",
                    &format!("mix($2, $1, {}($0))", numeric_name(ty.of(Scalar::Bool))),
                    expr,
                    &operands,
                ),
                None => format!("({} ? {} : {})", operands[0], operands[1], operands[2]),
            },
            Op::Intrinsic(name) => match intrinsic_template(name, first, self.stage) {
                Some(template) => self.apply(name, template, expr, &operands),
                None => format!("{name}({})", operands.join(", ")),
            },
            Op::Call(function) => format!("{}({})", self.function_name(*function), operands.join(", ")),
            Op::Texture(read) => self.texture(read, &operands),
            Op::BufferWord(name) => format!("{}_word({})", self.buffer(name), operands[0]),
            Op::BufferLength(name) => format!("uint({}.length())", self.buffer(name)),
            Op::DiscardIf => {
                // Unlike `discard`, and like Direct3D, `demote` keeps the neighbours' derivatives defined.
                let body = if self.stage == Stage::Fragment { "if (condition) demote;" } else { "" };
                self.declare("sw_discard_if", |_| format!("void sw_discard_if(bool condition) {{ {body} }}"));
                format!("sw_discard_if({})", operands[0])
            }
            Op::EmitVertex => format!("sw_emit({})", operands[0]),
            Op::EndStrip => "EndPrimitive()".into(),
        }
    }

    /// Fills a template in place, or makes a function of it if it repeats an operand or has statements.
    fn apply(&mut self, name: &str, template: &str, expr: &Expr, operands: &[String]) -> String {
        let types: Vec<_> = expr.operands.iter().filter_map(|operand| operand.ty.numeric()).collect();
        let result = expr.ty.numeric().unwrap_or(Numeric::FLOAT);
        // Some versions of glslang fold a `mix` of constants as if they were floats.
        let is_misfolded = result.scalar != Scalar::Float && template.starts_with("mix");
        if !is_misfolded
            && !template.contains(';')
            && ["$0", "$1", "$2"].iter().all(|operand| template.matches(operand).count() < 2)
        {
            return fill(template, operands, types[0], result);
        }
        let names = ["a", "b", "c"].map(String::from);
        let parameters: Vec<_> =
            types.iter().zip(&names).map(|(&ty, name)| format!("{} {name}", numeric_name(ty))).collect();
        let head = format!("{} sw_cg_{name}({})", numeric_name(result), parameters.join(", "));
        self.declare(&head, |_| {
            let body = fill(template, &names, types[0], result);
            let (statements, value) = body.split_at(body.rfind("; ").map_or(0, |end| end + 2));
            format!("{head} {{ {statements}return {value}; }}")
        });
        format!("sw_cg_{name}({})", operands.join(", "))
    }

    pub fn zero(&mut self, ty: &Type) -> String {
        if let Some(numeric) = ty.numeric().filter(|numeric| !numeric.is_matrix() || numeric.scalar == Scalar::Float) {
            return format!("{}(0)", numeric_name(numeric));
        }
        let index = self.zeros.iter().position(|known| known == ty).unwrap_or_else(|| {
            self.zeros.push(ty.clone());
            self.zeros.len() - 1
        });
        let name = format!("sw_zero{index}");
        self.declare(&name, |this| {
            let parts: Vec<_> = ty.parts().iter().map(|part| this.zero(part)).collect();
            format!("const {0} {name} = {0}({1});", this.type_name(ty), parts.join(", "))
        });
        name
    }
}

/// The index of an [`Op::Index`], kept in range.
pub fn clamped_index(expr: &Expr, index: &str) -> String {
    match expr.operands[0].ty.indexed() {
        Some((_, count)) if expr.operands[1].value().is_none() => format!("clamp({index}, 0, {})", count - 1),
        _ => index.into(),
    }
}
