//! Where each uniform, texture, sampler and buffer of a program lives.

use std::{cmp::Reverse, collections::BTreeSet, sync::LazyLock};

use foldhash::HashMap;

use super::stage::Checked;
use crate::{
    cg::{
        ir::{Global, Module, Storage},
        report::{Outcome, Span},
    },
    shader::{
        BufferSlot, Program, ProgramRequest, SamplerSlot, SamplerSource, Scalar, TextureKind, TexturePlace,
        TextureSlot, Uniform,
        interface::{EngineUniform, engine_uniforms},
    },
};

/// One mebibyte.
const MOST_RECORD_WORDS: u32 = 1 << 18;
/// Direct3D 11's own limit on the textures and buffers of a stage.
const MOST_RESOURCES: usize = 128;

static ENGINE: LazyLock<HashMap<&str, EngineUniform>> =
    LazyLock::new(|| engine_uniforms().map(|uniform| (uniform.name, uniform)).collect());

/// The header's function for a uniform, if the engine fills it and it is declared in a shape that fits.
pub fn engine_uniform(global: &Global) -> Option<EngineUniform> {
    let ty = global.ty.innermost().numeric().filter(|_| matches!(global.storage, Storage::Uniform))?;
    let fits =
        |engine: &EngineUniform| engine.is_matrix == ty.is_matrix() && (!ty.is_matrix() || ty.scalar == Scalar::Float);
    ENGINE.get(&*global.name).copied().filter(fits)
}

/// Hands out the words of a record. Rows start quads; single rows fill what those leave.
#[derive(Default)]
struct Packer {
    words: u32,
    /// By length: where the unused ends of quads start.
    gaps: [Vec<u32>; 4],
}

impl Packer {
    fn place(&mut self, rows: u32, columns: usize) -> u32 {
        let gap = (columns..4).filter(|_| rows == 1).find_map(|length| Some((self.gaps[length].pop()?, length)));
        let (start, length) = gap.unwrap_or_else(|| {
            self.words += 4 * rows;
            (self.words - 4 * rows, 4)
        });
        if length > columns {
            self.gaps[length - columns].extend((0..rows).map(|row| start + 4 * row + columns as u32));
        }
        start
    }
}

#[derive(Default)]
pub struct Layout {
    /// With no stages yet.
    pub program: Program,
    /// Of each material uniform, by its index among the globals.
    pub offsets: HashMap<usize, u32>,
}

impl Layout {
    pub fn new(module: &Module, stages: &[Checked], request: &ProgramRequest) -> Outcome<Self> {
        let (mut layout, mut packer) = (Self::default(), Packer::default());
        layout.place_uniforms(module, stages, &mut packer)?;
        layout.place_resources(module, stages, request, &mut packer)?;
        layout.program.record_words = packer.words;
        Ok(layout)
    }

    fn place_uniforms(&mut self, module: &Module, stages: &[Checked], packer: &mut Packer) -> Outcome<()> {
        let mut uniforms = Vec::new();
        for &index in stages.iter().flat_map(|stage| &stage.reach.globals).collect::<BTreeSet<_>>() {
            let global = &module.globals[index];
            if let Some(EngineUniform { name, .. }) = engine_uniform(global) {
                self.program.traits.reads_time |= name.ends_with("Time");
                self.program.traits.reads_ambient_probe |= name.starts_with("unity_SH");
            } else if let (Storage::Uniform, Some(ty)) = (&global.storage, global.ty.innermost().numeric()) {
                let (name, elements) = (global.name.clone(), global.ty.components() / ty.components());
                let uniform =
                    Uniform { name, scalar: ty.scalar, rows: ty.rows, columns: ty.columns, elements, offset: 0 };
                uniforms.push((index, elements * u32::from(ty.rows), uniform));
            }
        }
        uniforms.sort_by_key(|(_, rows, uniform)| (*rows == 1, Reverse(uniform.columns)));
        for (index, rows, uniform) in uniforms {
            let offset = packer.place(rows, uniform.columns.into());
            if packer.words > MOST_RECORD_WORDS {
                return Err(
                    Span::NOWHERE.error(format!("the uniforms take more than the limit of {MOST_RECORD_WORDS} words"))
                );
            }
            self.offsets.insert(index, offset);
            self.program.uniforms.push(Uniform { offset, ..uniform });
        }
        Ok(())
    }

    fn place_resources(
        &mut self,
        module: &Module,
        stages: &[Checked],
        request: &ProgramRequest,
        packer: &mut Packer,
    ) -> Outcome<()> {
        let reads = || stages.iter().flat_map(|stage| &stage.reach.texture_reads);
        let shadows: BTreeSet<_> =
            reads().filter(|read| read.sampler == Some(SamplerSource::Comparison)).map(|read| &*read.name).collect();
        let is_bindless =
            |name: &str| request.bindless_textures.iter().any(|other| other == name) && !shadows.contains(name);
        let mut bindings = 0..;
        let mut next_binding = || bindings.next().unwrap_or(0);
        let Program { textures, samplers, buffers, .. } = &mut self.program;
        for read in reads() {
            let mut needed = vec![(&*read.name, read.kind)];
            match &read.sampler {
                Some(SamplerSource::Texture(owner)) if is_bindless(owner) => {
                    needed.push((owner, module.sampler_owners.get(owner).copied().unwrap_or(read.kind)));
                }
                Some(source) if samplers.iter().all(|slot| slot.source != *source) => {
                    samplers.push(SamplerSlot { source: source.clone(), binding: next_binding() });
                }
                _ => {}
            }
            for (name, kind) in needed {
                if !textures.iter().any(|slot| slot.name == name && slot.kind == kind) {
                    let place = if is_bindless(name) {
                        TexturePlace::Bindless(packer.place(1, 1))
                    } else {
                        TexturePlace::Bound(next_binding())
                    };
                    textures.push(TextureSlot { name: name.into(), kind, is_shadow: shadows.contains(name), place });
                }
            }
            if textures.len().max(samplers.len()) > MOST_RESOURCES {
                break;
            }
        }
        let names: BTreeSet<_> = stages.iter().flat_map(|stage| &stage.reach.buffers).collect();
        buffers.extend(names.into_iter().map(|name| BufferSlot { name: name.to_string(), binding: next_binding() }));
        if samplers.len().max(textures.len() + buffers.len()) > MOST_RESOURCES {
            return Err(Span::NOWHERE
                .error(format!("the program reads more than the limit of {MOST_RESOURCES} textures and buffers")));
        }
        Ok(())
    }

    /// Where a texture that the program reads is, in a given shape or in any.
    pub fn texture(&self, name: &str, kind: Option<TextureKind>) -> Option<TexturePlace> {
        let found =
            self.program.textures.iter().find(|slot| slot.name == name && kind.is_none_or(|kind| kind == slot.kind));
        found.map(|slot| slot.place)
    }
}
