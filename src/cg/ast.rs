//! The program as written. Everything lives in the compilation's arena.

pub use super::constant::{BinaryOp, UnaryOp};
use super::{constant::Value, lex::Token, report::Span};

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// `float3`, `Input`, `Texture2D<float>`, `InputPatch<Point, 3>`.
#[derive(Clone, Copy, Debug)]
pub struct TypeName<'a> {
    pub name: Name<'a>,
    pub element: Option<&'a TypeName<'a>>,
    pub sizes: &'a [Expr<'a>],
}

bitflags::bitflags! {
    /// The words before a declaration that matter.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Modifiers: u16 {
        const STATIC = 1;
        const CONST = 1 << 1;
        const UNIFORM = 1 << 2;
        const IN = 1 << 3;
        const OUT = 1 << 4;
        const FLAT = 1 << 5;
        const NO_PERSPECTIVE = 1 << 6;
        const CENTROID = 1 << 7;
        const ROW_MAJOR = 1 << 8;
        const ADJACENCY = 1 << 9;
    }
}

/// A global, local, field, parameter or typedef.
#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    pub name: Name<'a>,
    pub ty: TypeName<'a>,
    /// Outermost first; `None` for `[]`.
    pub dimensions: &'a [Option<Expr<'a>>],
    pub modifiers: Modifiers,
    pub semantic: Option<&'a str>,
    pub value: Option<Expr<'a>>,
}

/// `[maxvertexcount(3)]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub name: Name<'a>,
    pub arguments: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// Its name, result type and semantic.
    pub head: Variable<'a>,
    pub parameters: &'a [Variable<'a>],
    pub attributes: &'a [Attribute<'a>],
    /// Braces and all; parsed when the function is reached. A prototype has none.
    pub body: Option<&'a [Token<'a>]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct<'a> {
    pub name: Name<'a>,
    pub base: Option<TypeName<'a>>,
    pub fields: &'a [Variable<'a>],
    pub methods: &'a [Function<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    Variable(&'a Variable<'a>),
    Typedef(&'a Variable<'a>),
    Struct(&'a Struct<'a>),
    Function(&'a Function<'a>),
}

impl<'a> Item<'a> {
    pub fn name(self) -> Name<'a> {
        match self {
            Self::Variable(variable) | Self::Typedef(variable) => variable.name,
            Self::Struct(declared) => declared.name,
            Self::Function(function) => function.head.name,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Stmt<'a> {
    Declare(&'a [Item<'a>]),
    Expr(Expr<'a>),
    Block(&'a [Stmt<'a>]),
    If(Expr<'a>, &'a Stmt<'a>, Option<&'a Stmt<'a>>),
    Loop(&'a Loop<'a>),
    Switch(Expr<'a>, &'a [Case<'a>]),
    Return(Span, Option<Expr<'a>>),
    Break(Span),
    Continue(Span),
    Discard(Span),
}

/// `for`, `while` or `do`.
#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    pub start: Option<Stmt<'a>>,
    pub condition: Option<Expr<'a>>,
    pub step: Option<Expr<'a>>,
    pub body: Stmt<'a>,
    pub tests_first: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    pub span: Span,
    /// `None` for `default`.
    pub label: Option<Expr<'a>>,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: &'a ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Literal(Value),
    /// Without its quotes.
    Text(&'a str),
    Name(&'a str),
    Unary(UnaryOp, Expr<'a>),
    Binary(BinaryOp, [Expr<'a>; 2]),
    Select([Expr<'a>; 3]),
    /// `=`, or a compound assignment. `++i` is `i += 1`.
    Assign(Option<BinaryOp>, [Expr<'a>; 2]),
    /// `i++` or `i--`.
    PostStep(BinaryOp, Expr<'a>),
    Comma(&'a [Expr<'a>]),
    /// Braces in an initialiser.
    List(&'a [Expr<'a>]),
    Cast(TypeName<'a>, &'a [Option<Expr<'a>>], Expr<'a>),
    Construct(TypeName<'a>, &'a [Expr<'a>]),
    Call(Name<'a>, &'a [Expr<'a>]),
    /// `Struct::function(..)`.
    StaticCall(TypeName<'a>, Name<'a>, &'a [Expr<'a>]),
    Method(Expr<'a>, Name<'a>, &'a [Expr<'a>]),
    Member(Expr<'a>, Name<'a>),
    Index([Expr<'a>; 2]),
}
