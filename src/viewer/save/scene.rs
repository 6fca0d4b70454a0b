//! Scene TOML: edits go into the user's own file, among their comments and in their order.

use std::{collections::BTreeSet, path::Path};

use glam::{Mat4, Quat};
use serde::Serialize;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value as Toml};

use super::{declared, default_value};
use crate::{
    Diagnostic, Result,
    import::{InputKind, MaterialSource, ObjectSource},
    math::{Projection, Transform, euler_angles},
    scene::{Light, MaterialId, ObjectId, Properties, TextureId, TextureValue, Value},
    shader::{Property, Sampler},
    viewer::{
        Document,
        edits::{MaterialEdit, ObjectEdit, own_properties, texture_of},
        watch::real,
    },
};

/// With the fewest digits that read back as the same number.
fn number(value: f32) -> Toml {
    let value = if value.is_finite() { value + 0.0 } else { 0.0 };
    let text = if value.abs() < 1e9 { value.to_string() } else { format!("{value:e}") };
    text.parse().unwrap_or_else(|_| f64::from(value).into())
}

fn numbers(values: impl AsRef<[f32]>) -> Toml {
    Array::from_iter(values.as_ref().iter().copied().map(number)).into()
}

/// To a thousandth of a degree, so that 30 does not become 29.999998.
fn angles(rotation: Quat) -> Toml {
    numbers(euler_angles(rotation).to_array().map(|angle| (angle * 1e3).round() / 1e3))
}

fn rows(matrix: &Mat4) -> Toml {
    Array::from_iter(matrix.transpose().to_cols_array_2d().map(numbers)).into()
}

/// The name of an enum's variant in a scene file.
fn word(variant: impl Serialize) -> Toml {
    toml::Value::try_from(variant).ok().as_ref().and_then(toml::Value::as_str).unwrap_or_default().into()
}

/// Sets a key, keeping the comments around its value.
fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Toml>) {
    let mut value = value.into();
    match table.get_mut(key) {
        Some(Item::Value(old)) => {
            value.decor_mut().clone_from(old.decor());
            *old = value;
        }
        _ => drop(table.insert(key, Item::Value(value))),
    }
}

fn table_at<'a>(parent: &'a mut dyn TableLike, key: &str) -> &'a mut dyn TableLike {
    if parent.get(key).is_none_or(|item| !item.is_table_like()) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(key, Item::Table(table));
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).expect("it was just made a table")
}

/// The tables of `[[key]]`, also if they were written inline.
fn tables<'a>(file: &'a mut DocumentMut, key: &str) -> &'a mut ArrayOfTables {
    let item = file.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    *item = Item::ArrayOfTables(std::mem::take(item).into_array_of_tables().unwrap_or_default());
    item.as_array_of_tables_mut().expect("it was just made an array of tables")
}

fn text_of<'a>(table: &'a Table, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

/// The last table of `[[key]]` that edits `name`, or a new one.
fn editor<'a>(file: &'a mut DocumentMut, key: &str, name: &str) -> &'a mut Table {
    let all = tables(file, key);
    if all.iter().all(|table| text_of(table, "edit") != Some(name)) {
        all.push(Table::from_iter([("edit", name)]));
    }
    all.iter_mut().filter(|table| text_of(table, "edit") == Some(name)).last().expect("one was just added")
}

/// `text`, which is the scene's input, with the user's edits, to be written to `path`.
pub(super) fn edited(text: &str, path: &Path, document: &Document) -> Result<String> {
    let invalid = |error: toml_edit::TomlError| Diagnostic::error(error.message()).in_file(path);
    if document.is_behind() {
        return Err(Diagnostic::error("the files have errors: mend them, and then save").in_file(path).into());
    }
    let writer = Writer { document, path, own: document.inputs.first().map(|input| real(input)) };
    let mut file = text.parse().map_err(invalid)?;
    writer.edits(&mut file)?;
    Ok(file.to_string())
}

