// Part of UnityCG.cginc: the lights that get no pass of their own, and ambient light.

// Four point lights, one in each component of `x`, `y`, `z` and `falloff`.
float3 Shade4PointLights(
    float4 x, float4 y, float4 z, float3 color0, float3 color1, float3 color2, float3 color3, float4 falloff,
    float3 position, float3 normal
) {
    x -= position.x;
    y -= position.y;
    z -= position.z;
    float4 squared = max(x * x + y * y + z * z, 1e-6);
    float4 facing = max((x * normal.x + y * normal.y + z * normal.z) * rsqrt(squared), 0);
    float4 weight = facing / (1 + falloff * squared);
    return weight.x * color0 + weight.y * color1 + weight.z * color2 + weight.w * color3;
}

// The first `count` lights of a Vertex pass, and flat ambient light. The arguments are in object space.
float3 ShadeVertexLightsFull(float4 vertex, float3 normal, int count, bool withSpots) {
    float3 position = UnityObjectToViewPos(vertex);
    normal = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, normal));
    float3 total = UNITY_LIGHTMODEL_AMBIENT.rgb;
    for (int index = 0; index < count; index++) {
        float4 light = unity_LightPosition[index], falloff = unity_LightAtten[index];
        float3 offset = light.xyz - light.w * position;
        float squared = max(dot(offset, offset), 1e-6);
        float3 direction = offset * rsqrt(squared);
        float cone = saturate((max(dot(direction, unity_SpotDirection[index].xyz), 0) - falloff.x) * falloff.y);
        float strength = max(dot(normal, direction), 0) * (withSpots ? cone : 1) / (1 + falloff.z * squared);
        total += strength * unity_LightColor[index].rgb;
    }
    return total;
}
float3 ShadeVertexLights(float4 vertex, float3 normal) { return ShadeVertexLightsFull(vertex, normal, 4, false); }

struct v2f_vertex_lit {
    float2 uv : TEXCOORD0;
    float4 diff : COLOR0;
    float4 spec : COLOR1;
};

float4 VertexLight(v2f_vertex_lit lit, sampler2D map) {
    float4 texel = tex2D(map, lit.uv);
    return texel * lit.diff + float4(texel.a * lit.spec.rgb, 0);
}

// Spherical harmonics. Each takes a unit normal with w = 1.

#if defined(LIGHTPROBE_SH) && !defined(UNITY_PASS_FORWARDADD) && !defined(UNITY_PASS_SHADOWCASTER)
#define UNITY_SHOULD_SAMPLE_SH 1
#else
#define UNITY_SHOULD_SAMPLE_SH 0
#endif

float3 sw_ToWorkingSpace(float3 linearColor) { return IsGammaSpace() ? LinearToGammaSpace(linearColor) : linearColor; }

float3 SHEvalLinearL0L1(float4 n) { return float3(dot(unity_SHAr, n), dot(unity_SHAg, n), dot(unity_SHAb, n)); }
float3 SHEvalLinearL2(float4 n) {
    float4 products = float4(n.x * n.y, n.y * n.z, n.z * n.z, n.z * n.x);
    float3 fromProducts = float3(dot(unity_SHBr, products), dot(unity_SHBg, products), dot(unity_SHBb, products));
    return fromProducts + (n.x * n.x - n.y * n.y) * unity_SHC.rgb;
}
float3 SHEvalLinearL0L1_SampleProbeVolume(float4 n, float3 worldPos) { return SHEvalLinearL0L1(n); }
float3 ShadeSH9(float4 n) { return sw_ToWorkingSpace(SHEvalLinearL0L1(n) + SHEvalLinearL2(n)); }
float3 ShadeSH12Order(float4 n) { return sw_ToWorkingSpace(SHEvalLinearL0L1(n)); }
float3 ShadeSH3Order(float4 n) { return sw_ToWorkingSpace(SHEvalLinearL2(n)); }
