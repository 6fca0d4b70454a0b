//! A material written in GLSL and compiled by this crate's build.rs. It batches like any other.

use std::sync::Arc;

use shadewick::{
    glam::{Vec4, vec3, vec4},
    math::Transform,
    render::{FrameOptions, Renderer, RendererOptions},
    scene::{Material, Object, Primitive, Scene},
    shader::{GlslPass, Property, PropertyKind, Shader, StagePair},
};

const SPIRV: StagePair = StagePair {
    vertex: include_bytes!(concat!(env!("OUT_DIR"), "/SW_VERTEX")),
    fragment: include_bytes!(concat!(env!("OUT_DIR"), "/SW_FRAGMENT")),
};

fn main() -> shadewick::Result<()> {
    let properties = vec![
        Property::new("_Color", PropertyKind::Color(Vec4::ONE)),
        Property::new("_Stripes", PropertyKind::Float(3.0)),
    ];
    let shader = Arc::new(Shader::from_glsl("Stripes", properties, [GlslPass::new(SPIRV)]));

    let mut scene = Scene::new();
    scene.camera.position = vec3(0.0, 0.0, -3.0);
    for (x, shape, color) in [(0.0, Primitive::Sphere, vec4(1.0, 0.0, 0.0, 1.0)), (1.2, Primitive::Cube, Vec4::ONE)] {
        let material = scene.materials.add(Material::new(shader.clone()).with("_Color", color));
        scene.objects.add(Object::new(scene.meshes.add(shape.mesh()), material), Transform::at(vec3(x, 0.0, 0.0)));
    }
    let mut renderer = Renderer::new(&RendererOptions::default())?;
    let picture = renderer.picture(&mut scene, &FrameOptions::sized(320, 180))?;
    assert_eq!((picture.at(160, 90), renderer.stats()?.draw_calls), ([255, 0, 0, 255], 1));
    println!("two meshes and two GLSL materials in one draw call");
    Ok(())
}
