//! Writing the user's edits to files. Each file is replaced in one step, and keeps all that was not edited.

mod mat;
mod meta;
mod scene;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use super::{document::Document, edits::MaterialEdit, watch::real};
use crate::{
    Diagnostic, Result, files,
    import::{InputKind, MaterialSource, Showcase},
    scene::{Material, MaterialId, TextureValue, Value},
    shader::{Property, PropertyKind},
};

/// What remains to be named before every edit is saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unnamed {
    Material(MaterialId),
    Scene,
}

/// What a new material has for a property.
pub(super) fn default_value(property: &Property) -> Value {
    match property.kind {
        PropertyKind::Color(color) => Value::Color(color),
        PropertyKind::Vector(vector) => Value::Vector(vector),
        PropertyKind::Texture(..) => Value::Texture(TextureValue::default()),
        PropertyKind::Float(x) | PropertyKind::Int(x) | PropertyKind::Range { default: x, .. } => Value::Float(x),
    }
}

fn declared<'a>(material: &'a Material, name: &str) -> Option<&'a Property> {
    material.shader.as_ref()?.property(name)
}

/// Reads a file that is to be written back, so it refuses what would not survive the trip.
fn read_exactly(path: &Path) -> Result<String> {
    String::from_utf8(files::read(path, files::MAX_TEXT_BYTES)?)
        .map_err(|_| Diagnostic::error("only UTF-8 text can be edited in place").in_file(path).into())
}

/// Writes `text`, whose lines end in LF, with the line endings and byte order mark of `original`.
fn write_like(path: &Path, original: &str, text: &str) -> Result<()> {
    let mark = if original.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let ending = if original.contains("\r\n") { "\r\n" } else { "\n" };
    files::write_atomic(path, format!("{mark}{}", plain(text).replace('\n', ending)).as_bytes())
}

/// With LF, and no byte order mark.
fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

impl Document {
    /// Writes each edit to the file that it belongs in. Returns what has no file yet.
    pub(super) fn save(&mut self) -> Result<Option<Unnamed>> {
        for edit in self.edits.materials.clone() {
            if let Some(path) = self.mat_file(edit.id) {
                let original = read_exactly(&path)?;
                let text = mat::edited(&plain(&original), self, &edit)?;
                write_like(&path, &original, &text)?;
                self.mark_saved(edit.id)?;
            }
        }
        if let Some(path) = self.scene_file() {
            if !self.edits.is_empty() || self.look != Default::default() {
                let original = read_exactly(&path)?;
                write_like(&path, &original, &scene::edited(&plain(&original), &path, self)?)?;
                self.mark_all_saved();
            }
            return Ok(None);
        }
        let fits_a_mat = |edit: &MaterialEdit| {
            let is_input = matches!(self.live.material_sources.get(&edit.id), Some(MaterialSource::Shader(_)));
            let material = self.live.scene.materials.get(edit.id).ok().filter(|_| is_input && self.is_preview());
            material.is_some_and(|material| edit.properties.iter().all(|name| declared(material, name).is_some()))
        };
        let edits = &self.edits;
        let only_materials =
            edits.objects.is_empty() && edits.lights.is_empty() && edits.materials.iter().all(fits_a_mat);
        Ok(match edits.materials.first() {
            Some(edit) if only_materials => Some(Unnamed::Material(edit.id)),
            _ => (!edits.is_empty()).then_some(Unnamed::Scene),
        })
    }

    /// Writes a new `.mat`. If the material was an input, the new file takes its place.
    pub(super) fn save_material_as(&mut self, id: MaterialId, path: &Path) -> Result<()> {
        let own = self.mat_file(id);
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let original = own.as_deref().map(read_exactly).transpose()?;
        let text = mat::whole(original.as_deref().map(plain), &name, self, id)?;
        write_like(path, original.as_deref().unwrap_or(""), &text)?;
        let Some(MaterialSource::Shader(source) | MaterialSource::Unity(source)) = self.live.material_sources.get(&id)
        else {
            return Ok(());
        };
        if let Some(input) = self.inputs.iter_mut().find(|input| *input == source) {
            *input = path.into();
            self.live.material_sources.insert(id, MaterialSource::Unity(path.into()));
            self.mark_saved(id)?;
            self.reopen();
        }
        Ok(())
    }

    /// Writes a scene file that shows what is on show, and opens it.
    pub(super) fn save_scene_as(&mut self, path: &Path) -> Result<()> {
        if self.live.files_read.iter().any(|read| real(read) == real(path)) {
            return Err(Diagnostic::error("the scene is read from this file, so it is not overwritten")
                .in_file(path)
                .into());
        }
        let text = match self.inputs.as_slice() {
            [showcase] if self.is_showcase => {
                Showcase::copy_parts(real(path).parent().unwrap_or(path))?;
                scene::edited(&plain(&read_exactly(showcase)?), path, self)?
            }
            _ => scene::whole(path, self)?,
        };
        files::write_atomic(path, text.as_bytes())?;
        self.mark_all_saved();
        (self.options.mesh, self.options.effects, self.options.camera) = Default::default();
        self.open(vec![path.into()]);
        Ok(())
    }

    /// The scene file that edits go to.
    pub(super) fn scene_file(&self) -> Option<PathBuf> {
        let [input] = self.inputs.as_slice() else { return None };
        (InputKind::of(input) == Some(InputKind::SceneFile) && !self.is_showcase).then(|| input.clone())
    }

    fn mat_file(&self, id: MaterialId) -> Option<PathBuf> {
        let Some(MaterialSource::Unity(path)) = self.live.material_sources.get(&id) else { return None };
        let is_text = || read_exactly(path).is_ok_and(|text| plain(&text).starts_with("%YAML"));
        (InputKind::of(path) == Some(InputKind::Material) && is_text()).then(|| path.clone())
    }

    /// A `.mat` holds only the properties that its shader declares, so the rest stay unsaved.
    fn mark_saved(&mut self, id: MaterialId) -> Result<()> {
        let (now, saved) = (self.live.scene.materials.get(id)?, self.saved.materials.get_mut(id)?);
        // A `--set` of the same name would undo the edit at the next reload.
        let is_edited =
            |name: &str| declared(now, name).is_some() && now.properties.get(name) != saved.properties.get(name);
        let has_overrides = self.options.set.extract_if(.., |(name, _)| is_edited(name)).count() > 0;
        let mut properties = std::mem::replace(saved, now.clone()).properties;
        properties.retain(|name, _| declared(now, name).is_none());
        saved.properties.retain(|name, _| declared(now, name).is_some());
        saved.properties.extend(properties);
        self.note_edit();
        if has_overrides {
            self.reopen();
        }
        Ok(())
    }

    fn mark_all_saved(&mut self) {
        let is_edited = |name: &String| self.edits.materials.iter().any(|edit| edit.properties.contains(name));
        let has_overrides = self.options.set.extract_if(.., |(name, _)| is_edited(name)).count() > 0;
        let live = &self.live.scene;
        (self.saved.materials, self.saved.objects) = (live.materials.clone(), live.objects.clone());
        self.saved.lights = live.lights.clone();
        self.note_edit();
        if has_overrides {
            self.reopen();
        }
    }
}
