//! The inspector: a row for each of a shader's properties, for each uniform that a script would set, and for keywords.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use egui::{Color32, ComboBox, Label, RichText, Ui};
use glam::{Mat4, Vec4};

use super::{
    dialogs::Errand,
    drawers,
    standard::{self, is_standard},
    theme,
    widgets::{choice, heading, labelled, note, row},
};
use crate::{
    Result,
    batch::Keywords,
    compile::is_left_to_scripts,
    files,
    import::MaterialSource,
    scene::{Material, MaterialId, ObjectId, TextureValue, Value},
    shader::{DefaultTexture, DrawPass, PassAction, Property, PropertyKind, Shader},
    viewer::{
        app::{App, Selection},
        edits::own_properties,
        save::default_value,
    },
};

/// Keywords that Unity's engine enables for features that do not exist here.
const UNUSED_ENGINE_KEYWORDS: [&str; 9] = [
    "LIGHTMAP",
    "DIRLIGHTMAP",
    "DYNAMICLIGHTMAP",
    "SHADOWS_",
    "INSTANCING",
    "PROCEDURAL_",
    "STEREO_",
    "UNITY_",
    "LOD_FADE",
];

pub(super) fn draw_passes(shader: &Shader) -> impl Iterator<Item = (usize, &DrawPass)> {
    shader.passes.iter().enumerate().filter_map(|(index, pass)| match &pass.action {
        PassAction::Draw(draw) => Some((index, &**draw)),
        PassAction::Grab(_) => None,
    })
}

/// What the variants on show read, though no property gives it, each with the value that it has until it is set.
fn script_values(shader: &Shader) -> BTreeMap<String, (Property, Value)> {
    let mut found = BTreeMap::new();
    let programs = draw_passes(shader)
        .flat_map(|(_, pass)| pass.source.requested().into_iter().flat_map(|asked| pass.source.program(&asked)));
    for program in programs {
        for uniform in program.uniforms.iter().filter(|uniform| is_left_to_scripts(shader, &uniform.name)) {
            let (count, vector) = (uniform.elements as usize, PropertyKind::Vector(Vec4::ZERO));
            let (kind, value) = match (uniform.rows, uniform.columns, count) {
                (1, 1, 1) => (PropertyKind::Float(0.0), Value::Float(0.0)),
                (1, 1, _) => (vector, Value::Floats(vec![0.0; count])),
                (1, _, 1) => (vector, Value::Vector(Vec4::ZERO)),
                (1, ..) => (vector, Value::Vectors(vec![Vec4::ZERO; count])),
                (.., 1) => (vector, Value::Matrix(Mat4::ZERO)),
                _ => (vector, Value::Matrices(vec![Mat4::ZERO; count])),
            };
            found.insert(
                uniform.name.clone(),
                (Property { label: uniform.name.clone(), ..Property::new(&uniform.name, kind) }, value),
            );
        }
        for slot in program.textures.iter().filter(|slot| is_left_to_scripts(shader, &slot.name)) {
            let property = Property::new(&slot.name, PropertyKind::Texture(slot.kind, DefaultTexture::Gray));
            found.insert(
                slot.name.clone(),
                (Property { label: slot.name.clone(), ..property }, Value::Texture(TextureValue::default())),
            );
        }
    }
    found
}

impl App {
    /// The chosen material; else the first that the user's files define, or any.
    pub(super) fn shown_material(&self) -> Option<MaterialId> {
        let live = &self.document.live;
        let used = || live.scene.objects.iter().flat_map(|(_, object)| object.materials.iter().copied());
        let all = || used().chain(live.scene.materials.iter().map(|(id, _)| id));
        self.material.or_else(|| all().find(|id| live.material_sources.contains_key(id))).or_else(|| all().next())
    }

    pub(super) fn material_tab(&mut self, ui: &mut Ui) {
        let Some(id) = self.shown_material() else { return note(ui, "The scene has no material.") };
        let materials = &self.document.live.scene.materials;
        let Ok(Material { name, shader, .. }) = materials.get(id) else { return };
        ComboBox::from_id_salt("material")
            .width(ui.available_width())
            .height(500.0)
            .truncate()
            .selected_text(name)
            .show_ui(ui, |ui| {
                materials
                    .iter()
                    .for_each(|(id, other)| drop(ui.selectable_value(&mut self.material, Some(id), &other.name)));
            });
        let Some(shader) = shader.clone() else { return self.offer_starter(ui, id) };
        note(ui, format!("Shader \"{}\"", shader.name));
        ui.add_space(4.0);
        let shown = ui.push_id(id.index(), |ui| self.material_fields(ui, id, &shader)).inner;
        self.tell(shown);
    }

