//! Meshes: built in, in models, or stored by Unity itself.

use std::{path::Path, sync::Arc};

use glam::{Mat4, Vec4};

use super::{Reference, Referrer, Value, builtin, class};
use crate::{
    Diagnostic,
    diagnostic::Severity,
    import::{
        InputKind,
        importer::{Importer, Result},
        model::{Influences, Skin},
    },
    math::Bounds,
    scene::{MAX_VERTICES, Mesh, MeshData, MeshId, f16},
};

#[derive(Clone)]
pub(super) struct MeshAsset {
    pub id: MeshId,
    /// With the name of each bone, if a model gives them.
    pub skin: Option<(Arc<Skin>, Vec<String>)>,
}

impl Importer<'_> {
    /// The first mesh of an `.asset`.
    pub fn unity_mesh_file(&mut self, path: &Path) -> Result<MeshId> {
        Ok(self.stored_mesh(path, None)?.id)
    }

    /// Unity draws nothing where a mesh is gone, so that is a warning.
    pub(super) fn referred_mesh(&mut self, reference: Reference, by: Referrer) -> Option<MeshAsset> {
        if let Some(known) = self.unity.meshes.get(&reference) {
            return known.clone();
        }
        let mesh = self.load_mesh(reference).map_err(|fault| by.blame("mesh", severity_of_absence(&fault), fault));
        let mesh = self.attempt(mesh);
        self.unity.meshes.entry(reference).or_insert(mesh).clone()
    }

    fn load_mesh(&mut self, reference: Reference) -> Result<MeshAsset> {
        if reference.is_builtin() {
            return Ok(MeshAsset { id: self.primitive(builtin::primitive(reference.id)?), skin: None });
        }
        let path = self.asset_path(reference)?;
        match InputKind::of(&path) {
            Some(InputKind::Model) | None => self.mesh_of_model(&path, reference.id),
            Some(_) => self.stored_mesh(&path, Some(reference.id)),
        }
    }

    fn stored_mesh(&mut self, path: &Path, id: Option<i64>) -> Result<MeshAsset> {
        let file = self.unity_file(path)?;
        let document = file.find(id, &[class::MESH]).ok_or_else(|| Diagnostic::error("the file holds no such mesh"));
        let (mesh, skin) =
            document.and_then(|found| stored_mesh(&found.fields)).map_err(|fault| fault.in_file(path))?;
        let skin = (!skin.influences.is_empty()).then(|| (Arc::new(skin), Vec::new()));
        Ok(MeshAsset { id: self.scene.meshes.add(mesh), skin })
    }
}

/// Unity draws around what is gone. What is there but cannot be read leaves our picture short of Unity's.
pub(super) fn severity_of_absence(fault: &Diagnostic) -> Severity {
    if fault.file.is_some() || fault.severity == Severity::Unsupported { fault.severity } else { Severity::Warning }
}

type ReadNumber = fn(&[u8]) -> f32;

/// A `VertexAttributeFormat`: its size, and how to read it.
fn number_format(format: i64) -> Option<(usize, ReadNumber)> {
    Some(match format {
        0 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
        1 => (2, |b| f16::from_le_bytes([b[0], b[1]]).to_f32()),
        2 => (1, |b| f32::from(b[0]) / 255.0),
        3 => (1, |b| (f32::from(b[0] as i8) / 127.0).max(-1.0)),
        4 => (2, |b| f32::from(u16::from_le_bytes([b[0], b[1]])) / 65535.0),
        5 => (2, |b| (f32::from(i16::from_le_bytes([b[0], b[1]])) / 32767.0).max(-1.0)),
        6 | 7 => (1, |b| f32::from(b[0])),
        8 | 9 => (2, |b| f32::from(u16::from_le_bytes([b[0], b[1]]))),
        10 | 11 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as f32),
        _ => return None,
    })
}

/// Each channel's values, padded with (0, 0, 0, 1). Unused channels are empty.
fn channels(mesh: &Value) -> Option<Vec<Vec<Vec4>>> {
    const MAX_STREAMS: usize = 4;
    const MAX_CHANNELS: usize = 14;
    const STREAM_ALIGNMENT: usize = 16;
    let vertices = &mesh["m_VertexData"];
    let count = usize::try_from(vertices["m_VertexCount"].int()?).ok().filter(|&count| count <= MAX_VERTICES)?;
    let data = vertices["_typelessdata"].or(&vertices["m_DataSize"]).bytes();
    // Before Unity 2019, which added this field, number 2 was a colour and the formats after it were one higher.
    let is_old = !mesh["m_BonesAABB"].exists();
    let layouts = vertices["m_Channels"].items().iter().take(MAX_CHANNELS).map(|channel| {
        let [stream, offset, format, dimension] =
            ["stream", "offset", "format", "dimension"].map(|field| channel[field].int().unwrap_or(0) & 0xff);
        let dimension = if is_old && format == 2 && dimension > 0 { 4 } else { (dimension as usize & 0xf).min(4) };
        let (size, read) = number_format(format - i64::from(is_old && format > 2))?;
        ((stream as usize) < MAX_STREAMS).then_some((stream as usize, offset as usize, dimension, size, read))
    });
    let layouts = layouts.collect::<Option<Vec<_>>>()?;
    let mut strides = [0; MAX_STREAMS];
    layouts.iter().for_each(|&(stream, _, dimension, size, _)| strides[stream] += dimension * size);
    let values = layouts.iter().map(|&(stream, offset, dimension, size, read)| {
        let start: usize =
            strides[..stream].iter().map(|stride| (stride * count).next_multiple_of(STREAM_ALIGNMENT)).sum();
        let vertex = |index: usize| {
            let numbers = data.get(start + index * strides[stream] + offset..)?.get(..dimension * size)?;
            let mut padded = Vec4::W;
            numbers.chunks(size).enumerate().for_each(|(axis, number)| padded[axis] = read(number));
            Some(padded)
        };
        (0..if dimension > 0 { count } else { 0 }).map(vertex).collect()
    });
    values.collect()
}

