use shadewick::{
    glam::{vec2, vec3, vec4},
    math::{ColorSpace, Projection},
    scene::{AmbientMode, Clear, FogMode, LightKind, ShadowCasting, Shadows},
};

use super::*;

const CUBE: &str = "{fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}";
const DEFAULT_MATERIAL: &str = "{fileID: 10303, guid: 0000000000000000f000000000000000, type: 0}";

pub fn asset(id: i64, guid: u128) -> String {
    format!("{{fileID: {id}, guid: {guid:032x},\n          type: 3}}")
}

/// One object. `fields` are separated by semicolons.
fn document(class: u32, id: impl std::fmt::Display, fields: &str) -> String {
    format!("--- !u!{class} &{id}\nObject:\n  {}\n", fields.replace("; ", "\n  "))
}

pub fn file(documents: &[String]) -> String {
    format!("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n{}", documents.concat())
}

/// A material of `Tint.shader`.
pub fn material_file(fields: &str) -> String {
    file(&[document(21, 2_100_000, &format!("m_Name: Paint; m_Shader: {}; {fields}", asset(4_800_000, 1)))])
}

/// A game object with the fileID `id`, its transform `id + 1`, and components from `id + 2`.
fn game_object(id: i64, fields: &str, transform: &str, components: &[(u32, &str)]) -> String {
    let parts = [(4, transform)].into_iter().chain(components.iter().copied()).zip(id + 1..);
    let parts =
        parts.map(|((class, fields), own)| document(class, own, &format!("m_GameObject: {{fileID: {id}}}; {fields}")));
    document(1, id, fields) + &parts.collect::<String>()
}

pub fn cube(id: i64, fields: &str, transform: &str, renderer: &str) -> String {
    game_object(id, fields, transform, &[(33, &format!("m_Mesh: {CUBE}")), (23, renderer)])
}

pub fn camera() -> String {
    game_object(900, "m_Name: Camera", "", &[(20, "")])
}

/// Each override is a target's fileID, a path and a value or reference.
fn instance(id: i64, guid: u128, parent: i64, overrides: &[(i64, &str, &str)], more: &str) -> String {
    let overrides = overrides.iter().map(|&(target, path, value)| {
        let (value, reference) = if value.starts_with('{') { ("", value) } else { (value, "{fileID: 0}") };
        format!(
            "{{target: {}, propertyPath: '{path}', value: '{value}', objectReference: {reference}}}",
            asset(target, guid)
        )
    });
    let changes = format!(
        "m_TransformParent: {{fileID: {parent}}}, m_Modifications: [{}]{more}",
        Vec::from_iter(overrides).join(", ")
    );
    document(1001, id, &format!("m_Modification: {{{changes}}}; m_SourcePrefab: {}", asset(100_100_000, guid)))
}

