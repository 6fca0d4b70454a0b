//! The SPIR-V that build.rs made from `shaders/`.

use super::{Stage, StagePair};

static MODULES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/spirv.rs"));

fn module(parts: [&str; 4]) -> Option<&'static [u8]> {
    let name = parts.join("-");
    MODULES.iter().find(|(known, _)| *known == name).map(|&(_, bytes)| bytes)
}

/// Both stages of a `.glsl` file's variant, if build.rs made that form.
pub fn pair(file: &str, variant: &str, bindless: bool) -> Option<StagePair<'static>> {
    let stage = |stage| module([file, variant, stage, if bindless { "SW_BINDLESS" } else { "" }]);
    Some(StagePair { vertex: stage("SW_VERTEX")?, fragment: stage("SW_FRAGMENT")? })
}

/// The stages of an engine pass.
pub fn graphics(file: &str, variant: &str) -> Vec<(Stage, Vec<u32>)> {
    pair(file, variant, false).expect("build.rs compiles every pass").stages()
}

/// A compute shader of the engine.
pub fn compute(file: &str, variant: &str) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(module([file, variant, "", ""]).expect("build.rs compiles every compute shader"))
}
