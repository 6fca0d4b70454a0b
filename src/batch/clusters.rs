//! Lays a mesh out for the arenas, cut into clusters in triangle order.
//!
//! A merged index has 8 bits for the vertex, so each cluster's vertices must lie within 256 of its first. Larger
//! meshes are stored in order of first use, and a vertex that has fallen behind that window is stored again.

use glam::{Vec3, Vec4};

use crate::scene::{MAX_UV_SETS, MeshData};

pub(crate) const CLUSTER_TRIANGLES: u32 = 64;
const CLUSTER_INDICES: usize = 3 * CLUSTER_TRIANGLES as usize;
const WINDOW: u32 = 256;
/// Eight UV sets, the tangent, the colour and the original vertex number, padded to whole quads.
pub(crate) const STREAMS: usize = 12;

/// One submesh, with offsets into its [`PackedMesh`].
pub(crate) struct PackedPart {
    pub first_index: u32,
    pub index_count: u32,
    pub vertex_count: u32,
    /// Where `indices` holds each cluster's first vertex; `None` if all start at 0.
    pub cluster_starts: Option<u32>,
}

pub(crate) struct PackedMesh {
    pub vertices: Vec<Vec4>,
    pub indices: Vec<u32>,
    pub parts: Vec<PackedPart>,
    /// Where each optional attribute starts in `vertices`.
    pub streams: [Option<u32>; STREAMS],
}

/// Renumbers one cluster in place, and returns its first vertex. `latest` is each vertex's last stored place.
fn store_cluster(cluster: &mut [u32], stored: &mut Vec<u32>, latest: &mut [Option<u32>]) -> u32 {
    let end = stored.len() as u32;
    // Reach as far back as leaves room for the vertices that will be new; 64 always does.
    let start = [192, 128].map(|reach| end.saturating_sub(reach)).into_iter().find(|&start| {
        let is_new =
            |&(at, vertex): &(usize, &u32)| latest[*vertex as usize] < Some(start) && !cluster[..at].contains(vertex);
        end + cluster.iter().enumerate().filter(is_new).count() as u32 <= start + WINDOW
    });
    let start = start.unwrap_or(end.saturating_sub(WINDOW - CLUSTER_INDICES as u32));
    for index in cluster {
        let place = &mut latest[*index as usize];
        *index = *place.insert(place.filter(|&place| place >= start).unwrap_or_else(|| {
            stored.push(*index);
            stored.len() as u32 - 1
        }));
    }
    start
}

pub(crate) fn pack(mesh: &MeshData) -> PackedMesh {
    let is_small = mesh.positions.len() <= WINDOW as usize;
    let mut stored: Vec<u32> = if is_small { (0..mesh.positions.len() as u32).collect() } else { Vec::new() };
    let mut latest = vec![None; if is_small { 0 } else { mesh.positions.len() }];
    let mut indices = Vec::with_capacity(mesh.indices.len() + mesh.indices.len() / CLUSTER_INDICES + 1);
    let parts = mesh.submeshes.iter().map(|range| {
        let first = indices.len();
        indices.extend(&mesh.indices[range.start as usize..range.end as usize]);
        let cluster_starts = (!is_small).then(|| {
            let clusters = indices[first..].chunks_mut(CLUSTER_INDICES);
            let starts: Vec<_> = clusters.map(|cluster| store_cluster(cluster, &mut stored, &mut latest)).collect();
            indices.extend(&starts);
            (indices.len() - starts.len()) as u32
        });
        let index_count = range.len() as u32;
        PackedPart {
            first_index: first as u32,
            index_count,
            vertex_count: index_count.min(mesh.positions.len() as u32),
            cluster_starts,
        }
    });
    let parts = parts.collect();

    let first_uvs = mesh.uvs.first().map_or(&[][..], Vec::as_slice);
    let mut vertices = Vec::with_capacity(stored.len() * 2);
    for vertex in stored.iter().map(|&vertex| vertex as usize) {
        let uv = first_uvs.get(vertex).unwrap_or(&Vec4::W);
        vertices
            .extend([mesh.positions[vertex].extend(uv.x), mesh.normals.get(vertex).unwrap_or(&Vec3::Z).extend(uv.y)]);
    }
    let mut add_stream = |values: &[Vec4]| {
        let start = (!values.is_empty()).then_some(vertices.len() as u32)?;
        vertices.extend(stored.iter().map(|&vertex| values[vertex as usize]));
        Some(start)
    };
    let mut streams = [None; STREAMS];
    if first_uvs.iter().any(|uv| (uv.z, uv.w) != (0.0, 1.0)) {
        streams[0] = add_stream(first_uvs);
    }
    // A missing UV set repeats the one before it.
    for set in 1..MAX_UV_SETS {
        streams[set] = mesh.uvs.get(set).and_then(|uvs| add_stream(uvs)).or(streams[set - 1]);
    }
    streams[8] = add_stream(&mesh.tangents);
    streams[9] = add_stream(&mesh.colors);
    if !is_small {
        streams[10] = Some(vertices.len() as u32);
        let numbers = |four: &[u32]| {
            Vec4::from_array(std::array::from_fn(|at| four.get(at).map_or(0.0, |&number| number as f32)))
        };
        vertices.extend(stored.chunks(4).map(numbers));
    }
    PackedMesh { vertices, indices, parts, streams }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cluster_fits_its_window_and_keeps_its_triangles() {
        for stride in [1, 7, 4999] {
            let indices: Vec<u32> = (0..30_000u32).map(|at| (at / 3 + at % 3) * stride % 9000).collect();
            let positions = (0..9000).map(|vertex| Vec3::X * vertex as f32).collect();
            let mesh = crate::scene::Mesh::new(MeshData { positions, indices: indices.clone(), ..MeshData::default() })
                .unwrap();
            let packed = pack(mesh.data());
            let starts = &packed.indices[packed.parts[0].cluster_starts.unwrap() as usize..];
            for (at, (&stored, &original)) in packed.indices.iter().zip(&indices).enumerate() {
                assert_eq!(packed.vertices[2 * stored as usize].x, original as f32);
                assert!(stored.checked_sub(starts[at / CLUSTER_INDICES]).unwrap() < WINDOW);
            }
        }
    }
}
