// How much of the pass's light reaches a point: its falloff, its cookie and its shadow.
// The macros that transfer read a vertex called `v`, and a clip position in the member `pos`.
#ifndef AUTOLIGHT_INCLUDED
#define AUTOLIGHT_INCLUDED

#include "UnityShadowLibrary.cginc"

#if !defined(POINT) && !defined(SPOT) && !defined(DIRECTIONAL) && !defined(POINT_COOKIE) && !defined(DIRECTIONAL_COOKIE)
#define DIRECTIONAL 1
#endif

// Shadows, with coordinates from the vertex stage.

#if defined(SHADOWS_SCREEN)
UNITY_DECLARE_SCREENSPACE_SHADOWMAP(_ShadowMapTexture);
float unitySampleShadow(float4 screenPos) { return UNITY_SAMPLE_SCREEN_SHADOW(_ShadowMapTexture, screenPos); }
#define SHADOW_COORDS(index) float4 _ShadowCoord : TEXCOORD##index;
#define TRANSFER_SHADOW(to) to._ShadowCoord = ComputeScreenPos(to.pos);
#define SHADOW_ATTENUATION(from) unitySampleShadow(from._ShadowCoord)
#elif defined(SHADOWS_DEPTH) && defined(SPOT)
#define SHADOW_COORDS(index) float4 _ShadowCoord : TEXCOORD##index;
#define TRANSFER_SHADOW(to) to._ShadowCoord = mul(unity_WorldToShadow[0], mul(unity_ObjectToWorld, v.vertex));
#define SHADOW_ATTENUATION(from) UnitySampleShadowmap(from._ShadowCoord)
#elif defined(SHADOWS_CUBE)
#define SHADOW_COORDS(index) float3 _ShadowCoord : TEXCOORD##index;
#define TRANSFER_SHADOW(to) to._ShadowCoord.xyz = mul(unity_ObjectToWorld, v.vertex).xyz - _LightPositionRange.xyz;
#define SHADOW_ATTENUATION(from) UnitySampleShadowmap(from._ShadowCoord.xyz)
#else
#define SW_NO_SHADOWS
#define SHADOW_COORDS(index)
#define TRANSFER_SHADOW(to)
#define SHADOW_ATTENUATION(from) 1.0
#endif

#ifdef SW_NO_SHADOWS
#define READ_SHADOW_COORDS(from) 0
#else
#define READ_SHADOW_COORDS(from) from._ShadowCoord
#endif
#define UNITY_READ_SHADOW_COORDS(from) READ_SHADOW_COORDS(from)

// Shadows from the world position, faded with distance. Only the screen's shadows need the vertex stage.

float UnityComputeForwardShadows(float2 lightmapUV, float3 worldPos, float4 screenPos) {
#if defined(SHADOWS_SCREEN)
    float lit = unitySampleShadow(screenPos);
#elif defined(SHADOWS_DEPTH) && defined(SPOT)
    float lit = UnitySampleShadowmap(mul(unity_WorldToShadow[0], float4(worldPos, 1)));
#elif defined(SHADOWS_CUBE)
    float lit = UnitySampleShadowmap(worldPos - _LightPositionRange.xyz);
#else
    float lit = 1;
#endif
    float eyeDepth = dot(_WorldSpaceCameraPos - worldPos, UNITY_MATRIX_V[2].xyz);
    return lerp(lit, 1, UnityComputeShadowFade(UnityComputeShadowFadeDistance(worldPos, eyeDepth)));
}

#define UNITY_SHADOW_COORDS(index) float4 _ShadowCoord : TEXCOORD##index;
#if defined(SHADOWS_SCREEN)
#define UNITY_TRANSFER_SHADOW(to, lightmapUV) TRANSFER_SHADOW(to)
#define UNITY_SHADOW_ATTENUATION(from, worldPos) UnityComputeForwardShadows(0, worldPos, from._ShadowCoord)
#elif defined(SW_NO_SHADOWS)
#define UNITY_TRANSFER_SHADOW(to, lightmapUV)
#define UNITY_SHADOW_ATTENUATION(from, worldPos) 1.0
#else
#define UNITY_TRANSFER_SHADOW(to, lightmapUV)
#define UNITY_SHADOW_ATTENUATION(from, worldPos) UnityComputeForwardShadows(0, worldPos, 0)
#endif

