//! GLSL to SPIR-V, through shaderc and the cache.

use std::sync::LazyLock;

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::{
    Diagnostic,
    compile::cache::Cache,
    shader::{Stage, interface::GLSL_HEADERS},
};

const VARIABLES_HEADER: &str = "unity_variables.glsl";

static COMPILER: LazyLock<shaderc::Result<Compiler>> = LazyLock::new(Compiler::new);

/// A hash of all that decides the SPIR-V besides the GLSL, which itself names the stage.
static ENVIRONMENT: LazyLock<u64> = LazyLock::new(|| {
    xxh3_64(format!("{:?}", (env!("CARGO_PKG_VERSION"), shaderc::get_spirv_version(), GLSL_HEADERS)).as_bytes())
});

pub fn compile(stage: Stage, glsl: &str, cache: Option<&Cache>) -> Result<Vec<u32>, Diagnostic> {
    let key = xxh3_128_with_seed(glsl.as_bytes(), *ENVIRONMENT);
    if let Some(words) = cache.and_then(|cache| cache.get(key)) {
        return Ok(words);
    }
    let words = run(stage, glsl).map_err(|cause| {
        let error =
            Diagnostic::error(format!("the GLSL made for the {stage:?} stage did not compile: {}", cause.trim()));
        error.with_help("this is a fault in Shadewick; `shadewick compile --emit glsl` shows the code")
    })?;
    // A full or read-only disk only costs time.
    let _ = cache.map(|cache| cache.put(key, &words));
    Ok(words)
}

fn run(stage: Stage, glsl: &str) -> Result<Vec<u32>, String> {
    let compiler = COMPILER.as_ref().map_err(ToString::to_string)?;
    let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    // As in Direct3D, `min`, `max` and `saturate` prefer the operand that is not NaN.
    options.set_nan_clamp(true);
    options.set_suppress_warnings();
    options.set_include_callback(|name, _, _, _| {
        let (_, text) = GLSL_HEADERS.iter().find(|header| header.0 == name).ok_or("no such header")?;
        let content = if name == VARIABLES_HEADER { without_unused_functions(text, glsl) } else { (*text).into() };
        Ok(ResolvedInclude { resolved_name: name.into(), content })
    });
    let kind = match stage {
        Stage::Vertex => ShaderKind::Vertex,
        Stage::Hull => ShaderKind::TessControl,
        Stage::Domain => ShaderKind::TessEvaluation,
        Stage::Geometry => ShaderKind::Geometry,
        Stage::Fragment => ShaderKind::Fragment,
    };
    let compiled = compiler.compile_into_spirv(glsl, kind, "generated", "main", Some(&options));
    Ok(compiled.map_err(|error| error.to_string())?.as_binary().to_vec())
}

/// The header without the engine variables that `user` does not reach. Parsing them all would take longer than most
/// stages' own code does.
fn without_unused_functions(header: &str, user: &str) -> String {
    let (mut blocks, mut rest) = (Vec::new(), header);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let name = line.strip_prefix("vec4 ").or(line.strip_prefix("mat4 ")).and_then(|head| head.split_once('('));
        let is_open = name.is_some() && line.trim_end().ends_with('{');
        let (block, after) =
            rest.split_at(if is_open { rest.find("\n}").map_or(rest.len(), |end| end + 2) } else { line.len() });
        blocks.push((name.map(|(name, _)| name), block));
        rest = after;
    }
    // A function can be called only from a macro, or from further down.
    let macros = blocks.iter().filter(|(name, _)| name.is_none()).map(|(_, block)| *block);
    let mut callers: String = macros.chain([user]).collect();
    for (name, block) in blocks.iter_mut().rev() {
        match name {
            Some(name) if callers.contains(*name) => callers += block,
            Some(_) => *block = "",
            None => {}
        }
    }
    blocks.into_iter().map(|(_, block)| block).collect()
}

/// Pays for the GLSL compiler's slow first run. Call it on a spare thread while the device starts.
pub fn warm_up() {
    // A failure comes back with the first real program.
    let _ = run(Stage::Vertex, "#version 460\nvoid main() {}");
}
