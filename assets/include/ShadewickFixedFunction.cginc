// The lighting and fog of passes that have no program.
#ifndef SW_FIXED_FUNCTION_INCLUDED
#define SW_FIXED_FUNCTION_INCLUDED

#include "UnityCG.cginc"

struct sw_VertexLighting {
    float3 diffuse;
    float3 specular;
};

// Lights count half, as does ambient light, so that one DOUBLE gives the usual brightness.
sw_VertexLighting sw_LightVertex(float3 vertex, float3 normal, float3 diffuse, float shininess) {
    float3 position = UnityObjectToViewPos(vertex);
    normal = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, normal));
    sw_VertexLighting total = (sw_VertexLighting)0;
    for (int index = 0; index < 8; index++) {
        float4 light = unity_LightPosition[index], falloff = unity_LightAtten[index];
        float3 offset = light.xyz - light.w * position;
        float squared = max(dot(offset, offset), 1e-6);
        float3 direction = offset * rsqrt(squared);
        float facing = dot(normal, direction), strength = 0.5;
        if (facing <= 0 || light.w != 0 && squared > falloff.w) continue;
        if (light.w != 0) {
            float cone = saturate((max(dot(direction, unity_SpotDirection[index].xyz), 0) - falloff.x) * falloff.y);
            strength *= cone / (1 + falloff.z * squared);
        }
        float3 color = strength * unity_LightColor[index].rgb;
        float alignment = max(dot(normal, normalize(direction - normalize(position))), 1e-6);
        total.diffuse += min(facing * diffuse * color, 1);
        total.specular += pow(alignment, 128 * shininess) * color;
    }
    return total;
}

// By distance from the camera, where programs use depth.
float sw_VertexFog(float3 vertex) {
    UNITY_CALC_FOG_FACTOR_RAW(length(UnityObjectToViewPos(vertex)));
    return saturate(unityFogFactor);
}

#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
#define SW_APPLY_VERTEX_FOG(color, fog, factor) UNITY_FOG_LERP_COLOR(color, fog, factor)
#else
#define SW_APPLY_VERTEX_FOG(color, fog, factor)
#endif

#endif
