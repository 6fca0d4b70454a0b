//! Seeded properties: what the checker accepts becomes valid SPIR-V, and no damage to a program causes a panic.
//!
//! `SHADEWICK_SEEDS` sets how many seeds are tried.

use fastrand::Rng;

use super::*;

const DECLARATIONS: &str = "
    struct S { float3 p; int q[2]; float2x2 m; float sum() { return p.x + q[1]; } void grow(float k) { p *= k; } };
    float4 _V; int3 _I; bool _B; uint2 _U[3]; float3x4 _M[2]; int2x2 _N; float _G[2][3]; float3x3 unity_WorldToObject;
    half4 unity_LightColor[4]; static S kept; static const float3 K = 2; static const int T[] = {1, -2, 3};
    static const S C = (S)0; static float2 Z = _V * K;
    sampler2D _Loose; sampler3D _Fog; samplerCUBE _LooseCube; Texture2D<float2> t2; Texture2DArray ta; Texture3D t3;
    TextureCube tc; TextureCubeArray tca; Texture1D<int> t1; Texture2DMS<float4> ms; SamplerState samplert2, linear_clamp;
    SamplerComparisonState cmp; StructuredBuffer<S> sb; Buffer<bool2> bb; ByteAddressBuffer raw;
    float3 turn(inout float2 v, out int n, float k = 2) { v *= k; n = v.y; return v.xyx; }
    float total(uint2 all[3]) { return all[_I.x].y; } S twin(S s) { kept = s; return s; }
    float4 tap(sampler2D t, float2 uv) { return tex2Dlod(t, uv.xyxy); }
";
const LOCALS: &str = "float4 r = a; float f = a.x; int i = f; uint3 u = a; bool2 b = a; float3x3 m = f; int2x3 n = i;
    float2x2 w; S s; float2 v[2];";

const PLACES: &str = "r f i u b m n w s v s.p s.q s.m kept _V _U _N _G Z r.zx r.w u.yz m._m01_m20 m._11_12 n._22 f.x";
const VALUES: &str =
    "a K T C _I _B _M _Time unity_MatrixV unity_WorldToObject unity_LightColor 0 1 2 -3 7u 40 .5 0.0 -2.5h
    1e39 true 2147483647 0x80000000 int2(1,-1) bool3(1,0,1) v.Length";
const TYPES: &str =
    "float float2 half3 fixed4 int int2 uint uint4 bool bool3 float2x2 float3x3 float4x3 int2x2 bool2x3 S";
const OPERATORS: &str = "+ - * / % << >> & | ^";
const TESTS: &str = "< <= > >= == != && ||";
const SWIZZLES: &str = "x y xx yx rgb wzyx _m00 _m10_m01 _11_12 p q m";
const UNARY: &str =
    "saturate frac floor ceil round trunc sqrt rsqrt rcp degrees radians sin cos tan asin acos atan sinh
    cosh tanh exp exp2 log log2 log10 ddx ddy fwidth ddx_coarse ddy_coarse ddx_fine ddy_fine abs countbits reversebits
    firstbithigh firstbitlow isnan isinf isfinite f32tof16 f16tof32 asfloat asint asuint sign normalize length any all
    transpose determinant D3DCOLORtoUBYTE4 - ! ~ total twin";
const BINARY: &str = "pow step fmod atan2 ldexp min max reflect distance mul mul mul dot cross dst";
const TERNARY: &str = "lerp smoothstep clamp mad faceforward refract lit";
const TEXTURES: &str = "t2 ta t3 tc tca t1 ms";

