//! FBX and OBJ, both through ufbx.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DQuat, DVec3, DVec4, Mat4, Vec3, Vec4, vec4};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{
    Influences, MAX_NODE_DEPTH, MIRROR, Map, Model, ModelSettings, Node, Opacity, ReadBeside, Skin, Surface,
    geometry::Geometry, mirrored, unreadable,
};
use crate::{
    Diagnostic,
    import::{
        MAX_ASSET_BYTES,
        texture::{Content, TextureSettings},
    },
    scene::{MAX_UV_SETS, Mesh},
};

fn load_options<'a>(file_format: ufbx::FileFormat) -> ufbx::LoadOpts<'a> {
    let bounded = || ufbx::AllocatorOpts { memory_limit: MAX_ASSET_BYTES as usize, ..Default::default() };
    ufbx::LoadOpts {
        file_format,
        temp_allocator: bounded(),
        result_allocator: bounded(),
        node_depth_limit: MAX_NODE_DEPTH,
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        ignore_animation: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        space_conversion: ufbx::SpaceConversion::AdjustTransforms,
        // Unity puts each object's origin at its pivot.
        pivot_handling: ufbx::PivotHandling::AdjustToRotationPivot,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ..Default::default()
    }
}

fn load(bytes: &[u8], options: ufbx::LoadOpts) -> Result<ufbx::SceneRoot, Diagnostic> {
    ufbx::load_memory(bytes, options)
        .map_err(|error| unreadable(format!("{} {}", error.description, error.info()).trim()))
}

pub(super) fn read_fbx(bytes: &[u8], settings: &ModelSettings) -> Result<Model, Diagnostic> {
    let scene = load(bytes, load_options(ufbx::FileFormat::Fbx))?;
    let unit = if settings.uses_file_scale { scene.settings.unit_meters as f32 } else { 1.0 };
    let mut model = convert(&scene, settings.scale * unit, settings)?;
    if !settings.preserves_hierarchy {
        model.collapse_root();
    }
    Ok(model)
}

pub(super) fn read_obj(bytes: &[u8], settings: &ModelSettings, beside: &mut ReadBeside) -> Result<Model, Diagnostic> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let library = bytes.split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(b"mtllib"));
    // Unity draws a model whose material library is gone in white, and says nothing.
    let library = library.and_then(|name| beside(String::from_utf8_lossy(name).trim()).ok()).unwrap_or_default();
    let options = ufbx::LoadOpts {
        obj_mtl_data: library.as_slice().into(),
        // Unity makes an object of each group.
        obj_merge_objects: true,

        ..load_options(ufbx::FileFormat::Obj)
    };
    let scene = load(bytes, options)?;
    convert(&scene, settings.scale, settings)
}

fn vector(value: ufbx::Vec3) -> Vec3 {
    DVec3::new(value.x, value.y, value.z).as_vec3()
}

fn color(value: ufbx::Vec4) -> Vec4 {
    DVec4::new(value.x, value.y, value.z, value.w).as_vec4()
}

fn name_of(element: &ufbx::Element) -> String {
    if element.name.is_empty() { "default".into() } else { element.name.to_string() }
}

