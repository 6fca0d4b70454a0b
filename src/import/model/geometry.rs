//! The normals and tangents that a model lacks, and posing a skin.

use foldhash::HashMap;
use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::{
    Diagnostic,
    scene::{Mesh, MeshData},
};

/// Past this many faces at one point, they are all smoothed together: comparing each pair would take too long.
const MAX_COMPARED_FACES: usize = 256;

/// The bones that move a vertex, with their weights.
pub(in crate::import) type Influences = [(u32, f32); 4];

/// How a mesh follows its bones.
#[derive(Debug, Default)]
pub(in crate::import) struct Skin {
    /// From the mesh's space to each bone's.
    pub bind_poses: Vec<Mat4>,
    /// One for each vertex.
    pub influences: Vec<Influences>,
}

impl Skin {
    /// The mesh as `bones` bend it. They go from each bone's space to the result's.
    pub fn pose(&self, mesh: &Mesh, bones: &[Option<Affine3A>]) -> Result<Mesh, Diagnostic> {
        let matrices: Vec<_> = bones.iter().zip(&self.bind_poses).map(|(bone, bind)| Some((*bone)? * *bind)).collect();
        let mut data = mesh.data().clone();
        for (vertex, influences) in self.influences.iter().enumerate().take(data.positions.len()) {
            let known =
                influences.iter().filter_map(|&(bone, weight)| Some(((*matrices.get(bone as usize)?)?, weight)));
            let (sum, total) =
                known.fold((Mat4::ZERO, 0.0), |(sum, total), (m, weight)| (sum + m * weight, total + weight));
            if total > 0.0 {
                let matrix = Affine3A::from_mat4(sum / total);
                let turn = |direction| matrix.transform_vector3(direction).normalize_or_zero();
                data.positions[vertex] = matrix.transform_point3(data.positions[vertex]);
                if let Some(normal) = data.normals.get_mut(vertex) {
                    *normal = turn(*normal);
                }
                if let Some(tangent) = data.tangents.get_mut(vertex) {
                    *tangent = turn(tangent.truncate()).extend(tangent.w);
                }
            }
        }
        Mesh::new(data)
    }
}

/// A mesh under construction, already in Unity's axes and winding.
#[derive(Default)]
pub(super) struct Geometry {
    pub data: MeshData,
    /// Empty, or one for each vertex.
    pub influences: Vec<Influences>,
}

impl Geometry {
    /// Calculates the normals and tangents that are empty.
    pub fn complete(&mut self, smoothing_angle: f32) -> Result<(), Diagnostic> {
        // What follows indexes the arrays, so they are checked first.
        Mesh::new(self.data.clone())?;
        if self.data.normals.is_empty() {
            self.data.tangents.clear();
            let normals = self.split(&corner_normals(&self.data, smoothing_angle));
            self.data.normals = normals.into_iter().map(Vec4::truncate).collect();
        }
        if self.data.tangents.is_empty() && self.data.uvs.first().is_some_and(|uvs| !uvs.is_empty()) {
            let tangents = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); self.data.indices.len()];
            let mut corners = CornerTangents { data: &self.data, tangents };
            bevy_mikktspace::generate_tangents(&mut corners).map_err(super::unreadable)?;
            let tangents = corners.tangents;
            self.data.tangents = self.split(&tangents);
        }
        Ok(())
    }

    /// Turns a value for each corner into one for each vertex, copying the vertices whose corners disagree.
    fn split(&mut self, corners: &[Vec4]) -> Vec<Vec4> {
        let mut values = vec![None; self.data.positions.len()];
        let mut copies = HashMap::default();
        let mut originals = Vec::new();
        for (index, &value) in self.data.indices.iter_mut().zip(corners) {
            if *values[*index as usize].get_or_insert(value) != value {
                *index = *copies.entry((*index, value.to_array().map(f32::to_bits))).or_insert_with(|| {
                    originals.push(*index as usize);
                    values.push(Some(value));
                    values.len() as u32 - 1
                });
            }
        }
        fn copy<T: Copy>(attribute: &mut Vec<T>, originals: &[usize]) {
            if !attribute.is_empty() {
                originals.iter().for_each(|&original| attribute.push(attribute[original]));
            }
        }
        copy(&mut self.data.positions, &originals);
        copy(&mut self.data.normals, &originals);
        copy(&mut self.data.colors, &originals);
        copy(&mut self.influences, &originals);
        self.data.uvs.iter_mut().for_each(|uvs| copy(uvs, &originals));
        values.into_iter().map(Option::unwrap_or_default).collect()
    }
}

/// Sums the faces around each point that lie within the angle of the corner's own, weighted by area and angle.
fn corner_normals(data: &MeshData, smoothing_angle: f32) -> Vec<Vec4> {
    let position = |corner: usize| data.positions[data.indices[corner] as usize];
    let faces = (0..data.indices.len()).map(|corner| {
        let [a, b] = [1, 2].map(|step| position(corner / 3 * 3 + (corner + step) % 3) - position(corner));
        (a.cross(b).normalize_or_zero(), a.cross(b) * a.cross(b).length().atan2(a.dot(b)))
    });
    let faces: Vec<(Vec3, Vec3)> = faces.collect();
    // Adding zero makes -0 and 0 the same point.
    let point = |corner: usize| (position(corner) + 0.0).to_array().map(f32::to_bits);
    let mut corners: Vec<_> = (0..faces.len()).map(|corner| (point(corner), corner)).collect();
    corners.sort_unstable();
    let least = smoothing_angle.to_radians().cos() - 1e-5;
    let mut normals = vec![Vec4::ZERO; faces.len()];
    for around in corners.chunk_by(|a, b| a.0 == b.0) {
        let sum = |own: Option<Vec3>| {
            let near =
                around.iter().map(|other| faces[other.1]).filter(|face| own.is_none_or(|own| own.dot(face.0) >= least));
            near.map(|face| face.1).sum::<Vec3>().normalize_or(Vec3::Y).extend(0.0)
        };
        let shared = (around.len() > MAX_COMPARED_FACES).then(|| sum(None));
        for &(_, corner) in around {
            normals[corner] = shared.unwrap_or_else(|| sum(Some(faces[corner].0)));
        }
    }
    normals
}

struct CornerTangents<'a> {
    data: &'a MeshData,
    tangents: Vec<Vec4>,
}

impl CornerTangents<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.data.indices[face * 3 + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for CornerTangents<'_> {
    fn num_faces(&self) -> usize {
        self.data.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.data.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.data.normals[self.vertex(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.data.uvs[0][self.vertex(face, corner)].truncate().truncate().into()
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            self.tangents[face * 3 + corner] = space.tangent_encoded().into();
        }
    }
}
