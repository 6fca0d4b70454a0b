//! Errors and warnings name the cause, underline the user's own code and suggest the fix.

use super::*;
use crate::diagnostic::Severity;

#[track_caller]
fn assert_says(diagnostic: &Diagnostic, underlined: &str, words: &str) {
    let place = diagnostic.place.as_ref().unwrap_or_else(|| panic!("{diagnostic}"));
    let is_users = diagnostic.file.as_ref().is_some_and(|file| file.ends_with("user"));
    assert!(is_users && place.source[place.underline.clone()] == *underlined, "{diagnostic}");
    assert!(format!("{} {:?}", diagnostic.message, diagnostic.help).contains(words), "{diagnostic}");
}

#[test]
fn errors() {
    for (declarations, statements, underlined, words) in [
        ("uniformint n;", "", "uniformint", "`uniform int`"),
        ("float4_Color;", "", "float4_Color", "`float4 _Color`"),
        ("", "flaot3 c;", "flaot3", "`float3`"),
        ("", "vec3 c;", "vec3", "`float3`"),
        ("", "r = mix(a, a, a);", "mix", "`lerp`"),
        ("", "r = normalise(a);", "normalise", "`normalize`"),
        ("float4 _Color;", "r = _Colour;", "_Colour", "`_Color`"),
        ("struct S { float tint; };", "S s; r = s.tnit;", "tnit", "`tint`"),
        ("", "r = a\nr = a;", "a", "add `;`"),
        ("", "r = a；", "；", "ASCII"),
        ("", "r = a.xyz;", "r = a.xyz", "float4(value, 1)"),
        ("", "r = float4(a.xy, 1);", "float4(a.xy, 1)", "needs 4 numbers, but is given 3"),
        ("", "r = unity_MatrixV * a;", "unity_MatrixV * a", "mul(a, b)"),
        ("", "if (a > 0) r = 1;", "a > 0", "any(..)"),
        ("", "const float k = a; k = 2;", "k = 2", "`const`"),
        ("", "r.xx = 1;", "r.xx = 1", "repeats"),
        ("", "r = a[4];", "a[4]", "out of range"),
        ("", "float r;", "r", "already declared"),
        ("float f(float x) { return f(x); }", "r = f(1);", "f(x)", "calls itself"),
        ("float f() { return g(); } float g() { return 1; }", "r = f();", "g", "further down"),
        ("float f(float3 x) { return 1; }", "r = f(a.xy);", "f", "it takes (float3)"),
        ("void unreached() { 1 +; }", "", ";", "expected a value"),
        ("Texture2D t; SamplerState s;", "r = t.Sample(s, a);", "Sample", "sampler_linear_clamp"),
        ("", "r = READ_TINT(a);", "READ_TINT", "no member `tint`"),
        ("", "r = Broken();", "Broken()", "`missing` (in library:7)"),
        ("#define TWICE(x) (x + oops)\n", "r = TWICE(a);", "oops", "unknown name"),
        ("#include \"gone\"\n", "", "#include \"gone\"", "cannot find gone"),
        ("#if TARGET < 40\n#error too old\n#endif\n", "", "#error too old", "too old"),
        ("#ifdef X\n", "", "#ifdef X", "no `#endif`"),
        ("#inlcude \"once\"\n", "", "#inlcude \"once\"", "`include`"),
    ] {
        let error = attempt(&fragment(declarations, statements)).expect_err(words);
        assert_eq!(error.severity, Severity::Error);
        assert_says(&error, underlined, words);
    }
}

#[test]
fn interface_errors() {
    let with =
        |members| attempt(&format!("struct V {{ {members} }}; V vert() {{ return (V)0; }} {FRAGMENT}")).unwrap_err();
    assert_says(&with("float4 p : POSITION; float2 uv;"), "uv", "needs a semantic");
    assert_says(&with("float2 taps[2] : TEXCOORD; float fog : texcoord1;"), "fog", "`TEXCOORD1`");
    assert_says(
        &attempt(&format!("{VERTEX} float4 frag() : SV_Taget {{ return 1; }}")).unwrap_err(),
        "frag",
        "`SV_Target`",
    );
}

#[test]
fn a_writable_resource_is_unsupported_once_reached() {
    let error = attempt(&fragment("RWTexture2D<float4> _Out;", "_Out[a.xy] = a;")).unwrap_err();
    assert_eq!(error.severity, Severity::Unsupported);
    assert_says(&error, "_Out", "cannot write");
}

#[test]
fn warnings() {
    let only = |text: &str| {
        let warnings = compiled(text).warnings;
        assert_eq!(warnings.len(), 1, "{warnings:?}");
        warnings[0].clone()
    };
    assert_says(
        &only(&fragment("", "int i, j; for (i = 0, j = 0; i < 2; i++, j++) r = (1, 0, 0, 1);")),
        "(1, 0, 0, 1)",
        "float4(..)",
    );
    assert_says(
        &only(&fragment("float _Gain = 2, _Fed = 3, _Nil = 0;", "r = _Gain + _Fed + _Nil;")),
        "_Gain",
        "static const",
    );
    assert_says(
        &only(&format!("{VERTEX} float4 frag(float4 c : COLOR) : COLOR {{ return c; }}")),
        "c",
        "does not output `COLOR0`",
    );
    let text = format!("sampler2D t; float4 vert() : POSITION {{ return tex2D(t, 0); }} {FRAGMENT}");
    assert_says(&only(&text), "tex2D", "tex2Dlod");
}
