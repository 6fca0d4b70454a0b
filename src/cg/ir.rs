//! The typed program that the checker makes and the back end prints.
//!
//! Expressions have no side effects, except a call that is the whole of a statement or the whole right side of an
//! assignment. Every conversion is explicit, and an operator's operands are of one type. Only `mul`, `transpose`
//! and `determinant` take matrices. Textures, samplers and buffers are names, never values.

use std::rc::Rc;

use foldhash::HashMap;

use super::{
    analysis::members::Members,
    constant::{BinaryOp, UnaryOp, Value},
    report::Span,
    types::{Field, Numeric, Struct, Topology, Type},
};
use crate::shader::{SamplerSource, TextureKind};

/// All that the entry points reach.
#[derive(Default)]
pub struct Module {
    /// A struct comes after those that it holds.
    pub structs: Vec<Rc<Struct>>,
    /// A constant comes after those that it reads.
    pub globals: Vec<Global>,
    /// A function comes after those that it calls, and after the initialisers of the statics that it uses.
    pub functions: Vec<Function>,
    /// The shape of each texture that lends its sampler to a `SamplerState`.
    pub sampler_owners: HashMap<String, TextureKind>,
}

pub struct Global {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    pub is_const: bool,
}

pub enum Storage {
    /// Numbers or arrays of them. Assigning to it changes a copy private to the invocation.
    Uniform,
    /// Starts as the result of this function, or as zero.
    Static(Option<usize>),
    /// Its value [`is_constant`](Expr::is_constant).
    Constant(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

pub struct Local {
    /// Empty for a temporary.
    pub name: String,
    pub ty: Type,
    pub is_const: bool,
    /// It may be read before it is written, so it starts as zero.
    pub needs_zero: bool,
}

pub struct Function {
    pub name: String,
    /// One for each of the first `locals`.
    pub parameters: Vec<Direction>,
    /// All live as long as the call.
    pub locals: Vec<Local>,
    pub result: Type,
    pub body: Block,
    pub facts: Facts,
    /// What it touches of each parameter.
    pub members: Vec<Members>,
    /// The most iterations that its unguarded loops make in one call.
    pub iterations: u64,
}

/// What is known of a function together with all that it calls.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// It writes a global, discards or emits a vertex.
    pub has_effects: bool,
    /// Where it does something that only a fragment stage can.
    pub fragment_only: Option<Span>,
    /// The longest chain of calls below it.
    pub height: u32,
    /// Its operations, with calls inlined.
    pub size: u64,
}

/// A function as a stage sees it.
pub struct Entry {
    pub function: usize,
    /// One for each of the function's parameters, which leave out uniforms and the stream.
    pub parameters: Vec<Field>,
    /// Which of them is an `OutputPatch`.
    pub output_patch: Option<usize>,
    /// Named after the function.
    pub result: Field,
    pub stream: Option<(Topology, Field)>,
    /// The first argument of each, by lower-case name.
    pub attributes: HashMap<String, String>,
}

pub type Block = Vec<Stmt>;

pub enum Stmt {
    /// A place, and a value of its type.
    Assign(Expr, Expr),
    Evaluate(Expr),
    If(Expr, Block, Block),
    Loop(Box<Loop>),
    /// On an `int`. A case with no label is the default, and cases fall through.
    Switch(Expr, Vec<(Option<i32>, Block)>),
    Return(Option<Expr>),
    Break,
    Continue,
}

pub struct Loop {
    /// Runs before each test. It and `step` hold only assignments and evaluations.
    pub prelude: Block,
    pub condition: Expr,
    pub body: Block,
    pub step: Block,
    pub tests_first: bool,
    /// If the loop is not provably short, what each iteration takes from the budget.
    pub toll: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub ty: Type,
    pub op: Op,
    pub operands: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Literal(Value),
    /// Of any type; also the value of a call that returns nothing.
    Zero,
    Local(usize),
    Global(usize),
    /// Only while checking: the texture, sampler, buffer or stream of this name.
    Object(Rc<str>),
    Member(usize),
    /// Of an array, matrix or vector, by an `int`. A literal index is in range.
    Index,
    /// Of a vector; the result's width says how many of the components count.
    Swizzle([u8; 4]),
    /// From members, elements or rows; a vector from scalars and vectors of its own kind.
    Construct,
    /// A scalar or vector to another kind, a scalar to a vector, or a float matrix to its upper left part.
    Convert,
    Unary(UnaryOp),
    Binary(BinaryOp),
    /// The condition is a scalar, or as wide as the values.
    Select,
    /// By its Cg name.
    Intrinsic(&'static str),
    /// Output arguments are places of the parameter's type.
    Call(usize),
    Texture(Rc<TextureRead>),
    /// The `uint` at a word offset in the named buffer, or 0 past its end.
    BufferWord(Rc<str>),
    /// In words.
    BufferLength(Rc<str>),
    DiscardIf,
    EmitVertex,
    EndStrip,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextureRead {
    pub name: Rc<str>,
    pub kind: TextureKind,
    pub sampler: Option<SamplerSource>,
    pub mode: TextureMode,
    /// In texels, each from -8 to 7.
    pub offset: Option<Vec<i32>>,
}

/// The operands are the coordinates, then those named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureMode {
    Sample,
    /// The bias.
    Bias,
    /// The level.
    Level,
    /// Two derivatives.
    Gradient,
    /// The depth to compare.
    Compare,
    /// Of this channel.
    Gather(u8),
    /// The depth to compare.
    GatherCompare,
    /// The level. Gives 0 out of range.
    Load,
    LevelOfDetail,
    /// Only a level.
    Size,
    /// No operands.
    Levels,
}

impl Expr {
    pub fn new(ty: impl Into<Type>, op: Op, operands: impl Into<Vec<Expr>>) -> Self {
        Self { ty: ty.into(), op, operands: operands.into() }
    }

