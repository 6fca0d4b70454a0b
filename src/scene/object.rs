//! Objects, their transforms and their hierarchy.

use glam::Affine3A;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::{MaterialId, MeshId, ObjectId, Pool, Properties, hierarchy::Hierarchy, pool::Marks};
use crate::{
    Diagnostic, Result,
    math::{AffineRows, Transform},
};

/// Fewer transforms than this are not worth handing to another thread.
const TRANSFORMS_PER_TASK: usize = 4096;

/// Whether an object casts shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShadowCasting {
    /// It casts none.
    Off,
    /// As its ShadowCaster pass says.
    #[default]
    On,
    /// From back faces too.
    TwoSided,
    /// It casts shadows, and is not seen.
    ShadowsOnly,
}

/// A mesh with materials, or an empty node of the hierarchy. [`Objects`] holds its transform and parent.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// For people; it need not be unique.
    pub name: Box<str>,
    /// `None` draws nothing.
    pub mesh: Option<MeshId>,
    /// One for each submesh. Further materials draw the last submesh again, and further submeshes are not drawn.
    pub materials: SmallVec<[MaterialId; 1]>,
    /// What a `MaterialPropertyBlock` would set: values that win over the materials'.
    pub properties: Option<Box<Properties>>,
    /// Hides this object alone, not its children.
    pub visible: bool,
    /// 0 to 31, for the culling masks of cameras and lights.
    pub layer: u8,
    /// Lower orders draw first, whatever their queue within the opaque or the transparent half.
    pub sorting_order: i16,
    /// Whether it casts shadows.
    pub cast_shadows: ShadowCasting,
    /// Whether shadows fall on it.
    pub receive_shadows: bool,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            name: Box::default(),
            mesh: None,
            materials: SmallVec::new(),
            properties: None,
            visible: true,
            layer: 0,
            sorting_order: 0,
            cast_shadows: ShadowCasting::On,
            receive_shadows: true,
        }
    }
}

impl Object {
    /// A mesh with one material.
    pub fn new(mesh: MeshId, material: MaterialId) -> Self {
        Self { mesh: Some(mesh), materials: smallvec![material], ..Self::default() }
    }
}

/// The slots whose world matrix changed.
#[derive(Debug)]
pub(crate) enum Moved {
    These(Vec<u32>),
    All,
}

/// A scene's objects.
#[derive(Clone, Debug)]
pub struct Objects {
    pool: Pool<Object>,
    locals: Vec<Transform>,
    /// Right for every slot that is not, and has no ancestor, in `stale`.
    worlds: Vec<AffineRows>,
    hierarchy: Hierarchy,
    stale: Marks,
    all_stale: bool,
    moved: Marks,
    all_moved: bool,
}

impl Objects {
    pub(super) fn new() -> Self {
        Self {
            pool: Pool::new("object"),
            locals: Vec::new(),
            worlds: Vec::new(),
            hierarchy: Hierarchy::default(),
            stale: Marks::default(),
            all_stale: false,
            moved: Marks::default(),
            all_moved: false,
        }
    }

    /// Adds an object with no parent.
    pub fn add(&mut self, object: Object, transform: Transform) -> ObjectId {
        let id = self.pool.add(object);
        self.locals.resize(self.pool.slot_count(), transform);
        self.worlds.resize(self.pool.slot_count(), AffineRows::IDENTITY);
        self.locals[id.index()] = transform;
        self.stale.mark(id.index());
        id
    }

    /// Removes an object and its descendants.
    pub fn remove(&mut self, id: ObjectId) -> Result<()> {
        self.pool.get(id)?;
        let mut doomed: SmallVec<[u32; 8]> = smallvec![id.index() as u32];
        while let Some(slot) = doomed.pop() {
            doomed.extend(self.hierarchy.children(slot));
            self.hierarchy.set_parent(slot, None);
            if let Some((id, _)) = self.pool.at(slot as usize) {
                self.pool.remove(id)?;
            }
        }
        Ok(())
    }

    /// Reads an object.
    pub fn get(&self, id: ObjectId) -> Result<&Object> {
        self.pool.get(id)
    }

    /// Borrows an object to change it.
    pub fn get_mut(&mut self, id: ObjectId) -> Result<&mut Object> {
        self.pool.get_mut(id)
    }

