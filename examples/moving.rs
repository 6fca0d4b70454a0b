//! 100,000 objects that all move, in one draw call. The argument is the number of frames.

use shadewick::{
    glam::{Vec3, vec3, vec4},
    math::{Transform, euler},
    render::{FrameOptions, Renderer, RendererOptions, stock},
    scene::{Light, Material, Object, Primitive, Scene},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let frames: u32 = std::env::args().nth(1).map_or(Ok(300), |frames| frames.parse())?;
    let shader = stock::shader("Shadewick/Blinn-Phong").ok_or("no such shader")?;

    let mut scene = Scene::new();
    (scene.camera.position, scene.camera.rotation) = (Vec3::Y * 30.0, euler(vec3(35.0, 45.0, 0.0)));
    scene.lights.add(Light::default());
    let mesh = scene.meshes.add(Primitive::Cube.mesh());
    let tinted = |index| Material::new(shader.clone()).with("_Color", vec4(index as f32 / 100.0, 0.5, 0.4, 1.0));
    let materials: Vec<_> = (0..100).map(|index| scene.materials.add(tinted(index))).collect();
    for index in 0..100_000 {
        let position = vec3((index % 316) as f32, 0.0, (index / 316) as f32) * 2.0;
        scene.objects.add(Object::new(mesh, materials[index % 100]), Transform::at(position));
    }

    let mut renderer = Renderer::new(&RendererOptions::default())?;
    for frame in 0..frames {
        let time = frame as f32 / 60.0;
        scene.objects.update_transforms(|_, cube| cube.position.y = (time + cube.position.x * 0.2).sin());
        renderer.render(&mut scene, &FrameOptions::default())?;
    }
    let stats = renderer.stats()?;
    println!("{} of {} objects in {} draw call", stats.visible_objects, stats.objects, stats.draw_calls);
    Ok(())
}
