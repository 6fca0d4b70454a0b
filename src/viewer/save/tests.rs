use std::{collections::BTreeSet, fs, path::PathBuf, time::Duration};

use glam::{Vec3, Vec4, vec2, vec3, vec4};
use tempfile::TempDir;

use super::*;
use crate::{
    import::{self, LoadOptions},
    math::euler,
    scene::{Scene, TextureValue},
    shader::Wrap,
    viewer::{document::Look, edits::texture_of},
};

const SHADER: &str = r#"Shader "Paint" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _Gloss ("Gloss", Float) = 8
        _MainTex ("Texture", 2D) = "white" {}
        [Toggle] _Glow ("Glow", Float) = 0
    }
    SubShader { Pass { Color [_Color] } }
}"#;

const MAT_HEAD: &str = "\
%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!21 &2100000
Material:
  m_Name: Paint
  m_Shader: {fileID: 4800000, guid: 0123456789abcdef0123456789abcdef,
    type: 3}
";

struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        let usual = [("paint.shader", SHADER), ("paint.shader.meta", "guid: 0123456789abcdef0123456789abcdef\n")];
        usual
            .iter()
            .chain(files)
            .for_each(|(name, text)| files::write_atomic(&project.path(name), text.as_bytes()).unwrap());
        image::RgbImage::new(2, 2).save(project.path("wood.png")).unwrap();
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("Assets").join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn open(&self, names: &[&str]) -> Document {
        let (inputs, options): (Vec<_>, _) =
            (names.iter().map(|name| self.path(name)).collect(), LoadOptions::default());
        let loaded = import::load(&inputs, &options);
        assert!(loaded.diagnostics.iter().all(|fault| fault.message.contains("texture")), "{:?}", loaded.diagnostics);
        Document::new(inputs, options, loaded, || {})
    }

    fn put_wood(&self, document: &mut Document, name: &str) {
        let texture = document.pick_texture(&self.path("wood.png"), None).unwrap();
        document.scene().textures.get_mut(texture).unwrap().sampler.wrap = [Wrap::Mirror; 3];
        let value = TextureValue { texture: Some(texture), scale: vec2(2.0, 3.0), offset: vec2(0.5, 0.0) };
        edit(document, name, |material| material.set("_MainTex", Value::Texture(value)));
    }
}

fn named(scene: &Scene, name: &str) -> MaterialId {
    scene.materials.iter().find(|(_, material)| material.name == name).unwrap().0
}

fn edit(document: &mut Document, name: &str, change: impl FnOnce(&mut Material)) {
    let id = named(document.scene(), name);
    change(document.scene().materials.get_mut(id).unwrap());
    document.note_edit();
}

fn material(document: &mut Document, name: &str) -> Material {
    let scene = document.scene();
    scene.materials.get(named(scene, name)).unwrap().clone()
}

fn assert_has_wood(document: &mut Document, name: &str) {
    let properties = material(document, name).properties;
    let Value::Texture(value) = properties["_MainTex"] else { panic!("{properties:?}") };
    let texture = document.scene().textures.get(texture_of(properties.get("_MainTex")).unwrap()).unwrap();
    assert_eq!((&*texture.name, texture.sampler.wrap), ("wood", [Wrap::Mirror; 3]));
    assert_eq!((value.scale, value.offset), (vec2(2.0, 3.0), vec2(0.5, 0.0)));
}

fn wait_for_reload(document: &mut Document) {
    let pause = || std::thread::sleep(Duration::from_millis(10));
    assert!((0..6000).inspect(|_| pause()).any(|_| document.update().is_reloaded()), "{:?}", document.problems());
}

#[test]
fn a_mat_keeps_every_line_that_was_not_edited() {
    let body = "  m_ValidKeywords: []
  m_InvalidKeywords:
  - _OLD
  m_Future: {a: 1}
  m_SavedProperties:
    m_TexEnvs:
    - _MainTex:
        m_Texture: {fileID: 2800000, guid: ffffffffffffffffffffffffffffffff, type: 3}
        m_Scale: {x: 1, y: 1}
        m_Offset: {x: 0, y: 0}
    m_Floats:
    - _GlossMap: 0.100000001
    - _Gloss: 8
    m_Colors: []
  m_BuildTextureStacks: []
--- !u!114 &1
MonoBehaviour:
  m_Name: Other
";
    let as_on_windows = |body: &str| format!("\u{feff}{MAT_HEAD}{body}").replace('\n', "\r\n");
    let project = Project::new(&[("Paint.mat", &as_on_windows(body))]);
    let mut document = project.open(&["Paint.mat"]);
    edit(&mut document, "Paint", |material| {
        material.set("_Gloss", 20.5);
        material.set("_Glow", 1.0);
        material.set("_Color", Value::Color(vec4(1.0, 0.5, 0.0, 1.0)));
        material.set("_MainTex", Value::Texture(TextureValue { scale: vec2(4.0, 1.0), ..TextureValue::default() }));
    });
    assert_eq!(document.save().unwrap(), None);
    let expected = body
        .replace("_Gloss: 8", "_Gloss: 20.5\n    - _Glow: 1")
        .replace("m_ValidKeywords: []", "m_ValidKeywords:\n  - _GLOW_ON")
        .replace("m_Colors: []", "m_Colors:\n    - _Color: {r: 1, g: 0.5, b: 0, a: 1}")
        .replace("m_Scale: {x: 1,", "m_Scale: {x: 4,");
    assert_eq!(project.read("Paint.mat"), as_on_windows(&expected));
    assert!(document.edits.is_empty());
}

