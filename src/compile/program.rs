//! One variant of a Cg program, from text to SPIR-V.

use super::cache::Cache;
use crate::{
    Diagnostic,
    cg::{Chunk, Unit},
    shader::{Listing, Program, ProgramRequest, Stage},
};

/// The function that runs as one stage.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// Which stage.
    pub stage: Stage,
    /// The function's name.
    pub name: String,
    /// The `#pragma` that names it.
    pub place: Option<Chunk>,
}

/// What to compile of a [`Unit`].
#[derive(Clone, Debug, Default)]
pub struct EntryPoints {
    /// In any order. The vertex and fragment stages are required.
    pub stages: Vec<EntryPoint>,
    /// The shader's properties. A uniform's initialiser draws a warning unless one of them feeds it.
    pub properties: Vec<String>,
}

/// Compiles a variant. Of the request only the bindless textures matter: the rest is in the unit's macros.
pub fn compile(
    _unit: &Unit,
    _entries: &EntryPoints,
    _request: &ProgramRequest,
    _cache: Option<&Cache>,
) -> Result<Program, Vec<Diagnostic>> {
    Err(vec![Diagnostic::unsupported("Cg cannot be compiled yet")])
}

/// The variant's Cg and GLSL.
pub fn listing(_unit: &Unit, _entries: &EntryPoints, _request: &ProgramRequest) -> Result<Listing, Vec<Diagnostic>> {
    Err(vec![Diagnostic::unsupported("Cg cannot be compiled yet")])
}

/// Pays for the GLSL compiler's slow first run. Call it on a spare thread while the device starts.
pub fn warm_up() {}
