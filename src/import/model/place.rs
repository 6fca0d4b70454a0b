//! Putting a model's meshes, materials and nodes into the scene.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    rc::Rc,
};

use glam::Affine3A;

use super::{Map, Model, Opacity, Skin, Surface};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    files,
    import::{
        folder,
        importer::{Importer, Result},
        texture::TextureRequest,
        unity::ModelMeta,
    },
    math::Transform,
    scene::{MaterialId, MeshId, Object, ObjectId, TextureId, Value},
    shader::queue,
};

/// A model, and those of its parts that something has asked for.
pub(in crate::import) struct ImportedModel {
    pub path: PathBuf,
    pub model: Model,
    pub meta: ModelMeta,
    meshes: Vec<OnceCell<MeshId>>,
    materials: Vec<OnceCell<MaterialId>>,
}

impl Importer<'_> {
    pub fn model(&mut self, path: &Path) -> Result<Rc<ImportedModel>> {
        if let Some(known) = self.made.models.get(path) {
            return known.clone();
        }
        self.files_read.insert(path.into());
        let meta = ModelMeta::new(self.read_meta(path));
        let sandbox = files::Sandbox::around(path, &self.options.include_dirs);
        let imported = Model::read(path, &meta.settings(), &sandbox).map(|model| {
            self.files_read.extend(model.files_read.iter().cloned());
            let meshes = vec![OnceCell::new(); model.meshes.len()];
            let materials = vec![OnceCell::new(); model.surfaces.len()];
            Rc::new(ImportedModel { path: path.into(), model, meta, meshes, materials })
        });
        self.made.models.entry(path.into()).or_insert(imported).clone()
    }

    pub fn model_mesh(&mut self, imported: &ImportedModel, mesh: usize) -> MeshId {
        *imported.meshes[mesh].get_or_init(|| self.scene.meshes.add(imported.model.meshes[mesh].clone()))
    }

    pub fn model_material(&mut self, imported: &ImportedModel, surface: Option<usize>) -> MaterialId {
        let Some(index) = surface.filter(|_| imported.meta.imports_materials()) else { return self.default_material() };
        let surface = &imported.model.surfaces[index];
        if let Some(&id) = imported.materials[index].get() {
            return id;
        }
        let id = self.in_project_of(&imported.path, |this| {
            this.remapped_material(imported, surface).unwrap_or_else(|| this.standard(&imported.path, surface))
        });
        *imported.materials[index].get_or_init(|| id)
    }

    /// Adds a copy of `like` that shows the model, with the model's own materials if `like` has none.
    pub fn place_model(&mut self, imported: &ImportedModel, like: &Object, transform: Transform) -> Result<ObjectId> {
        let nodes = &imported.model.nodes;
        let holder = (nodes[0].transform != Transform::default())
            .then(|| self.scene.objects.add(Object { materials: Default::default(), ..like.clone() }, transform));
        let mut ids: Vec<ObjectId> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let mut object = Object { mesh: node.mesh.map(|mesh| self.model_mesh(imported, mesh)), ..like.clone() };
            object.visible &= !node.is_hidden;
            match like.materials.last() {
                _ if node.mesh.is_none() => object.materials.clear(),
                Some(&last) => object.materials.resize(node.surfaces.len().max(like.materials.len()), last),
                None => object.materials.extend(node.surfaces.iter().map(|&own| self.model_material(imported, own))),
            }
            let parent = node.parent.map(|parent| ids[parent]).or(holder);
            if parent.is_some() || like.name.is_empty() {
                object.name = node.name.as_str().into();
            }
            let id = self.scene.objects.add(object, if parent.is_some() { node.transform } else { transform });
            self.set_parent(id, parent)?;
            ids.push(id);
        }
        for (node, &id) in nodes.iter().zip(&ids) {
            if let Some((skin, bones)) = &node.skin {
                self.pose(id, skin, bones.iter().map(|&bone| Some(ids[bone])))?;
            }
        }
        Ok(holder.unwrap_or(ids[0]))
    }

    pub fn set_parent(&mut self, child: ObjectId, parent: Option<ObjectId>) -> Result<()> {
        self.scene.objects.set_parent(child, parent).map_err(|error| match error {
            crate::Error::Input(cycle) => cycle,
            other => Diagnostic::error(other.to_string()),
        })
    }

    /// Replaces an object's mesh with one that its bones have bent.
    pub fn pose(&mut self, id: ObjectId, skin: &Skin, bones: impl Iterator<Item = Option<ObjectId>>) -> Result<()> {
        let objects = &mut self.scene.objects;
        let from_world = objects.world_matrix(id).map(|world| world.inverse()).ok().filter(Affine3A::is_finite);
        let bones: Vec<_> = bones.map(|bone| Some(from_world? * objects.world_matrix(bone?).ok()?)).collect();
        if let Ok(Object { mesh: Some(mesh), .. }) = objects.get_mut(id)
            && let Ok(unbent) = self.scene.meshes.get(*mesh)
        {
            *mesh = self.scene.meshes.add(skin.pose(unbent, &bones)?);
        }
        Ok(())
    }

    /// Sets the material up as Standard's inspector would.
    fn standard(&mut self, model: &Path, surface: &Surface) -> MaterialId {
        let mut material = self.new_builtin_material(&surface.name, "Standard");
        material.set("_Color", Value::Color(surface.color));
        material.set("_EmissionColor", Value::Color(surface.emission.extend(1.0)));
        material.set("_Metallic", surface.metallic);
        material.set("_Glossiness", surface.smoothness);
        let mut keywords = Vec::from_iter((surface.emission.max_element() > 0.0).then_some("_EMISSION"));
        for map in &surface.maps {
            let texture = self.model_texture(model, map);
            if let Some(texture) = self.attempt(texture.map_err(|fault| fault.in_file(model))) {
                material.set(map.property, texture);
                keywords.extend(match map.property {
                    "_BumpMap" => Some("_NORMALMAP"),
                    "_MetallicGlossMap" => Some("_METALLICGLOSSMAP"),
                    _ => None,
                });
            }
        }
        let (mode, values) = match surface.opacity {
            Opacity::Opaque => (None, vec![]),
            Opacity::Cutout(cutoff) => {
                (Some(("_ALPHATEST_ON", queue::ALPHA_TEST)), vec![("_Mode", 1.0), ("_Cutoff", cutoff)])
            }
            Opacity::Blended => (
                Some(("_ALPHABLEND_ON", queue::TRANSPARENT)),
                // SrcAlpha and OneMinusSrcAlpha.
                vec![("_Mode", 2.0), ("_SrcBlend", 5.0), ("_DstBlend", 10.0), ("_ZWrite", 0.0)],
            ),
        };
        values.into_iter().for_each(|(name, value)| material.set(name, value));
        material.queue = mode.map(|(_, queue)| queue);
        material.keywords.extend(keywords.into_iter().chain(mode.map(|(keyword, _)| keyword)).map(String::from));
        self.scene.materials.add(material)
    }

    /// Models name their textures by paths on the artist's machine, so Unity also looks for the bare name.
    fn model_texture(&mut self, model: &Path, map: &Map) -> Result<TextureId> {
        let request = if map.embedded.is_some() {
            let name = format!("{}#{}", model.display(), map.name);
            TextureRequest { files: vec![name.into()], embedded: map.embedded.clone(), settings: map.settings.clone() }
        } else {
            let bare = map.name.rsplit(['/', '\\']).next().unwrap_or_default();
            let beside = [&map.name, bare, &format!("Textures/{bare}"), &format!("../Textures/{bare}")]
                .into_iter()
                .find_map(|name| files::find(folder(model), name).filter(|path| path.is_file()));
            let path = beside
                .or_else(|| files::project_root(model).and_then(|_| self.project().find_named(bare, model)))
                .ok_or_else(|| {
                    Diagnostic::warning(format!("cannot find the texture `{}` that the model names", map.name))
                })?;
            self.sandbox.admit(&path)?;
            let mut settings = self.texture_settings(&path, map.settings.clone());
            settings.content = map.settings.content;
            TextureRequest::file(path, settings)
        };
        Ok(self.request_texture(request, Severity::Warning))
    }
}
