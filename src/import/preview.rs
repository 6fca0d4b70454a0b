//! Sorting the inputs, and staging those that bring no scene of their own.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use glam::{Quat, Vec3, uvec2, vec2, vec3};

use super::{
    InputKind,
    importer::{Importer, Result},
    model::ImportedModel,
    stem,
    texture::{self, TextureSettings},
};
use crate::{
    Diagnostic,
    files::Sandbox,
    math::{Bounds, Projection, Transform, euler},
    scene::{Clear, Light, Material, MaterialId, MeshId, Object, ObjectId, Primitive, Value},
    shader::{PassAction, Property, Sampler, Shader, queue},
};

/// Narrow, so that things side by side are seen from nearly the same angle. In degrees.
const PREVIEW_FOV: f32 = 30.0;
/// The distance between neighbours, in widths of the widest.
const SPACING: f32 = 1.15;
const MOST_IN_ONE_ROW: usize = 4;

/// What an object shows.
#[derive(Clone)]
pub(super) enum Shape {
    Mesh(MeshId),
    Model(Rc<ImportedModel>),
}

/// One of the things that stand side by side.
struct Exhibit {
    root: ObjectId,
    bounds: Bounds,
    /// The Euler angles of a camera that shows it well.
    view: Vec3,
}

/// The sky is drawn after the opaque queues, wherever they left no depth.
fn is_hidden_by_sky(material: &Material) -> bool {
    let Some(shader) = &material.shader else { return false };
    let number = |name: &str| match material.properties.get(name) {
        Some(&Value::Float(number)) => number,
        _ => shader.property(name).and_then(Property::default_vector).unwrap_or_default().x,
    };
    let writes_depth = |index: usize| matches!(&shader.passes[index].action, PassAction::Draw(draw) if draw.state.resolve(number).z_write);
    material.queue.unwrap_or(shader.queue) <= queue::LAST_OPAQUE && !shader.forward_passes().any(writes_depth)
}

