//! Lights, shadows and the environment, against values worked out from Unity's formulas.

use shadewick::{
    glam::{Quat, UVec3, Vec3, Vec4, vec3},
    math::{Bounds, ColorSpace, Projection, Transform, euler},
    render::FrameOptions,
    scene::*,
    shader::TextureKind,
};

use crate::support::*;

/// Pictures are this wide and high, so that pixel (x, y) shows the point (x - 20, 20 - y) * 2 / 41.
const SIZE: u32 = 41;
const BASE: &str = r#"Tags { "LightMode" = "ForwardBase" }"#;

fn light(kind: LightKind, position: Vec3, color: Vec3) -> Light {
    Light { kind, position, color, rotation: Quat::IDENTITY, range: 4.0, shadows: Shadows::None, ..Light::default() }
}

fn falloff(distance: f32, range: f32) -> f32 {
    let q = (distance / range).powi(2);
    ((1.0 - q) / 0.36).clamp(0.0, 1.0) / (1.0 + 25.0 * q)
}

fn point_of(x: u32, y: u32) -> Vec3 {
    vec3(x as f32 - 20.0, 20.0 - y as f32, 0.0) * 2.0 / SIZE as f32
}

fn wall(body: &str) -> Scene {
    let mut scene = stage();
    add(&mut scene, Primitive::Quad, material_of(body), filling(0.0));
    scene
}

fn decode(value: f32) -> f32 {
    ((value + 0.055) / 1.055).powf(2.4)
}

fn encode(value: f32) -> f32 {
    1.055 * value.powf(1.0 / 2.4) - 0.055
}

#[test]
fn pixel_lights_add_up_with_unitys_falloff_up_to_the_count() {
    let mut scene = wall(&light_passes());
    let [near, far] = [vec3(0.5, 0.0, -0.4), vec3(-0.5, 0.3, -0.9)];
    scene.lights.add(light(LightKind::Directional, Vec3::ZERO, Vec3::Z * 0.25));
    scene.lights.add(light(LightKind::Point, near, Vec3::Y));
    let dimmer = scene.lights.add(light(LightKind::Point, far, Vec3::X));
    let mut renderer = Checked::new();
    let mut check = |scene: &mut Scene, has_dimmer: bool| {
        let picture = renderer.draw(scene, SIZE, SIZE);
        for (x, y) in [(20, 20), (5, 8), (38, 30)] {
            let [green, red] = [near, far].map(|at| falloff(at.distance(point_of(x, y)), 4.0));
            assert_color(picture.at(x, y), vec3(red * f32::from(has_dimmer), green, 0.25), 2.0);
        }
    };
    check(&mut scene, true);
    scene.settings.pixel_light_count = 2;
    check(&mut scene, false);
    scene.lights.get_mut(dimmer).unwrap().importance = Importance::Important;
    scene.settings.pixel_light_count = 3;
    check(&mut scene, true);
    scene.lights.get_mut(dimmer).unwrap().culling_mask = !1;
    check(&mut scene, false);
}

#[test]
fn further_lights_go_to_vertices_and_then_to_harmonics() {
    let vertex = "Shade4PointLights(unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_LightColor[0].rgb, \
        unity_LightColor[1].rgb, unity_LightColor[2].rgb, unity_LightColor[3].rgb, unity_4LightAtten0, i.world, float3(0, 0, -1))";
    let declarations = "#pragma multi_compile_fwdbase\n#ifndef VERTEXLIGHT_ON\n#define Shade4PointLights(a,b,c,d,e,f,g,h,i,j) float3(0,0,0)\n#endif";
    let mut scene =
        wall(&pass(BASE, declarations, &format!("float4({vertex}.r, ShadeSH9(float4(0, 0, -1, 1)).g, 0, 1)")));
    scene.settings.color_space = ColorSpace::Linear;
    for distance in [1.0, 1.1, 1.2, 1.3] {
        scene.lights.add(light(LightKind::Point, Vec3::NEG_Z * distance, Vec3::X));
    }
    scene.lights.add(light(LightKind::Point, Vec3::NEG_Z * 3.0, Vec3::Y));
    let vertex_falloff = |distance: f32| 1.0 / (1.0 + 25.0 / 16.0 * distance * distance);
    let red: f32 = [1.0, 1.1, 1.2, 1.3].map(vertex_falloff).iter().sum();
    let green = vertex_falloff(3.0) * 16.0 / 17.0 * (0.25 + 0.5 + 10.0 / 32.0);
    assert_color(Checked::new().draw(&mut scene, SIZE, SIZE).at(20, 20), vec3(encode(red), encode(green), 0.0), 1.5);
}

