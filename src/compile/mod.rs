//! From ShaderLab and Cg to SPIR-V.
//!
//! A [`ShaderLoader`] turns a `.shader` file into a [`Shader`](crate::shader::Shader), whose variants compile when they
//! are first asked for. Surface shaders and fixed-function passes are lowered to Cg, so there is one back end.
//!
//! ```
//! use shadewick::compile::ShaderLoader;
//!
//! let text = r#"Shader "Red" { SubShader { Pass { Color (1, 0, 0, 1) } } }"#;
//! let shader = ShaderLoader::new(Vec::new()).load_source("red.shader".as_ref(), text).unwrap();
//! assert_eq!(shader.passes.len(), 1);
//! ```

mod assemble;
pub mod cache;
mod check;
mod directives;
mod fixed_function;
mod includes;
mod library;
mod lints;
mod loader;
pub mod program;
mod project;
mod surface;
mod tags;
mod variants;

pub use check::{Variants, check, default_request};
#[cfg(feature = "viewer")]
pub(crate) use lints::is_left_to_scripts;
pub use loader::ShaderLoader;