    /// For a material whose shader could not be read.
    fn offer_starter(&mut self, ui: &mut Ui, id: MaterialId) {
        match self.document.live.material_sources.get(&id) {
            Some(MaterialSource::Shader(path)) if path.metadata().is_ok_and(|file| file.len() == 0) => {
                note(ui, "The file is empty. Write a shader in your editor, and this window follows each save.");
                if ui.button("Fill it with a lit shader").clicked() {
                    let written = files::write_atomic(path, include_bytes!("../../../assets/starter.shader"));
                    self.tell(written);
                }
            }
            _ => note(ui, "Its shader has errors, so it is drawn in magenta."),
        }
    }

    fn material_fields(&mut self, ui: &mut Ui, id: MaterialId, shader: &Shader) -> Result<()> {
        let material = self.document.live.scene.materials.get(id)?;
        if is_standard(material) {
            let mut mode = if let Some(&Value::Float(mode)) = material.properties.get("_Mode") { mode } else { 0.0 };
            if row(ui, "Rendering mode", |ui| choice(ui, ui.available_width(), &mut mode, &standard::MODES)) {
                self.set_value(id, "_Mode", Some(mode.into()))?;
            }
        }
        for property in shader.properties.iter().filter(|property| property.attribute("HideInInspector").is_none()) {
            for attribute in &property.attributes {
                match attribute.name.as_str() {
                    "Header" => heading(ui, attribute.arguments.join(", ").trim_matches('"')),
                    "Space" => ui.add_space(
                        attribute
                            .arguments
                            .first()
                            .and_then(|size| size.parse().ok())
                            .unwrap_or(6f32)
                            .clamp(0.0, 200.0),
                    ),
                    _ => {}
                }
            }
            ui.push_id(&property.name, |ui| self.property(ui, id, property, default_value(property))).inner?;
        }
        if shader.properties.is_empty() {
            note(ui, "Entries of the shader's Properties block appear here.");
        }
        let scripted = script_values(shader);
        if !scripted.is_empty() {
            heading(ui, "Set by a script");
        }
        for (property, unset) in scripted.into_values() {
            ui.push_id(&property.name, |ui| self.property(ui, id, &property, unset)).inner?;
        }
        ui.add_space(6.0);
        ui.separator();
        ui.collapsing("Keywords and queue", |ui| self.keywords(ui, id, shader)).body_returned.transpose()?;
        if ui.button("Reset all").on_hover_text("Go back to the shader's defaults").clicked() {
            let material = self.document.live.scene.materials.get_mut(id)?;
            material
                .shader
                .clone()
                .into_iter()
                .for_each(|shader| *material = Material { name: material.name.clone(), ..Material::new(shader) });
            self.note_edit();
        }
        Ok(())
    }

    /// The selected object, if it has its own value in place of this material's.
    fn overrider(&self, material: MaterialId, name: &str) -> Option<ObjectId> {
        let (Some(Selection::Object(id)), scene) = (self.selection, &self.document.live.scene) else { return None };
        (scene.objects.get(id).ok()?.materials.contains(&material) && own_properties(scene, id).contains_key(name))
            .then_some(id)
    }

    fn value(&self, id: MaterialId, name: &str) -> Option<&Value> {
        let scene = &self.document.live.scene;
        let material = scene.materials.get(id).ok()?;
        let holder = self.overrider(id, name).map_or(&material.properties, |object| own_properties(scene, object));
        let is_declared = material.shader.as_ref().is_some_and(|shader| shader.property(name).is_some());
        holder.get(name).or_else(|| scene.globals.get(name).filter(|_| !is_declared))
    }

    /// `None` resets it.
    fn set_value(&mut self, id: MaterialId, name: &str, value: Option<Value>) -> Result<()> {
        let (overrider, scene) = (self.overrider(id, name), &mut self.document.live.scene);
        if let Some(object) = overrider {
            let own = scene.objects.get_mut(object)?.properties.get_or_insert_default();
            own.remove(name);
            own.extend(value.map(|value| (name.into(), value)));
        } else {
            let material = scene.materials.get_mut(id)?;
            let default = material.shader.as_ref().and_then(|shader| shader.property(name)).map(default_value);
            // Setting the default before removing it resets the keywords of a Toggle.
            value.clone().or(default).into_iter().for_each(|value| material.set(name, value));
            if value.is_none() {
                material.properties.remove(name);
            }
            if is_standard(material) {
                standard::follow(material, name);
            }
        }
        self.note_edit();
        Ok(())
    }

    pub(super) fn assign_texture(&mut self, id: MaterialId, property: &Property, file: &Path) -> Result<()> {
        let texture = Some(self.document.pick_texture(file, Some(property))?);
        let old =
            if let Some(&Value::Texture(old)) = self.value(id, &property.name) { old } else { TextureValue::default() };
        self.set_value(id, &property.name, Some(Value::Texture(TextureValue { texture, ..old })))
    }

