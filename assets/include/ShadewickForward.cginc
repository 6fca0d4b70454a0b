// The light of a forward pass, in the forms that lighting functions take.
#ifndef SW_FORWARD_INCLUDED
#define SW_FORWARD_INCLUDED

#include "UnityCG.cginc"
#include "UnityLightingCommon.cginc"

float3 sw_LightDirection(float3 worldPos) {
#ifdef USING_DIRECTIONAL_LIGHT
    return _WorldSpaceLightPos0.xyz;
#else
    return normalize(UnityWorldSpaceLightDir(worldPos));
#endif
}

float3 sw_VertexLights(float3 worldPos, float3 normal) {
#ifdef VERTEXLIGHT_ON
    return Shade4PointLights(
        unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_LightColor[0].rgb, unity_LightColor[1].rgb,
        unity_LightColor[2].rgb, unity_LightColor[3].rgb, unity_4LightAtten0, worldPos, normal);
#else
    return 0;
#endif
}

float3 sw_VertexAmbient(float3 normal) {
#if UNITY_SHOULD_SAMPLE_SH
    return ShadeSH9(float4(normal, 1));
#else
    return 0;
#endif
}

UnityGI sw_DirectLight(float3 direction, float attenuation) {
    UnityGI gi = (UnityGI)0;
    gi.light.color = attenuation * _LightColor0.rgb;
    gi.light.dir = direction;
    return gi;
}

// An object has one reflection probe, which fills both places.
UnityGIInput sw_GIInput(UnityLight light, float3 worldPos, float3 viewDir, float attenuation, float3 ambient) {
    UnityGIInput data = (UnityGIInput)0;
    data.light = light;
    data.worldPos = worldPos;
    data.worldViewDir = viewDir;
    data.atten = attenuation;
    data.ambient = ambient;
    data.probeHDR[0] = data.probeHDR[1] = unity_SpecCube0_HDR;
    data.boxMin[0] = data.boxMin[1] = unity_SpecCube0_BoxMin;
#ifdef UNITY_SPECCUBE_BOX_PROJECTION
    data.boxMax[0] = data.boxMax[1] = unity_SpecCube0_BoxMax;
    data.probePosition[0] = data.probePosition[1] = unity_SpecCube0_ProbePosition;
#endif
    return data;
}

#endif
