//! The state of one load, and the things that every kind of input asks for: shaders, meshes and textures.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use foldhash::{HashMap, HashSet};
use glam::UVec2;
use rayon::prelude::*;

use super::{
    InputKind, LoadOptions, Loaded, MaterialSource, ObjectSource,
    model::ImportedModel,
    stem,
    texture::{TextureRequest, TextureSettings},
    unity,
};
use crate::{
    Diagnostic,
    compile::ShaderLoader,
    diagnostic::Severity,
    files::{self, Sandbox},
    scene::{Material, MaterialId, MeshId, Primitive, Scene, Texture, TextureId},
    shader::Shader,
};

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

/// What loads can share while no file changes: parsed shaders, and the index of each project.
pub(crate) struct Library {
    pub(super) shaders: ShaderLoader,
    pub(super) projects: unity::Projects,
}

impl Library {
    pub fn new(include_dirs: &[PathBuf]) -> Self {
        Self { shaders: ShaderLoader::new(include_dirs.to_vec()), projects: unity::Projects::default() }
    }

    /// See [`super::load`].
    pub fn load(&self, inputs: &[PathBuf], options: &LoadOptions) -> Loaded {
        let mut importer = self.importer(inputs, options);
        let is_drawable = importer.load_inputs(inputs);
        importer.finish(is_drawable)
    }

    fn importer<'a>(&'a self, inputs: &[PathBuf], options: &'a LoadOptions) -> Importer<'a> {
        Importer {
            options,
            library: self,
            sandbox: Sandbox::around(inputs.first().map_or(Path::new("."), PathBuf::as_path), &options.include_dirs),
            scene: Scene::new(),
            size: None,
            has_viewpoint: false,
            diagnostics: Vec::new(),
            files_read: inputs.iter().cloned().collect(),
            material_sources: std::collections::HashMap::new(),
            object_sources: std::collections::HashMap::new(),
            made: Made::default(),
            unity: unity::State::default(),
        }
    }
}

/// Reads an image as its `.meta` file says, or else as `property` needs it.
#[cfg(feature = "viewer")]
pub(crate) fn load_texture(
    image: &Path,
    property: Option<&crate::shader::Property>,
    color_space: crate::math::ColorSpace,
) -> Result<Texture> {
    use super::texture::{Content, CubeLayout, Shape};
    use crate::shader::{PropertyKind, TextureKind};

    let (library, options) = (Library::new(&[]), LoadOptions::default());
    let content =
        if property.is_some_and(|property| property.is_normal_map()) { Content::Normal } else { Content::Color };
    let mut settings =
        library.importer(&[], &options).texture_settings(image, TextureSettings { content, ..Default::default() });
    settings.shape = match (property.map(|property| &property.kind), settings.shape) {
        (Some(PropertyKind::Texture(TextureKind::Flat, _)), _) => Shape::Flat,
        (Some(PropertyKind::Texture(TextureKind::Cube, _)), Shape::Flat) => Shape::Cube(CubeLayout::Auto),
        (Some(&PropertyKind::Texture(kind, _)), Shape::Flat) => Shape::Sliced(kind, UVec2::ONE),
        (_, shape) => shape,
    };
    TextureRequest::file(image.into(), settings).decode(color_space)
}

pub(super) struct Importer<'a> {
    pub options: &'a LoadOptions,
    pub library: &'a Library,
    /// Around the input that is being read.
    pub sandbox: Sandbox,
    pub scene: Scene,
    /// What the inputs ask for.
    pub size: Option<UVec2>,
    /// Whether an input has placed the camera.
    pub has_viewpoint: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub files_read: BTreeSet<PathBuf>,
    pub material_sources: std::collections::HashMap<MaterialId, MaterialSource>,
    pub object_sources: std::collections::HashMap<crate::scene::ObjectId, ObjectSource>,
    pub made: Made,
    pub unity: unity::State,
}

/// What is in the scene already, so that it is made once.
#[derive(Default)]
pub(super) struct Made {
    primitives: HashMap<Primitive, MeshId>,
    builtin_materials: HashMap<&'static str, MaterialId>,
    /// By their first file. They hold a placeholder until [`Importer::finish`] decodes them all at once.
    textures: HashMap<PathBuf, Vec<(TextureId, TextureRequest, Severity)>>,
    pub models: HashMap<PathBuf, Result<Rc<ImportedModel>>>,
    /// The textures that cameras draw into, by name.
    pub targets: HashMap<String, TextureId>,
}

