//! Scalar constants, and the operators that fold them.

use crate::shader::Scalar;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i32),
    Uint(u32),
    Float(f32),
}

impl Value {
    /// Reads a number token.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase();
        let digits = text.trim_end_matches(['u', 'l']);
        let whole = match digits.strip_prefix("0x") {
            Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16),
            None if digits.starts_with('0') => u64::from_str_radix(digits, 8),
            None => digits.parse(),
        };
        Some(match whole {
            Ok(whole) if whole > u32::MAX.into() => Self::Float(whole as f32),
            Ok(whole) if whole > i32::MAX as u64 || text.contains('u') => Self::Uint(whole as u32),
            Ok(whole) => Self::Int(whole as i32),
            Err(_) if text.ends_with("#inf") => Self::Float(f32::INFINITY),
            Err(_) => Self::Float(text.strip_suffix(['f', 'h', 'l']).unwrap_or(&text).parse().ok()?),
        })
    }

    pub fn scalar(self) -> Scalar {
        match self {
            Self::Bool(_) => Scalar::Bool,
            Self::Int(_) => Scalar::Int,
            Self::Uint(_) => Scalar::Uint,
            Self::Float(_) => Scalar::Float,
        }
    }

    /// Exact for every kind.
    pub fn number(self) -> f64 {
        match self {
            Self::Bool(value) => u8::from(value).into(),
            Self::Int(value) => value.into(),
            Self::Uint(value) => value.into(),
            Self::Float(value) => value.into(),
        }
    }

    /// Floats are cut toward zero and saturate; integers wrap.
    pub fn to(self, scalar: Scalar) -> Self {
        match (self, scalar) {
            (Self::Float(value), Scalar::Int) => Self::Int(value as i32),
            (Self::Float(value), Scalar::Uint) => Self::Uint(value as u32),
            (_, Scalar::Float) => Self::Float(self.number() as f32),
            (_, Scalar::Bool) => Self::Bool(self.number() != 0.0),
            _ => Self::wrapping(self.number() as i64, scalar),
        }
    }

    fn wrapping(value: i64, scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(value != 0),
            Scalar::Int => Self::Int(value as i32),
            Scalar::Uint => Self::Uint(value as u32),
            Scalar::Float => Self::Float(value as f32),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    Not,
    Complement,
}

impl UnaryOp {
    pub fn fold(self, value: Value) -> Value {
        match (self, value) {
            (Self::Plus, _) => value,
            (Self::Negate, Value::Float(value)) => Value::Float(-value),
            (Self::Negate, _) => Value::wrapping(-(value.number() as i64), value.scalar()),
            (Self::Not, _) => Value::Bool(value.number() == 0.0),
            (Self::Complement, _) => Value::wrapping(!(value.number() as i64), value.scalar()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

/// Each operator, in the enum's order, with its symbol and how tightly it binds.
const BINARY: [(BinaryOp, &str, u8); 18] = [
    (BinaryOp::Multiply, "*", 10),
    (BinaryOp::Divide, "/", 10),
    (BinaryOp::Remainder, "%", 10),
    (BinaryOp::Add, "+", 9),
    (BinaryOp::Subtract, "-", 9),
    (BinaryOp::ShiftLeft, "<<", 8),
    (BinaryOp::ShiftRight, ">>", 8),
    (BinaryOp::Less, "<", 7),
    (BinaryOp::LessEqual, "<=", 7),
    (BinaryOp::Greater, ">", 7),
    (BinaryOp::GreaterEqual, ">=", 7),
    (BinaryOp::Equal, "==", 6),
    (BinaryOp::NotEqual, "!=", 6),
    (BinaryOp::BitAnd, "&", 5),
    (BinaryOp::BitXor, "^", 4),
    (BinaryOp::BitOr, "|", 3),
    (BinaryOp::And, "&&", 2),
    (BinaryOp::Or, "||", 1),
];

impl BinaryOp {
    pub fn parse(symbol: &str) -> Option<Self> {
        BINARY.iter().find(|entry| entry.1 == symbol).map(|entry| entry.0)
    }

    pub fn symbol(self) -> &'static str {
        BINARY[self as usize].1
    }

    pub fn precedence(self) -> u8 {
        BINARY[self as usize].2
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual | Self::Equal | Self::NotEqual)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitXor | Self::BitOr | Self::ShiftLeft | Self::ShiftRight)
    }

    fn compare<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Less => a < b,
            Self::LessEqual => a <= b,
            Self::Greater => a > b,
            Self::GreaterEqual => a >= b,
            Self::Equal => a == b,
            _ => a != b,
        }
    }

    /// `None` on division by zero.
    pub fn on_integers(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b)?,
            Self::Remainder => a.checked_rem(b)?,
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::ShiftLeft => a << (b & 31),
            Self::ShiftRight => a >> (b & 31),
            Self::BitAnd => a & b,
            Self::BitXor => a ^ b,
            Self::BitOr => a | b,
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
            _ => self.compare(a, b).into(),
        })
    }

    /// Both values are of one kind. `None` on integer division by zero.
    pub fn fold(self, a: Value, b: Value) -> Option<Value> {
        Some(match (self, a, b) {
            _ if self.is_comparison() => Value::Bool(self.compare(a.number(), b.number())),
            (Self::Multiply, Value::Float(a), Value::Float(b)) => Value::Float(a * b),
            (Self::Divide, Value::Float(a), Value::Float(b)) => Value::Float(a / b),
            (Self::Remainder, Value::Float(a), Value::Float(b)) => Value::Float(a % b),
            (Self::Add, Value::Float(a), Value::Float(b)) => Value::Float(a + b),
            (Self::Subtract, Value::Float(a), Value::Float(b)) => Value::Float(a - b),
            _ => Value::wrapping(self.on_integers(a.number() as i64, b.number() as i64)?, a.scalar()),
        })
    }
}