    /// Every object, by index.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        self.pool.iter()
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.pool.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.pool.is_empty()
    }

    /// An object's transform, relative to its parent.
    pub fn transform(&self, id: ObjectId) -> Result<&Transform> {
        self.pool.get(id).map(|_| &self.locals[id.index()])
    }

    /// Borrows an object's transform to move it, and its descendants with it.
    pub fn transform_mut(&mut self, id: ObjectId) -> Result<&mut Transform> {
        self.pool.get(id)?;
        self.stale.mark(id.index());
        Ok(&mut self.locals[id.index()])
    }

    /// Moves every object, on all cores. To move a small share of them, [`Self::transform_mut`] is cheaper.
    pub fn update_transforms(&mut self, update: impl Fn(ObjectId, &mut Transform) + Sync) {
        let pairs = self.locals.par_iter_mut().zip(&mut self.worlds).enumerate();
        pairs.with_min_len(TRANSFORMS_PER_TASK).for_each(|(slot, (local, world))| {
            if let Some((id, _)) = self.pool.at(slot) {
                update(id, local);
                *world = local.matrix().into();
            }
        });
        self.stale.take();
        (self.all_stale, self.all_moved) = (true, true);
    }

    /// An object's parent.
    pub fn parent(&self, id: ObjectId) -> Result<Option<ObjectId>> {
        self.pool.get(id)?;
        Ok(self.hierarchy.parent(id.index() as u32).and_then(|slot| self.pool.at(slot as usize)).map(|(id, _)| id))
    }

    /// Puts an object under another. Its transform is kept, and is now relative to that parent.
    pub fn set_parent(&mut self, id: ObjectId, parent: Option<ObjectId>) -> Result<()> {
        let name = &self.pool.get(id)?.name;
        let slot = id.index() as u32;
        if let Some(parent) = parent {
            self.pool.get(parent)?;
            // A leaf can be no ancestor, which keeps building a deep chain linear.
            let is_above = || self.hierarchy.ancestors(parent.index() as u32).any(|above| above == slot);
            if parent == id || self.hierarchy.children(slot).next().is_some() && is_above() {
                return Err(Diagnostic::error(format!("object `{name}` would be its own ancestor")).into());
            }
        }
        self.hierarchy.set_parent(slot, parent.map(|parent| parent.index() as u32));
        self.stale.mark(id.index());
        Ok(())
    }

    /// An object's M: its transform under those of its ancestors.
    pub fn world_matrix(&mut self, id: ObjectId) -> Result<Affine3A> {
        self.pool.get(id)?;
        self.refresh_worlds();
        Ok(self.worlds[id.index()].affine())
    }

    fn refresh_worlds(&mut self) {
        if std::mem::take(&mut self.all_stale) {
            // The bulk update has done the objects that have no parent.
            self.hierarchy.all_children().for_each(|slot| self.stale.mark(slot as usize));
        }
        // An object under a stale parent is reached from that parent.
        let is_top =
            |&slot: &u32| self.hierarchy.parent(slot).is_none_or(|parent| !self.stale.contains(parent as usize));
        let mut pending: Vec<_> = self.stale.iter().filter(is_top).collect();
        self.stale.take();
        while let Some(slot) = pending.pop() {
            let local = self.locals[slot as usize].matrix();
            let world =
                self.hierarchy.parent(slot).map_or(local, |parent| self.worlds[parent as usize].affine() * local);
            self.worlds[slot as usize] = world.into();
            self.moved.mark(slot as usize);
            pending.extend(self.hierarchy.children(slot));
        }
    }

    pub(crate) fn at(&self, slot: usize) -> Option<(ObjectId, &Object)> {
        self.pool.at(slot)
    }

    /// Each slot's M, as of the last [`Self::take_changes`].
    pub(crate) fn worlds(&self) -> &[AffineRows] {
        &self.worlds
    }

    pub(super) fn take_changes(&mut self, everything: bool) -> (Vec<u32>, Moved) {
        self.refresh_worlds();
        let moved = self.moved.take();
        let all_moved = std::mem::take(&mut self.all_moved) || everything || moved.len() * 2 > self.worlds.len();
        (self.pool.take_changed(everything), if all_moved { Moved::All } else { Moved::These(moved) })
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec3, vec3};

    use super::*;

    #[test]
    fn children_follow_parents_and_go_with_them() {
        let mut objects = Objects::new();
        let [leaf, middle, root] = [(); 3].map(|()| objects.add(Object::default(), Transform::at(Vec3::X)));
        objects.set_parent(leaf, Some(middle)).unwrap();
        objects.set_parent(middle, Some(root)).unwrap();
        assert!(objects.set_parent(root, Some(leaf)).is_err());
        assert_eq!(objects.world_matrix(leaf).unwrap().translation, vec3(3.0, 0.0, 0.0).into());
        objects.transform_mut(root).unwrap().scale = Vec3::splat(2.0);
        objects.transform_mut(leaf).unwrap().position = Vec3::Y;
        assert_eq!(objects.world_matrix(leaf).unwrap().translation, vec3(3.0, 2.0, 0.0).into());
        objects.update_transforms(|_, transform| transform.position.z = 1.0);
        assert_eq!(objects.world_matrix(leaf).unwrap().translation, vec3(3.0, 2.0, 5.0).into());
        objects.remove(middle).unwrap();
        objects.add(Object::default(), Transform::default());
        assert!(objects.get(leaf).is_err() && objects.get(middle).is_err());
        assert_eq!(objects.len(), 2);
    }
}
