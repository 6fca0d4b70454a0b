//! What Unity keeps in its player, quality and lighting settings.

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::{LightId, MaterialId, ShadowResolution, TextureId};
use crate::math::ColorSpace;

/// Settings of a whole scene. Colours are in sRGB.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Gamma or Linear.
    pub color_space: ColorSpace,
    /// Samples a pixel. It rounds up to what the device has, or down to its most.
    pub msaa: u32,
    /// Whether cameras draw in half-precision floats, so that colours may pass 1.
    pub hdr: bool,
    /// Whether the output keeps its alpha, and has nothing where the main camera's background would be.
    pub transparent_background: bool,
    /// Drawn behind everything by cameras that clear to it.
    pub skybox: Option<MaterialId>,
    /// The light that the skybox is given; by default the brightest directional one.
    pub sun: Option<LightId>,
    /// Light from all around.
    pub ambient: Ambient,
    /// The cube that objects outside every probe reflect; by default the skybox.
    pub reflection: Option<TextureId>,
    /// Multiplies that reflection.
    pub reflection_intensity: f32,
    /// Fog, for shaders that use the fog macros.
    pub fog: Option<Fog>,
    /// How many of an object's lights are computed for each pixel, the main light included.
    pub pixel_light_count: u32,
    /// Whether a Linear project decodes a light's colour before, not after, multiplying it by the intensity.
    pub linear_light_intensity: bool,
    /// Shadow quality.
    pub shadows: ShadowSettings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            color_space: ColorSpace::Gamma,
            msaa: 1,
            hdr: false,
            transparent_background: false,
            skybox: None,
            sun: None,
            ambient: Ambient::default(),
            reflection: None,
            reflection_intensity: 1.0,
            fog: None,
            pixel_light_count: 4,
            linear_light_intensity: false,
            shadows: ShadowSettings::default(),
        }
    }
}

/// Where ambient light comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AmbientMode {
    /// The skybox, convolved; flat if there is none.
    #[default]
    Skybox,
    /// The sky, equator and ground colours.
    Gradient,
    /// The sky colour.
    Flat,
}

/// Light from all around.
#[derive(Clone, Debug, PartialEq)]
pub struct Ambient {
    /// Where it comes from.
    pub mode: AmbientMode,
    /// Also `UNITY_LIGHTMODEL_AMBIENT`, in every mode.
    pub sky: Vec3,
    /// At the horizon.
    pub equator: Vec3,
    /// From below.
    pub ground: Vec3,
    /// Multiplies light from the skybox.
    pub intensity: f32,
}

impl Default for Ambient {
    fn default() -> Self {
        Self {
            mode: AmbientMode::Skybox,
            sky: vec3(0.212, 0.227, 0.259),
            equator: vec3(0.114, 0.125, 0.133),
            ground: vec3(0.047, 0.043, 0.035),
            intensity: 1.0,
        }
    }
}

impl Ambient {
    /// One colour from every direction.
    pub fn flat(color: Vec3) -> Self {
        Self { mode: AmbientMode::Flat, sky: color, ..Self::default() }
    }
}

/// How fog thickens with distance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FogMode {
    /// From the start to the end.
    Linear,
    /// exp(-density * z).
    Exp,
    /// exp(-(density * z)^2).
    #[default]
    Exp2,
}

/// Fog.
#[derive(Clone, Debug, PartialEq)]
pub struct Fog {
    /// How it thickens.
    pub mode: FogMode,
    /// Its colour.
    pub color: Vec3,
    /// For the exponential modes.
    pub density: f32,
    /// Where linear fog begins.
    pub start: f32,
    /// Where linear fog hides everything.
    pub end: f32,
}

impl Default for Fog {
    fn default() -> Self {
        Self { mode: FogMode::Exp2, color: Vec3::splat(0.5), density: 0.01, start: 0.0, end: 300.0 }
    }
}

/// Shadow quality.
#[derive(Clone, Debug, PartialEq)]
pub struct ShadowSettings {
    /// Shadows fade out at this distance from the camera; 0 turns them off.
    pub distance: f32,
    /// Where each directional cascade but the last ends, as a share of the distance: none, one or three values.
    pub cascade_splits: Vec<f32>,
    /// The size of shadow maps.
    pub resolution: ShadowResolution,
}

impl Default for ShadowSettings {
    fn default() -> Self {
        Self { distance: 150.0, cascade_splits: vec![1.0 / 15.0, 0.2, 7.0 / 15.0], resolution: ShadowResolution::High }
    }
}
