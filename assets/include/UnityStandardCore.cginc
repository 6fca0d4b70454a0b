// The Standard shader's passes, in the pieces that other shaders build on.
// A tangent frame is three rows: tangent, bitangent and normal. Their w components carry one more vector.
#ifndef UNITY_STANDARD_CORE_INCLUDED
#define UNITY_STANDARD_CORE_INCLUDED

#include "UnityStandardInput.cginc"
#include "AutoLight.cginc"
#include "ShadewickForward.cginc"

float3 NormalizePerVertexNormal(float3 normal) { return SHADER_TARGET < 30 ? normalize(normal) : normal; }
float3 NormalizePerPixelNormal(float3 normal) { return SHADER_TARGET < 30 ? normal : normalize(normal); }

UnityLight MainLight() { return sw_DirectLight(_WorldSpaceLightPos0.xyz, 1).light; }
UnityIndirect ZeroIndirect() { return (UnityIndirect)0; }

UnityLight AdditiveLight(float3 direction, float attenuation) {
#ifndef USING_DIRECTIONAL_LIGHT
    direction = NormalizePerPixelNormal(direction);
#endif
    return sw_DirectLight(direction, attenuation).light;
}

UnityLight DummyLight() { return sw_DirectLight(float3(0, 1, 0), 0).light; }

float3 WorldNormal(float4 frame[3]) { return normalize(frame[2].xyz); }
float3x3 ExtractTangentToWorldPerPixel(float4 frame[3]) { return float3x3(frame[0].xyz, frame[1].xyz, frame[2].xyz); }

float3 PerPixelWorldNormal(float4 uvs, float4 frame[3]) {
#ifdef _NORMALMAP
    return NormalizePerPixelNormal(mul(NormalInTangentSpace(uvs), ExtractTangentToWorldPerPixel(frame)));
#else
    return WorldNormal(frame);
#endif
}

// The surface at one pixel.

struct FragmentCommonData {
    float3 diffColor, specColor;
    float oneMinusReflectivity, smoothness;
    float3 normalWorld;
    float3 eyeVec; // From the camera.
    float alpha;
    float3 posWorld;
};

FragmentCommonData SpecularSetup(float4 uvs) {
    FragmentCommonData s = (FragmentCommonData)0;
    float4 specular = SpecularGloss(uvs.xy);
    s.specColor = specular.rgb;
    s.smoothness = specular.a;
    s.diffColor = EnergyConservationBetweenDiffuseAndSpecular(Albedo(uvs), s.specColor, s.oneMinusReflectivity);
    return s;
}

FragmentCommonData sw_MetalSetup(float4 uvs, float2 metallicAndSmoothness) {
    FragmentCommonData s = (FragmentCommonData)0;
    s.smoothness = metallicAndSmoothness.y;
    s.diffColor =
        DiffuseAndSpecularFromMetallic(Albedo(uvs), metallicAndSmoothness.x, s.specColor, s.oneMinusReflectivity);
    return s;
}
FragmentCommonData MetallicSetup(float4 uvs) { return sw_MetalSetup(uvs, MetallicGloss(uvs.xy)); }
FragmentCommonData RoughnessSetup(float4 uvs) { return sw_MetalSetup(uvs, MetallicRough(uvs.xy)); }

#ifndef UNITY_SETUP_BRDF_INPUT
#define UNITY_SETUP_BRDF_INPUT SpecularSetup
#endif

FragmentCommonData FragmentSetup(
    inout float4 uvs, float3 eyeVec, float3 tangentViewDir, float4 frame[3], float3 worldPos
) {
    uvs = Parallax(uvs, tangentViewDir);
    float alpha = Alpha(uvs.xy);
#ifdef _ALPHATEST_ON
    clip(alpha - _Cutoff);
#endif
    FragmentCommonData s = UNITY_SETUP_BRDF_INPUT(uvs);
    s.diffColor = PreMultiplyAlpha(s.diffColor, alpha, s.oneMinusReflectivity, s.alpha);
    s.normalWorld = PerPixelWorldNormal(uvs, frame);
    s.eyeVec = NormalizePerPixelNormal(eyeVec);
    s.posWorld = worldPos;
    return s;
}