fn stored_mesh(fields: &Value) -> Result<(Mesh, Skin)> {
    const TRIANGLES: i64 = 0;
    const QUADS: i64 = 2;
    if fields["m_CompressedMesh"]["m_Vertices"]["m_NumItems"].int().is_some_and(|count| count > 0) {
        return Err(Diagnostic::unsupported("compressed meshes are not read"));
    }
    let name = fields["m_Name"].text();
    let damaged = || Diagnostic::error(format!("the data of mesh `{name}` does not match its description"));
    let mut channels = channels(fields).ok_or_else(damaged)?;
    let (tangent, color, uvs) = match channels.len() {
        6 => (5, 2, 3..5),
        8 => (7, 2, 3..7),
        _ => (2, 3, 4..12),
    };
    let mut take = |channel: usize| channels.get_mut(channel).map(std::mem::take).unwrap_or_default();
    let mut data = MeshData {
        name: name.into(),
        positions: take(0).into_iter().map(Vec4::truncate).collect(),
        normals: take(1).into_iter().map(Vec4::truncate).collect(),
        tangents: take(tangent),
        colors: take(color),
        uvs: uvs.map(&mut take).collect(),
        ..MeshData::default()
    };
    while data.uvs.pop_if(|set| set.is_empty()).is_some() {}
    let buffer = fields["m_IndexBuffer"].bytes();
    let index_size = if fields["m_IndexFormat"].int() == Some(1) { 4 } else { 2 };
    for submesh in fields["m_SubMeshes"].items() {
        let [first, count, base] =
            ["firstByte", "indexCount", "baseVertex"].map(|field| submesh[field].int().unwrap_or(0) as u32);
        let bytes = buffer.get(first as usize..).and_then(|rest| rest.get(..count as usize * index_size));
        let indices = bytes.filter(|_| data.indices.len() <= buffer.len()).ok_or_else(damaged)?.chunks(index_size);
        let indices = indices.map(|index| index.iter().rev().fold(0, |all, &byte| all << 8 | u32::from(byte)));
        let indices: Vec<_> = indices.map(|index| index.saturating_add(base)).collect();
        let start = data.indices.len() as u32;
        match submesh["topology"].int().unwrap_or(TRIANGLES) {
            TRIANGLES => data.indices.extend(indices),
            QUADS => data.indices.extend(indices.as_chunks().0.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d])),
            _ => return Err(Diagnostic::unsupported(format!("mesh `{name}` is made of lines or points"))),
        }
        data.submeshes.push(start..data.indices.len() as u32);
    }
    let skin = skin(fields, take(12), take(13));
    let mesh = Mesh::new(data)?;
    // Scripts widen the box for shaders that move vertices.
    let saved = fields["m_LocalAABB"]["m_Center"].vec3().zip(fields["m_LocalAABB"]["m_Extent"].vec3());
    let corners = saved.iter().flat_map(|&(center, extents)| Bounds { center, extents }.corners());
    let bounds = Bounds::around(corners.chain(mesh.bounds().corners())).unwrap_or_default();
    Ok((mesh.with_bounds(bounds), skin))
}

fn skin(mesh: &Value, weights: Vec<Vec4>, bones: Vec<Vec4>) -> Skin {
    let number = |value: &Value, key: String| value[&key].float().unwrap_or(0.0);
    let listed = mesh["m_Skin"].items().iter().map(|vertex| -> Influences {
        [0, 1, 2, 3].map(|i| (number(vertex, format!("boneIndex[{i}]")) as u32, number(vertex, format!("weight[{i}]"))))
    });
    let streamed = bones.iter().enumerate().map(|(vertex, bones)| {
        let mut weights = weights.get(vertex).copied().unwrap_or(Vec4::X);
        // The weights sum to one, which also undoes the padding of a channel that has fewer than four.
        weights.w = (1.0 - weights.truncate().element_sum()).max(0.0);
        [0, 1, 2, 3].map(|i| (bones[i] as u32, weights[i]))
    });
    let matrix = |pose| Mat4::from_cols_array(&std::array::from_fn(|i| number(pose, format!("e{}{}", i % 4, i / 4))));
    Skin {
        bind_poses: mesh["m_BindPose"].items().iter().map(matrix).collect(),
        influences: listed.chain(streamed).collect(),
    }
}
