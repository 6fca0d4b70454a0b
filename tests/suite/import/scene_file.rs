use shadewick::{
    glam::{Mat4, Vec4, uvec2, vec2, vec3, vec4},
    math::{ColorSpace, Projection},
    scene::{AmbientMode, Clear, FogMode, LightKind, ShadowCasting, Shadows},
};

use super::*;

const EVERYTHING: &str = r##"version = 1
[settings]
size = [64, 48]
msaa = 4
color_space = "linear"
hdr = true
time = 2
keywords = ["WET"]
sun = "key"
ambient = { sky = [1, 0, 0], ground = "#0000ff" }
fog = { start = 1, end = 9 }
shadow_cascade_splits = [0.25]

[globals]
_Wind = [1, 2, 3]
_Weights = { floats = [1, 2] }
_Turn = { matrix = [[1, 0, 0, 7], [0, 1, 0, 8], [0, 0, 1, 9], [0, 0, 0, 1]] }
_Points = { buffer = [1, 2, 3, -4], layout = ["float", "int"] }

[camera]
position = [5, 0, 0]
look_at = [0, 0, 0]
orthographic_size = 3
layers = [0, 3]

[[camera.effect]]
material = "paint"
pass = 0
target = "_Small"
downsample = 2

[[camera.effect]]
source = "_Small"

[[extra_camera]]
target = "mirror"
size = [32, 16]
background = [0, 1, 0]

[[light]]
name = "key"
type = "spot"
cookie = "art/dé.png"
shadows = "hard"

[[reflection_probe]]
position = [1, 0, 0]
box_size = [2, 4, 6]
box_offset = [0, 1, 0]

[material.paint]
shader = "Tint.shader"
queue = 2100
properties = { _Color = [1, 0.5, 0], _Style = "inverted", _MainTex = { target = "mirror", scale = [2, 3] } }

[[object]]
name = "hand"
parent = "arm"
mesh = "cube"
material = "paint"
position = [1, 0, 0]
layer = 3
cast_shadows = "two_sided"
properties = { _Color = "#00ff00", _MainTex = "art/dé.png" }

[[object]]
name = "arm"
rotation = [0, 90, 0]
scale = 2
"##;

fn project_with(scene: &str) -> Project {
    let project = Project::new();
    project.write("art/dé.png", png(1, &[[1, 2, 3, 4]]));
    project.write("scene.toml", scene);
    project
}

#[track_caller]
fn assert_everything(mut loaded: Loaded) {
    assert_near(position(&mut loaded, "hand"), [0.0, 0.0, -2.0]);
    let (scene, settings) = (&loaded.scene, &loaded.scene.settings);
    assert_eq!(
        (loaded.size, settings.msaa, settings.color_space, scene.time),
        (uvec2(64, 48), 4, ColorSpace::Linear, 2.0)
    );
    assert!(settings.hdr && settings.skybox.is_some() && scene.keywords.contains("WET"));
    assert_eq!((settings.ambient.mode, settings.ambient.ground), (AmbientMode::Gradient, Vec3::Z));
    assert_eq!(settings.fog.as_ref().map(|fog| (fog.mode, fog.end)), Some((FogMode::Linear, 9.0)));
    assert_eq!(scene.globals["_Wind"], Value::Vector(vec4(1.0, 2.0, 3.0, 0.0)));
    assert_eq!(scene.globals["_Weights"], Value::Floats(vec![1.0, 2.0]));
    assert_eq!(scene.globals["_Turn"], Value::Matrix(Mat4::from_translation(vec3(7.0, 8.0, 9.0))));
    assert_eq!(scene.globals["_Points"], Value::Buffer([0x3f80_0000, 2, 0x4040_0000, 0xffff_fffc].into()));
    assert_near(scene.camera.rotation * Vec3::Z, [-1.0, 0.0, 0.0]);
    assert_eq!((scene.camera.projection, scene.camera.culling_mask), (Projection::Orthographic { size: 3.0 }, 0b1001));
    let [first, second] = &scene.camera.effects[..] else { panic!("expected two effects") };
    assert_eq!((first.downsample, &first.target, second.material), (2, &second.source, None));
    let sun = scene.lights.get(settings.sun.unwrap()).unwrap();
    assert_eq!((sun.kind, sun.shadows), (LightKind::Spot, Shadows::Hard));
    assert_eq!(bytes(scene.textures.get(sun.cookie.unwrap()).unwrap()), [[1, 2, 3, 4]]);
    let probe = scene.reflection_probes.iter().next().unwrap().1;
    assert_eq!(probe.bounds.corners(), [vec3(0.0, -1.0, -3.0), vec3(2.0, 3.0, 3.0)]);
    let (paint, hand) = (material(&loaded, "hand"), object(&loaded, "hand").1);
    assert_eq!((paint.queue, &paint.properties["_Color"]), (Some(2100), &Value::Color(vec4(1.0, 0.5, 0.0, 1.0))));
    assert_eq!(Vec::from_iter(&paint.keywords), ["_STYLE_INVERTED"]);
    let Value::Texture(mirror) = paint.properties["_MainTex"] else { panic!("expected a texture") };
    assert_eq!((mirror.texture, scene.extra_cameras[0].clear), (scene.extra_cameras[0].target, Clear::Color));
    assert_eq!((hand.layer, hand.cast_shadows), (3, ShadowCasting::TwoSided));
    let own = hand.properties.as_ref().unwrap();
    assert_eq!(own["_Color"], Value::Color(Vec4::Y + Vec4::W));
    assert!(matches!(own["_MainTex"], Value::Texture(own) if own.scale == vec2(2.0, 3.0) && own.texture == sun.cookie));
}

