// The Lambert and BlinnPhong models of surface shaders.
#ifndef LIGHTING_INCLUDED
#define LIGHTING_INCLUDED

#include "UnityLightingCommon.cginc"
#include "UnityGBuffer.cginc"
#include "UnityGlobalIllumination.cginc"

#if UNITY_SHOULD_SAMPLE_SH
#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT
#endif

struct SurfaceOutput {
    float3 Albedo;
    float3 Normal;
    float3 Emission;
    float Specular; // The highlight's exponent, over 128.
    float Gloss;    // Its strength.
    float Alpha;
};

float4 UnityLambertLight(SurfaceOutput s, UnityLight light) {
    return float4(max(dot(s.Normal, light.dir), 0) * s.Albedo * light.color, s.Alpha);
}

float4 UnityBlinnPhongLight(SurfaceOutput s, float3 viewDir, UnityLight light) {
    float highlight = pow(max(dot(s.Normal, normalize(light.dir + viewDir)), 0), 128 * s.Specular);
    return UnityLambertLight(s, light) + float4(highlight * s.Gloss * _SpecColor.rgb * light.color, 0);
}

float4 sw_IndirectDiffuse(SurfaceOutput s, UnityGI gi) {
#ifdef UNITY_LIGHT_FUNCTION_APPLY_INDIRECT
    return float4(s.Albedo * gi.indirect.diffuse, 0);
#else
    return 0;
#endif
}

float4 LightingLambert(SurfaceOutput s, UnityGI gi) { return UnityLambertLight(s, gi.light) + sw_IndirectDiffuse(s, gi); }
float4 LightingBlinnPhong(SurfaceOutput s, float3 viewDir, UnityGI gi) {
    return UnityBlinnPhongLight(s, viewDir, gi.light) + sw_IndirectDiffuse(s, gi);
}

void LightingLambert_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi = UnityGI_Base(data, 1, s.Normal); }
void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi = UnityGI_Base(data, 1, s.Normal); }

struct UnityTessellationFactors {
    float edge[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

#endif