// These read an input called `i`.
#define SW_CARRIED(frame) float3(frame[0].w, frame[1].w, frame[2].w)
#define IN_WORLDPOS(i) SW_CARRIED(i.tangentToWorldAndPackedData)
#define IN_WORLDPOS_FWDADD(i) i.posWorld
#define IN_LIGHTDIR_FWDADD(i) SW_CARRIED(i.tangentToWorldAndLightDir)
#ifdef _PARALLAXMAP
#define IN_VIEWDIR4PARALLAX(i) i.viewDirForParallax
#else
#define IN_VIEWDIR4PARALLAX(i) float3(0, 0, 0)
#endif
#define IN_VIEWDIR4PARALLAX_FWDADD(i) IN_VIEWDIR4PARALLAX(i)
#define FRAGMENT_SETUP(s) \
    FragmentCommonData s = FragmentSetup(i.tex, i.eyeVec.xyz, IN_VIEWDIR4PARALLAX(i), i.tangentToWorldAndPackedData, IN_WORLDPOS(i));
#define FRAGMENT_SETUP_FWDADD(s) \
    FragmentCommonData s = FragmentSetup(i.tex, i.eyeVec.xyz, IN_VIEWDIR4PARALLAX(i), i.tangentToWorldAndLightDir, i.posWorld);

UnityGI FragmentGI(
    float3 worldPos, float occlusion, float4 ambient, float attenuation, float smoothness, float3 normal, float3 eyeVec,
    UnityLight light, bool reflections = true
) {
    UnityGIInput data = sw_GIInput(light, worldPos, -eyeVec, attenuation, ambient.rgb);
    return UnityGlobalIllumination(data, occlusion, smoothness, normal, reflections);
}

UnityGI FragmentGI(
    FragmentCommonData s, float occlusion, float4 ambient, float attenuation, UnityLight light, bool reflections = true
) {
    return FragmentGI(s.posWorld, occlusion, ambient, attenuation, s.smoothness, s.normalWorld, s.eyeVec, light,
        reflections);
}

float4 VertexGIForward(VertexInput v, float3 worldPos, float3 normal) {
#if UNITY_SHOULD_SAMPLE_SH
    return float4(ShadeSHPerVertex(normal, sw_VertexLights(worldPos, normal)), 0);
#else
    return 0;
#endif
}

float4 OutputForward(float4 color, float alpha) {
#if defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    return float4(color.rgb, alpha);
#else
    return float4(color.rgb, 1);
#endif
}

// What the passes share.

void sw_TangentFrame(VertexInput v, float3 carried, out float4 frame[3]) {
    float3x3 axes = float3x3(0, 0, 0, 0, 0, 0, UnityObjectToWorldNormal(v.normal));
#ifdef _TANGENT_TO_WORLD
    axes = CreateTangentToWorldPerVertex(axes[2], UnityObjectToWorldDir(v.tangent.xyz), v.tangent.w);
#endif
    frame[0] = float4(axes[0], carried.x);
    frame[1] = float4(axes[1], carried.y);
    frame[2] = float4(axes[2], carried.z);
}

#ifdef _PARALLAXMAP
#define SW_PARALLAX_COORDS float3 viewDirForParallax : TEXCOORD8;
#define SW_TRANSFER_PARALLAX(o) TANGENT_SPACE_ROTATION; o.viewDirForParallax = mul(rotation, ObjSpaceViewDir(v.vertex));
#else
#define SW_PARALLAX_COORDS
#define SW_TRANSFER_PARALLAX(o)
#endif

// Declares `o` and `worldPos`.
#define SW_BEGIN_STANDARD_VERTEX(Output) \
    Output o = (Output)0; \
    float3 worldPos = mul(unity_ObjectToWorld, v.vertex).xyz; \
    o.pos = UnityObjectToClipPos(v.vertex); \
    o.tex = TexCoords(v); \
    o.eyeVec.xyz = NormalizePerVertexNormal(worldPos - _WorldSpaceCameraPos); \
    SW_TRANSFER_PARALLAX(o) \
    UNITY_TRANSFER_LIGHTING(o, v.uv1); \
    UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(o, o.pos)

