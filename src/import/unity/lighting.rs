//! A scene's lights, reflection probes and render settings.

use super::{Referrer, Value, class, file::UnityFile, scene::Builder, settings::shadow_resolution};
use crate::{
    math::Bounds,
    scene::{Ambient, AmbientMode, Fog, FogMode, Importance, Light, LightKind, ReflectionProbe, Shadows},
};

fn culling_mask(fields: &Value) -> u32 {
    fields["m_CullingMask"]["m_Bits"].int().map_or(u32::MAX, |bits| bits as u32)
}

impl Builder<'_, '_> {
    /// `best` is the softest shadow that the quality level allows.
    pub fn add_lights(&mut self, best: Shadows) {
        for component in self.components(|class| class == class::LIGHT) {
            let (fields, shadows, default) = (component.fields, &component.fields["m_Shadows"], Light::default());
            let kind = match fields["m_Type"].int() {
                Some(0) => LightKind::Spot,
                Some(1) => LightKind::Directional,
                Some(2) => LightKind::Point,
                _ => {
                    self.leave_out("area lights", component.by.name);
                    continue;
                }
            };
            // Unity 5 added the bounce, took a factor of two out of its shaders, and doubles older lights to match.
            let upgrade = if fields["m_BounceIntensity"].exists() || fields["serializedVersion"].int() > Some(3) {
                1.0
            } else {
                2.0
            };
            let (position, rotation) = self.pose_of(component.object);
            let light = Light {
                name: component.by.name.into(),
                kind,
                position,
                rotation,
                color: fields["m_Color"].rgb().unwrap_or(default.color),
                intensity: fields["m_Intensity"].float().unwrap_or(default.intensity) * upgrade,
                range: fields["m_Range"].float().unwrap_or(default.range),
                spot_angle: fields["m_SpotAngle"].float().unwrap_or(default.spot_angle).clamp(1.0, 179.0),
                cookie: self.importer.referred_texture(fields["m_Cookie"].reference(), component.by),
                cookie_size: fields["m_CookieSize"].float().unwrap_or(default.cookie_size),
                importance: match fields["m_RenderMode"].int() {
                    Some(1) => Importance::Important,
                    Some(2) => Importance::NotImportant,
                    _ => Importance::Auto,
                },
                culling_mask: culling_mask(fields),
                shadows: match shadows["m_Type"].int() {
                    Some(1) if best != Shadows::None => Shadows::Hard,
                    Some(2) => best,
                    _ => Shadows::None,
                },
                shadow_strength: shadows["m_Strength"].float().unwrap_or(default.shadow_strength),
                shadow_bias: shadows["m_Bias"].float().unwrap_or(default.shadow_bias),
                shadow_normal_bias: shadows["m_NormalBias"].float().unwrap_or(default.shadow_normal_bias),
                shadow_near_plane: shadows["m_NearPlane"].float().unwrap_or(default.shadow_near_plane),
                shadow_resolution: shadow_resolution(&shadows["m_Resolution"]),
            };
            self.lights.insert(component.index, self.importer.scene.lights.add(light));
        }
        self.add_probes();
    }

    fn add_probes(&mut self) {
        const CUSTOM: i64 = 2;
        for component in self.components(|class| class == class::REFLECTION_PROBE) {
            let (fields, default) = (component.fields, ReflectionProbe::default());
            let custom = fields["m_CustomBakedTexture"].reference().filter(|_| fields["m_Mode"].int() == Some(CUSTOM));
            let (position, _) = self.pose_of(component.object);
            let probe = ReflectionProbe {
                position,
                bounds: Bounds {
                    center: position + fields["m_BoxOffset"].vec3().unwrap_or_default(),
                    extents: fields["m_BoxSize"].vec3().map_or(default.bounds.extents, |size| size.abs() * 0.5),
                },
                texture: self.importer.referred_texture(custom, component.by),
                resolution: fields["m_Resolution"].int().map_or(default.resolution, |side| side.clamp(16, 2048) as u32),
                intensity: fields["m_IntensityMultiplier"].float().unwrap_or(default.intensity),
                box_projection: fields["m_BoxProjection"].flag() == Some(true),
                importance: fields["m_Importance"].int().map_or(default.importance, |rank| rank as i32),
                culling_mask: culling_mask(fields),
                near: fields["m_NearClip"].float().unwrap_or(default.near),
                far: fields["m_FarClip"].float().unwrap_or(default.far),
            };
            self.importer.scene.reflection_probes.add(probe);
        }
    }

    pub fn apply_render_settings(&mut self, file: &UnityFile) {
        if file.first(class::LIGHTMAP_SETTINGS).is_some_and(|baked| {
            let is_baked = baked["m_LightingDataAsset"].or(&baked["m_LightmapSnapshot"]).reference().is_some();
            let is_lightmapped = |entity: &super::graph::Entity| {
                entity.fields["m_StaticEditorFlags"].int().is_some_and(|flags| flags & 1 != 0)
            };
            is_baked && self.graph.entities.iter().any(is_lightmapped)
        }) {
            self.leave_out("lightmaps", "");
        }
        let Some(fields) = file.first(class::RENDER_SETTINGS) else { return };
        let by = Referrer { file: self.path, name: "the lighting settings" };
        // Unity draws the background colour in place of a sky whose material is gone.
        let skybox = fields["m_SkyboxMaterial"].reference().filter(|&sky| {
            let found = if sky.is_builtin() { Ok(()) } else { self.importer.asset_path(sky).map(drop) };
            self.importer
                .attempt(found.map_err(|fault| by.blame("skybox", crate::diagnostic::Severity::Warning, fault)))
                .is_some()
        });
        let skybox = skybox.map(|sky| self.importer.referred_material(Some(sky), by));
        let reflection =
            fields["m_CustomReflection"].reference().filter(|_| fields["m_DefaultReflectionMode"].int() == Some(1));
        let reflection = self.importer.referred_texture(reflection, by);
        let (settings, ambient, fog) = (&mut self.importer.scene.settings, Ambient::default(), Fog::default());
        (settings.skybox, settings.reflection) = (skybox, reflection);
        settings.sun = self.graph.find(&fields["m_Sun"]).and_then(|light| self.lights.get(&light).copied());
        settings.reflection_intensity = fields["m_ReflectionIntensity"].float().unwrap_or(1.0);
        settings.ambient = Ambient {
            mode: match fields["m_AmbientMode"].int() {
                Some(0) => AmbientMode::Skybox,
                Some(1) => AmbientMode::Gradient,
                _ => AmbientMode::Flat,
            },
            sky: fields["m_AmbientSkyColor"].or(&fields["m_AmbientLight"]).rgb().unwrap_or(ambient.sky),
            equator: fields["m_AmbientEquatorColor"].rgb().unwrap_or(ambient.equator),
            ground: fields["m_AmbientGroundColor"].rgb().unwrap_or(ambient.ground),
            intensity: fields["m_AmbientIntensity"].float().unwrap_or(ambient.intensity),
        };
        settings.fog = (fields["m_Fog"].flag() == Some(true)).then(|| Fog {
            mode: match fields["m_FogMode"].int() {
                Some(1) => FogMode::Linear,
                Some(2) => FogMode::Exp,
                _ => FogMode::Exp2,
            },
            color: fields["m_FogColor"].rgb().unwrap_or(fog.color),
            density: fields["m_FogDensity"].float().unwrap_or(fog.density),
            start: fields["m_LinearFogStart"].float().unwrap_or(fog.start),
            end: fields["m_LinearFogEnd"].float().unwrap_or(fog.end),
        });
    }
}
