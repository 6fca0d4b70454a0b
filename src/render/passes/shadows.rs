//! Shadow maps. A directional light's cascades are resolved into a picture of the screen, which receivers sample.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec3, Vec4, vec3, vec4};

use super::cube_faces;
use crate::{
    Result,
    batch::{LightIndex, Lights, Lit, Purpose, Setup, Viewpoint},
    gpu::{Binding, BufferSlice, Format, Image, ImageInfo},
    math::{self, Frustum, Projection},
    render::{
        draw::{Cascade, Inputs, Job, Role},
        frame::{Frame, Shot},
        pipelines::Kernel,
        targets::Canvas,
        uniforms::{CLIP_TO_TEXTURE, ViewUniforms, shadow_projection},
    },
    scene::{LightKind, ShadowSettings, Shadows},
    shader::{Filter, Sampler, TextureKind},
};

/// The soft filter reaches four texels, and one more covers rounding.
const FILTER_TEXELS: u32 = 5;
/// Tiles along a cascade's side.
const TILES: u32 = 32;
/// Views share a round up to this many items in all, which bounds its buffers.
const ITEMS_PER_ROUND: u64 = 1 << 21;

/// The side of a light's shadow map by Unity's rule. Cascades divide a directional light's among them.
pub(in crate::render) fn shadow_map_size(lit: &Lit, settings: &ShadowSettings, screen: UVec2) -> u32 {
    let quality = [0.125, 0.25, 0.5, 1.0][lit.light.shadow_resolution.unwrap_or(settings.resolution) as usize];
    let (factor, most) = match lit.light.kind {
        LightKind::Directional => (3.8, 4096),
        LightKind::Spot => (2.0, 2048),
        LightKind::Point => (1.0, 1024),
    };
    ((screen.max_element() as f32 * quality * factor) as u32).next_power_of_two().clamp(32, most)
}

/// The lights whose shadows some setup reads.
pub(in crate::render) fn shadowed_lights<'a>(
    lights: &Lights,
    setups: impl Iterator<Item = &'a Setup>,
) -> Vec<LightIndex> {
    let is_read = |setup: &&Setup| {
        lights.all[usize::from(setup.light)].has_shadows && setup.compiled.reads_texture("_ShadowMapTexture")
    };
    let mut shadowed: Vec<_> = setups.filter(is_read).map(|setup| setup.light).collect();
    shadowed.sort_unstable();
    shadowed.dedup();
    shadowed
}

/// The buffer of `collect_shadows.comp`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cascades {
    clip_to_world: Mat4,
    world_to_shadow: [Mat4; 4],
    spheres: [Vec4; 4],
}

/// The smallest sphere around the camera's view between two depths. Turning the camera does not resize it.
fn slice_sphere(shot: &Shot, near: f32, far: f32) -> (Vec3, f32) {
    let diagonal = (shot.size.as_vec2() / shot.size.y as f32).length();
    let [near_radius, far_radius] = [near, far].map(|depth| match shot.camera.projection {
        Projection::Perspective { fov } => depth * (fov.to_radians() * 0.5).tan() * diagonal,
        Projection::Orthographic { size } => size * diagonal,
    });
    let depth = ((near + far) * 0.5 + (far_radius.powi(2) - near_radius.powi(2)) / (2.0 * (far - near))).min(far);
    (shot.camera.position + shot.camera.rotation * Vec3::Z * depth, far_radius.hypot(far - depth))
}

impl Frame<'_, '_> {
    pub fn shadows(&mut self, shot: &Shot, light: LightIndex, inputs: &mut Inputs) -> Result<()> {
        let lit = self.mirror.batcher.lights.all[usize::from(light)].clone();
        let size = shadow_map_size(&lit, &self.scene.settings.shadows, self.options.size);
        let (_, projection) = shadow_projection(&lit);
        let looking =
            |rotation, projection| shot.uniforms.looking(math::world_to_view(lit.light.position, rotation), projection);
        let map = match lit.light.kind {
            LightKind::Directional => self.directional_shadows(shot, light, &lit, size, inputs)?,
            LightKind::Spot => {
                let mut view = looking(lit.light.rotation, projection);
                view.shadow_bias = vec4(-lit.light.shadow_bias, 0.0, 0.0, 0.0);
                self.cast(shot, light, TextureKind::Flat, size, &[view], None)?
            }
            LightKind::Point => {
                // A cube's faces are stored upright.
                let projection = Mat4::from_scale(vec3(1.0, -1.0, 1.0)) * projection;
                self.cast(
                    shot,
                    light,
                    TextureKind::Cube,
                    size,
                    &cube_faces().map(|face| looking(face, projection)),
                    None,
                )?
            }
        };
        self.commands.prepare_sampling(&map);
        inputs.shadows.insert(light, map);
        Ok(())
    }

