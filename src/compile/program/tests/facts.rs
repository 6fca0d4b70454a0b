//! What the compiler lays out, proves and leaves out.

use super::*;
use crate::{
    cg::MemberUse,
    shader::{
        SamplerSource, TexturePlace,
        interface::{EngineUniform, engine_uniforms},
    },
};

fn is_standard(declarations: &str, body: &str) -> bool {
    let head = "struct In { float4 uv : TEXCOORD0; float4 p : POSITION; };
        struct Out { float4 uv : TEXCOORD0; float4 p : SV_POSITION; }; float _K;";
    let text = format!("{head} {declarations} Out vert(In v) {{ Out o = (Out)0; {body} return o; }} {FRAGMENT}");
    compiled(&text).traits.standard_position
}

#[test]
fn the_usual_positions_are_proved_standard() {
    for (declarations, body) in [
        ("", "o.p = ToClip(v.p);"),
        ("", "o.p = mul(UNITY_MATRIX_MVP, v.p);"),
        ("", "o.p = mul(UNITY_MATRIX_MVP, v.p.xyz);"),
        ("", "o.p = mul(unity_MatrixVP, mul(_Object2World, v.p));"),
        ("", "o.p = mul(mul(glstate_matrix_projection, unity_MatrixV), mul(unity_ObjectToWorld, v.p));"),
        ("", "float3 w = mul(unity_ObjectToWorld, v.p).xyz; o.p = mul(unity_MatrixVP, float4(w.xy, w.z, 1));"),
        ("", "if (_K > 0) o.uv = 1; for (int i = 0; i < _K; i++) v.uv += 1; o.p = ToClip(v.p);"),
        ("void place(inout In v, out float4 p) { v.uv *= 2; p = ToClip(v.p); }", "place(v, o.p);"),
        ("static float4x4 mvp = mul(unity_MatrixVP, unity_ObjectToWorld);", "o.p = mul(mvp, v.p);"),
    ] {
        assert!(is_standard(declarations, body), "{body}");
    }
}

#[test]
fn no_other_position_is() {
    for (declarations, body) in [
        ("", "o.p = v.p;"),
        ("", "o.p = ToClip(v.uv);"),
        ("", "o.p = ToClip(v.p.zyx);"),
        ("", "o.p = mul(v.p, unity_MatrixMVP);"),
        ("", "o.p = mul(unity_MatrixVP, v.p);"),
        ("", "o.p = mul(unity_MatrixMVP, v.p.xyz);"),
        ("", "o.p = ToClip(v.p); o.p.z += _K;"),
        ("", "o.p = ToClip(v.p); o.p[_K] = 0;"),
        ("", "if (_K > 0) v.p.y = 0; o.p = ToClip(v.p);"),
        ("", "if (_K > 0) return o; o.p = ToClip(v.p);"),
        ("", "if (_K > 0) o.p = ToClip(v.p);"),
        ("", "o.p = ToClip(v.p); while (_K > o.p.x++) {}"),
        ("", "unity_ObjectToWorld[0].w = 0; o.p = ToClip(v.p);"),
        ("void sway(inout In v) { if (_K > 0) return; v.p.x = 1; }", "sway(v); o.p = ToClip(v.p);"),
        ("float drop(out float4 p) { return 1; }", "o.uv = 1 + drop(v.p); o.p = ToClip(v.p);"),
    ] {
        assert!(!is_standard(declarations, body), "{body}");
    }
}

#[test]
fn only_loops_that_are_not_provably_short_are_guarded() {
    let guards =
        |statements| glsl(&fragment("", statements), Stage::Fragment).matches("sw_report_runaway_loop").count();
    for (statements, expected) in [
        ("for (int i = 0; i < 64; i++) r += i;", 0),
        ("const int n = 4; for (int i = n, j = a.x; i >= -n && j > 0; i -= 2) r += i;", 0),
        ("for (float t = 0; t <= 1.0; t += .125) r += t;", 0),
        ("for (uint i = 8; i > 0; i--) r += i;", 0),
        ("for (uint i = 8; i >= 0; i--) r += i;", 1),
        ("for (uint i = 7; i > 0; i -= 2) r += i;", 1),
        ("for (int i = 0; i < a.x; i++) r += i;", 1),
        ("for (int i = 0; i < 8; i--) r += i;", 1),
        ("for (int i = 0; i < 8; i += .5) r += i;", 1),
        ("for (int i = 0; i < 8; i++) if (a.x > 0) i = 0;", 1),
        ("for (float t = 1e8; t < 100000100.0; t += 1) r += t;", 1),
        ("for (int i = 0; i < 9999; i++) for (int j = 0; j < 9999; j++) r += j;", 1),
        ("do { r += 1; } while (true);", 1),
    ] {
        assert_eq!(guards(statements), expected, "{statements}");
    }
}

