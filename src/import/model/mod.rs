//! FBX, OBJ and glTF files as one kind of plain data, in Unity's axes and units.

mod fbx;
mod geometry;
mod gltf;
mod place;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub(super) use geometry::{Influences, Skin};
use glam::{Quat, Vec3, Vec4, vec3};
pub(super) use place::ImportedModel;

use super::{extension, read_asset, texture::TextureSettings};
use crate::{
    Diagnostic,
    files::{self, Sandbox},
    math::Transform,
    scene::Mesh,
};

/// The file name endings of the formats that are read.
pub(super) const EXTENSIONS: &[&str] = &["fbx", "obj", "gltf", "glb"];

const MAX_NODE_DEPTH: u32 = 1024;

/// Import settings. The default is for a model with no `.meta` file.
#[derive(Clone, Debug)]
pub(super) struct ModelSettings {
    pub scale: f32,
    pub uses_file_scale: bool,
    pub recalculates_normals: bool,
    /// Calculated normals split at edges sharper than this, in degrees.
    pub smoothing_angle: f32,
    pub imports_tangents: bool,
    pub swaps_uvs: bool,
    /// Keeps an empty root above a file's only top-level node.
    pub preserves_hierarchy: bool,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            scale: 1.0,
            uses_file_scale: true,
            recalculates_normals: false,
            smoothing_angle: 60.0,
            imports_tangents: false,
            swaps_uvs: false,
            preserves_hierarchy: false,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Model {
    /// The root first, and every parent before its children.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub surfaces: Vec<Surface>,
    /// Buffers and material libraries beside the file.
    pub files_read: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub(super) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    pub mesh: Option<usize>,
    /// One for each submesh.
    pub surfaces: Vec<Option<usize>>,
    pub is_hidden: bool,
    /// The mesh's skin, and the node of each of its bones.
    pub skin: Option<(Arc<Skin>, Vec<usize>)>,
}

/// A model's own material, in the terms of the Standard shader. Colours are in sRGB.
#[derive(Debug)]
pub(super) struct Surface {
    pub name: String,
    pub color: Vec4,
    pub metallic: f32,
    pub smoothness: f32,
    pub emission: Vec3,
    pub opacity: Opacity,
    pub maps: Vec<Map>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Opacity {
    Opaque,
    Cutout(f32),
    Blended,
}

/// A texture of a [`Surface`].
#[derive(Debug)]
pub(super) struct Map {
    pub property: &'static str,
    /// A path from the model's folder, or the name of an embedded image.
    pub name: String,
    pub embedded: Option<Arc<[u8]>>,
    pub settings: TextureSettings,
}

impl Model {
    pub fn read(path: &Path, settings: &ModelSettings, sandbox: &Sandbox) -> Result<Self, Diagnostic> {
        let bytes = read_asset(path)?;
        let mut files_read = Vec::new();
        let mut read_beside = |name: &str| {
            let found = files::find(super::folder(path), name);
            let found = found.ok_or_else(|| Diagnostic::error(format!("cannot find `{name}` beside the model")))?;
            files_read.push(sandbox.admit(&found)?);
            read_asset(&found)
        };
        let model = match extension(path).as_str() {
            "fbx" => fbx::read_fbx(&bytes, settings),
            "obj" => fbx::read_obj(&bytes, settings, &mut read_beside),
            "gltf" | "glb" => gltf::read(&bytes, &mut read_beside),
            other => Err(Diagnostic::unsupported(format!("`.{other}` models are not read"))
                .with_help("export it as FBX, OBJ or glTF")),
        };
        let mut model = model.map_err(|fault| fault.in_file(path))?;
        for node in &mut model.nodes {
            // Unity groups nodes with these endings as levels of detail, of which we draw the finest.
            let level = node.name.rsplit_once("_LOD").and_then(|(_, level)| level.parse::<u8>().ok());
            node.is_hidden |= level > Some(0) && node.parent.is_some();
        }
        model.nodes[0].name = super::stem(path);
        Ok(Self { files_read, ..model })
    }

    /// Makes the root's only child the root, as Unity does.
    fn collapse_root(&mut self) {
        if self.nodes.iter().filter(|node| node.parent == Some(0)).count() == 1 {
            self.nodes.remove(0);
            for node in &mut self.nodes {
                node.parent = node.parent.and_then(|parent| parent.checked_sub(1));
                node.skin.iter_mut().flat_map(|(_, bones)| bones).for_each(|bone| *bone = bone.saturating_sub(1));
            }
        }
    }
}

/// Reads a file that a model names.
type ReadBeside<'a> = dyn FnMut(&str) -> Result<Vec<u8>, Diagnostic> + 'a;

/// From the right-handed axes of model files to Unity's.
const MIRROR: Vec3 = vec3(-1.0, 1.0, 1.0);

fn mirrored(position: Vec3, rotation: Quat, scale: Vec3) -> Transform {
    let rotation = Vec4::from(rotation) * Vec4::new(1.0, -1.0, -1.0, 1.0);
    Transform { position: position * MIRROR, rotation: Quat::from_vec4(rotation.normalize_or(Vec4::W)), scale }
}

fn unreadable(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read the model: {cause}"))
}
