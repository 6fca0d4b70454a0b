//! Settings, globals, cameras, lights and probes.

use glam::{Mat3, Quat, UVec2, Vec3};
use toml::Spanned;

use super::{
    Reader,
    schema::{
        CameraTable, ClearName, Color, EffectTable, FogTable, Layers, LightTable, Point, ProbeTable, SceneFile,
        SettingsTable, ShortOrTable,
    },
    set,
    value::PropertyValue,
};
use crate::{
    Diagnostic,
    import::importer::Result,
    math::{Projection, euler},
    scene::{
        Ambient, AmbientMode, Blit, Camera, Clear, Fog, Light, LightId, LightKind, ReflectionProbe, Shadows, Texels,
        Texture, TextureId,
    },
    shader::TextureKind,
};

const DEFAULT_TARGET_SIZE: UVec2 = UVec2::splat(256);

/// The rotation that the keys `rotation` and `look_at` give something at `position`.
fn aim(position: Vec3, rotation: Option<Point>, look_at: Option<Point>) -> Option<Quat> {
    let towards = look_at.map(|target| {
        let forward = (Vec3::from(target) - position).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        Quat::from_mat3(&Mat3::from_cols(right, forward.cross(right), forward))
    });
    towards.or(rotation.map(|angles| euler(angles.into())))
}

fn require(holds: bool, rule: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| Diagnostic::error(rule))
}

impl Reader<'_, '_> {
    /// Materials name these, so they come first.
    pub fn add_targets(&mut self, file: &SceneFile) {
        for table in &file.extra_camera {
            self.at(table, |reader, CameraTable { target, size, .. }| {
                let Some(name) = target else { return require(size.is_none(), "`size` is the size of a `target`") };
                let size = size.map_or(DEFAULT_TARGET_SIZE, Into::into);
                let mut texture = Texture::new(TextureKind::Flat, size.extend(1), Texels::Drawn)?;
                texture.name.clone_from(name);
                let textures = &mut reader.importer.scene.textures;
                reader.importer.made.targets.entry(name.clone()).or_insert_with(|| textures.add(texture));
                Ok(())
            });
        }
    }

    pub fn apply_environment(&mut self, file: &SceneFile) {
        if let Some(table) = &file.camera {
            let camera = self.importer.scene.camera.clone();
            self.at(table, |reader, table| {
                let rule = "only an [[extra_camera]] has a `target` and a `size`; the picture's size is in [settings]";
                require(table.target.is_none() && table.size.is_none(), rule)?;
                reader.importer.has_viewpoint |= table.position.is_some();
                reader.importer.scene.camera = reader.camera(table, camera)?;
                Ok(())
            });
        }
        for table in &file.extra_camera {
            let camera = self.at(table, |reader, table| reader.camera(table, Camera::default()));
            self.importer.scene.extra_cameras.extend(camera);
        }
        file.light.iter().for_each(|table| self.add_light(table));
        file.reflection_probe.iter().for_each(|table| self.add_probe(table));
        let has_background = file.camera.as_ref().is_some_and(|camera| camera.get_ref().background.is_some());
        self.importer.scene.settings.skybox = match &file.settings.skybox {
            Some(name) if name.get_ref() == "none" => None,
            Some(name) if name.get_ref() == "default" => Some(self.importer.default_skybox()),
            Some(name) => Some(self.material(name)),
            None if file.include.is_some() || has_background => self.importer.scene.settings.skybox,
            None => Some(self.importer.default_skybox()),
        };
        self.apply_settings(&file.settings);
        for (name, value) in &file.globals {
            let value = self.at(value, |reader, value| reader.importer.resolve_value(value, reader.base(), None, None));
            self.importer.scene.globals.extend(value.map(|value| (name.clone(), value)));
        }
    }

    fn texture(&mut self, value: &Option<Spanned<PropertyValue>>, kind: TextureKind) -> Option<TextureId> {
        self.at(value.as_ref()?, |reader, value| reader.importer.lone_texture(value, reader.base(), kind))?
    }

