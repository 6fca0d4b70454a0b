//! The scene's textures and buffers on the GPU, and the textures that the engine supplies.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{UVec2, UVec3, Vec2, uvec3};
use half::f16;

use crate::{
    Result,
    batch::TextureHandles,
    gpu::{BindlessImage, Buffer, BufferSlice, Commands, Format, Image, ImageInfo, Location},
    math::{ColorSpace, srgb_to_linear},
    scene::{Scene, Texels, Texture, TextureId},
    shader::{DefaultTexture, Sampler, TextureKind},
};

/// An image with the way that it is read.
pub(super) struct Sampled {
    pub image: Arc<Image>,
    pub sampler: Sampler,
    bindless: Option<BindlessImage>,
}

impl Sampled {
    fn new(commands: &mut Commands, info: ImageInfo, sampler: Sampler, texels: Option<&[u8]>) -> Result<Self> {
        let image = Image::new(commands.device, info)?;
        match texels {
            Some(texels) => {
                let staged = commands.stage_copy(texels)?;
                commands.write_image(staged, &image, UVec2::ZERO, info.extent(0));
            }
            None => commands.zero_image(&image),
        }
        commands.finish_texture(&image);
        let is_bindless = commands.device.abilities.info.bindless && !info.format.is_depth();
        let bindless = is_bindless.then(|| BindlessImage::new(commands.device, &image, sampler)).transpose()?;
        Ok(Self { image: Arc::new(image), sampler, bindless })
    }

    /// A table of one value for each texel, in all four channels. `value` is given the texel's coordinates.
    fn table(
        commands: &mut Commands,
        kind: TextureKind,
        size: UVec3,
        sampler: Sampler,
        value: impl Fn(UVec3) -> f32,
    ) -> Result<Self> {
        let texel = |at: u32| [f16::from_f32(value(uvec3(at % size.x, at / size.x % size.y, at / size.x / size.y))); 4];
        let texels: Vec<_> = (0..size.element_product()).map(texel).collect();
        Self::new(commands, plain(kind, size, Format::RgbaHalf), sampler, Some(bytemuck::cast_slice(&texels)))
    }
}

fn plain(kind: TextureKind, size: UVec3, format: Format) -> ImageInfo {
    ImageInfo { kind, size, format, mips: 1, samples: 1, is_target: false }
}

fn one_texel(kind: TextureKind) -> UVec3 {
    uvec3(1, 1, if matches!(kind, TextureKind::Cube | TextureKind::CubeArray) { 6 } else { 1 })
}

const KINDS: [TextureKind; 5] =
    [TextureKind::Flat, TextureKind::Cube, TextureKind::Volume, TextureKind::Array, TextureKind::CubeArray];

/// Textures that exist whatever the scene.
pub(super) struct EngineTextures {
    color_space: ColorSpace,
    defaults: HashMap<(TextureKind, DefaultTexture), Sampled>,
    /// Shadow maps in which nothing casts a shadow.
    unshadowed: HashMap<TextureKind, Sampled>,
    /// A point or spot light's falloff by squared distance over squared range.
    pub falloff: Sampled,
    pub spot_cookie: Sampled,
    /// `_DitherMaskLOD`: 16 slices of a 4x4 ordered dither, each with one more texel set.
    pub dither: Sampled,
    /// `unity_NHxRoughness`: the highlight of the cheapest Standard model, over 16.
    pub highlight: Sampled,
    /// Stands in for a buffer that nothing sets.
    pub empty_buffer: Buffer,
}

