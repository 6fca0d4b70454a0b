//! Light from the surroundings: the sky's ambient probe, and reflections. Each is made at first use, and kept.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{UVec2, UVec3, Vec4};

use super::{cube_faces, sky_job};
use crate::{
    Result,
    batch::{Keywords, Lights, Setup},
    gpu::{Binding, Buffer, Format, Image, ImageInfo, Location},
    math::{ColorSpace, Projection},
    render::{
        draw::{Inputs, Role},
        frame::{Frame, Shot},
        pipelines::Kernel,
        targets::Canvas,
    },
    scene::{AmbientMode, Camera, Changes, Id, Light, ReflectionProbe, Scene, Settings, TextureId},
    shader::{Filter, Sampler, TextureKind},
};

pub(in crate::render) const REFLECTION_SAMPLER: Sampler = Sampler { filter: Filter::Trilinear, ..Sampler::CLAMPED };
const SKY_SIZE: u32 = 128;
/// Unity's shaders spread roughness over this many levels after the first.
const ROUGH_LEVELS: u32 = 6;

#[derive(Default)]
pub(in crate::render) struct Environment {
    /// The settings and the sun that the rest was made with.
    made_with: Option<(Settings, Light)>,
    sky: Option<Arc<Image>>,
    sky_probe: Option<Buffer>,
    is_probe_in_place: bool,
    /// By probe. `None` is the default reflection.
    reflections: HashMap<Option<Id<ReflectionProbe>>, Arc<Image>>,
    /// Set while a probe is drawn; objects in it reflect the default.
    is_capturing: bool,
}

impl Environment {
    /// Call it at the start of each frame.
    pub fn forget_changed(&mut self, scene: &Scene, changes: &Changes, lights: &Lights, textures_replaced: bool) {
        let sun = &lights.all[usize::from(lights.sun(scene.settings.sun))].light;
        let is_sky_edited = scene.settings.skybox.is_some_and(|sky| changes.materials.contains(&(sky.index() as u32)));
        if is_sky_edited
            || textures_replaced
            || self.made_with.as_ref().is_none_or(|made| (&made.0, &made.1) != (&scene.settings, sun))
        {
            *self = Self { made_with: Some((scene.settings.clone(), sun.clone())), ..Self::default() };
        }
        if changes.reflection_probes {
            self.reflections.retain(|probe, _| probe.is_none());
        }
        self.is_probe_in_place = false;
    }

    pub fn reflection(&self, probe: Option<Id<ReflectionProbe>>) -> Option<&Image> {
        self.reflections.get(&probe.filter(|_| !self.is_capturing)).map(|cube| &**cube)
    }
}

fn cube_info(size: u32) -> ImageInfo {
    ImageInfo {
        kind: TextureKind::Cube,
        size: UVec3::new(size, size, 6),
        ..ImageInfo::target(UVec2::ONE, Format::RgbaHalf)
    }
    .with_all_mips()
}

impl Frame<'_, '_> {
    /// Makes what a setup's program reads of the surroundings.
    pub fn prepare_environment(&mut self, setup: &Setup) -> Result<()> {
        let settings = &self.scene.settings;
        let [_, has_ambient_probe, _] = setup.switches;
        if has_ambient_probe
            && setup.compiled.program.traits.reads_ambient_probe
            && settings.ambient.mode == AmbientMode::Skybox
        {
            self.place_sky_probe()?;
        }
        let probe = setup.probe.filter(|_| !self.mirror.environment.is_capturing);
        if !setup.compiled.reads_texture("unity_SpecCube0") || self.mirror.environment.reflections.contains_key(&probe)
        {
            return Ok(());
        }
        let source = match probe.and_then(|probe| self.scene.reflection_probes.get(probe).ok()) {
            Some(probe) => self.cube_texture(probe.texture).map_or_else(|| self.capture_probe(probe), Ok).map(Some)?,
            None => self.cube_texture(settings.reflection).map_or_else(|| self.sky_cube(), |cube| Ok(Some(cube)))?,
        };
        if let Some(source) = source {
            let reflection = self.convolve(&source)?;
            self.mirror.environment.reflections.insert(probe, reflection);
        }
        Ok(())
    }

    fn cube_texture(&self, id: Option<TextureId>) -> Option<Arc<Image>> {
        self.mirror
            .textures
            .get(id?)
            .map(|texture| texture.image.clone())
            .filter(|image| image.info.kind == TextureKind::Cube)
    }

