// Turning a material's values into those of the physically based model.
#ifndef UNITY_STANDARD_UTILS_INCLUDED
#define UNITY_STANDARD_UTILS_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"

float LerpOneTo(float value, float weight) { return lerp(1, value, weight); }
float3 LerpWhiteTo(float3 color, float weight) { return lerp(1, color, weight); }

// Light that is reflected at the surface cannot also be scattered under it.

float SpecularStrength(float3 specular) {
    return SHADER_TARGET < 30 ? specular.r : max(specular.r, max(specular.g, specular.b));
}

float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 specular, out float oneMinusReflectivity) {
    oneMinusReflectivity = 1 - SpecularStrength(specular);
#if !UNITY_CONSERVE_ENERGY
    return albedo;
#elif UNITY_CONSERVE_ENERGY_MONOCHROME
    return albedo * oneMinusReflectivity;
#else
    return albedo * (1 - specular);
#endif
}

float OneMinusReflectivityFromMetallic(float metallic) { return (1 - metallic) * unity_ColorSpaceDielectricSpec.a; }

float3 DiffuseAndSpecularFromMetallic(
    float3 albedo, float metallic, out float3 specular, out float oneMinusReflectivity
) {
    oneMinusReflectivity = OneMinusReflectivityFromMetallic(metallic);
    specular = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    return albedo * oneMinusReflectivity;
}

// Glass keeps its reflections however clear it is, and hides as much of the background as it reflects.
float3 PreMultiplyAlpha(float3 diffuse, float alpha, float oneMinusReflectivity, out float coverage) {
    coverage = alpha;
#ifdef _ALPHAPREMULTIPLY_ON
    diffuse *= alpha;
    if (SHADER_TARGET >= 30) coverage = 1 - oneMinusReflectivity * (1 - alpha);
#endif
    return diffuse;
}

// Normal and height maps. Below shader model 3 a normal map's strength has no effect.

float2 ParallaxOffset1Step(float height, float amount, float3 viewDir) {
    return ParallaxOffset(height, amount, viewDir);
}
float3 UnpackScaleNormal(float4 texel, float strength) {
    return UnpackNormalWithScale(texel, SHADER_TARGET < 30 ? 1 : strength);
}
float3 UnpackScaleNormalRGorAG(float4 texel, float strength) { return UnpackScaleNormal(texel, strength); }
float3 UnpackScaleNormalDXT5nm(float4 texel, float strength) {
    return UnpackScaleNormal(float4(1, texel.gba), strength);
}
float3 BlendNormals(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }

float3x3 CreateTangentToWorldPerVertex(float3 normal, float3 tangent, float handedness) {
    return float3x3(tangent, handedness * unity_WorldTransformParams.w * cross(normal, tangent), normal);
}

// Bump mapping without tangents, from how position and height change across the screen.
float3 CalculateSurfaceGradient(float3 normal, float3 dpdx, float3 dpdy, float dhdx, float dhdy) {
    float3 acrossY = cross(dpdy, normal), acrossX = cross(normal, dpdx);
    return (dhdx * acrossY + dhdy * acrossX) / dot(dpdx, acrossY);
}
float3 PerturbNormal(float3 normal, float3 dpdx, float3 dpdy, float dhdx, float dhdy) {
    return normalize(normal - CalculateSurfaceGradient(normal, dpdx, dpdy, dhdx, dhdy));
}
float3 CalculateSurfaceNormal(float3 position, float3 normal, float2 gradient, float2 uv) {
    return PerturbNormal(normal, ddx(position), ddy(position), dot(gradient, ddx(uv)), dot(gradient, ddy(uv)));
}

// Ambient light, in two halves. From shader model 3 the vertex stage passes on only the finest band, in linear light.

float3 ShadeSHPerVertex(float3 normal, float3 ambient) {
#if UNITY_SAMPLE_FULL_SH_PER_PIXEL
    return ambient;
#elif SHADER_TARGET < 30
    return ambient + max(ShadeSH9(float4(normal, 1)), 0);
#else
    return (IsGammaSpace() ? GammaToLinearSpace(ambient) : ambient) + SHEvalLinearL2(float4(normal, 1));
#endif
}

float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 worldPos) {
#if UNITY_SAMPLE_FULL_SH_PER_PIXEL
    ambient += max(SHEvalLinearL0L1(float4(normal, 1)) + SHEvalLinearL2(float4(normal, 1)), 0);
#elif SHADER_TARGET < 30
    return ambient;
#else
    ambient = max(ambient + SHEvalLinearL0L1(float4(normal, 1)), 0);
#endif
    return IsGammaSpace() ? LinearToGammaSpace(ambient) : ambient;
}

// Where the ray leaves the probe's box, as seen from the probe. A probe whose w is 0 is infinitely far away.
float3 BoxProjectedCubemapDirection(float3 ray, float3 worldPos, float4 probe, float4 boxMin, float4 boxMax) {
    if (probe.w <= 0) return ray;
    ray = normalize(ray);
    float3 exits = ((ray > 0 ? boxMax.xyz : boxMin.xyz) - worldPos) / ray;
    return worldPos + min(exits.x, min(exits.y, exits.z)) * ray - probe.xyz;
}

#endif