impl Importer<'_> {
    /// Reports a failure, and carries on.
    pub fn attempt<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|diagnostic| self.diagnostics.push(diagnostic)).ok()
    }

    pub fn picture_size(&self) -> UVec2 {
        self.options.size.or(self.size).unwrap_or(self.options.default_size)
    }

    /// Finds a file that a person named, from `base`.
    ///
    /// Outside the project only shaders, materials, models and images may be named: a message quotes the line at
    /// fault, and must not quote a secret.
    pub fn typed_path(&mut self, base: &Path, typed: &str) -> Result<PathBuf> {
        let Some(path) = files::find(base, typed).filter(|path| path.exists()) else {
            let wanted = base.join(typed.replace('\\', "/"));
            let siblings = fs::read_dir(super::folder(&wanted).join(".")).into_iter().flatten().flatten();
            let siblings: Vec<_> = siblings.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            let assets = siblings.iter().map(String::as_str).filter(|name| InputKind::of(Path::new(name)).is_some());
            let name = wanted.file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.files_read.insert(wanted);
            return Err(Diagnostic::error(format!("cannot find `{typed}`")).suggesting(&name, assets));
        };
        self.admit_typed(&path)?;
        self.files_read.insert(path.clone());
        Ok(path)
    }

    pub fn admit_typed(&self, path: &Path) -> Result<()> {
        match fs::canonicalize(path).ok().as_deref().and_then(InputKind::of) {
            None | Some(InputKind::SceneFile) => self.sandbox.admit(path).map(drop),
            Some(_) => Ok(()),
        }
    }

    pub fn primitive(&mut self, primitive: Primitive) -> MeshId {
        *self.made.primitives.entry(primitive).or_insert_with(|| self.scene.meshes.add(primitive.mesh()))
    }

    pub fn shader_file(&mut self, path: &Path) -> Option<Arc<Shader>> {
        self.library.shaders.load(path).map_err(|errors| self.diagnostics.extend(errors)).ok()
    }

    /// One of Unity's built-in shaders, or a stock one.
    pub fn named_shader(&self, name: &str) -> Result<Arc<Shader>> {
        (self.options.stock_shader)(name).or_else(|| self.library.shaders.builtin(name)).ok_or_else(|| {
            let known = ShaderLoader::builtin_names().chain(self.options.stock_names.iter().copied());
            Diagnostic::error(format!("no built-in shader is named `{name}`")).suggesting(name, known)
        })
    }

    /// A new material of a built-in shader that we rely on.
    pub fn new_builtin_material(&mut self, name: &str, shader: &str) -> Material {
        let shader = self.named_shader(shader).map_err(|fault| Diagnostic { severity: Severity::Unsupported, ..fault });
        Material { name: name.into(), ..self.attempt(shader).map_or_else(Material::error, Material::new) }
    }

    /// One of the materials that come with Unity.
    pub fn builtin_material(&mut self, name: &'static str, shader: &str) -> MaterialId {
        if let Some(&id) = self.made.builtin_materials.get(name) {
            return id;
        }
        let material = self.new_builtin_material(name, shader);
        *self.made.builtin_materials.entry(name).or_insert(self.scene.materials.add(material))
    }

    pub fn default_material(&mut self) -> MaterialId {
        self.builtin_material("Default-Material", "Standard")
    }

    pub fn default_skybox(&mut self) -> MaterialId {
        self.builtin_material("Default-Skybox", "Skybox/Procedural")
    }

    /// Reads a `.shader` or a `.mat`. One that cannot be read is reported, and magenta.
    pub fn read_material(&mut self, path: &Path) -> (Material, MaterialSource) {
        let (material, source) = if InputKind::of(path) == Some(InputKind::Material) {
            let material = self.read_unity_material(path);
            (self.attempt(material), MaterialSource::Unity(path.into()))
        } else {
            (self.shader_file(path).map(Material::new), MaterialSource::Shader(path.into()))
        };
        (Material { name: stem(path), ..material.unwrap_or_else(Material::error) }, source)
    }

    pub fn add_material(&mut self, (material, source): (Material, MaterialSource)) -> MaterialId {
        let id = self.scene.materials.add(material);
        self.material_sources.insert(id, source);
        id
    }

    /// A texture that is decoded later. If that fails it is reported with `severity`, and the handle goes stale.
    pub fn request_texture(&mut self, request: TextureRequest, severity: Severity) -> TextureId {
        if request.embedded.is_none() {
            self.files_read.extend(request.files.iter().cloned());
        }
        let known = self.made.textures.entry(request.files[0].clone()).or_default();
        let is_same = |other: &TextureRequest| other.files == request.files && other.settings == request.settings;
        known.iter().find(|(_, other, _)| is_same(other)).map(|(id, ..)| *id).unwrap_or_else(|| {
            let id = self.scene.textures.add(Texture::rgba(1, 1, [[0; 4]]).expect("one texel fills one by one"));
            known.push((id, request, severity));
            id
        })
    }

    /// What the image's `.meta` file says, or else `default`.
    pub fn texture_settings(&mut self, image: &Path, default: TextureSettings) -> TextureSettings {
        self.read_meta(image).and_then(|meta| unity::texture_settings(&meta)).unwrap_or(default)
    }

    fn finish(mut self, is_drawable: bool) -> Loaded {
        let mut requests: Vec<_> = std::mem::take(&mut self.made.textures).into_values().flatten().collect();
        requests.sort_by_key(|(id, ..)| id.index());
        let color_space = self.scene.settings.color_space;
        let decoded: Vec<_> =
            requests.par_iter().with_max_len(1).map(|(_, request, _)| request.decode(color_space)).collect();
        let mut texture_sources = std::collections::HashMap::new();
        for ((id, request, severity), texture) in requests.into_iter().zip(decoded) {
            let texture = self.attempt(texture.map_err(|fault| Diagnostic { severity, ..fault }));
            match (texture, self.scene.textures.get_mut(id)) {
                (Some(texture), Ok(placeholder)) => *placeholder = texture,
                _ => drop(self.scene.textures.remove(id)),
            }
            if let ([file], None) = (request.files.as_slice(), request.embedded) {
                texture_sources.insert(id, file.clone());
            }
        }
        self.diagnostics.extend(self.library.shaders.take_warnings());
        self.files_read.extend(self.library.shaders.files_read());
        let mut seen = HashSet::default();
        self.diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
        Loaded {
            size: self.picture_size(),
            scene: self.scene,
            is_drawable,
            diagnostics: self.diagnostics,
            files_read: self.files_read.into_iter().collect(),
            material_sources: self.material_sources,
            texture_sources,
            object_sources: self.object_sources,
            has_viewpoint: self.has_viewpoint,
        }
    }
}
