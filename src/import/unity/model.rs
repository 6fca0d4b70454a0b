//! A model as a Unity project sees it: import settings, the fileIDs of its parts, and the prefab that it makes.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    sync::Arc,
};

use foldhash::HashMap;

use super::{
    Reference, Referrer, Value, class,
    graph::{Entity, Graph},
    mesh::MeshAsset,
};
use crate::{
    Diagnostic,
    import::{
        InputKind,
        importer::{Importer, Result},
        model::{ImportedModel, Model, ModelSettings, Surface},
        stem,
    },
    scene::MaterialId,
};

const ROOT_NAME: &str = "//RootNode";
/// A listed fileID is its class times this, plus twice its place.
const IDS_PER_CLASS: i64 = 100_000;

/// A `ModelImporter`, or nothing for a model with no `.meta` file.
pub(in crate::import) struct ModelMeta {
    importer: Value,
    /// The fileIDs that it lists, by class and name.
    listed: HashMap<(i32, String), Vec<i64>>,
    /// The index of each part by fileID, once one is looked for.
    meshes: OnceCell<HashMap<i64, usize>>,
    materials: OnceCell<HashMap<i64, usize>>,
}

impl ModelMeta {
    pub fn new(importer: Option<Value>) -> Self {
        let importer = importer.unwrap_or_default();
        let old = importer["fileIDToRecycleName"]
            .entries()
            .iter()
            .filter_map(|(id, name)| id.parse::<i64>().ok().map(|id| ((id / IDS_PER_CLASS) as i32, id, name)));
        let new = importer["internalIDToNameTable"].items().iter().filter_map(|entry| {
            let (class, id) = entry["first"].entries().first()?;
            Some((class.parse().ok()?, id.int()?, &entry["second"]))
        });
        let mut listed = HashMap::<_, Vec<_>>::default();
        old.chain(new).for_each(|(class, id, name)| listed.entry((class, name.text().into())).or_default().push(id));
        Self { importer, listed, meshes: OnceCell::new(), materials: OnceCell::new() }
    }

    pub fn settings(&self) -> ModelSettings {
        let (meshes, tangents) = (&self.importer["meshes"], &self.importer["tangentSpace"]);
        let default = ModelSettings::default();
        ModelSettings {
            scale: meshes["globalScale"].float().filter(|&scale| scale != 0.0).unwrap_or(default.scale),
            // Before Unity 5 there was no such setting, and the scale said it all.
            uses_file_scale: meshes["useFileScale"].flag().unwrap_or(!meshes.exists()),
            recalculates_normals: tangents["normalImportMode"].int() == Some(1),
            smoothing_angle: tangents["normalSmoothAngle"].float().unwrap_or(default.smoothing_angle),
            imports_tangents: tangents["tangentImportMode"].int() == Some(0),
            swaps_uvs: meshes["swapUVChannels"].flag() == Some(true),
            preserves_hierarchy: meshes["preserveHierarchy"].flag() == Some(true),
        }
    }

    pub fn imports_materials(&self) -> bool {
        let materials = &self.importer["materials"];
        materials["materialImportMode"].or(&materials["importMaterials"]).flag().unwrap_or(true)
    }

    /// The listed fileID of the part that is the `nth` of its class to have this name.
    fn listed_id(&self, class: i32, name: &str, nth: usize) -> Option<i64> {
        let named = |name: String| self.listed.get(&(class, name));
        let numbered = || named(format!("{name} {nth}"))?.first();
        named(name.into()).and_then(|ids| ids.get(nth)).or_else(numbered).copied()
    }

    /// Which of the meshes or materials with these names has the fileID.
    fn part<'a>(&self, class: i32, names: impl ExactSizeIterator<Item = &'a str>, id: i64) -> Option<usize> {
        let count = names.len();
        let (type_name, parts) =
            if class == class::MESH { ("Mesh", &self.meshes) } else { ("Material", &self.materials) };
        let parts = parts.get_or_init(|| {
            let mut seen = Tally::default();
            let is_listed = self.listed.keys().any(|&(listed, _)| listed == class);
            let ids = names.enumerate().flat_map(|(index, name)| {
                let nth = seen.next(name);
                let by_place = (!is_listed).then_some(i64::from(class) * IDS_PER_CLASS + index as i64 * 2);
                let ids = [self.listed_id(class, name, nth), Some(hashed_id(type_name, name, nth)), by_place];
                ids.into_iter().flatten().map(move |id| (id, index))
            });
            ids.collect()
        });
        parts.get(&id).copied().or((count == 1).then_some(0))
    }
}

