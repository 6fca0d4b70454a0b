//! The "field" scenes. `benches/bevy-field` builds the same ones, mirrored in z because Bevy is right-handed.

use std::{
    f32::consts::{PI, TAU},
    path::Path,
    sync::Arc,
};

use glam::{Quat, Vec3, vec3, vec4};

use crate::{
    Result,
    compile::ShaderLoader,
    math::{ColorSpace, Transform, euler, linear_to_srgb},
    scene::*,
    shader::{BlendFactor, Filter, Shader, queue},
};

const SHADER: &str = include_str!("../../../assets/bench/field.shader");

/// A field's numbers.
#[derive(Clone, Copy)]
pub struct Field {
    pub objects: usize,
    pub meshes: usize,
    pub materials: usize,
    pub textures: usize,
    pub shaders: usize,
    pub shape: fn(usize) -> MeshData,
    pub is_transparent: bool,
}

impl Field {
    pub const fn of_boxes(objects: usize, meshes: usize, materials: usize) -> Self {
        Self { objects, meshes, materials, textures: 16, shaders: 1, shape: cuboid, is_transparent: false }
    }

    pub fn side(&self) -> usize {
        (self.objects as f64).sqrt().ceil() as usize
    }

    pub fn build(&self) -> Result<Scene> {
        let mut scene = Scene::new();
        scene.settings.color_space = ColorSpace::Linear;
        let (side, loader) = (self.side(), ShaderLoader::new(Vec::new()));
        scene.camera = Camera {
            position: Vec3::Y * 0.15 * side as f32,
            far: 5000.0,
            clear: Clear::Color,
            background: glam::Vec4::W,
            ..Camera::default()
        };
        let rotation = Quat::from_rotation_arc(Vec3::Z, vec3(-0.4, -0.8, 0.45).normalize());
        scene.lights.add(Light { rotation, color: Vec3::ONE, shadows: Shadows::None, ..Light::default() });

        let shaders = (0..self.shaders).map(|index| {
            // Each further shader differs in a constant, and so is a program of its own.
            let text = SHADER.replace("shade(i, 0.15)", &format!("shade(i, {})", 0.15 + index as f32 * 1e-4));
            loader.load_source(Path::new("field.shader"), &text).map_err(|mut errors| errors.swap_remove(0).into())
        });
        let shaders = shaders.collect::<Result<Vec<Arc<Shader>>>>()?;
        let meshes = (0..self.meshes)
            .map(|index| Ok(scene.meshes.add(Mesh::new((self.shape)(index))?)))
            .collect::<Result<Vec<_>>>()?;
        let textures =
            (0..self.textures).map(|index| Ok(scene.textures.add(checker(index % 16)?))).collect::<Result<Vec<_>>>()?;
        let materials = (0..self.materials).map(|index| {
            let tint = (0.2 + 0.8 * spread_vector(index)).map(linear_to_srgb);
            let mut material = Material::new(shaders[index % shaders.len()].clone())
                .with("_Color", tint.extend(if self.is_transparent { 0.5 } else { 1.0 }))
                .with("_Gloss", 8.0 + 120.0 * spread(index, 3))
                .with("_MainTex", textures[index % textures.len()]);
            if self.is_transparent {
                material.set("_SrcBlend", BlendFactor::SrcAlpha as u8 as f32);
                material.set("_DstBlend", BlendFactor::OneMinusSrcAlpha as u8 as f32);
                material.set("_ZWrite", 0.0);
                material.queue = Some(queue::TRANSPARENT);
            }
            scene.materials.add(material)
        });
        let materials: Vec<_> = materials.collect();
        let along = |cell: usize| 2.0 * cell as f32 - (side - 1) as f32;
        for index in 0..self.objects {
            let object = Object::new(meshes[index * 7919 % meshes.len()], materials[index * 104_729 % materials.len()]);
            let rotation = Quat::from_rotation_y(-(index as f64 * 0.618 % std::f64::consts::TAU) as f32);
            scene.objects.add(
                object,
                Transform { rotation, ..Transform::at(vec3(along(index % side), 0.0, -along(index / side))) },
            );
        }
        Ok(scene)
    }
}

