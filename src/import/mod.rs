//! Files to scenes: scene TOML, Unity's own files, shaders, models and images.
//!
//! [`load`] reads what it can and reports the rest, so one missing texture costs a warning and not the picture.

mod bytes;
mod importer;
mod model;
mod overrides;
mod preview;
mod scene_file;
#[cfg(any(feature = "cli", feature = "viewer"))]
mod showcase;
mod texture;
mod unity;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{UVec2, uvec2};
pub(crate) use importer::Library;
#[cfg(any(feature = "cli", feature = "viewer"))]
pub(crate) use showcase::Showcase;
#[cfg(feature = "viewer")]
pub(crate) use {importer::load_texture, unity::builtin_shader_id};
#[cfg(feature = "cli")]
pub(crate) use {scene_file::looks_like_scene, texture::read_image, unity::is_ignored};

use crate::{
    Diagnostic, files,
    math::ColorSpace,
    scene::{MaterialId, Scene},
    shader::Shader,
};

/// The largest model, image or Unity file, in bytes. It also bounds what one texture or model may expand to.
pub const MAX_ASSET_BYTES: u64 = 1 << 30;

/// What to change about the inputs. Each field is the command-line flag of the same name.
#[derive(Clone, Debug)]
pub struct LoadOptions {
    /// The picture's size, over the scene's own.
    pub size: Option<UVec2>,
    /// The picture's size where nothing else gives one.
    pub default_size: UVec2,
    /// The primitive or model file that shaders and materials are shown on.
    pub mesh: Option<String>,
    /// Seconds.
    pub time: Option<f32>,
    /// Property names, each with a value as `--set` takes it.
    pub set: Vec<(String, String)>,
    /// Enabled everywhere.
    pub keywords: Vec<String>,
    /// Shaders or materials to run over the picture, in order.
    pub effects: Vec<PathBuf>,
    /// The name of the camera to see a Unity scene from.
    pub camera: Option<String>,
    /// Searched for includes. Files may also reach into them.
    pub include_dirs: Vec<PathBuf>,
    /// Over the scene's or the project's.
    pub color_space: Option<ColorSpace>,
    /// Samples a pixel, over the scene's or the project's.
    pub msaa: Option<u32>,
    /// Draws in half-precision floats, whatever the scene says.
    pub hdr: bool,
    /// Leaves the background clear, whatever the scene says.
    pub transparent_background: bool,
    /// Finds the shaders that scenes may name beside Unity's built-in ones.
    pub stock_shader: fn(&str) -> Option<Arc<Shader>>,
    /// The names that `stock_shader` knows, for suggestions.
    pub stock_names: &'static [&'static str],
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            size: None,
            default_size: uvec2(1280, 720),
            mesh: None,
            time: None,
            set: Vec::new(),
            keywords: Vec::new(),
            effects: Vec::new(),
            camera: None,
            include_dirs: Vec::new(),
            color_space: None,
            msaa: None,
            hdr: false,
            transparent_background: false,
            stock_shader: |_| None,
            stock_names: &[],
        }
    }
}

/// A scene, and what was learnt while loading it.
#[derive(Debug)]
pub struct Loaded {
    /// All that could be read. A material whose shader could not be is magenta.
    pub scene: Scene,
    /// The size to draw it at.
    pub size: UVec2,
    /// False if an input itself could not be read, so that a picture would mislead.
    pub is_drawable: bool,
    /// Errors and warnings, each once.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that the scene depends on, to watch for changes.
    pub files_read: Vec<PathBuf>,
    /// Where materials were defined. Built-in ones and a model's own have no entry.
    pub material_sources: HashMap<MaterialId, MaterialSource>,
    /// The image that each texture was decoded from, for those that came from one file.
    pub texture_sources: HashMap<crate::scene::TextureId, PathBuf>,
    /// Where objects were placed. Those of a Unity file, and the parts of a model, have no entry.
    pub object_sources: HashMap<crate::scene::ObjectId, ObjectSource>,
    /// Whether an input placed the camera. If none did, it frames everything.
    pub has_viewpoint: bool,
}

/// Where an object was placed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ObjectSource {
    /// It shows this input, which is not a scene.
    Input(PathBuf),
    /// An `[[object]]` table.
    Toml {
        /// The scene file.
        file: PathBuf,
        /// Which of its `[[object]]` tables, counted from 0.
        index: usize,
    },
}

/// Where a material was defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MaterialSource {
    /// A `.shader`, with its default values.
    Shader(PathBuf),
    /// A `.mat`, or the Unity file that embeds the material.
    Unity(PathBuf),
    /// A `[material.NAME]` table.
    Toml {
        /// The scene file.
        file: PathBuf,
        /// The table's name.
        name: String,
    },
}

/// What a file is, going by the ending of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// `.shader`.
    Shader,
    /// `.mat`.
    Material,
    /// `.toml`.
    SceneFile,
    /// `.unity`.
    UnityScene,
    /// `.prefab`.
    Prefab,
    /// FBX, OBJ or glTF.
    Model,
    /// An image.
    Picture,
    /// `.asset`, `.mesh`, `.cubemap` or `.renderTexture`: a mesh or texture in Unity's own form.
    Asset,
}

impl InputKind {
    /// `None` for a file that is none of these.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "shader" => Self::Shader,
            "mat" => Self::Material,
            "toml" => Self::SceneFile,
            "unity" => Self::UnityScene,
            "prefab" => Self::Prefab,
            "asset" | "mesh" | "cubemap" | "rendertexture" => Self::Asset,
            other if model::EXTENSIONS.contains(&other) => Self::Model,
            other if texture::EXTENSIONS.contains(&other) => Self::Picture,
            _ => return None,
        })
    }
}

/// Loads shaders, materials, scenes, prefabs, models or a picture as one scene.
///
/// Those that are not scenes stand side by side. With no scene among them they get Unity's default light and sky, and
/// a camera that frames them.
pub fn load(inputs: &[PathBuf], options: &LoadOptions) -> Loaded {
    Library::new(&options.include_dirs).load(inputs, options)
}

/// In lower case.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn read_asset(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let bytes = files::read(path, MAX_ASSET_BYTES)?;
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Diagnostic::error("this is a Git LFS pointer").in_file(path).with_help("run `git lfs pull`"));
    }
    if bytes.is_empty() { Err(Diagnostic::error("the file is empty").in_file(path)) } else { Ok(bytes) }
}
