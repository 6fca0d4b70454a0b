//! Cameras and their image effects.

use glam::{Mat4, Quat, Vec3, Vec4, vec3, vec4};

use super::{MaterialId, TextureId};
use crate::math::{self, Bounds, MatrixChain, Projection};

/// What a camera's picture starts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clear {
    /// The scene's skybox; the background colour if it has none.
    #[default]
    Skybox,
    /// The background colour.
    Color,
    /// What earlier cameras drew. Depth is cleared.
    Depth,
}

/// A point of view, in world space. The default is that of a new Unity scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// Where it is.
    pub position: Vec3,
    /// It looks along its +Z.
    pub rotation: Quat,
    /// Perspective or orthographic.
    pub projection: Projection,
    /// The near clip plane.
    pub near: f32,
    /// The far clip plane.
    pub far: f32,
    /// What its picture starts from.
    pub clear: Clear,
    /// In sRGB.
    pub background: Vec4,
    /// A bit for each layer that it sees.
    pub culling_mask: u32,
    /// The [`Texels::Drawn`](super::Texels::Drawn) texture that an extra camera draws into.
    pub target: Option<TextureId>,
    /// Run in order once the scene is drawn.
    pub effects: Vec<Blit>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: vec3(0.0, 1.0, -10.0),
            rotation: Quat::IDENTITY,
            projection: Projection::Perspective { fov: 60.0 },
            near: 0.3,
            far: 1000.0,
            clear: Clear::Skybox,
            background: vec4(49.0, 77.0, 121.0, 0.0) / 255.0,
            culling_mask: u32::MAX,
            target: None,
            effects: Vec::new(),
        }
    }
}

impl Camera {
    /// The matrices from an object with the world matrix `m` to a picture of the given width over height.
    pub fn matrix_chain(&self, m: Mat4, aspect: f32) -> MatrixChain {
        let v = math::world_to_view(self.position, self.rotation);
        MatrixChain { m, v, p: self.projection.gpu_matrix(aspect, self.near, self.far) }
    }

    /// Moves the camera, without turning it, until the box fills most of a picture of the given width over height.
    pub fn frame(&mut self, bounds: Bounds, aspect: f32) {
        const MARGIN: f32 = 1.2;
        let seen = bounds.transformed(&glam::Affine3A::from_quat(self.rotation.inverse())).extents;
        let half_height = (seen.y.max(seen.x / aspect) * MARGIN).max(1e-4);
        let gap = match &mut self.projection {
            Projection::Perspective { fov } => half_height / (fov.to_radians() * 0.5).tan(),
            Projection::Orthographic { size } => {
                *size = half_height;
                half_height * 2.0
            }
        };
        self.position = bounds.center - self.rotation * Vec3::Z * (gap + seen.z);
        self.near = self.near.min(gap * 0.25);
        self.far = self.far.max((gap + seen.z) * 4.0);
    }
}

/// One step of an image effect: what `Graphics.Blit` would do.
///
/// Pictures are named by the steps that write them. `None` is the camera's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Blit {
    /// `None` copies.
    pub material: Option<MaterialId>,
    /// The pass to draw; `None` draws each in turn.
    pub pass: Option<usize>,
    /// The picture bound as `_MainTex`.
    pub source: Option<String>,
    /// The picture that is written. Later steps can also sample it as a texture of this name.
    pub target: Option<String>,
    /// A named target is this many times smaller than the camera's picture.
    pub downsample: u32,
}

impl Blit {
    /// Draws every pass of the material from the camera's picture back into it.
    pub fn new(material: MaterialId) -> Self {
        Self { material: Some(material), pass: None, source: None, target: None, downsample: 1 }
    }
}