#[test]
fn materials_of_every_age_hold_the_same_values() {
    let project = Project::new();
    project.asset("art/wood.png", 2, png(1, &[[7; 4]]), "");
    let slot = format!("{{m_Texture: {}, m_Scale: {{x: 2, y: 3}}, m_Offset: {{x: 0, y: .5}}}}", asset(2_800_000, 2));
    let values = [
        ("m_TexEnvs", "_MainTex", &*slot),
        ("m_Floats", "_Amount", "1"),
        ("m_Colors", "_Color", "{r: 1, g: .5, b: 0, a: 1}"),
    ];
    type Entry = fn(&str, &str) -> String;
    let forms: [(&str, Entry); 3] = [
        ("m_ValidKeywords: [A, B]", |name, value| format!("    - {name}: {value}\n    - _Stale: {value}")),
        ("m_ShaderKeywords: A\n    B", |name, value| format!("    - first: {{name: {name}}}\n      second: {value}")),
        ("m_ShaderKeywords: [A, B]", |name, value| {
            ["_Stale", name]
                .map(|name| format!("      data:\n        first: {{name: {name}}}\n        second: {value}"))
                .join("\n")
        }),
    ];
    for (keywords, entry) in forms {
        let lists = values.map(|(list, name, value)| format!("    {list}:\n{}", entry(name, value))).join("\n");
        let text = material_file(&format!("{keywords}; m_CustomRenderQueue: -1; m_SavedProperties:\n{lists}"));
        for saved in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            project.write("Paint.mat", saved);
            let loaded = project.clean("Paint.mat");
            let paint = material(&loaded, "Paint");
            assert_eq!(Vec::from_iter(paint.properties.keys()), ["_Amount", "_Color", "_MainTex"]);
            assert_eq!(
                (paint.queue, Vec::from_iter(paint.keywords.iter().map(String::as_str))),
                (None, vec!["A", "B"])
            );
            assert_eq!(paint.properties["_Color"], Value::Color(vec4(1.0, 0.5, 0.0, 1.0)));
            assert_eq!(bytes(texture(&loaded, &paint.properties["_MainTex"])), [[7; 4]]);
            assert!(
                matches!(paint.properties["_MainTex"], Value::Texture(t) if (t.scale, t.offset) == (vec2(2.0, 3.0), vec2(0.0, 0.5)))
            );
        }
    }
    survives_damage(&project, "Paint.mat", "Paint.mat");
}

#[test]
fn a_variant_inherits_from_its_parent_unless_that_is_itself() {
    let project = Project::new();
    let parent = format!("m_Parent: {}", asset(2_100_000, 2));
    project.asset("Base.mat", 2, material_file("m_SavedProperties: {m_Floats: [_Amount: 0.5, _Style: 1]}"), "");
    project.write("Variant.mat", material_file(&format!("{parent}; m_SavedProperties: {{m_Floats: [_Amount: 0.75]}}")));
    let values = material(&project.clean("Variant.mat"), "Variant").properties.clone();
    assert_eq!([&values["_Amount"], &values["_Style"]], [&Value::Float(0.75), &Value::Float(1.0)]);
    project.write("Base.mat", material_file(&parent));
    assert_reports(&project.load("Variant.mat"), Severity::Error, &["cycle"]);
}