impl Importer<'_> {
    /// Returns whether every input could be read.
    pub fn load_inputs(&mut self, inputs: &[PathBuf]) -> bool {
        use InputKind::{Picture, SceneFile, UnityScene};
        let (scenes, things): (Vec<_>, Vec<_>) =
            inputs.iter().partition(|input| matches!(InputKind::of(input), Some(SceneFile | UnityScene | Picture)));
        let mut results = Vec::new();
        for (index, &scene) in scenes.iter().enumerate() {
            // As when Unity loads scenes additively, the first one's camera and settings hold.
            let first = (index > 0).then(|| (self.scene.settings.clone(), self.scene.camera.clone(), self.size));
            results.push(self.enter(scene).and_then(|kind| match kind {
                SceneFile => self.load_scene_file(scene, 0),
                UnityScene => self.load_unity_scene(scene),
                _ if inputs.len() > 1 => Err(Diagnostic::error("a picture must be the only input").in_file(scene)),
                _ => self.show_picture(scene),
            }));
            if let Some(first) = first {
                (self.scene.settings, self.scene.camera, self.size) = first;
            }
        }
        if scenes.is_empty() {
            self.scene.settings.skybox = Some(self.default_skybox());
            self.scene.lights.add(Light { name: "Directional Light".into(), ..Light::default() });
            things.first().inspect(|first| self.apply_project_color_settings(first));
        }
        let mut exhibits = Vec::new();
        for thing in things {
            results.push(self.exhibit(thing, inputs.len() == 1).map(|exhibit| exhibits.extend(exhibit)));
        }
        if scenes.is_empty() {
            self.scene.camera.projection = Projection::Perspective { fov: PREVIEW_FOV };
            match exhibits.first() {
                Some(first) => self.scene.camera.rotation = euler(first.view),
                None => self.scene.camera.projection = Projection::Perspective { fov: PREVIEW_FOV * 3.0 },
            }
        }
        self.arrange(&exhibits);
        if !self.has_viewpoint {
            self.frame_everything();
        }
        results.push(self.apply_options());
        let faults: Vec<_> = results.into_iter().filter_map(Result::err).collect();
        let is_drawable = faults.is_empty();
        self.diagnostics.extend(faults);
        is_drawable
    }

    /// Checks a file named on the command line, and makes its project the one that references are followed in.
    pub fn enter(&mut self, input: &Path) -> Result<InputKind> {
        let fault = |message: &str| Diagnostic::error(message).in_file(input);
        self.sandbox = Sandbox::around(input, &self.options.include_dirs);
        match input.metadata() {
            Err(error) => return Err(fault(&format!("cannot read the file: {error}"))),
            Ok(found) if found.is_dir() => return Err(fault("this is a folder").with_help("name a file in it")),
            Ok(_) => self.admit_typed(input)?,
        }
        InputKind::of(input).ok_or_else(|| {
            fault("this kind of file cannot be drawn")
                .with_help("name a .shader, .mat, .unity, .prefab, scene .toml, model or picture")
        })
    }

    /// A primitive's name, or the path of a model or mesh asset from `base`.
    pub fn shape(&mut self, base: &Path, typed: &str) -> Result<Shape> {
        if Path::new(typed).extension().is_none() {
            return Ok(Shape::Mesh(self.primitive(typed.parse()?)));
        }
        let path = self.typed_path(base, typed)?;
        self.shape_file(&path)
    }

    fn shape_file(&mut self, path: &Path) -> Result<Shape> {
        match InputKind::of(path) {
            Some(InputKind::Asset) => self.unity_mesh_file(path).map(Shape::Mesh),
            _ => self.model(path).map(Shape::Model),
        }
    }

    /// Adds an object. If `like` has no materials it gets the model's own, or Unity's default.
    pub fn place(&mut self, shape: &Shape, mut like: Object, transform: Transform) -> Result<ObjectId> {
        match shape {
            Shape::Model(model) => self.place_model(model, &like, transform),
            &Shape::Mesh(mesh) => {
                let submeshes = self.scene.meshes.get(mesh).map_or(1, |mesh| mesh.data().submeshes.len());
                let last = like.materials.last().copied().unwrap_or_else(|| self.default_material());
                like.materials.resize(submeshes.max(like.materials.len()), last);
                Ok(self.scene.objects.add(Object { mesh: Some(mesh), ..like }, transform))
            }
        }
    }

    fn exhibit(&mut self, input: &Path, is_alone: bool) -> Result<Option<Exhibit>> {
        let first_object = self.scene.objects.len();
        let mut like = Object { name: stem(input).into(), ..Object::default() };
        let mut view = vec3(20.0, -25.0, 0.0);
        let root = match self.enter(input)? {
            InputKind::Prefab => self.place_prefab(input, like, Transform::default())?,
            InputKind::Model | InputKind::Asset => {
                let shape = self.shape_file(input)?;
                self.place(&shape, like, Transform::default())?
            }
            _ => {
                let material = self.read_material(input);
                let material = self.add_material(material);
                let mesh = match (&self.options.mesh, self.preview_type(material).as_deref()) {
                    (Some(mesh), _) => mesh,
                    (None, Some("skybox")) if is_alone => {
                        self.scene.settings.skybox = Some(material);
                        return Ok(None);
                    }
                    (None, Some("plane")) => Primitive::Quad.name(),
                    (None, _) => Primitive::Sphere.name(),
                };
                match mesh.parse() {
                    Ok(Primitive::Quad | Primitive::Sphere | Primitive::Capsule) => view = Vec3::ZERO,
                    Ok(Primitive::Plane) => view = vec3(45.0, 0.0, 0.0),
                    _ => {}
                }
                if !self.has_viewpoint && self.scene.materials.get(material).is_ok_and(is_hidden_by_sky) {
                    self.scene.camera.clear = Clear::Color;
                }
                like.materials.push(material);
                let shape = self.shape(Path::new(""), mesh)?;
                self.place(&shape, like, Transform::default())?
            }
        };
        self.object_sources.insert(root, super::ObjectSource::Input(input.into()));
        let parts: Vec<_> = self.scene.objects.iter().skip(first_object).filter(|(_, part)| part.visible).collect();
        let parts: Vec<_> = parts.into_iter().map(|(id, _)| id).collect();
        let is_primitive = self.options.mesh.as_ref().is_none_or(|mesh| mesh.parse::<Primitive>().is_ok());
        let is_model = !is_primitive || !matches!(InputKind::of(input), Some(InputKind::Shader | InputKind::Material));
        if is_model && !self.faces_the_camera(&parts) {
            // By Unity's convention a model's front is +Z, which is away from the camera and the light.
            self.scene
                .objects
                .transform_mut(root)
                .into_iter()
                .for_each(|root| root.rotation = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
        }
        let corners = parts.into_iter().filter_map(|id| self.scene.object_bounds(id)).flat_map(|part| part.corners());
        Ok(Some(Exhibit { root, bounds: Bounds::around(corners).unwrap_or_default(), view }))
    }

    /// Whether these are a sheet that is seen from -Z alone.
    fn faces_the_camera(&mut self, parts: &[ObjectId]) -> bool {
        let (mut towards, mut count) = (0.0, 0);
        for &id in parts {
            let Ok(world) = self.scene.objects.world_matrix(id) else { continue };
            let mesh = self.scene.objects.get(id).ok().and_then(|part| self.scene.meshes.get(part.mesh?).ok());
            let normals = mesh.map_or(&[][..], |mesh| &mesh.data().normals);
            towards -= normals.iter().map(|&n| world.transform_vector3(n).normalize_or_zero().z).sum::<f32>();
            count += normals.len();
        }
        towards > count as f32 * 0.5
    }

    /// The `PreviewType` tag in lower case, or what it should have been.
    fn preview_type(&self, material: MaterialId) -> Option<String> {
        let shader: &Shader = self.scene.materials.get(material).ok()?.shader.as_ref()?;
        let implied = shader.name.starts_with("Skybox/").then_some("skybox");
        shader.tag("previewtype").or(implied).map(str::to_lowercase)
    }

    /// Lays several exhibits out in rows that face the camera. One stays where its file puts it.
    fn arrange(&mut self, exhibits: &[Exhibit]) {
        let count = exhibits.len();
        if count < 2 {
            return;
        }
        let (size, facing) = (self.picture_size().as_vec2(), self.scene.camera.rotation);
        let to_view = glam::Affine3A::from_quat(facing.inverse());
        let extents = exhibits.iter().map(|exhibit| exhibit.bounds.transformed(&to_view).extents.truncate());
        let cell = extents.fold(glam::Vec2::ZERO, glam::Vec2::max) * 2.0 * SPACING;
        let fitting = (count as f32 * size.x / size.y).sqrt().ceil() as usize;
        let columns = if count <= MOST_IN_ONE_ROW { count } else { fitting.clamp(1, count) };
        let middle = vec2(columns as f32 - 1.0, count.div_ceil(columns) as f32 - 1.0) * 0.5;
        for (index, exhibit) in exhibits.iter().enumerate() {
            let place = (vec2((index % columns) as f32, (index / columns) as f32) - middle) * cell;
            if let Ok(root) = self.scene.objects.transform_mut(exhibit.root) {
                root.position = facing * vec3(place.x, -place.y, 0.0) - exhibit.bounds.center;
            }
        }
    }

    fn frame_everything(&mut self) {
        let size = self.picture_size().as_vec2();
        if let Some(bounds) = self.scene.bounds() {
            self.scene.camera.frame(bounds, size.x / size.y);
            let reach = self.scene.camera.position.distance(bounds.center) + bounds.extents.length();
            if self.scene.settings.shadows.distance > 0.0 {
                // Shadow texels then suit the model, whatever its units.
                self.scene.settings.shadows.distance = reach * 4.0;
            }
        }
    }

    /// Fills the view with a picture, for effects to run over.
    fn show_picture(&mut self, path: &Path) -> Result<()> {
        self.apply_project_color_settings(path);
        let image = texture::read_image(path)?;
        let settings = TextureSettings { sampler: Sampler::CLAMPED, ..TextureSettings::default() };
        let color_space = self.options.color_space.unwrap_or(self.scene.settings.color_space);
        let texture = texture::build(vec![image], &settings, color_space).map_err(|fault| fault.in_file(path))?;
        self.size = Some(uvec2(texture.size().x, texture.size().y));
        let texture = self.scene.textures.add(texture);
        let material = self.new_builtin_material(&stem(path), "Unlit/Texture").with("_MainTex", texture);
        let object = Object::new(self.primitive(Primitive::Quad), self.scene.materials.add(material));
        let size = self.picture_size().as_vec2();
        self.scene.objects.add(object, Transform { scale: vec3(size.x / size.y, 1.0, 1.0), ..Transform::default() });
        let camera = &mut self.scene.camera;
        (camera.position, camera.projection) = (Vec3::NEG_Z, Projection::Orthographic { size: 0.5 });
        (camera.clear, self.has_viewpoint) = (Clear::Color, true);
        Ok(())
    }
}