#[test]
fn the_record_is_dense_and_holds_only_what_is_reached() {
    let declarations = "float a1, b1, unused; float3 a3; float2 a2, b2; float3 spots[2]; int n; half3 _LightColor0;
        float other() { return unused; }";
    let program = compiled(&fragment(declarations, "r.x = a1 + b1 + a3 + a2 + b2 + spots[n] + _LightColor0 + _Time;"));
    assert_eq!((program.uniforms.len(), program.record_words), (7, 16));
    let mut words: Vec<_> = program
        .uniforms
        .iter()
        .flat_map(|u| (0..u.elements).flat_map(move |e| (0..u32::from(u.columns)).map(move |c| u.offset + 4 * e + c)))
        .collect();
    words.sort_unstable();
    assert_eq!(words, (0..16).collect::<Vec<_>>());
    assert!(program.traits.reads_time && !program.traits.reads_ambient_probe && program.traits.writes_color);
}

#[test]
fn textures_are_handles_only_where_asked_and_never_for_shadows() {
    let declarations = "Texture2D _Loose, _Bound; TextureCube _LooseCube; SamplerState sampler_Loose, point_clamp;
        SamplerComparisonState compare; RWTexture2D<float> _Unreached;
        float4 read(Texture2D t, SamplerState s) { return t.Sample(s, .5); }";
    let statements =
        "r = read(_Bound, sampler_Loose) + read(_Loose, point_clamp) + _LooseCube.SampleCmp(compare, a, 1);";
    let program = compiled(&fragment(declarations, statements));
    let slot = |name| program.textures.iter().find(|slot| slot.name == name).unwrap();
    assert_eq!(slot("_Loose").place, TexturePlace::Bindless(0));
    assert!(
        matches!((slot("_Bound").place, slot("_LooseCube").place), (TexturePlace::Bound(a), TexturePlace::Bound(b)) if a != b)
    );
    assert!(slot("_LooseCube").is_shadow && !slot("_Bound").is_shadow);
    let sources: Vec<_> = program.samplers.iter().map(|slot| &slot.source).collect();
    assert!(sources.len() == 2 && !sources.iter().any(|source| matches!(source, SamplerSource::Texture(_))));
    assert_valid(&program, statements);
}

#[test]
fn only_varyings_that_are_read_are_passed_on() {
    let text = "struct V { float4 p : SV_POSITION; float4 a : TEXCOORD0, b : TEXCOORD1, c : COLOR; };
        V vert() { return (V)1; } float4 inner(V v) { return v.b; }
        float4 frag(V v) : SV_Target { v.a = 0; return inner(v); }";
    let vertex = glsl(text, Stage::Vertex);
    assert!(vertex.contains("// TEXCOORD1") && vertex.matches("layout(location").count() == 1, "{vertex}");
}

#[test]
fn the_outline_follows_members_through_calls() {
    let text = "typedef half3 Rgb; struct In { float2 uv; Rgb normal : Normal; float spare; };
        void tilt(float k, inout In i) { i.normal.x = k; } void surf(inout In i) { tilt(i.uv.x, i); }";
    let outline = cg::outline(&unit(text)).unwrap();
    let normal = &outline.structs[0].fields[1];
    assert_eq!((&*normal.type_name, normal.semantic.as_deref()), ("float3", Some("NORMAL")));
    let expected = MemberUse { read: vec!["uv".into()], written: vec!["normal".into()] };
    assert_eq!(outline.member_use("surf").unwrap(), [expected]);
}

#[test]
fn pragmas_are_found_under_false_conditions_and_past_errors() {
    let text =
        "#if 0\n#pragma surface s L alpha:fade // why\n#endif\n#include \"gone\"\n#include \"once\"\n#include \"self\"";
    let found: Vec<_> =
        cg::pragmas(&unit(text)).into_iter().map(|pragma| (pragma.words.join("|"), pragma.is_included)).collect();
    assert_eq!(found, [("surface|s|L|alpha:fade".into(), false), ("target|4.0".into(), true)]);
}

#[test]
fn the_cache_gives_the_same_program_and_sees_edits() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path());
    for (statements, entries_after) in [("r = 1;", 2), ("r = 1; /* again */", 2), ("r = 2;", 3)] {
        let text = fragment("", statements);
        assert_eq!(compile(&unit(&text), &entries(&text), &request(), Some(&cache)).unwrap(), compiled(&text));
        assert_eq!(folder.path().read_dir().unwrap().count(), entries_after);
    }
}

#[test]
fn every_engine_variable_comes_from_the_header() {
    for EngineUniform { name, is_matrix, is_array } in engine_uniforms() {
        let (ty, length) = (if is_matrix { "half3x3" } else { "half3" }, if is_array { "[2]" } else { "" });
        let program = compiled(&fragment(&format!("{ty} {name}{length};"), &format!("r = (float){name};")));
        assert_eq!(program.uniforms, []);
    }
}

#[test]
fn a_guarded_loop_keeps_the_early_depth_test_unless_pixels_may_be_dropped() {
    let is_early = |more| {
        let text = fragment("", &format!("while (r.x < a.x) r++; {more}"));
        assert_valid(&compiled(&text), &text);
        glsl(&text, Stage::Fragment).contains("early_fragment_tests")
    };
    assert!(is_early("") && !is_early("clip(r);"));
}
