//! Textures.

use std::sync::Arc;

use glam::UVec3;
pub use half::f16;

use crate::{
    Diagnostic,
    shader::{Sampler, TextureKind},
};

/// The widest and tallest texture or picture.
pub const MAX_TEXTURE_SIZE: u32 = 16384;

/// The texels of the largest mip level, layer after layer.
///
/// Rows go from the bottom up, as UVs do. Cube faces alone go from the top down, as every graphics API has them.
#[derive(Clone, Debug, PartialEq)]
pub enum Texels {
    /// RGBA, a byte each.
    Bytes(Arc<[[u8; 4]]>),
    /// RGBA in half precision; never decoded from sRGB.
    Halves(Arc<[[f16; 4]]>),
    /// None yet: a [`Camera`](super::Camera) draws them. They start black.
    Drawn,
}

/// An image that shaders sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// For people.
    pub name: String,
    /// Whether bytes are colours, which a Linear project decodes. Normal maps and masks are not.
    pub srgb: bool,
    /// Whether smaller levels are made from the largest.
    pub mipmaps: bool,
    /// How it is read.
    pub sampler: Sampler,
    kind: TextureKind,
    size: UVec3,
    texels: Texels,
}

impl Texture {
    /// A texture with Unity's import defaults: sRGB, mipmapped, bilinear, repeating.
    ///
    /// `size.z` counts slices or layers: 1 for a flat texture, 6 for a cube.
    pub fn new(kind: TextureKind, size: UVec3, texels: Texels) -> Result<Self, Diagnostic> {
        let count = match &texels {
            Texels::Bytes(texels) => Some(texels.len()),
            Texels::Halves(texels) => Some(texels.len()),
            Texels::Drawn => None,
        };
        let has_shape = match kind {
            TextureKind::Flat => size.z == 1,
            TextureKind::Cube => size.x == size.y && size.z == 6,
            TextureKind::CubeArray => size.x == size.y && size.z.is_multiple_of(6),
            TextureKind::Volume | TextureKind::Array => true,
        };
        let fault = if size.min_element() == 0 || size.max_element() > MAX_TEXTURE_SIZE {
            format!("each side must be 1 to {MAX_TEXTURE_SIZE}")
        } else if !has_shape || count.is_none() && kind != TextureKind::Flat {
            format!("that is no shape for a {kind:?} texture")
        } else if let Some(count) = count.filter(|&count| count as u64 != size.as_u64vec3().element_product()) {
            format!("{count} texels were given")
        } else {
            let (mipmaps, sampler) =
                if count.is_some() { (true, Sampler::default()) } else { (false, Sampler::CLAMPED) };
            return Ok(Self { name: String::new(), srgb: true, mipmaps, sampler, kind, size, texels });
        };
        Err(Diagnostic::error(format!("cannot make a texture of {}x{}x{}: {fault}", size.x, size.y, size.z)))
    }

    /// A flat texture of bytes, with rows from the bottom up.
    pub fn rgba(width: u32, height: u32, texels: impl Into<Arc<[[u8; 4]]>>) -> Result<Self, Diagnostic> {
        Self::new(TextureKind::Flat, UVec3::new(width, height, 1), Texels::Bytes(texels.into()))
    }

    /// Its shape.
    pub fn kind(&self) -> TextureKind {
        self.kind
    }

    /// Width, height, and slices or layers.
    pub fn size(&self) -> UVec3 {
        self.size
    }

    /// Its contents.
    pub fn texels(&self) -> &Texels {
        &self.texels
    }
}