#[test]
fn spots_and_cookies_mask_the_light() {
    let mut renderer = Checked::new();
    let mut scene = wall(&light_passes());
    let position = Vec3::NEG_Z * 0.8;
    let spot = scene.lights.add(Light { spot_angle: 90.0, ..light(LightKind::Spot, position, Vec3::ONE) });
    let reach = |x, y| Vec3::splat(falloff(position.distance(point_of(x, y)), 4.0));
    let picture = renderer.draw(&mut scene, SIZE, SIZE);
    assert_color(picture.at(28, 20), reach(28, 20), 2.0);
    // 13 pixels are 0.793 of the cone's radius, where the default cookie has 0.647.
    assert_color(picture.at(33, 20), reach(33, 20) * 0.647, 3.0);
    assert_color(picture.at(38, 20), Vec3::ZERO, 0.0);

    // Only the top right quarter lets light through.
    let mut cookie = Texture::rgba(2, 2, [[0; 4], [0; 4], [0; 4], [255; 4]]).unwrap();
    cookie.sampler.filter = shadewick::shader::Filter::Point;
    scene.lights.get_mut(spot).unwrap().cookie = Some(scene.textures.add(cookie));
    let picture = renderer.draw(&mut scene, SIZE, SIZE);
    assert_color(picture.at(30, 10), reach(30, 10), 2.0);
    assert_color(picture.at(10, 10).max(picture.at(30, 30)), Vec3::ZERO, 0.0);

    let sun = scene.lights.get_mut(spot).unwrap();
    (sun.kind, sun.cookie_size) = (LightKind::Directional, 2.0);
    let picture = renderer.draw(&mut scene, SIZE, SIZE);
    assert_color(picture.at(30, 10), Vec3::ONE, 0.0);
    assert_color(picture.at(10, 10).max(picture.at(30, 30)), Vec3::ZERO, 0.0);

    let faces: Vec<_> = (0..6).map(|face| [if face == 4 { 128 } else { 0 }; 4]).flat_map(|texel| [texel; 16]).collect();
    let cube =
        scene.textures.add(Texture::new(TextureKind::Cube, UVec3::new(4, 4, 6), Texels::Bytes(faces.into())).unwrap());
    let bulb = scene.lights.get_mut(spot).unwrap();
    (bulb.kind, bulb.cookie) = (LightKind::Point, Some(cube));
    assert_color(renderer.draw(&mut scene, SIZE, SIZE).at(20, 20), reach(20, 20) * 0.5, 2.0);
}

#[test]
fn shadows_fall_where_the_geometry_says() {
    let mut renderer = Checked::new();
    for kind in [LightKind::Directional, LightKind::Spot, LightKind::Point] {
        for shadows in [Shadows::Hard, Shadows::Soft] {
            let mut scene = wall(&light_passes());
            scene.settings.shadows =
                ShadowSettings { distance: 12.0, resolution: ShadowResolution::VeryHigh, ..ShadowSettings::default() };
            // Each light's ray through the caster's middle meets the wall at (0.4, 0.5).
            let (position, centre, target) = (vec3(-0.4, -0.1, -2.0), vec3(0.0, 0.2, -1.0), vec3(0.4, 0.5, 0.0));
            let rotation = Quat::from_rotation_arc(Vec3::Z, (target - position).normalize());
            scene.lights.add(Light {
                rotation,
                range: 20.0,
                spot_angle: 120.0,
                shadows,
                shadow_strength: 0.75,
                ..light(kind, position, Vec3::ONE)
            });
            let caster = add(
                &mut scene,
                Primitive::Quad,
                material_of(&light_passes()),
                Transform { scale: Vec3::splat(0.4), ..Transform::at(centre) },
            );
            scene.objects.get_mut(caster).unwrap().cast_shadows = ShadowCasting::ShadowsOnly;
            let picture = renderer.draw(&mut scene, SIZE * 5, SIZE * 5);
            let reach = |x, y| {
                if kind == LightKind::Directional { 1.0 } else { falloff(position.distance(point_of(x, y)), 20.0) }
            };
            for (x, y, share) in [(28, 10, 0.25), (12, 10, 1.0), (28, 28, 1.0), (20, 25, 1.0)] {
                assert_color(picture.at(x * 5 + 2, y * 5 + 2), Vec3::splat(reach(x, y) * share), 3.0);
            }
            scene.objects.get_mut(caster).unwrap().visible = false;
            assert_color(renderer.draw(&mut scene, SIZE, SIZE).at(28, 10), Vec3::splat(reach(28, 10)), 3.0);
        }
    }
}

