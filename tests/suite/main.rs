//! Every integration test, in one binary so that it links once.

#[cfg(feature = "import")]
mod cg;
mod check_command;
#[cfg(feature = "cli")]
mod drawing_commands;
mod fixed_function;
mod import;
mod shader_loading;
mod batching;
mod cg;
mod check_command;
mod conformance;
mod fixed_function;
mod frame;
mod import;
mod lights;
mod shader_loading;
mod stock;
mod support;
mod surface_shaders;
mod swatch;
#[cfg(all(feature = "cli", feature = "viewer", target_os = "linux"))]
mod viewer;
