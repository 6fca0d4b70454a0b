//! `[[object]]` tables.

use foldhash::HashMap;
use toml::Spanned;

use super::{Reader, schema::ObjectTable, set};
use crate::{
    Diagnostic,
    import::{ObjectSource, importer::Result, preview::Shape},
    math::{Transform, euler},
    scene::{Object, ObjectId},
};

/// Objects by name.
#[derive(Default)]
struct Names(HashMap<String, Vec<ObjectId>>);

impl Names {
    fn all(&self, name: &str) -> Result<&[ObjectId]> {
        self.0.get(name).map(Vec::as_slice).ok_or_else(|| {
            Diagnostic::error(format!("no object is named `{name}`"))
                .suggesting(name, self.0.keys().map(String::as_str))
        })
    }

    fn only(&self, name: &str) -> Result<ObjectId> {
        match self.all(name)? {
            &[id] => Ok(id),
            several => Err(Diagnostic::error(format!("{} objects are named `{name}`", several.len()))),
        }
    }
}

impl Reader<'_, '_> {
    pub fn add_objects(&mut self, tables: &[Spanned<ObjectTable>]) {
        let mut shapes = HashMap::default();
        let (edits, additions): (Vec<_>, Vec<_>) =
            tables.iter().enumerate().partition(|(_, table)| table.get_ref().edit.is_some());
        let mut placed = Vec::new();
        let mut own_names = Names::default();
        for (index, table) in additions {
            if let Some(id) = self.at(table, |reader, table| reader.add_object(table, &mut shapes)) {
                table.get_ref().name.iter().for_each(|name| own_names.0.entry(name.clone()).or_default().push(id));
                self.importer.object_sources.insert(id, ObjectSource::Toml { file: self.path.into(), index });
                placed.push((id, table.get_ref()));
            }
        }
        let mut names = Names::default();
        for (id, object) in self.importer.scene.objects.iter().filter(|(_, object)| !object.name.is_empty()) {
            names.0.entry(object.name.to_string()).or_default().push(id);
        }
        // The file's own names win over those of a model's nodes.
        names.0.extend(own_names.0);
        for (_, table) in edits {
            let ids = self.at(table, |reader, table| reader.edit_objects(table, &names));
            placed.extend(ids.into_iter().flatten().map(|id| (id, table.get_ref())));
        }
        for (id, table) in placed {
            if let Some(parent) = &table.parent {
                self.at(parent, |reader, parent| reader.importer.set_parent(id, Some(names.only(parent)?)));
            }
        }
    }

    fn add_object(&mut self, table: &ObjectTable, shapes: &mut HashMap<String, Option<Shape>>) -> Result<ObjectId> {
        let (mut object, mut transform) = (Object::default(), Transform::default());
        self.apply_object(table, &mut object, &mut transform);
        match (&table.mesh, &table.prefab) {
            (Some(_), Some(_)) => Err(Diagnostic::error("an object has a `mesh` or a `prefab`, not both")),
            (None, Some(prefab)) => {
                let path = self.importer.typed_path(self.base(), prefab.get_ref());
                self.importer.place_prefab(&path.map_err(|fault| self.locate(fault, prefab.span()))?, object, transform)
            }
            (None, None) if !object.materials.is_empty() => {
                Err(Diagnostic::error("an object with a material needs a `mesh`"))
            }
            (mesh, None) => {
                let shape = mesh.as_ref().and_then(|mesh| {
                    let load = || self.at(mesh, |reader, typed| reader.importer.shape(reader.base(), typed));
                    shapes.entry(mesh.get_ref().clone()).or_insert_with(load).as_ref()
                });
                match shape {
                    Some(shape) => self.importer.place(shape, object, transform),
                    None => Ok(self.importer.scene.objects.add(object, transform)),
                }
            }
        }
    }

    fn edit_objects(&mut self, table: &ObjectTable, names: &Names) -> Result<Vec<ObjectId>> {
        if table.mesh.is_some() || table.prefab.is_some() {
            return Err(Diagnostic::error("`edit` cannot change a mesh: hide the object, and add another"));
        }
        let ids = table.edit.as_ref().and_then(|name| self.at(name, |_, name| names.all(name).map(<[_]>::to_vec)));
        for &id in ids.iter().flatten() {
            let objects = &self.importer.scene.objects;
            if let (Ok(mut object), Ok(&(mut transform))) = (objects.get(id).cloned(), objects.transform(id)) {
                self.apply_object(table, &mut object, &mut transform);
                self.importer.scene.objects.get_mut(id).map(|slot| *slot = object).ok();
                self.importer.scene.objects.transform_mut(id).map(|slot| *slot = transform).ok();
            }
        }
        Ok(ids.unwrap_or_default())
    }

    fn apply_object(&mut self, table: &ObjectTable, object: &mut Object, transform: &mut Transform) {
        set(&mut transform.position, table.position);
        set(&mut transform.rotation, table.rotation.map(|angles| euler(angles.into())));
        set(&mut transform.scale, table.scale.map(|scale| scale.0));
        set(&mut object.name, table.name.as_deref());
        set(&mut object.visible, table.visible);
        set(&mut object.layer, table.layer.map(|layer| layer.0 as u8));
        set(&mut object.sorting_order, table.sorting_order);
        set(&mut object.cast_shadows, table.cast_shadows);
        set(&mut object.receive_shadows, table.receive_shadows);
        let materials: Vec<_> = table.material.iter().chain(&table.materials).map(|name| self.material(name)).collect();
        if let Some(&last) = materials.last() {
            let count = object.materials.len().max(materials.len());
            object.materials = materials.into();
            object.materials.resize(count, last);
        }
        for (name, value) in &table.properties {
            let resolved = self.at(value, |reader, value| {
                let first = object.materials.first().and_then(|&id| reader.importer.scene.materials.get(id).ok());
                let shader = first.and_then(|material| material.shader.clone());
                let current = first.and_then(|material| material.properties.get(name)).cloned();
                let declared = shader.as_ref().and_then(|shader| shader.property(name));
                reader.importer.resolve_value(value, reader.base(), declared, current.as_ref())
            });
            object.properties.get_or_insert_default().extend(resolved.map(|value| (name.clone(), value)));
        }
    }
}