#[test]
fn every_table_reaches_the_scene() {
    let loaded = project_with(EVERYTHING).clean("scene.toml");
    assert!(
        ["Tint.shader", "dé.png", "scene.toml"]
            .iter()
            .all(|name| loaded.files_read.iter().any(|file| file.ends_with(name)))
    );
    assert_everything(loaded);
}

#[test]
fn a_file_saved_on_windows_means_the_same() {
    let saved =
        EVERYTHING.replace('\n', "\r\n").replace("\"art/dé.png\"", "'ART\\dé.PNG'").replace("msaa = 4", "msaa = 4.0");
    assert_everything(project_with(&format!("\u{feff}{saved}")).clean("scene.toml"));
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (right, wrong, message) in [
        ("msaa = 4", "mssa = 4", "did you mean `msaa`?"),
        ("msaa = 4", "msaa = 0", "from 1 to 64"),
        ("type = \"spot\"", "type = \"spott\"", "did you mean `spot`?"),
        ("scale = [2, 3]", "scal = [2, 3]", "did you mean `scale`?"),
        ("end = 9", "ends = 9", "did you mean `end`?"),
        ("position = [5, 0, 0]", "position = [5, 0, 0, 1]", "expected 3 items"),
        ("position = [5, 0, 0]", "position = [nan, 0, 0]", "finite"),
        ("size = [64, 48]", "size = [0, 48]", "from 1 to 16384"),
        ("parent = \"arm\"", "parent = \"ram\"", "did you mean `arm`?"),
        ("parent = \"arm\"", "parent = \"hand\"", "its own ancestor"),
        ("mesh = \"cube\"", "mesh = \"cub\"", "did you mean `cube`?"),
        ("material = \"paint\"\np", "material = \"pain\"\np", "did you mean `paint`?"),
        ("\"Tint.shader\"", "\"Tnit.shader\"", "did you mean `Tint.shader`?"),
        ("\"Tint.shader\"", "\"Standart\"", "did you mean `Standard`?"),
        ("_Color = [1, 0.5, 0]", "_Color = 1", "takes a colour"),
        ("source = \"_Small\"", "source = \"_Smal\"", "did you mean `_Small`?"),
        ("{ target = \"mirror\"", "{ target = \"mirrors\"", "did you mean `mirror`?"),
        ("[0.25]", "[0.5, 0.25]", "rising"),
    ] {
        let line = EVERYTHING[..EVERYTHING.find(right).unwrap()].matches('\n').count() + 1;
        let loaded = project_with(&EVERYTHING.replacen(right, wrong, 1)).load("scene.toml");
        assert_reports(&loaded, Severity::Error, &[&format!("scene.toml:{line}:"), message]);
    }
}

#[test]
fn a_property_that_no_shader_uses_is_doubted() {
    let scene = "[material.a]\nshader = 'Tint.shader'\nproperties = { _Colr = [1, 0, 0], _Extra = [0, 0, 0, 0] }";
    let loaded = project_with(scene).load("scene.toml");
    assert_reports(&loaded, Severity::Warning, &["`_Colr`", "did you mean `_Color`?"]);
    assert_eq!(loaded.diagnostics.len(), 1);
}

#[test]
fn a_newer_format_is_unsupported_whatever_it_holds() {
    let loaded = project_with("version = 2\n[hologram]").load("scene.toml");
    assert_reports(&loaded, Severity::Unsupported, &["newer"]);
    assert!(!loaded.is_drawable);
}

#[test]
fn a_background_colour_means_no_sky() {
    assert_eq!(project_with("camera.background = [0, 0, 0]").clean("scene.toml").scene.settings.skybox, None);
}

#[test]
fn an_included_scene_can_be_edited_but_cannot_include_itself() {
    let project = project_with(EVERYTHING);
    let edits = "material.paint.properties._Amount = 1\n[[object]]\nedit = 'arm'\nposition = [0, 5, 0]";
    project.write("more/edited.toml", format!("include = '../scene.toml'\n{edits}"));
    let mut loaded = project.clean("more/edited.toml");
    assert_near(position(&mut loaded, "hand"), [0.0, 5.0, -2.0]);
    let paint = material(&loaded, "hand");
    assert_eq!((&paint.properties["_Amount"], paint.queue), (&Value::Float(1.0), Some(2100)));
    project.write("loop.toml", "include = 'loop.toml'");
    assert_reports(&project.load("loop.toml"), Severity::Error, &["loop.toml:1", "cycle"]);
}

#[test]
fn files_outside_the_project_are_not_quoted() {
    for key in ["material.a.shader", "material.a.file", "include", "globals._Tex"] {
        for name in ["../../token.txt", "../../credentials.toml"] {
            let project = project_with(&format!("{key} = '{name}'"));
            project.write(name, "hunter2");
            let loaded = project.load("scene.toml");
            assert_reports(&loaded, Severity::Error, &["outside the project", "-I"]);
            assert!(!messages(&loaded).contains("hunter2"));
        }
    }
}

#[test]
fn damaged_scene_files_never_panic() {
    survives_damage(&project_with(EVERYTHING), "scene.toml", "scene.toml");
}

#[test]
fn the_manuals_examples_load() {
    use super::unity_scenes::{asset, camera, cube, file, material_file};
    let project = Project::new();
    project.write("Bloom.shader", TINT_SHADER.replace("SubShader {", "SubShader { Pass { }"));
    project.asset("Water.mat", 2, material_file("").replace("Paint", "Water"), "");
    let player = cube(10, "m_Name: Player", "", &format!("m_Materials: [{}]", asset(2_100_000, 2)));
    project.write("Main.unity", file(&[player, camera()]));
    let examples: Vec<_> = include_str!("../../../docs/scene-format.md").split("```toml").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples {
        project.write("../example.toml", example.split("```").next().unwrap());
        project.clean("../example.toml");
    }
}
