//! The GLSL headers that every program is written against.

/// Each header's `#include` name and text. A material includes `shadewick.glsl`, which brings the others.
pub const GLSL_HEADERS: &[(&str, &str)] = &[
    ("shadewick.glsl", include_str!("../../shaders/include/shadewick.glsl")),
    ("scene_data.glsl", include_str!("../../shaders/include/scene_data.glsl")),
    ("unity_variables.glsl", UNITY_VARIABLES),
];

const UNITY_VARIABLES: &str = include_str!("../../shaders/include/unity_variables.glsl");

/// A uniform that the engine fills. The header has a function of the same name for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EngineUniform {
    /// Unity's name.
    pub name: &'static str,
    /// The function returns a `mat4` for column vectors; otherwise a `vec4`.
    pub is_matrix: bool,
    /// The function takes an `int` index, and gives a harmless value for any.
    pub is_array: bool,
}

/// Every uniform that the engine fills, read from the header so that the two cannot disagree.
pub fn engine_uniforms() -> impl Iterator<Item = EngineUniform> {
    UNITY_VARIABLES.lines().filter_map(|line| {
        let (result, rest) = line.split_once(' ').filter(|(result, _)| matches!(*result, "vec4" | "mat4"))?;
        let (name, parameters) = rest.split_once('(').filter(|(name, _)| !name.starts_with("sw_"))?;
        Some(EngineUniform { name, is_matrix: result == "mat4", is_array: parameters.starts_with("int") })
    })
}
