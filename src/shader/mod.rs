//! A shader as plain data: its properties, its passes, and the SPIR-V of their variants.

pub mod interface;
mod precompiled;
mod program;
mod property;
mod sampler;
pub(crate) mod spirv;
mod state;
pub mod stock;

use std::{fmt, path::PathBuf, sync::Arc};

pub use precompiled::*;
pub use program::*;
pub use property::*;
pub use sampler::*;
pub use state::*;

/// The numbers behind the `Queue` tag's names.
pub mod queue {
    /// Drawn first.
    pub const BACKGROUND: i32 = 1000;
    /// The default.
    pub const GEOMETRY: i32 = 2000;
    /// Cut-out surfaces.
    pub const ALPHA_TEST: i32 = 2450;
    /// The last queue that is opaque; the skybox follows it.
    pub const LAST_OPAQUE: i32 = 2500;
    /// Blended surfaces, back to front.
    pub const TRANSPARENT: i32 = 3000;
    /// Drawn last.
    pub const OVERLAY: i32 = 4000;
}

/// The SubShader that Unity would use, with `UsePass` and `Fallback` already followed.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The name after the `Shader` keyword.
    pub name: String,
    /// The file, for shaders that come from one.
    pub path: Option<PathBuf>,
    /// In the order of the `Properties` block.
    pub properties: Vec<Property>,
    /// The SubShader's tags, with keys in lower case.
    pub tags: Vec<(String, String)>,
    /// The render queue of materials that do not set their own.
    pub queue: i32,
    /// In file order. A ShadowCaster pass taken from the Fallback comes last.
    pub passes: Vec<Pass>,
}

impl Shader {
    /// The declared property of that name.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name == name)
    }

    /// The value of a SubShader tag, given its key in lower case.
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    /// The indices of the passes that a camera draws, in order. Vertex passes serve only where no forward pass does.
    pub fn forward_passes(&self) -> impl Iterator<Item = usize> + '_ {
        use LightMode::*;
        let is_lit = self.passes.iter().any(|pass| matches!(pass.light_mode, ForwardBase | ForwardAdd));
        (0..self.passes.len()).filter(move |&index| match self.passes[index].light_mode {
            Always | ForwardBase | ForwardAdd => true,
            Vertex => !is_lit,
            ShadowCaster | Other => false,
        })
    }

    /// The index of the pass that draws shadows and the depth texture.
    pub fn shadow_caster(&self) -> Option<usize> {
        self.passes.iter().position(|pass| pass.light_mode == LightMode::ShadowCaster)
    }
}

/// When a pass is drawn, and which lights it is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LightMode {
    /// Untagged: once, with the main light and no spherical harmonics.
    #[default]
    Always,
    /// Once, with the main light, vertex lights and ambient.
    ForwardBase,
    /// Once for each further pixel light.
    ForwardAdd,
    /// Once, with up to eight lights in `unity_LightColor` and its relatives.
    Vertex,
    /// Into shadow maps and the depth texture.
    ShadowCaster,
    /// Deferred, Meta and the like: drawn only when an image effect names the pass.
    Other,
}

/// One `Pass` or `GrabPass`.
#[derive(Clone, Debug)]
pub struct Pass {
    /// Its `Name`, or empty.
    pub name: String,
    /// Its `LightMode` tag. A GrabPass has the mode of the passes that it is drawn among.
    pub light_mode: LightMode,
    /// What it does.
    pub action: PassAction,
}

/// What a [`Pass`] does.
#[derive(Clone, Debug)]
pub enum PassAction {
    /// Draws the object.
    Draw(Box<DrawPass>),
    /// Copies the picture so far: once a frame into the named texture, or for each object into `_GrabTexture`.
    Grab(Option<String>),
}

/// A pass that draws.
#[derive(Clone)]
pub struct DrawPass {
    /// Blend, depth, stencil and raster state.
    pub state: PassState,
    /// One entry for each `multi_compile` or `shader_feature` choice.
    pub keyword_sets: Vec<KeywordSet>,
    /// Compiles its variants.
    pub source: Arc<dyn ProgramSource>,
}

impl DrawPass {
    /// The keywords of the variant to draw with: from each set the first that is enabled, else the set's first option.
    pub fn select_keywords(&self, is_enabled: impl Fn(&str) -> bool) -> Vec<String> {
        let chosen = self.keyword_sets.iter().filter_map(|set| {
            set.0.iter().flatten().find(|keyword| is_enabled(keyword)).or(set.0.first()?.as_ref()).cloned()
        });
        let mut chosen: Vec<_> = chosen.collect();
        chosen.sort();
        chosen.dedup();
        chosen
    }
}

impl fmt::Debug for DrawPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DrawPass").field("keyword_sets", &self.keyword_sets).finish_non_exhaustive()
    }
}

/// Keywords of which exactly one holds in each variant. `None` stands for `_`: no keyword.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeywordSet(pub Vec<Option<String>>);
