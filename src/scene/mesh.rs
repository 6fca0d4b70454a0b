//! Triangle meshes.

use std::{ops::Range, sync::Arc};

use glam::{Vec3, Vec4};

use crate::{Diagnostic, math::Bounds};

/// How many sets of texture coordinates a mesh can have.
pub const MAX_UV_SETS: usize = 8;
/// The most vertices in one mesh: vertex numbers must be exact as floats.
pub const MAX_VERTICES: usize = 1 << 24;

/// A mesh's arrays. Each attribute is empty, or has an entry for every position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshData {
    /// For people.
    pub name: String,
    /// In object space.
    pub positions: Vec<Vec3>,
    /// (0, 0, 1) where empty.
    pub normals: Vec<Vec3>,
    /// `w` is the bitangent's sign. (1, 0, 0, 1) where empty.
    pub tangents: Vec<Vec4>,
    /// White where empty.
    pub colors: Vec<Vec4>,
    /// The sets of texture coordinates, with (0, 0) at the bottom left. Plain UVs are (u, v, 0, 1).
    pub uvs: Vec<Vec<Vec4>>,
    /// Three for each triangle; clockwise is the front.
    pub indices: Vec<u32>,
    /// Ranges of `indices`, one for each material. Empty means one that covers them all.
    pub submeshes: Vec<Range<u32>>,
}

/// Checked, unchanging geometry. Clones share it.
#[derive(Clone, Debug)]
pub struct Mesh {
    data: Arc<MeshData>,
    bounds: Bounds,
}

impl Mesh {
    /// Checks that the arrays agree with each other.
    pub fn new(mut data: MeshData) -> Result<Self, Diagnostic> {
        if data.submeshes.is_empty() {
            data.submeshes.push(0..data.indices.len() as u32);
        }
        if let Some(fault) = data.fault() {
            return Err(Diagnostic::error(format!("mesh `{}` {fault}", data.name)));
        }
        Ok(Self { bounds: Bounds::around(data.positions.iter().copied()).unwrap_or_default(), data: Arc::new(data) })
    }

    /// Replaces the box used for culling, for shaders that move vertices outside it.
    pub fn with_bounds(self, bounds: Bounds) -> Self {
        Self { bounds, ..self }
    }

    /// The arrays. `submeshes` is never empty.
    pub fn data(&self) -> &MeshData {
        &self.data
    }

    /// The box used for culling and sorting, in object space.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }
}

impl MeshData {
    fn fault(&self) -> Option<String> {
        let count = self.positions.len();
        let lengths = [self.normals.len(), self.tangents.len(), self.colors.len()];
        let is_whole = |range: &Range<u32>| {
            self.indices.get(range.start as usize..range.end as usize).is_some_and(|part| part.len().is_multiple_of(3))
        };
        if count > MAX_VERTICES {
            Some(format!("has {count} vertices; the limit is {MAX_VERTICES}"))
        } else if self.uvs.len() > MAX_UV_SETS {
            Some(format!("has {} UV sets; the limit is {MAX_UV_SETS}", self.uvs.len()))
        } else if let Some(length) =
            lengths.into_iter().chain(self.uvs.iter().map(Vec::len)).find(|&n| n != 0 && n != count)
        {
            Some(format!("has {count} positions, but an attribute with {length} entries"))
        } else if let Some(index) = self.indices.iter().find(|&&index| index as usize >= count) {
            Some(format!("has the index {index}, but only {count} vertices"))
        } else if !self.submeshes.iter().all(is_whole) {
            Some("has a submesh that is not a run of whole triangles".into())
        } else {
            self.positions.iter().any(|p| !p.is_finite()).then(|| "has a position that is not a finite number".into())
        }
    }
}