#[test]
fn a_scene_is_what_the_game_view_shows() {
    let project = Project::new();
    project.asset("Paint.mat", 2, material_file(""), "");
    project.asset("Spin.cs", 3, "", "");
    project
        .write("../ProjectSettings/ProjectSettings.asset", file(&[document(129, 1, "odd: [; m_ActiveColorSpace: 1")]));
    let level = "{pixelLightCount: 2, shadows: 1, shadowCascades: 2, shadowCascade2Split: 0.25, shadowDistance: 40, antiAliasing: 4}";
    project.write(
        "../ProjectSettings/QualitySettings.asset",
        file(&[document(47, 1, &format!("m_CurrentQuality: 0; m_QualitySettings: [{level}, {{}}]"))]),
    );
    let two = format!("m_CastShadows: 0; m_Materials: [{}, {DEFAULT_MATERIAL}]", asset(2_100_000, 2));
    let turned = "m_LocalPosition: {x: 0, y: 1, z: 0}; m_LocalRotation: {x: 0, y: .70710678, z: 0, w: .70710678}";
    let script = format!("m_Script: {}; m_Text: 'two\n\n'", asset(11_500_000, 3));
    let lens = "m_ClearFlags: 2; orthographic: 1; orthographic size: 2; m_Depth: 0; m_CullingMask: {m_Bits: 5}";
    project.write(
        "Main.unity",
        file(&[
            document(
                104,
                1,
                "m_Fog: 1; m_FogMode: 1; m_AmbientMode: 1; m_SkyboxMaterial: {fileID: 0}; m_Sun: {fileID: 53}",
            ),
            cube(10, "m_Name: Child; m_Layer: 2", "m_Father: {fileID: 21}; m_LocalPosition: {x: 1, y: 0, z: 0}", &two),
            game_object(20, "m_Name: Parent", turned, &[(114, &script), (114, &script), (199, "")]),
            game_object(30, "m_Name: Off; m_IsActive: 0", "", &[(108, "m_Type: 1"), (20, "m_Depth: 9")]),
            cube(
                40,
                "m_Name: Under off",
                "m_Father: {fileID: 31}",
                &format!("m_Materials: [{}]", asset(2_100_000, 99)),
            ),
            game_object(
                50,
                "m_Name: Lamp",
                "m_Father: {fileID: 21}",
                &[(20, lens), (108, "m_Type: 0; m_Intensity: 3; m_BounceIntensity: 1; m_Shadows: {m_Type: 2}")],
            ),
            game_object(60, "m_Name: Hidden behind", "", &[(20, "m_Depth: -1")]),
            game_object(70, "m_Name: Overlay", "", &[(20, "m_Depth: 1; m_ClearFlags: 3")]),
        ]),
    );
    let mut loaded = project.load("Main.unity");
    assert_reports(&loaded, Severity::Warning, &["particle systems (on `Parent`); scripts (Spin)"]);
    assert_eq!(loaded.diagnostics.len(), 1, "{}", messages(&loaded));
    assert_near(position(&mut loaded, "Child"), [0.0, 1.0, -1.0]);
    let (scene, settings, child) = (&loaded.scene, &loaded.scene.settings, object(&loaded, "Child").1);
    assert_eq!((child.layer, child.cast_shadows, child.materials.len()), (2, ShadowCasting::Off, 2));
    assert!(!object(&loaded, "Under off").1.visible);
    assert_eq!((settings.color_space, settings.msaa, settings.pixel_light_count), (ColorSpace::Linear, 4, 2));
    assert_eq!((settings.shadows.distance, &settings.shadows.cascade_splits[..]), (40.0, &[0.25][..]));
    assert_eq!((settings.skybox, settings.ambient.mode), (None, AmbientMode::Gradient));
    assert_eq!(settings.fog.as_ref().unwrap().mode, FogMode::Linear);
    let lamp = scene.lights.get(settings.sun.unwrap()).unwrap();
    assert_eq!((scene.lights.len(), lamp.kind, lamp.intensity, lamp.shadows), (1, LightKind::Spot, 3.0, Shadows::Hard));
    assert_near(lamp.rotation * Vec3::Z, [1.0, 0.0, 0.0]);
    let camera = &scene.camera;
    assert_eq!(
        (camera.projection, camera.clear, camera.culling_mask),
        (Projection::Orthographic { size: 2.0 }, Clear::Color, 5)
    );
    assert_eq!(Vec::from_iter(scene.extra_cameras.iter().map(|extra| extra.clear)), [Clear::Depth]);
    let options = LoadOptions { camera: Some("Hidden behind".into()), ..LoadOptions::default() };
    assert_eq!(project.load_with(&["Main.unity"], &options).scene.camera.clear, Clear::Skybox);

    project.write(
        "scripted.toml",
        "include = 'Main.unity'\nmaterial.Paint.properties._Amount = 1\n[[camera.effect]]\nmaterial = 'Paint.mat'",
    );
    let scripted = project.load("scripted.toml");
    assert_eq!(material(&scripted, "Child").properties["_Amount"], Value::Float(1.0));
    assert_eq!((scripted.scene.camera.culling_mask, scripted.scene.camera.effects.len()), (5, 1));
    survives_damage(&project, "Main.unity", "Main.unity");
}

