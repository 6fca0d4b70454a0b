use shadewick::glam::{Mat4, uvec2, vec4};

use super::*;

#[test]
fn shaders_stand_side_by_side_inside_the_view() {
    let project = Project::new();
    let names = ["a", "b", "c", "d", "e", "f", "g"];
    let files = names.map(|name| project.write(&format!("{name}.shader"), TINT_SHADER));
    for (count, size) in [(1, uvec2(100, 400)), (3, uvec2(400, 100)), (7, uvec2(300, 200))] {
        let options = LoadOptions { size: Some(size), mesh: Some("cube".into()), ..LoadOptions::default() };
        let mut loaded = import::load(&files[..count], &options);
        let view = loaded.scene.camera.matrix_chain(Mat4::IDENTITY, size.x as f32 / size.y as f32).vp();
        let places: Vec<_> = names[..count].iter().map(|name| position(&mut loaded, name)).collect();
        for (index, &place) in places.iter().enumerate() {
            assert!(places[..index].iter().all(|other| (*other - place).abs().max_element() > 1.0), "cubes overlap");
            for corner in mesh(&loaded, "a").positions.iter().map(|&corner| view.project_point3(place + corner)) {
                assert!(corner.x.abs() < 1.0 && corner.y.abs() < 1.0 && (0.0..1.0).contains(&corner.z), "{corner}");
            }
        }
        assert_eq!(loaded.scene.lights.len(), 1);
    }
}

#[test]
fn flags_set_properties_globals_and_keywords() {
    let set = [("_Color", "#ff000080"), ("_Amount", "1"), ("_Direction", "(1, 2)"), ("_Extra", "[0, 0, 1, 0]")];
    let options = LoadOptions {
        set: set.map(|(name, value)| (name.into(), value.into())).into(),
        keywords: vec!["_STYLE_INVERTED".into()],
        ..LoadOptions::default()
    };
    let loaded = Project::new().load_with(&["Tint.shader"], &options);
    let tint = material(&loaded, "Tint");
    assert_eq!(tint.properties["_Color"], Value::Color(vec4(1.0, 0.0, 0.0, 128.0 / 255.0)));
    assert_eq!(tint.properties["_Amount"], Value::Float(1.0));
    assert_eq!(tint.properties["_Direction"], Value::Vector(vec4(1.0, 2.0, 0.0, 0.0)));
    assert_eq!(loaded.scene.globals["_Extra"], Value::Vector(vec4(0.0, 0.0, 1.0, 0.0)));
    assert!(!tint.keywords.contains("_STYLE_PLAIN") && loaded.scene.keywords.contains("_STYLE_INVERTED"));
    assert_eq!(messages(&loaded), "");
}

#[test]
fn a_path_in_a_flag_must_exist() {
    let default = LoadOptions::default;
    for options in [
        LoadOptions { mesh: Some("gone.fbx".into()), ..default() },
        LoadOptions { set: vec![("_MainTex".into(), "gone.png".into())], ..default() },
        LoadOptions { effects: vec!["gone.shader".into()], ..default() },
    ] {
        assert_reports(&Project::new().load_with(&["Tint.shader"], &options), Severity::Error, &["gone."]);
    }
}

#[test]
fn a_skybox_shader_becomes_the_sky() {
    let project = Project::new();
    project
        .write("Sky.shader", TINT_SHADER.replace("SubShader {", "SubShader { Tags { \"PreviewType\" = \"Skybox\" }"));
    let scene = project.clean("Sky.shader").scene;
    assert_eq!(scene.materials.get(scene.settings.skybox.unwrap()).unwrap().name, "Sky");
    assert!(scene.objects.is_empty());
}

#[test]
fn the_sky_gives_way_to_an_opaque_shader_that_writes_no_depth() {
    use shadewick::scene::Clear;
    let project = Project::new();
    let transparent = "ZWrite Off Tags { \"Queue\" = \"Transparent\" }";
    for (state, clear) in [("", Clear::Skybox), ("ZWrite Off", Clear::Color), (transparent, Clear::Skybox)] {
        project.write("Tint.shader", TINT_SHADER.replace("SubShader {", &format!("SubShader {{ {state}")));
        assert_eq!(project.clean("Tint.shader").scene.camera.clear, clear, "{state}");
    }
}
