//! `_CameraDepthTexture` and `_CameraDepthNormalsTexture`.

use glam::vec4;

use crate::{
    Result,
    batch::Purpose,
    gpu::{Format, ImageInfo},
    render::{
        draw::{Inputs, Job, Role},
        frame::{Frame, Shot},
        targets::Canvas,
    },
};

impl Frame<'_, '_> {
    pub fn camera_texture(&mut self, shot: &Shot, purpose: Purpose, inputs: &mut Inputs) -> Result<()> {
        let [plan, _] = self.plan(purpose, &shot.viewpoint);
        let depth = self.target(ImageInfo::target(shot.size, Format::Depth))?;
        let (name, stage, color) = match purpose {
            Purpose::DepthNormals => (
                "_CameraDepthNormalsTexture",
                "depth and normals",
                Some(self.target(ImageInfo::target(shot.size, Format::Rgba))?),
            ),
            _ => ("_CameraDepthTexture", "depth", None),
        };
        let picture = color.clone().unwrap_or_else(|| depth.clone());
        let mut canvas = Canvas::over(color, Some(depth));
        // A normal that faces the camera, at the far plane.
        self.clear(&mut canvas, Some(vec4(0.5, 0.5, 1.0, 1.0)))?;
        self.draw_alone(Job::new(stage, &plan, shot.uniforms, &canvas, Role::Scene), &mut canvas, inputs)?;
        self.commands.prepare_sampling(&picture);
        inputs.pictures.insert(name.into(), picture);
        Ok(())
    }
}
