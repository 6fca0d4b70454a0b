//! glTF, converted as Unity's plug-ins convert it: x negated, winding reversed, and 1 - v.

use std::{borrow::Cow, sync::Arc};

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Mat4, Quat, Vec3, Vec4, vec4};
use gltf::{
    Accessor, Semantic,
    accessor::{DataType, Dimensions},
    material::AlphaMode,
    mesh::Mode,
    texture::{MagFilter, MinFilter, WrappingMode},
};
use rayon::prelude::*;

use super::{
    Influences, MAX_NODE_DEPTH, MIRROR, Map, Model, Node, Opacity, ReadBeside, Skin, Surface, geometry::Geometry,
    mirrored, unreadable,
};
use crate::{
    Diagnostic,
    import::{
        MAX_ASSET_BYTES,
        texture::{Content, TextureSettings},
    },
    math::linear_to_srgb,
    scene::{MAX_UV_SETS, MAX_VERTICES, Mesh},
    shader::{Filter, Sampler, Wrap},
};

type Result<T> = std::result::Result<T, Diagnostic>;

pub(super) fn read(bytes: &[u8], beside: &mut ReadBeside) -> Result<Model> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let gltf::Gltf { document, mut blob } = parse(bytes)?;
    // Accessors can be shared, or stand for zeros, so a small file could ask for any amount.
    let parts = document.meshes().flat_map(|mesh| mesh.primitives());
    let accessors = parts
        .flat_map(|part| part.attributes().map(|(_, accessor)| accessor).chain(part.indices()).collect::<Vec<_>>());
    let values = accessors.fold(0_u64, |sum, accessor| sum.saturating_add(accessor.count() as u64));
    if values > MAX_ASSET_BYTES / size_of::<Vec4>() as u64 {
        return Err(unreadable(format!("its accessors expand to more than {} MiB", MAX_ASSET_BYTES >> 20)));
    }
    let buffers = document.buffers().map(|buffer| match buffer.source() {
        gltf::buffer::Source::Bin => blob.take().ok_or_else(|| unreadable("its binary chunk is missing")),
        gltf::buffer::Source::Uri(uri) => inline_data(uri)?.map_or_else(|| beside(&file_name(uri)), Ok),
    });
    let buffers = buffers.collect::<Result<Vec<_>>>()?;
    let meshes = document.meshes().collect::<Vec<_>>().into_par_iter().map(|mesh| convert_mesh(&mesh, &buffers));
    let (meshes, influences): (Vec<_>, Vec<_>) = meshes.collect::<Result<_>>()?;
    let images = document.as_json().images.iter().enumerate().map(|(index, image)| {
        let view = image.buffer_view.and_then(|view| document.views().nth(view.value()));
        Ok(match (view, &image.uri) {
            (Some(view), _) => (format!("image {index}"), Some(view_bytes(&view, &buffers)?.into())),
            (None, Some(uri)) => match inline_data(uri)? {
                Some(bytes) => (format!("image {index}"), Some(bytes.into())),
                None => (file_name(uri).into_owned(), None),
            },
            (None, None) => return Err(unreadable(format!("image {index} has no data"))),
        })
    });
    let images = images.collect::<Result<Vec<_>>>()?;
    let surfaces = document.materials().map(|material| surface(&material, &images)).collect();
    let mut model = Model { nodes: nodes(&document, &buffers, &influences)?, meshes, surfaces, ..Model::default() };
    model.collapse_root();
    Ok(model)
}

/// The gltf crate panics on two faults before its validation can report them.
fn parse(bytes: &[u8]) -> Result<gltf::Gltf> {
    const GLB_HEADER_SIZE: u32 = 12;
    let claimed_size = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(4..)?.first_chunk());
    if claimed_size.is_some_and(|&size| !(GLB_HEADER_SIZE..=bytes.len() as u32).contains(&u32::from_le_bytes(size))) {
        return Err(unreadable("the file is cut short"));
    }
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice_without_validation(bytes).map_err(unreadable)?;
    let json = document.into_json();
    let mut attributes = json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|part| part.attributes.values());
    if attributes.any(|accessor| accessor.value() >= json.accessors.len()) {
        return Err(unreadable("a mesh names an accessor that does not exist"));
    }
    Ok(gltf::Gltf { document: gltf::Document::from_json(json).map_err(unreadable)?, blob })
}

