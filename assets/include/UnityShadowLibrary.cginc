// Reading the shadow maps of spot and point lights. A result of 1 is fully lit.
#ifndef UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED
#define UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED

#include "UnityShaderVariables.cginc"

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#define unityShadowCoord4x4 float4x4

float3 UnityGetReceiverPlaneDepthBias(float3 at, float scale) { return 0; }
float3 UnityCombineShadowcoordComponents(float2 uv, float2 offset, float depth, float3 slope) {
    return float3(uv + offset, depth + slope.z + dot(offset, slope.xy));
}

#if defined(SHADOWS_DEPTH) && defined(SPOT)
#ifndef SHADOWMAPSAMPLER_DEFINED
#define SHADOWMAPSAMPLER_DEFINED
UNITY_DECLARE_SHADOWMAP(_ShadowMapTexture);
#endif
#define SHADOWMAPSAMPLER_AND_TEXELSIZE_DEFINED
float4 _ShadowMapTexture_TexelSize;
#endif

#ifdef SHADOWMAPSAMPLER_AND_TEXELSIZE_DEFINED
// How much of a tent of unit area, reaching from -1 to 1, lies below each x. Less a half, which cancels.
float2 sw_TentBelow(float2 x) {
    x = clamp(x, -1, 1);
    return x - 0.5 * x * abs(x);
}

// A tent filter `width` texels wide, for an odd width. Each bilinear comparison covers two by two texels.
float sw_TentFilter(float3 at, int width) {
    float2 center = at.xy * _ShadowMapTexture_TexelSize.zw;
    float2 first = round(center) - 0.5 * (width + 1);
    float reach = 0.5 * width, lit = 0;
    for (int y = 0; y < width; y += 2) {
        for (int x = 0; x < width; x += 2) {
            float2 corner = first + float2(x, y);
            float2 before = sw_TentBelow((corner - center) / reach);
            float2 between = sw_TentBelow((corner + 1 - center) / reach);
            float2 after = sw_TentBelow((corner + 2 - center) / reach);
            float2 weight = after - before;
            float2 uv = (corner + 0.5 + (after - between) / max(weight, 1e-6)) * _ShadowMapTexture_TexelSize.xy;
            lit += weight.x * weight.y * UNITY_SAMPLE_SHADOW(_ShadowMapTexture, float3(uv, at.z));
        }
    }
    return lit;
}
#else
float sw_TentFilter(float3 at, int width) { return 1; }
#endif

float UnitySampleShadowmap_PCF3x3(float4 at, float3 slope) { return sw_TentFilter(at.xyz, 3); }
float UnitySampleShadowmap_PCF5x5(float4 at, float3 slope) { return sw_TentFilter(at.xyz, 5); }
float UnitySampleShadowmap_PCF7x7(float4 at, float3 slope) { return sw_TentFilter(at.xyz, 7); }
#define UnitySampleShadowmap_PCF3x3Tent UnitySampleShadowmap_PCF3x3
#define UnitySampleShadowmap_PCF5x5Tent UnitySampleShadowmap_PCF5x5
#define UnitySampleShadowmap_PCF7x7Tent UnitySampleShadowmap_PCF7x7
#define UnitySampleShadowmap_PCF3x3Gaussian UnitySampleShadowmap_PCF3x3
#define UnitySampleShadowmap_PCF5x5Gaussian UnitySampleShadowmap_PCF5x5

#if defined(SHADOWS_DEPTH) && defined(SPOT)
float UnitySampleShadowmap(float4 at) {
#ifdef SHADOWS_SOFT
    float lit = sw_TentFilter(at.xyz / at.w, 3);
#else
    float lit = UNITY_SAMPLE_SHADOW_PROJ(_ShadowMapTexture, at);
#endif
    return lerp(_LightShadowData.r, 1, lit);
}
#endif

#ifdef SHADOWS_CUBE
UNITY_DECLARE_TEXCUBE_SHADOWMAP(_ShadowMapTexture);

// `offset` leads from the light to the point, whose depth in a cube face is the largest of its components.
float UnitySampleShadowmap(float3 offset) {
    float3 extent = abs(offset);
    float4 projection = _LightProjectionParams;
    float eyeDepth = projection.w * max(max(extent.x, max(extent.y, extent.z)) - projection.z, 1e-5);
    float depth = 1 + projection.x - projection.y / eyeDepth;
#ifdef SHADOWS_SOFT
    float2 spread = float2(1, -1) / 128;
    float lit = 0.25 * (
        UNITY_SAMPLE_TEXCUBE_SHADOW(_ShadowMapTexture, float4(offset + spread.xxx, depth)) +
        UNITY_SAMPLE_TEXCUBE_SHADOW(_ShadowMapTexture, float4(offset + spread.xyy, depth)) +
        UNITY_SAMPLE_TEXCUBE_SHADOW(_ShadowMapTexture, float4(offset + spread.yxy, depth)) +
        UNITY_SAMPLE_TEXCUBE_SHADOW(_ShadowMapTexture, float4(offset + spread.yyx, depth)));
#else
    float lit = UNITY_SAMPLE_TEXCUBE_SHADOW(_ShadowMapTexture, float4(offset, depth));
#endif
    return lerp(_LightShadowData.r, 1, lit);
}
#endif

// Shadows fade out towards the shadow distance: the fade is 0 near, and 1 beyond it.
float UnityComputeShadowFadeDistance(float3 worldPos, float eyeDepth) {
    return lerp(eyeDepth, distance(worldPos, unity_ShadowFadeCenterAndType.xyz), unity_ShadowFadeCenterAndType.w);
}
float UnityComputeShadowFade(float fadeDistance) {
    return saturate(fadeDistance * _LightShadowData.z + _LightShadowData.w);
}
float UnityMixRealtimeAndBakedShadows(float realtime, float baked, float fade) { return lerp(realtime, baked, fade); }

// Nothing is baked.
float UnitySampleBakedOcclusion(float2 lightmapUV, float3 worldPos) { return 1; }
float4 UnityGetRawBakedOcclusions(float2 lightmapUV, float3 worldPos) { return 1; }

#endif