// In a form, `@E` is an expression, `@S` a statement, and any other letter a word from a list above.
const EXPRESSIONS: &str = "@1(@E) @1(@E) @1(@E) @2(@E,@E) @2(@E,@E) @3(@E,@E,@E) (@E)@O(@E) (@E)@O(@E) (@E)@C(@E)
    (@E?@E:@E) (@T)(@E) @T(@E) @T(@E,@E) (@E).@W (@E)[@E] @P[@E] (@P=@E) (@P@O=@E) (@P++) (--@P) (@E,@E) turn(@P,@P)
    modf(@E,@P) frexp(@E,@P) (@E).sum() tap(_Loose,@E) tex2D(_Loose,@E) tex2Dproj(_Loose,@E) tex1D(_Loose,@E)
    tex3Dbias(_Fog,@E) texCUBE(_LooseCube,@E,@E,@E) @X[@E] @X.Load(@E) @X.Load(@E,@E) @X.Sample(samplert2,@E)
    @X.Sample(linear_clamp,@E,@E) @X.SampleBias(samplert2,@E,@E,int2(1,2)) @X.SampleLevel(samplert2,@E,@E)
    @X.SampleGrad(samplert2,@E,@E,@E) @X.SampleCmp(cmp,@E,@E) @X.SampleCmpLevelZero(cmp,@E,@E,@E) @X.GatherCmp(cmp,@E,@E)
    @X.GatherBlue(samplert2,@E) @X.Gather(samplert2,@E,int2(0,1)) @X.CalculateLevelOfDetail(samplert2,@E) sb[@E] bb.Load(@E)
    raw.Load3(@E)";
const STATEMENTS: &[&str] = &[
    "r += (float)(@E);",
    "r += (float)(@E);",
    "r += (float)(@E);",
    "@P = @E;",
    "@P[@E] @O= @E;",
    "{ const @T x = @E; @P = x; }",
    "{ @T x[] = {@E, {@E}}; r += (float)x; }",
    "{ static @T x = K.x; x++; }",
    "if (@E) @S else @S",
    "for (int k = 0; k < @E; k++, @E) { @S if (_B) continue; }",
    "do { @S break; } while (@E);",
    "switch (@E) { case -1: @S default: break; case 2: }",
    "if (_B) return @E;",
    "clip(@E);",
    "sincos(@E, @P, @P);",
    "s.grow(@E);",
    "@X.GetDimensions(@P, @P);",
    "@X.GetDimensions(@E, f, i, r.x);",
    "sb.GetDimensions(@P, @P);",
];

fn word<'w>(rng: &mut Rng, words: &'w str) -> &'w str {
    rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap()
}

fn expand(rng: &mut Rng, form: &str, depth: u32) -> String {
    let mut pieces = form.split('@');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let inner = match &piece[..1] {
            "E" if depth == 0 || rng.u8(..3) == 0 => ["@P", "@V"][rng.usize(..2)],
            "E" => word(rng, EXPRESSIONS),
            "S" => rng.choice(if depth == 0 { &STATEMENTS[..4] } else { STATEMENTS }).unwrap(),
            letter => {
                let lists = [PLACES, VALUES, TYPES, OPERATORS, TESTS, SWIZZLES, UNARY, BINARY, TERNARY, TEXTURES];
                word(rng, lists["PVTOCW123X".find(letter).unwrap()])
            }
        };
        text += &(expand(rng, inner, depth.saturating_sub(1)) + &piece[1..]);
    }
    text
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SHADEWICK_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Runs the statements in both stages.
fn program(statements: &str) -> String {
    format!(
        "{DECLARATIONS} float4 work(float4 a) {{ {LOCALS}\n{statements} return r; }}
        float4 vert(float4 p : POSITION) : SV_POSITION {{ return work(p); }}
        float4 frag(float4 p : SV_POSITION) : SV_Target {{ return work(p); }}"
    )
}

