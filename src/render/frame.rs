//! The frame, from top to bottom. Unity fixes its order, so there is no render graph.

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};

use super::{
    DebugView, FrameOptions, Mirror, Tools,
    draw::{Inputs, Job, Role},
    passes::{self, shadow_map_size},
    stats::{FAULT_STRIDE, FAULT_WORDS, Tally},
    targets::Canvas,
    uniforms::{LightUniforms, ViewUniforms, ambient_probe},
};
use crate::{
    Diagnostic, Result,
    batch::{Keywords, Plan, Purpose, Viewpoint},
    gpu::{BufferSlice, Commands, Format, Image, ImageInfo},
    math::{ColorSpace, Frustum, Projection},
    scene::{Camera, Changes, Clear, FogMode, Scene, Texels},
};

/// Everything that one frame is recorded with.
pub(super) struct Frame<'a, 'b> {
    pub commands: &'a mut Commands<'b>,
    pub scene: &'a Scene,
    pub options: &'a FrameOptions,
    pub mirror: &'a mut Mirror,
    pub tools: &'a mut Tools,
    pub tally: &'a mut Tally,
    pub lights: Vec<LightUniforms>,
    /// Where a shader reports a loop that ran away.
    pub fault: BufferSlice,
    pub batch_count: u32,
}

/// One camera's view at one size.
pub(super) struct Shot<'a> {
    pub camera: &'a Camera,
    pub size: UVec2,
    pub uniforms: ViewUniforms,
    pub viewpoint: Viewpoint,
    pub format: Format,
    pub samples: u32,
    pub role: Role,
}

impl<'a, 'b> Frame<'a, 'b> {
    pub fn new(
        commands: &'a mut Commands<'b>,
        scene: &'a Scene,
        options: &'a FrameOptions,
        mirror: &'a mut Mirror,
        tools: &'a mut Tools,
        tally: &'a mut Tally,
    ) -> Result<Self> {
        tally.serial = commands.serial();
        let (fault, ..) = tally.reserve(commands.device, &mut tools.merger, FAULT_WORDS * FAULT_STRIDE)?;
        Ok(Self { commands, scene, options, mirror, tools, tally, lights: Vec::new(), fault, batch_count: 0 })
    }

    /// Returns the picture, upside down.
    pub fn draw(mut self, changes: &Changes) -> Result<Arc<Image>> {
        let scene = self.scene;
        self.upload(changes)?;
        for camera in &scene.extra_cameras {
            let target = camera
                .target
                .filter(|&id| scene.textures.get(id).is_ok_and(|texture| *texture.texels() == Texels::Drawn));
            let Some(target) = target.and_then(|id| self.mirror.textures.get(id)).map(|texture| texture.image.clone())
            else {
                continue;
            };
            let picture = self.camera(&self.shot(camera, target.size(), Role::Scene)?, None)?;
            self.commands.copy_image(&picture, &target, 0, false);
            self.commands.finish_texture(&target);
        }
        let mut picture = self.camera(&self.shot(&scene.camera, self.options.size, Role::MainCamera)?, None)?;
        for camera in scene.extra_cameras.iter().filter(|camera| camera.target.is_none()) {
            picture = self.camera(&self.shot(camera, self.options.size, Role::Scene)?, Some(picture))?;
        }
        self.commands.timestamp("output");
        let (stats, batcher) = (&mut self.tally.stats, &self.mirror.batcher);
        (stats.objects, stats.shared_records) = (batcher.object_count(), batcher.records.shared_count() as u64);
        stats.uploaded_bytes = self.commands.uploaded_bytes();
        Ok(picture)
    }

