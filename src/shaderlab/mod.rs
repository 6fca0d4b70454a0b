//! ShaderLab: the text of a `.shader` file as properties, subshaders, passes and state.
//!
//! Programs stay unparsed, as ranges of the text. Whatever a Category or SubShader passes down is already applied to
//! each pass.

mod blocks;
pub(crate) mod fixed_function;
mod properties;
mod scanner;
mod state;
#[cfg(test)]
mod tests;

use std::{ops::Range, path::Path};

use self::{fixed_function::FixedFunction, scanner::Scanner};
use crate::{
    Diagnostic,
    shader::{PassState, Property},
};

/// Each warning searches the text for its line, so a file full of them would take quadratic time.
pub(crate) const MAX_WARNINGS: usize = 50;

/// Bytes of the file's text.
pub(crate) type Span = Range<usize>;

/// A quoted string, without its quotes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Quoted {
    pub text: String,
    pub span: Span,
}

/// A whole `.shader` file.
#[derive(Debug, Default)]
pub(crate) struct ShaderFile {
    pub name: Quoted,
    pub properties: Vec<Property>,
    pub sub_shaders: Vec<SubShader>,
    pub fallback: Option<Quoted>,
    pub warnings: Vec<Diagnostic>,
}

/// Tags in the order written, outer blocks first, with keys in lower case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags(pub Vec<(String, Quoted)>);

impl Tags {
    /// The innermost value of the tag.
    pub fn get(&self, key: &str) -> Option<&Quoted> {
        self.0.iter().rev().find(|(known, _)| known == key).map(|(_, value)| value)
    }
}

#[derive(Debug)]
pub(crate) struct SubShader {
    /// Its keyword.
    pub span: Span,
    pub tags: Tags,
    /// From `PackageRequirements`.
    pub packages: Vec<Quoted>,
    pub entries: Vec<Entry>,
}

/// Something in a SubShader that gives passes.
#[derive(Debug)]
pub(crate) enum Entry {
    Pass(PassBlock),
    /// A program outside any pass, which must be a surface shader.
    Surface(PassBlock),
    /// A GrabPass, with the name of its texture.
    Grab(PassBlock, Option<String>),
    Use(Quoted),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PassBlock {
    /// Its keyword.
    pub span: Span,
    pub name: String,
    pub tags: Tags,
    pub packages: Vec<Quoted>,
    pub state: PassState,
    pub fixed_function: FixedFunction,
    pub program: Option<ProgramBlock>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Cg,
    Hlsl,
    Glsl,
}

#[derive(Clone, Debug)]
pub(crate) struct ProgramBlock {
    pub language: Language,
    /// The word `CGPROGRAM`.
    pub keyword: Span,
    /// The `CGINCLUDE` blocks in scope, in file order.
    pub shared: Vec<Span>,
    pub body: Span,
}

/// Parses `text`, which is the whole of the file at `path`.
pub(crate) fn parse(path: &Path, text: &str) -> Result<ShaderFile, Diagnostic> {
    blocks::shader(Scanner::new(path, text))
}

/// The name after the `Shader` keyword, without parsing the rest.
pub(crate) fn shader_name(text: &str) -> Option<String> {
    let mut scanner = Scanner::new(Path::new(""), text);
    scanner.eat_word("Shader").then(|| scanner.quoted().ok()).flatten().map(|name| name.text)
}
