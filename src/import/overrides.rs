//! What [`LoadOptions`](super::LoadOptions) changes once the inputs are read.

use std::path::Path;

use super::{
    InputKind,
    importer::{Importer, Result},
    scene_file::PropertyValue,
};
use crate::{
    Diagnostic,
    scene::{Blit, Material},
};

impl Importer<'_> {
    pub fn apply_options(&mut self) -> Result<()> {
        let (options, settings) = (self.options, &mut self.scene.settings);
        settings.color_space = options.color_space.unwrap_or(settings.color_space);
        settings.msaa = options.msaa.unwrap_or(settings.msaa);
        settings.hdr |= options.hdr;
        settings.transparent_background |= options.transparent_background;
        self.scene.time = options.time.unwrap_or(self.scene.time);
        for effect in &options.effects {
            if !matches!(self.enter(effect)?, InputKind::Shader | InputKind::Material) {
                return Err(Diagnostic::error("an effect must be a .shader or a .mat").in_file(effect));
            }
            let material = self.read_material(effect);
            let material = self.add_material(material);
            self.scene.camera.effects.push(Blit::new(material));
        }
        for (name, text) in &options.set {
            self.set_everywhere(name, text)
                .map_err(|fault| Diagnostic { message: format!("--set {name}={text}: {}", fault.message), ..fault })?;
        }
        let materials: Vec<_> = self.scene.materials.iter().map(|(id, _)| id).collect();
        for id in materials {
            self.scene
                .materials
                .get_mut(id)
                .into_iter()
                .for_each(|material| displace_rivals(material, &options.keywords));
        }
        self.scene.keywords.extend(options.keywords.iter().cloned());
        Ok(())
    }

    /// Sets the value on each material that declares or holds it, and else as a global.
    fn set_everywhere(&mut self, name: &str, text: &str) -> Result<()> {
        let value = PropertyValue::from_flag(text)?;
        let declares = |material: &Material| material.shader.as_ref().is_some_and(|s| s.property(name).is_some());
        // The sky has common names such as `_Exposure`, but is not what the user is looking at.
        let is_ours = |id| Some(id) != self.scene.settings.skybox || self.material_sources.contains_key(&id);
        let holders =
            self.scene.materials.iter().filter(|&(id, material)| {
                is_ours(id) && (declares(material) || material.properties.contains_key(name))
            });
        let holders: Vec<_> = holders.map(|(id, material)| (id, material.clone())).collect();
        if holders.is_empty() {
            let shaders = self.scene.materials.iter().filter_map(|(_, material)| material.shader.as_deref());
            let warning = self.misspelling(name, shaders);
            self.diagnostics.extend(warning);
        }
        if !holders.iter().any(|(_, material)| declares(material)) {
            let global = self.resolve_value(&value, Path::new(""), None, None)?;
            self.scene.globals.insert(name.into(), global);
        }
        for (id, mut material) in holders {
            self.set_property(&mut material, name, &value, Path::new(""))?;
            self.scene.materials.get_mut(id).map(|slot| *slot = material).ok();
        }
        Ok(())
    }
}

/// Only one keyword of a set can hold, so those that the material enables give way to those that the user asks for.
pub(super) fn displace_rivals(material: &mut Material, keywords: &[String]) {
    let passes = material.shader.iter().flat_map(|shader| &shader.passes);
    let sets = passes.flat_map(|pass| match &pass.action {
        crate::shader::PassAction::Draw(draw) => draw.keyword_sets.as_slice(),
        crate::shader::PassAction::Grab(_) => &[],
    });
    for set in sets.filter(|set| set.0.iter().flatten().any(|keyword| keywords.contains(keyword))) {
        for rival in set.0.iter().flatten().filter(|keyword| !keywords.contains(keyword)) {
            material.keywords.remove(rival);
        }
    }
}