/// A new file that includes or places the inputs, and has the user's edits and point of view.
pub(super) fn whole(path: &Path, document: &Document) -> Result<String> {
    let (writer, mut file) = (Writer { document, path, own: None }, DocumentMut::new());
    let is_scene = |input: &&std::path::PathBuf| {
        matches!(InputKind::of(input), Some(InputKind::SceneFile | InputKind::UnityScene))
    };
    set(file.as_table_mut(), "version", 1);
    match document.inputs.iter().filter(is_scene).collect::<Vec<_>>()[..] {
        [scene] => set(file.as_table_mut(), "include", writer.relative(scene)),
        [] if document.is_preview() => writer.stage(&mut file)?,
        _ => return Err(Diagnostic::error("a scene file can include one scene, but not several or a picture").into()),
    }
    writer.camera(&mut file)?;
    writer.exhibits(&mut file)?;
    writer.edits(&mut file)?;
    Ok(file.to_string())
}

struct Writer<'a> {
    document: &'a Document,
    path: &'a Path,
    /// The scene file whose text is being edited.
    own: Option<std::path::PathBuf>,
}

impl Writer<'_> {
    fn relative(&self, target: &Path) -> String {
        let (target, here) = (real(target), real(self.path));
        let relative = here.parent().and_then(|folder| pathdiff::diff_paths(&target, folder)).unwrap_or(target);
        relative.to_string_lossy().replace('\\', "/")
    }

    fn is_own(&self, file: &Path) -> bool {
        self.own == Some(real(file))
    }

    /// What the default scene has and an empty scene file lacks.
    fn stage(&self, file: &mut DocumentMut) -> Result<()> {
        let scene = &self.document.live.scene;
        let sky = scene.settings.skybox.filter(|sky| self.document.live.material_sources.contains_key(sky));
        let sky = sky.map(|sky| self.define(file, sky)).transpose()?;
        let settings = table_at(file.as_table_mut(), "settings");
        set(settings, "size", numbers(self.document.live.size.as_vec2().to_array()));
        set(settings, "color_space", word(scene.settings.color_space));
        set(settings, "msaa", i64::from(scene.settings.msaa));
        set(settings, "hdr", scene.settings.hdr);
        set(settings, "shadow_distance", number(scene.settings.shadows.distance));
        sky.into_iter().for_each(|name| set(settings, "skybox", name));
        let all = scene.globals.keys().cloned().collect();
        self.values(file.as_table_mut(), "globals", &all, [&Properties::new(), &scene.globals], None)?;
        for (_, light) in scene.lights.iter() {
            let mut table = Table::from_iter([("name", &light.name)]);
            write_light(&mut table, None, light);
            tables(file, "light").push(table);
        }
        Ok(())
    }

    fn camera(&self, file: &mut DocumentMut) -> Result<()> {
        let camera = &self.document.live.scene.camera;
        let from_flags =
            camera.effects.iter().skip(camera.effects.len().saturating_sub(self.document.options.effects.len()));
        let effects = from_flags.filter_map(|effect| effect.material).map(|id| self.define(file, id));
        let effects =
            effects.map(|name| Ok(Table::from_iter([("material", name?)]))).collect::<Result<ArrayOfTables>>()?;
        let table = table_at(file.as_table_mut(), "camera");
        set(table, "position", numbers(camera.position.to_array()));
        set(table, "rotation", angles(camera.rotation));
        match camera.projection {
            Projection::Perspective { fov } => set(table, "fov", number(fov)),
            Projection::Orthographic { size } => set(table, "orthographic_size", number(size)),
        }
        set(table, "near", number(camera.near));
        set(table, "far", number(camera.far));
        table.insert("effect", Item::ArrayOfTables(effects));
        Ok(())
    }

    /// An `[[object]]` for each input that is not a scene.
    fn exhibits(&self, file: &mut DocumentMut) -> Result<()> {
        let live = &self.document.live;
        for (id, object) in live.scene.objects.iter() {
            let Some(ObjectSource::Input(input)) = live.object_sources.get(&id) else { continue };
            let mut table = Table::from_iter([("name", &*object.name)]);
            match InputKind::of(input) {
                Some(InputKind::Prefab) => set(&mut table, "prefab", self.relative(input)),
                Some(InputKind::Shader | InputKind::Material) => {
                    let primitive = object.mesh.and_then(|mesh| live.scene.meshes.get(mesh).ok());
                    let mesh = match self.document.options.mesh.as_deref().map(Path::new) {
                        Some(model) if model.extension().is_some() => self.relative(model),
                        _ => primitive.map(|mesh| mesh.data().name.to_lowercase()).unwrap_or_default(),
                    };
                    set(&mut table, "mesh", mesh);
                    let is_its = |source: &MaterialSource| matches!(source, MaterialSource::Shader(path) | MaterialSource::Unity(path) if path == input);
                    let found = live.material_sources.iter().find(|(_, source)| is_its(source)).map(|(id, _)| *id);
                    if let Some(material) = object.materials.first().copied().or(found) {
                        set(&mut table, "material", self.define(file, material)?);
                    }
                }
                _ => set(&mut table, "mesh", self.relative(input)),
            }
            write_transform(&mut table, &Transform::default(), live.scene.objects.transform(id)?);
            if !object.visible {
                set(&mut table, "visible", false);
            }
            tables(file, "object").push(table);
        }
        Ok(())
    }

    /// The name of a material's table: its own, with a number if an earlier material has the same.
    fn table_name(&self, id: MaterialId) -> Result<String> {
        let materials = &self.document.live.scene.materials;
        let name = &materials.get(id)?.name;
        let is_table =
            |other| matches!(self.document.live.material_sources.get(&other), Some(MaterialSource::Toml { .. }));
        let is_rival = |other: MaterialId| other != id && (is_table(other) || other.index() < id.index());
        let rivals = materials.iter().filter(|&(other, material)| material.name == *name && is_rival(other)).count();
        Ok(if rivals == 0 || is_table(id) { name.clone() } else { format!("{name} {}", rivals + 1) })
    }

    /// Gives a material that is a file or a built-in shader a table with all its values, and returns the name.
    fn define(&self, file: &mut DocumentMut, id: MaterialId) -> Result<String> {
        let (name, material) = (self.table_name(id)?, self.document.live.scene.materials.get(id)?);
        let table = table_at(table_at(file.as_table_mut(), "material"), &name);
        match (self.document.live.material_sources.get(&id), &material.shader) {
            (Some(MaterialSource::Unity(path)), _) => {
                set(table, "file", self.relative(path));
                return Ok(name);
            }
            (Some(MaterialSource::Shader(path)), _) => set(table, "shader", self.relative(path)),
            (_, shader) => set(table, "shader", shader.as_ref().map_or("", |shader| &shader.name)),
        }
        let all = material.properties.keys().cloned().collect();
        self.values(table, "properties", &all, [&Properties::new(), &material.properties], Some(id))?;
        Ok(name)
    }

    fn edits(&self, file: &mut DocumentMut) -> Result<()> {
        let Document { edits, live, saved, look, .. } = self.document;
        edits.materials.iter().try_for_each(|edit| self.material(file, edit))?;
        edits.objects.iter().try_for_each(|edit| self.object(file, edit))?;
        let own_count = tables(file, "light").iter().filter(|table| !table.contains_key("edit")).count();
        for &id in &edits.lights {
            let (was, now) = (saved.lights.get(id)?, live.scene.lights.get(id)?);
            let is_unique = live.scene.lights.iter().filter(|(_, other)| other.name == now.name).count() == 1;
            // An included scene's lights come first.
            let table = match (id.index() + own_count).checked_sub(live.scene.lights.len()) {
                Some(index) => tables(file, "light").iter_mut().filter(|table| !table.contains_key("edit")).nth(index),
                None => (is_unique && !now.name.is_empty()).then(|| editor(file, "light", &now.name)),
            };
            write_light(table.ok_or_else(|| unnamed("light", &now.name))?, Some(was), now);
        }
        let (settings, had_sky) = (table_at(file.as_table_mut(), "settings"), saved.settings.skybox.is_some());
        look.msaa.inspect(|&samples| set(settings, "msaa", i64::from(samples)));
        look.color_space.inspect(|space| set(settings, "color_space", word(space)));
        // A sky or a shadow distance of the user's own is not thrown away for having been switched off to look.
        if look.shadows.is_some() && !settings.contains_key("shadow_distance") {
            set(settings, "shadow_distance", number(live.scene.settings.shadows.distance));
        }
        let is_plain_sky =
            settings.get("skybox").and_then(Item::as_str).is_none_or(|sky| ["none", "default"].contains(&sky));
        if look.sky == Some(!had_sky) && is_plain_sky {
            set(settings, "skybox", if had_sky { "none" } else { "default" });
        }
        Ok(())
    }

    fn material(&self, file: &mut DocumentMut, edit: &MaterialEdit) -> Result<()> {
        let Document { live, saved, .. } = self.document;
        let (was, now) = (saved.materials.get(edit.id)?, live.scene.materials.get(edit.id)?);
        let name = self.table_name(edit.id)?;
        let has_table = file.get("material").and_then(|all| all.get(&name)).is_some();
        if !has_table && !self.give_table(file, edit.id)? && (!file.contains_key("include") || name != now.name) {
            return Err(unnamed("material", &now.name));
        }
        let table = table_at(table_at(file.as_table_mut(), "material"), &name);
        self.values(table, "properties", &edit.properties, [&was.properties, &now.properties], Some(edit.id))?;
        let drawers =
            now.shader.iter().flat_map(|shader| &shader.properties).filter(|p| edit.properties.contains(&p.name));
        let implied: Vec<_> =
            drawers.flat_map(|property| property.drawer_keywords(0.0)).map(|(name, _)| name).collect();
        for (key, is_enabled) in [("keywords", true), ("disabled_keywords", false)] {
            let old = table.get(key).and_then(Item::as_array).into_iter().flatten().filter_map(Toml::as_str);
            let old: Vec<_> = old.map(String::from).collect();
            let added =
                edit.keywords.iter().filter(|k| now.keywords.contains(*k) == is_enabled && !implied.contains(k));
            let new: Vec<_> =
                old.iter().filter(|keyword| !edit.keywords.contains(*keyword)).chain(added).cloned().collect();
            if new != old {
                set(table, key, Array::from_iter(new));
            }
        }
        match now.queue {
            _ if now.queue == was.queue => {}
            Some(queue) => set(table, "queue", i64::from(queue)),
            None => drop(table.remove("queue")),
        }
        Ok(())
    }

    /// Makes a table for a material that the file names by path or not at all, and points its users at that.
    fn give_table(&self, file: &mut DocumentMut, id: MaterialId) -> Result<bool> {
        let live = &self.document.live;
        let users = live.scene.objects.iter().filter(|(_, object)| object.materials.contains(&id));
        let places: Option<Vec<_>> = users.map(|(user, object)| Some((self.own_table(user)?, object))).collect();
        let is_sky = live.scene.settings.skybox == Some(id) && !file.contains_key("include");
        let Some(places) = places.filter(|places| !places.is_empty() || is_sky) else { return Ok(false) };
        let name = self.define(file, id)?;
        if is_sky {
            set(table_at(file.as_table_mut(), "settings"), "skybox", &name);
        }
        for (index, object) in places {
            let table = tables(file, "object").get_mut(index).ok_or_else(|| unnamed("object", &object.name))?;
            let first = usize::from(table.contains_key("material"));
            let listed = table.get_mut("materials").and_then(Item::as_array_mut);
            let has_list = listed.is_some();
            for (slot, &material) in listed.into_iter().flat_map(|list| list.iter_mut()).zip(&object.materials[first..])
            {
                if material == id {
                    *slot = name.as_str().into();
                }
            }
            if object.materials[0] == id && (first == 1 || !has_list) {
                set(table, "material", &name);
            }
        }
        Ok(true)
    }

    /// The index of the `[[object]]` of this file that made an object.
    fn own_table(&self, id: ObjectId) -> Option<usize> {
        match self.document.live.object_sources.get(&id)? {
            ObjectSource::Toml { file, index } if self.is_own(file) => Some(*index),
            _ => None,
        }
    }

    fn object(&self, file: &mut DocumentMut, edit: &ObjectEdit) -> Result<()> {
        let (Document { live, saved, .. }, id) = (self.document, edit.id);
        let (was, now) = (saved.objects.get(id)?, live.scene.objects.get(id)?);
        if matches!(live.object_sources.get(&id), Some(ObjectSource::Input(_))) {
            return Ok(());
        }
        let is_unique = || live.scene.objects.iter().filter(|(_, other)| other.name == now.name).count() == 1;
        let has_editor = tables(file, "object").iter().any(|table| text_of(table, "edit") == Some(&now.name));
        let table = match self.own_table(id).filter(|_| !has_editor) {
            Some(index) => tables(file, "object").get_mut(index),
            None => (!now.name.is_empty() && is_unique()).then(|| editor(file, "object", &now.name)),
        };
        let table = table.ok_or_else(|| unnamed("object", &now.name))?;
        write_transform(table, saved.objects.transform(id)?, live.scene.objects.transform(id)?);
        if was.visible != now.visible {
            set(table, "visible", now.visible);
        }
        let sides = [saved, &live.scene].map(|scene| own_properties(scene, id));
        self.values(table, "properties", &edit.properties, sides, now.materials.first().copied())
    }

    /// Writes the values of `names` into the table `key`.
    fn values(
        &self,
        parent: &mut dyn TableLike,
        key: &str,
        names: &BTreeSet<String>,
        [was, now]: [&Properties; 2],
        material: Option<MaterialId>,
    ) -> Result<()> {
        let material = material.and_then(|id| self.document.live.scene.materials.get(id).ok());
        // Under a shader, a value that is left out is the default; under a file, it is the file's.
        let omits_defaults = parent.contains_key("shader");
        for name in names {
            let (table, property) = (table_at(parent, key), material.and_then(|material| declared(material, name)));
            let default = property.filter(|_| !omits_defaults).map(default_value);
            let wrapped = |key: &str, value: Toml| Toml::from(InlineTable::from_iter([(key, value)]));
            let value = match now.get(name).or(default.as_ref()) {
                None => {
                    table.remove(name);
                    continue;
                }
                Some(Value::Texture(value)) => {
                    self.texture(table, name, texture_of(was.get(name)), value, property)?;
                    continue;
                }
                Some(Value::Buffer(_)) => continue,
                Some(&Value::Float(value)) => number(value),
                Some(Value::Color(color)) if property.is_none() => wrapped("color", numbers(color.to_array())),
                Some(Value::Color(vector) | Value::Vector(vector)) => numbers(vector.to_array()),
                Some(Value::Matrix(matrix)) => wrapped("matrix", rows(matrix)),
                Some(Value::Floats(all)) => wrapped("floats", numbers(all)),
                Some(Value::Vectors(all)) => {
                    Array::from_iter(all.iter().map(|vector| numbers(vector.to_array()))).into()
                }
                Some(Value::Matrices(all)) => wrapped("matrices", Array::from_iter(all.iter().map(rows)).into()),
            };
            set(table, name, value);
        }
        Ok(())
    }

    fn texture(
        &self,
        parent: &mut dyn TableLike,
        name: &str,
        was: Option<TextureId>,
        now: &TextureValue,
        property: Option<&Property>,
    ) -> Result<()> {
        let live = &self.document.live;
        if parent.get(name).is_none_or(|item| !item.is_table_like()) {
            let path = parent.get(name).and_then(Item::as_str).map(|path| ("path", path.to_owned()));
            set(parent, name, InlineTable::from_iter(path));
        }
        let (table, file_of) = (table_at(parent, name), |id: Option<TextureId>| live.texture_sources.get(&id?));
        let wrap = |id: Option<TextureId>| live.scene.textures.get(id?).ok().map(|texture| texture.sampler.wrap[0]);
        if now.texture != was {
            let is_other_image = file_of(now.texture).map(|file| real(file)) != file_of(was).map(|file| real(file));
            if is_other_image || now.texture.is_none() {
                table.clear();
            }
            match (now.texture, file_of(now.texture)) {
                (None, _) => set(table, "path", ""),
                (_, Some(file)) if !table.contains_key("path") => {
                    set(table, "path", self.relative(file));
                    let has_meta = file.with_added_extension("meta").exists();
                    if property.is_some_and(Property::is_normal_map) && !has_meta {
                        set(table, "normal_map", true);
                    }
                }
                _ => {}
            }
            let usual = Sampler::default().wrap[0];
            wrap(now.texture)
                .filter(|&now| now != wrap(was).unwrap_or(usual) || now != usual)
                .inspect(|now| set(table, "wrap", word(now)));
        }
        let usual = TextureValue::default();
        for (key, pair, usual) in [("scale", now.scale, usual.scale), ("offset", now.offset, usual.offset)] {
            if pair != usual || table.contains_key(key) || table.is_empty() || was.is_some() {
                set(table, key, numbers(pair.to_array()));
            }
        }
        parent.get_mut(name).and_then(Item::as_inline_table_mut).into_iter().for_each(InlineTable::fmt);
        Ok(())
    }
}

