//! Every integration test, in one binary so that it links once.

mod batching;
#[cfg(feature = "import")]
mod cg;
mod cg;
mod check_command;
mod check_command;
mod conformance;
#[cfg(feature = "cli")]
mod drawing_commands;
mod fixed_function;
mod fixed_function;
mod frame;
mod import;
mod import;
mod lights;
mod shader_loading;
mod shader_loading;
mod stock;
mod support;
mod surface_shaders;
mod swatch;
#[cfg(all(feature = "cli", feature = "viewer", target_os = "linux"))]
mod viewer;
