//! From a parsed file to a shader: the choice of SubShader, its passes, `UsePass` and `Fallback`.

use std::{path::PathBuf, sync::Arc};

use super::{
    ShaderLoader,
    directives::{Directives, Platforms},
    fixed_function,
    includes::Resolver,
    library, lints,
    program::EntryPoints,
    surface::{self, SurfacePass},
    tags,
    variants::{self, IMPLICIT_INCLUDES, PassSource},
};
use crate::{
    Diagnostic,
    cg::{self, Chunk, SourceFile, Unit},
    diagnostic::Severity,
    shader::{DrawPass, LightMode, Pass, PassAction, PassState, Property, Shader, Stage, queue},
    shaderlab::{self, Entry, Language, PassBlock, ProgramBlock, Quoted, Span, SubShader},
};

/// After `UsePass` is followed.
const MAX_PASSES: usize = 1024;

type Assembled<T> = Result<T, Vec<Diagnostic>>;

/// A SubShader that is meant for the Built-in pipeline, with the directives of each entry.
struct Candidate<'a> {
    sub_shader: &'a SubShader,
    entries: Vec<(&'a Entry, Directives)>,
    warnings: Vec<Diagnostic>,
}

impl Candidate<'_> {
    fn runs_on(&self, is_allowed: fn(Platforms) -> bool) -> bool {
        self.entries.iter().all(|(_, directives)| is_allowed(directives.platforms))
    }
}

