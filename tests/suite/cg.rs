//! What Cg means, by drawing it. Every expected value is worked out by hand.

use std::sync::Arc;

use shadewick::{
    glam::{Mat4, Vec3, Vec4, uvec3, vec3, vec4},
    render::{FrameOptions, RendererOptions},
    scene::{Material, Primitive, Scene, Texels, Texture, Value},
    shader::{Filter, TextureKind},
};

use crate::support::*;

const VERTEX: &str = "float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }";

/// A pass whose stages are those of the usual names that `code` defines.
fn material(code: &str) -> Material {
    let stages = [("vertex", "vert"), ("hull", "hull"), ("domain", "dom"), ("geometry", "geom"), ("fragment", "frag")];
    let present = stages.iter().filter(|(_, name)| code.contains(&format!(" {name}(")));
    let pragmas: String = present.map(|(stage, name)| format!("#pragma {stage} {name}\n")).collect();
    let pass = format!("Pass {{ CGPROGRAM\n#pragma target 5.0\n{pragmas}{code}\nENDCG }}");
    Material::new(shader(&format!("Shader \"Test\" {{ SubShader {{ {pass} }} }}")))
}

/// Runs statements with `a = (1, 2, 3, 4)` and `b = (-5.5, 2, 0, 0.5)` unknown to the compiler, and checks `r`.
struct Probe {
    renderer: Checked,
    scene: Scene,
    values: Vec<(&'static str, Value)>,
}

impl Probe {
    fn new(renderer: Checked) -> Self {
        let values = vec![("a", vec4(1.0, 2.0, 3.0, 4.0).into()), ("b", vec4(-5.5, 2.0, 0.0, 0.5).into())];
        Self { renderer, scene: stage(), values }
    }

    fn texture(&mut self, name: &'static str, kind: TextureKind, size: [u32; 3], red: &[u8]) {
        let texels = Texels::Bytes(red.iter().map(|&red| [red, 255 - red, 0, 255]).collect());
        let mut texture = Texture::new(kind, uvec3(size[0], size[1], size[2]), texels).unwrap();
        texture.sampler.filter = Filter::Point;
        self.values.push((name, self.scene.textures.add(texture).into()));
    }

