//! One compiled variant of a pass, and where it expects its data.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Sampler, TextureKind};
use crate::{Diagnostic, math::ColorSpace};

/// Makes the variants of one pass.
pub trait ProgramSource: Send + Sync {
    /// Compiles a variant. The error holds at least one diagnostic that is not a warning.
    fn program(&self, request: &ProgramRequest) -> Result<Arc<Program>, Vec<Diagnostic>>;

    /// Whether it heeds [`ProgramRequest::bindless_textures`]. If not, different textures split its batches.
    fn can_be_bindless(&self) -> bool {
        true
    }

    /// The variant's source text for people to read, where there is any.
    fn listing(&self, _request: &ProgramRequest) -> Result<Listing, Vec<Diagnostic>> {
        Ok(Listing::default())
    }

    /// The variants that [`Self::program`] has had to compile so far, in order of their keywords.
    fn requested(&self) -> Vec<ProgramRequest> {
        Vec::new()
    }
}

/// Which variant to compile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProgramRequest {
    /// From [`DrawPass::select_keywords`](super::DrawPass::select_keywords).
    pub keywords: Vec<String>,
    /// Gamma defines `UNITY_COLORSPACE_GAMMA`.
    pub color_space: ColorSpace,
    /// The textures to reach through handles in the material record. Empty on devices without descriptor indexing.
    pub bindless_textures: Vec<String>,
    /// It draws where there is no colour target, so it must write no colour.
    pub is_depth_only: bool,
}

/// The text that a variant was compiled from.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The Cg before preprocessing; generated code for surface and fixed-function passes.
    pub cg: String,
    /// The GLSL of each stage.
    pub glsl: Vec<(Stage, String)>,
}

/// A programmable stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Stage {
    /// `#pragma vertex`.
    Vertex,
    /// `#pragma hull`: tessellation control, on patches of three points.
    Hull,
    /// `#pragma domain`: tessellation evaluation.
    Domain,
    /// `#pragma geometry`.
    Geometry,
    /// `#pragma fragment`.
    Fragment,
}

/// SPIR-V written against `shaders/include/shadewick.glsl`, with the layout of its material record and descriptor set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Program {
    /// In pipeline order; each entry point is `main`.
    pub stages: Vec<(Stage, Vec<u32>)>,
    /// The size of a material record, in 32-bit words; a multiple of 4.
    pub record_words: u32,
    /// The values that come from the object, the material or a global.
    pub uniforms: Vec<Uniform>,
    /// The textures that some stage reads.
    pub textures: Vec<TextureSlot>,
    /// The samplers in the per-draw descriptor set. A bindless texture's own sampler is part of its handle.
    pub samplers: Vec<SamplerSlot>,
    /// The structured and raw buffers, each a read-only storage buffer of words in the per-draw descriptor set.
    pub buffers: Vec<BufferSlot>,
    /// What the compiler proved or saw.
    pub traits: ProgramTraits,
    /// Warnings from compiling this variant.
    pub warnings: Vec<Diagnostic>,
}

/// Facts about a program that decide how it may be batched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProgramTraits {
    /// The rasterised position is always VP * M * (the mesh's position, 1), so triangles may be culled beforehand.
    pub standard_position: bool,
    /// Some stage reads `SV_PrimitiveID`, which a merged draw would renumber.
    pub reads_primitive_id: bool,
    /// The fragment stage writes location 0. It writes no other.
    pub writes_color: bool,
    /// Some stage reads `_Time` or a relative, so the picture may change with time alone.
    pub reads_time: bool,
    /// Some stage reads `unity_SHAr` or a relative.
    pub reads_ambient_probe: bool,
}

/// How the words of a [`Uniform`] are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scalar {
    /// IEEE single precision.
    Float,
    /// Two's complement.
    Int,
    /// Unsigned.
    Uint,
    /// 0 or 1.
    Bool,
}

/// A named value in the material record.
///
/// Column `c` of row `r` of element `e` is the word `offset + (e * rows + r) * 4 + c`. A row never crosses a multiple
/// of 4 words, and the words that a row leaves free may belong to another uniform.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Uniform {
    /// As in the shader's source.
    pub name: String,
    /// The type of each component.
    pub scalar: Scalar,
    /// 1 for scalars and vectors.
    pub rows: u8,
    /// 1 for scalars.
    pub columns: u8,
    /// 1 unless it is an array.
    pub elements: u32,
    /// In words from the record's start.
    pub offset: u32,
}

/// A texture that a program reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextureSlot {
    /// As in the shader's source.
    pub name: String,
    /// Its declared shape.
    pub kind: TextureKind,
    /// It is sampled with a depth comparison. Such a slot is never bindless.
    pub is_shadow: bool,
    /// How the program reaches it.
    pub place: TexturePlace,
}

/// How a program reaches a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TexturePlace {
    /// This word of the material record holds a handle of the image and its sampler.
    Bindless(u32),
    /// A sampled image at this binding of the per-draw set.
    Bound(u32),
}

/// A sampler in the per-draw descriptor set.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SamplerSlot {
    /// Where its settings come from.
    pub source: SamplerSource,
    /// Its binding.
    pub binding: u32,
}

/// Where a sampler's settings come from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SamplerSource {
    /// The texture of this name.
    Texture(String),
    /// Spelt in the sampler's name, as in `sampler_point_clamp`.
    Inline(Sampler),
    /// The bilinear depth comparison for shadow maps; it gives 1 where the point is lit.
    Comparison,
}

/// A buffer in the per-draw descriptor set.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BufferSlot {
    /// As in the shader's source.
    pub name: String,
    /// Its binding.
    pub binding: u32,
}