float4 sw_ShadeStandard(FragmentCommonData s, UnityLight light, UnityIndirect indirect) {
    return UNITY_BRDF_PBS(s.diffColor, s.specColor, s.oneMinusReflectivity, s.smoothness, s.normalWorld, -s.eyeVec,
        light, indirect);
}

// The base pass.

struct VertexOutputForwardBase {
    float4 pos : SV_POSITION;
    float4 tex : TEXCOORD0;
    float4 eyeVec : TEXCOORD1;
    float4 tangentToWorldAndPackedData[3] : TEXCOORD2;
    float4 ambientOrLightmapUV : TEXCOORD5;
    UNITY_LIGHTING_COORDS(6, 7)
    SW_PARALLAX_COORDS
};

VertexOutputForwardBase vertForwardBase(VertexInput v) {
    SW_BEGIN_STANDARD_VERTEX(VertexOutputForwardBase);
    sw_TangentFrame(v, worldPos, o.tangentToWorldAndPackedData);
    o.ambientOrLightmapUV = VertexGIForward(v, worldPos, o.tangentToWorldAndPackedData[2].xyz);
    return o;
}

float4 fragForwardBaseInternal(VertexOutputForwardBase i) {
    FRAGMENT_SETUP(s)
    UNITY_LIGHT_ATTENUATION(attenuation, i, s.posWorld)
    UnityGI gi = FragmentGI(s, Occlusion(i.tex.xy), i.ambientOrLightmapUV, attenuation, MainLight());
    float4 color = sw_ShadeStandard(s, gi.light, gi.indirect) + float4(Emission(i.tex.xy), 0);
    UNITY_APPLY_FOG(i.eyeVec.w, color);
    return OutputForward(color, s.alpha);
}
float4 fragForwardBase(VertexOutputForwardBase i) : SV_Target { return fragForwardBaseInternal(i); }

// The pass for each further light.

struct VertexOutputForwardAdd {
    float4 pos : SV_POSITION;
    float4 tex : TEXCOORD0;
    float4 eyeVec : TEXCOORD1;
    float4 tangentToWorldAndLightDir[3] : TEXCOORD2;
    float3 posWorld : TEXCOORD5;
    UNITY_LIGHTING_COORDS(6, 7)
    SW_PARALLAX_COORDS
};

VertexOutputForwardAdd vertForwardAdd(VertexInput v) {
    SW_BEGIN_STANDARD_VERTEX(VertexOutputForwardAdd);
    sw_TangentFrame(v, NormalizePerVertexNormal(UnityWorldSpaceLightDir(worldPos)), o.tangentToWorldAndLightDir);
    o.posWorld = worldPos;
    return o;
}

float4 fragForwardAddInternal(VertexOutputForwardAdd i) {
    FRAGMENT_SETUP_FWDADD(s)
    UNITY_LIGHT_ATTENUATION(attenuation, i, s.posWorld)
    float4 color = sw_ShadeStandard(s, AdditiveLight(IN_LIGHTDIR_FWDADD(i), attenuation), ZeroIndirect());
    UNITY_APPLY_FOG_COLOR(i.eyeVec.w, color, float4(0, 0, 0, 0));
    return OutputForward(color, s.alpha);
}
float4 fragForwardAdd(VertexOutputForwardAdd i) : SV_Target { return fragForwardAddInternal(i); }

// The deferred pass, which a camera never draws.

#define VertexOutputDeferred VertexOutputForwardBase
VertexOutputDeferred vertDeferred(VertexInput v) { return vertForwardBase(v); }

void fragDeferred(
    VertexOutputDeferred i, out float4 diffuse : SV_Target0, out float4 specular : SV_Target1,
    out float4 normal : SV_Target2, out float4 emission : SV_Target3
) {
    FRAGMENT_SETUP(s)
    UnityStandardData data = { s.diffColor, Occlusion(i.tex.xy), s.specColor, s.smoothness, s.normalWorld };
    UnityStandardDataToGbuffer(data, diffuse, specular, normal);
    UnityGI gi = FragmentGI(s, data.occlusion, i.ambientOrLightmapUV, 1, DummyLight(), false);
    emission = sw_ShadeStandard(s, gi.light, gi.indirect) + float4(Emission(i.tex.xy), 0);
}

#endif