    #[track_caller]
    fn check(&mut self, declarations: &str, statements: &str, expected: [f32; 4]) {
        // The picture holds half floats, so it shows the error rather than the value.
        let code = format!(
            "float4 a, b, _Expected;\n{declarations}\n{VERTEX}\nfloat4 run() {{ float4 r = 0; {statements} return r; }}
            float4 frag(float4 p : SV_POSITION) : SV_Target {{ return float4((run() - _Expected)[p.x], 1, 0, 1); }}"
        );
        let mut material = material(&code).with("_Expected", Vec4::from(expected));
        self.values.iter().for_each(|(name, value)| material.set(name, value.clone()));
        let object = add(&mut self.scene, Primitive::Quad, material, filling(0.0));
        let picture = self.renderer.picture_hdr(&mut self.scene, &FrameOptions::sized(4, 4)).unwrap();
        self.scene.objects.remove(object).unwrap();
        self.renderer.assert_no_errors();
        let errors: Vec<_> = picture.pixels[..4].iter().map(|pixel| pixel[0]).collect();
        let is_near = errors.iter().zip(expected).all(|(error, value)| error.abs() <= 0.002 * value.abs().max(0.05));
        assert!(is_near && picture.pixels[0][1] == 1.0, "`{statements}` is off {expected:?} by {errors:?}");
    }
}

#[test]
fn the_conformance_probes() {
    let Some(path) = shared("conformance/cg-probes.tsv") else { return };
    let (mut probe, table) = (Probe::new(Checked::new()), std::fs::read_to_string(path).unwrap());
    for row in table.lines().skip(1) {
        let [_, declarations, statements, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let expected: Vec<f32> = expected.split(',').map(|number| number.parse().unwrap()).collect();
        probe.check(declarations, statements, expected.try_into().unwrap());
    }
}

#[test]
fn operators_and_conversions() {
    let mut probe = Probe::new(Checked::new());
    for (statements, expected) in [
        ("int i = b.x - 2, j = a.z; r = float4(i % j, i / j, -i % -j, (uint)j << 33);", [-1.0, -2.0, 1.0, 6.0]),
        ("r = float4(1 / 2, 1 / 2., 010 + 0x10, 7.5 % -2);", [0.0, 0.5, 24.0, 1.5]),
        ("r = (uint4)b; for (int i = 0; i < 2; i++) { float unset; r.w += ++unset; }", [0.0, 2.0, 0.0, 2.0]),
        ("r = -(a > 2) + (a.y > b.xyz).xyzz * 10;", [10.0, 0.0, 9.0, 9.0]),
        ("r = a > 1 && b || a == 1 ? int4(5, 6, 7, 8) : 0;", [5.0, 6.0, 0.0, 8.0]),
        ("int n = 0; bool k = a.x > 9 ? n++ : n++; k = true || n++; r = n;", [3.0; 4]),
        ("float x = a.x; r.x = x + x++ * 10; r.y = x; r.zw = float2(x, ++x);", [11.0, 2.0, 2.0, 3.0]),
        ("float2x3 m = {a, b.xy}; r = float4(mul(m, a.xyz), mul(a.xy, m).yz);", [14.0, -1.0, -9.0, 7.0]),
        ("float2x3 m = {a, b.xy}; r = (float4)mul(m, transpose(m));", [14.0, -1.0, -1.0, 50.25]),
        ("float2x2 m = a; m._12_21 = m._21_12; m[1] += 10; r = m;", [1.0, 3.0, 12.0, 14.0]),
        ("int2x2 m = (float2x2)a * 1.6; r = float4(m[1], any(m > 5), determinant(m));", [4.0, 6.0, 1.0, -6.0]),
        ("float v[3] = {5, 6, 7}; v[a.w * 9] = 8; r = float4(v[b.x], v[2], a[a.w], v.Length);", [5.0, 8.0, 4.0, 3.0]),
        ("const int2 n = int2(1, 2); float v[max(n.x, n.y) + 1]; r = v.Length + v[a.x];", [3.0; 4]),
    ] {
        probe.check("", statements, expected);
    }
}

#[test]
fn intrinsics() {
    let mut probe = Probe::new(Checked::new());
    for (statements, expected) in [
        ("float n = sqrt(b.x); r = float4(saturate(n), max(n, 3), min(2, n), clamp(n, 1, 5));", [0.0, 3.0, 2.0, 1.0]),
        ("r = float4(pow(-a.y, 5), pow(b.z, 0), pow(a.w, b.w), log10(a.w * 25));", [-32.0, 1.0, 2.0, 2.0]),
        ("r = float4(fmod(b.x, a.w), frac(b.x + .25), round(b.x + 1), sign(b.x));", [-1.5, 0.75, -4.0, -1.0]),
        ("r.x = modf(b.x, r.y); r.z = frexp(a.z * 4, r.w);", [-0.5, -5.0, 0.75, 4.0]),
        ("r = float4(ldexp(a.z, a.y), rcp(a.w), rsqrt(a.w), degrees(atan2(a.x, -a.x)));", [12.0, 0.25, 0.5, 135.0]),
        ("r = lit(b.w, b.w, a.z) + lit(-a.x, a.x, a.x);", [2.0, 0.5, 0.125, 2.0]),
        (
            "uint u = a.z * 4; r = float4(countbits(u), firstbithigh(u), firstbitlow(u), reversebits(u) >> 28);",
            [2.0, 3.0, 2.0, 3.0],
        ),
        (
            "r = float4(asuint(a.x) >> 23, asfloat(asint(a.y) + (1 << 23)), f32tof16(a.x), f16tof32(0xC000));",
            [127.0, 4.0, 15360.0, -2.0],
        ),
        (
            "r = float4(isinf(a.x / b.z), isfinite(a.x), dot((int3)a, int3(1, 10, 100)), normalize(b.x));",
            [1.0, 1.0, 321.0, -1.0],
        ),
        ("r = float4(cross(a, b), reflect(a.xy, float2(0, 1)).y);", [-6.0, -16.5, 13.0, -2.0]),
    ] {
        probe.check("", statements, expected);
    }
}

#[test]
fn functions_structs_and_control_flow() {
    let mut probe = Probe::new(Checked::new());
    let overloads = "int f(float3 v) { return 3; } int f(int i) { return 2; } int f(float x, float y = 5);
        int f(float x, float y) { return y; }";
    probe.check(overloads, "r = float4(f(a), f(true), f(a.x), f(a.xyz));", [3.0, 2.0, 5.0, 3.0]);
    let counter = "struct Base { float n; }; struct Counter : Base { float step;
        float next() { n += step; return now(); } float now() { return this.n; }
        static Counter by(float k) { Counter c = {0, k}; return c; } };";
    let counting = "Counter c = Counter::by(a.z); r = float4(c.next(), c.next(), c.now(), ((Base)c).n);";
    probe.check(counter, counting, [3.0, 6.0, 6.0, 6.0]);
    let statics = "static float s = a.y * 2, t = s + 1; int ticket() { static int n = 10; return n++; }";
    probe.check(statics, "a.y = 9; r = float4(ticket(), ticket(), t, a.y);", [10.0, 11.0, 5.0, 9.0]);
    let falling = "for (int i = 0; i < 4; i++) switch (i * a.x) { case 0: r[i] += 1; case 1: r[i] += 2; break;
        case 3: continue; default: r[i] = 7; } r.w = i;";
    probe.check("", falling, [3.0, 2.0, 7.0, 4.0]);
    probe.check("", "int n = a.z; while (n--) r.x++; do r.y++; while (r.y < b.x); r.z = n;", [3.0, 1.0, -1.0, 0.0]);
    let macros = "#define CAT(x, y) x##y\n#define AT(v, ...) v.__VA_ARGS__\n#define b (b * 2)\n#define NONE()\n";
    probe.check(macros, "r = CAT(float, 4)(AT(a, CAT(, w)), b.xy, CAT(1, 2)) NONE();", [4.0, -11.0, 4.0, 12.0]);
}

