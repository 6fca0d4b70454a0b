// Gathers the main light, ambient light and reflections for a lighting function.
#ifndef UNITY_GLOBAL_ILLUMINATION_INCLUDED
#define UNITY_GLOBAL_ILLUMINATION_INCLUDED

#include "UnityImageBasedLighting.cginc"
#include "UnityStandardUtils.cginc"
#include "UnityShadowLibrary.cginc"

void ResetUnityLight(out UnityLight light) {
    light = (UnityLight)0;
    light.dir.y = 1;
}

void ResetUnityGI(out UnityGI gi) {
    gi = (UnityGI)0;
    ResetUnityLight(gi.light);
}

UnityGI UnityGI_Base(UnityGIInput data, float occlusion, float3 normal) {
    UnityGI gi = (UnityGI)0;
    gi.light = data.light;
    gi.light.color *= data.atten;
#if UNITY_SHOULD_SAMPLE_SH
    gi.indirect.diffuse = occlusion * ShadeSHPerPixel(normal, data.ambient, data.worldPos);
#endif
    return gi;
}

// An object has one probe, so there is nothing to blend with.
float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, Unity_GlossyEnvironmentData lookup) {
#ifdef _GLOSSYREFLECTIONS_OFF
    // The mean of the ambient probe over all directions.
    float3 mean =
        float3(unity_SHAr.w, unity_SHAg.w, unity_SHAb.w) + float3(unity_SHBr.z, unity_SHBg.z, unity_SHBb.z) / 3;
    return occlusion * (IsGammaSpace() ? LinearToGammaSpace(mean) : mean);
#else
#ifdef UNITY_SPECCUBE_BOX_PROJECTION
    lookup.reflUVW = BoxProjectedCubemapDirection(lookup.reflUVW, data.worldPos, data.probePosition[0], data.boxMin[0],
        data.boxMax[0]);
#endif
    return occlusion * Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(unity_SpecCube0), data.probeHDR[0], lookup);
#endif
}

float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, float3 normal, Unity_GlossyEnvironmentData lookup) {
    return UnityGI_IndirectSpecular(data, occlusion, lookup);
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal) {
    return UnityGI_Base(data, occlusion, normal);
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal, Unity_GlossyEnvironmentData lookup) {
    UnityGI gi = UnityGI_Base(data, occlusion, normal);
    gi.indirect.specular = UnityGI_IndirectSpecular(data, occlusion, lookup);
    return gi;
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float smoothness, float3 normal, bool reflections) {
    if (!reflections) return UnityGI_Base(data, occlusion, normal);
    return UnityGlobalIllumination(data, occlusion, normal,
        UnityGlossyEnvironmentSetup(smoothness, data.worldViewDir, normal, 0));
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float smoothness, float3 normal) {
    return UnityGlobalIllumination(data, occlusion, smoothness, normal, true);
}

#endif