    /// Draws six faces into a cube with mip levels.
    fn capture(
        &mut self,
        camera: Camera,
        size: u32,
        mut draw: impl FnMut(&mut Self, &Shot) -> Result<Arc<Image>>,
    ) -> Result<Arc<Image>> {
        let cube = Image::new(self.commands.device, cube_info(size))?;
        for (layer, rotation) in (0..).zip(cube_faces()) {
            let camera = Camera { rotation, projection: Projection::Perspective { fov: 90.0 }, ..camera.clone() };
            let shot =
                Shot { format: Format::RgbaHalf, samples: 1, ..self.shot(&camera, UVec2::splat(size), Role::Scene)? };
            let face = draw(self, &shot)?;
            self.commands.copy_image(&face, &cube, layer, true);
        }
        self.commands.finish_texture(&cube);
        Ok(Arc::new(cube))
    }

    fn capture_probe(&mut self, probe: &ReflectionProbe) -> Result<Arc<Image>> {
        let ReflectionProbe { position, culling_mask, near, far, .. } = *probe;
        self.mirror.environment.is_capturing = true;
        let camera = Camera { position, culling_mask, near, far, ..Camera::default() };
        let cube = self.capture(camera, probe.resolution.clamp(16, 2048).next_power_of_two(), |frame, shot| {
            frame.camera(shot, None)
        });
        self.mirror.environment.is_capturing = false;
        cube
    }

    fn sky_cube(&mut self) -> Result<Option<Arc<Image>>> {
        if self.mirror.environment.sky.is_none() && self.scene.settings.skybox.is_some() {
            let plan = self.plan_sky(Keywords::empty(), true);
            let cube = self.capture(Camera::default(), SKY_SIZE, |frame, shot| {
                let face = frame.target(ImageInfo::target(shot.size, shot.format))?;
                let mut canvas = Canvas::over(Some(face.clone()), None);
                frame.clear(&mut canvas, Some(Vec4::ZERO))?;
                frame.draw_alone(sky_job(&plan, shot, &canvas), &mut canvas, &mut Inputs::default()).map(|()| face)
            })?;
            self.mirror.environment.sky = Some(cube);
        }
        Ok(self.mirror.environment.sky.clone())
    }

    fn is_gamma(&self) -> f32 {
        f32::from(self.scene.settings.color_space == ColorSpace::Gamma)
    }

    /// Puts the sky's ambient probe in place of the flat one.
    fn place_sky_probe(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.mirror.environment.is_probe_in_place, true) {
            return Ok(());
        }
        let Some(sky) = self.sky_cube()? else { return Ok(()) };
        let probe = match self.mirror.environment.sky_probe.take() {
            Some(probe) => probe,
            None => {
                let probe = Buffer::new(self.commands.device, size_of::<[Vec4; 7]>() as u64, Location::Device)?;
                let bindings =
                    [Binding::Image(&sky), Binding::Sampler(REFLECTION_SAMPLER), Binding::Storage(probe.all())];
                let constants = [self.scene.settings.ambient.intensity, self.is_gamma(), SKY_SIZE as f32];
                self.commands.prepare(&*self.tools.pipelines.kernel(Kernel::Harmonics)?, &bindings, &constants)?;
                self.commands.dispatch(UVec3::ONE);
                probe
            }
        };
        self.commands.barrier();
        self.commands.copy_buffer(probe.all(), self.mirror.store.lights.all());
        self.commands.barrier();
        self.mirror.environment.sky_probe = Some(probe);
        Ok(())
    }

    fn convolve(&mut self, source: &Image) -> Result<Arc<Image>> {
        let size = source.size().x.clamp(1 << ROUGH_LEVELS, 1024);
        let cube = Image::new(self.commands.device, ImageInfo { mips: ROUGH_LEVELS + 1, ..cube_info(size) })?;
        let pipeline = self.tools.pipelines.kernel(Kernel::Convolve)?;
        for mip in 0..=ROUGH_LEVELS {
            // Shaders choose the level r (1.7 - 0.7 r) * 6 for a perceptual roughness r.
            let perceptual = (1.7 - (2.89 - 2.8 * mip as f32 / ROUGH_LEVELS as f32).sqrt()) / 1.4;
            let constants =
                [if mip == 0 { 0.0 } else { perceptual * perceptual }, self.is_gamma(), source.size().x as f32];
            let bindings =
                [Binding::Image(source), Binding::Sampler(REFLECTION_SAMPLER), Binding::StorageImage(&cube, mip)];
            self.commands.prepare(&pipeline, &bindings, &constants)?;
            self.commands.dispatch(UVec2::splat((size >> mip).div_ceil(8)).extend(6));
        }
        self.commands.prepare_sampling(&cube);
        self.commands.timestamp("environment");
        Ok(Arc::new(cube))
    }
}