    fn apply_settings(&mut self, table: &SettingsTable) {
        let reflection = self.texture(&table.reflection, TextureKind::Cube);
        let sun = table.sun.as_ref().and_then(|name| self.named_light(name));
        let splits = table.shadow_cascade_splits.as_ref().and_then(|splits| {
            self.at(splits, |_, splits| {
                let rise = [&[0.0], &splits[..], &[1.0]].concat().is_sorted_by(|a, b| a < b);
                require(
                    rise && matches!(splits.len(), 0 | 1 | 3),
                    "expected no, one or three rising numbers between 0 and 1",
                )?;
                Ok(splits.clone())
            })
        });
        set(&mut self.importer.size, table.size.map(UVec2::from));
        let scene = &mut self.importer.scene;
        set(&mut scene.time, table.time);
        scene.keywords.extend(table.keywords.iter().cloned());
        let settings = &mut scene.settings;
        set(&mut settings.msaa, table.msaa.map(|samples| samples.0));
        set(&mut settings.color_space, table.color_space);
        set(&mut settings.hdr, table.hdr);
        set(&mut settings.transparent_background, table.transparent_background);
        set(&mut settings.sun, sun);
        set(&mut settings.reflection, reflection);
        set(&mut settings.reflection_intensity, table.reflection_intensity);
        set(&mut settings.pixel_light_count, table.pixel_light_count.map(|count| count.0));
        set(&mut settings.linear_light_intensity, table.linear_light_intensity);
        set(&mut settings.shadows.distance, table.shadow_distance);
        set(&mut settings.shadows.cascade_splits, splits);
        set(&mut settings.shadows.resolution, table.shadow_resolution);
        match &table.ambient {
            Some(ShortOrTable::Short(color)) => settings.ambient = Ambient::flat(color.rgb()),
            Some(ShortOrTable::Table(table)) => {
                let implied = table.equator.or(table.ground).map(|_| AmbientMode::Gradient);
                set(&mut settings.ambient.mode, table.mode.or(implied));
                set(&mut settings.ambient.sky, table.sky.map(Color::rgb));
                set(&mut settings.ambient.equator, table.equator.map(Color::rgb));
                set(&mut settings.ambient.ground, table.ground.map(Color::rgb));
                set(&mut settings.ambient.intensity, table.intensity);
            }
            None => {}
        }
        match &table.fog {
            Some(ShortOrTable::Short(false)) => settings.fog = None,
            Some(ShortOrTable::Short(true)) => drop(settings.fog.get_or_insert_default()),
            Some(ShortOrTable::Table(table)) => apply_fog(settings.fog.get_or_insert_default(), table),
            None => {}
        }
    }

    fn camera(&mut self, table: &CameraTable, mut camera: Camera) -> Result<Camera> {
        set(&mut camera.position, table.position);
        set(&mut camera.rotation, aim(camera.position, table.rotation, table.look_at));
        require(table.fov.is_none_or(|fov| fov > 0.0 && fov < 180.0), "`fov` must be between 0 and 180 degrees")?;
        require(table.orthographic_size.is_none_or(|size| size > 0.0), "`orthographic_size` must be above 0")?;
        set(&mut camera.projection, table.fov.map(|fov| Projection::Perspective { fov }));
        set(&mut camera.projection, table.orthographic_size.map(|size| Projection::Orthographic { size }));
        set(&mut camera.near, table.near);
        set(&mut camera.far, table.far);
        let is_orthographic = matches!(camera.projection, Projection::Orthographic { .. });
        require(
            camera.near < camera.far && (is_orthographic || camera.near > 0.0),
            "`near` must be between 0 and `far`",
        )?;
        set(&mut camera.background, table.background.map(|color| color.0));
        camera.clear = match (table.clear, table.background) {
            (Some(ClearName::Skybox), _) => Clear::Skybox,
            (Some(ClearName::Depth), _) => Clear::Depth,
            (Some(ClearName::Color), _) | (None, Some(_)) => Clear::Color,
            (None, None) => camera.clear,
        };
        set(&mut camera.culling_mask, table.layers.as_ref().map(Layers::mask));
        camera.target = table.target.as_ref().and_then(|name| self.importer.made.targets.get(name).copied());
        for effect in &table.effect {
            let blit = self.at(effect, |reader, effect| reader.blit(effect, &camera.effects));
            camera.effects.extend(blit);
        }
        Ok(camera)
    }

