//! Texture import settings, and textures that Unity stores itself.

use std::path::Path;

use glam::uvec2;
use image::{DynamicImage, Rgba32FImage, RgbaImage};

use super::{Reference, Referrer, Value, builtin, class, file::Document};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    import::{
        InputKind, extension,
        importer::{Importer, Result},
        texture::{self, AlphaSource, Content, CubeLayout, Rounding, Shape, TextureRequest, TextureSettings},
    },
    math::ColorSpace,
    scene::{Texels, Texture, TextureId, f16},
    shader::{Filter, Sampler, TextureKind, Wrap},
};

/// Unity's limit for a texture that has no `.meta` file yet.
const DEFAULT_MAX_SIZE: u32 = 2048;

/// Reads a `TextureImporter`. Unity writes -1 for "the default".
pub(in crate::import) fn texture_settings(importer: &Value) -> Option<TextureSettings> {
    let (mipmaps, bumps) = (&importer["mipmaps"], &importer["bumpmap"]);
    let is_set = |value: &Value| value.int().is_some_and(|number| number > 0);
    let count =
        |value: &Value, default| value.int().filter(|&number| number > 0).map_or(default, |number| number as u32);
    let is_normal = is_set(&bumps["externalNormalMap"]) || importer["textureType"].int() == Some(1);
    let platforms = importer["platformSettings"].or(&importer["buildTargetSettings"]).items();
    let platform = |name: &str| platforms.iter().find(|platform| platform["buildTarget"].text() == name);
    let desktop = platform("Standalone").filter(|platform| platform["overridden"].flag() != Some(false));
    let sized = desktop.or(platform("DefaultTexturePlatform")).unwrap_or(importer);
    let layout = match importer["generateCubemap"].int() {
        Some(1 | 3 | 4) => Some(CubeLayout::MirrorBall),
        Some(2) => Some(CubeLayout::Panorama),
        Some(5 | 6) => Some(CubeLayout::Auto),
        _ => None,
    };
    let grid = uvec2(count(&importer["flipbookColumns"], 1), count(&importer["flipbookRows"], 1));
    mipmaps.exists().then(|| TextureSettings {
        srgb: mipmaps["sRGBTexture"].flag().unwrap_or(!is_set(&mipmaps["linearTexture"])),
        mipmaps: mipmaps["enableMipMap"].flag().unwrap_or(true),
        sampler: sampler(&importer["textureSettings"], ["filterMode", "aniso", "wrapMode", "wrapU", "wrapV", "wrapW"]),
        content: match (is_normal, is_set(&bumps["convertToNormalMap"])) {
            (true, true) => Content::Height { bumpiness: bumps["heightScale"].float().unwrap_or(0.25) },
            (true, false) => Content::Normal,
            (false, _) => Content::Color,
        },
        flips_green: is_set(&bumps["flipGreenChannel"]),
        alpha: match importer["alphaUsage"].int() {
            Some(0) => AlphaSource::None,
            Some(2) => AlphaSource::Gray,
            None if is_set(&importer["grayScaleToAlpha"]) => AlphaSource::Gray,
            _ => AlphaSource::Input,
        },
        alpha_is_transparency: is_set(&importer["alphaIsTransparency"]),
        shape: match (importer["textureShape"].int(), layout) {
            (Some(2), _) | (None, Some(_)) => Shape::Cube(layout.unwrap_or(CubeLayout::Auto)),
            (Some(4), _) => Shape::Sliced(TextureKind::Array, grid),
            (Some(8), _) => Shape::Sliced(TextureKind::Volume, grid),
            _ => Shape::Flat,
        },
        rounding: match importer["nPOTScale"].int() {
            Some(1) => Rounding::Nearest,
            Some(2) => Rounding::Larger,
            Some(3) => Rounding::Smaller,
            _ => Rounding::None,
        },
        max_size: count(&sized["maxTextureSize"], DEFAULT_MAX_SIZE),
    })
}

fn sampler(settings: &Value, [filter, anisotropy, wrap_all, u, v, w]: [&str; 6]) -> Sampler {
    let wrap = |axis| match settings[axis].or(&settings[wrap_all]).int() {
        Some(1) => Wrap::Clamp,
        Some(2) => Wrap::Mirror,
        Some(3) => Wrap::MirrorOnce,
        _ => Wrap::Repeat,
    };
    Sampler {
        filter: match settings[filter].int() {
            Some(0) => Filter::Point,
            Some(2) => Filter::Trilinear,
            _ => Filter::Bilinear,
        },
        wrap: [u, v, w].map(wrap),
        anisotropy: settings[anisotropy].int().filter(|&level| level >= 0).map_or(1, |level| level.min(16) as u8),
    }
}