    /// Draws the casters into a layer for each view. Only cascades are an array.
    fn cast(
        &mut self,
        shot: &Shot,
        light: LightIndex,
        kind: TextureKind,
        size: u32,
        views: &[ViewUniforms],
        tiles: Option<BufferSlice>,
    ) -> Result<Arc<Image>> {
        let culling_mask =
            shot.viewpoint.culling_mask & self.mirror.batcher.lights.all[usize::from(light)].light.culling_mask;
        let [plan, _] = self.plan(Purpose::Shadow(light), &Viewpoint { culling_mask, ..shot.viewpoint });
        // A cascade's depth is linear, so 16 bits are enough.
        let format = if kind == TextureKind::Array { Format::Depth16 } else { Format::Depth };
        let size = UVec2::splat(size);
        let map =
            self.target(ImageInfo { kind, size: size.extend(views.len() as u32), ..ImageInfo::target(size, format) })?;
        let mut canvas = Canvas::over(None, Some(map.clone()));
        let jobs = (0..).zip(views).map(|(index, &view)| {
            let mut job =
                Job { is_upright: kind == TextureKind::Cube, ..Job::new("shadows", &plan, view, &canvas, Role::Scene) };
            if let Some(tiles) = tiles {
                job.frustum.0[Frustum::NEAR] = Frustum::OPEN;
                let margin = FILTER_TEXELS as f32 * 2.0 / size.x as f32 + view.shadow_bias.z.abs() * view.p.x_axis.x;
                job.cascade = Some(Cascade { tiles, index, margin });
            }
            job
        });
        let jobs: Vec<_> = jobs.collect();
        let items: u64 = plan.batches().flat_map(|batch| &batch.segments).map(|segment| u64::from(segment.count)).sum();
        for jobs in jobs.chunks((ITEMS_PER_ROUND / items.max(1)).max(1) as usize) {
            let round = self.prepare(jobs)?;
            for job in 0..jobs.len() {
                match tiles {
                    Some(tiles) => {
                        self.open(&mut canvas)?;
                        let constants = [canvas.layer, (FILTER_TEXELS * TILES).div_ceil(size.x)];
                        self.commands.prepare(
                            &*self.tools.pipelines.kernel(Kernel::ClearTiles)?,
                            &[Binding::Storage(tiles)],
                            &constants,
                        )?;
                        self.commands.draw(6 * TILES * TILES);
                    }
                    None => self.clear(&mut canvas, None)?,
                }
                self.draw_job(&round, job, &mut canvas, &mut Inputs::default())?;
                self.close(&mut canvas)?;
                canvas.layer += 1;
            }
        }
        Ok(map)
    }

    fn directional_shadows(
        &mut self,
        shot: &Shot,
        light: LightIndex,
        lit: &Lit,
        size: u32,
        inputs: &Inputs,
    ) -> Result<Arc<Image>> {
        let settings = &self.scene.settings.shadows;
        let splits = &settings.cascade_splits[..settings.cascade_splits.len().min(3)];
        let size = if splits.is_empty() { size } else { size / 2 };
        let (near, reach) = (shot.camera.near, (settings.distance.min(shot.camera.far) - shot.camera.near).max(1e-3));
        let edges: Vec<_> = [&[0.0], splits, &[1.0]].concat().into_iter().map(|share| near + reach * share).collect();

        let mut cascades =
            Cascades { clip_to_world: shot.uniforms.vp.as_dmat4().inverse().as_mat4(), ..Zeroable::zeroed() };
        let views = edges.windows(2).enumerate().map(|(index, edges)| {
            let (center, radius) = slice_sphere(shot, edges[0], edges[1].max(edges[0] + 1e-3));
            // Room for the filter and the snapping, which keeps edges still while the camera moves.
            let half = radius * size as f32 / (size as f32 - 10.0);
            let texel = 2.0 * half / size as f32;
            let snapped = lit.light.rotation * (((lit.light.rotation.inverse() * center) / texel).round() * texel);
            let projection = Projection::Orthographic { size: half }.gpu_matrix(1.0, -half, half);
            let mut view = shot.uniforms.looking(math::world_to_view(snapped, lit.light.rotation), projection);
            let filter_reach = if lit.light.shadows == Shadows::Soft { 3.65 } else { 1.5 };
            view.shadow_bias =
                vec4(-lit.light.shadow_bias / half, 1.0, lit.light.shadow_normal_bias * texel * filter_reach, 0.0);
            cascades.world_to_shadow[index] = CLIP_TO_TEXTURE * view.vp;
            cascades.spheres[index] = center.extend(radius * radius);
            view
        });
        let views: Vec<_> = views.collect();
        let [cascades, depth, sampler] = [
            Binding::Constants(self.commands.stage_copy(&[cascades])?),
            Binding::Image(&inputs.pictures["_CameraDepthTexture"]),
            Binding::Sampler(Sampler { filter: Filter::Point, ..Sampler::CLAMPED }),
        ];
        let groups = ((shot.size + UVec2::new(15, 7)) / UVec2::new(16, 8)).extend(1);
        let tiles = self.tools.merger.shadow_tiles.all();
        self.commands.barrier();
        self.commands.fill(tiles, 0);
        self.commands.barrier();
        let mark = self.tools.pipelines.kernel(Kernel::MarkShadowTiles)?;
        self.commands.prepare(&mark, &[cascades, depth, sampler, Binding::Storage(tiles)], &0u32)?;
        self.commands.dispatch(groups);
        self.commands.timestamp("collect shadows");
        let maps = self.cast(shot, light, TextureKind::Array, size, &views, Some(tiles))?;

        let shadows = self.target(ImageInfo::target(shot.size, Format::Rgba))?;
        let bindings = [
            cascades,
            depth,
            sampler,
            Binding::Image(&maps),
            Binding::ComparisonSampler,
            Binding::StorageImage(&shadows, 0),
        ];
        let constants = [
            1.0 - lit.light.shadow_strength.min(1.0),
            if lit.light.shadows == Shadows::Soft { 4.0 } else { 0.0 },
            size as f32,
        ];
        self.commands.prepare(&*self.tools.pipelines.kernel(Kernel::CollectShadows)?, &bindings, &constants)?;
        self.commands.dispatch(groups);
        self.commands.timestamp("collect shadows");
        Ok(shadows)
    }
}
