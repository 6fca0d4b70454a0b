//! The passes around a camera's own, one to a file.

mod camera_textures;
mod effects;
mod environment;
mod shadows;
mod sky;

pub(super) use environment::{Environment, REFLECTION_SAMPLER};
use glam::{Quat, vec3};
pub(super) use shadows::{shadow_map_size, shadowed_lights};
pub(super) use sky::sky_job;

/// The rotations of cameras that see a cube's faces, in order.
fn cube_faces() -> [Quat; 6] {
    [(0.0, 90.0), (0.0, -90.0), (-90.0, 0.0), (90.0, 0.0), (0.0, 0.0), (0.0, 180.0)]
        .map(|(pitch, yaw)| crate::math::euler(vec3(pitch, yaw, 0.0)))
}
