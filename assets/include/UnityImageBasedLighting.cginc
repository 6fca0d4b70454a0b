// Reflections from a cube map whose mip levels are blurred for rising roughness.
#ifndef UNITY_IMAGE_BASED_LIGHTING_INCLUDED
#define UNITY_IMAGE_BASED_LIGHTING_INCLUDED

#include "UnityStandardBRDF.cginc"

struct Unity_GlossyEnvironmentData {
    float roughness; // Perceptual.
    float3 reflUVW;
};

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(
    float smoothness, float3 viewDir, float3 normal, float3 specular
) {
    Unity_GlossyEnvironmentData lookup = { 1 - smoothness, reflect(-viewDir, normal) };
    return lookup;
}

float perceptualRoughnessToMipmapLevel(float perceptual) { return perceptual * UNITY_SPECCUBE_LOD_STEPS; }
float mipmapLevelToPerceptualRoughness(float mip) { return mip / UNITY_SPECCUBE_LOD_STEPS; }

float3 Unity_GlossyEnvironment(UNITY_ARGS_TEXCUBE(cube), float4 decode, float3 direction, float perceptual) {
    float mip = perceptualRoughnessToMipmapLevel(perceptual * (1.7 - 0.7 * perceptual));
    return DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(cube, direction, mip), decode);
}

float3 Unity_GlossyEnvironment(UNITY_ARGS_TEXCUBE(cube), float4 decode, Unity_GlossyEnvironmentData lookup) {
    return Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(cube), decode, lookup.reflUVW, lookup.roughness);
}

#endif
