//! The built-in shaders and the examples.

use shadewick::{
    compile::ShaderLoader,
    glam::{Vec3, vec3, vec4},
    scene::{Light, Material, Scene},
};

use crate::{
    support::{Checked, assert_color},
    swatch::{AMBIENT, BACKGROUND, Swatch},
};

const TEXEL: Vec3 = vec3(0.8, 0.4, 0.2);
const TEXEL_ALPHA: f32 = 0.4;
const LIT: f32 = 0.5 + AMBIENT;

fn textured(name: &str) -> Swatch {
    Swatch::built_in(name).with_texels("_MainTex", &[[204, 102, 51, 102]])
}

#[test]
fn each_family_combines_texture_light_and_background_in_its_way() {
    let over = |color: Vec3| BACKGROUND.lerp(color, TEXEL_ALPHA);
    for (name, expected) in [
        ("Unlit/Texture", TEXEL),
        ("Unlit/Color", Vec3::ONE),
        ("Unlit/Transparent", over(TEXEL)),
        ("Unlit/Transparent Cutout", BACKGROUND),
        ("Sprites/Default", over(TEXEL)),
        ("Diffuse", TEXEL * LIT),
        ("Bumped Diffuse", TEXEL * LIT),
        ("Mobile/Diffuse", TEXEL * LIT),
        ("Mobile/VertexLit", TEXEL * LIT),
        ("Specular", TEXEL * LIT + 0.5 * TEXEL_ALPHA * 30_f32.to_radians().cos().powi(10)),
        ("Self-Illumin/Diffuse", (TEXEL * (LIT + 1.0)).min(Vec3::ONE)),
        ("Reflective/Diffuse", TEXEL * LIT + 0.5 * TEXEL_ALPHA),
        ("Transparent/Diffuse", over(TEXEL * LIT)),
        ("Transparent/Cutout/Diffuse", BACKGROUND),
        ("Particles/Additive", BACKGROUND + TEXEL * TEXEL_ALPHA),
        ("Particles/Alpha Blended", over(TEXEL)),
        ("Particles/Multiply", BACKGROUND * Vec3::ONE.lerp(TEXEL, TEXEL_ALPHA)),
    ] {
        textured(name).expect(expected);
    }
    textured("Transparent/Cutout/Diffuse").with("_Cutoff", 0.3).expect(TEXEL * LIT);
}

#[test]
fn standard_follows_its_keywords() {
    let glowing = || {
        let mut swatch = textured("Standard").with("_EmissionColor", vec4(0.0, 0.5, 0.0, 1.0));
        swatch.scene.lights.get_mut(swatch.sun).unwrap().intensity = 0.0;
        swatch
    };
    // In a Gamma project a dielectric reflects 22% and scatters the rest.
    let ambient = TEXEL * 0.779 * AMBIENT;
    glowing().expect(ambient);
    glowing().with_keyword("_EMISSION").expect(ambient + 0.5 * Vec3::Y);
    glowing().with_keyword("_ALPHATEST_ON").expect(BACKGROUND);
    let blended =
        |keyword, source: f32| glowing().with_keyword(keyword).with("_SrcBlend", source).with("_DstBlend", 10.0);
    blended("_ALPHABLEND_ON", 5.0).expect(BACKGROUND.lerp(ambient, TEXEL_ALPHA));
    blended("_ALPHAPREMULTIPLY_ON", 1.0).expect(ambient * TEXEL_ALPHA + BACKGROUND * 0.779 * (1.0 - TEXEL_ALPHA));
}

/// The colours are those of a screenshot of Unity's default scene, 1280 by 720 and in Gamma, at x = 30.
#[test]
fn the_procedural_sky_is_unitys() {
    let mut scene = Scene::new();
    let sky = ShaderLoader::new(Vec::new()).builtin("Skybox/Procedural").unwrap();
    scene.settings.skybox = Some(scene.materials.add(Material::new(sky)));
    scene.lights.add(Light::default());
    let picture = Checked::new().draw(&mut scene, 1280, 720);
    for (row, color) in [
        (5, [98, 123, 163]),
        (200, [140, 172, 213]),
        (320, [210, 244, 255]),
        (384, [189, 204, 207]),
        (500, [107, 99, 96]),
    ] {
        assert_color(picture.pixels[row * 1280 + 30], Vec3::from(color.map(|level: u8| f32::from(level))) / 255.0, 5.0);
    }
}

/// The pictures in the docs were made by this renderer, so this shows only that they are up to date.
#[cfg(feature = "cli")]
#[test]
fn each_example_draws_its_picture_in_the_docs() {
    use std::{fs, path::Path, process::Command};

    let (root, scratch) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let paths = fs::read_dir(root.join("assets/examples")).unwrap().map(|entry| entry.unwrap().path());
    for scene in paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
        let name = Path::new(scene.file_name().unwrap()).with_extension("png");
        let kept = image::open(root.join("docs/images").join(&name)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadewick"));
        command.arg("render").arg(&scene).arg("-o").arg(scratch.path().join(&name));
        command.args(["--validate", "--deny-warnings", "--size", &format!("{}x{}", kept.width(), kept.height())]);
        assert!(command.status().unwrap().success(), "{}", scene.display());
        let [kept, drawn] =
            [kept, image::open(scratch.path().join(&name)).unwrap()].map(image::DynamicImage::into_rgba8);
        let changed = crate::support::count_differences(kept.as_chunks().0, drawn.as_chunks().0, 12);
        assert!(changed * 50 < kept.len() / 4, "{changed} pixels of {} changed", name.display());
    }
}
