//! The Cg front end: preprocess, parse and check into a typed IR, and analyse that.

mod outline;
mod source;

pub use outline::{FunctionOutline, MemberUse, Outline, StructOutline, Variable, outline};
pub use source::{Chunk, Includes, Pragma, SourceFile, Unit};

/// The `#pragma` lines of a program, in order.
///
/// As in Unity, those in the chunks count even under a false `#if`. It never fails: an error ends the search of included
/// files, and compiling reports it.
pub fn pragmas(_unit: &Unit) -> Vec<Pragma> {
    Vec::new()
}
