//! The blocks of `unity_variables.glsl`, filled by Unity's formulas.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec3, Vec4, vec3, vec4};

use crate::{
    batch::{Lit, pack_harmonics, texel_size},
    math::{self, Frustum, Projection, srgb_to_linear},
    scene::{AmbientMode, Camera, LightKind, Scene},
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniforms {
    pub v: Mat4,
    pub inverse_v: Mat4,
    pub p: Mat4,
    pub vp: Mat4,
    camera_projection: Mat4,
    camera_inverse_projection: Mat4,
    camera_to_world: Mat4,
    world_to_camera: Mat4,
    clip_planes: Frustum,
    pub camera_position: Vec4,
    projection_params: Vec4,
    screen_params: Vec4,
    z_buffer_params: Vec4,
    ortho_params: Vec4,
    time: Vec4,
    sin_time: Vec4,
    cos_time: Vec4,
    delta_time: Vec4,
    ambient: [Vec4; 3],
    fog_color: Vec4,
    fog_params: Vec4,
    pub shadow_bias: Vec4,
    shadow_fade_center: Vec4,
}

impl ViewUniforms {
    pub fn new(scene: &Scene, camera: &Camera, size: UVec2) -> Self {
        let (settings, size) = (&scene.settings, size.as_vec2());
        let (aspect, near, far) = (size.x / size.y, camera.near, camera.far);
        let chain = camera.matrix_chain(Mat4::IDENTITY, aspect);
        let camera_projection = camera.projection.matrix(aspect, near, far);
        let camera_to_world = Mat4::from_rotation_translation(camera.rotation, camera.position);
        let color = |color: Vec3| settings.color_space.from_srgb(color.extend(1.0));
        let phases = vec4(0.125, 0.25, 0.5, 1.0) * scene.time;
        let fog = settings.fog.clone().unwrap_or_default();
        let (ln2, span) =
            (std::f32::consts::LN_2, Some(fog.end - fog.start).filter(|&span| span != 0.0).unwrap_or(1e-4));
        Self {
            camera_projection,
            camera_inverse_projection: camera_projection.inverse(),
            camera_to_world,
            world_to_camera: camera_to_world.inverse(),
            clip_planes: Frustum::new(chain.vp()),
            camera_position: camera.position.extend(1.0),
            projection_params: vec4(-1.0, near, far, 1.0 / far),
            screen_params: vec4(size.x, size.y, 1.0 + 1.0 / size.x, 1.0 + 1.0 / size.y),
            z_buffer_params: vec4(far / near - 1.0, 1.0, 1.0 / near - 1.0 / far, 1.0 / far),
            ortho_params: match camera.projection {
                Projection::Orthographic { size } => vec4(size * aspect, size, 0.0, 1.0),
                Projection::Perspective { .. } => vec4(5.0 * aspect, 5.0, 0.0, 0.0),
            },
            time: vec4(0.05, 1.0, 2.0, 3.0) * scene.time,
            sin_time: phases.map(f32::sin),
            cos_time: phases.map(f32::cos),
            delta_time: vec4(scene.delta_time, 1.0 / scene.delta_time, scene.delta_time, 1.0 / scene.delta_time),
            ambient: [settings.ambient.sky, settings.ambient.equator, settings.ambient.ground].map(color),
            fog_color: color(fog.color),
            fog_params: match settings.fog {
                Some(_) => vec4(fog.density / ln2.sqrt(), fog.density / ln2, -1.0 / span, fog.end / span),
                None => Vec4::W,
            },
            shadow_fade_center: camera.position.extend(1.0),
            ..Self::zeroed()
        }
        .looking(chain.v, chain.p)
    }

    /// The same camera's variables, with other matrices to draw by.
    pub fn looking(self, v: Mat4, p: Mat4) -> Self {
        Self { v, inverse_v: v.inverse(), p, vp: p * v, ..self }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightUniforms {
    position: Vec4,
    color: Vec4,
    spot_direction: Vec4,
    attenuation: Vec4,
    position_range: Vec4,
    projection_params: Vec4,
    shadow_data: Vec4,
    shadow_texel: Vec4,
    world_to_light: Mat4,
    world_to_shadow: Mat4,
}

/// Takes clip space to texture coordinates and depth.
pub(super) const CLIP_TO_TEXTURE: Mat4 =
    Mat4::from_cols(vec4(0.5, 0.0, 0.0, 0.0), vec4(0.0, -0.5, 0.0, 0.0), Vec4::Z, vec4(0.5, 0.5, 0.0, 1.0));

/// The near plane of a point or spot light's shadows, and their P.
pub(super) fn shadow_projection(lit: &Lit) -> (f32, Mat4) {
    let light = &lit.light;
    let near = light.shadow_near_plane.max(light.range * 1e-3).min(light.range * 0.5);
    let fov = if light.kind == LightKind::Spot { light.spot_angle } else { 90.0 };
    (near, Projection::Perspective { fov }.gpu_matrix(1.0, near, light.range))
}

impl LightUniforms {
    pub fn new(lit: &Lit, shadow_distance: f32, map_size: u32) -> Self {
        let light = &lit.light;
        let (backward, range, half_angle) =
            (light.rotation * Vec3::NEG_Z, light.range, light.spot_angle.to_radians() * 0.5);
        let to_local = Mat4::from_rotation_translation(light.rotation, light.position).inverse();
        let to_unit = Mat4::from_scale(Vec3::splat(1.0 / range)) * to_local;
        let falloff = |cone: f32, sharpness: f32| vec4(cone, sharpness, 25.0 / (range * range), range * range);
        let (position, attenuation, world_to_light) = match light.kind {
            LightKind::Directional => {
                let to_cookie = Mat4::from_translation(vec3(0.5, 0.5, 0.0))
                    * Mat4::from_scale(Vec3::splat(1.0 / light.cookie_size));
                (backward.extend(0.0), vec4(-1.0, 1.0, 0.0, 0.0), to_cookie * to_local)
            }
            LightKind::Point => (light.position.extend(1.0), falloff(-1.0, 1.0), to_unit),
            LightKind::Spot => {
                let cone = Mat4::from_cols(Vec4::X, Vec4::Y, vec4(0.0, 0.0, 1.0, 2.0 * half_angle.tan()), Vec4::ZERO);
                let sharpness = 1.0 / ((half_angle * 0.5).cos() - half_angle.cos());
                (light.position.extend(1.0), falloff(half_angle.cos(), sharpness), cone * to_unit)
            }
        };
        let (near, projection) = shadow_projection(lit);
        Self {
            position,
            color: lit.color.extend(light.intensity),
            spot_direction: backward.extend(0.0),
            attenuation,
            position_range: light.position.extend(1.0 / range),
            projection_params: vec4(range / (near - range), near * range / (near - range), light.shadow_bias, 0.97),
            // Shadows fade over the last fifth of their distance.
            shadow_data: vec4(1.0 - light.shadow_strength.min(1.0), 1.0, 5.0 / shadow_distance.max(1e-4), -4.0),
            shadow_texel: texel_size(UVec2::splat(map_size)),
            world_to_light,
            world_to_shadow: CLIP_TO_TEXTURE * projection * math::world_to_view(light.position, light.rotation),
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawUniforms {
    light: LightUniforms,
    probe_hdr: Vec4,
    probe_position: Vec4,
    probe_corners: [Vec4; 2],
}

impl DrawUniforms {
    pub fn new(scene: &Scene, light: LightUniforms, probe: Option<&crate::scene::ReflectionProbe>) -> Self {
        let intensity = probe.map_or(scene.settings.reflection_intensity, |probe| probe.intensity);
        Self {
            light,
            probe_hdr: vec4(scene.settings.color_space.from_srgb(Vec4::splat(intensity)).x, 1.0, 0.0, 0.0),
            probe_position: probe.map_or(Vec4::ZERO, |probe| probe.position.extend(f32::from(probe.box_projection))),
            probe_corners: probe
                .map(|probe| probe.bounds)
                .unwrap_or_default()
                .corners()
                .map(|corner| corner.extend(1.0)),
        }
    }
}

/// The ambient probe for flat and gradient light. A gradient has its three colours exactly up, level and down.
pub(super) fn ambient_probe(scene: &Scene) -> [Vec4; 7] {
    let ambient = &scene.settings.ambient;
    let [sky, equator, ground] = [ambient.sky, ambient.equator, ambient.ground].map(|color| color.map(srgb_to_linear));
    let mut weights = [Vec3::ZERO; 9];
    weights[0] = sky;
    if ambient.mode == AmbientMode::Gradient {
        let of_y_squared = (sky + ground) * 0.5 - equator;
        (weights[0], weights[1]) = (equator + of_y_squared / 3.0, (sky - ground) * 0.5);
        (weights[6], weights[8]) = (of_y_squared / -6.0, of_y_squared / -2.0);
    }
    pack_harmonics(&weights)
}