#[test]
fn the_layouts_of_unity_5_are_edited_in_their_own_style() {
    let layouts = [
        "    m_TexEnvs: {}\n    m_Floats:\n      data:\n        first:\n          name: _Gloss\n        second: 3\n    m_Colors: {}\n",
        "    m_TexEnvs: []\n    m_Floats:\n    - first:\n        name: _Gloss\n      second: 3\n    m_Colors: []\n",
    ];
    for layout in layouts {
        let text = format!("{MAT_HEAD}  m_ShaderKeywords: _A\n    _B\n  m_SavedProperties:\n{layout}");
        let project = Project::new(&[("Paint.mat", &text)]);
        let mut document = project.open(&["Paint.mat"]);
        edit(&mut document, "Paint", |material| {
            [("_Gloss", 4.0), ("_Glow", 1.0)].into_iter().for_each(|(name, x)| material.set(name, x))
        });
        project.put_wood(&mut document, "Paint");
        document.save().unwrap();
        let (mut again, text) = (project.open(&["Paint.mat"]), project.read("Paint.mat"));
        let Material { properties, keywords, .. } = material(&mut again, "Paint");
        assert_eq!([&properties["_Gloss"], &properties["_Glow"]], [&4.0.into(), &1.0.into()], "{text}");
        assert_eq!(keywords, BTreeSet::from(["_A", "_B", "_GLOW_ON"].map(String::from)));
        assert_eq!(text.matches(" name: _").count(), 3, "{text}");
        assert_has_wood(&mut again, "Paint");
    }
}

#[test]
fn a_shaders_edits_become_a_new_mat_whatever_its_name() {
    let project = Project::new(&[]);
    fs::remove_file(project.path("paint.shader.meta")).unwrap();
    let mut document = project.open(&["paint.shader"]);
    project.put_wood(&mut document, "paint");
    let id = named(document.scene(), "paint");
    assert_eq!(document.save().unwrap(), Some(Unnamed::Material(id)));
    document.save_material_as(id, &project.path("it's #1.mat")).unwrap();
    assert!(document.edits.is_empty() && project.read("it's #1.mat").contains("m_Name: 'it''s #1'\n"));
    assert_has_wood(&mut project.open(&["it's #1.mat"]), "it's #1");
}

#[test]
fn a_scene_file_keeps_its_comments_and_order() {
    let text = r#"# My scene.
[[light]]
position = [0, 5, 0]
look_at = [0, 0, 5]  # down the hill

[material.paint]
shader = "paint.shader"
properties = { _Gloss = 3, _Glow = 1 }  # shiny

[[object]]
mesh = "cube"  # first
material = "paint"

[[object]]
mesh = "sphere"
position = [1, 0, 0]  # beside it
"#;
    let project = Project::new(&[("scene.toml", text)]);
    let mut document = project.open(&["scene.toml"]);
    let scene = document.scene();
    let (ball, sun) = (scene.objects.iter().last().unwrap().0, scene.lights.iter().next().unwrap().0);
    scene.objects.transform_mut(ball).unwrap().position.y = 0.1;
    scene.lights.get_mut(sun).unwrap().rotation = euler(vec3(30.0, 10.0, 0.0));
    edit(&mut document, "paint", |material| material.set("_Gloss", 0.7));
    document.save().unwrap();
    let expected = text
        .replace("_Gloss = 3", "_Gloss = 0.7")
        .replace("[1, 0, 0]", "[1, 0.1, 0]")
        .replace("look_at = [0, 0, 5]  # down the hill", "rotation = [30, 10, 0]");
    assert_eq!(project.read("scene.toml"), expected);

    project.put_wood(&mut document, "paint");
    edit(&mut document, "Default-Material", |material| material.set("_Metallic", 1.0));
    document.save().unwrap();
    let mut again = project.open(&["scene.toml"]);
    assert_has_wood(&mut again, "paint");
    let scene = again.scene();
    let of_ball = scene.materials.get(scene.objects.iter().last().unwrap().1.materials[0]).unwrap();
    assert_eq!(of_ball.properties["_Metallic"], 1.0.into());
}

