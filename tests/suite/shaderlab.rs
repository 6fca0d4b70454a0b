//! What ShaderLab's state, keywords and file forms do to the picture.

use std::fs;

use encoding_rs::{GBK, SHIFT_JIS};
use shadewick::{compile::ShaderLoader, glam::Vec3, math::Projection};

use crate::{
    support,
    swatch::{BACKGROUND, Swatch},
};

fn program(code: &str, color: &str) -> String {
    format!(
        "CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"\n{code}
        float4 frag() : SV_Target {{ return {color}; }}\nENDCG\n"
    )
}

#[test]
fn every_shared_quirk_draws_green() {
    let Some(folder) = support::shared("conformance/quirks") else { return };
    let loader = ShaderLoader::new(Vec::new());
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 21);
    for path in paths {
        let mut swatch = Swatch::of(loader.load(&path).unwrap());
        swatch.scene.camera.projection = Projection::Perspective { fov: 28.0 };
        assert!(swatch.pixels().iter().all(|&pixel| pixel == Vec3::Y), "{}: {}", path.display(), swatch.pixels()[40]);
    }
}

#[test]
fn state_combines_passes() {
    for (passes, expected) in [
        ("Pass { Cull Front }", BACKGROUND),
        ("Pass { ColorMask G }", Vec3::new(0.0, 1.0, 0.4)),
        ("Pass { Color (0.6, 0, 0.1) BlendOp Max Blend One One }", Vec3::new(0.6, 0.0, 0.4)),
        ("Pass { Color (0, 0, 0.1) BlendOp RevSub Blend One One }", Vec3::new(0.0, 0.0, 0.3)),
        ("Pass { Color (1, 0, 0) } Pass { ZTest Less }", Vec3::X),
        ("Pass { Color (1, 0, 0) } Pass { ZTest Less Offset 0, -100 }", Vec3::ONE),
        ("Pass { Color (1, 0, 0) ZWrite Off } Pass { ZTest Less }", Vec3::ONE),
        (
            "Pass { ColorMask 0 Stencil { Ref 5 Pass Replace } }
            Pass { Color (0, 1, 0) Stencil { Ref 1 ReadMask 3 Comp Equal } }
            Pass { Color (1, 0, 0) Stencil { Ref 6 Comp Less } }",
            Vec3::Y,
        ),
    ] {
        Swatch::new("", passes).expect(expected);
    }
}

#[test]
fn state_follows_the_materials_properties() {
    let swatch = || {
        Swatch::new(
            "_Side (\"\", Float) = 2 _Keep (\"\", Int) = 0",
            "Cull [_Side] Pass { Color (1, 0, 0) Blend One [_Keep] }",
        )
    };
    swatch().expect(Vec3::X);
    swatch().with("_Keep", 1.0).expect(Vec3::X + BACKGROUND);
    swatch().with("_Side", 1.0).expect(BACKGROUND);
}

#[test]
fn drawers_and_keywords_choose_the_variant() {
    let properties = "[Toggle] _Red (\"\", Float) = 1 [ToggleOff] _Green (\"\", Float) = 1
        [KeywordEnum(Dim, Very Bright)] _Blue (\"\", Float) = 0";
    let code = "#pragma shader_feature _RED_ON\n#pragma multi_compile_local _ _GREEN_OFF
        #pragma multi_compile _BLUE_DIM _BLUE_VERY_BRIGHT
        #if _RED_ON\n#define R 1\n#else\n#define R 0\n#endif
        #ifdef _GREEN_OFF\n#define G 0\n#else\n#define G 1\n#endif
        #if defined(_BLUE_DIM) || defined(UNDECLARED)\n#define B 0.2\n#else\n#define B 1\n#endif";
    let swatch = || Swatch::new(properties, &format!("Pass {{ {} }}", program(code, "float4(R, G, B, 1)")));
    swatch().expect([1.0, 1.0, 0.2]);
    swatch()
        .with("_Red", 0.0)
        .with("_Green", 0.0)
        .with("_Blue", 1.0)
        .with_keyword("UNDECLARED")
        .expect([0.0, 0.0, 1.0]);
}

#[test]
fn names_of_older_unity_versions_still_work() {
    let code = "uniform float4x4 _Object2World; uniform float4 unity_Scale;
        UNITY_INSTANCING_CBUFFER_START(Own) UNITY_DEFINE_INSTANCED_PROP(float, _Level) UNITY_INSTANCING_CBUFFER_END";
    let color =
        "float4(_Object2World[0].x * _World2Object[0].x, unity_Scale.w / 2, UNITY_ACCESS_INSTANCED_PROP(_Level), 1)";
    Swatch::new("_Level (\"\", Float) = 0.2", &format!("Pass {{ {} }}", program(code, color))).expect([1.0, 0.5, 0.2]);
}

#[test]
fn files_as_people_save_them_draw_like_clean_ones() {
    // In Shift-JIS the first comment ends in the byte of a backslash, and in GBK the second does.
    let code = "#include \"part.cginc\"\n// 表\nstatic float red = 0.2;\n// 淺\nstatic float green = 0.6;";
    let shader = format!(
        "Shader \"色\" {{ Properties {{ _A (\"表\", Float) = 1 }} // 表\nSubShader {{ Pass {{\n{} }} }} }}",
        program(code, "float4(red, green, blue, 1)")
    );
    let forms: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| GBK.encode(text).0.into(),
        |text| SHIFT_JIS.encode(text).0.into(),
        |text| SHIFT_JIS.encode(&text.replace('\n', "\r\n")).0.into(),
    ];
    for form in forms {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.shader"), form(&shader)).unwrap();
        fs::write(folder.path().join("part.cginc"), form("#define ONE 1 // 能\nstatic float blue = ONE;")).unwrap();
        let loaded = ShaderLoader::new(Vec::new()).load(&folder.path().join("a.shader"));
        Swatch::of(loaded.unwrap()).expect([0.2, 0.6, 1.0]);
    }
}