impl Importer<'_> {
    /// The first texture of a `.cubemap`, `.renderTexture` or `.asset`.
    pub fn unity_texture_file(&mut self, path: &Path) -> Result<TextureId> {
        self.stored_texture(path, None)
    }

    /// Unity draws with the property's default where a texture is gone, so that is a warning.
    pub(super) fn referred_texture(&mut self, reference: Option<Reference>, by: Referrer) -> Option<TextureId> {
        let reference = reference?;
        if let Some(&known) = self.unity.textures.get(&reference) {
            return known;
        }
        let texture = self.load_texture(reference).map_err(|fault| by.blame("texture", Severity::Warning, fault));
        let texture = self.attempt(texture);
        *self.unity.textures.entry(reference).or_insert(texture)
    }

    fn load_texture(&mut self, reference: Reference) -> Result<TextureId> {
        if reference.is_builtin() {
            return Ok(self.scene.textures.add(builtin::texture(reference.id)?));
        }
        let path = self.asset_path(reference)?;
        match InputKind::of(&path) {
            Some(InputKind::Picture) => {
                let mut settings = self.texture_settings(&path, TextureSettings::default());
                let Sampler { anisotropy, filter, .. } = &mut settings.sampler;
                if let Some(allowed) = self.unity.anisotropy.as_ref().filter(|_| *anisotropy > 0 && settings.mipmaps) {
                    *anisotropy = if *filter == Filter::Point {
                        0
                    } else {
                        (*anisotropy).clamp(*allowed.start(), *allowed.end())
                    };
                }
                Ok(self.request_texture(TextureRequest::file(path, settings), Severity::Warning))
            }
            Some(InputKind::Asset | InputKind::UnityScene | InputKind::Prefab | InputKind::Material) => {
                self.stored_texture(&path, Some(reference.id))
            }
            _ => Err(Diagnostic::unsupported(format!("textures in `.{}` files are not read", extension(&path)))),
        }
    }

    fn stored_texture(&mut self, path: &Path, id: Option<i64>) -> Result<TextureId> {
        let file = self.unity_file(path)?;
        let document =
            file.find(id, class::TEXTURES).ok_or_else(|| Diagnostic::error("the file holds no such texture"));
        let texture = document.and_then(stored_texture).map_err(|fault| fault.in_file(path))?;
        Ok(self.scene.textures.add(texture))
    }
}

fn stored_texture(document: &Document) -> Result<Texture> {
    let fields = &*document.fields;
    let count = |field: &str| fields[field].int().unwrap_or(1).clamp(0, u32::MAX.into()) as u32;
    let size = uvec2(count("m_Width"), count("m_Height"));
    let keys = ["m_FilterMode", "m_Aniso", "m_WrapMode", "m_WrapU", "m_WrapV", "m_WrapW"];
    let sampler = sampler(&fields["m_TextureSettings"], keys);
    let mut texture = if matches!(document.class, class::RENDER_TEXTURE | class::CUSTOM_RENDER_TEXTURE) {
        Texture::new(TextureKind::Flat, size.extend(1), Texels::Drawn)?
    } else {
        let (shape, layers) = match document.class {
            class::CUBEMAP => (Shape::Cube(CubeLayout::Auto), 6),
            class::TEXTURE_3D => (Shape::Sliced(TextureKind::Volume, glam::UVec2::ONE), count("m_Depth") as usize),
            _ => (Shape::Flat, 1),
        };
        let data = fields["_typelessdata"].or(&fields["image data"]).bytes();
        let format = fields["m_TextureFormat"].or(&fields["m_Format"]).int().unwrap_or(0);
        let mut rest = &*data;
        let images = (0..layers.max(1)).map(|_| {
            let (image, used) = stored_image(rest, format, size.x, size.y)?;
            // Each face of a cube is followed by its mip levels, and lies top row first.
            let is_cube = document.class == class::CUBEMAP;
            rest = rest.get(if is_cube { data.len() / 6 } else { used }..).unwrap_or_default();
            Ok(if is_cube { image } else { image.flipv() })
        });
        let settings = TextureSettings {
            srgb: fields["m_ColorSpace"].flag().unwrap_or(true),
            mipmaps: fields["m_MipMap"].flag().unwrap_or(count("m_MipCount") > 1),
            shape,
            ..TextureSettings::default()
        };
        // Stored floats are what shaders get, in either colour space.
        texture::build(images.collect::<Result<_>>()?, &settings, ColorSpace::Linear)?
    };
    (texture.name, texture.sampler) = (fields["m_Name"].text().into(), sampler);
    Ok(texture)
}

/// Decodes one image in a `TextureFormat`, and says how many bytes it took.
fn stored_image(data: &[u8], format: i64, width: u32, height: u32) -> Result<(DynamicImage, usize)> {
    enum Texel {
        Bytes(fn(&[u8]) -> [u8; 4]),
        Floats(fn(&[u8]) -> [f32; 4]),
    }
    let (texel_size, texel) = match format {
        1 => (1, Texel::Bytes(|t| [255, 255, 255, t[0]])),
        3 => (3, Texel::Bytes(|t| [t[0], t[1], t[2], 255])),
        // 8, 48 and 52 are the `GraphicsFormat` numbers that newer volume textures use.
        4 | 8 => (4, Texel::Bytes(|t| [t[0], t[1], t[2], t[3]])),
        5 => (4, Texel::Bytes(|t| [t[1], t[2], t[3], t[0]])),
        14 => (4, Texel::Bytes(|t| [t[2], t[1], t[0], t[3]])),
        63 => (1, Texel::Bytes(|t| [t[0], 0, 0, 255])),
        17 | 48 => (8, Texel::Floats(|t| std::array::from_fn(|i| f16::from_le_bytes(t.as_chunks().0[i]).to_f32()))),
        20 | 52 => (16, Texel::Floats(|t| std::array::from_fn(|i| f32::from_le_bytes(t.as_chunks().0[i])))),
        _ => return Err(Diagnostic::unsupported(format!("texture format {format} is not read"))),
    };
    let used = (width as usize).saturating_mul(height as usize).saturating_mul(texel_size);
    let short = || Diagnostic::error(format!("the texture's data does not fill {width}x{height}"));
    let texels = data.get(..used).filter(|_| used > 0).ok_or_else(short)?.chunks(texel_size);
    let image = match texel {
        Texel::Bytes(read) => RgbaImage::from_raw(width, height, texels.flat_map(read).collect()).map(Into::into),
        Texel::Floats(read) => Rgba32FImage::from_raw(width, height, texels.flat_map(read).collect()).map(Into::into),
    };
    Ok((image.ok_or_else(short)?, used))
}
