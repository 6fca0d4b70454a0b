//! Unity's own files: materials, scenes, prefabs, meshes, textures and settings, as text or binary.

mod binary;
mod builtin;
mod camera;
mod class;
mod file;
mod graph;
mod lighting;
mod material;
mod mesh;
mod model;
mod project;
mod scene;
mod settings;
mod sprite;
mod texture;
mod value;
mod yaml;

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

#[cfg(feature = "viewer")]
pub(crate) use builtin::builtin_shader_id;
use file::UnityFile;
use foldhash::HashMap;
pub(super) use model::ModelMeta;
pub(super) use project::Projects;
#[cfg(feature = "cli")]
pub(crate) use project::is_ignored;
pub(super) use texture::texture_settings;
use value::{Guid, Reference, Value};

use super::importer::{Importer, Result};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    files::{self, Sandbox},
    scene::{MaterialId, TextureId},
};

/// What one load has read of Unity's files.
#[derive(Default)]
pub(super) struct State {
    files: HashMap<PathBuf, Result<Rc<UnityFile>>>,
    /// GUIDs that we give to files, which may have none, so that references can name what they embed.
    own_guids: HashMap<Guid, PathBuf>,
    prefabs: graph::Prefabs,
    materials: HashMap<Reference, MaterialId>,
    textures: HashMap<Reference, Option<TextureId>>,
    meshes: HashMap<Reference, Option<mesh::MeshAsset>>,
    sprites: HashMap<Reference, Option<sprite::Sprite>>,
    /// The anisotropy that the quality level allows textures that use any.
    anisotropy: Option<std::ops::RangeInclusive<u8>>,
}

/// Who refers to an asset, for messages.
#[derive(Clone, Copy)]
struct Referrer<'a> {
    file: &'a Path,
    /// An object's or a property's name.
    name: &'a str,
}

impl Referrer<'_> {
    /// Puts a failure to load the `noun` in the referrer's terms.
    fn blame(self, noun: &str, severity: Severity, fault: Diagnostic) -> Diagnostic {
        let Self { file, name } = self;
        match &fault.file {
            Some(_) => {
                let help =
                    fault.help.clone().unwrap_or_else(|| format!("it is the {noun} of `{name}` in {}", file.display()));
                Diagnostic { severity: severity.min(fault.severity), ..fault }.with_help(help)
            }
            None => Diagnostic {
                severity: severity.min(fault.severity),
                message: format!("the {noun} of `{name}`: {}", fault.message),
                ..fault.in_file(file)
            },
        }
    }
}

impl Importer<'_> {
    pub fn project(&self) -> Arc<project::Project> {
        self.library.projects.get(self.sandbox.home().unwrap_or(Path::new(".")), &self.options.include_dirs)
    }

    /// Runs `action` with references followed in the project that holds `path`.
    pub fn in_project_of<T>(&mut self, path: &Path, action: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.sandbox, Sandbox::around(path, &self.options.include_dirs));
        let result = action(self);
        self.sandbox = outer;
        result
    }

    /// The importer's settings from the asset's `.meta` file, if it has a sound one.
    pub fn read_meta(&mut self, asset: &Path) -> Option<Value> {
        let path = asset.with_added_extension("meta");
        path.symlink_metadata().ok().filter(std::fs::Metadata::is_file)?;
        let meta = files::read_text(&path).and_then(|text| yaml::meta(&path, &text));
        self.files_read.insert(path);
        let Value::Map(entries) =
            self.attempt(meta.map_err(|fault| Diagnostic { severity: Severity::Warning, ..fault }))?
        else {
            return None;
        };
        entries.into_iter().find(|(key, _)| key.ends_with("Importer")).map(|(_, settings)| settings)
    }

    fn own_guid(&mut self, path: &Path) -> Guid {
        let guid = Guid(xxhash_rust::xxh3::xxh3_128(path.as_os_str().as_encoded_bytes()));
        self.unity.own_guids.insert(guid, path.into());
        guid
    }

    fn unity_file(&mut self, path: &Path) -> Result<Rc<UnityFile>> {
        let guid = self.own_guid(path);
        self.files_read.insert(path.into());
        self.unity.files.entry(path.into()).or_insert_with(|| UnityFile::read(path, guid).map(Rc::new)).clone()
    }

    /// The file that a reference points into.
    fn asset_path(&mut self, reference: Reference) -> Result<PathBuf> {
        let guid = reference.file.ok_or_else(|| Diagnostic::error("it is no longer in this file"))?;
        if let Some(path) = self.unity.own_guids.get(&guid) {
            return Ok(path.clone());
        }
        let project = self.project();
        let path = project.find(guid).ok_or_else(|| Diagnostic::error(format!("no asset has the GUID {guid}")))?;
        let path = files::shortened(path);
        self.files_read.insert(path.clone());
        if !path.exists() {
            return Err(Diagnostic::error(format!("{} is missing", path.display())));
        }
        self.sandbox.admit(&path).map(|_| path)
    }
}
