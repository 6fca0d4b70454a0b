//! What the user changed: the difference between the scene on show and the scene as its files have it.

use std::{
    collections::{BTreeSet, HashMap},
    hash::Hash,
    path::{Path, PathBuf},
};

use super::watch::real;
use crate::{
    import::{self, Loaded},
    scene::{LightId, MaterialId, ObjectId, Properties, Scene, TextureId, TextureValue, Value},
};

#[derive(Debug, Default)]
pub(super) struct Edits {
    pub materials: Vec<MaterialEdit>,
    pub objects: Vec<ObjectEdit>,
    pub lights: Vec<LightId>,
}

#[derive(Clone, Debug)]
pub(super) struct MaterialEdit {
    pub id: MaterialId,
    /// Those that were set or reset.
    pub properties: BTreeSet<String>,
    /// Those that were enabled or disabled.
    pub keywords: BTreeSet<String>,
}

#[derive(Debug)]
pub(super) struct ObjectEdit {
    pub id: ObjectId,
    pub properties: BTreeSet<String>,
}

static NO_PROPERTIES: Properties = Properties::new();

fn differing(one: &Properties, other: &Properties) -> BTreeSet<String> {
    one.keys().chain(other.keys()).filter(|name| one.get(*name) != other.get(*name)).cloned().collect()
}

/// The values that an object has of its own.
pub(super) fn own_properties(scene: &Scene, id: ObjectId) -> &Properties {
    scene.objects.get(id).ok().and_then(|object| object.properties.as_deref()).unwrap_or(&NO_PROPERTIES)
}

impl Edits {
    /// `live` is a clone of `saved`, edited since.
    pub fn between(saved: &Scene, live: &Scene) -> Self {
        let materials = live.materials.iter().filter_map(|(id, now)| {
            let was = saved.materials.get(id).ok()?;
            let (properties, keywords) = (differing(&was.properties, &now.properties), &was.keywords ^ &now.keywords);
            let is_edited = !properties.is_empty() || !keywords.is_empty() || was.queue != now.queue;
            is_edited.then_some(MaterialEdit { id, properties, keywords })
        });
        let objects = live.objects.iter().filter_map(|(id, now)| {
            let is_moved = saved.objects.transform(id).ok() != live.objects.transform(id).ok();
            let is_edited = is_moved || saved.objects.get(id).ok()? != now;
            is_edited
                .then(|| ObjectEdit { id, properties: differing(own_properties(saved, id), own_properties(live, id)) })
        });
        let lights = live.lights.iter().filter(|&(id, now)| saved.lights.get(id).is_ok_and(|was| was != now));
        Self { materials: materials.collect(), objects: objects.collect(), lights: lights.map(|(id, _)| id).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.materials.is_empty() && self.objects.is_empty() && self.lights.is_empty()
    }
}

/// Which thing of a scene that was read again is which of the old one.
pub(super) struct Successors {
    pub materials: HashMap<MaterialId, MaterialId>,
    pub objects: HashMap<ObjectId, ObjectId>,
    pub lights: HashMap<LightId, LightId>,
}

impl Successors {
    pub fn new(old: &Scene, new: &Scene) -> Self {
        let [old_materials, new_materials] =
            [old, new].map(|scene| scene.materials.iter().map(|(id, m)| (id, &*m.name)));
        let [old_objects, new_objects] = [old, new].map(|scene| {
            scene.objects.iter().map(|(id, object)| {
                // Unnamed objects are told apart by what they show, so that adding one does not shift the others.
                let mesh = object.mesh.and_then(|mesh| scene.meshes.get(mesh).ok()).filter(|_| object.name.is_empty());
                let material = mesh.and(object.materials.first()).and_then(|&id| scene.materials.get(id).ok());
                (id, (&*object.name, mesh.map(|mesh| &mesh.data().name), material.map(|material| &material.name)))
            })
        });
        let [old_lights, new_lights] =
            [old, new].map(|scene| scene.lights.iter().map(|(id, l)| (id, (&l.name, l.kind))));
        Self {
            materials: pair(old_materials, new_materials),
            objects: pair(old_objects, new_objects),
            lights: pair(old_lights, new_lights),
        }
    }
}

/// Pairs those with equal keys in order. Where as many are left of the old as of the new, they were renamed.
fn pair<Id: Copy + Eq + Hash, Key: Eq + Hash>(
    old: impl Iterator<Item = (Id, Key)>,
    new: impl Iterator<Item = (Id, Key)>,
) -> HashMap<Id, Id> {
    let mut waiting = HashMap::<Key, std::collections::VecDeque<(usize, Id)>>::new();
    new.enumerate().for_each(|(place, (id, key))| waiting.entry(key).or_default().push_back((place, id)));
    let (mut pairs, mut gone) = (HashMap::new(), Vec::new());
    for (id, key) in old {
        match waiting.get_mut(&key).and_then(|same| same.pop_front()) {
            Some((_, successor)) => drop(pairs.insert(id, successor)),
            None => gone.push(id),
        }
    }
    let mut added: Vec<_> = waiting.into_values().flatten().collect();
    if added.len() == gone.len() {
        added.sort_by_key(|(place, _)| *place);
        pairs.extend(gone.into_iter().zip(added.into_iter().map(|(_, id)| id)));
    }
    pairs
}

/// Repeats the user's edits in a scene that was read again. Where a file has changed the same value, the file wins.
pub(super) struct Carry<'a> {
    pub saved: &'a Scene,
    pub old: &'a Loaded,
    pub new: &'a mut Loaded,
    pub changed_files: &'a BTreeSet<PathBuf>,
}

