//! The skybox: drawn around a camera at the origin, and forced onto the far plane.

use glam::{Vec3, Vec4};

use crate::{
    batch::{EngineMesh, Keywords, OwnDraw, Plan},
    math::{self, Projection},
    render::{
        draw::{Job, Role},
        frame::{Frame, Shot},
        targets::Canvas,
    },
    scene::{Properties, Value},
};

impl Frame<'_, '_> {
    /// `is_for_lighting` leaves out the procedural sky's sun, which already lights the scene as a light.
    pub fn plan_sky(&mut self, keywords: Keywords, is_for_lighting: bool) -> Plan {
        let Some(material) = self.scene.settings.skybox else { return Plan::default() };
        let light = self.mirror.batcher.lights.sun(self.scene.settings.sun);
        let values = Properties::from_iter(is_for_lighting.then(|| ("_SunSize".into(), Value::Float(1e-6))));
        let sky = OwnDraw { material, values, pass: None, mesh: EngineMesh::SkySphere, light, keywords };
        self.mirror.batcher.plan_own(self.scene, &self.mirror.textures, sky)
    }
}

pub(in crate::render) fn sky_job<'a>(plan: &'a Plan, shot: &Shot, canvas: &Canvas) -> Job<'a> {
    let fov = match shot.camera.projection {
        Projection::Perspective { fov } => fov,
        // Parallel rays see a small patch of a sphere as far away as the far plane.
        Projection::Orthographic { size } => 2.0 * (size / shot.camera.far).abs().atan().to_degrees(),
    };
    let projection = Projection::Perspective { fov }.gpu_matrix(shot.size.x as f32 / shot.size.y as f32, 1e-3, 1e3);
    let mut uniforms = shot.uniforms.looking(math::world_to_view(Vec3::ZERO, shot.camera.rotation), projection);
    uniforms.camera_position = Vec4::W;
    let mut job = Job::new("skybox", plan, uniforms, canvas, Role::Own);
    job.viewport.near_depth = 0.0;
    job
}
