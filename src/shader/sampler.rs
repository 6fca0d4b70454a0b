//! Kinds of texture, and ways of sampling them.

use serde::{Deserialize, Serialize};

/// A texture's shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureKind {
    /// One image.
    #[default]
    Flat,
    /// Six faces: +X, -X, +Y, -Y, +Z, -Z.
    Cube,
    /// Slices that filter into each other.
    Volume,
    /// Separate layers.
    Array,
    /// Six faces for each layer.
    CubeArray,
}

/// What lies outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wrap {
    /// The texture tiles.
    #[default]
    Repeat,
    /// The edge continues.
    Clamp,
    /// Every other tile is mirrored.
    Mirror,
    /// Mirrored about 0, then clamped.
    MirrorOnce,
}

/// How texels are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    /// The nearest texel.
    Point,
    /// Four texels of the nearest mip level.
    #[default]
    Bilinear,
    /// Also between mip levels.
    Trilinear,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampler {
    /// Between texels.
    pub filter: Filter,
    /// Along U, V and W.
    pub wrap: [Wrap; 3],
    /// Up to 16; 0 and 1 turn it off.
    pub anisotropy: u8,
}

impl Sampler {
    /// Bilinear and clamped, as render textures are.
    pub const CLAMPED: Self = Self { filter: Filter::Bilinear, wrap: [Wrap::Clamp; 3], anisotropy: 0 };
}
