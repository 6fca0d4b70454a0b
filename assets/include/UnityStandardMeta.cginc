// The Standard shader's Meta pass.
#ifndef UNITY_STANDARD_META_INCLUDED
#define UNITY_STANDARD_META_INCLUDED

#include "UnityStandardCore.cginc"
#include "UnityMetaPass.cginc"

struct v2f_meta {
    float4 pos : SV_POSITION;
    float4 uv : TEXCOORD0;
};

v2f_meta vert_meta(VertexInput v) {
    v2f_meta result =
        { UnityMetaVertexPosition(v.vertex, v.uv1, v.uv2, unity_LightmapST, unity_DynamicLightmapST), TexCoords(v) };
    return result;
}

// A baker knows only diffuse light, so rough reflections count towards it.
float3 UnityLightmappingAlbedo(float3 diffuse, float3 specular, float smoothness) {
    return diffuse + 0.5 * SmoothnessToRoughness(smoothness) * specular;
}

float4 frag_meta(v2f_meta i) : SV_Target {
    FragmentCommonData s = UNITY_SETUP_BRDF_INPUT(i.uv);
    UnityMetaInput surface =
        { UnityLightmappingAlbedo(s.diffColor, s.specColor, s.smoothness), Emission(i.uv.xy), s.specColor };
    return UnityMetaFragment(surface);
}

#endif
