//! A quad that fills a small picture, for tests that work out by hand what colour a shader gives.

use std::{cell::RefCell, sync::Arc};

use shadewick::{
    compile::ShaderLoader,
    glam::{Quat, Vec3, Vec4, vec3},
    math::{Projection, Transform},
    scene::{
        Ambient, Clear, Light, LightId, Material, MaterialId, Object, ObjectId, Primitive, Scene, Shadows, Texture,
        Value,
    },
    shader::{Filter, Shader},
};

use crate::support::{self, Checked};

/// Odd, so that a pixel lies at the centre.
const SIDE: usize = 9;
pub const AMBIENT: f32 = 0.2;
pub const BACKGROUND: Vec3 = vec3(0.0, 0.0, 0.4);

/// The quad is at the origin and faces an orthographic camera at z = -2. A white sun meets it 60 degrees off its normal,
/// from the right, and the ambient light is flat.
pub struct Swatch {
    pub scene: Scene,
    pub quad: ObjectId,
    pub sun: LightId,
    material: MaterialId,
}

impl Swatch {
    pub fn of(shader: Arc<Shader>) -> Self {
        let mut scene = Scene::new();
        scene.settings.ambient = Ambient::flat(Vec3::splat(AMBIENT));
        scene.settings.reflection_intensity = 0.0;
        scene.camera.position = vec3(0.0, 0.0, -2.0);
        scene.camera.projection = Projection::Orthographic { size: 0.5 };
        (scene.camera.clear, scene.camera.background) = (Clear::Color, BACKGROUND.extend(1.0));
        let rotation = Quat::from_rotation_y(-60_f32.to_radians());
        let sun = scene.lights.add(Light { rotation, color: Vec3::ONE, shadows: Shadows::None, ..Light::default() });
        let (mesh, material) = (scene.meshes.add(Primitive::Quad.mesh()), scene.materials.add(Material::new(shader)));
        let quad = scene.objects.add(Object::new(mesh, material), Transform::at(Vec3::ZERO));
        Self { scene, quad, sun, material }
    }

    pub fn new(properties: &str, sub_shader: &str) -> Self {
        Self::of(load(properties, sub_shader))
    }

    pub fn built_in(name: &str) -> Self {
        Self::of(ShaderLoader::new(Vec::new()).builtin(name).unwrap())
    }

    pub fn material(&mut self) -> &mut Material {
        self.scene.materials.get_mut(self.material).unwrap()
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.material().set(name, value);
        self
    }

    /// Sets a texture of one row, which is not filtered.
    pub fn with_texels(mut self, name: &str, row: &[[u8; 4]]) -> Self {
        let mut texture = Texture::rgba(row.len() as u32, 1, row).unwrap();
        (texture.mipmaps, texture.sampler.filter) = (false, Filter::Point);
        let texture = self.scene.textures.add(texture);
        self.with(name, texture)
    }

    pub fn with_keyword(mut self, keyword: &str) -> Self {
        self.material().keywords.insert(keyword.into());
        self
    }

    /// Top row first, from 0 to 1.
    pub fn pixels(&mut self) -> Vec<Vec3> {
        thread_local!(static RENDERER: RefCell<Checked> = RefCell::new(Checked::new()));
        let picture = RENDERER.with_borrow_mut(|renderer| renderer.draw(&mut self.scene, SIDE as u32, SIDE as u32));
        picture.pixels.iter().map(|&pixel| Vec4::from(pixel.map(f32::from)).truncate() / 255.0).collect()
    }

    /// Checks the pixel `right` pixels from the centre. Each is a ninth of the quad wide.
    #[track_caller]
    pub fn expect_at(&mut self, right: isize, expected: impl Into<Vec3>) -> &mut Self {
        let (found, expected) = (self.pixels()[(SIDE * SIDE / 2).strict_add_signed(right)], expected.into());
        assert!(found.abs_diff_eq(expected, 2.0 / 255.0), "expected {expected}, found {found}");
        self
    }

    #[track_caller]
    pub fn expect(&mut self, expected: impl Into<Vec3>) -> &mut Self {
        self.expect_at(0, expected)
    }
}

pub fn load(properties: &str, sub_shader: &str) -> Arc<Shader> {
    support::shader(&format!("Shader \"Swatch\" {{ Properties {{ {properties} }} SubShader {{\n{sub_shader}\n}} }}"))
}
