//! Camera textures, GrabPass, image effects, script values and targets, against values worked out here.

use shadewick::{
    glam::{Mat4, Quat, UVec3, Vec3, Vec4, vec3, vec4},
    math::{Projection, Transform},
    render::{DebugView, FrameOptions},
    scene::*,
    shader::TextureKind,
};

use crate::support::*;

const LATE: &str = r#"Tags { "Queue" = "Transparent" }"#;
const EFFECT: &str = "Cull Off ZWrite Off ZTest Always";

fn flat(color: Vec4) -> Material {
    material_of(&(r#"Tags { "RenderType" = "Opaque" }"#.to_owned() + &pass("", "", "_Color"))).with("_Color", color)
}

/// A red quad over the top left quarter of the stage, 6 from the camera.
fn corner() -> Scene {
    let mut scene = stage();
    add(&mut scene, Primitive::Quad, flat(vec4(0.8, 0.0, 0.0, 1.0)), Transform::at(vec3(-0.5, 0.5, 1.0)));
    scene
}

fn stages(renderer: &mut Checked) -> Vec<&'static str> {
    renderer.stats().unwrap().batches.iter().map(|batch| batch.stage).collect()
}

#[test]
fn the_depth_textures_are_drawn_only_for_shaders_that_read_them() {
    let (mut scene, mut renderer) = (corner(), Checked::new());
    scene.camera.projection = Projection::Perspective { fov: 20.0 };
    renderer.draw(&mut scene, 8, 8);
    assert_eq!(stages(&mut renderer), ["opaque"]);

    let raw = "SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, i.screen)";
    let depth =
        pass("", "sampler2D _CameraDepthTexture;", &format!("float4(LinearEyeDepth({raw}) / 20, {raw} * 10, 0, 1)"));
    let reader = add(&mut scene, Primitive::Quad, material_of(&(LATE.to_owned() + &depth)), filling(0.0));
    let picture = renderer.draw(&mut scene, 8, 8);
    assert_color(picture.at(2, 2), vec3(0.3, 10.0 * 0.3 * (20.0 / 6.0 - 1.0) / 19.7, 0.0), 1.0);
    assert_color(picture.at(2, 6), Vec3::X, 1.0);
    assert_eq!(stages(&mut renderer), ["depth", "opaque", "transparent"]);

    scene.objects.remove(reader).unwrap();
    scene.objects.update_transforms(|_, transform| transform.rotation = Quat::from_rotation_y(0.5));
    let decode = "sampler2D _CameraDepthNormalsTexture;
        float4 show(float4 at) { float z; float3 n; DecodeDepthNormal(tex2Dproj(_CameraDepthNormalsTexture, at), z, n); return float4(-n.x, n.z, z, 1); }";
    add(
        &mut scene,
        Primitive::Quad,
        material_of(&(LATE.to_owned() + &pass("", decode, "show(i.screen)"))),
        filling(0.0),
    );
    assert_color(renderer.draw(&mut scene, 64, 64).at(17, 17), vec3(0.5f32.sin(), 0.5f32.cos(), 0.3), 3.0);
}

#[test]
fn an_unnamed_grab_is_taken_for_each_object_and_a_named_one_once() {
    let mut renderer = Checked::new();
    for (grab, texture, expected) in [("", "_GrabTexture", 0.2), ("\"_Behind\"", "_Behind", 0.4)] {
        for msaa in [1, 4] {
            let mut scene = corner();
            scene.settings.msaa = msaa;
            let halve = pass("", &format!("sampler2D {texture};"), &format!("tex2Dproj({texture}, i.grab) * 0.5"));
            let glass = material_of(&format!("{LATE} GrabPass {{ {grab} }} {halve}"));
            add(&mut scene, Primitive::Quad, glass.clone(), filling(0.0));
            add(&mut scene, Primitive::Quad, glass, filling(-1.0));
            let picture = renderer.draw(&mut scene, 8, 8);
            assert_color(picture.at(2, 2), Vec3::X * expected, 1.0);
            assert_color(picture.at(2, 6), Vec3::ZERO, 0.0);
        }
    }
}

#[test]
fn effects_chain_through_named_targets() {
    let mut scene = corner();
    let textures = "sampler2D _MainTex, _Small; float4 _MainTex_TexelSize, _Small_TexelSize;";
    let swap = pass(EFFECT, textures, "tex2D(_MainTex, i.uv).grba");
    let combine = pass(
        EFFECT,
        textures,
        "tex2D(_MainTex, i.uv) * 0.5 + tex2D(_Small, i.uv) + float4(0, 0, _Small_TexelSize.z / _MainTex_TexelSize.z, 0)",
    );
    let material = scene.materials.add(material_of(&(swap + &combine)));
    scene.camera.effects = vec![
        Blit { pass: Some(0), target: Some("_Small".into()), downsample: 2, ..Blit::new(material) },
        Blit { pass: Some(1), ..Blit::new(material) },
    ];
    let mut renderer = Checked::new();
    let picture = renderer.draw(&mut scene, 16, 16);
    assert_color(picture.at(3, 3), vec3(0.4, 0.8, 0.5), 1.0);
    assert_color(picture.at(3, 12), vec3(0.0, 0.0, 0.5), 1.0);
    scene.camera.effects[1].source = Some("_Nothing".into());
    assert!(renderer.render(&mut scene, &FrameOptions::sized(4, 4)).unwrap_err().to_string().contains("_Nothing"));
}

#[test]
fn cameras_draw_into_textures_and_over_each_other() {
    let mut scene = corner();
    let texture = scene.textures.add(Texture::new(TextureKind::Flat, UVec3::new(16, 16, 1), Texels::Drawn).unwrap());
    scene.extra_cameras.push(Camera {
        target: Some(texture),
        culling_mask: 1,
        background: Vec4::Z,
        ..scene.camera.clone()
    });
    let screen = material_of(&pass("", "sampler2D _MainTex;", "tex2D(_MainTex, i.uv)")).with("_MainTex", texture);
    let screen = add(&mut scene, Primitive::Quad, screen, Transform::at(vec3(0.5, -0.5, 0.0)));
    scene.objects.get_mut(screen).unwrap().layer = 1;
    // Farther than the red quad, but on top of it because its camera comes later.
    let overlay = add(&mut scene, Primitive::Quad, flat(Vec4::Y), Transform::at(vec3(-1.0, 1.0, 5.0)));
    scene.objects.get_mut(overlay).unwrap().layer = 2;
    scene.extra_cameras.push(Camera { clear: Clear::Depth, culling_mask: 4, ..scene.camera.clone() });
    let picture = Checked::new().draw(&mut scene, 16, 16);
    for (x, y, color) in [(9, 9, Vec3::X * 0.8), (9, 14, Vec3::Z), (1, 1, Vec3::Y), (6, 6, Vec3::X * 0.8)] {
        assert_color(picture.at(x, y), color, 1.0);
    }
}

#[test]
fn values_come_from_the_object_the_material_or_a_global_in_one_draw() {
    let mut scene = stage();
    let declarations = "float _Level, _List[3]; float4x4 _Turn; StructuredBuffer<float2> _Pairs;";
    let material = material_of(&pass(
        "",
        declarations,
        "float4(_Level, _List[2] + mul(_Turn, float4(0, 0, 0, 1)).y, _Pairs[1].x + _SinTime.w, 1)",
    ));
    let objects = [(-0.5, None), (0.0, Some(0.4)), (0.5, Some(0.4))].map(|(x, level)| {
        let material = level.into_iter().fold(material.clone(), |material, level| material.with("_Level", level));
        add(&mut scene, Primitive::Quad, material, Transform { scale: Vec3::splat(0.4), ..Transform::at(Vec3::X * x) })
    });
    scene.objects.get_mut(objects[2]).unwrap().properties =
        Some(Box::new([("_Level".into(), Value::Float(0.6))].into()));
    let globals = [
        ("_Level", Value::Float(0.2)),
        ("_List", Value::Floats(vec![9.0, 9.0, 0.1])),
        ("_Turn", Mat4::from_translation(Vec3::Y * 0.3).into()),
        ("_Pairs", Value::Buffer([9.0, 9.0, 0.25, 9.0f32].map(f32::to_bits).into())),
    ];
    scene.globals.extend(globals.map(|(name, value)| (name.to_owned(), value)));
    scene.time = 0.5;
    let mut renderer = Checked::new();
    for global in [0.2, 0.9] {
        scene.globals.insert("_Level".into(), Value::Float(global));
        let picture = renderer.draw(&mut scene, 16, 16);
        for (x, level) in [(4, global), (8, 0.4), (12, 0.6)] {
            assert_color(picture.at(x, 8), vec3(level, 0.4, 0.25 + 0.5f32.sin()), 1.0);
        }
        let stats = renderer.stats().unwrap();
        assert!(stats.draw_calls == 1 && stats.is_animated);
    }
}

#[test]
fn targets_keep_coverage_bright_colours_and_alpha() {
    let (mut scene, mut renderer) = (stage(), Checked::new());
    // Its right edge runs down the middle of column 2.
    add(
        &mut scene,
        Primitive::Quad,
        flat(vec4(3.0, 0.5, 0.0, 1.0)),
        Transform { scale: vec3(2.0, 9.0, 1.0), ..Transform::at(Vec3::NEG_X * 0.75) },
    );
    scene.settings.msaa = 4;
    assert_color(renderer.draw(&mut scene, 4, 4).at(2, 1), vec3(0.5, 0.25, 0.0), 1.0);
    (scene.settings.hdr, scene.settings.transparent_background) = (true, true);
    let picture = renderer.picture_hdr(&mut scene, &FrameOptions::sized(4, 4)).unwrap();
    assert!(
        Vec4::from(picture.at(0, 1)).abs_diff_eq(vec4(3f32.powf(2.2), 0.214, 0.0, 1.0), 0.01),
        "{:?}",
        picture.at(0, 1)
    );
    assert_eq!((picture.at(2, 1)[3], picture.at(3, 1)), (0.5, [0.0; 4]));
}

#[test]
fn transparent_objects_go_back_to_front_after_the_stencil_is_set() {
    let mut scene = stage();
    let mask = pass("ColorMask 0 ZWrite Off Stencil { Ref 3 Pass Replace }", "", "_Color");
    add(&mut scene, Primitive::Quad, material_of(&mask), Transform::at(vec3(-0.5, 0.5, 0.0)));
    let veil = material_of(
        &(LATE.to_owned()
            + &pass("Blend SrcAlpha OneMinusSrcAlpha ZWrite Off Stencil { Ref 3 Comp Equal }", "", "_Color")),
    );
    for (z, color) in [(2.0, Vec3::Y), (1.0, Vec3::X), (3.0, Vec3::Z)] {
        add(&mut scene, Primitive::Quad, veil.clone().with("_Color", color.extend(0.5)), filling(z));
    }
    let picture = Checked::new().draw(&mut scene, 8, 8);
    assert_color(picture.at(2, 2), vec3(0.5, 0.25, 0.125), 1.0);
    assert_color(picture.at(6, 6), Vec3::ZERO, 0.0);
}

#[test]
fn shaders_get_the_whole_matrix_chain() {
    let mut renderer = Checked::new();
    for projection in [Projection::Perspective { fov: 50.0 }, Projection::Orthographic { size: 1.0 }] {
        let mut scene = stage();
        (scene.camera.projection, scene.camera.rotation) = (projection, Quat::from_rotation_z(0.3));
        let parent = scene
            .objects
            .add(Object::default(), Transform { scale: vec3(-3.0, 2.0, 0.7), ..Transform::at(Vec3::Y * 0.1) });
        let names =
            ["M", "V", "P", "VP", "MV", "MVP", "I_V", "IT_MV", "T_MV"].map(|name| format!("UNITY_MATRIX_{name}"));
        let names = [&names[..], &["unity_WorldToObject".into()]].concat();
        let checks: String =
            names.iter().enumerate().map(|(index, name)| format!("same({name}, _Expected[{index}]) * ")).collect();
        let same = "float4x4 _Expected[10]; float same(float4x4 a, float4x4 b) { return all(abs(a - b) < 1e-3); }";
        let material = material_of(&pass("Cull Off", same, &format!("float4(0, {checks} 1, 0, 1)")));
        let quad = add(
            &mut scene,
            Primitive::Quad,
            material,
            Transform { rotation: Quat::from_rotation_y(0.7), ..Transform::default() },
        );
        scene.objects.set_parent(quad, Some(parent)).unwrap();
        let chain = scene.camera.matrix_chain(scene.objects.world_matrix(quad).unwrap().into(), 1.0);
        let (m, v, mv) = (chain.m, chain.v, chain.mv());
        let expected =
            vec![m, v, chain.p, chain.vp(), mv, chain.mvp(), v.inverse(), chain.it_mv(), mv.transpose(), m.inverse()];
        scene.globals.insert("_Expected".into(), Value::Matrices(expected));
        assert_color(renderer.draw(&mut scene, 16, 16).at(8, 8), Vec3::Y, 0.0);
    }
}

#[test]
fn the_learning_views_and_the_frame_debugger_show_what_they_say() {
    let (mut scene, mut renderer) = (corner(), Checked::new());
    add(
        &mut scene,
        Primitive::Quad,
        material_of(&(LATE.to_owned() + &pass("", "", "float4(0, 0, 1, 1)"))),
        filling(0.0),
    );
    let mut show = |view, last_batch| {
        renderer.picture(&mut scene, &FrameOptions { view, last_batch, ..FrameOptions::sized(8, 8) }).unwrap()
    };
    assert_color(show(DebugView::Shaded, Some(0)).at(1, 1), Vec3::X * 0.8, 1.0);
    assert_color(show(DebugView::Shaded, Some(1)).at(1, 1), Vec3::Z, 0.0);
    assert_color(show(DebugView::Uv, None).at(1, 1), vec3(1.5, 6.5, 0.0) / 8.0, 1.0);
    assert_color(show(DebugView::Depth, None).at(1, 1), Vec3::splat(15.0 / 19.7), 1.0);
    let overdraw = show(DebugView::Overdraw, None);
    assert_eq!(overdraw.at(1, 1)[0], 2 * overdraw.at(6, 6)[0]);
    assert_ne!(show(DebugView::Batches, Some(0)).at(1, 1), show(DebugView::Batches, None).at(1, 1));
    assert_eq!(show(DebugView::Wireframe, None).at(6, 4), [0, 0, 0, 255]);
}

#[test]
fn several_draws_of_a_loop_with_a_budget_do_not_race() {
    let mut scene = stage();
    let sum = "float sum() { float total = 0; for (int i = 0; i < _Color.r * 8; i++) total += 0.125; return total; }";
    // The loop runs in the vertex stage too, through the sway.
    let material =
        material_of(&pass("", &format!("{sum}\n#define SWAY\n#define _Sway (sum() * 1e-3)"), "float4(sum(), 0, 0, 1)"));
    for (x, red) in [(-0.5, 0.25), (0.5, 0.75)] {
        add(&mut scene, Primitive::Quad, material.clone().with("_Color", Vec4::X * red), Transform::at(Vec3::X * x));
    }
    let picture = Checked::new().draw(&mut scene, 8, 8);
    assert_color(picture.at(2, 4), Vec3::X * 0.25, 1.0);
    assert_color(picture.at(6, 4), Vec3::X * 0.75, 1.0);
}
