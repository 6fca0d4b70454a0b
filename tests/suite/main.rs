//! Every integration test, in one binary so that it links once.

mod check_command;
#[cfg(feature = "cli")]
mod drawing_commands;
mod fixed_function;
#[cfg(feature = "import")]
mod cg;
mod import;
mod shader_loading;
mod stock;
mod support;
mod surface_shaders;
mod swatch;