/// Counts how often each name has come before.
#[derive(Default)]
struct Tally(HashMap<String, usize>);

impl Tally {
    fn next(&mut self, name: &str) -> usize {
        let count = self.0.entry(name.into()).or_default();
        std::mem::replace(count, *count + 1)
    }
}

/// The fileID that Unity 2019 and later derive for a part that the `.meta` file does not list.
fn hashed_id(type_name: &str, name: &str, nth: usize) -> i64 {
    xxhash_rust::xxh64::xxh64(format!("Type:{type_name}->{name}{nth}").as_bytes(), 0) as i64
}

/// Our own references name a model's parts by index, in a range that Unity's are unlikely to fall in.
const OWN_IDS: std::ops::Range<i64> = -(1 << 32)..-(1 << 31);

fn own_index(id: i64) -> Option<usize> {
    OWN_IDS.contains(&id).then(|| (id - OWN_IDS.start) as usize)
}

impl Importer<'_> {
    pub(super) fn mesh_of_model(&mut self, path: &Path, id: i64) -> Result<MeshAsset> {
        let imported = self.model(path)?;
        let Model { meshes, nodes, .. } = &imported.model;
        let names = meshes.iter().map(|mesh| mesh.data().name.as_str());
        let index =
            own_index(id).filter(|&index| index < meshes.len()).or_else(|| imported.meta.part(class::MESH, names, id));
        let index = index.ok_or_else(|| Diagnostic::error(format!("{} has no mesh {id}", path.display())))?;
        let skin = nodes.iter().filter(|node| node.mesh == Some(index)).find_map(|node| node.skin.as_ref());
        let skin =
            skin.map(|(skin, bones)| (skin.clone(), bones.iter().map(|&bone| nodes[bone].name.clone()).collect()));
        Ok(MeshAsset { id: self.model_mesh(&imported, index), skin })
    }

    pub(super) fn material_of_model(&mut self, path: &Path, id: i64) -> Result<MaterialId> {
        let imported = self.model(path)?;
        let surfaces = &imported.model.surfaces;
        let names = surfaces.iter().map(|surface| surface.name.as_str());
        let index = own_index(id).or_else(|| imported.meta.part(class::MATERIAL, names, id));
        Ok(self.model_material(&imported, index.filter(|&index| index < surfaces.len())))
    }

    /// The project's material that stands in for one of a model's own.
    pub fn remapped_material(&mut self, imported: &ImportedModel, surface: &Surface) -> Option<MaterialId> {
        let (importer, by) = (&imported.meta.importer, Referrer { file: &imported.path, name: &surface.name });
        let remap = importer["externalObjects"].items().iter().find(|entry| {
            entry["first"]["type"].text().ends_with(":Material") && entry["first"]["name"].text() == surface.name
        });
        let remap = remap.and_then(|entry| entry["second"].reference());
        // A model's material could be remapped in turn, without end.
        let is_material_file = |path: PathBuf| InputKind::of(&path) != Some(InputKind::Model);
        if let Some(to) = remap.filter(|&to| to.is_builtin() || self.asset_path(to).is_ok_and(is_material_file)) {
            return Some(self.referred_material(Some(to), by));
        }
        // Older projects keep a `.mat` for each, which is found by its name.
        let materials = &importer["materials"];
        if !materials.exists() || materials["materialLocation"].int() == Some(1) {
            return None;
        }
        let texture = surface.maps.iter().find(|map| map.property == "_MainTex");
        let texture = texture.map(|map| stem(Path::new(&map.name.replace('\\', "/"))));
        let qualified = format!("{}-{}", stem(&imported.path), surface.name);
        let names = match materials["materialName"].int() {
            Some(1) => vec![surface.name.clone()],
            Some(2) => vec![qualified],
            _ => texture.into_iter().chain([surface.name.clone(), qualified]).collect(),
        };
        let project = self.project();
        let paths = names.iter().map(|name| format!("{}.mat", name.replace([':', '/', '\\'], "_")));
        let path = paths
            .filter_map(|name| project.find_named(&name, &imported.path))
            .find(|path| self.sandbox.admit(path).is_ok())?;
        let file = Some(self.own_guid(&crate::files::shortened(&path)));
        Some(self.referred_material(Some(Reference { id: i64::from(class::MATERIAL) * IDS_PER_CLASS, file }), by))
    }

    /// The game objects and components that Unity makes of a model.
    pub(super) fn model_graph(&mut self, path: &Path) -> Result<Graph> {
        let imported = self.model(path)?;
        let file = Some(self.own_guid(path));
        let part = |index: usize| Value::Reference(Reference { id: OWN_IDS.start + index as i64, file });
        let floats = |keys: &[&str], numbers: &[f32]| {
            Value::Map(keys.iter().zip(numbers).map(|(&key, &number)| (key.into(), Value::Float(number))).collect())
        };
        let vector = |numbers: &[f32]| floats(&["x", "y", "z", "w"], numbers);
        let (mut graph, mut paths) = (Graph::default(), Vec::<String>::new());
        let (mut seen_names, mut seen_paths) = (Tally::default(), Tally::default());
        let mut transforms = Vec::new();
        for node in &imported.model.nodes {
            let name = if node.parent.is_some() { &node.name } else { ROOT_NAME };
            let path = node.parent.map_or(String::new(), |parent| format!("{}/{name}", paths[parent]));
            let (nth_name, nth_path) = (seen_names.next(name), seen_paths.next(&path));
            let owner = graph.entities.len();
            let mut add = |classes: &[(i32, &str)], fields: Value| {
                for &(class, type_name) in classes {
                    let suffix = if class == class::GAME_OBJECT { String::new() } else { format!("/{type_name}") };
                    // Unity 2019.3 put `root` into the path, and components' names after it.
                    let keys = [format!("{ROOT_NAME}/root{path}{suffix}"), format!("{ROOT_NAME}{path}")];
                    let ids = keys.map(|key| hashed_id(type_name, &key, nth_path));
                    let ids = ids.into_iter().chain(imported.meta.listed_id(class, name, nth_name));
                    graph.by_id.extend(ids.map(|id| (id, graph.entities.len())));
                }
                graph.entities.push(Entity { owner: Some(owner), ..Entity::new(classes[0].0, Arc::new(fields)) });
            };
            add(&[(class::GAME_OBJECT, "GameObject")], Value::map([("m_Name", Value::Text(node.name.clone()))]));
            let transform = [
                ("m_LocalPosition", vector(node.transform.position.as_ref())),
                ("m_LocalRotation", vector(node.transform.rotation.as_ref())),
                ("m_LocalScale", vector(node.transform.scale.as_ref())),
            ];
            add(&[(class::TRANSFORM, "Transform")], Value::map(transform));
            if let Some(mesh) = node.mesh {
                let materials =
                    node.surfaces.iter().map(|surface| part(surface.unwrap_or(imported.model.surfaces.len())));
                let renderer = [
                    ("m_Materials", Value::List(materials.collect())),
                    ("m_Enabled", Value::Int((!node.is_hidden).into())),
                    ("m_Mesh", part(mesh)),
                ];
                let mut classes =
                    [(class::MESH_RENDERER, "MeshRenderer"), (class::SKINNED_MESH_RENDERER, "SkinnedMeshRenderer")];
                classes.rotate_left(node.skin.is_some().into());
                add(&classes, Value::map(renderer));
                add(&[(class::MESH_FILTER, "MeshFilter")], Value::map([("m_Mesh", part(mesh))]));
            }
            graph.entities[owner + 1].father = node.parent.map(|parent| transforms[parent]);
            transforms.push(owner + 1);
            paths.push(path);
        }
        for (node, &transform) in imported.model.nodes.iter().zip(&transforms) {
            if let Some((_, bones)) = &node.skin {
                graph.entities[transform + 1].members = bones.iter().map(|&bone| Some(transforms[bone])).collect();
            }
        }
        Ok(graph)
    }
}