#[test]
fn what_is_missing_is_named_with_what_referred_to_it() {
    let project = Project::new();
    std::fs::remove_file(project.asset("gone.png", 5, "", "")).unwrap();
    let slot = format!("m_SavedProperties: {{m_TexEnvs: [_MainTex: {{m_Texture: {}}}]}}", asset(2_800_000, 5));
    project.asset("Paint.mat", 2, material_file(&slot), "");
    project.asset("Orphan.mat", 3, material_file("").replace("0001,", "0009,"), "");
    let materials = format!("m_Materials: [{}, {}]", asset(2_100_000, 2), asset(2_100_000, 3));
    let meshless =
        game_object(20, "m_Name: Statue", "", &[(33, &format!("m_Mesh: {}", asset(4_300_000, 8))), (23, "")]);
    project.write("Main.unity", file(&[cube(10, "m_Name: Box", "", &materials), meshless, camera()]));
    let loaded = project.load("Main.unity");
    assert_reports(&loaded, Severity::Warning, &["gone.png is missing", "_MainTex", "Paint.mat"]);
    assert_reports(&loaded, Severity::Warning, &["mesh of `Statue`", "0008", "Main.unity"]);
    assert_reports(&loaded, Severity::Error, &["shader", "0009", "Orphan.mat"]);
    assert!(loaded.is_drawable && material(&loaded, "Box").shader.is_some());
}

#[test]
fn nested_prefabs_take_the_outermost_override() {
    let project = Project::new();
    project.asset("Paint.mat", 2, material_file(""), "");
    let plain = format!("m_Materials: [{DEFAULT_MATERIAL}]");
    let bulb = game_object(20, "m_Name: Bulb", "m_Father: {fileID: 11}", &[(108, "m_Type: 2")]);
    project.asset(
        "Inner.prefab",
        3,
        file(&[cube(10, "m_Name: Inner", "m_LocalPosition: {x: 1, y: 2, z: 3}", &plain), bulb]),
        "",
    );
    let nested = instance(1000, 3, 51, &[(11, "m_LocalPosition.x", "10"), (11, "m_LocalPosition.y", "20")], "");
    project.asset(
        "Outer.prefab",
        4,
        file(&[game_object(50, "m_Name: Outer", "m_LocalPosition: {x: 0, y: 0, z: 0}", &[]), nested]),
        "",
    );
    let paint = asset(2_100_000, 2);
    let overrides = [
        (11 ^ 1000, "m_LocalPosition.y", "200"),
        (10 ^ 1000, "m_Name", "Changed"),
        (13 ^ 1000, "m_Materials.Array.size", "2"),
        (13 ^ 1000, "m_Materials.Array.data[0]", &paint),
        (51, "m_LocalPosition.z", "1000"),
    ];
    let stripped = format!("m_CorrespondingSourceObject: {}; m_PrefabInstance: {{fileID: 1}}", asset(11 ^ 1000, 4));
    let scene = file(&[
        instance(1, 4, 0, &overrides, &format!(", m_RemovedComponents: [{}]", asset(22 ^ 1000, 4))),
        instance(2, 4, 0, &[], ""),
        document(4, "7 stripped", &stripped),
        game_object(80, "m_Name: Added", "m_Father: {fileID: 7}", &[]),
        camera(),
    ]);
    let old_names = [
        ("m_SourcePrefab", "m_ParentPrefab"),
        ("m_CorrespondingSourceObject", "m_PrefabParentObject"),
        ("m_PrefabInstance", "m_PrefabInternal"),
    ];
    for text in [old_names.iter().fold(scene.clone(), |text, (new, old)| text.replace(new, old)), scene] {
        project.write("Main.unity", text);
        let mut loaded = project.clean("Main.unity");
        assert_near(position(&mut loaded, "Added"), [10.0, 200.0, 1003.0]);
        assert_near(position(&mut loaded, "Inner"), [10.0, 20.0, 3.0]);
        assert_eq!(
            [material(&loaded, "Changed").name.as_str(), &material(&loaded, "Inner").name],
            ["Paint", "Default-Material"]
        );
        assert_eq!((object(&loaded, "Changed").1.materials.len(), loaded.scene.lights.len()), (2, 1));
    }
    assert_eq!(project.clean("Outer.prefab").scene.meshes.len(), 1);
    survives_damage(&project, "Outer.prefab", "Main.unity");
}

