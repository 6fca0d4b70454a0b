//! Shaders written in GLSL and compiled ahead of time.

use std::sync::Arc;

use super::*;
use crate::Diagnostic;

/// The SPIR-V of a vertex and a fragment stage, as `include_bytes!` gives it.
#[derive(Clone, Copy, Debug)]
pub struct StagePair<'a> {
    /// Compiled with `SW_VERTEX` defined.
    pub vertex: &'a [u8],
    /// Compiled with `SW_FRAGMENT` defined.
    pub fragment: &'a [u8],
}

impl StagePair<'_> {
    pub(crate) fn stages(&self) -> Vec<(Stage, Vec<u32>)> {
        let stages = [(Stage::Vertex, self.vertex), (Stage::Fragment, self.fragment)];
        stages.map(|(stage, bytes)| (stage, bytemuck::pod_collect_to_vec(bytes))).into()
    }
}

/// A pass written against `shadewick.glsl`. It batches as a ShaderLab pass does.
///
/// Each property takes one quad of the material record, in order, for `sw_material_vector`. A texture takes two: one
/// for `SW_TEXTURE_2D`, then its tiling and offset. The SPIR-V is trusted: it goes to the driver unchecked.
#[derive(Clone, Debug)]
pub struct GlslPass<'a> {
    /// The stages.
    pub spirv: StagePair<'a>,
    /// The same with `SW_BINDLESS` defined, so that different textures share a draw call where the device allows.
    pub bindless_spirv: Option<StagePair<'a>>,
    /// When it is drawn.
    pub light_mode: LightMode,
    /// Blend, depth and cull state.
    pub state: PassState,
    /// What the author promises of it.
    pub traits: ProgramTraits,
}

impl<'a> GlslPass<'a> {
    /// An opaque ForwardBase pass.
    pub fn new(spirv: StagePair<'a>) -> Self {
        let traits =
            ProgramTraits { writes_color: true, reads_time: true, reads_ambient_probe: true, ..Default::default() };
        Self { spirv, bindless_spirv: None, light_mode: LightMode::ForwardBase, state: PassState::default(), traits }
    }

    fn program(&self, properties: &[Property], spirv: StagePair, is_bindless: bool) -> Arc<Program> {
        let mut program = Program { stages: spirv.stages(), traits: self.traits, ..Program::default() };
        for Property { name, kind, .. } in properties {
            let mut name = name.clone();
            if let PropertyKind::Texture(kind, _) = *kind {
                let binding = 2 * program.textures.len() as u32;
                let place = if is_bindless {
                    TexturePlace::Bindless(program.record_words)
                } else {
                    TexturePlace::Bound(binding)
                };
                program.textures.push(TextureSlot { name: name.clone(), kind, is_shadow: false, place });
                if !is_bindless {
                    program
                        .samplers
                        .push(SamplerSlot { source: SamplerSource::Texture(name.clone()), binding: binding + 1 });
                }
                program.record_words += 4;
                name += "_ST";
            }
            let offset = program.record_words;
            program.uniforms.push(Uniform { name, scalar: Scalar::Float, rows: 1, columns: 4, elements: 1, offset });
            program.record_words += 4;
        }
        Arc::new(program)
    }

    pub(super) fn pass(self, properties: &[Property]) -> Pass {
        let source = Arc::new(Precompiled {
            bound: self.program(properties, self.spirv, false),
            bindless: self.bindless_spirv.map(|spirv| self.program(properties, spirv, true)),
        });
        let draw = DrawPass { state: self.state, keyword_sets: Vec::new(), source };
        Pass { name: String::new(), light_mode: self.light_mode, action: PassAction::Draw(Box::new(draw)) }
    }
}

struct Precompiled {
    bound: Arc<Program>,
    bindless: Option<Arc<Program>>,
}

impl ProgramSource for Precompiled {
    fn program(&self, request: &ProgramRequest) -> Result<Arc<Program>, Vec<Diagnostic>> {
        let is_allowed = |program: &&Arc<Program>| {
            program.textures.iter().all(|slot| request.bindless_textures.contains(&slot.name))
        };
        Ok(self.bindless.as_ref().filter(is_allowed).unwrap_or(&self.bound).clone())
    }

    fn can_be_bindless(&self) -> bool {
        self.bindless.is_some() || self.bound.textures.is_empty()
    }
}

impl Shader {
    /// An opaque shader of GLSL passes. It needs no compiler at run time.
    pub fn from_glsl<'a>(
        name: &str,
        properties: Vec<Property>,
        passes: impl IntoIterator<Item = GlslPass<'a>>,
    ) -> Self {
        let passes = passes.into_iter().map(|pass| pass.pass(&properties)).collect();
        let tags = vec![("rendertype".into(), "Opaque".into())];
        Self { name: name.into(), path: None, properties, tags, queue: queue::GEOMETRY, passes }
    }
}