/// The camera looks 25 degrees down, and turns half a degree a frame.
pub fn turn_camera(scene: &mut Scene, frame: u32) {
    scene.camera.rotation = euler(vec3(25.0, -0.5 * frame as f32, 0.0));
}

/// Gives the sun soft shadows, and adds 16 point lights on a ring around the camera.
pub fn add_lights(scene: &mut Scene) -> Result<()> {
    let suns: Vec<_> = scene.lights.iter().map(|(id, _)| id).collect();
    suns.into_iter().try_for_each(|sun| scene.lights.get_mut(sun).map(|sun| sun.shadows = Shadows::Soft))?;
    for index in 0..16 {
        let (sin, cos) = (index as f32 * TAU / 16.0).sin_cos();
        let (position, color) = (vec3(70.0 * cos, 4.0, -70.0 * sin), spread_vector(index + 1).map(linear_to_srgb));
        scene.lights.add(Light {
            kind: LightKind::Point,
            position,
            color,
            range: 20.0,
            shadows: Shadows::None,
            ..Light::default()
        });
    }
    Ok(())
}

/// A low-discrepancy value from 0 to 1.
pub fn spread(index: usize, axis: usize) -> f32 {
    (index as f64 * [0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9, 0.618_033_988_7][axis]).fract() as f32
}

fn spread_vector(index: usize) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| spread(index, axis)))
}

fn checker(index: usize) -> Result<Texture> {
    let (cell, dark) = (2 << (index % 4), 90 + 25 * (index / 4) as u8);
    let shade = |at: usize| if (at % 64 / cell + at / 64 / cell).is_multiple_of(2) { 255 } else { dark };
    let mut texture = Texture::rgba(64, 64, (0..64 * 64).map(shade).map(|v| [v, v, v, 255]).collect::<Vec<_>>())?;
    texture.sampler.filter = Filter::Trilinear;
    Ok(texture)
}

fn cuboid(index: usize) -> MeshData {
    static CUBE: std::sync::LazyLock<Mesh> = std::sync::LazyLock::new(|| Primitive::Cube.mesh());
    let (cube, size) = (CUBE.data(), 0.6 + 0.8 * spread_vector(index));
    MeshData {
        positions: cube.positions.iter().map(|&corner| corner * size).collect(),
        tangents: Vec::new(),
        ..cube.clone()
    }
}

/// 512 triangles.
pub fn small_sphere(index: usize) -> MeshData {
    sphere(0.4 + 0.3 * spread(index, 3), 16, 17)
}

/// A sphere with its poles along z, and `2 * sectors * (stacks - 1)` triangles.
pub fn sphere(radius: f32, sectors: u32, stacks: u32) -> MeshData {
    let mut mesh = MeshData { uvs: vec![Vec::new()], ..MeshData::default() };
    for (stack, sector) in (0..=stacks).flat_map(|stack| (0..=sectors).map(move |sector| (stack, sector))) {
        let (u, v) = (sector as f32 / sectors as f32, stack as f32 / stacks as f32);
        let normal = (glam::Vec2::from_angle(u * TAU) * (v * PI).sin()).extend(-(v * PI).cos());
        let (here, below) = (mesh.positions.len() as u32, mesh.positions.len() as u32 + sectors + 1);
        mesh.positions.push(normal * radius);
        mesh.normals.push(normal);
        mesh.uvs[0].push(vec4(u, v, 0.0, 1.0));
        if sector < sectors && (1..stacks).contains(&stack) {
            mesh.indices.extend([here, here + 1, below]);
        }
        if sector < sectors && stack + 1 < stacks {
            mesh.indices.extend([here + 1, below + 1, below]);
        }
    }
    mesh
}
