//! Unity's spaces and matrices.
//!
//! World space is left-handed with +Y up and +Z forward; view space looks down -Z. Clip space has reversed depth
//! (near is 1) and a negated Y, so row 0 of every target is the picture's bottom. Output turns it upright once.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, EulerRot, Mat3A, Mat4, Quat, Vec3, Vec4, vec3, vec4};

/// The rotation for Euler angles in degrees, as Unity's inspector shows them: Z first, then X, then Y.
pub fn euler(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

/// The inverse of [`euler`].
pub fn euler_angles(rotation: Quat) -> Vec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    vec3(x, y, z).map(f32::to_degrees)
}

/// Position, rotation and scale, relative to the parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The translation, applied last.
    pub position: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Applied first. An odd number of negative components mirrors the object.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::at(Vec3::ZERO)
    }
}

impl Transform {
    /// A translation alone.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// T * R * S.
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// The top three rows of an affine matrix: the form in which the GPU holds each object's M.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct AffineRows(pub [Vec4; 3]);

impl From<Affine3A> for AffineRows {
    fn from(matrix: Affine3A) -> Self {
        let rows = Mat4::from(matrix).transpose();
        Self([rows.x_axis, rows.y_axis, rows.z_axis])
    }
}

impl AffineRows {
    pub const IDENTITY: Self = Self([Vec4::X, Vec4::Y, Vec4::Z]);

    pub fn affine(&self) -> Affine3A {
        let [x, y, z] = self.0;
        Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
    }

    pub fn is_mirrored(&self) -> bool {
        let [x, y, z] = self.0.map(glam::Vec3A::from_vec4);
        x.dot(y.cross(z)) < 0.0
    }
}

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The middle.
    pub center: Vec3,
    /// Half the size.
    pub extents: Vec3,
}

impl Bounds {
    /// The smallest box around the points, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let (min, max) = points.into_iter().map(|p| (p, p)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Self { center: (min + max) * 0.5, extents: (max - min) * 0.5 })
    }

    /// The lowest and the highest corner.
    pub fn corners(&self) -> [Vec3; 2] {
        [self.center - self.extents, self.center + self.extents]
    }

    /// The box around this one once it is transformed.
    pub fn transformed(&self, matrix: &Affine3A) -> Self {
        Self { center: matrix.transform_point3(self.center), extents: matrix.matrix3.abs() * self.extents }
    }

    /// The squared distance to the nearest point of the box; 0 inside it.
    pub fn distance_squared(&self, point: Vec3) -> f32 {
        ((point - self.center).abs() - self.extents).max(Vec3::ZERO).length_squared()
    }
}

/// Six planes with inward unit normals: left, right, bottom, top, near, far.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frustum(pub [Vec4; 6]);

impl Frustum {
    /// The index of the near plane.
    pub const NEAR: usize = 4;
    /// A plane that everything is inside of.
    pub const OPEN: Vec4 = Vec4::W;

    /// From a matrix into the GPU's clip space.
    pub fn new(world_to_clip: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| world_to_clip.row(row));
        Self([w + x, w - x, w - y, w + y, w - z, z].map(|plane| plane / plane.truncate().length()))
    }

    /// The test that `cull_objects.comp` makes.
    pub fn touches(&self, bounds: &Bounds) -> bool {
        self.0.iter().all(|p| p.dot(bounds.center.extend(1.0)) + p.truncate().abs().dot(bounds.extents) >= 0.0)
    }
}

/// The shape of a camera's view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Things shrink with distance.
    Perspective {
        /// The vertical field of view in degrees.
        fov: f32,
    },
    /// Parallel rays.
    Orthographic {
        /// Half the height of the view, in world units.
        size: f32,
    },
}

impl Projection {
    /// The OpenGL-style matrix: `unity_CameraProjection`.
    pub fn matrix(self, aspect: f32, near: f32, far: f32) -> Mat4 {
        let depth = far - near;
        let (scale, z, w) = match self {
            Self::Perspective { fov } => (
                1.0 / (fov.to_radians() * 0.5).tan(),
                vec4(0.0, 0.0, -(far + near) / depth, -2.0 * far * near / depth),
                Vec4::NEG_Z,
            ),
            Self::Orthographic { size } => (1.0 / size, vec4(0.0, 0.0, -2.0 / depth, -(far + near) / depth), Vec4::W),
        };
        Mat4::from_cols(Vec4::X * scale / aspect, Vec4::Y * scale, z, w).transpose()
    }

    /// `UNITY_MATRIX_P`: reversed depth from 0 to 1, and Y negated.
    pub fn gpu_matrix(self, aspect: f32, near: f32, far: f32) -> Mat4 {
        let mut rows = self.matrix(aspect, near, far).transpose();
        rows.y_axis = -rows.y_axis;
        // This is (row 3 - row 2) / 2, written out because the subtraction cancels most digits.
        rows.z_axis = match self {
            Self::Perspective { .. } => vec4(0.0, 0.0, near, near * far),
            Self::Orthographic { .. } => vec4(0.0, 0.0, 1.0, far),
        } / (far - near);
        rows.transpose()
    }
}

/// `UNITY_MATRIX_V` of a camera.
pub fn world_to_view(position: Vec3, rotation: Quat) -> Mat4 {
    Mat4::from_scale(vec3(1.0, 1.0, -1.0)) * Mat4::from_quat(rotation.inverse()) * Mat4::from_translation(-position)
}

/// The matrices that take one object to one camera's clip space, as shaders see them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatrixChain {
    /// `UNITY_MATRIX_M`: object to world.
    pub m: Mat4,
    /// `UNITY_MATRIX_V`: world to view.
    pub v: Mat4,
    /// `UNITY_MATRIX_P`: view to clip.
    pub p: Mat4,
}

