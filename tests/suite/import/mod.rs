//! Loading files into scenes. Every file is written here, so no test needs Unity or a fetched project.

mod models;
mod previews;
mod scene_file;
mod textures;
mod unity_binary;
mod unity_scenes;

use std::path::PathBuf;

use shadewick::{
    diagnostic::Severity,
    glam::Vec3,
    import::{self, LoadOptions, Loaded},
    scene::{Material, MeshData, Object, ObjectId, Texels, Texture, Value},
};

/// Shows `_Color` times `_MainTex`, and declares one property of each other kind.
pub const TINT_SHADER: &str = r#"Shader "Test/Tint" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cube ("Cube", Cube) = "" {}
        _Amount ("Amount", Range(0, 1)) = 0.25
        _Direction ("Direction", Vector) = (0, 0, 0, 0)
        [KeywordEnum(Plain, Inverted)] _Style ("Style", Float) = 0
    }
    SubShader { Pass {
        CGPROGRAM
        #pragma vertex vert_img
        #pragma fragment frag
        #pragma multi_compile _STYLE_PLAIN _STYLE_INVERTED
        #include "UnityCG.cginc"
        float4 _Color; sampler2D _MainTex; float4 _Extra;
        float4 frag(v2f_img i) : SV_Target {
            float4 color = _Color * tex2D(_MainTex, i.uv) + _Extra;
            #ifdef _STYLE_INVERTED
            color.rgb = 1 - color.rgb;
            #endif
            return color;
        }
        ENDCG
    } }
}"#;

/// A Unity project in a temporary folder, with `Assets/Tint.shader` under the GUID 1.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.asset("Tint.shader", 1, TINT_SHADER, "");
        std::fs::create_dir(project.path("../ProjectSettings")).unwrap();
        project
    }

    /// `name` starts from the `Assets` folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("game").join("Assets").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }

    /// Writes a file with its `.meta`.
    pub fn asset(&self, name: &str, guid: u128, contents: impl AsRef<[u8]>, importer: &str) -> PathBuf {
        self.write(&format!("{name}.meta"), format!("fileFormatVersion: 2\nguid: {guid:032x}\n{importer}"));
        self.write(name, contents)
    }

    pub fn load_with(&self, names: &[&str], options: &LoadOptions) -> Loaded {
        import::load(&names.iter().map(|name| self.path(name)).collect::<Vec<_>>(), options)
    }

    pub fn load(&self, name: &str) -> Loaded {
        self.load_with(&[name], &LoadOptions::default())
    }

    /// Loads a file that must cause no message.
    pub fn clean(&self, name: &str) -> Loaded {
        let loaded = self.load(name);
        assert!(loaded.is_drawable && loaded.diagnostics.is_empty(), "{}", messages(&loaded));
        loaded
    }
}

/// Rows from the top down.
pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let image = image::RgbaImage::from_raw(width, pixels.len() as u32 / width, pixels.concat()).unwrap();
    encode(&image.into(), image::ImageFormat::Png)
}

fn encode(image: &image::DynamicImage, format: image::ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn messages(loaded: &Loaded) -> String {
    loaded.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect()
}

#[track_caller]
fn assert_reports(loaded: &Loaded, severity: Severity, parts: &[&str]) {
    let mut candidates = loaded.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity);
    let is_found = candidates.any(|diagnostic| parts.iter().all(|part| diagnostic.to_string().contains(part)));
    assert!(is_found, "no {severity:?} with {parts:?} in:\n{}", messages(loaded));
}

#[track_caller]
fn assert_near(actual: impl Into<Vec3>, expected: [f32; 3]) {
    let actual = actual.into();
    assert!(actual.abs_diff_eq(expected.into(), 1e-4), "{actual} is not {expected:?}");
}

fn object<'a>(loaded: &'a Loaded, name: &str) -> (ObjectId, &'a Object) {
    loaded.scene.objects.iter().find(|(_, object)| &*object.name == name).unwrap_or_else(|| panic!("no `{name}`"))
}

fn position(loaded: &mut Loaded, name: &str) -> Vec3 {
    let id = object(loaded, name).0;
    loaded.scene.objects.world_matrix(id).unwrap().translation.into()
}

fn mesh<'a>(loaded: &'a Loaded, name: &str) -> &'a MeshData {
    loaded.scene.meshes.get(object(loaded, name).1.mesh.unwrap()).unwrap().data()
}

fn material<'a>(loaded: &'a Loaded, name: &str) -> &'a Material {
    loaded.scene.materials.get(object(loaded, name).1.materials[0]).unwrap()
}

fn texture<'a>(loaded: &'a Loaded, value: &Value) -> &'a Texture {
    let Value::Texture(value) = value else { panic!("{value:?} is no texture") };
    loaded.scene.textures.get(value.texture.unwrap()).unwrap()
}

fn bytes(texture: &Texture) -> &[[u8; 4]] {
    let Texels::Bytes(texels) = texture.texels() else { panic!("the texels are not bytes") };
    texels
}

/// Loads the file cut short at many lengths, and with single bytes changed. Only a panic or a hang fails.
fn survives_damage(project: &Project, name: &str, input: &str) {
    let whole = std::fs::read(project.path(name)).unwrap();
    let stride = whole.len() / 150 + 1;
    for (turn, at) in (0..whole.len()).step_by(stride).enumerate() {
        let mut changed = whole.clone();
        changed[at] = [0xff, 0, b'9', 0x7f, 1][turn % 5];
        for damaged in [&whole[..at], &changed] {
            project.write(name, damaged);
            let loaded = project.load(input);
            assert!(loaded.is_drawable || !loaded.diagnostics.is_empty(), "a failure must say why");
        }
    }
    project.write(name, whole);
}
