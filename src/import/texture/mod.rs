//! Image files to textures, as Unity's importer treats them but never compressed.

mod channels;
mod cube;
mod psd;
mod tiff;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub(super) use cube::CubeLayout;
use glam::{UVec2, uvec2};
use image::{ColorType, DynamicImage, ImageFormat, imageops::FilterType};
use serde::Deserialize;

use super::{MAX_ASSET_BYTES, extension, read_asset};
use crate::{
    Diagnostic,
    math::{ColorSpace, linear_to_srgb},
    scene::{MAX_TEXTURE_SIZE, Texels, Texture, f16},
    shader::{Sampler, TextureKind},
};

/// The file name endings of the formats that are decoded.
pub(super) const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "tga", "tif", "tiff", "bmp", "psd", "exr", "hdr", "gif"];
/// The most pixels in one image: 16384 by 8192.
const MAX_PIXELS: u64 = 1 << 27;

/// What an image's channels mean, and so how they are rearranged.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    Color,
    /// Stored as (1, y, 1, x).
    Normal,
    /// Brightness is height, and becomes a normal map.
    Height { bumpiness: f32 },
    /// glTF's roughness in green and metalness in blue, with their factors, for Standard's `_MetallicGlossMap`.
    MetallicRoughness { metallic: f32, roughness: f32 },
    /// glTF's occlusion in red, for Standard's `_OcclusionMap`.
    Occlusion,
}

/// Where alpha comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum AlphaSource {
    None,
    #[default]
    Input,
    Gray,
}

/// How the image is cut up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Shape {
    #[default]
    Flat,
    Cube(CubeLayout),
    /// A grid of slices, read row by row from the top left.
    Sliced(TextureKind, UVec2),
}

/// How sides that are no power of two are scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Rounding {
    #[default]
    None,
    Nearest,
    Larger,
    Smaller,
}

/// Import settings. The default is for an image with no `.meta` file.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct TextureSettings {
    pub srgb: bool,
    pub mipmaps: bool,
    pub sampler: Sampler,
    pub content: Content,
    pub flips_green: bool,
    pub alpha: AlphaSource,
    /// Spreads colour under clear texels, so that filtering draws no fringe.
    pub alpha_is_transparency: bool,
    pub shape: Shape,
    pub rounding: Rounding,
    pub max_size: u32,
}

impl Default for TextureSettings {
    fn default() -> Self {
        Self {
            srgb: true,
            mipmaps: true,
            sampler: Sampler::default(),
            content: Content::Color,
            flips_green: false,
            alpha: AlphaSource::Input,
            alpha_is_transparency: false,
            shape: Shape::Flat,
            rounding: Rounding::None,
            max_size: MAX_TEXTURE_SIZE,
        }
    }
}

/// A texture to decode.
#[derive(Clone, Debug)]
pub(super) struct TextureRequest {
    /// One image, or one for each face or slice. For an embedded image, a name that no other has.
    pub files: Vec<PathBuf>,
    pub embedded: Option<Arc<[u8]>>,
    pub settings: TextureSettings,
}

impl TextureRequest {
    pub fn file(path: PathBuf, settings: TextureSettings) -> Self {
        Self { files: vec![path], embedded: None, settings }
    }

    pub fn decode(&self, color_space: ColorSpace) -> Result<Texture, Diagnostic> {
        let images = self.files.iter().map(|path| match &self.embedded {
            Some(bytes) => decode_image(path, bytes),
            None => read_image(path),
        });
        let images = images.collect::<Result<Vec<_>, _>>()?;
        let path = &self.files[0];
        let mut texture = build(images, &self.settings, color_space).map_err(|fault| fault.in_file(path))?;
        texture.name = super::stem(path);
        Ok(texture)
    }
}

/// Decodes any of the formats in [`EXTENSIONS`], top row first.
pub(crate) fn read_image(path: &Path) -> Result<DynamicImage, Diagnostic> {
    decode_image(path, &read_asset(path)?)
}

fn decode_image(path: &Path, bytes: &[u8]) -> Result<DynamicImage, Diagnostic> {
    // Files are often saved under the wrong ending; only TGA has no signature.
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let image = match format.or_else(|| ImageFormat::from_extension(extension(path))) {
        _ if bytes.starts_with(psd::SIGNATURE) => psd::decode(bytes),
        Some(ImageFormat::Tiff) => tiff::decode(bytes),
        Some(format) => image::load_from_memory_with_format(bytes, format).map_err(|error| error.to_string()),
        None => Err(format!("it is none of {}", EXTENSIONS.join(", "))),
    };
    let image = image.and_then(|image| check_size(image.width(), image.height()).map(|()| image));
    image.map_err(|cause| Diagnostic::error(format!("cannot decode the image: {cause}")).in_file(path))
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    match u64::from(width) * u64::from(height) {
        1..=MAX_PIXELS => Ok(()),
        _ => Err(format!("it is {width}x{height}, and must have 1 to {MAX_PIXELS} pixels")),
    }
}