#[test]
fn every_cascade_holds_its_shadows() {
    let mut scene = stage();
    scene.camera = Camera {
        position: Vec3::Y * 4.0,
        projection: Projection::Perspective { fov: 60.0 },
        far: 500.0,
        ..scene.camera
    };
    scene.lights.add(Light {
        rotation: euler(Vec3::X * 90.0),
        shadows: Shadows::Hard,
        ..light(LightKind::Directional, Vec3::ZERO, Vec3::ONE)
    });
    add(
        &mut scene,
        Primitive::Plane,
        material_of(&light_passes()),
        Transform { scale: Vec3::splat(80.0), ..Transform::default() },
    );
    // A strip high above the left half of the ground.
    let strip = Transform { scale: vec3(100.0, 1.0, 900.0), ..Transform::at(vec3(-50.0, 300.0, 0.0)) };
    add(&mut scene, Primitive::Cube, material_of(&light_passes()), strip);
    let picture = Checked::new().draw(&mut scene, 400, 400);
    for (distance, left) in [(8.0, 0.0), (20.0, 0.0), (50.0, 0.0), (100.0, 0.0), (250.0, 1.0)] {
        let row = (200.0 + 200.0 * 3f32.sqrt() * 4.0 / distance) as u32;
        assert_color(picture.at(180, row), Vec3::splat(left), 0.0);
        assert_color(picture.at(220, row), Vec3::ONE, 0.0);
    }
}

/// A sky whose colour is `expression` of the direction `d`.
fn sky(scene: &mut Scene, expression: &str) {
    let body = pass("Cull Off ZWrite Off", "#define d normalize(i.world)", &format!("float4({expression}, 1)"));
    scene.settings.skybox = Some(scene.materials.add(material_of(&body)));
}

#[test]
fn ambient_light_comes_from_a_colour_a_gradient_or_the_sky() {
    let mut renderer = Checked::new();
    let mut scene =
        wall(&pass(BASE, "#pragma multi_compile_fwdbase", "float4(ShadeSH9(float4(_Color.xyz * 2 - 1, 1)), 1)"));
    let material = scene.materials.iter().next().unwrap().0;
    let mut facing = |scene: &mut Scene, normal: Vec3| {
        scene.materials.get_mut(material).unwrap().set("_Color", (normal * 0.5 + 0.5).extend(1.0));
        renderer.draw(scene, 4, 4).at(1, 1)
    };
    let colors = [vec3(0.9, 0.5, 0.2), vec3(0.3, 0.6, 0.4), vec3(0.2, 0.3, 0.8)];
    scene.settings.ambient =
        Ambient { mode: AmbientMode::Flat, sky: colors[0], equator: colors[1], ground: colors[2], intensity: 1.0 };
    assert_color(facing(&mut scene, Vec3::X), colors[0], 1.0);
    scene.settings.ambient.mode = AmbientMode::Gradient;
    for (normal, color) in [Vec3::Y, Vec3::Z, Vec3::NEG_Y].into_iter().zip(colors) {
        assert_color(facing(&mut scene, normal), color, 1.0);
    }
    // A cosine lobe keeps two thirds of what is linear in the direction.
    scene.settings.ambient.mode = AmbientMode::Skybox;
    sky(&mut scene, "1.055 * pow(0.5 + 0.3 * d, 1 / 2.4) - 0.055");
    for normal in [Vec3::X, Vec3::NEG_Y, Vec3::Z] {
        assert_color(facing(&mut scene, normal), (0.5 + 0.2 * normal).map(encode), 1.5);
    }
}