    fn property(&mut self, ui: &mut Ui, id: MaterialId, property: &Property, unset: Value) -> Result<()> {
        let name = &property.name;
        let mut before = self.value(id, name).cloned().unwrap_or_else(|| unset.clone());
        // An array shows all that the shader declares, however few were given.
        match (&mut before, &unset) {
            (Value::Floats(given), Value::Floats(all)) => given.resize(all.len(), 0.0),
            (Value::Vectors(given), Value::Vectors(all)) => given.resize(all.len(), Vec4::ZERO),
            _ => {}
        }
        let (mut value, is_own) = (before.clone(), self.overrider(id, name).is_some());
        let is_edited =
            self.document.edits.materials.iter().any(|edit| edit.id == id && edit.properties.contains(name));
        let label = RichText::new(if property.label.is_empty() { name } else { &property.label });
        let label = label.color(if is_edited { Color32::WHITE } else { theme::TEXT.gamma_multiply(0.85) });
        let textures = &self.document.live.scene.textures;
        let (label, asks_for_image) =
            labelled(ui, if is_own { label.italics() } else { label }, |ui| match &mut value {
                Value::Texture(value) => {
                    let texture = value.texture.and_then(|id| textures.get(id).ok());
                    self.interface.thumbnails.slot(ui, value, texture)
                }
                value => {
                    drawers::plain(ui, property, value);
                    false
                }
            });
        if is_edited {
            ui.painter().circle_filled(label.rect.left_center() - egui::vec2(7.0, 0.0), 2.0, theme::ACCENT);
        }
        drawers::table(ui, &mut value);
        if let Value::Texture(value) = &mut value
            && let Some((old, mut texture)) = value.texture.and_then(|id| Some((id, textures.get(id).ok()?.clone())))
            && let Some(wrap) = drawers::texture_details(ui, property, value, &texture)
        {
            // A copy, so that the change is an edit of this material, like any other.
            texture.sampler.wrap = [wrap; 3];
            let live = &mut self.document.live;
            let copy = *value.texture.insert(live.scene.textures.add(texture));
            live.texture_sources.extend(live.texture_sources.get(&old).map(|file| (copy, file.clone())));
        }
        let label = label.on_hover_ui(|ui| {
            ui.add(Label::new(&property.label).extend());
            ui.monospace(name);
            note(
                ui,
                if is_own { "The selected object's own value. Right-click to reset." } else { "Right-click to reset." },
            );
        });
        let mut is_reset = false;
        label.context_menu(|ui| is_reset = ui.button("Reset").clicked());
        if asks_for_image {
            self.ask(Errand::Texture(id, property.clone()));
        }
        if is_reset || value != before {
            self.set_value(id, name, (!is_reset).then_some(value))?;
        }
        Ok(())
    }

    fn keywords(&mut self, ui: &mut Ui, id: MaterialId, shader: &Shader) -> Result<()> {
        let drawn: Vec<_> =
            shader.properties.iter().flat_map(|property| property.drawer_keywords(0.0)).map(|(name, _)| name).collect();
        let is_free = |keyword: &&String| {
            let is_engines = Keywords::from_name(keyword).is_some()
                || UNUSED_ENGINE_KEYWORDS.iter().any(|start| keyword.starts_with(start));
            !is_engines && !drawn.contains(keyword)
        };
        let sets = || draw_passes(shader).flat_map(|(_, pass)| &pass.keyword_sets);
        let materials = &mut self.document.live.scene.materials;
        let (before, mut material) = (materials.get(id)?, materials.get(id)?.clone());
        for keyword in sets().flat_map(|set| set.0.iter().flatten()).filter(is_free).collect::<BTreeSet<_>>() {
            let mut is_enabled = material.keywords.contains(keyword);
            if ui.checkbox(&mut is_enabled, RichText::new(keyword).monospace()).changed() {
                let rivals = sets().filter(|set| set.0.iter().flatten().any(|option| option == keyword));
                rivals
                    .flat_map(|set| set.0.iter().flatten())
                    .for_each(|rival| standard::switch(&mut material, rival, false));
                standard::switch(&mut material, keyword, is_enabled);
            }
        }
        let mut queue = material.queue.unwrap_or(shader.queue);
        if row(ui, "Render queue", |ui| {
            ui.add(egui::DragValue::new(&mut queue).range(0..=5000).clamp_existing_to_range(false)).changed()
        }) {
            material.queue = (queue != shader.queue).then_some(queue);
        }
        if (&material.keywords, material.queue) != (&before.keywords, before.queue) {
            *materials.get_mut(id)? = material;
            self.note_edit();
        }
        Ok(())
    }
}
