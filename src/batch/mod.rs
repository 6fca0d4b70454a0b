//! Turns a scene into ordered batches. No Vulkan: it fills plain arrays, which `render` uploads.
//!
//! Each drawn part of an object is an *item*. Materials that can share pipelines form a *family*, and items of one
//! family that are lit and flagged alike form a *group*, whose items lie together in the records. All of that is kept
//! between frames. A frame only orders the groups, and sorts the items of those whose order shows.

mod clusters;
mod families;
mod groups;
mod lighting;
mod meshes;
mod plan;
mod programs;
mod records;
mod retained;
mod values;

pub(crate) use families::{Keywords, Resource};
pub(crate) use lighting::{LightIndex, Lights, Lit, pack_harmonics};
pub(crate) use meshes::{EngineMesh, Part};
pub use plan::BreakReason;
pub(crate) use plan::{Batch, OwnDraw, Plan, Purpose, Setup, Step, Viewpoint};
pub(crate) use programs::{Compiled, Programs};
pub(crate) use retained::Batcher;
pub(crate) use values::{TextureHandles, texel_size};