#[test]
fn cycles_and_explosions_are_errors() {
    let project = Project::new();
    project.asset("Self.prefab", 2, file(&[instance(1, 2, 0, &[], "")]), "");
    assert_reports(&project.load("Self.prefab"), Severity::Error, &["Self.prefab", "contains itself"]);
    let knot = [
        game_object(10, "m_Name: A", "m_Father: {fileID: 21}", &[]),
        game_object(20, "m_Name: B", "m_Father: {fileID: 11}", &[]),
    ];
    project.write("Knot.unity", file(&knot));
    assert_reports(&project.load("Knot.unity"), Severity::Error, &["own ancestors"]);
    project.write("Deep.mat", material_file(&format!("m_Deep: {}{}", "[".repeat(100), "]".repeat(100))));
    assert_reports(&project.load("Deep.mat"), Severity::Error, &["Deep.mat:", "nest"]);
    project.write("Torn.mat", material_file("\n<<<<<<< HEAD"));
    assert_reports(&project.load("Torn.mat"), Severity::Error, &["merge conflict"]);
    project.asset("10.prefab", 10, file(&[game_object(10, "m_Name: Seed", "", &[])]), "");
    for level in 11..20 {
        let copies: Vec<_> = (1..=100).map(|id| instance(id, level - 1, 0, &[], "")).collect();
        project.asset(&format!("{level}.prefab"), level, file(&copies), "");
    }
    assert_reports(&project.load("19.prefab"), Severity::Error, &["expand to more than"]);
}

#[test]
fn a_models_parts_are_found_by_listed_and_by_derived_ids() {
    let project = Project::new();
    project.asset("Materials/Canvas.mat", 3, material_file(""), "");
    let remap = format!("[{{first: {{type: 'UnityEngine:Material', name: Canvas}}, second: {}}}]", asset(2_100_000, 3));
    let listed = "fileIDToRecycleName: {400000: Mast, 400002: //RootNode}, materials: {materialName: 1}".to_owned();
    let derived = format!("externalObjects: {remap}, materials: {{materialLocation: 1}}");
    // The first is what Unity writes for the root of any model, and the second is worked out by the same rule.
    for (importer, root, mast) in
        [(listed, 400_002, 400_000), (derived, -8_679_921_383_154_817_045, 2_960_798_976_494_035_798)]
    {
        project.asset("boat.fbx", 2, models::FBX, &format!("ModelImporter: {{{importer}}}"));
        let overrides = [(root, "m_LocalPosition.x", "10"), (mast, "m_LocalPosition.y", "7")];
        project.write("Main.unity", file(&[instance(1, 2, 0, &overrides, ""), camera()]));
        let mut loaded = project.clean("Main.unity");
        assert_near(position(&mut loaded, "Sail"), [8.0, 0.0, 3.0]);
        assert!(mesh(&loaded, "Sail").positions.iter().any(|top| top.abs_diff_eq(vec3(0.0, 7.0, 0.0), 1e-4)));
        assert_eq!(material(&loaded, "Sail").name, "Paint");
    }
    let to_itself = remap.replace(&asset(2_100_000, 3), &asset(2_100_000, 2));
    project.asset("boat.fbx", 2, models::FBX, &format!("ModelImporter: {{externalObjects: {to_itself}}}"));
    assert_eq!(material(&project.clean("Main.unity"), "Sail").name, "Canvas");
}