// Falloff and cookies, from a position in the light's space, where its range is 1.

#if defined(POINT)
sampler2D _LightTexture0;
#define SW_LIGHT_SPACE float3
float sw_LightReach(float3 at) { return tex2D(_LightTexture0, dot(at, at).xx).r; }
#elif defined(SPOT)
sampler2D _LightTexture0, _LightTextureB0;
#define SW_LIGHT_SPACE float4
float UnitySpotCookie(float4 at) { return tex2D(_LightTexture0, at.xy / at.w + 0.5).a; }
float UnitySpotAttenuate(float3 at) { return tex2D(_LightTextureB0, dot(at, at).xx).r; }
float sw_LightReach(float4 at) { return (at.z > 0) * UnitySpotCookie(at) * UnitySpotAttenuate(at.xyz); }
#elif defined(POINT_COOKIE)
samplerCUBE _LightTexture0;
sampler2D _LightTextureB0;
#define SW_LIGHT_SPACE float3
float sw_LightReach(float3 at) { return tex2D(_LightTextureB0, dot(at, at).xx).r * texCUBE(_LightTexture0, at).a; }
#elif defined(DIRECTIONAL_COOKIE)
sampler2D _LightTexture0;
#define SW_LIGHT_SPACE float2
float sw_LightReach(float2 at) { return tex2D(_LightTexture0, at).a; }
#endif

#ifdef SW_LIGHT_SPACE
float4x4 unity_WorldToLight;
#define DECLARE_LIGHT_COORDS(index) SW_LIGHT_SPACE _LightCoord : TEXCOORD##index;
#define COMPUTE_LIGHT_COORDS(to) \
    to._LightCoord = (SW_LIGHT_SPACE)mul(unity_WorldToLight, mul(unity_ObjectToWorld, v.vertex));
#define LIGHT_ATTENUATION(from) (sw_LightReach(from._LightCoord) * SHADOW_ATTENUATION(from))
#define DECLARE_LIGHT_COORD(from, worldPos) \
    SW_LIGHT_SPACE lightCoord = (SW_LIGHT_SPACE)mul(unity_WorldToLight, float4(worldPos, 1))
// Shaders go on to use `lightCoord` and `shadow`, which Unity's macro also leaves behind.
#define UNITY_LIGHT_ATTENUATION(result, from, worldPos) \
    DECLARE_LIGHT_COORD(from, worldPos); \
    float shadow = UNITY_SHADOW_ATTENUATION(from, worldPos); \
    float result = shadow * sw_LightReach(lightCoord);
#else
#define DECLARE_LIGHT_COORDS(index)
#define COMPUTE_LIGHT_COORDS(to)
#define LIGHT_ATTENUATION(from) SHADOW_ATTENUATION(from)
#define UNITY_LIGHT_ATTENUATION(result, from, worldPos) float result = UNITY_SHADOW_ATTENUATION(from, worldPos);
#endif

#define LIGHTING_COORDS(light, shadow) DECLARE_LIGHT_COORDS(light) SHADOW_COORDS(shadow)
#define TRANSFER_VERTEX_TO_FRAGMENT(to) COMPUTE_LIGHT_COORDS(to) TRANSFER_SHADOW(to)
#define UNITY_LIGHTING_COORDS(light, shadow) DECLARE_LIGHT_COORDS(light) UNITY_SHADOW_COORDS(shadow)
#define UNITY_TRANSFER_LIGHTING(to, lightmapUV) COMPUTE_LIGHT_COORDS(to) UNITY_TRANSFER_SHADOW(to, lightmapUV)

#endif
