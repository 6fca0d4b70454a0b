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

float4 LightingLambert(SurfaceOutput s, UnityGI gi) {
    return UnityLambertLight(s, gi.light) + sw_IndirectDiffuse(s, gi);
}
float4 LightingBlinnPhong(SurfaceOutput s, float3 viewDir, UnityGI gi) {
    return UnityBlinnPhongLight(s, viewDir, gi.light) + sw_IndirectDiffuse(s, gi);
}

void LightingLambert_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi = UnityGI_Base(data, 1, s.Normal); }
void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGI_Base(data, 1, s.Normal);
}

// The deferred paths are never drawn, but custom lighting models wrap these.

float4 LightingBlinnPhong_Deferred(
    SurfaceOutput s, float3 viewDir, UnityGI gi, out float4 diffuse, out float4 specular, out float4 normal
) {
    UnityStandardData data = { s.Albedo, 1, s.Gloss * UNITY_INV_PI * _SpecColor.rgb, s.Specular, s.Normal };
    UnityStandardDataToGbuffer(data, diffuse, specular, normal);
    return float4(s.Emission, 1) + sw_IndirectDiffuse(s, gi);
}

float4 LightingLambert_Deferred(
    SurfaceOutput s, UnityGI gi, out float4 diffuse, out float4 specular, out float4 normal
) {
    s.Gloss = s.Specular = 0;
    return LightingBlinnPhong_Deferred(s, 0, gi, diffuse, specular, normal);
}

float4 LightingLambert_PrePass(SurfaceOutput s, float4 light) { return float4(s.Albedo * light.rgb, s.Alpha); }
float4 LightingBlinnPhong_PrePass(SurfaceOutput s, float4 light) {
    return float4((s.Albedo + light.a * s.Gloss * _SpecColor.rgb) * light.rgb, s.Alpha);
}

struct UnityTessellationFactors {
    float edge[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

#endif
