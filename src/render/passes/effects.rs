//! Image effects: a chain of `Graphics.Blit` steps over a camera's picture.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Mat4, UVec2, Vec4, vec3};

use crate::{
    Diagnostic, Result,
    batch::{EngineMesh, OwnDraw, Plan, texel_size},
    gpu::{Image, ImageInfo},
    math::Projection,
    render::{
        draw::{Inputs, Job, Role},
        frame::{Frame, Shot},
        targets::Canvas,
    },
    scene::{Blit, Properties, Value},
};

fn target_size(blit: &Blit, shot: &Shot) -> UVec2 {
    if blit.target.is_some() { (shot.size / blit.downsample.max(1)).max(UVec2::ONE) } else { shot.size }
}

impl Frame<'_, '_> {
    /// A plan for each step that has a material.
    pub fn plan_effects(&mut self, shot: &Shot) -> Vec<Option<Plan>> {
        let mut sizes: HashMap<&str, UVec2> = HashMap::default();
        let light = self.mirror.batcher.lights.sun(self.scene.settings.sun);
        let plans = shot.camera.effects.iter().map(|blit| {
            let source = blit.source.as_deref().and_then(|name| sizes.get(name)).unwrap_or(&shot.size);
            let known = sizes.iter().chain([(&"_MainTex", source)]);
            let mut values: Properties =
                known.map(|(name, &size)| (format!("{name}_TexelSize"), Value::Vector(texel_size(size)))).collect();
            values.insert("_MainTex_ST".into(), Value::Vector(Vec4::new(1.0, 1.0, 0.0, 0.0)));
            sizes.extend(blit.target.as_deref().map(|name| (name, target_size(blit, shot))));
            let step = OwnDraw {
                material: blit.material?,
                values,
                pass: blit.pass,
                mesh: EngineMesh::Quad,
                light,
                keywords: shot.viewpoint.keywords,
            };
            Some(self.mirror.batcher.plan_own(self.scene, &self.mirror.textures, step))
        });
        plans.collect()
    }

    pub fn effects(
        &mut self,
        shot: &Shot,
        plans: &[Option<Plan>],
        mut picture: Arc<Image>,
        inputs: &mut Inputs,
    ) -> Result<Arc<Image>> {
        // The quad runs from 0 to 1 under an orthographic camera, as in `GL.LoadOrtho`.
        let projection = Projection::Orthographic { size: 0.5 }.gpu_matrix(1.0, -1.0, 100.0)
            * Mat4::from_translation(vec3(-0.5, -0.5, 0.0));
        let uniforms = shot.uniforms.looking(Mat4::IDENTITY, projection);
        for (blit, plan) in shot.camera.effects.iter().zip(plans) {
            let named =
                |name: &Option<String>| name.as_ref().map_or(Some(&picture), |name| inputs.pictures.get(name)).cloned();
            let Some(source) = named(&blit.source).filter(|source| !source.info.format.is_depth()) else {
                let name = blit.source.as_deref().unwrap_or_default();
                return Err(
                    Diagnostic::error(format!("an image effect reads `{name}`, which no earlier step writes")).into()
                );
            };
            if let (Some(pass), Some(true)) = (blit.pass, plan.as_ref().map(|plan| plan.steps.is_empty())) {
                return Err(
                    Diagnostic::error(format!("an image effect asks for pass {pass}, which its shader lacks")).into()
                );
            }
            // Every step writes a new image, so none can read what it writes. A pass that blends finds the old contents.
            let target = self.target(ImageInfo::target(target_size(blit, shot), shot.format))?;
            match if plan.is_some() { named(&blit.target) } else { Some(source.clone()) } {
                Some(contents) if !contents.info.format.is_depth() => {
                    self.commands.copy_image(&contents, &target, 0, false)
                }
                _ => self.commands.zero_image(&target),
            }
            if let Some(plan) = plan {
                inputs.pictures.insert("_MainTex".into(), source);
                inputs.pictures.values().for_each(|input| self.commands.prepare_sampling(input));
                let mut canvas = Canvas::over(Some(target.clone()), None);
                self.draw_alone(Job::new("effects", plan, uniforms, &canvas, Role::Own), &mut canvas, inputs)?;
            }
            match &blit.target {
                Some(name) => _ = inputs.pictures.insert(name.clone(), target),
                None => picture = target,
            }
        }
        Ok(picture)
    }
}
