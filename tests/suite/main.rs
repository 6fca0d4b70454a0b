//! Every integration test, in one binary so that it links once.

mod allocations;
mod batching;
mod built_in_shaders;
#[cfg(feature = "import")]
mod cg;
mod check_command;
mod conformance;
mod drawing_commands;
mod fixed_function;
mod frame;
#[cfg(feature = "import")]
mod import;
mod interop;
mod lights;
mod manual;
mod shader_loading;
mod shaderlab;
mod stock;
mod support;
mod surface_shaders;
mod swatch;
mod viewer;
