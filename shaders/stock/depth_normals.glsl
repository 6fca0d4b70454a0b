#version 460
// _CameraDepthNormalsTexture: the view normal, projected stereographically, and eye depth over far in two bytes.
// Variants: OPAQUE CUTOUT
#include "shadewick.glsl"

#ifdef SW_VERTEX
layout(location = 1) out vec4 normal_depth;
layout(location = 2) out vec2 uv;

void main() {
    sw_begin();
    vec4 position = unity_ObjectToWorld() * sw_position();
    gl_Position = unity_MatrixVP() * position;
    normal_depth = vec4(normalize(mat3(unity_MatrixITMV()) * sw_normal().xyz), -(unity_MatrixV() * position).z * _ProjectionParams().w);
    uv = sw_texcoord(0u).xy;
}
#else
layout(location = 1) in vec4 normal_depth;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;
#ifdef CUTOUT
SW_TEXTURE_2D(main_texture, 2u, 0)
#endif

void main() {
    sw_begin();
#ifdef CUTOUT
    vec4 tiling = sw_material_vector(3u), tint = sw_material_vector(1u);
    // A shader with no _Color has zeros there.
    float opacity = main_texture(uv * tiling.xy + tiling.zw).a * (tint == vec4(0) ? 1.0 : tint.a);
    if (opacity < sw_material_vector(0u).x) discard;
#endif
    vec2 depth = fract(vec2(1, 255) * normal_depth.w);
    color = vec4(normal_depth.xy / (normal_depth.z + 1.0) / 1.7777 * 0.5 + 0.5, depth.x - depth.y / 255.0, depth.y);
}
#endif
