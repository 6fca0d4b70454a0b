use glam::Vec4;

use super::*;
use crate::shader::{
    BlendFactor, BlendOp, Compare, Cull, DefaultTexture, PropertyKind, Setting, StencilOp, TextureKind,
};

fn parsed(body: &str) -> ShaderFile {
    parse(Path::new("a.shader"), &format!("Shader \"A\" {{ {body} }}")).unwrap_or_else(|failure| panic!("{failure}"))
}

fn failure(text: &str) -> String {
    parse(Path::new("a.shader"), text).unwrap_err().to_string()
}

fn passes(file: &ShaderFile) -> Vec<&PassBlock> {
    let entries = file.sub_shaders.iter().flat_map(|sub_shader| &sub_shader.entries);
    entries.filter_map(|entry| if let Entry::Pass(pass) = entry { Some(pass) } else { None }).collect()
}

#[test]
fn properties_take_their_loose_forms() {
    let file = parsed(
        "properties {
            [Header(Coat (2) here)][Enum(One, 1, Two, 2)] _A (\"a // {\nb\", RANGE(- 1, 2.)) = 1e-1
            _B(\"\", color) = (.5, 1f, +0)   _A(\"again\", Float) = 9
            _C(\"\", 2d) = \"Bump\"   [HDR] _D(\"\", CUBE) = \"\" { TexGen CubeReflect }
        }",
    );
    let kinds: Vec<_> = file.properties.iter().map(|property| property.kind.clone()).collect();
    let expected = [
        PropertyKind::Range { default: 0.1, min: -1.0, max: 2.0 },
        PropertyKind::Color(Vec4::new(0.5, 1.0, 0.0, 1.0)),
        PropertyKind::Texture(TextureKind::Flat, DefaultTexture::Bump),
        PropertyKind::Texture(TextureKind::Cube, DefaultTexture::Gray),
    ];
    assert_eq!(kinds, expected);
    assert_eq!(file.properties[0].attributes[0].arguments, ["Coat (2) here"]);
    assert_eq!(file.properties[0].attributes[1].arguments.len(), 4);
    assert!(file.properties[3].attributes[0].arguments.is_empty());
    assert!(file.warnings[0].message.contains("TexGen"));
}

#[test]
fn state_reaches_the_passes_that_follow_it() {
    let file = parsed(
        "Category { Cull [_Side] Tags { \"Queue\" = \"Overlay\" } SubShader {
            Pass { Blend One One, Zero SrcAlpha BlendOp Max ColorMask gb Blend 1 Off ColorMask 0 1 }
            ZTest Off Offset -1, [_Units]
            Pass { cull front Stencil { Ref 3 Comp equal PassBack IncrWrap } Tags { \"queue\" = \"Geometry\" } }
        } }",
    );
    let [first, second] = passes(&file)[..] else { panic!("two passes were written") };
    assert_eq!(first.state.cull, Setting::Property("_Side".into()));
    assert_eq!((&first.state.z_test, &second.state.z_test), (&Compare::LEqual.into(), &Compare::Always.into()));
    assert_eq!(first.state.blend[0].destination, BlendFactor::One.into());
    assert_eq!(first.state.blend[1].destination, BlendFactor::SrcAlpha.into());
    assert_eq!(first.state.blend[1].op, BlendOp::Max.into());
    assert_eq!(first.state.color_mask, Setting::Fixed(6.0));
    assert_eq!(second.state.cull, Cull::Front.into());
    assert_eq!(second.state.offset, [Setting::Fixed(-1.0), Setting::Property("_Units".into())]);
    assert_eq!(
        second.state.stencil.each_ref().map(|face| face.pass.clone()),
        [StencilOp::Keep, StencilOp::IncrWrap].map(Into::into)
    );
    assert_eq!([first, second].map(|pass| pass.tags.get("queue").unwrap().text.as_str()), ["Overlay", "Geometry"]);
}

#[test]
fn a_shared_block_serves_programs_of_its_language_within_its_sub_shader() {
    let text = "Shader \"A\" {
        SubShader { Pass { CGINCLUDE inner ENDCG } Pass { CGPROGRAM one /* ENDCG */ BLENDCG ENDCG } }
        SubShader { Pass { CGPROGRAM two ENDCG } Pass { HLSLPROGRAM three ENDHLSL } }
        CGINCLUDE outer ENDCG
    }";
    let file = parse(Path::new("a.shader"), text).unwrap();
    let sources = passes(&file).into_iter().skip(1).map(|pass| {
        let program = pass.program.as_ref().unwrap();
        program.shared.iter().chain([&program.body]).map(|span| text[span.clone()].trim()).collect::<Vec<_>>().join("|")
    });
    assert_eq!(sources.collect::<Vec<_>>(), ["inner|outer|one /* ENDCG */ BLENDCG", "outer|two", "three"]);
}

#[test]
fn errors_name_the_place_and_the_likely_fix() {
    for (body, expected) in [
        ("SubShader { Pass { ZWrit Off } }", "did you mean `ZWrite`?"),
        ("SubShader { Pass { Blend SrcAlpha OneMinusAlpha } }", "did you mean `OneMinus"),
        ("Properties { _A (\"\", Colour) = (1,1,1,1) }", "did you mean `Color`?"),
        ("SubShader { Pass { CGPROGRAM } }", "has no `ENDCG`"),
        ("SubShader { Pass { Pass { } }", "check the braces"),
        ("SubShader { Pass { }", "never closed"),
    ] {
        let shown = failure(&format!("Shader \"A\" {{\n{body}\n}}"));
        assert!(shown.contains(expected) && shown.contains("a.shader:"), "{shown}");
    }
    assert!(failure("").contains("starts with `Shader"));
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(failure(&format!("Shader \"A\" {{ {}", "Category {".repeat(100_000))).contains("limit of 16"));
    assert!(failure(&format!("Shader \"A\" {{ SubShader {{ {}", "Pass {}".repeat(100_000))).contains("limit of 1024"));
}

#[test]
fn no_truncated_file_panics() {
    let text = "\u{feff}Shader\u{a0}\"é\" { Properties { [A(é)] _É(\"é\", Range(0, 1e+2)) = -1 } /* é */ SubShader { Pass {
        SetTexture [_T] { constantColor ([_A], 0, 0, 1) combine one - texture alpha lerp(constant) previous double, primary }
        CGPROGRAM é ENDCG } } }";
    for (end, _) in text.char_indices() {
        assert!(parse(Path::new("a"), &text[..end]).is_err());
    }
    assert!(parse(Path::new("a"), text).is_ok());
}
