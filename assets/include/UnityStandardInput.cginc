// The Standard shader's properties, and what they make of each texture. A float4 of UVs is the main set, then the
// detail set.
#ifndef UNITY_STANDARD_INPUT_INCLUDED
#define UNITY_STANDARD_INPUT_INCLUDED

#include "UnityPBSLighting.cginc"

#if defined(_NORMALMAP) || defined(_PARALLAXMAP)
#define _TANGENT_TO_WORLD 1
#endif
#if defined(_DETAIL_MULX2) || defined(_DETAIL_MUL) || defined(_DETAIL_ADD) || defined(_DETAIL_LERP)
#define _DETAIL 1
#endif

float4 _Color, _EmissionColor, _MainTex_ST, _DetailAlbedoMap_ST;
float _Cutoff, _Metallic, _Glossiness, _GlossMapScale, _OcclusionStrength;
float _BumpScale, _DetailNormalMapScale, _Parallax, _UVSec;
sampler2D _MainTex, _MetallicGlossMap, _SpecGlossMap, _BumpMap, _OcclusionMap, _ParallaxMap, _EmissionMap;
sampler2D _DetailMask, _DetailAlbedoMap, _DetailNormalMap;

struct VertexInput {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float2 uv0 : TEXCOORD0;
    float2 uv1 : TEXCOORD1;
    float2 uv2 : TEXCOORD2;
#ifdef _TANGENT_TO_WORLD
    float4 tangent : TANGENT;
#endif
};

float4 TexCoords(VertexInput v) {
    float2 detail = _UVSec == 0 ? v.uv0 : v.uv1;
    return float4(TRANSFORM_TEX(v.uv0, _MainTex), TRANSFORM_TEX(detail, _DetailAlbedoMap));
}

float DetailMask(float2 uv) { return tex2D(_DetailMask, uv).a; }

float3 Albedo(float4 uvs) {
    float3 base = _Color.rgb * tex2D(_MainTex, uvs.xy).rgb;
#ifdef _DETAIL
    float3 detail = tex2D(_DetailAlbedoMap, uvs.zw).rgb;
#if defined(_DETAIL_MULX2)
    detail *= base * unity_ColorSpaceDouble.rgb;
#elif defined(_DETAIL_MUL)
    detail *= base;
#elif defined(_DETAIL_ADD)
    detail += base;
#endif
    base = lerp(base, detail, SHADER_TARGET < 30 ? 1 : DetailMask(uvs.xy));
#endif
    return base;
}

float Alpha(float2 uv) {
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    return _Color.a;
#else
    return _Color.a * tex2D(_MainTex, uv).a;
#endif
}

float Occlusion(float2 uv) {
    return LerpOneTo(tex2D(_OcclusionMap, uv).g, SHADER_TARGET < 30 ? 1 : _OcclusionStrength);
}

// `otherwise` is the smoothness unless the albedo's alpha holds it.
float sw_Smoothness(float2 uv, float otherwise) {
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    return _GlossMapScale * tex2D(_MainTex, uv).a;
#else
    return otherwise;
#endif
}

float4 SpecularGloss(float2 uv) {
#ifdef _SPECGLOSSMAP
    float4 texel = tex2D(_SpecGlossMap, uv);
    return float4(texel.rgb, sw_Smoothness(uv, _GlossMapScale * texel.a));
#else
    return float4(_SpecColor.rgb, sw_Smoothness(uv, _Glossiness));
#endif
}

float2 MetallicGloss(float2 uv) {
#ifdef _METALLICGLOSSMAP
    float4 texel = tex2D(_MetallicGlossMap, uv);
    return float2(texel.r, sw_Smoothness(uv, _GlossMapScale * texel.a));
#else
    return float2(_Metallic, sw_Smoothness(uv, _Glossiness));
#endif
}

// The Autodesk set-up keeps roughness where the others keep gloss.
float2 MetallicRough(float2 uv) {
#ifdef _SPECGLOSSMAP
    return float2(MetallicGloss(uv).x, 1 - tex2D(_SpecGlossMap, uv).r);
#else
    return float2(MetallicGloss(uv).x, 1 - _Glossiness);
#endif
}

float3 Emission(float2 uv) {
#ifdef _EMISSION
    return _EmissionColor.rgb * tex2D(_EmissionMap, uv).rgb;
#else
    return 0;
#endif
}

#ifdef _NORMALMAP
float3 NormalInTangentSpace(float4 uvs) {
    float3 base = UnpackScaleNormal(tex2D(_BumpMap, uvs.xy), _BumpScale);
#if defined(_DETAIL) && defined(UNITY_ENABLE_DETAIL_NORMALMAP)
    float3 detail = UnpackScaleNormal(tex2D(_DetailNormalMap, uvs.zw), _DetailNormalMapScale);
#ifndef _DETAIL_LERP
    detail = BlendNormals(base, detail);
#endif
    base = lerp(base, detail, DetailMask(uvs.xy));
#endif
    return base;
}
#endif

float4 Parallax(float4 uvs, float3 viewDir) {
#ifdef _PARALLAXMAP
    uvs += ParallaxOffset1Step(tex2D(_ParallaxMap, uvs.xy).g, _Parallax, viewDir).xyxy;
#endif
    return uvs;
}

#endif