#[test]
fn a_preview_becomes_a_scene_and_a_scene_an_overlay() {
    let project = Project::new(&[("other.shader", SHADER)]);
    let mut document = project.open(&["paint.shader", "other.shader"]);
    let move_things = |document: &mut Document, height: f32| {
        let scene = document.scene();
        let (ball, sun) = (scene.objects.iter().last().unwrap().0, scene.lights.iter().next().unwrap().0);
        (scene.objects.transform_mut(ball).unwrap().position.y, scene.lights.get_mut(sun).unwrap().intensity) =
            (height, height);
        edit(document, "other", |material| material.set("_Points", Value::Vectors(vec![Vec4::splat(height); 2])));
    };
    let assert_same = |one: &mut Document, other: &mut Document| {
        assert_eq!(material(one, "other").properties, material(other, "other").properties);
        let [one, other] = [one, other].map(|document| {
            let Scene { objects, lights, camera, settings, .. } = &*document.scene();
            let places: Vec<Vec3> = objects.iter().map(|(id, _)| objects.transform(id).unwrap().position).collect();
            let lights: Vec<_> =
                lights.iter().map(|(_, light)| (light.color, light.intensity, light.shadows)).collect();
            (places, lights, camera.position, camera.projection, settings.msaa, settings.shadows.distance)
        });
        assert_eq!(one, other);
    };
    move_things(&mut document, 2.0);
    document.set_look(Look { msaa: Some(4), ..Look::default() });
    assert_eq!(document.save().unwrap(), Some(Unnamed::Scene));
    document.save_scene_as(&project.path("scenes/first.toml")).unwrap();
    let mut first = project.open(&["scenes/first.toml"]);
    assert_same(&mut document, &mut first);

    move_things(&mut first, 3.0);
    assert!(first.save_scene_as(&project.path("scenes/first.toml")).is_err());
    first.save_scene_as(&project.path("second.toml")).unwrap();
    assert!(project.read("second.toml").contains("include = \"scenes/first.toml\""));
    assert_same(&mut first, &mut project.open(&["second.toml"]));
}

#[test]
fn edits_outlast_a_reload_unless_the_file_changes_the_same_value() {
    let text = "[material.paint]\nshader = 'paint.shader'\nproperties._Gloss = 3\n[[object]]\nmesh = 'cube'\nmaterial = 'paint'\n";
    let project = Project::new(&[("scene.toml", text)]);
    let mut document = project.open(&["scene.toml"]);
    let cube = document.scene().objects.iter().next().unwrap().0;
    document.scene().objects.transform_mut(cube).unwrap().position = Vec3::X;
    edit(&mut document, "paint", |material| {
        [("_Gloss", 4.0), ("_Glow", 1.0)].into_iter().for_each(|(name, x)| material.set(name, x))
    });
    project.put_wood(&mut document, "paint");
    let text = text.replace("= 3", "= 5\n[[object]]\nmesh = 'sphere'");
    files::write_atomic(&project.path("scene.toml"), text.as_bytes()).unwrap();
    wait_for_reload(&mut document);
    let Material { properties, keywords, .. } = material(&mut document, "paint");
    assert_eq!([&properties["_Gloss"], &properties["_Glow"]], [&5.0.into(), &1.0.into()]);
    assert!(keywords.contains("_GLOW_ON"));
    assert_has_wood(&mut document, "paint");
    let objects = &document.scene().objects;
    assert_eq!(objects.iter().map(|(id, _)| objects.transform(id).unwrap().position.x).collect::<Vec<_>>(), [0.0, 1.0]);
}

#[test]
fn the_showcase_is_saved_with_its_shaders_and_overwrites_none() {
    let (project, showcase) = (Project::new(&[("taken/rim-light.shader", "mine")]), Showcase::unpack().unwrap());
    let (inputs, options) = (vec![showcase.scene()], LoadOptions::default());
    let mut document = Document::new(inputs.clone(), options.clone(), import::load(&inputs, &options), || {});
    document.is_showcase = true;
    edit(&mut document, "ball", |material| material.set("_Metallic", 0.25));
    assert_eq!(document.save().unwrap(), Some(Unnamed::Scene));
    assert!(document.save_scene_as(&project.path("taken/mine.toml")).is_err());
    assert_eq!(project.read("taken/rim-light.shader"), "mine");
    document.save_scene_as(&project.path("mine.toml")).unwrap();
    assert_eq!(material(&mut project.open(&["mine.toml"]), "ball").properties["_Metallic"], 0.25.into());
}