#[test]
fn a_mesh_and_a_material_can_be_embedded() {
    let project = Project::new();
    let positions = [0.0_f32, 0.0, 0.0, 0.0, 1.0, 0.0, 2.0, 0.0, 0.0].map(f32::to_le_bytes).concat();
    let data = hex::encode([positions, vec![0; 12], [255, 0, 51, 255].repeat(3)].concat());
    let channels = "[{dimension: 3}, {}, {}, {stream: 1, format: 2, dimension: 4}]";
    let stored = format!(
        "m_Name: Shard; m_SubMeshes: [{{indexCount: 3}}]; m_IndexBuffer: 000001000200; m_BonesAABB: []; \
        m_VertexData: {{m_VertexCount: 3, m_Channels: {channels}, _typelessdata: {data}}}"
    );
    project.asset(
        "Shard.prefab",
        2,
        file(&[
            game_object(10, "m_Name: Shard", "", &[(33, "m_Mesh: {fileID: 5}"), (23, "m_Materials: [{fileID: 6}]")]),
            document(43, 5, &stored),
            document(21, 6, &format!("m_Name: Inline; m_Shader: {}", asset(4_800_000, 1))),
        ]),
        "",
    );
    project.write("Main.unity", file(&[instance(1, 2, 0, &[], ""), camera()]));
    let loaded = project.clean("Main.unity");
    let shard = mesh(&loaded, "Shard");
    assert_eq!(
        (shard.positions[2], shard.colors[2], &shard.indices[..]),
        (Vec3::X * 2.0, vec4(1.0, 0.0, 0.2, 1.0), &[0, 1, 2][..])
    );
    assert_eq!(material(&loaded, "Shard").name, "Inline");
    survives_damage(&project, "Shard.prefab", "Main.unity");
}

#[test]
fn sprites_levels_of_detail_and_render_textures() {
    let project = Project::new();
    let sheet = "spriteMode: 2, spritePixelsToUnits: 2, spriteSheet: {sprites: \
        [{name: b, internalID: 77, alignment: 6, rect: {x: 4, y: 0, width: 4, height: 2}}]}";
    project.asset("sheet.png", 2, png(8, &[[0; 4]; 16]), &format!("TextureImporter: {{{sheet}}}"));
    project.asset("Mirror.renderTexture", 3, file(&[document(84, 8_400_000, "m_Width: 32; m_Height: 16")]), "");
    let plain = format!("m_Materials: [{DEFAULT_MATERIAL}]");
    let levels = "m_LODs: [{renderers: [renderer: {fileID: 23}]}, {renderers: [renderer: {fileID: 33}]}]";
    project.write(
        "Main.unity",
        file(&[
            game_object(
                10,
                "m_Name: Hero",
                "",
                &[(212, &format!("m_Sprite: {}; {plain}", asset(77, 2))), (205, levels)],
            ),
            cube(20, "m_Name: Fine", "", &plain),
            cube(30, "m_Name: Coarse", "", &plain),
            game_object(40, "m_Name: Mirror", "", &[(20, &format!("m_TargetTexture: {}", asset(8_400_000, 3)))]),
            camera(),
        ]),
    );
    let loaded = project.clean("Main.unity");
    let hero = mesh(&loaded, "Hero");
    assert_eq!([hero.positions[0], hero.positions[3]], [Vec3::ZERO, vec3(2.0, 1.0, 0.0)]);
    assert_eq!([hero.uvs[0][0].x, hero.uvs[0][3].x], [0.5, 1.0]);
    assert_eq!(["Fine", "Coarse"].map(|name| object(&loaded, name).1.mesh.is_some()), [true, false]);
    assert_eq!(loaded.scene.textures.get(loaded.scene.extra_cameras[0].target.unwrap()).unwrap().size().x, 32);
}

#[cfg(unix)]
#[test]
fn a_guid_cannot_lead_out_of_the_project() {
    let project = Project::new();
    let secret = project.write("../../secret.txt", "hunter2");
    std::fs::remove_file(project.path("Tint.shader")).unwrap();
    std::os::unix::fs::symlink(secret, project.path("Tint.shader")).unwrap();
    project.write("Paint.mat", material_file(""));
    for input in ["Paint.mat", "Tint.shader"] {
        assert_reports(&project.load(input), Severity::Error, &["outside the project"]);
        assert!(!messages(&project.load(input)).contains("hunter2"));
    }
}