impl EngineTextures {
    fn new(commands: &mut Commands, color_space: ColorSpace) -> Result<Self> {
        use DefaultTexture::*;
        let gray = if color_space == ColorSpace::Linear { srgb_to_linear(0.5) } else { 0.5 };
        let colors = [
            (White, [1.0; 4]),
            (Black, [0.0; 4]),
            (Gray, [gray, gray, gray, 0.5]),
            (LinearGray, [0.5; 4]),
            (Red, [1.0, 0.0, 0.0, 0.0]),
            (Bump, [0.5, 0.5, 1.0, 1.0]),
        ];
        let (mut defaults, mut unshadowed) = (HashMap::default(), HashMap::default());
        for kind in KINDS {
            for (default, color) in colors {
                let texels = vec![color.map(f16::from_f32); one_texel(kind).z as usize];
                let info = plain(kind, one_texel(kind), Format::RgbaHalf);
                defaults.insert(
                    (kind, default),
                    Sampled::new(commands, info, Sampler::default(), Some(bytemuck::cast_slice(&texels)))?,
                );
            }
            if kind != TextureKind::Volume {
                unshadowed.insert(
                    kind,
                    Sampled::new(commands, plain(kind, one_texel(kind), Format::Depth16), Sampler::CLAMPED, None)?,
                );
            }
        }
        let mut flat = |width, height, value: &dyn Fn(Vec2) -> f32| {
            let at = |texel: UVec3| value((texel.truncate().as_vec2() + 0.5) / UVec2::new(width, height).as_vec2());
            Sampled::table(commands, TextureKind::Flat, uvec3(width, height, 1), Sampler::CLAMPED, at)
        };
        // The last texel must be 0, since it continues past the light's range.
        let falloff =
            flat(1024, 1, &|at| if at.x > 0.999 { 0.0 } else { ((1.0 - at.x) / 0.36).min(1.0) / (1.0 + 25.0 * at.x) })?;
        let spot_cookie = flat(128, 128, &|at| spot_profile((at * 2.0 - 1.0).length()))?;
        let highlight = flat(256, 64, &|at| {
            let exponent = (2.0 / at.y.powi(4).max(1e-4) - 2.0).max(1e-4) * 0.25;
            (at.x.powf(exponent * 0.25) * (exponent + 1.0) / 16.0).min(1.0)
        })?;
        let point = Sampler { filter: crate::shader::Filter::Point, ..Sampler::default() };
        let dither = Sampled::table(commands, TextureKind::Volume, uvec3(4, 4, 16), point, |at| {
            let level = |bit: u32| ((at.x ^ at.y) >> bit & 1) * 2 + (at.y >> bit & 1);
            f32::from(level(0) * 4 + level(1) < at.z || at.z == 15)
        })?;
        let empty_buffer = Buffer::new(commands.device, 16, Location::Device)?;
        commands.fill(empty_buffer.all(), 0);
        Ok(Self { color_space, defaults, unshadowed, falloff, spot_cookie, dither, highlight, empty_buffer })
    }

    pub fn default(&self, kind: TextureKind, default: DefaultTexture) -> &Sampled {
        &self.defaults[&(kind, default)]
    }

    pub fn unshadowed(&self, kind: TextureKind) -> &Sampled {
        self.unshadowed.get(&kind).unwrap_or_else(|| self.default(kind, DefaultTexture::Black))
    }
}

/// The default spot cookie, by distance from its middle; 1 is the cone's edge.
fn spot_profile(radius: f32) -> f32 {
    const POINTS: [(f32, f32); 8] =
        [(0.0, 1.0), (0.62, 1.0), (0.7, 0.95), (0.76, 0.8), (0.82, 0.52), (0.88, 0.24), (0.95, 0.06), (0.99, 0.0)];
    let span = POINTS.windows(2).find(|span| radius < span[1].0);
    span.map_or(0.0, |span| span[0].1 + (span[1].1 - span[0].1) * (radius - span[0].0) / (span[1].0 - span[0].0))
}

pub(super) struct Textures {
    pub engine: Arc<EngineTextures>,
    by_slot: Vec<Option<(TextureId, Sampled)>>,
    /// By the address of their words, which the `Arc` keeps from being reused.
    buffers: HashMap<usize, (Arc<[u32]>, Buffer)>,
}

