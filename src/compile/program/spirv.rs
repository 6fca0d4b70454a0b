//! GLSL to SPIR-V, through shaderc and the cache.

use std::sync::LazyLock;

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::{
    Diagnostic,
    compile::cache::Cache,
    shader::{Stage, interface::GLSL_HEADERS},
};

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
        Ok(ResolvedInclude { resolved_name: name.into(), content: (*text).into() })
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

/// Pays for the GLSL compiler's slow first run. Call it on a spare thread while the device starts.
pub fn warm_up() {
    // A failure comes back with the first real program.
    let _ = run(Stage::Vertex, "#version 460\nvoid main() {}");
}
