//! From ShaderLab and Cg to SPIR-V.

pub mod cache;
pub mod program;