    /// Draws one camera's picture, over `earlier` if the camera clears only depth.
    pub fn camera(&mut self, shot: &Shot, earlier: Option<Arc<Image>>) -> Result<Arc<Image>> {
        let (camera, settings) = (shot.camera, &self.scene.settings);
        let is_main = shot.role == Role::MainCamera;
        let is_plain = !is_main || self.options.view == DebugView::Shaded;
        let has_background = is_plain && !(is_main && settings.transparent_background);

        let [opaque, transparent] = self.plan(Purpose::Color, &shot.viewpoint);
        let sky = if has_background && camera.clear == Clear::Skybox {
            self.plan_sky(shot.viewpoint.keywords, false)
        } else {
            Plan::default()
        };
        let effects = if is_plain { self.plan_effects(shot) } else { Vec::new() };
        let plans = [&opaque, &sky, &transparent];
        let setups = || plans.into_iter().chain(effects.iter().flatten()).flat_map(|plan| &plan.setups);
        let is_read = |name| setups().any(|setup| setup.compiled.reads_texture(name));

        // Each of these is made only if some shader reads it.
        let mut inputs = Inputs::default();
        setups().try_for_each(|setup| self.prepare_environment(setup))?;
        let shadowed = passes::shadowed_lights(&self.mirror.batcher.lights, setups());
        if is_read("_CameraDepthTexture")
            || shadowed.iter().any(|&light| self.mirror.batcher.lights.all[usize::from(light)].is_directional())
        {
            self.camera_texture(shot, Purpose::Depth, &mut inputs)?;
        }
        if is_read("_CameraDepthNormalsTexture") {
            self.camera_texture(shot, Purpose::DepthNormals, &mut inputs)?;
        }
        shadowed.into_iter().try_for_each(|light| self.shadows(shot, light, &mut inputs))?;

        let has_stencil = plans.iter().flat_map(|plan| &plan.setups).any(|setup| setup.state.stencil.is_some());
        let earlier = earlier.filter(|_| camera.clear == Clear::Depth);
        let background = if has_background { settings.color_space.from_srgb(camera.background) } else { Vec4::ZERO };
        let clear = earlier.is_none().then_some(background);
        // A picture that is drawn over has been resolved already.
        let color = earlier.map_or_else(
            || self.target(ImageInfo { samples: shot.samples, ..ImageInfo::target(shot.size, shot.format) }),
            Ok,
        )?;
        let depth = self.target(ImageInfo {
            format: if has_stencil { Format::DepthStencil } else { Format::Depth },
            ..color.info
        })?;
        let mut canvas = Canvas::over(Some(color.clone()), Some(depth));
        let jobs = [
            Job::new("opaque", &opaque, shot.uniforms, &canvas, shot.role),
            passes::sky_job(&sky, shot, &canvas),
            Job::new("transparent", &transparent, shot.uniforms, &canvas, shot.role),
        ];
        let round = self.prepare(&jobs)?;
        self.clear(&mut canvas, clear)?;
        self.commands.timestamp("clear");
        (0..jobs.len()).try_for_each(|job| self.draw_job(&round, job, &mut canvas, &mut inputs))?;
        self.close(&mut canvas)?;

        let picture = if color.info.samples > 1 { self.snapshot(&color)? } else { color };
        self.effects(shot, &effects, picture, &mut inputs)
    }

    pub fn plan(&mut self, purpose: Purpose, viewpoint: &Viewpoint) -> [Plan; 2] {
        self.mirror.batcher.plan(self.scene, &self.mirror.textures, purpose, viewpoint)
    }

    pub fn shot<'c>(&self, camera: &'c Camera, size: UVec2, role: Role) -> Result<Shot<'c>> {
        let settings = &self.scene.settings;
        let (has_lens, is_orthographic) = match camera.projection {
            Projection::Perspective { fov } => (fov > 0.0 && fov < 180.0 && camera.near > 0.0, false),
            Projection::Orthographic { size } => (size != 0.0, true),
        };
        let uniforms = ViewUniforms::new(self.scene, camera, size);
        if !(has_lens && camera.far > camera.near && uniforms.vp.is_finite()) {
            let rule = "a camera needs finite numbers, 0 < near < far, and a field of view between 0 and 180 or a size other than 0";
            return Err(Diagnostic::error(rule).into());
        }
        let mut keywords = settings.fog.as_ref().map_or(Keywords::empty(), |fog| match fog.mode {
            FogMode::Linear => Keywords::FOG_LINEAR,
            FogMode::Exp => Keywords::FOG_EXP,
            FogMode::Exp2 => Keywords::FOG_EXP2,
        });
        keywords.set(Keywords::UNITY_HDR_ON, settings.hdr);
        let viewpoint = Viewpoint {
            frustum: Frustum::new(uniforms.vp),
            position: camera.position,
            sort_axis: is_orthographic.then(|| camera.rotation * Vec3::Z),
            culling_mask: camera.culling_mask,
            keywords,
        };
        let format = match settings.color_space {
            _ if settings.hdr => Format::RgbaHalf,
            ColorSpace::Gamma => Format::Rgba,
            ColorSpace::Linear => Format::RgbaSrgb,
        };
        Ok(Shot {
            camera,
            size,
            uniforms,
            viewpoint,
            format,
            samples: self.commands.device.sample_count(settings.msaa),
            role,
        })
    }

    /// Brings the GPU's copy of the scene up to date.
    fn upload(&mut self, changes: &Changes) -> Result<()> {
        let (scene, size) = (self.scene, self.options.size);
        let Mirror { batcher, store, textures, environment, .. } = &mut *self.mirror;
        let textures_replaced = textures.update(self.commands, scene, &changes.textures)?;
        batcher.update(scene, changes, size, textures, textures_replaced);
        environment.forget_changed(scene, changes, &batcher.lights, textures_replaced);
        store.upload_transforms(self.commands, &mut self.tools.pipelines, scene.objects.worlds(), &changes.moved)?;

        let shadows = &scene.settings.shadows;
        self.lights = batcher
            .lights
            .all
            .iter()
            .map(|lit| LightUniforms::new(lit, shadows.distance, shadow_map_size(lit, shadows, size)))
            .collect();
        let lights: [&[Vec4]; 2] = [&ambient_probe(scene), bytemuck::cast_slice(&self.lights)];
        let staged = self.commands.stage_copy(&lights.concat())?;
        store.lights.reserve(self.commands, staged.size)?;
        self.commands.copy_buffer(staged, store.lights.all());
        self.commands.barrier();
        self.commands.timestamp("upload");
        Ok(())
    }
}
