//! `shadewick compile`: show what a shader becomes.

use std::path::{Path, PathBuf};

use super::{outcome::Outcome, print};
use crate::{
    Diagnostic, Result,
    compile::{ShaderLoader, default_request},
    files,
    math::ColorSpace,
    shader::{DrawPass, PassAction, ProgramRequest, Shader, Stage},
};

/// The options that `check` shares.
#[derive(clap::Args)]
pub(super) struct CompilerOptions {
    /// Look for includes here too. A copy of Unity's CGIncludes takes over from the built-in files.
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// The project's colour space.
    #[arg(long, value_parser = ["gamma", "linear"], default_value = "gamma")]
    color_space: String,
}

impl CompilerOptions {
    pub fn loader(&self) -> Result<ShaderLoader> {
        match self.include_dirs.iter().find(|folder| !folder.is_dir()) {
            Some(missing) => Err(Diagnostic::error("this include folder does not exist").in_file(missing).into()),
            None => Ok(ShaderLoader::new(self.include_dirs.clone())),
        }
    }

    pub fn color_space(&self) -> ColorSpace {
        if self.color_space == "linear" { ColorSpace::Linear } else { ColorSpace::Gamma }
    }
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .shader file, or the name of a built-in shader.
    shader: PathBuf,
    /// What to produce.
    #[arg(long, value_enum, default_value_t)]
    emit: Emit,
    /// Write a file for each pass and stage into this folder, instead of printing. SPIR-V goes to the current folder
    /// without it.
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Only this pass, by name or by number from 0. By default, every pass that a forward frame would use.
    #[arg(long, value_name = "PASS")]
    pass: Option<String>,
    /// Enable a keyword.
    #[arg(long = "keyword", value_name = "NAME")]
    keywords: Vec<String>,
    #[command(flatten)]
    compiler: CompilerOptions,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Emit {
    /// The Cg, with what was generated for surface and fixed-function shaders.
    Cg,
    /// The GLSL of each stage.
    #[default]
    Glsl,
    /// A SPIR-V module for each stage.
    Spirv,
}

pub(super) fn run(arguments: Arguments, outcome: &mut Outcome) -> Result<()> {
    let loader = arguments.compiler.loader()?;
    let built_in =
        arguments.shader.to_str().filter(|_| !arguments.shader.exists()).and_then(|name| loader.builtin(name));
    let loaded = built_in.map_or_else(|| loader.load(&arguments.shader), Ok);
    outcome.report(loader.take_warnings());
    let shader = match loaded {
        Ok(shader) => shader,
        Err(failures) => {
            outcome.report(failures);
            return Ok(());
        }
    };
    outcome.report(undeclared_keywords(&shader, &arguments.keywords));
    let folder = arguments.output.as_deref().or((arguments.emit == Emit::Spirv).then_some(Path::new("")));
    let stem = arguments.shader.file_stem().unwrap_or_default().to_string_lossy();
    for index in chosen_passes(&shader, arguments.pass.as_deref(), outcome) {
        let pass = &shader.passes[index];
        let PassAction::Draw(draw) = &pass.action else { continue };
        let request =
            default_request(&shader, pass.light_mode, draw, &arguments.keywords, arguments.compiler.color_space());
        for (extension, bytes) in products(draw, &request, arguments.emit, outcome) {
            let name = format!("{stem}.{index}.{extension}");
            match folder {
                Some(folder) => {
                    files::write_atomic(&folder.join(&name), &bytes)?;
                    print(format!("{}\n", folder.join(name).display()))?;
                }
                None => {
                    let title =
                        format!("// {name}: {:?} pass, keywords [{}]\n", pass.light_mode, request.keywords.join(" "));
                    print([title.as_bytes(), &bytes, b"\n"].concat())?;
                }
            }
        }
    }
    Ok(())
}

fn undeclared_keywords(shader: &Shader, keywords: &[String]) -> Vec<Diagnostic> {
    let sets = shader.passes.iter().flat_map(|pass| match &pass.action {
        PassAction::Draw(draw) => draw.keyword_sets.as_slice(),
        PassAction::Grab(_) => &[],
    });
    let declared: Vec<_> = sets.flat_map(|set| set.0.iter().flatten().map(String::as_str)).collect();
    let warn = |keyword: &String| {
        Diagnostic::warning(format!("no pass declares the keyword `{keyword}`"))
            .suggesting(keyword, declared.iter().copied())
    };
    keywords.iter().filter(|keyword| !declared.contains(&keyword.as_str())).map(warn).collect()
}

fn chosen_passes(shader: &Shader, wanted: Option<&str>, outcome: &mut Outcome) -> Vec<usize> {
    let Some(wanted) = wanted else { return shader.forward_passes().chain(shader.shadow_caster()).collect() };
    let is_wanted =
        |&index: &usize| wanted.parse() == Ok(index) || shader.passes[index].name.eq_ignore_ascii_case(wanted);
    let chosen: Vec<_> = (0..shader.passes.len()).filter(is_wanted).collect();
    if chosen.is_empty() {
        let known =
            shader.passes.iter().enumerate().map(|(index, pass)| format!("{index} {}", pass.name).trim().to_owned());
        let failure = Diagnostic::error(format!("the shader has no pass `{wanted}`"));
        outcome.report([failure.with_help(format!("its passes are: {}", Vec::from_iter(known).join(", ")))]);
    }
    chosen
}

/// Each file's extension and contents. Text is given even for a variant that goes on to fail, since it helps to see why.
fn products(pass: &DrawPass, request: &ProgramRequest, emit: Emit, outcome: &mut Outcome) -> Vec<(String, Vec<u8>)> {
    let program = pass.source.program(request);
    outcome.report(program.as_ref().map_or_else(Vec::clone, |program| program.warnings.clone()));
    let listing = || pass.source.listing(request).into_iter();
    match emit {
        Emit::Cg => listing().map(|listing| ("cg".into(), listing.cg.into())).collect(),
        Emit::Glsl => listing()
            .flat_map(|listing| listing.glsl)
            .map(|(stage, text)| (extension(stage).into(), text.into()))
            .collect(),
        Emit::Spirv => {
            let stages = program.iter().flat_map(|program| &program.stages);
            stages
                .map(|(stage, words)| (format!("{}.spv", extension(*stage)), bytemuck::cast_slice(words).into()))
                .collect()
        }
    }
}

fn extension(stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex => "vert",
        Stage::Hull => "tesc",
        Stage::Domain => "tese",
        Stage::Geometry => "geom",
        Stage::Fragment => "frag",
    }
}