#[test]
fn the_sky_is_behind_objects_and_in_their_reflections() {
    let mirror = "float4(DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, float3(0.6, 0.48, -0.64), _Sway), unity_SpecCube0_HDR), 1)";
    let mut scene = stage();
    scene.settings.color_space = ColorSpace::Linear;
    (scene.camera.projection, scene.camera.clear) = (Projection::Perspective { fov: 90.0 }, Clear::Skybox);
    let object = add(&mut scene, Primitive::Quad, material_of(&pass(BASE, "", mirror)), filling(0.0));
    sky(&mut scene, "0.5 + 0.4 * d");
    let mut renderer = Checked::new();
    let picture = renderer.draw(&mut scene, SIZE, SIZE);
    assert_color(picture.at(35, 4), (0.5 + 0.4 * (point_of(35, 4) + Vec3::Z).normalize()).map(encode), 1.0);
    let direction = vec3(0.6, 0.48, -0.64);
    assert_color(picture.at(20, 20), (0.5 + 0.4 * direction).map(encode), 1.0);
    // The roughest level is nearly a cosine lobe.
    scene.globals.insert("_Sway".into(), Value::Float(6.0));
    assert_color(
        renderer.draw(&mut scene, SIZE, SIZE).at(20, 20),
        (0.5 + 0.4 * 2.0 / 3.0 * direction).map(encode),
        12.0,
    );

    // A probe sees a green ball in that direction, which the camera does not.
    scene.globals.clear();
    let green = material_of(&pass("", "", "float4(0, 0.5, 0, 1)"));
    add(&mut scene, Primitive::Sphere, green, Transform { scale: Vec3::splat(4.0), ..Transform::at(direction * 20.0) });
    let bounds = Bounds { center: Vec3::ZERO, extents: Vec3::ONE };
    scene.reflection_probes.add(ReflectionProbe { bounds, resolution: 64, ..ReflectionProbe::default() });
    let with_probe = renderer.picture(&mut scene, &FrameOptions::sized(SIZE, SIZE)).unwrap();
    assert_color(with_probe.at(20, 20), Vec3::Y * encode(0.5), 1.0);
    assert_eq!(with_probe.at(35, 4), picture.at(35, 4));
    scene.objects.transform_mut(object).unwrap().position.z = 1.5;
    assert_color(renderer.draw(&mut scene, SIZE, SIZE).at(20, 20), (0.5 + 0.4 * direction).map(encode), 1.0);
}

#[test]
fn fog_follows_each_mode() {
    let mut scene = wall(&pass("", "#pragma multi_compile_fog", "float4(1, 0, 0, 1)"));
    scene.camera.projection = Projection::Perspective { fov: 60.0 };
    // Unity's fog distance runs from 0 at the near plane to `far` at the far plane.
    let z = (5.0 - 0.3) * 20.0 / (20.0 - 0.3f32);
    let mut renderer = Checked::new();
    for (mode, clear) in [
        (FogMode::Linear, (9.0 - z) / 7.0),
        (FogMode::Exp, (-0.15 * z).exp()),
        (FogMode::Exp2, (-(0.15 * z).powi(2)).exp()),
    ] {
        scene.settings.fog = Some(Fog { mode, color: Vec3::Z, density: 0.15, start: 2.0, end: 9.0 });
        assert_color(renderer.draw(&mut scene, SIZE, SIZE).at(20, 20), vec3(clear, 0.0, 1.0 - clear), 1.0);
    }
}

#[test]
fn a_linear_project_decodes_colours_lights_and_textures() {
    let mut scene =
        wall(&pass(BASE, "sampler2D _MainTex;", "float4(_Color.r, _LightColor0.g, tex2D(_MainTex, i.uv).b, 1) * 0.5"));
    scene.settings.color_space = ColorSpace::Linear;
    scene.lights.add(Light { intensity: 1.5, ..light(LightKind::Directional, Vec3::ZERO, Vec3::splat(0.4)) });
    let (material, texture) =
        (scene.materials.iter().next().unwrap().0, scene.textures.add(Texture::rgba(1, 1, [[204; 4]]).unwrap()));
    scene.materials.get_mut(material).unwrap().set("_Color", Vec4::splat(0.7));
    scene.materials.get_mut(material).unwrap().set("_MainTex", texture);
    assert_color(
        Checked::new().draw(&mut scene, 4, 4).at(1, 1),
        vec3(0.7, 0.6, 0.8).map(|value| encode(decode(value) * 0.5)),
        1.0,
    );
}
