//! The GLSL materials, against the lighting formulas worked out here.

use shadewick::{
    glam::{Quat, Vec3, vec3, vec4},
    math::{Transform, euler},
    render::{Fault, stock},
    scene::{Ambient, Light, Material, Object, Primitive, Scene, Texture, Value},
};

use crate::support::*;

fn material(name: &str) -> Material {
    Material::new(stock::shader(&format!("Shadewick/{name}")).unwrap())
}

fn lit_stage() -> (Scene, Vec3) {
    let mut scene = stage();
    scene.settings.ambient = Ambient::flat(Vec3::splat(0.1));
    let rotation = euler(vec3(20.0, -15.0, 0.0));
    scene.lights.add(Light { rotation, color: vec3(0.7, 0.6, 0.5), ..Light::default() });
    (scene, rotation * Vec3::NEG_Z)
}

#[test]
fn the_lighting_models_follow_their_formulas() {
    let mut renderer = Checked::new();
    for model in ["Lambert", "Half Lambert", "Phong", "Blinn-Phong"] {
        for suffix in ["", " Per Vertex"] {
            let (mut scene, l) = lit_stage();
            let tint = vec3(0.9, 0.5, 0.3);
            let material = material(&format!("{model}{suffix}"))
                .with("_Color", tint.extend(1.0))
                .with("_SpecColor", vec4(0.4, 0.4, 0.4, 1.0))
                .with("_Gloss", 6.0);
            // So small that its vertices are lit alike.
            add(&mut scene, Primitive::Quad, material, Transform { scale: Vec3::splat(0.1), ..Transform::default() });
            let (n, v) = (Vec3::NEG_Z, Vec3::NEG_Z);
            let diffuse = if model == "Half Lambert" { 0.5 * n.dot(l) + 0.5 } else { n.dot(l) };
            let highlight = match model {
                "Phong" => (2.0 * n.dot(l) * n - l).dot(v).powi(6),
                "Blinn-Phong" => n.dot((l + v).normalize()).powi(6),
                _ => 0.0,
            };
            let light = vec3(0.7, 0.6, 0.5);
            assert_color(
                renderer.draw(&mut scene, 33, 33).at(16, 16),
                tint * (0.1 + light * diffuse) + light * 0.4 * highlight,
                1.0,
            );
        }
    }
}

#[test]
fn the_views_show_the_quads_attributes() {
    let mut renderer = Checked::new();
    let top_left = vec3(0.125, 0.875, 0.0);
    for (name, expected) in [
        ("UV", top_left),
        ("Normal", vec3(0.5, 0.5, 0.0)),
        ("Tangent", vec3(1.0, 0.5, 0.5)),
        ("Bitangent", vec3(0.5, 1.0, 0.5)),
    ] {
        let mut scene = stage();
        add(&mut scene, Primitive::Quad, material(name), filling(0.0));
        assert_color(renderer.draw(&mut scene, 4, 4).at(0, 0), expected, 1.0);
    }
}

#[test]
fn normals_are_right_under_a_mirrored_shear() {
    let (mut scene, l) = lit_stage();
    let parent =
        scene.objects.add(Object::default(), Transform { scale: vec3(-3.0, 1.0, 0.7), ..Transform::default() });
    let child = Transform { rotation: Quat::from_rotation_y(0.9) * Quat::from_rotation_x(0.4), ..Transform::default() };
    let quad = add(&mut scene, Primitive::Quad, material("Lambert"), child);
    scene.objects.set_parent(quad, Some(parent)).unwrap();
    // The normal from the transformed edges, with no inverse taken.
    let [across, up] = [Vec3::X, Vec3::Y].map(|edge| child.rotation * edge * vec3(-3.0, 1.0, 0.7));
    let normal = across.cross(up).normalize();
    assert!(normal.z < 0.0);
    assert_color(Checked::new().draw(&mut scene, 33, 33).at(16, 16), 0.1 + vec3(0.7, 0.6, 0.5) * normal.dot(l), 1.0);
}

#[test]
fn materials_and_meshes_merge_into_one_draw() {
    let (mut scene, _) = lit_stage();
    let meshes = [Primitive::Cube, Primitive::Sphere].map(|primitive| scene.meshes.add(primitive.mesh()));
    let texture = scene.textures.add(Texture::rgba(1, 1, [[255, 255, 0, 255]]).unwrap());
    for index in 0..25 {
        let tint = Value::Color(vec4(index as f32 / 25.0, 1.0, 1.0, 1.0));
        let material = scene.materials.add(material("Lambert").with("_Color", tint).with("_MainTex", texture));
        let position =
            vec3((index % 5) as f32 - 2.0, (index / 5) as f32 - 2.0, 0.0) * if index == 0 { 9.0 } else { 0.4 };
        scene.objects.add(
            Object::new(meshes[index % 2], material),
            Transform { scale: Vec3::splat(0.3), ..Transform::at(position) },
        );
    }
    let mut renderer = Checked::new();
    let picture = renderer.draw(&mut scene, 100, 100);
    assert!(picture.at(90, 10)[0] > picture.at(50, 50)[0] && picture.at(50, 50)[0] > 0 && picture.at(50, 50)[2] == 0);
    let stats = renderer.stats().unwrap();
    assert_eq!((stats.objects, stats.visible_objects, stats.draw_calls, stats.saved_by_batching), (25, 24, 1, 23));
    assert_eq!(stats.triangles, 12 * (12 + 768));
}

#[test]
fn validation_catches_a_missing_barrier() {
    let mut renderer = Checked::new();
    renderer.inject(Fault::MissingBarrier).unwrap();
    let messages = renderer.take_diagnostics();
    assert!(messages.iter().any(|message| message.message.contains("WRITE_AFTER_WRITE")), "{messages:?}");
}