/// Makes a texture of one image, or of one for each face or slice.
pub(super) fn build(
    mut layers: Vec<DynamicImage>,
    settings: &TextureSettings,
    color_space: ColorSpace,
) -> Result<Texture, Diagnostic> {
    let is_hdr = matches!(layers[0].color(), ColorType::Rgb32F | ColorType::Rgba32F);
    let is_deep = layers[0].color().bytes_per_pixel() > layers[0].color().channel_count();
    let kind = match settings.shape {
        Shape::Flat => TextureKind::Flat,
        Shape::Cube(_) => TextureKind::Cube,
        Shape::Sliced(kind, _) => kind,
    };
    layers = match (settings.shape, layers.as_slice()) {
        (Shape::Cube(layout), [image]) => cube::faces(image, layout, settings.max_size),
        (Shape::Sliced(_, grid), [image]) => slices(image, grid)?,
        _ => layers,
    };
    let size = imported_size(uvec2(layers[0].width(), layers[0].height()), settings);
    if size.as_u64vec2().element_product() * layers.len() as u64 * 4 > MAX_ASSET_BYTES {
        return Err(Diagnostic::error(format!(
            "the texture is larger than the limit of {} MiB",
            MAX_ASSET_BYTES >> 20
        )));
    }
    let layers = layers.into_iter().map(|mut layer| {
        if (layer.width(), layer.height()) != size.into() {
            layer = layer.resize_exact(size.x, size.y, FilterType::Triangle);
        }
        if kind != TextureKind::Cube {
            layer.apply_orientation(image::metadata::Orientation::FlipVertical);
        }
        layer
    });
    let size = size.extend(layers.len() as u32);
    let is_color = settings.content == Content::Color;
    let texels = if is_color && (is_hdr || is_deep && !settings.srgb) {
        // Such files hold linear light, which a Gamma project's shaders expect to be encoded.
        let encodes = is_hdr && settings.srgb && color_space == ColorSpace::Gamma;
        let layers: Vec<_> = layers.map(|layer| halves(layer, encodes, settings.alpha)).collect();
        Texels::Halves(layers.concat().into())
    } else {
        let layers: Vec<_> = layers.map(|layer| channels::convert(layer.into_rgba8(), settings)).collect();
        Texels::Bytes(if let [layer] = layers.as_slice() { layer.as_slice().into() } else { layers.concat().into() })
    };
    let mut texture = Texture::new(kind, size, texels)?;
    (texture.srgb, texture.mipmaps, texture.sampler) = (settings.srgb && is_color, settings.mipmaps, settings.sampler);
    Ok(texture)
}

fn halves(image: DynamicImage, encodes: bool, alpha: AlphaSource) -> Vec<[f16; 4]> {
    let floats = image.into_rgba32f();
    let texels = floats.as_chunks::<4>().0.iter().map(|&[r, g, b, a]| {
        let [r, g, b] = if encodes { [r, g, b].map(linear_to_srgb) } else { [r, g, b] };
        let a = match alpha {
            AlphaSource::None => 1.0,
            AlphaSource::Input => a,
            AlphaSource::Gray => (r + g + b) / 3.0,
        };
        // An infinite sun would spread through every mip level.
        [r, g, b, a].map(|value| f16::from_f32(value.min(f16::MAX.to_f32())))
    });
    texels.collect()
}

fn slices(image: &DynamicImage, grid: UVec2) -> Result<Vec<DynamicImage>, Diagnostic> {
    let size = uvec2(image.width(), image.height()) / grid.max(UVec2::ONE);
    if size.min_element() == 0 || !(1..=u64::from(MAX_TEXTURE_SIZE)).contains(&grid.as_u64vec2().element_product()) {
        return Err(Diagnostic::error(format!("cannot cut the image into {} by {} slices", grid.x, grid.y)));
    }
    let corners = (0..grid.element_product()).map(|index| uvec2(index % grid.x, index / grid.x) * size);
    Ok(corners.map(|corner| image.crop_imm(corner.x, corner.y, size.x, size.y)).collect())
}

fn imported_size(size: UVec2, settings: &TextureSettings) -> UVec2 {
    let size = size.map(|side| {
        let (smaller, larger) = (1 << side.ilog2(), side.next_power_of_two());
        match settings.rounding {
            Rounding::None => side,
            Rounding::Nearest if side - smaller < larger - side => smaller,
            Rounding::Nearest | Rounding::Larger => larger,
            Rounding::Smaller => smaller,
        }
    });
    let shrink = (f64::from(settings.max_size.min(MAX_TEXTURE_SIZE)) / f64::from(size.max_element())).min(1.0);
    (size.as_dvec2() * shrink).round().as_uvec2().max(UVec2::ONE)
}
