//! A scene's cameras.

use super::{
    class,
    scene::{Builder, Component},
};
use crate::{
    Diagnostic,
    import::importer::Result,
    math::Projection,
    scene::{Camera, Clear, Texels},
};

impl Builder<'_, '_> {
    pub fn add_cameras(&mut self) -> Result<()> {
        let mut all = self.components(|class| class == class::CAMERA);
        let is_main = |camera: &Component| camera.game_object["m_TagString"].text() == "MainCamera";
        let depth = |camera: &Component| camera.fields["m_Depth"].float().unwrap_or(0.0);
        all.sort_by(|a, b| depth(a).total_cmp(&depth(b)).then(is_main(a).cmp(&is_main(b))));
        let (to_textures, to_screen): (Vec<_>, Vec<_>) =
            all.iter().partition(|camera| camera.fields["m_TargetTexture"].reference().is_some());
        for component in to_textures {
            let target = self.importer.referred_texture(component.fields["m_TargetTexture"].reference(), component.by);
            let textures = &self.importer.scene.textures;
            if target.is_some_and(|id| textures.get(id).is_ok_and(|texture| *texture.texels() == Texels::Drawn)) {
                let camera = Camera { target, ..self.camera(component) };
                self.importer.scene.extra_cameras.push(camera);
            }
        }
        let shown = match &self.importer.options.camera {
            Some(name) => vec![all.iter().find(|camera| camera.by.name == name).ok_or_else(|| {
                let fault = Diagnostic::error(format!("no enabled camera is named `{name}`")).in_file(self.path);
                fault.suggesting(name, all.iter().map(|camera| camera.by.name))
            })?],
            None => self.game_view(to_screen),
        };
        let Some((main, overlays)) = shown.split_first() else {
            let warning = Diagnostic::warning("the scene has no camera, so all of it is framed");
            self.importer.diagnostics.push(warning.in_file(self.path));
            return Ok(());
        };
        (self.importer.scene.camera, self.importer.has_viewpoint) = (self.camera(main), true);
        for overlay in overlays {
            let camera = self.camera(overlay);
            self.importer.scene.extra_cameras.push(camera);
        }
        let is_deferred = matches!(main.fields["m_RenderingPath"].int(), Some(2 | 3));
        if is_deferred {
            self.leave_out("deferred shading", "drawn forward");
        }
        let own_sky = self.components(|class| class == class::SKYBOX).into_iter().find(|sky| sky.object == main.object);
        if let Some(material) = own_sky.and_then(|sky| sky.fields["m_CustomSkybox"].reference()) {
            self.importer.scene.settings.skybox = Some(self.importer.referred_material(Some(material), main.by));
        }
        let settings = &mut self.importer.scene.settings;
        settings.hdr = main.fields["m_HDR"].flag() == Some(true);
        if is_deferred || main.fields["m_AllowMSAA"].flag() == Some(false) {
            settings.msaa = 1;
        }
        Ok(())
    }

    /// The last camera that clears the whole screen, and those that draw over it.
    fn game_view<'c, 'd>(&mut self, cameras: Vec<&'c Component<'d>>) -> Vec<&'c Component<'d>> {
        let (mut whole, partial): (Vec<_>, Vec<_>) = cameras.into_iter().partition(|camera| {
            let viewport = &camera.fields["m_NormalizedViewPortRect"];
            let fills = ["width", "height"].iter().all(|&side| viewport[side].float().is_none_or(|share| share >= 1.0));
            fills && camera.fields["m_TargetDisplay"].flag() != Some(true)
        });
        let mut partial = partial.into_iter();
        if whole.is_empty() {
            whole.extend(partial.next());
        }
        partial.for_each(|camera| self.leave_out("cameras for part of the screen or another display", camera.by.name));
        whole.split_off(whole.iter().rposition(|camera| clear(camera) != Clear::Depth).unwrap_or(0))
    }

    fn camera(&mut self, component: &Component) -> Camera {
        let (fields, default) = (component.fields, Camera::default());
        let (position, rotation) = self.pose_of(component.object);
        let number = |field: &str, default: f32| fields[field].float().unwrap_or(default);
        let (projection, nearest) = match fields["orthographic"].flag() {
            Some(true) => {
                (Projection::Orthographic { size: number("orthographic size", 5.0).abs().max(1e-6) }, f32::MIN)
            }
            _ => (Projection::Perspective { fov: number("field of view", 60.0).clamp(1e-3, 179.0) }, 1e-5),
        };
        let near = number("near clip plane", default.near).max(nearest);
        Camera {
            position,
            rotation,
            projection,
            near,
            far: number("far clip plane", default.far).max(near + 0.01),
            clear: clear(component),
            background: fields["m_BackGroundColor"].color().unwrap_or(default.background),
            culling_mask: fields["m_CullingMask"]["m_Bits"].int().map_or(u32::MAX, |bits| bits as u32),
            ..default
        }
    }
}

fn clear(camera: &Component) -> Clear {
    match camera.fields["m_ClearFlags"].int() {
        Some(2) => Clear::Color,
        Some(3 | 4) => Clear::Depth,
        _ => Clear::Skybox,
    }
}
