//! The Cg front end: preprocess, parse and check into a typed IR, and analyse that.

pub(crate) mod analysis;
pub(crate) mod ast;
pub(crate) mod check;
pub(crate) mod constant;
pub(crate) mod ir;
mod lex;
pub(crate) mod limits;
mod outline;
mod parse;
mod preprocess;
pub(crate) mod report;
mod source;
pub(crate) mod types;

pub use outline::{FunctionOutline, MemberUse, Outline, StructOutline, Variable, outline};
pub use preprocess::pragmas;
pub use source::{Chunk, Includes, Pragma, SourceFile, Unit};

use self::{
    check::Checker,
    report::{Outcome, Sources},
};
use crate::{Diagnostic, shader::Stage};

/// Parses a program as the first of `stages` sees it, and lends `work` a checker of it.
pub(crate) fn with_checker<T: Send>(
    unit: &Unit,
    stages: &[Stage],
    work: impl FnOnce(&mut Checker) -> Outcome<T> + Send,
) -> Result<T, Vec<Diagnostic>> {
    let run = || {
        let (arena, mut sources) = (bumpalo::Bump::new(), Sources::default());
        let tokens =
            preprocess::preprocess(&arena, unit, stages, &mut sources).map_err(|fault| sources.locate(fault))?;
        let outcome = Checker::new(&arena, &tokens, &sources).and_then(|mut checker| work(&mut checker));
        outcome.map_err(|fault| sources.locate(fault))
    };
    on_deep_stack(run).flatten().map_err(|diagnostic| vec![diagnostic])
}

/// Runs `work` on a stack of its own, since the caller's may be as small as a worker thread's.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| Diagnostic::error(format!("cannot start the Cg compiler: {error}")))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Cg's name for a type or function that people paste from GLSL.
fn cg_for_glsl(name: &str) -> Option<&'static str> {
    Some(match name {
        "vec2" => "float2",
        "vec3" => "float3",
        "vec4" => "float4",
        "mat2" => "float2x2",
        "mat3" => "float3x3",
        "mat4" => "float4x4",
        "mix" => "lerp",
        "fract" => "frac",
        "mod" => "fmod",
        "inversesqrt" => "rsqrt",
        "dFdx" => "ddx",
        "dFdy" => "ddy",
        _ => return None,
    })
}