fn inline_data(uri: &str) -> Result<Option<Vec<u8>>> {
    let encoded = uri.strip_prefix("data:").and_then(|rest| rest.split_once(','));
    encoded.map(|(_, data)| BASE64_STANDARD.decode(data).map_err(unreadable)).transpose()
}

fn file_name(uri: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
}

fn view_bytes<'a>(view: &gltf::buffer::View, buffers: &'a [Vec<u8>]) -> Result<&'a [u8]> {
    let bytes = buffers[view.buffer().index()].get(view.offset()..).and_then(|rest| rest.get(..view.length()));
    bytes.ok_or_else(|| unreadable(format!("buffer view {} lies outside its buffer", view.index())))
}

/// The gltf crate's readers trust an accessor's type and range, and panic if they are wrong.
fn check(accessor: &Accessor, shapes: &[Dimensions], types: &[DataType], buffers: &[Vec<u8>]) -> Result<()> {
    let holds = |view: gltf::buffer::View, offset: usize, count: usize, size: usize| {
        let stride = view.stride().unwrap_or(size);
        let room = view_bytes(&view, buffers).map_or(0, |bytes| bytes.len().saturating_sub(offset));
        count > 0 && stride >= size && room >= size && count - 1 <= (room - size) / stride
    };
    let (count, size) = (accessor.count(), accessor.size());
    let is_sound = shapes.contains(&accessor.dimensions())
        && types.contains(&accessor.data_type())
        && accessor
            .view()
            .map_or((1..=MAX_VERTICES).contains(&count), |view| holds(view, accessor.offset(), count, size))
        && accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            holds(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && holds(values.view(), values.offset(), sparse.count(), size)
        });
    is_sound.then_some(()).ok_or_else(|| unreadable(format!("accessor {} has a wrong type or range", accessor.index())))
}

fn triangle_parts<'a>(mesh: &gltf::Mesh<'a>) -> impl Iterator<Item = gltf::Primitive<'a>> + use<'a> {
    mesh.primitives().filter(|part| matches!(part.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))
}

fn convert_part(part: &gltf::Primitive, buffers: &[Vec<u8>]) -> Result<Geometry> {
    use DataType::{F32, U8, U16, U32};
    use Dimensions as D;
    for (semantic, accessor) in part.attributes() {
        let (shapes, types): (&[_], &[_]) = match semantic {
            Semantic::Positions | Semantic::Normals => (&[D::Vec3], &[F32]),
            Semantic::Tangents => (&[D::Vec4], &[F32]),
            Semantic::Colors(_) => (&[D::Vec3, D::Vec4], &[U8, U16, F32]),
            Semantic::TexCoords(_) => (&[D::Vec2], &[U8, U16, F32]),
            Semantic::Joints(_) => (&[D::Vec4], &[U8, U16]),
            Semantic::Weights(_) => (&[D::Vec4], &[U8, U16, F32]),
        };
        check(&accessor, shapes, types, buffers)?;
    }
    part.indices().map(|accessor| check(&accessor, &[D::Scalar], &[U8, U16, U32], buffers)).transpose()?;
    let reader = part.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let mut geometry = Geometry::default();
    let data = &mut geometry.data;
    data.positions.extend(reader.read_positions().into_iter().flatten().map(|p| Vec3::from(p) * MIRROR));
    data.normals.extend(reader.read_normals().into_iter().flatten().map(|n| Vec3::from(n) * MIRROR));
    data.tangents.extend(reader.read_tangents().into_iter().flatten().map(|t| Vec4::from(t) * MIRROR.extend(-1.0)));
    data.colors.extend(reader.read_colors(0).into_iter().flat_map(|colors| colors.into_rgba_f32()).map(Vec4::from));
    let uv_sets = (0..MAX_UV_SETS as u32).map_while(|set| reader.read_tex_coords(set));
    data.uvs.extend(uv_sets.map(|set| set.into_f32().map(|[u, v]| vec4(u, 1.0 - v, 0.0, 1.0)).collect()));
    let order: Vec<u32> = match reader.read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None => (0..data.positions.len() as u32).collect(),
    };
    data.indices = match part.mode() {
        Mode::TriangleStrip => {
            (2..order.len()).flat_map(|i| [i - 2, i - i % 2, i - 1 + i % 2]).map(|i| order[i]).collect()
        }
        Mode::TriangleFan => (2..order.len()).flat_map(|i| [0, i, i - 1]).map(|i| order[i]).collect(),
        _ => order.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, c, b]).collect(),
    };
    if let (Some(joints), Some(weights)) = (reader.read_joints(0), reader.read_weights(0)) {
        let pairs = joints.into_u16().zip(weights.into_f32());
        geometry.influences.extend(pairs.map(|(bones, weights)| [0, 1, 2, 3].map(|i| (bones[i].into(), weights[i]))));
        geometry.influences.resize(data.positions.len(), Influences::default());
    }
    // The specification asks for flat normals where there are none.
    geometry.complete(0.0)?;
    Ok(geometry)
}