fn convert(scene: &ufbx::Scene, scale: f32, settings: &ModelSettings) -> Result<Model, Diagnostic> {
    let geometries: Vec<_> = scene.meshes.iter().map(|mesh| geometry(mesh, scale, settings)).collect();
    let completed = geometries.into_par_iter().map(|mut geometry| {
        geometry.complete(settings.smoothing_angle)?;
        Ok((Mesh::new(geometry.data)?, geometry.influences))
    });
    let (meshes, influences): (Vec<_>, Vec<_>) = completed.collect::<Result<_, Diagnostic>>()?;
    let skins = scene.meshes.iter().zip(influences).map(|(mesh, influences)| skin(mesh, influences, scale));
    let skins: Vec<_> = skins.collect();
    // ufbx lists nodes by depth, so parents come first.
    let nodes = scene.nodes.iter().map(|node| {
        let ufbx::Transform { translation, rotation, scale: size } = node.local_transform;
        let rotation = DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w).as_quat();
        let mesh = node.mesh.as_deref().filter(|mesh| mesh.num_triangles > 0);
        let surface = |part: &ufbx::MeshPart| Some(node.materials.get(part.index as usize)?.element.typed_id as usize);
        Node {
            name: name_of(&node.element),
            parent: node.parent.as_ref().map(|parent| parent.element.typed_id as usize),
            transform: mirrored(vector(translation) * scale, rotation, vector(size)),
            mesh: mesh.map(|mesh| mesh.element.typed_id as usize),
            surfaces: mesh.into_iter().flat_map(parts).map(surface).collect(),
            is_hidden: !node.visible,
            skin: mesh.and_then(|mesh| skins[mesh.element.typed_id as usize].clone()),
        }
    });
    let surfaces = scene.materials.iter().map(|material| surface(material)).collect();
    Ok(Model { nodes: nodes.collect(), meshes, surfaces, ..Model::default() })
}