impl Textures {
    /// `kept` carries the engine's textures from scene to scene.
    pub fn new(
        commands: &mut Commands,
        color_space: ColorSpace,
        kept: &mut Option<Arc<EngineTextures>>,
    ) -> Result<Self> {
        let engine = match kept.take_if(|engine| engine.color_space == color_space) {
            Some(engine) => engine,
            None => Arc::new(EngineTextures::new(commands, color_space)?),
        };
        Ok(Self { engine: kept.insert(engine).clone(), by_slot: Vec::new(), buffers: HashMap::default() })
    }

    /// Uploads the textures in these slots. Returns whether any took the place of another.
    pub fn update(&mut self, commands: &mut Commands, scene: &Scene, slots: &[u32]) -> Result<bool> {
        self.buffers.retain(|_, (words, _)| Arc::strong_count(words) > 1);
        self.by_slot.resize_with(scene.textures.slot_count(), || None);
        let mut has_replaced = false;
        for slot in slots.iter().map(|&slot| slot as usize) {
            has_replaced |= self.by_slot[slot].take().is_some();
            if let Some((id, texture)) = scene.textures.at(slot) {
                self.by_slot[slot] = Some((id, self.upload(commands, texture)?));
            }
        }
        Ok(has_replaced)
    }

    fn upload(&self, commands: &mut Commands, texture: &Texture) -> Result<Sampled> {
        let bytes =
            if texture.srgb && self.engine.color_space == ColorSpace::Linear { Format::RgbaSrgb } else { Format::Rgba };
        let (format, texels) = match texture.texels() {
            Texels::Bytes(texels) => (bytes, Some(bytemuck::cast_slice(texels))),
            Texels::Halves(texels) => (Format::RgbaHalf, Some(bytemuck::cast_slice(texels))),
            Texels::Drawn => (Format::RgbaHalf, None),
        };
        let info = plain(texture.kind(), texture.size(), format);
        Sampled::new(commands, if texture.mipmaps { info.with_all_mips() } else { info }, texture.sampler, texels)
    }

    pub fn get(&self, id: TextureId) -> Option<&Sampled> {
        self.by_slot.get(id.index())?.as_ref().filter(|(known, _)| *known == id).map(|(_, sampled)| sampled)
    }

    /// The texture if it exists and has this kind; otherwise the default.
    pub fn or_default(&self, id: Option<TextureId>, kind: TextureKind, default: DefaultTexture) -> &Sampled {
        let texture = id.and_then(|id| self.get(id)).filter(|texture| texture.image.info.kind == kind);
        texture.unwrap_or_else(|| self.engine.default(kind, default))
    }

    /// Uploads a structured buffer at its first use. Call it outside a render pass.
    pub fn upload_buffer(&mut self, commands: &mut Commands, words: &Arc<[u32]>) -> Result<()> {
        let size = size_of_val(&**words) as u64;
        if size > commands.device.abilities.limits.max_storage_buffer_range.into() {
            return Err(crate::Diagnostic::unsupported(format!(
                "a buffer of {} MiB is too large for this device",
                size >> 20
            ))
            .into());
        }
        if size > 0 && !self.buffers.contains_key(&words.as_ptr().addr()) {
            let (staged, buffer) = (commands.stage_copy(words)?, Buffer::new(commands.device, size, Location::Device)?);
            commands.copy_buffer(staged, buffer.all());
            commands.barrier();
            self.buffers.insert(words.as_ptr().addr(), (words.clone(), buffer));
        }
        Ok(())
    }

    pub fn buffer(&self, words: Option<&Arc<[u32]>>) -> BufferSlice {
        let uploaded = words.and_then(|words| self.buffers.get(&words.as_ptr().addr()));
        uploaded.map_or(self.engine.empty_buffer.all(), |(words, buffer)| {
            buffer.all().slice(0, size_of_val(&**words) as u64)
        })
    }
}

impl TextureHandles for Textures {
    fn handle(&self, texture: Option<TextureId>, kind: TextureKind, default: DefaultTexture) -> u32 {
        self.or_default(texture, kind, default).bindless.as_ref().map_or(0, |bindless| bindless.handle)
    }
}