fn unnamed(noun: &str, name: &str) -> crate::Error {
    let fault = format!("the edit of the {noun} `{name}` cannot be saved: a scene file has no way to name that one");
    Diagnostic::error(fault)
        .with_help("it comes from a model or an included scene; give it a name of its own there")
        .into()
}

fn write_transform(table: &mut Table, was: &Transform, now: &Transform) {
    if was.position != now.position {
        set(table, "position", numbers(now.position.to_array()));
    }
    if was.rotation != now.rotation {
        set(table, "rotation", angles(now.rotation));
    }
    if was.scale != now.scale {
        set(table, "scale", numbers(now.scale.to_array()));
    }
}

/// Writes what differs from `was`, or everything.
fn write_light(table: &mut Table, was: Option<&Light>, now: &Light) {
    let fields = |light: &Light| {
        [
            ("type", word(light.kind)),
            ("position", numbers(light.position.to_array())),
            ("rotation", angles(light.rotation)),
            ("color", numbers(light.color.to_array())),
            ("intensity", number(light.intensity)),
            ("range", number(light.range)),
            ("spot_angle", number(light.spot_angle)),
            ("shadows", word(light.shadows)),
        ]
    };
    // `look_at` would turn a light that has moved, and each type has its own default rotation.
    let is_placed_anew = was.is_none_or(|was| (was.kind, was.rotation) != (now.kind, now.rotation))
        || table.contains_key("look_at") && was.is_some_and(|was| was.position != now.position);
    if is_placed_anew {
        table.remove("look_at");
    }
    let before = was.map(fields);
    for (index, (key, value)) in fields(now).into_iter().enumerate() {
        let is_same = before.as_ref().is_some_and(|before| before[index].1.to_string() == value.to_string());
        if !is_same || key == "rotation" && is_placed_anew {
            set(table, key, value);
        }
    }
}
