//! The `ProjectSettings` folder.

use std::{path::Path, sync::Arc};

use super::{Value, class};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    files,
    import::importer::Importer,
    math::ColorSpace,
    scene::{ShadowResolution, Shadows},
};

pub(super) fn shadow_resolution(value: &Value) -> Option<ShadowResolution> {
    use ShadowResolution::*;
    [Low, Medium, High, VeryHigh].get(usize::try_from(value.int()?).ok()?).copied()
}

impl Importer<'_> {
    /// `Null` if `asset` is in no project, or the project lacks the file.
    fn project_settings(&mut self, asset: &Path, name: &str, class: i32) -> Arc<Value> {
        let path = files::project_root(asset).map(|root| root.join("ProjectSettings").join(name));
        let file = path.filter(|path| path.symlink_metadata().is_ok_and(|found| found.is_file())).and_then(|path| {
            let file = self.unity_file(&files::shortened(&path));
            self.attempt(file.map_err(|fault| Diagnostic { severity: Severity::Warning, ..fault }))
        });
        file.and_then(|file| Some(file.find(None, &[class])?.fields.clone())).unwrap_or_default()
    }

    /// Takes what changes every colour from the project that holds `asset`.
    pub fn apply_project_color_settings(&mut self, asset: &Path) {
        let player = self.project_settings(asset, "ProjectSettings.asset", class::PLAYER_SETTINGS);
        let graphics = self.project_settings(asset, "GraphicsSettings.asset", class::GRAPHICS_SETTINGS);
        let settings = &mut self.scene.settings;
        if player["m_ActiveColorSpace"].int() == Some(1) {
            settings.color_space = ColorSpace::Linear;
        }
        settings.linear_light_intensity = graphics["m_LightsUseLinearIntensity"].flag() == Some(true);
        if graphics["m_CustomRenderPipeline"].reference().is_some() {
            let warning = "the project uses a scriptable render pipeline, but is drawn with the Built-in one";
            self.diagnostics.push(Diagnostic::warning(warning).in_file(asset));
        }
    }

    /// Applies the quality level that the editor is set to, and returns the softest shadow that it allows.
    pub(super) fn apply_quality_settings(&mut self, asset: &Path) -> Shadows {
        let all = self.project_settings(asset, "QualitySettings.asset", class::QUALITY_SETTINGS);
        let levels = all["m_QualitySettings"].items();
        let Some(level) = all["m_CurrentQuality"].int().and_then(|index| levels.get(index as usize)).or(levels.last())
        else {
            return Shadows::Soft;
        };
        let settings = &mut self.scene.settings;
        let count = |field: &str, most: i64| level[field].int().map(|count| count.clamp(0, most) as u32);
        settings.pixel_light_count = count("pixelLightCount", 1024).unwrap_or(settings.pixel_light_count);
        settings.msaa = count("antiAliasing", 8).unwrap_or(1).max(1);
        let shadows = &mut settings.shadows;
        shadows.distance = level["shadowDistance"].float().unwrap_or(shadows.distance);
        shadows.resolution = shadow_resolution(&level["shadowResolution"]).unwrap_or(shadows.resolution);
        match (level["shadowCascades"].int(), level["shadowCascade4Split"].vec3()) {
            (Some(..=1), _) => shadows.cascade_splits.clear(),
            (Some(2), _) => shadows.cascade_splits = vec![level["shadowCascade2Split"].float().unwrap_or(1.0 / 3.0)],
            (_, Some(splits)) => shadows.cascade_splits = splits.to_array().into(),
            (_, None) => {}
        }
        self.unity.anisotropy = match level["anisotropicTextures"].int() {
            Some(0) => Some(0..=0),
            // "Forced On".
            Some(2) => Some(9..=16),
            _ => None,
        };
        match level["shadows"].int() {
            Some(0) => Shadows::None,
            Some(1) => Shadows::Hard,
            _ => Shadows::Soft,
        }
    }
}