fn convert_mesh(mesh: &gltf::Mesh, buffers: &[Vec<u8>]) -> Result<(Mesh, Vec<Influences>)> {
    /// Where only some parts have an attribute, the others get its default.
    fn append<T: Copy>(all: &mut Vec<T>, part: &[T], (start, end): (usize, usize), default: T) {
        if !all.is_empty() || !part.is_empty() {
            all.resize(start, default);
            all.extend(part);
            all.resize(end, default);
        }
    }
    let Geometry { mut data, mut influences } = Geometry::default();
    data.name = mesh.name().map_or_else(|| format!("mesh {}", mesh.index()), str::to_owned);
    for part in triangle_parts(mesh) {
        let Geometry { data: part, influences: part_influences } = convert_part(&part, buffers)?;
        let range = (data.positions.len(), data.positions.len() + part.positions.len());
        if range.1 > MAX_VERTICES {
            return Err(unreadable(format!("mesh `{}` has more than {MAX_VERTICES} vertices", data.name)));
        }
        data.positions.extend(part.positions);
        data.normals.extend(part.normals);
        append(&mut data.tangents, &part.tangents, range, vec4(1.0, 0.0, 0.0, 1.0));
        append(&mut data.colors, &part.colors, range, Vec4::ONE);
        append(&mut influences, &part_influences, range, Influences::default());
        data.uvs.resize(data.uvs.len().max(part.uvs.len()), Vec::new());
        for (set, uvs) in data.uvs.iter_mut().enumerate() {
            append(uvs, part.uvs.get(set).map_or(&[], Vec::as_slice), range, Vec4::W);
        }
        let first = data.indices.len() as u32;
        data.indices.extend(part.indices.iter().map(|index| index + range.0 as u32));
        data.submeshes.push(first..data.indices.len() as u32);
    }
    Ok((Mesh::new(data)?, influences))
}

fn nodes(document: &gltf::Document, buffers: &[Vec<u8>], influences: &[Vec<Influences>]) -> Result<Vec<Node>> {
    let roots = document.default_scene().or_else(|| document.scenes().next());
    let mut order: Vec<_> = roots.iter().flat_map(gltf::Scene::nodes).map(|node| (node, 0)).collect();
    // Where each of the file's nodes is in the result, which starts with a root of our own.
    let mut places = vec![0; document.nodes().len()];
    let (mut next, mut depths) = (0, vec![0]);
    while let Some((node, parent)) = order.get(next).cloned() {
        next += 1;
        depths.push(depths[parent] + 1);
        if depths[next] > MAX_NODE_DEPTH {
            return Err(unreadable(format!("its nodes nest more than {MAX_NODE_DEPTH} deep")));
        }
        if std::mem::replace(&mut places[node.index()], next) != 0 {
            return Err(unreadable(format!("node {} has two parents, or is its own ancestor", node.index())));
        }
        order.extend(node.children().map(|child| (child, next)));
    }
    let nodes = order.into_iter().map(|(node, parent)| {
        let (position, rotation, scale) = node.transform().decomposed();
        let skin = node.skin().zip(node.mesh()).map(|(skin, mesh)| {
            let bones: Vec<_> = skin.joints().map(|joint| places[joint.index()]).collect();
            let mut bind_poses = bind_poses(&skin, buffers)?;
            bind_poses.resize(bones.len(), Mat4::IDENTITY);
            Ok::<_, Diagnostic>((Arc::new(Skin { bind_poses, influences: influences[mesh.index()].clone() }), bones))
        });
        Ok(Node {
            name: node.name().map_or_else(|| format!("node {}", node.index()), str::to_owned),
            parent: Some(parent),
            transform: mirrored(position.into(), Quat::from_array(rotation), scale.into()),
            mesh: node.mesh().map(|mesh| mesh.index()),
            surfaces: node.mesh().iter().flat_map(triangle_parts).map(|part| part.material().index()).collect(),
            is_hidden: false,
            skin: skin.transpose()?,
        })
    });
    [Ok(Node::default())].into_iter().chain(nodes).collect()
}

