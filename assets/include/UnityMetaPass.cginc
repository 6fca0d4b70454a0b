// The Meta pass, which describes a surface to a light baker. It is never drawn here, but shares files with other
// passes.
#ifndef UNITY_META_PASS_INCLUDED
#define UNITY_META_PASS_INCLUDED

#include "UnityCG.cginc"

struct UnityMetaInput {
    float3 Albedo;
    float3 Emission;
    float3 SpecularColor;
};

// x selects the baked lightmap or albedo, y the real-time lightmap or emission.
bool4 unity_MetaVertexControl, unity_MetaFragmentControl;
float unity_OneOverOutputBoost, unity_MaxOutputValue, unity_UseLinearSpace;

// The editor's debug views.
#define EDITORVIZ_PBR_VALIDATION_ALBEDO 0
#define EDITORVIZ_PBR_VALIDATION_METALSPECULAR 1
#define EDITORVIZ_TEXTURE 2
#define EDITORVIZ_SHOWLIGHTMASK 3
int unity_VisualizationMode, unity_EditorViz_UVIndex;
float4 unity_EditorViz_Texture_ST;
float4x4 unity_EditorViz_WorldToLight;

float2 UnityMetaVizUV(int set, float2 uv0, float2 uv1, float2 uv2, float4 tiling) {
    return (set == 0 ? uv0 : set == 1 ? uv1 : uv2) * tiling.xy + tiling.zw;
}

// Lays the mesh out flat, as it lies in the lightmap.
float4 UnityMetaVertexPosition(float4 vertex, float2 uv1, float2 uv2, float4 baked, float4 realtime) {
    float3 position = vertex.xyz;
    if (unity_MetaVertexControl.x) position = float3(uv1 * baked.xy + baked.zw, 0);
    if (unity_MetaVertexControl.y) position = float3(uv2 * realtime.xy + realtime.zw, 0);
    return UnityWorldToClipPos(position);
}

float4 UnityMetaFragment(UnityMetaInput surface) {
    return float4(unity_MetaFragmentControl.y ? surface.Emission : surface.Albedo, 1);
}

#endif
