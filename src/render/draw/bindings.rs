//! Finds the textures, samplers and buffers that a draw's own descriptor set holds.

use std::sync::Arc;

use foldhash::HashMap;

use super::Role;
use crate::{
    Result,
    batch::{LightIndex, Resource, Setup},
    gpu::{Binding, DescriptorSet, Image, Pipeline},
    render::{
        frame::Frame,
        passes::{Environment, REFLECTION_SAMPLER},
        textures::{Sampled, Textures},
    },
    scene::{LightKind, Scene, Value},
    shader::{DefaultTexture, Filter, Sampler, SamplerSource, TextureKind, TexturePlace},
};

/// The pictures that one camera has made so far, all ready to be sampled.
#[derive(Default)]
pub(in crate::render) struct Inputs {
    /// Camera textures, grabs and the targets of image effects, by name.
    pub pictures: HashMap<String, Arc<Image>>,
    pub shadows: HashMap<LightIndex, Arc<Image>>,
}

struct Sources<'a> {
    scene: &'a Scene,
    setup: &'a Setup,
    lit: &'a crate::batch::Lit,
    textures: &'a Textures,
    environment: &'a Environment,
    inputs: &'a Inputs,
    role: Role,
}

fn buffer<'a>(scene: &'a Scene, setup: &'a Setup, name: &str) -> Option<&'a Arc<[u32]>> {
    match (setup.resources.iter().find(|(known, _)| known == name), scene.globals.get(name)) {
        (Some((_, Resource::Buffer(words))), _) => Some(&words.0),
        (_, Some(Value::Buffer(words))) => Some(words),
        _ => None,
    }
}

impl<'a> Sources<'a> {
    /// The material's texture, else the frame's, else a global one, else gray. An image effect prefers the frame's.
    fn find(&self, name: &str, kind: TextureKind) -> (&'a Image, Sampler) {
        let of = |sampled: &'a Sampled| (&*sampled.image, sampled.sampler);
        let engine = &self.textures.engine;
        let material = self.setup.resources.iter().find_map(|(known, resource)| match resource {
            Resource::Texture(id, default) if known == name => Some(of(self.textures.or_default(*id, kind, *default))),
            _ => None,
        });
        let cookie = || self.lit.light.cookie.and_then(|cookie| self.textures.get(cookie));
        let frame = || match name {
            "_ShadowMapTexture" => Some(match self.inputs.shadows.get(&self.setup.light) {
                Some(map) => (&**map, Sampler::CLAMPED),
                None => of(engine.default(kind, DefaultTexture::White)),
            }),
            "_LightTexture0" if self.lit.light.kind == LightKind::Spot => {
                Some((&*cookie().unwrap_or(&engine.spot_cookie).image, Sampler::CLAMPED))
            }
            "_LightTexture0" => Some(of(cookie().unwrap_or(&engine.falloff))),
            "_LightTextureB0" => Some(of(&engine.falloff)),
            "_DitherMaskLOD" => Some(of(&engine.dither)),
            "unity_NHxRoughness" => Some(of(&engine.highlight)),
            "unity_SpecCube0" | "unity_SpecCube1" => Some(match self.environment.reflection(self.setup.probe) {
                Some(cube) => (cube, REFLECTION_SAMPLER),
                None => of(engine.default(kind, DefaultTexture::Black)),
            }),
            _ => self.inputs.pictures.get(name).map(|picture| {
                // Depth, also when it is packed into bytes, must not be blended between texels.
                let filter = if name.starts_with("_CameraDepth") { Filter::Point } else { Filter::Bilinear };
                (&**picture, Sampler { filter, ..Sampler::CLAMPED })
            }),
        };
        let global = || match self.scene.globals.get(name)? {
            Value::Texture(value) => self.textures.get(value.texture?).map(of),
            _ => None,
        };
        let found = if self.role == Role::Own { frame().or(material) } else { material.or_else(frame) };
        let found = found.or_else(global).filter(|(image, _)| image.info.kind == kind);
        found.unwrap_or_else(|| of(engine.default(kind, DefaultTexture::Gray)))
    }
}

impl Frame<'_, '_> {
    pub(super) fn upload_buffers(&mut self, setup: &Setup) -> Result<()> {
        let mut buffers =
            setup.compiled.program.buffers.iter().filter_map(|slot| buffer(self.scene, setup, &slot.name));
        buffers.try_for_each(|words| self.mirror.textures.upload_buffer(self.commands, words))
    }

    pub(super) fn own_set(
        &mut self,
        pipeline: &Pipeline,
        setup: &Setup,
        inputs: &Inputs,
        role: Role,
    ) -> Result<DescriptorSet> {
        let (program, textures, environment) =
            (&setup.compiled.program, &self.mirror.textures, &self.mirror.environment);
        let lit = &self.mirror.batcher.lights.all[usize::from(setup.light)];
        let sources = Sources { scene: self.scene, setup, lit, textures, environment, inputs, role };
        let images = program.textures.iter().filter_map(|slot| {
            let TexturePlace::Bound(binding) = slot.place else { return None };
            let (image, _) = sources.find(&slot.name, slot.kind);
            let can_compare = image.info.format.is_depth() || !slot.is_shadow;
            Some((
                binding,
                Binding::Image(if can_compare { image } else { &textures.engine.unshadowed(slot.kind).image }),
            ))
        });
        let samplers = program.samplers.iter().map(|slot| {
            let sampler = match &slot.source {
                SamplerSource::Texture(name) => {
                    let kind = program.textures.iter().find(|slot| slot.name == *name).map(|slot| slot.kind);
                    Binding::Sampler(sources.find(name, kind.unwrap_or_default()).1)
                }
                SamplerSource::Inline(sampler) => Binding::Sampler(*sampler),
                SamplerSource::Comparison => Binding::ComparisonSampler,
            };
            (slot.binding, sampler)
        });
        let buffers = program
            .buffers
            .iter()
            .map(|slot| (slot.binding, Binding::Storage(textures.buffer(buffer(self.scene, setup, &slot.name)))));
        self.commands.own_set(pipeline, &images.chain(samplers).chain(buffers).collect::<Vec<_>>())
    }
}
