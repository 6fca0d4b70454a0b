//! What a program declares, for generators that write code around it.

use super::{Chunk, Unit};
use crate::Diagnostic;

/// The declarations of a program, includes and all.
#[derive(Debug, Default)]
pub struct Outline {
    /// In source order.
    pub structs: Vec<StructOutline>,
    /// In source order, one for each overload.
    pub functions: Vec<FunctionOutline>,
    /// Uniforms, statics and resources.
    pub globals: Vec<Variable>,
}

/// A struct.
#[derive(Clone, Debug)]
pub struct StructOutline {
    /// As in the source.
    pub name: String,
    /// In order.
    pub fields: Vec<Variable>,
}

/// A function's signature.
#[derive(Clone, Debug)]
pub struct FunctionOutline {
    /// As in the source.
    pub name: String,
    /// Spelt as [`Variable::type_name`] is.
    pub result: String,
    /// In order.
    pub parameters: Vec<Variable>,
    /// Its name in the source.
    pub place: Chunk,
}

/// A field, parameter or global.
#[derive(Clone, Debug)]
pub struct Variable {
    /// As in the source.
    pub name: String,
    /// Valid Cg, with typedefs resolved and `half` and `fixed` spelt `float`: `float3`, `int`, `Input`, `sampler2D`.
    /// For an array, the type of an element.
    pub type_name: String,
    /// The length, if it is an array.
    pub elements: Option<u32>,
    /// In upper case, as written: `COLOR`, `TEXCOORD1`.
    pub semantic: Option<String>,
    /// It is an `out` or `inout` parameter.
    pub is_output: bool,
    /// Its name in the source.
    pub place: Chunk,
}

/// The members of a struct parameter that a function touches, also through calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemberUse {
    /// Those that it may read.
    pub read: Vec<String>,
    /// Those that it may write.
    pub written: Vec<String>,
}

impl Outline {
    /// For each parameter of the last function called `name`, the members that it touches.
    pub fn member_use(&self, name: &str) -> Result<Vec<MemberUse>, Vec<Diagnostic>> {
        Err(vec![Diagnostic::unsupported(format!("`{name}` cannot be checked yet"))])
    }
}

/// Parses a program. No function's body is checked until [`Outline::member_use`] asks for it.
pub fn outline(_unit: &Unit) -> Result<Outline, Vec<Diagnostic>> {
    Err(vec![Diagnostic::unsupported("Cg cannot be parsed yet")])
}