/// Unity orders submeshes by their first face.
fn parts(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::MeshPart> {
    let parts = mesh.material_part_usage_order.iter().map(|&part| &mesh.material_parts[part as usize]);
    parts.filter(|part| part.num_triangles > 0)
}

fn geometry(mesh: &ufbx::Mesh, scale: f32, settings: &ModelSettings) -> Geometry {
    let has_normals = mesh.vertex_normal.exists && !settings.recalculates_normals;
    let has_tangents = settings.imports_tangents && mesh.vertex_tangent.exists && mesh.vertex_bitangent.exists;
    let uv_sets = mesh.uv_sets.as_ref();
    let uv_sets = &uv_sets[..uv_sets.len().min(MAX_UV_SETS)];
    let mut geometry = Geometry::default();
    let Geometry { data, influences } = &mut geometry;
    // Unity names a mesh after the node that holds it.
    data.name = name_of(mesh.element.instances.first().map_or(&mesh.element, |node| &node.element));
    data.uvs = vec![Vec::new(); uv_sets.len()];
    let mut welded = HashMap::<SmallVec<[u32; 8]>, u32>::default();
    let mut corners = vec![0; mesh.max_face_triangles * 3];
    for part in parts(mesh) {
        let start = data.indices.len() as u32;
        for &face in &part.face_indices {
            let count = ufbx::triangulate_face(&mut corners, mesh, mesh.faces[face as usize]) as usize;
            for corner in corners.as_chunks().0[..count].iter().flat_map(|&[a, b, c]| [a, c, b]) {
                let corner = corner as usize;
                let point = mesh.vertex_indices[corner];
                let normal = has_normals.then(|| (vector(mesh.vertex_normal[corner]) * MIRROR).normalize_or(Vec3::Y));
                let tangent = normal.filter(|_| has_tangents).map(|normal| {
                    let [along, across] =
                        [&mesh.vertex_tangent, &mesh.vertex_bitangent].map(|v| vector(v[corner]) * MIRROR);
                    along.normalize_or(Vec3::X).extend(normal.cross(along).dot(across).signum())
                });
                let tint = mesh.vertex_color.exists.then(|| color(mesh.vertex_color[corner]));
                let uvs = uv_sets.iter().map(|set| match set.vertex_uv.exists {
                    true => [set.vertex_uv[corner].x as f32, set.vertex_uv[corner].y as f32],
                    false => [0.0; 2],
                });
                let numbers = normal.iter().flat_map(Vec3::to_array).chain(uvs.clone().flatten());
                let numbers = numbers.chain(tangent.iter().chain(&tint).flat_map(Vec4::to_array));
                data.indices.push(*welded.entry(numbers.map(f32::to_bits).chain([point]).collect()).or_insert_with(
                    || {
                        data.positions.push(vector(mesh.vertex_position[corner]) * MIRROR * scale);
                        data.normals.extend(normal);
                        data.tangents.extend(tangent);
                        data.colors.extend(tint);
                        data.uvs.iter_mut().zip(uvs).for_each(|(set, [u, v])| set.push(vec4(u, v, 0.0, 1.0)));
                        influences.extend(mesh.skin_deformers.first().map(|skin| strongest_bones(skin, point)));
                        data.positions.len() as u32 - 1
                    },
                ));
            }
        }
        data.submeshes.push(start..data.indices.len() as u32);
    }
    if settings.swaps_uvs && data.uvs.len() > 1 {
        data.uvs.swap(0, 1);
    }
    geometry
}

fn strongest_bones(skin: &ufbx::SkinDeformer, point: u32) -> Influences {
    let mut influences = Influences::default();
    if let Some(vertex) = skin.vertices.get(point as usize) {
        // ufbx sorts them, strongest first.
        let weights = skin.weights.as_ref()[vertex.weight_begin as usize..].iter().take(vertex.num_weights as usize);
        influences.iter_mut().zip(weights).for_each(|(slot, bone)| *slot = (bone.cluster_index, bone.weight as f32));
    }
    influences
}

fn skin(mesh: &ufbx::Mesh, influences: Vec<Influences>, scale: f32) -> Option<(Arc<Skin>, Vec<usize>)> {
    let to_unity = Mat4::from_scale(MIRROR * scale);
    let bones = mesh.skin_deformers.first()?.clusters.iter().map(|cluster| {
        let m = &cluster.geometry_to_bone;
        let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
        let bind_pose = to_unity * glam::Affine3A::from_cols_array(&columns.map(|value| value as f32));
        (bind_pose * to_unity.inverse(), cluster.bone_node.as_ref().map_or(0, |node| node.element.typed_id as usize))
    });
    let (bind_poses, nodes) = bones.unzip();
    Some((Arc::new(Skin { bind_poses, influences }), nodes))
}

fn surface(material: &ufbx::Material) -> Surface {
    let (fbx, pbr) = (&material.fbx, &material.pbr);
    let value = |map: &ufbx::MaterialMap| map.has_value.then(|| color(map.value_vec4));
    let slots = [
        ("_MainTex", &pbr.base_color, Content::Color),
        ("_BumpMap", &pbr.normal_map, Content::Normal),
        ("_EmissionMap", &pbr.emission_color, Content::Color),
    ];
    let maps = slots.into_iter().filter_map(|(property, map, content)| {
        let texture = map.texture.as_ref()?.file_textures.first()?;
        let name = [&texture.relative_filename, &texture.filename].into_iter().find(|name| !name.is_empty())?;
        let embedded = (!texture.content.is_empty()).then(|| Arc::from(&*texture.content));
        Some(Map {
            property,
            name: name.to_string(),
            embedded,
            settings: TextureSettings { content, ..Default::default() },
        })
    });
    // A texture takes the place of the colour that it is connected to.
    let tint = |map: &ufbx::MaterialMap, default| match map.texture {
        Some(_) => Vec3::ONE,
        None => value(map).map_or(default, Vec4::truncate),
    };
    let opacity = material.element.props.find_prop("Opacity").map_or(1.0, |opacity| opacity.value_vec4.x as f32);
    Surface {
        name: name_of(&material.element),
        color: tint(&pbr.base_color, Vec3::ONE).extend(opacity),
        metallic: value(&pbr.metalness).map_or(0.0, |metalness| metalness.x),
        smoothness: value(&pbr.roughness).map_or(0.0, |roughness| 1.0 - roughness.x).clamp(0.0, 1.0),
        emission: tint(&pbr.emission_color, Vec3::ZERO) * value(&fbx.emission_factor).map_or(1.0, |factor| factor.x),
        opacity: if opacity < 1.0 { Opacity::Blended } else { Opacity::Opaque },
        maps: maps.collect(),
    }
}
