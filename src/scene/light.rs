//! Lights and reflection probes.

use glam::{Quat, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::TextureId;
use crate::math::{Bounds, euler};

/// The shape of a light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    /// Parallel rays along the light's +Z.
    #[default]
    Directional,
    /// In every direction, up to the range.
    Point,
    /// A cone about the light's +Z, up to the range.
    Spot,
}

/// The edges of a light's shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shadows {
    /// It casts none.
    #[default]
    None,
    /// One comparison.
    Hard,
    /// Filtered.
    Soft,
}

/// Unity's Render Mode: whether a light is computed for each pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Importance {
    /// If it is among an object's brightest, up to the pixel light count.
    #[default]
    Auto,
    /// Always.
    Important,
    /// Never.
    NotImportant,
}

/// The size of shadow maps, relative to the picture's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShadowResolution {
    /// An eighth of the most.
    Low,
    /// A quarter.
    Medium,
    /// Half.
    #[default]
    High,
    /// The most.
    VeryHigh,
}

/// A light, in world space. The default is the sun of a new Unity scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    /// For people.
    pub name: String,
    /// Its shape.
    pub kind: LightKind,
    /// Where it is.
    pub position: Vec3,
    /// It shines along its +Z.
    pub rotation: Quat,
    /// In sRGB.
    pub color: Vec3,
    /// Multiplies the colour.
    pub intensity: f32,
    /// Where point and spot lights end.
    pub range: f32,
    /// The whole cone, in degrees.
    pub spot_angle: f32,
    /// Its alpha masks the light. A cube for point lights.
    pub cookie: Option<TextureId>,
    /// The width of a directional light's cookie, in world units.
    pub cookie_size: f32,
    /// Whether it is a pixel light.
    pub importance: Importance,
    /// A bit for each layer that it lights.
    pub culling_mask: u32,
    /// Its shadows.
    pub shadows: Shadows,
    /// 1 is black.
    pub shadow_strength: f32,
    /// Moves casters away from the light.
    pub shadow_bias: f32,
    /// Shrinks casters along their normals, in shadow map texels.
    pub shadow_normal_bias: f32,
    /// The near plane of point and spot shadows.
    pub shadow_near_plane: f32,
    /// Overrides the scene's.
    pub shadow_resolution: Option<ShadowResolution>,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            name: String::new(),
            kind: LightKind::Directional,
            position: vec3(0.0, 3.0, 0.0),
            rotation: euler(vec3(50.0, -30.0, 0.0)),
            color: vec3(255.0, 244.0, 214.0) / 255.0,
            intensity: 1.0,
            range: 10.0,
            spot_angle: 30.0,
            cookie: None,
            cookie_size: 10.0,
            importance: Importance::Auto,
            culling_mask: u32::MAX,
            shadows: Shadows::Soft,
            shadow_strength: 1.0,
            shadow_bias: 0.05,
            shadow_normal_bias: 0.4,
            shadow_near_plane: 0.2,
            shadow_resolution: None,
        }
    }
}

/// What objects in a box reflect, in place of the sky.
#[derive(Clone, Debug, PartialEq)]
pub struct ReflectionProbe {
    /// The point that the scene is seen from.
    pub position: Vec3,
    /// Objects that touch this world-space box use the probe.
    pub bounds: Bounds,
    /// A cube to reflect. With `None` the scene is drawn into the probe, again when a probe or the sky changes.
    pub texture: Option<TextureId>,
    /// The side of a face, in texels.
    pub resolution: u32,
    /// Multiplies the reflection.
    pub intensity: f32,
    /// Whether reflections are projected onto the box.
    pub box_projection: bool,
    /// The higher wins where boxes overlap; then the smaller box.
    pub importance: i32,
    /// A bit for each layer that it sees.
    pub culling_mask: u32,
    /// Its near clip plane.
    pub near: f32,
    /// Its far clip plane.
    pub far: f32,
}

impl Default for ReflectionProbe {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            bounds: Bounds { center: Vec3::ZERO, extents: Vec3::splat(5.0) },
            texture: None,
            resolution: 128,
            intensity: 1.0,
            box_projection: false,
            importance: 1,
            culling_mask: u32::MAX,
            near: 0.3,
            far: 1000.0,
        }
    }
}
