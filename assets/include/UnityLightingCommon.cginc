// What lighting functions are given.
#ifndef UNITY_LIGHTING_COMMON_INCLUDED
#define UNITY_LIGHTING_COMMON_INCLUDED

float4 _LightColor0, _SpecColor;

struct UnityLight {
    float3 color;
    float3 dir;
    float ndotl; // No longer filled.
};

struct UnityIndirect {
    float3 diffuse;
    float3 specular;
};

struct UnityGI {
    UnityLight light;
    UnityIndirect indirect;
};

// The arrays describe the two nearest reflection probes.
struct UnityGIInput {
    UnityLight light;
    float3 worldPos;
    float3 worldViewDir;
    float atten;
    float3 ambient;
    float4 lightmapUV;
    float4 boxMin[2];
    float4 boxMax[2];
    float4 probePosition[2];
    float4 probeHDR[2];
};

#endif