pub(super) struct Assembler<'a> {
    loader: &'a ShaderLoader,
    file: Arc<SourceFile>,
    resolver: Arc<Resolver>,
    /// The shaders being loaded, ending with this one.
    chain: &'a [PathBuf],
    properties: Vec<Property>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Assembler<'a> {
    pub fn new(loader: &'a ShaderLoader, file: Arc<SourceFile>, chain: &'a [PathBuf]) -> Self {
        let path = (!library::is_built_in(&file)).then(|| file.path.clone());
        let resolver = Arc::new(Resolver::new(loader.files.clone(), path));
        Self { loader, file, resolver, chain, properties: Vec::new(), warnings: Vec::new() }
    }

    fn chunk(&self, span: &Span) -> Chunk {
        Chunk { file: self.file.clone(), range: span.clone() }
    }

    fn at(&self, span: &Span, diagnostic: Diagnostic) -> Diagnostic {
        self.chunk(span).locate(diagnostic)
    }

    fn warn(&mut self, span: &Span, warning: Diagnostic) {
        self.warnings.push(self.at(span, Diagnostic { severity: Severity::Warning, ..warning }));
    }

    pub fn shader(&mut self) -> Assembled<Shader> {
        let parsed = shaderlab::parse(&self.file.path, &self.file.text).map_err(|failure| vec![failure])?;
        (self.properties, self.warnings) = (parsed.properties, parsed.warnings);
        let mut shader = Shader {
            name: parsed.name.text,
            path: (!library::is_built_in(&self.file)).then(|| self.file.path.clone()),
            properties: self.properties.clone(),
            tags: Vec::new(),
            queue: queue::GEOMETRY,
            passes: Vec::new(),
        };
        match (self.choose(&parsed.sub_shaders)?, &parsed.fallback) {
            (Some(chosen), fallback) => {
                self.fill(&mut shader, chosen)?;
                if let (None, Some(name)) = (shader.shadow_caster(), fallback) {
                    shader.passes.extend(self.fallback_caster(name));
                }
            }
            (None, Some(name)) => {
                let other = self.named(&name.text, &name.span)?;
                (shader.tags, shader.queue, shader.passes) = (other.tags.clone(), other.queue, other.passes.clone());
            }
            (None, None) => {
                let failure = Diagnostic::error("the shader has no SubShader with a pass, and no Fallback");
                return Err(vec![self.at(&parsed.name.span, failure)]);
            }
        }
        Ok(shader)
    }

    /// The first SubShader for Direct3D 11, or else the first for Vulkan. `None` means that all are empty.
    fn choose<'s>(&mut self, sub_shaders: &'s [SubShader]) -> Assembled<Option<Candidate<'s>>> {
        let (mut for_vulkan, mut first_refusal) = (None, None);
        for sub_shader in sub_shaders.iter().filter(|sub_shader| !sub_shader.entries.is_empty()) {
            let refusal = match self.candidate(sub_shader) {
                Ok(candidate) if candidate.runs_on(|platforms| platforms.d3d11) => return Ok(Some(candidate)),
                Ok(candidate) if candidate.runs_on(|platforms| platforms.vulkan) => {
                    for_vulkan.get_or_insert(candidate);
                    continue;
                }
                Ok(_) => {
                    let refusal = Diagnostic::unsupported("this SubShader excludes both Direct3D 11 and Vulkan");
                    self.at(
                        &sub_shader.span,
                        refusal.with_help("remove `#pragma only_renderers` or `exclude_renderers`"),
                    )
                }
                Err(refusal) => refusal,
            };
            first_refusal.get_or_insert(refusal);
        }
        match (for_vulkan, first_refusal) {
            (None, Some(refusal)) => Err(vec![refusal]),
            (candidate, _) => Ok(candidate),
        }
    }

    fn candidate<'s>(&self, sub_shader: &'s SubShader) -> Result<Candidate<'s>, Diagnostic> {
        let refuse = |span, message: String| Err(self.at(span, Diagnostic::unsupported(message)));
        if let Some(pipeline) = sub_shader.tags.get("renderpipeline").filter(|pipeline| !pipeline.text.is_empty()) {
            return refuse(&pipeline.span, format!("shaders for {} are not supported", pipeline_name(&pipeline.text)));
        }
        if let Some(package) = self.missing_package(&sub_shader.packages) {
            return refuse(&package.span, format!("this SubShader needs the package {}", package.text));
        }
        let mut candidate = Candidate { sub_shader, entries: Vec::new(), warnings: Vec::new() };
        for entry in &sub_shader.entries {
            let directives = match entry {
                Entry::Pass(block) if self.missing_package(&block.packages).is_some() => continue,
                Entry::Pass(PassBlock { program: Some(program), .. })
                | Entry::Surface(PassBlock { program: Some(program), .. }) => {
                    if program.language == Language::Glsl {
                        return refuse(&program.keyword, "GLSLPROGRAM is not supported".into());
                    }
                    let unit = self.unit(self.program_chunks(program), &Directives::default(), "");
                    Directives::read(&cg::pragmas(&unit), &mut candidate.warnings)
                }
                _ => Directives::default(),
            };
            candidate.entries.push((entry, directives));
        }
        Ok(candidate)
    }

    fn missing_package<'p>(&self, packages: &'p [Quoted]) -> Option<&'p Quoted> {
        packages.iter().filter(|package| package.text != "unity").find(|package| {
            package.text.starts_with("com.unity.render-pipelines")
                || self.resolver.package_folder(&package.text).is_none()
        })
    }

    fn fill(&mut self, shader: &mut Shader, chosen: Candidate) -> Assembled<()> {
        let Candidate { sub_shader, entries, warnings } = chosen;
        self.warnings.extend(warnings);
        // Later tags override earlier ones, and a lookup finds the first.
        shader.tags = sub_shader.tags.0.iter().rev().map(|(key, value)| (key.clone(), value.text.clone())).collect();
        if let Some(tag) = sub_shader.tags.get("queue") {
            match tags::render_queue(&tag.text) {
                Ok(queue) => shader.queue = queue,
                Err(warning) => self.warn(&tag.span, warning),
            }
        }
        for (entry, directives) in entries {
            let passes = match entry {
                Entry::Pass(block) => vec![self.pass(block, directives, shader.queue)?],
                Entry::Surface(block) => self.surface_passes(block, directives)?,
                Entry::Grab(block, texture) => {
                    let action = PassAction::Grab(texture.clone());
                    vec![Pass { name: block.name.clone(), light_mode: self.light_mode(block), action }]
                }
                Entry::Use(name) => self.used_passes(name, shader)?,
            };
            shader.passes.extend(passes);
            if shader.passes.len() > MAX_PASSES {
                let failure = Diagnostic::error(format!("the shader is past the limit of {MAX_PASSES} passes"));
                return Err(vec![self.at(&sub_shader.span, failure)]);
            }
        }
        if shader.forward_passes().all(|index| matches!(shader.passes[index].action, PassAction::Grab(_))) {
            self.explain_undrawn(sub_shader)?;
        }
        Ok(())
    }

    /// A SubShader with no forward pass is unsupported if it was written for another pipeline or path.
    fn explain_undrawn(&self, sub_shader: &SubShader) -> Assembled<()> {
        for entry in &sub_shader.entries {
            let Entry::Pass(block) = entry else { continue };
            let Some(tag) = block.tags.get("lightmode") else { continue };
            let kind = match tag.text.to_lowercase().as_str() {
                "deferred" | "prepassbase" | "prepassfinal" => "deferred-only shaders",
                "forward" | "forwardonly" | "gbuffer" => "HDRP shaders",
                mode if ["universal", "lightweight", "srp"].iter().any(|prefix| mode.starts_with(prefix)) => {
                    "URP shaders"
                }
                _ => continue,
            };
            return Err(vec![self.at(&tag.span, Diagnostic::unsupported(format!("{kind} are not supported")))]);
        }
        Ok(())
    }

    fn light_mode(&mut self, block: &PassBlock) -> LightMode {
        let Some(tag) = block.tags.get("lightmode") else { return LightMode::Always };
        tags::light_mode(&tag.text).unwrap_or_else(|warning| {
            self.warn(&tag.span, warning);
            LightMode::Other
        })
    }

    fn program_chunks(&self, program: &ProgramBlock) -> Vec<Chunk> {
        program.shared.iter().chain([&program.body]).map(|span| self.chunk(span)).collect()
    }

    fn unit(&self, chunks: Vec<Chunk>, directives: &Directives, light_mode: &str) -> Unit {
        let defines = variants::pass_macros(directives.target, &light_mode.to_lowercase());
        Unit { chunks, defines, includes: self.resolver.clone(), origin: None }
    }

    fn draw(&self, state: PassState, unit: Unit, directives: Directives, surface: Option<SurfacePass>) -> PassAction {
        let keyword_sets = directives.keyword_sets();
        let properties = self.properties.iter().map(|property| property.name.clone()).collect();
        let may_cover_by_alpha = state.alpha_to_mask != PassState::default().alpha_to_mask;
        let entries = EntryPoints { stages: directives.stages, properties, may_cover_by_alpha };
        let source = Arc::new(PassSource::new(unit, entries, surface, self.loader.cache.clone()));
        PassAction::Draw(Box::new(DrawPass { state, keyword_sets, source }))
    }

    fn pass(&mut self, block: &PassBlock, mut directives: Directives, queue: i32) -> Assembled<Pass> {
        let light_mode = self.light_mode(block);
        let (chunks, origin) = match &block.program {
            Some(program) => {
                if light_mode != LightMode::Other {
                    self.require_stages(program, &directives)?;
                }
                // Skyboxes are given the sun without asking.
                if light_mode == LightMode::Always && queue > queue::BACKGROUND {
                    self.warnings.extend(lints::light_without_mode(&self.chunk(&program.body)));
                }
                let implicit = (program.language == Language::Cg).then(|| IMPLICIT_INCLUDES.clone());
                (implicit.into_iter().chain(self.program_chunks(program)).collect(), &program.keyword)
            }
            None => {
                (vec![fixed_function::lower(&block.fixed_function, &self.properties, &mut directives)], &block.span)
            }
        };
        let tag = block.tags.get("lightmode").map_or("", |tag| &tag.text);
        let unit = Unit { origin: Some(self.chunk(origin)), ..self.unit(chunks, &directives, tag) };
        Ok(Pass {
            name: block.name.clone(),
            light_mode,
            action: self.draw(block.state.clone(), unit, directives, None),
        })
    }

    fn require_stages(&self, program: &ProgramBlock, directives: &Directives) -> Assembled<()> {
        if let Some(pragma) = &directives.surface {
            let failure = Diagnostic::error("a surface shader cannot stand inside a Pass");
            return Err(vec![pragma.place.locate(failure.with_help("remove the `Pass { }` around the program"))]);
        }
        for (stage, line) in [(Stage::Vertex, "#pragma vertex vert"), (Stage::Fragment, "#pragma fragment frag")] {
            if !directives.has(stage) {
                let failure = Diagnostic::error(format!(
                    "this program names no {} function",
                    format!("{stage:?}").to_lowercase()
                ));
                return Err(vec![self.at(&program.keyword, failure.with_help(format!("add a line such as `{line}`")))]);
            }
        }
        Ok(())
    }

    fn surface_passes(&mut self, block: &PassBlock, directives: Directives) -> Assembled<Vec<Pass>> {
        let (Some(program), Some(pragma)) = (&block.program, &directives.surface) else {
            let failure = Diagnostic::error("a program outside a Pass must have a `#pragma surface` line");
            return Err(vec![
                self.at(&block.span, failure.with_help("put `Pass { }` around a vertex and fragment program")),
            ]);
        };
        let surfaces =
            surface::passes(pragma, &mut self.warnings).map_err(|failure| vec![pragma.place.locate(failure)])?;
        let passes = surfaces.into_iter().map(|surface| {
            let (name, light_mode) = (surface.name().into(), surface.light_mode);
            let directives = surface.directives(directives.clone());
            let unit = self.unit(self.program_chunks(program), &directives, &format!("{light_mode:?}"));
            let unit = Unit { origin: Some(pragma.place.clone()), ..unit };
            Pass {
                name,
                light_mode,
                action: self.draw(surface.state(block.state.clone()), unit, directives, Some(surface)),
            }
        });
        Ok(passes.collect())
    }

    fn named(&self, name: &str, span: &Span) -> Assembled<Arc<Shader>> {
        let loaded = self.loader.load_named(name, &self.resolver, self.chain);
        loaded.map_err(|failure| vec![self.at(span, failure)])?.shader
    }

    /// `so_far` is this shader, which may repeat one of its own passes.
    fn used_passes(&self, path: &Quoted, so_far: &Shader) -> Assembled<Vec<Pass>> {
        let fail = |failure| vec![self.at(&path.span, failure)];
        let (shader_name, pass_name) = (path.text.rsplit_once('/'))
            .ok_or_else(|| fail(Diagnostic::error("`UsePass` takes a shader's name, a slash and a pass's name")))?;
        let called = |shader: &Shader| -> Vec<Pass> {
            shader.passes.iter().filter(|pass| pass.name.eq_ignore_ascii_case(pass_name)).cloned().collect()
        };
        if shader_name == so_far.name && !called(so_far).is_empty() {
            return Ok(called(so_far));
        }
        let other = self.named(shader_name, &path.span)?;
        let passes = called(&other);
        // Unity generates these for surface shaders and has them in its own; a forward frame never draws them.
        let is_never_drawn = ["META", "DEFERRED", "PREPASS"].iter().any(|name| name.eq_ignore_ascii_case(pass_name));
        if passes.is_empty() && !is_never_drawn {
            let failure = Diagnostic::error(format!("`{shader_name}` has no pass called `{pass_name}`"));
            return Err(fail(failure.suggesting(pass_name, other.passes.iter().map(|pass| pass.name.as_str()))));
        }
        Ok(passes)
    }

    fn fallback_caster(&mut self, name: &Quoted) -> Option<Pass> {
        let cause = match self.loader.load_named(&name.text, &self.resolver, self.chain).map(|loaded| loaded.shader) {
            Ok(Ok(other)) => return other.shadow_caster().map(|index| other.passes[index].clone()),
            Ok(Err(_)) => Diagnostic::error(format!("the shader `{}` does not load", name.text)),
            Err(failure) => failure,
        };
        let message = format!("{}, so the Fallback gives no shadow", cause.message);
        self.warn(&name.span, Diagnostic { message, ..cause });
        None
    }
}

fn pipeline_name(tag: &str) -> &str {
    match tag {
        "UniversalPipeline" | "UniversalRenderPipeline" => "URP",
        "HDRenderPipeline" | "HighDefinitionRenderPipeline" => "HDRP",
        other => other,
    }
}