#[test]
fn uniforms_of_every_shape() {
    let mut probe = Probe::new(Checked::new());
    let matrix = Mat4::from_translation(vec3(7.0, 8.0, 9.0));
    probe.values.extend([
        ("_Move", matrix.into()),
        ("_Moves", Value::Matrices(vec![Mat4::IDENTITY, matrix])),
        ("_Steps", Value::Floats(vec![10.0, 20.0, 30.0, 40.0])),
        ("_Count", (-3.0).into()),
        ("_On", 1.0.into()),
    ]);
    let declarations = "float4x4 _Move; float3x4 _Moves[2]; float _Steps[2][2]; cbuffer C { int _Count; bool _On; }
        float last(float all[2][2]) { return all[1][0]; }";
    probe.check(declarations, "r = float4(_Move._m03, mul(_Moves[a.x], a).y, _Count, _On);", [7.0, 34.0, -3.0, 1.0]);
    probe.check(
        declarations,
        "r = float4(_Steps[a.x][b.z], _Steps[b.x][a.w], last(_Steps), _On);",
        [30.0, 20.0, 30.0, 1.0],
    );
}

#[test]
fn textures_bound_and_bindless() {
    for bindless in [false, true] {
        let mut probe = Probe::new(Checked::with(RendererOptions { bindless, ..RendererOptions::default() }));
        probe.texture("_Flat", TextureKind::Flat, [2, 2, 1], &[10, 20, 30, 60]);
        probe.texture("_Cube", TextureKind::Cube, [1, 1, 6], &[1, 2, 3, 4, 5, 6]);
        probe.texture("_Volume", TextureKind::Volume, [1, 1, 2], &[70, 80]);
        probe.texture("_Layers", TextureKind::Array, [1, 1, 3], &[90, 100, 110]);
        let old = "sampler2D _Flat; samplerCUBE_half _Cube; sampler3D _Volume;
            float at(sampler2D t, float2 uv) { sampler2D same = t; return tex2D(same, uv); }";
        let reads = "r = 255 * float4(at(_Flat, a.zx / 4), tex2Dproj(_Flat, a.xzyw).r, texCUBE(_Cube, b).r, tex3D(_Volume, a / 4).r);";
        probe.check(old, reads, [20.0, 30.0, 2.0, 80.0]);
        probe.check(old, "r = 255 * tex2Dlod(_Flat, a.xxxx).r;", [30.0; 4]);

        let new = "Texture2D<float> _Flat; Texture2DArray _Layers; SamplerState sampler_Flat, sampler_linear_clamp;";
        for (statements, expected) in [
            ("r = 255 * _Flat.Gather(sampler_Flat, b.ww);", [30.0, 60.0, 20.0, 10.0]),
            (
                "r = 255 * float4(_Flat[a.xx], _Flat[a.yx], _Flat.Load(b.zzz, int2(0, 1)), _Flat.Load(int3(0, 0, a.w)));",
                [60.0, 0.0, 30.0, 0.0],
            ),
            ("_Flat.GetDimensions(0, r.x, r.y, r.z); float w; _Layers.GetDimensions(w, w, r.w);", [2.0, 2.0, 2.0, 3.0]),
            ("r = 255 * _Flat.SampleLevel(sampler_linear_clamp, float2(b.w, b.x), 0);", [15.0; 4]),
            (
                "r.x = _Flat.Sample(sampler_Flat, .25, int2(1, 0)); r.y = _Flat.Sample(sampler_Flat, .25, a.yx); r *= 255;",
                [20.0, 30.0, 0.0, 0.0],
            ),
            ("r = 255 * _Layers.Sample(sampler_Flat, a.xxy);", [110.0, 145.0, 0.0, 255.0]),
        ] {
            probe.check(new, statements, expected);
        }
    }
}

