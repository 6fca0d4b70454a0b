// The declarations of the deferred lighting pass, which effects such as light volumes borrow.
#ifndef UNITY_DEFERRED_LIBRARY_INCLUDED
#define UNITY_DEFERRED_LIBRARY_INCLUDED

#include "UnityCG.cginc"
#include "UnityShadowLibrary.cginc"

UNITY_DECLARE_DEPTH_TEXTURE(_CameraDepthTexture);
float _LightAsQuad;
float4 _LightDir, _LightPos, _LightColor, unity_LightmapFade;
float4x4 unity_WorldToLight;
sampler2D _LightTextureB0;
#ifdef POINT_COOKIE
samplerCUBE _LightTexture0;
#else
sampler2D _LightTexture0;
#endif
#ifdef SHADOWS_SCREEN
sampler2D _ShadowMapTexture;
#endif

struct unity_v2f_deferred {
    float4 pos : SV_POSITION;
    float4 uv : TEXCOORD0;
    float3 ray : TEXCOORD1;
};

// A quad that covers the screen brings its view rays in its normals.
unity_v2f_deferred vert_deferred(float4 vertex : POSITION, float3 normal : NORMAL) {
    float4 position = UnityObjectToClipPos(vertex);
    float3 ray = UnityObjectToViewPos(vertex) * float3(-1, -1, 1);
    unity_v2f_deferred result = { position, ComputeScreenPos(position), lerp(ray, normal, _LightAsQuad) };
    return result;
}

// `at` is the offset from a point light, and the world position for any other.
float UnityDeferredComputeShadow(float3 at, float fadeDistance, float2 uv) {
#if defined(SHADOWS_SCREEN)
    float lit = tex2D(_ShadowMapTexture, uv).r;
#elif defined(SHADOWS_DEPTH) && defined(SPOT)
    float lit = UnitySampleShadowmap(mul(unity_WorldToShadow[0], float4(at, 1)));
#elif defined(SHADOWS_CUBE)
    float lit = UnitySampleShadowmap(at);
#else
    float lit = 1;
#endif
    return lerp(lit, 1, UnityComputeShadowFade(fadeDistance));
}

void UnityDeferredCalculateLightParams(
    unity_v2f_deferred i, out float3 worldPos, out float2 uv, out float3 lightDir, out float attenuation,
    out float fadeDistance
) {
    uv = i.uv.xy / i.uv.w;
    float eyeDepth = LinearEyeDepth(SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, uv));
    worldPos = mul(unity_CameraToWorld, float4(i.ray * (eyeDepth / i.ray.z), 1)).xyz;
    fadeDistance = UnityComputeShadowFadeDistance(worldPos, eyeDepth);
    float3 fromLight = worldPos - _LightPos.xyz;
    float4 inLight = mul(unity_WorldToLight, float4(worldPos, 1));
#ifdef USING_DIRECTIONAL_LIGHT
    lightDir = -_LightDir.xyz;
    attenuation = 1;
#else
    lightDir = -normalize(fromLight);
    attenuation = tex2D(_LightTextureB0, (dot(fromLight, fromLight) * _LightPos.w).xx).r;
#endif
#if defined(SPOT)
    attenuation *= (inLight.w < 0) * tex2Dlod(_LightTexture0, float4(inLight.xy / inLight.w, 0, 0)).a;
#elif defined(POINT_COOKIE)
    attenuation *= texCUBElod(_LightTexture0, float4(inLight.xyz, 0)).a;
#elif defined(DIRECTIONAL_COOKIE)
    attenuation *= tex2Dlod(_LightTexture0, float4(inLight.xy, 0, 0)).a;
#endif
#ifdef SHADOWS_CUBE
    attenuation *= UnityDeferredComputeShadow(fromLight, fadeDistance, uv);
#else
    attenuation *= UnityDeferredComputeShadow(worldPos, fadeDistance, uv);
#endif
}

#endif