impl MatrixChain {
    /// `UNITY_MATRIX_VP`.
    pub fn vp(&self) -> Mat4 {
        self.p * self.v
    }

    /// `UNITY_MATRIX_MV`.
    pub fn mv(&self) -> Mat4 {
        self.v * self.m
    }

    /// `UNITY_MATRIX_MVP`.
    pub fn mvp(&self) -> Mat4 {
        self.vp() * self.m
    }

    /// `UNITY_MATRIX_IT_MV`: takes normals to view space.
    pub fn it_mv(&self) -> Mat4 {
        self.mv().inverse().transpose()
    }

    /// The inverse transpose of M: takes normals to world space.
    pub fn normal(&self) -> Mat3A {
        Mat3A::from_mat4(self.m).inverse().transpose()
    }
}

/// Unity's gamma to linear conversion: the sRGB curve up to 1, and a power of 2.2 above.
pub fn srgb_to_linear(value: f32) -> f32 {
    match value {
        ..=0.04045 => value / 12.92,
        ..=1.0 => ((value + 0.055) / 1.055).powf(2.4),
        _ => value.powf(2.2),
    }
}

/// The sRGB encoding of a linear value.
pub fn linear_to_srgb(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// The space in which shaders light and blend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColorSpace {
    /// Nothing is converted.
    #[default]
    Gamma,
    /// Colours and sRGB textures are decoded, and the output is encoded.
    Linear,
}

impl ColorSpace {
    /// What shaders receive for a colour written as in Unity's inspector. Alpha is kept.
    pub fn from_srgb(self, color: Vec4) -> Vec4 {
        match self {
            Self::Gamma => color,
            Self::Linear => color.truncate().map(srgb_to_linear).extend(color.w),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_rows(matrix: Mat4, rows: &[[f32; 4]], tolerance: f32) {
        for (index, row) in rows.iter().enumerate() {
            assert!(matrix.row(index).abs_diff_eq(Vec4::from(*row), tolerance), "row {index} of {matrix}");
        }
    }

    #[test]
    fn default_camera_matches_unitys_log() {
        let view = world_to_view(vec3(0.0, 1.0, -10.0), Quat::IDENTITY);
        assert_rows(view, &[[1., 0., 0., 0.], [0., 1., 0., -1.], [0., 0., -1., -10.], [0., 0., 0., 1.]], 1e-6);
        let projection = Projection::Perspective { fov: 60.0 }.matrix(325.0 / 183.0, 0.3, 1000.0);
        let rows = [[0.97528, 0., 0., 0.], [0., 1.73205, 0., 0.], [0., 0., -1.0006, -0.60018], [0., 0., -1., 0.]];
        assert_rows(projection, &rows, 1e-5);
    }

    #[test]
    fn pitched_camera_matches_unitys_log() {
        let view = world_to_view(vec3(-0.91, 6.61, -14.94), euler(vec3(25.0, 0.0, 0.0)));
        let rows = [[1., 0., 0., 0.91], [0., 0.90631, 0.42262, 0.32322], [0., 0.42262, -0.90631, -16.33375]];
        assert_rows(view, &rows, 2e-5);
    }

    #[test]
    fn gpu_projection_matches_unitys_log() {
        let lens = Projection::Perspective { fov: 2.0 * (1.0f32 / 1.69752).atan().to_degrees() };
        let gpu = lens.gpu_matrix(1.69752 / 1.73392, 0.18294 / 2.0, 1e5);
        assert_rows(
            gpu,
            &[[1.73392, 0., 0., 0.], [0., -1.69752, 0., 0.], [0., 0., 0., 0.09142], [0., 0., -1., 0.]],
            1e-4,
        );
    }

    #[test]
    fn near_is_one_and_far_is_zero() {
        for lens in [Projection::Perspective { fov: 40.0 }, Projection::Orthographic { size: 2.0 }] {
            let depth = |distance: f32| lens.gpu_matrix(1.5, 0.5, 80.0).project_point3(vec3(0.0, 0.0, -distance)).z;
            assert!((depth(0.5) - 1.0).abs() < 1e-6 && depth(80.0).abs() < 1e-6, "{lens:?}");
        }
    }

    #[test]
    fn default_light_rotation_matches_unitys_asset() {
        let rotation = euler(vec3(50.0, -30.0, 0.0));
        assert!(rotation.abs_diff_eq(Quat::from_xyzw(0.40822, -0.23457, 0.10938, 0.87543), 1e-5));
        assert!(euler_angles(rotation).abs_diff_eq(vec3(50.0, -30.0, 0.0), 1e-3));
    }

    #[test]
    fn normals_stay_perpendicular_under_mirrored_shear() {
        let parent = Transform { scale: vec3(3.0, -1.0, 0.5), ..Default::default() };
        let child = Transform { rotation: euler(vec3(20.0, 35.0, 50.0)), ..Transform::at(Vec3::ONE) };
        let world = parent.matrix() * child.matrix();
        let chain =
            MatrixChain { m: world.into(), v: world_to_view(Vec3::X, euler(Vec3::splat(9.0))), p: Mat4::IDENTITY };
        let (normal, tangent) = (vec3(1.0, 2.0, 3.0), vec3(3.0, 0.0, -1.0));
        assert!((chain.normal() * normal).dot(chain.m.transform_vector3(tangent)).abs() < 1e-4);
        assert!(
            (chain.it_mv() * normal.extend(0.0)).truncate().dot(chain.mv().transform_vector3(tangent)).abs() < 1e-4
        );
        assert!(AffineRows::from(world).is_mirrored());
    }
}