#[test]
fn buffers_are_tightly_packed_and_give_zero_past_their_end() {
    let mut probe = Probe::new(Checked::new());
    let words: Arc<[u32]> = (0..16).map(|word| if word % 8 == 3 { word } else { (word as f32).to_bits() }).collect();
    probe.values.extend([("_Items", Value::Buffer(words.clone())), ("_Raw", Value::Buffer(words))]);
    let declarations =
        "struct Item { float3 p; int n; float2x2 m; }; StructuredBuffer<Item> _Items; ByteAddressBuffer _Raw;";
    let reads = "Item i = _Items[a.x]; r = float4(i.p.y, i.n, i.m._m01, _Items[a.y].p.y);";
    probe.check(declarations, reads, [9.0, 11.0, 14.0, 0.0]);
    let raw = "_Items.GetDimensions(r.x, r.y); r.zw = asfloat(_Raw.Load2(a.w * 4));";
    probe.check(declarations, raw, [2.0, 32.0, 4.0, 5.0]);
}

/// The colour at a pixel, counted from the top left, of a 16 by 16 picture that a quad fills.
fn drawn(code: &str) -> impl Fn(u32, u32) -> [u8; 4] + use<> {
    let mut scene = stage();
    add(&mut scene, Primitive::Quad, material(code).with("_Half", 0.5), filling(0.0));
    let picture = Checked::new().draw(&mut scene, 16, 16);
    move |x, y| picture.at(x, y)
}

#[test]
fn stages_connect_by_semantic() {
    let at = drawn(
        "struct V { float2 taps[2] : TEXCOORD3; int n : texcoord; float4 p : POSITION; };
        void vert(float3 p : POSITION, float2 uv : TEXCOORD0, out V v) {
            v.p = UnityObjectToClipPos(p) * 4; v.taps[1] = uv; v.n = 2;
        }
        struct Out { float4 other : SV_Target1; float3 color : COLOR; };
        Out frag(float u : TEXCOORD4, float4 p : SV_POSITION, int n : TEXCOORD0, float face : VFACE) {
            clip(p.y - 4);
            Out o = { 1, 1, 1, 1, u, n / p.w * face, ddy(p.y) * p.y / 16 };
            return o;
        }",
    );
    assert_color(at(3, 1), vec3(3.5 / 16.0, 0.5, 14.5 / 16.0), 1.0);
    assert_color(at(3, 13), Vec3::ZERO, 0.0);
}

