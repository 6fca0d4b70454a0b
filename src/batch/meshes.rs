//! Each mesh's place in the vertex and index arenas.

use glam::{UVec4, Vec2, Vec3, uvec4, vec2, vec3};
use rayon::prelude::*;

use super::{
    clusters::{CLUSTER_TRIANGLES, PackedMesh, STREAMS, pack},
    records::{Ranges, Records},
};
use crate::{
    math::Bounds,
    scene::{Mesh, MeshData, Pool},
};

const PART_QUADS: u32 = 3 + STREAMS as u32 / 4;

/// What the CPU reads back from a part's record.
pub(crate) struct Part {
    pub bounds: Bounds,
    pub first_index: u32,
    pub index_count: u32,
    pub vertex_count: u32,
}

impl Part {
    pub fn read(records: &[UVec4], address: u32) -> Self {
        let [center, extents, range] = [0, 1, 2].map(|quad| records[address as usize + quad]);
        let bounds = Bounds { center: bytemuck::cast(center.truncate()), extents: bytemuck::cast(extents.truncate()) };
        Self { bounds, first_index: range.x, index_count: range.y, vertex_count: range.z }
    }

    /// Clusters and triangles.
    pub fn size(&self) -> glam::U64Vec2 {
        glam::uvec2((self.index_count / 3).div_ceil(CLUSTER_TRIANGLES), self.index_count / 3).into()
    }
}

/// Geometry that the renderer draws on its own account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EngineMesh {
    /// From (0, 0) to (1, 1), as `Graphics.Blit` draws it.
    Quad,
    /// A unit sphere, seen from inside.
    SkySphere,
    /// The cube from -1 to 1 with a submesh for each face, in the order of a six-sided skybox's passes.
    SkyBox,
}

impl EngineMesh {
    fn build(self) -> Mesh {
        let faces = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y];
        let (faces, cells) = match self {
            Self::Quad => (&faces[..1], 1),
            Self::SkySphere => (&faces[..], 48),
            Self::SkyBox => (&faces[..], 1),
        };
        let mut data = MeshData { uvs: vec![Vec::new()], ..MeshData::default() };
        for &forward in faces {
            let up = if forward.y == 0.0 { Vec3::Y } else { vec3(0.0, 0.0, -forward.y) };
            let (first_vertex, first_index) = (data.positions.len() as u32, data.indices.len() as u32);
            for (y, x) in (0..=cells).flat_map(|y| (0..=cells).map(move |x| (y, x))) {
                let uv = vec2(x as f32, y as f32) / cells as f32;
                let Vec2 { x: across, y: along } = uv * 2.0 - 1.0;
                let on_cube = forward + up.cross(forward) * across + up * along;
                let position = match self {
                    Self::Quad => uv.extend(0.0),
                    // Unity's first ring below the horizon is at this depth, which sets how far the haze reaches.
                    Self::SkySphere if forward.y == 0.0 && y + 1 == cells / 2 => {
                        on_cube.with_y(0.0).normalize().with_y(-0.052).normalize()
                    }
                    Self::SkySphere => on_cube.normalize(),
                    Self::SkyBox => on_cube,
                };
                data.positions.push(position);
                data.normals.push(-position.normalize_or(Vec3::Z));
                // Skybox shaders read the direction from their texture coordinate.
                data.uvs[0].push(if self == Self::SkySphere {
                    position.extend(1.0)
                } else {
                    uv.extend(0.0).extend(1.0)
                });
                if x < cells && y < cells {
                    let corner = first_vertex + y * (cells + 1) + x;
                    data.indices.extend([0, cells + 1, cells + 2, 0, cells + 2, 1].map(|offset| corner + offset));
                }
            }
            if self == Self::SkyBox {
                data.submeshes.push(first_index..data.indices.len() as u32);
            }
        }
        Mesh::new(data).expect("the arrays agree")
    }
}

pub(crate) struct Resident {
    vertices: (u32, u32),
    indices: (u32, u32),
    first_part: u32,
    pub part_count: u32,
    /// How many items draw it.
    pub users: u32,
}

impl Resident {
    /// The record of the submesh that a material draws: past the last, the last.
    pub fn part(&self, material: usize) -> u32 {
        self.first_part + PART_QUADS * (material as u32).min(self.part_count - 1)
    }
}

/// A mesh that the GPU has yet to receive, with its addresses in quads and in indices.
pub(crate) struct MeshUpload {
    pub first_vertex: u32,
    pub first_index: u32,
    pub packed: PackedMesh,
}

#[derive(Default)]
pub(crate) struct Meshes {
    pub by_slot: Vec<Option<Resident>>,
    engine: [Option<Resident>; 3],
    pub vertex_ranges: Ranges,
    pub index_ranges: Ranges,
    pub uploads: Vec<MeshUpload>,
}

impl Meshes {
    /// Replaces the meshes in these slots. No item may still draw the old ones.
    pub fn update(&mut self, slots: &[u32], pool: &Pool<Mesh>, records: &mut Records) {
        self.by_slot.resize_with(pool.slot_count(), || None);
        let mesh_in = |slot: u32| pool.at(slot as usize).map(|(_, mesh)| mesh);
        let packed: Vec<_> =
            slots.par_iter().map(|&slot| mesh_in(slot).map(|mesh| (pack(mesh.data()), mesh.bounds()))).collect();
        for (&slot, packed) in slots.iter().zip(packed) {
            if let Some(old) = self.by_slot[slot as usize].take() {
                self.vertex_ranges.free(old.vertices.0, old.vertices.1);
                self.index_ranges.free(old.indices.0, old.indices.1);
                records.free(old.first_part, old.part_count * PART_QUADS);
            }
            self.by_slot[slot as usize] = packed.map(|(packed, bounds)| self.place(packed, bounds, records));
        }
    }

    pub fn engine_part(&mut self, which: EngineMesh, submesh: usize, records: &mut Records) -> u32 {
        let resident = self.engine[which as usize].take().unwrap_or_else(|| {
            let mesh = which.build();
            self.place(pack(mesh.data()), mesh.bounds(), records)
        });
        self.engine[which as usize].insert(resident).part(submesh)
    }

    fn place(&mut self, packed: PackedMesh, bounds: Bounds, records: &mut Records) -> Resident {
        let (quads, words) = (packed.vertices.len() as u32, packed.indices.len() as u32);
        let (first_vertex, first_index) = (self.vertex_ranges.allocate(quads), self.index_ranges.allocate(words));
        // An arena that has run out of addresses is refused before anything reads these.
        let streams = packed.streams.map(|start| start.map_or(0, |start| first_vertex.wrapping_add(start)));
        let index_at = |offset: u32| first_index.wrapping_add(offset);
        let bits = |vector: Vec3, word| bytemuck::cast::<_, glam::UVec3>(vector).extend(word);
        let parts = packed.parts.iter().flat_map(|part| {
            let head = [
                bits(bounds.center, first_vertex),
                bits(bounds.extents, part.cluster_starts.map_or(0, index_at)),
                uvec4(index_at(part.first_index), part.index_count, part.vertex_count, 0),
            ];
            head.into_iter().chain(streams.chunks(4).map(UVec4::from_slice))
        });
        let (first_part, part_count) = (records.add(&parts.collect::<Vec<_>>()), packed.parts.len() as u32);
        self.uploads.push(MeshUpload { first_vertex, first_index, packed });
        Resident { vertices: (first_vertex, quads), indices: (first_index, words), first_part, part_count, users: 0 }
    }
}
