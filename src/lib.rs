//! A batching Vulkan renderer that draws Unity Built-in pipeline shaders, materials and scenes.
#![warn(missing_docs)]

#[cfg(doctest)]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;

pub use glam;

mod batch;
#[cfg(feature = "compiler")]
pub mod cg;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "compiler")]
pub mod compile;
pub mod diagnostic;
pub mod files;
mod gpu;
#[cfg(feature = "import")]
pub mod import;
pub mod math;
pub mod render;
pub mod scene;
pub mod shader;
#[cfg(feature = "compiler")]
mod shaderlab;
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub mod viewer;

pub use diagnostic::{Diagnostic, Error, Result};
pub use gpu::interop;
