//! Compiles stripes.glsl against Shadewick's headers.

use std::{env, error::Error, fs, path::Path};

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=stripes.glsl");
    let (headers, source) = (env::var("DEP_SHADEWICK_GLSL_INCLUDE")?, fs::read_to_string("stripes.glsl")?);
    for (kind, stage) in [(ShaderKind::Vertex, "SW_VERTEX"), (ShaderKind::Fragment, "SW_FRAGMENT")] {
        let mut options = CompileOptions::new()?;
        options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
        options.add_macro_definition(stage, None);
        options.set_include_callback(|name, _, _, _| match fs::read_to_string(Path::new(&headers).join(name)) {
            Ok(content) => Ok(ResolvedInclude { resolved_name: name.into(), content }),
            Err(error) => Err(error.to_string()),
        });
        let spirv = Compiler::new()?.compile_into_spirv(&source, kind, "stripes.glsl", "main", Some(&options))?;
        fs::write(Path::new(&env::var("OUT_DIR")?).join(stage), spirv.as_binary_u8())?;
    }
    Ok(())
}
