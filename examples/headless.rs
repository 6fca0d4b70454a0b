//! A first picture: a ShaderLab shader on a sphere, written to a PNG.

use shadewick::{
    compile::ShaderLoader,
    glam::vec4,
    math::Transform,
    render::{FrameOptions, Renderer, RendererOptions},
    scene::{Light, Material, Object, Primitive, Scene},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `load` reads a .shader file of your own.
    let shader = ShaderLoader::new(Vec::new()).builtin("Standard").ok_or("no such shader")?;

    let mut scene = Scene::new();
    let mesh = scene.meshes.add(Primitive::Sphere.mesh());
    let material = scene.materials.add(Material::new(shader).with("_Color", vec4(0.9, 0.3, 0.2, 1.0)));
    scene.objects.add(Object::new(mesh, material), Transform::default());
    scene.lights.add(Light::default());
    let bounds = scene.bounds().ok_or("the scene is empty")?;
    scene.camera.frame(bounds, 640.0 / 360.0);

    let mut renderer = Renderer::new(&RendererOptions::default())?;
    let picture = renderer.picture(&mut scene, &FrameOptions::sized(640, 360))?;
    renderer.take_diagnostics().iter().for_each(|message| eprintln!("{message}"));

    let path = std::env::args().nth(1).unwrap_or("sphere.png".into());
    Ok(image::save_buffer(path, picture.pixels.as_flattened(), 640, 360, image::ColorType::Rgba8)?)
}