#[test]
fn whatever_the_checker_accepts_becomes_valid_spirv() {
    for seed in seeds(12) {
        let mut rng = Rng::with_seed(seed);
        let is_accepted = |statement: &String| {
            cg::with_checker(&unit(&program(statement)), &[Stage::Fragment], |checker| checker.entry("frag").map(drop))
                .is_ok()
        };
        let accepted: Vec<_> = (0..150).map(|_| expand(&mut rng, "@S\n", 3)).filter(is_accepted).collect();
        assert!(accepted.len() > 20, "only {} statements were accepted", accepted.len());
        let text = program(&accepted.concat());
        if attempt(&text).is_err() {
            accepted.iter().for_each(|statement| drop(compiled(&program(statement))));
        }
        assert_valid(&compiled(&text), &text);
    }
}

const ALL_STAGES: &str = r#"
    #include "once"
    # define JOIN ( a , b ) a ## b
    # if defined ( TARGET ) && TARGET > 2 * 3
    typedef float4 Wide ; cbuffer Block { Wide _Tint ; float _Level [ 2 ] ; } sampler2D _Loose ;
    # else
    # error no
    # endif
    struct V { Wide p : SV_POSITION ; nointerpolation int2 n : TEXCOORD0 ; float2x2 m : TEXCOORD1 ; bool b : COLOR ; } ;
    struct F { float edge [ 3 ] : SV_TessFactor ; float inside : SV_InsideTessFactor ; float3 mid : CENTRE ; } ;
    V vert( float3 p : POSITION , uint id : SV_VertexID ) { V v = ( V ) id ; v . p = ToClip ( p ) ; return v ; }
    F factors ( InputPatch < V , 3 > i , OutputPatch < V , 3 > o ) { F f = { 1 , 2 , 3 , _Level [ 1 ] , o [ 2 ] . p . xyz } ; return f ; }
    [ domain ( "tri" ) ] [ partitioning ( "integer" ) ] [ outputtopology ( "triangle_cw" ) ]
    [ outputcontrolpoints ( 3 ) ] [ patchconstantfunc ( "factors" ) ]
    V hull( InputPatch < V , 3 > i , uint id : SV_OutputControlPointID ) { return i [ id ] ; }
    V dom( F f , const OutputPatch < V , 3 > o , float3 w : SV_DomainLocation ) { V v = o [ 0 ] ; v . p . xyz += f . mid * w * f . inside ; return v ; }
    [ maxvertexcount ( 3 ) ] void geom( triangle V i [ 3 ] , inout TriangleStream < V > s , uint id : SV_PrimitiveID ) {
        for ( int k = 0 ; k < id ; k ++ ) s . Append ( i [ k ] ) ; s . RestartStrip ( ) ; }
    Wide frag( V v , float face : VFACE , out float z : SV_Depth , uniform half k ) : COLOR {
        z = v . b ? once : k ; return JOIN ( tex , 2D ) ( _Loose , v . m [ v . n . x ] ) * _Tint * face ; }
"#;

#[test]
fn damaged_programs_compile_or_get_a_message() {
    let whole = ALL_STAGES.replace("JOIN (", "JOIN(");
    assert_valid(&compiled(&whole), &whole);
    let words: Vec<_> = whole.split_inclusive([' ', '\n']).filter(|word| *word != " ").collect();
    for seed in seeds(1500) {
        let (mut rng, mut damaged) = (Rng::with_seed(seed), words.clone());
        for _ in 0..rng.u8(1..3) {
            let (at, other) = (rng.usize(..damaged.len()), words[rng.usize(..words.len())]);
            match rng.u8(..16) {
                0 => damaged.truncate(at + 2),
                1..4 => _ = damaged.remove(at),
                4..7 => damaged.insert(at, other),
                7 => damaged[at] = rng.choice(["é ", "\\", "\"", "/*", "#", "\0", "1e ", "0 ", "out "]).unwrap(),
                _ => damaged[at] = other,
            }
        }
        let text = damaged.concat();
        match attempt(&text) {
            Ok(program) => assert_valid(&program, &text),
            Err(error) => assert!(!error.to_string().contains("a fault in Shadewick"), "{error}\n{text}"),
        }
    }
}
