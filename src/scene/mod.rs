//! What is drawn, as plain data: no Vulkan and no files.
//!
//! A scene is retained. It notes what is edited, and a frame costs the CPU only what changed since the one before.

mod camera;
mod hierarchy;
mod light;
mod material;
mod mesh;
mod object;
mod pool;
mod primitive;
mod settings;
mod texture;

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicU64, Ordering},
};

pub use camera::*;
pub use light::*;
pub use material::*;
pub use mesh::*;
pub(crate) use object::Moved;
pub use object::{Object, Objects, ShadowCasting};
pub use pool::{Id, Pool};
pub use primitive::Primitive;
pub use settings::*;
pub use texture::*;

use crate::math::Bounds;

/// A handle of a [`Mesh`].
pub type MeshId = Id<Mesh>;
/// A handle of a [`Texture`].
pub type TextureId = Id<Texture>;
/// A handle of a [`Material`].
pub type MaterialId = Id<Material>;
/// A handle of an [`Object`].
pub type ObjectId = Id<Object>;
/// A handle of a [`Light`].
pub type LightId = Id<Light>;

/// Everything in a picture.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Colour space, ambient light, fog and quality.
    pub settings: Settings,
    /// The camera whose picture is the output.
    pub camera: Camera,
    /// Further cameras, in order. Those with a target draw before the main camera, and the others over its picture.
    pub extra_cameras: Vec<Camera>,
    /// Seconds, as `_Time.y`.
    pub time: f32,
    /// Seconds since the frame before, as `unity_DeltaTime.x`.
    pub delta_time: f32,
    /// What `Shader.SetGlobal…` would set: values for uniforms that a material neither declares nor sets.
    pub globals: Properties,
    /// What `Shader.EnableKeyword` would enable.
    pub keywords: BTreeSet<String>,
    /// Geometry.
    pub meshes: Pool<Mesh>,
    /// Images.
    pub textures: Pool<Texture>,
    /// Shaders with their values.
    pub materials: Pool<Material>,
    /// The things that are drawn, and their hierarchy.
    pub objects: Objects,
    /// Lights.
    pub lights: Pool<Light>,
    /// Local reflections.
    pub reflection_probes: Pool<ReflectionProbe>,
    /// Names the state that the last [`Changes`] led to.
    revision: u64,
}

/// The slots that were added, edited or removed since a reader last looked.
#[derive(Debug)]
pub(crate) struct Changes {
    /// The reader knows another scene or missed some changes: it must forget everything, and every slot is listed.
    pub is_fresh_start: bool,
    pub revision: u64,
    pub meshes: Vec<u32>,
    pub textures: Vec<u32>,
    pub materials: Vec<u32>,
    pub objects: Vec<u32>,
    pub moved: Moved,
    pub lights: bool,
    pub reflection_probes: bool,
}

fn next_revision() -> u64 {
    static REVISION: AtomicU64 = AtomicU64::new(1);
    REVISION.fetch_add(1, Ordering::Relaxed)
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            settings: Settings::default(),
            camera: Camera::default(),
            extra_cameras: Vec::new(),
            time: 0.0,
            delta_time: 1.0 / 60.0,
            globals: Properties::new(),
            keywords: BTreeSet::new(),
            meshes: Pool::new("mesh"),
            textures: Pool::new("texture"),
            materials: Pool::new("material"),
            objects: Objects::new(),
            lights: Pool::new("light"),
            reflection_probes: Pool::new("reflection probe"),
            revision: next_revision(),
        }
    }
}

impl Scene {
    /// An empty scene with Unity's default camera and ambient colour, and no light.
    pub fn new() -> Self {
        Self::default()
    }

    /// The box around one object's mesh, in world space.
    pub fn object_bounds(&mut self, id: ObjectId) -> Option<Bounds> {
        let mesh = self.meshes.get(self.objects.get(id).ok()?.mesh?).ok()?;
        Some(mesh.bounds().transformed(&self.objects.world_matrix(id).ok()?))
    }

    /// The box around every visible object, in world space.
    pub fn bounds(&mut self) -> Option<Bounds> {
        let visible: Vec<_> = self.objects.iter().filter(|(_, object)| object.visible).map(|(id, _)| id).collect();
        Bounds::around(visible.into_iter().filter_map(|id| self.object_bounds(id)).flat_map(|bounds| bounds.corners()))
    }

    /// What changed since the call that returned the revision `known`.
    pub(crate) fn take_changes(&mut self, known: u64) -> Changes {
        let all = std::mem::replace(&mut self.revision, next_revision()) != known;
        let (objects, moved) = self.objects.take_changes(all);
        Changes {
            is_fresh_start: all,
            revision: self.revision,
            meshes: self.meshes.take_changed(all),
            textures: self.textures.take_changed(all),
            materials: self.materials.take_changed(all),
            objects,
            moved,
            lights: !self.lights.take_changed(all).is_empty(),
            reflection_probes: !self.reflection_probes.take_changed(all).is_empty(),
        }
    }
}