#[test]
fn each_stage_sees_its_own_macro_and_clip_distances_cut() {
    let at = drawn(
        "float _Half;
        #ifdef SHADER_STAGE_FRAGMENT
        static const float k = 1;
        #else
        static const float k = 2;
        #endif
        float4 vert(float4 p : POSITION, out float v : COLOR, out float d : SV_ClipDistance) : SV_POSITION {
            v = k * _Half; d = p.x; return UnityObjectToClipPos(p);
        }
        float4 frag(float v : COLOR) : SV_Target { return float4(v, k * _Half, 0, 1); }",
    );
    assert_color(at(8, 8), vec3(1.0, 0.5, 0.0), 1.0);
    assert_color(at(7, 8), Vec3::ZERO, 0.0);
}

#[test]
fn a_geometry_stage_reshapes_triangles() {
    let at = drawn(
        "float _Half; struct G { float4 p : SV_POSITION; float id : TEXCOORD0; };
        float4 vert(float4 p : POSITION) : POSITION { return p; }
        void put(inout TriangleStream<G> s, float3 p, float id) { G g = { UnityObjectToClipPos(p), id }; s.Append(g); }
        [maxvertexcount(3)] void geom(triangle float4 p[3] : POSITION, uint id : SV_PrimitiveID, inout TriangleStream<G> s) {
            for (int i = 0; i < 3; i++) put(s, p[i] * _Half, id);
            s.RestartStrip();
            for (i = 0; i < 3; i++) put(s, p[i], id);
        }
        float4 frag(G g) : SV_Target { return float4(g.id, _Half, 0, 1); }",
    );
    assert_color(at(3, 8), Vec3::ZERO, 0.0);
    let mut sides = [at(4, 8), at(11, 8)];
    sides.sort_unstable();
    assert_color(sides[0], vec3(0.0, 0.5, 0.0), 1.0);
    assert_color(sides[1], vec3(1.0, 0.5, 0.0), 1.0);
}

#[test]
fn tessellation_adds_vertices_that_face_the_same_way() {
    let at = drawn(
        r#"float _Half; struct P { float4 p : INTERNALTESSPOS; float k : TEXCOORD0; };
        struct F { float edge[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float sum : SUM; };
        P vert(float4 p : POSITION) { P o = { p, 1 }; return o; }
        F factors(OutputPatch<P, 3> o) { F f = (F)(8 * _Half); f.sum = o[0].k + o[1].k + o[2].k; return f; }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
        [patchconstantfunc("factors")]
        P hull(InputPatch<P, 3> i, uint id : SV_OutputControlPointID) { P o = i[id]; o.k += id; return o; }
        [domain("tri")] float4 dom(F f, OutputPatch<P, 3> o, float3 w : SV_DomainLocation, out float3 c : COLOR) : SV_POSITION {
            float4 p = o[0].p * w.x + o[1].p * w.y + o[2].p * w.z;
            c = float3(length(p.xy) < .6, f.sum / 8, f.inside / 8);
            return UnityObjectToClipPos(p);
        }
        float4 frag(float3 c : COLOR) : SV_Target { return float4(c, 1); }"#,
    );
    // No corner of the quad is within 0.6 of its centre, so only new vertices can make red.
    assert_color(at(6, 8), vec3(1.0, 0.75, 0.5), 1.0);
}

#[test]
fn a_loop_that_never_ends_is_cut_short_and_reported() {
    let mut renderer = Checked::with(RendererOptions { device: Some("llvmpipe".into()), ..RendererOptions::default() });
    for (statements, is_runaway) in [
        ("for (int i = 0; i < _N; i++) r += .001;", false),
        ("while (r.x < _N) r.x = frac(r.x + .3);", true),
        ("for (;;) for (int i = 0; i < 9; i++) r = frac(r * 1.7 + _N);", true),
        ("while (r.x < _N) for (int i = 0; i < _N; i++) r = frac(r * 1.7 + .1);", true),
    ] {
        let code = format!("float _N; {VERTEX} float4 frag() : SV_Target {{ float4 r = 0; {statements} return r; }}");
        let mut scene = stage();
        add(&mut scene, Primitive::Quad, material(&code).with("_N", 20_000.0), filling(0.0));
        renderer.picture(&mut scene, &FrameOptions::sized(4, 4)).unwrap();
        let reports = renderer.take_diagnostics();
        assert_eq!(
            reports.iter().any(|report| report.message.contains("loop")),
            is_runaway,
            "{statements}: {reports:?}"
        );
    }
}