fn bind_poses(skin: &gltf::Skin, buffers: &[Vec<u8>]) -> Result<Vec<Mat4>> {
    let accessor = skin.inverse_bind_matrices();
    accessor.map(|accessor| check(&accessor, &[Dimensions::Mat4], &[DataType::F32], buffers)).transpose()?;
    let reader = skin.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let mirror = Mat4::from_scale(MIRROR);
    let matrices = reader.read_inverse_bind_matrices().into_iter().flatten();
    Ok(matrices.map(|columns| mirror * Mat4::from_cols_array_2d(&columns) * mirror).collect())
}

fn sampler(sampler: &gltf::texture::Sampler) -> Sampler {
    let wrap = |mode| match mode {
        WrappingMode::ClampToEdge => Wrap::Clamp,
        WrappingMode::MirroredRepeat => Wrap::Mirror,
        WrappingMode::Repeat => Wrap::Repeat,
    };
    let filter = match (sampler.mag_filter(), sampler.min_filter()) {
        (Some(MagFilter::Nearest), _) => Filter::Point,
        (_, Some(MinFilter::LinearMipmapLinear)) => Filter::Trilinear,
        _ => Filter::Bilinear,
    };
    Sampler { filter, wrap: [wrap(sampler.wrap_s()), wrap(sampler.wrap_t()), Wrap::Repeat], anisotropy: 0 }
}

fn surface(material: &gltf::Material, images: &[(String, Option<Arc<[u8]>>)]) -> Surface {
    let pbr = material.pbr_metallic_roughness();
    let (metallic, roughness) = (pbr.metallic_factor(), pbr.roughness_factor());
    let packed = Content::MetallicRoughness { metallic, roughness };
    let slots = [
        ("_MainTex", pbr.base_color_texture().map(|info| info.texture()), Content::Color),
        ("_MetallicGlossMap", pbr.metallic_roughness_texture().map(|info| info.texture()), packed),
        ("_BumpMap", material.normal_texture().map(|info| info.texture()), Content::Normal),
        ("_OcclusionMap", material.occlusion_texture().map(|info| info.texture()), Content::Occlusion),
        ("_EmissionMap", material.emissive_texture().map(|info| info.texture()), Content::Color),
    ];
    let maps = slots.into_iter().filter_map(|(property, texture, content)| {
        let texture = texture?;
        let (name, embedded) = images[texture.source().index()].clone();
        let settings = TextureSettings { content, sampler: sampler(&texture.sampler()), ..Default::default() };
        Some(Map { property, name, embedded, settings })
    });
    let color = Vec4::from(pbr.base_color_factor());
    Surface {
        name: material.name().map_or_else(|| format!("material {}", material.index().unwrap_or(0)), str::to_owned),
        color: color.truncate().map(linear_to_srgb).extend(color.w),
        metallic,
        smoothness: 1.0 - roughness,
        emission: Vec3::from(material.emissive_factor()).map(linear_to_srgb),
        opacity: match material.alpha_mode() {
            AlphaMode::Opaque => Opacity::Opaque,
            AlphaMode::Mask => Opacity::Cutout(material.alpha_cutoff().unwrap_or(0.5)),
            AlphaMode::Blend => Opacity::Blended,
        },
        maps: maps.collect(),
    }
}
