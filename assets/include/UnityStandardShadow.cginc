// The Standard shader's ShadowCaster pass. A translucent surface casts a dithered shadow.
#ifndef UNITY_STANDARD_SHADOW_INCLUDED
#define UNITY_STANDARD_SHADOW_INCLUDED

#include "UnityStandardUtils.cginc"

#if defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
#define UNITY_STANDARD_USE_DITHER_MASK 1
sampler3D _DitherMaskLOD;
#endif
#if defined(UNITY_STANDARD_USE_DITHER_MASK) || defined(_ALPHATEST_ON)
#define UNITY_STANDARD_USE_SHADOW_UVS 1
#define UNITY_STANDARD_USE_SHADOW_OUTPUT_STRUCT 1
#endif

float4 _Color, _MainTex_ST, _SpecColor;
float _Cutoff, _Metallic;
sampler2D _MainTex, _MetallicGlossMap, _SpecGlossMap;

float MetallicSetup_ShadowGetOneMinusReflectivity(float2 uv) {
#ifdef _METALLICGLOSSMAP
    return OneMinusReflectivityFromMetallic(tex2D(_MetallicGlossMap, uv).r);
#else
    return OneMinusReflectivityFromMetallic(_Metallic);
#endif
}

float RoughnessSetup_ShadowGetOneMinusReflectivity(float2 uv) {
    return MetallicSetup_ShadowGetOneMinusReflectivity(uv);
}

float SpecularSetup_ShadowGetOneMinusReflectivity(float2 uv) {
#ifdef _SPECGLOSSMAP
    return 1 - SpecularStrength(tex2D(_SpecGlossMap, uv).rgb);
#else
    return 1 - SpecularStrength(_SpecColor.rgb);
#endif
}

#ifndef UNITY_SETUP_BRDF_INPUT
#define UNITY_SETUP_BRDF_INPUT SpecularSetup
#endif
#define SW_SHADOW_REFLECTIVITY_OF(setup) setup##_ShadowGetOneMinusReflectivity
#define SW_SHADOW_REFLECTIVITY(setup) SW_SHADOW_REFLECTIVITY_OF(setup)
#define SHADOW_ONEMINUSREFLECTIVITY SW_SHADOW_REFLECTIVITY(UNITY_SETUP_BRDF_INPUT)

struct VertexInput {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float2 uv0 : TEXCOORD0;
};

#ifdef UNITY_STANDARD_USE_SHADOW_UVS
struct VertexOutputShadowCaster {
    float2 tex : TEXCOORD1;
};

void vertShadowCaster(VertexInput v, out float4 position : SV_POSITION, out VertexOutputShadowCaster o) {
    TRANSFER_SHADOW_CASTER_NOPOS(o, position)
    o.tex = TRANSFORM_TEX(v.uv0, _MainTex);
}

float4 fragShadowCaster(float4 pixel : SV_POSITION, VertexOutputShadowCaster i) : SV_Target {
    float alpha = _Color.a;
#ifndef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    alpha *= tex2D(_MainTex, i.tex).a;
#endif
#ifdef UNITY_STANDARD_USE_DITHER_MASK
    float coverage;
    PreMultiplyAlpha(0, alpha, SHADOW_ONEMINUSREFLECTIVITY(i.tex), coverage);
    // Sixteen patterns of four by four pixels, from empty to full.
    clip(tex3D(_DitherMaskLOD, float3(pixel.xy / 4, coverage * 15 / 16)).a - 0.01);
#else
    clip(alpha - _Cutoff);
#endif
    return 0;
}
#else
void vertShadowCaster(VertexInput v, out float4 position : SV_POSITION) { TRANSFER_SHADOW_CASTER_NOPOS(o, position) }
float4 fragShadowCaster() : SV_Target { return 0; }
#endif

#endif