    fn blit(&mut self, table: &EffectTable, earlier: &[Blit]) -> Result<Blit> {
        let material = table.material.as_ref().map(|name| self.material(name));
        let pass = table.pass.map(|pass| pass.0 as usize);
        let shader = material.and_then(|id| self.importer.scene.materials.get(id).ok()?.shader.as_ref());
        if let Some((shader, pass)) = shader.zip(pass).filter(|(shader, pass)| *pass >= shader.passes.len()) {
            let fault = format!("`{}` has no pass {pass}: it has {}, counted from 0", shader.name, shader.passes.len());
            return Err(Diagnostic::error(fault));
        }
        let written = || earlier.iter().filter_map(|blit| blit.target.as_deref());
        if let Some(source) = table.source.as_ref().filter(|source| written().all(|name| name != source.get_ref())) {
            let fault = Diagnostic::error(format!("no earlier effect has the target `{source}`"));
            return Err(self.locate(fault.suggesting(source.get_ref(), written()), source.span()));
        }
        require(table.downsample.is_none() || table.target.is_some(), "`downsample` needs a `target`")?;
        let (source, downsample) =
            (table.source.clone().map(Spanned::into_inner), table.downsample.map_or(1, |by| by.0));
        Ok(Blit { material, pass, source, target: table.target.clone(), downsample })
    }

    fn named_light(&mut self, name: &Spanned<String>) -> Option<LightId> {
        self.at(name, |reader, name| {
            let lights = || reader.importer.scene.lights.iter();
            lights().find(|(_, light)| light.name == *name).map(|(id, _)| id).ok_or_else(|| {
                let names = lights().map(|(_, light)| light.name.as_str());
                Diagnostic::error(format!("no light is named `{name}`")).suggesting(name, names)
            })
        })
    }

    fn add_light(&mut self, table: &LightTable) {
        let mut light = Light { position: Vec3::ZERO, color: Vec3::ONE, shadows: Shadows::None, ..Light::default() };
        if table.r#type.is_some_and(|kind| kind != LightKind::Directional) {
            light.rotation = Quat::IDENTITY;
        }
        let id = table.edit.as_ref().and_then(|name| self.named_light(name));
        let id = id.unwrap_or_else(|| self.importer.scene.lights.add(light));
        let Ok(mut light) = self.importer.scene.lights.get(id).cloned() else { return };
        set(&mut light.name, table.name.clone());
        set(&mut light.kind, table.r#type);
        set(&mut light.position, table.position);
        set(&mut light.rotation, aim(light.position, table.rotation, table.look_at));
        set(&mut light.color, table.color.map(Color::rgb));
        set(&mut light.intensity, table.intensity);
        set(&mut light.range, table.range);
        set(&mut light.spot_angle, table.spot_angle.map(|angle| angle.clamp(1.0, 179.0)));
        let cookie_kind = if light.kind == LightKind::Point { TextureKind::Cube } else { TextureKind::Flat };
        light.cookie = self.texture(&table.cookie, cookie_kind).or(light.cookie);
        set(&mut light.cookie_size, table.cookie_size);
        set(&mut light.importance, table.importance);
        set(&mut light.culling_mask, table.layers.as_ref().map(Layers::mask));
        set(&mut light.shadows, table.shadows);
        set(&mut light.shadow_strength, table.shadow_strength);
        set(&mut light.shadow_bias, table.shadow_bias);
        set(&mut light.shadow_normal_bias, table.shadow_normal_bias);
        set(&mut light.shadow_near_plane, table.shadow_near_plane);
        light.shadow_resolution = table.shadow_resolution.or(light.shadow_resolution);
        self.importer.scene.lights.get_mut(id).map(|slot| *slot = light).ok();
    }

    fn add_probe(&mut self, table: &ProbeTable) {
        let mut probe =
            ReflectionProbe { texture: self.texture(&table.texture, TextureKind::Cube), ..Default::default() };
        set(&mut probe.position, table.position);
        probe.bounds.center = probe.position + table.box_offset.map_or(Vec3::ZERO, Vec3::from);
        set(&mut probe.bounds.extents, table.box_size.map(|size| size.0.abs() * 0.5));
        set(&mut probe.box_projection, table.box_projection);
        set(&mut probe.resolution, table.resolution.map(|side| side.0));
        set(&mut probe.intensity, table.intensity);
        set(&mut probe.importance, table.importance.map(|rank| rank.0 as i32));
        set(&mut probe.culling_mask, table.layers.as_ref().map(Layers::mask));
        set(&mut probe.near, table.near);
        set(&mut probe.far, table.far);
        self.importer.scene.reflection_probes.add(probe);
    }
}

fn apply_fog(fog: &mut Fog, table: &FogTable) {
    let implied = table.start.or(table.end).map(|_| crate::scene::FogMode::Linear);
    set(&mut fog.mode, table.mode.or(implied));
    set(&mut fog.color, table.color.map(Color::rgb));
    set(&mut fog.density, table.density);
    set(&mut fog.start, table.start);
    set(&mut fog.end, table.end);
}
