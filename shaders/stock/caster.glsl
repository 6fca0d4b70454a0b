#version 460
// The stock materials' ShadowCaster pass, with Unity's normal and depth bias.
#include "shadewick.glsl"

#ifdef SW_VERTEX
void main() {
    sw_begin();
    vec4 position = unity_ObjectToWorld() * sw_position(), bias = unity_LightShadowBias(), light = _WorldSpaceLightPos0();
    if (bias.z != 0.0) {
        vec3 normal = normalize(sw_normal().xyz * mat3(unity_WorldToObject()));
        float cosine = dot(normal, normalize(light.xyz - position.xyz * light.w));
        position.xyz -= normal * bias.z * sqrt(max(1.0 - cosine * cosine, 0.0));
    }
    vec4 clip = unity_MatrixVP() * position;
    if (bias.x != 0.0) clip.z += clamp(bias.x / clip.w, -1.0, 0.0);
    gl_Position = clip;
}
#else
void main() {}
#endif