/// Takes the edited value, unless the file has changed it too.
fn keep<T: PartialEq + Clone>(saved: &T, edited: &T, new: &mut T) {
    if new == saved {
        new.clone_from(edited);
    }
}

/// A value without its scene's handle, and the file that the handle stands for.
fn portable<'a>(value: Option<&Value>, owner: &'a Loaded) -> (Option<Value>, Option<&'a Path>) {
    let Some(&Value::Texture(value)) = value else { return (value.cloned(), None) };
    let file = value.texture.and_then(|id| owner.texture_sources.get(&id)).map(PathBuf::as_path);
    (Some(Value::Texture(TextureValue { texture: None, ..value })), file)
}

pub(super) fn texture_of(value: Option<&Value>) -> Option<TextureId> {
    if let Some(Value::Texture(value)) = value { value.texture } else { None }
}

impl Carry<'_> {
    pub fn all(&mut self, edits: &Edits, successors: &Successors) {
        for edit in &edits.materials {
            successors.materials.get(&edit.id).map(|&id| self.material(edit, id));
        }
        for edit in &edits.objects {
            successors.objects.get(&edit.id).map(|&id| self.object(edit, id));
        }
        for old in &edits.lights {
            successors.lights.get(old).map(|&new| self.light(*old, new));
        }
    }

    fn material(&mut self, edit: &MaterialEdit, id: MaterialId) -> crate::Result<()> {
        let (saved, edited) = (self.saved.materials.get(edit.id)?, self.old.scene.materials.get(edit.id)?);
        let mut new = self.new.scene.materials.get(id)?.clone();
        for keyword in &edit.keywords {
            match edited.keywords.contains(keyword) {
                true => new.keywords.insert(keyword.clone()),
                false => new.keywords.remove(keyword),
            };
        }
        keep(&saved.queue, &edited.queue, &mut new.queue);
        for name in &edit.properties {
            self.value(name, &saved.properties, &edited.properties, &mut new.properties, id)?;
            // The keywords of a Toggle follow whichever value won.
            new.properties.get(name).cloned().into_iter().for_each(|value| new.set(name, value));
        }
        self.new.scene.materials.get_mut(id).map(|slot| *slot = new)
    }

    fn object(&mut self, edit: &ObjectEdit, id: ObjectId) -> crate::Result<()> {
        let (saved, edited) = (&self.saved.objects, &self.old.scene.objects);
        let (was, now, new) =
            (saved.transform(edit.id)?, edited.transform(edit.id)?, self.new.scene.objects.transform_mut(id)?);
        keep(&was.position, &now.position, &mut new.position);
        keep(&was.rotation, &now.rotation, &mut new.rotation);
        keep(&was.scale, &now.scale, &mut new.scale);
        let mut new = self.new.scene.objects.get(id)?.clone();
        keep(&saved.get(edit.id)?.visible, &edited.get(edit.id)?.visible, &mut new.visible);
        let [was, now] = [self.saved, &self.old.scene].map(|scene| own_properties(scene, edit.id));
        if let Some(&material) = new.materials.first() {
            for name in &edit.properties {
                self.value(name, was, now, new.properties.get_or_insert_default(), material)?;
            }
        }
        self.new.scene.objects.get_mut(id).map(|slot| *slot = new)
    }

    fn light(&mut self, old: LightId, id: LightId) -> crate::Result<()> {
        let (was, now, new) =
            (self.saved.lights.get(old)?, self.old.scene.lights.get(old)?, self.new.scene.lights.get_mut(id)?);
        keep(&was.kind, &now.kind, &mut new.kind);
        keep(&was.position, &now.position, &mut new.position);
        keep(&was.rotation, &now.rotation, &mut new.rotation);
        keep(&was.color, &now.color, &mut new.color);
        keep(&was.intensity, &now.intensity, &mut new.intensity);
        keep(&was.range, &now.range, &mut new.range);
        keep(&was.spot_angle, &now.spot_angle, &mut new.spot_angle);
        keep(&was.shadows, &now.shadows, &mut new.shadows);
        Ok(())
    }

    fn value(
        &mut self,
        name: &str,
        saved: &Properties,
        edited: &Properties,
        new: &mut Properties,
        material: MaterialId,
    ) -> crate::Result<()> {
        if portable(saved.get(name), self.old) != portable(new.get(name), self.new) {
            return Ok(());
        }
        let Some(mut value) = edited.get(name).cloned() else {
            new.remove(name);
            return Ok(());
        };
        if let Value::Texture(TextureValue { texture: slot @ Some(_), .. }) = &mut value {
            *slot = match *slot {
                Some(id) if *slot != texture_of(saved.get(name)) => Some(self.picked_texture(id, name, material)?),
                _ => texture_of(new.get(name)),
            };
        }
        new.insert(name.into(), value);
        Ok(())
    }

    /// Brings along a texture that no file of the scene names.
    fn picked_texture(&mut self, old: TextureId, name: &str, material: MaterialId) -> crate::Result<TextureId> {
        let (mut texture, file) = (self.old.scene.textures.get(old)?.clone(), self.old.texture_sources.get(&old));
        let scene = &mut self.new.scene;
        let declared = scene.materials.get(material)?.shader.as_ref().and_then(|shader| shader.property(name));
        let changed = file.filter(|file| self.changed_files.contains(&real(file)));
        match changed.map(|file| import::load_texture(file, declared, scene.settings.color_space)) {
            Some(Ok(mut fresh)) => {
                fresh.sampler = texture.sampler;
                texture = fresh;
            }
            Some(Err(fault)) => self.new.diagnostics.push(fault),
            None => {}
        }
        let id = scene.textures.add(texture);
        self.new.texture_sources.extend(file.map(|file| (id, file.clone())));
        Ok(id)
    }
}
