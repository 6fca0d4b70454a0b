//! Compiles `shaders/` from GLSL to SPIR-V, and lists the results for `src/shader/spirv.rs`.
//!
//! A `.comp` file is one compute shader. A `.glsl` file outside `shaders/include` is a vertex and a fragment shader,
//! compiled once for each word after `// Variants:`, which is defined as a macro, and each of those also bindless if
//! it declares a texture.

use std::{env, error::Error, fmt::Write, fs, path::Path};

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

fn compile(
    compiler: &Compiler,
    path: &Path,
    source: &str,
    kind: ShaderKind,
    macros: &[&str],
) -> Result<Vec<u8>, shaderc::Error> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_warnings_as_errors();
    macros.iter().filter(|name| !name.is_empty()).for_each(|name| options.add_macro_definition(name, None));
    options.set_include_callback(|name, _, _, _| {
        let content = fs::read_to_string(Path::new("shaders/include").join(name)).map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name: name.into(), content })
    });
    Ok(compiler
        .compile_into_spirv(source, kind, &path.to_string_lossy(), "main", Some(&options))?
        .as_binary_u8()
        .to_vec())
}

fn build() -> Result<(), Box<dyn Error>> {
    let (compiler, out) = (Compiler::new()?, env::var("OUT_DIR")?);
    let mut table = String::from("&[\n");
    for folder in ["batch", "passes", "stock"] {
        for entry in fs::read_dir(Path::new("shaders").join(folder))? {
            let path = entry?.path();
            let (source, stem) = (fs::read_to_string(&path)?, path.file_stem().unwrap_or_default().to_string_lossy());
            let stages: &[_] = match path.extension().and_then(|extension| extension.to_str()) {
                Some("comp") => &[(ShaderKind::Compute, "")],
                Some("glsl") => &[(ShaderKind::Vertex, "SW_VERTEX"), (ShaderKind::Fragment, "SW_FRAGMENT")],
                _ => continue,
            };
            let variants = source.lines().find_map(|line| line.strip_prefix("// Variants: ")).unwrap_or("");
            let bindings: &[_] = if source.contains("SW_TEXTURE_2D") { &["", "SW_BINDLESS"] } else { &[""] };
            for variant in variants.split(' ') {
                for (&(kind, stage), binding) in
                    stages.iter().flat_map(|stage| bindings.iter().map(move |b| (stage, b)))
                {
                    let name = [&stem, variant, stage, binding].join("-");
                    fs::write(
                        Path::new(&out).join(&name),
                        compile(&compiler, &path, &source, kind, &[variant, stage, binding])?,
                    )?;
                    writeln!(table, "({name:?}, include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{name}\"))),")?;
                }
            }
        }
    }
    Ok(fs::write(Path::new(&out).join("spirv.rs"), table + "]")?)
}

fn main() {
    // The asset folders are embedded, and only this notices a new file in them.
    for folder in ["shaders", "assets/include", "assets/shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // A dependant's build script finds the headers in DEP_SHADEWICK_GLSL_INCLUDE.
    println!("cargo::metadata=glsl_include={}/shaders/include", env!("CARGO_MANIFEST_DIR"));
    if let Err(error) = build() {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}