    pub fn leaf(ty: impl Into<Type>, op: Op) -> Self {
        Self::new(ty, op, [])
    }

    pub fn literal(value: Value) -> Self {
        Self::leaf(Numeric::vector(value.scalar(), 1), Op::Literal(value))
    }

    pub fn int(value: i32) -> Self {
        Self::literal(Value::Int(value))
    }

    pub fn float(value: f32) -> Self {
        Self::literal(Value::Float(value))
    }

    pub fn void() -> Self {
        Self::leaf(Type::Void, Op::Zero)
    }

    pub fn value(&self) -> Option<Value> {
        if let Op::Literal(value) = self.op { Some(value) } else { None }
    }

    /// The variable that it is a part of, or else itself.
    pub fn root(&self) -> &Self {
        if matches!(self.op, Op::Member(_) | Op::Index | Op::Swizzle(_)) { self.operands[0].root() } else { self }
    }

    /// Whether it is made of finite literals alone.
    pub fn is_constant(&self) -> bool {
        match self.op {
            Op::Literal(value) => value.number().is_finite(),
            Op::Zero | Op::Construct | Op::Convert | Op::Unary(_) => self.operands.iter().all(Self::is_constant),
            _ => false,
        }
    }

    /// Visits it and all below it.
    pub fn walk<'e>(&'e self, visit: &mut impl FnMut(&'e Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.walk(visit));
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.any(test))
    }
}

impl Stmt {
    /// Visits it and all the statements in it.
    pub fn walk<'s>(&'s self, visit: &mut impl FnMut(&'s Self)) {
        visit(self);
        let mut enter = |block: &'s Block| block.iter().for_each(|statement| statement.walk(visit));
        match self {
            Self::If(_, yes, no) => [yes, no].into_iter().for_each(enter),
            Self::Loop(repeated) => [&repeated.prelude, &repeated.body, &repeated.step].into_iter().for_each(enter),
            Self::Switch(_, cases) => cases.iter().for_each(|(_, body)| enter(body)),
            _ => {}
        }
    }

    /// The expression that it evaluates itself.
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Self::Assign(_, value) | Self::Evaluate(value) | Self::If(value, ..) | Self::Switch(value, _) => {
                Some(value)
            }
            Self::Loop(repeated) => Some(&repeated.condition),
            Self::Return(value) => value.as_ref(),
            Self::Break | Self::Continue => None,
        }
    }

    /// The place that it assigns to.
    pub fn target(&self) -> Option<&Expr> {
        if let Self::Assign(target, _) = self { Some(target) } else { None }
    }

    /// The places that it writes itself, output arguments among them.
    pub fn written<'s>(&'s self, functions: &'s [Function]) -> impl Iterator<Item = &'s Expr> {
        let arguments = self.value().and_then(|value| match value.op {
            Op::Call(callee) => Some(value.operands.iter().zip(&functions[callee].parameters)),
            _ => None,
        });
        let outputs = arguments.into_iter().flatten().filter(|(_, direction)| **direction != Direction::In);
        outputs.map(|(argument, _)| argument).chain(self.target())
    }
}
