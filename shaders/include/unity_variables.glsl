// Unity's built-in variables, as functions of the same names. Matrices multiply column vectors.
// The compiler learns the names from this file: each starts a line with `vec4` or `mat4`.
// src/render/uniforms.rs is the twin of the blocks.

// The quads of a light. Each matrix takes four.
const uint SW_POSITION = 0u, SW_COLOR = 1u, SW_SPOT_DIRECTION = 2u, SW_ATTENUATION = 3u, SW_POSITION_RANGE = 4u,
    SW_PROJECTION_PARAMS = 5u, SW_SHADOW_DATA = 6u, SW_SHADOW_TEXEL = 7u, SW_WORLD_TO_LIGHT = 8u, SW_WORLD_TO_SHADOW = 12u;

layout(set = 0, binding = 4, std140) uniform SwView {
    mat4 v, inverse_v, p, vp, camera_projection, camera_inverse_projection, camera_to_world, world_to_camera;
    vec4 clip_planes[6];
    vec4 camera_position, projection_params, screen_params, z_buffer_params, ortho_params;
    vec4 time, sin_time, cos_time, delta_time;
    vec4 ambient_sky, ambient_equator, ambient_ground;
    vec4 fog_color, fog_params, shadow_bias, shadow_fade_center;
} sw_view;

layout(set = 0, binding = 5, std140) uniform SwDraw {
    vec4 light[16];
    vec4 probe_hdr, probe_position, probe_min, probe_max;
} sw_draw;

// Seven quads of the ambient probe, then the lights. Light 0 is black.
layout(set = 0, binding = 6) uniform usamplerBuffer sw_lights;
vec4 sw_lights_quad(uint at) { return uintBitsToFloat(texelFetch(sw_lights, int(at))); }
vec4 sw_light(uint light, uint quad) { return sw_lights_quad(7u + 16u * light + quad); }

// Set for each pipeline, so that a draw with one light for all its objects reads no per-object lighting.
layout(constant_id = 0) const bool sw_light_is_per_object = false;
layout(constant_id = 1) const bool sw_has_ambient_probe = false;
layout(constant_id = 2) const bool sw_has_probe_lights = false;

uint sw_ranked_light(uint rank) { return sw_record_word(sw_lighting + 8u, rank >> 1) >> (rank & 1u) * 16u & 0xFFFFu; }
#define SW_LIGHT(quad) (sw_light_is_per_object ? sw_light(sw_ranked_light(sw_push.light_rank), quad) : sw_draw.light[quad])
#define SW_LIGHT_MATRIX(quad) mat4(SW_LIGHT(quad), SW_LIGHT(quad + 1u), SW_LIGHT(quad + 2u), SW_LIGHT(quad + 3u))

// Objects.

mat4 unity_ObjectToWorld() {
    uint at = 3u * sw_object;
    return transpose(mat4(sw_transform_row(at), sw_transform_row(at + 1u), sw_transform_row(at + 2u), vec4(0, 0, 0, 1)));
}
float sw_determinant(mat4 m) { return dot(m[0].xyz, cross(m[1].xyz, m[2].xyz)); }
mat4 unity_WorldToObject() {
    mat4 m = unity_ObjectToWorld();
    float volume = sw_determinant(m);
    // A flattened object has no inverse; its cofactors still give the right normal.
    mat3 linear = transpose(mat3(cross(m[1].xyz, m[2].xyz), cross(m[2].xyz, m[0].xyz), cross(m[0].xyz, m[1].xyz)))
        * (volume == 0.0 ? 1.0 : 1.0 / volume);
    return mat4(vec4(linear[0], 0), vec4(linear[1], 0), vec4(linear[2], 0), vec4(-(linear * m[3].xyz), 1));
}
vec4 unity_WorldTransformParams() { return vec4(0, 0, 0, sw_determinant(unity_ObjectToWorld()) < 0.0 ? -1 : 1); }
vec4 unity_Scale() { return vec4(1); }
vec4 unity_LODFade() { return vec4(1, 1, 0, 0); }

// The camera.

mat4 unity_MatrixV() { return sw_view.v; }
mat4 unity_MatrixInvV() { return sw_view.inverse_v; }
mat4 glstate_matrix_projection() { return sw_view.p; }
mat4 unity_MatrixVP() { return sw_view.vp; }
mat4 unity_MatrixMV() { return sw_view.v * unity_ObjectToWorld(); }
mat4 unity_MatrixMVP() { return sw_view.vp * unity_ObjectToWorld(); }
mat4 unity_MatrixTMV() { return transpose(unity_MatrixMV()); }
mat4 unity_MatrixITMV() { return transpose(unity_WorldToObject() * sw_view.inverse_v); }
mat4 unity_CameraProjection() { return sw_view.camera_projection; }
mat4 unity_CameraInvProjection() { return sw_view.camera_inverse_projection; }
mat4 unity_CameraToWorld() { return sw_view.camera_to_world; }
mat4 unity_WorldToCamera() { return sw_view.world_to_camera; }
vec4 unity_CameraWorldClipPlanes(int i) { return sw_view.clip_planes[clamp(i, 0, 5)]; }
vec4 _WorldSpaceCameraPos() { return sw_view.camera_position; }
vec4 _ProjectionParams() { return sw_view.projection_params; }
vec4 _ScreenParams() { return sw_view.screen_params; }
vec4 _ZBufferParams() { return sw_view.z_buffer_params; }
vec4 unity_OrthoParams() { return sw_view.ortho_params; }

// Time.

vec4 _Time() { return sw_view.time; }
vec4 _SinTime() { return sw_view.sin_time; }
vec4 _CosTime() { return sw_view.cos_time; }
vec4 unity_DeltaTime() { return sw_view.delta_time; }

// The pass's pixel light, and its shadows.

vec4 _WorldSpaceLightPos0() { return SW_LIGHT(SW_POSITION); }
vec4 _LightColor0() { return SW_LIGHT(SW_COLOR); }
mat4 unity_WorldToLight() { return SW_LIGHT_MATRIX(SW_WORLD_TO_LIGHT); }
vec4 _LightPositionRange() { return SW_LIGHT(SW_POSITION_RANGE); }
vec4 _LightProjectionParams() { return SW_LIGHT(SW_PROJECTION_PARAMS); }
vec4 _LightShadowData() { return SW_LIGHT(SW_SHADOW_DATA); }
mat4 unity_WorldToShadow(int i) { return SW_LIGHT_MATRIX(SW_WORLD_TO_SHADOW); }
vec4 _ShadowMapTexture_TexelSize() { return SW_LIGHT(SW_SHADOW_TEXEL); }
vec4 unity_LightShadowBias() { return sw_view.shadow_bias; }
vec4 unity_ShadowFadeCenterAndType() { return sw_view.shadow_fade_center; }

// The four vertex lights of a ForwardBase pass.

#define SW_VERTEX_LIGHT(i, quad) sw_light(sw_record(sw_lighting + 7u)[i], quad)
#define SW_FOUR_LIGHTS(quad, c) vec4(SW_VERTEX_LIGHT(0, quad).c, SW_VERTEX_LIGHT(1, quad).c, SW_VERTEX_LIGHT(2, quad).c, SW_VERTEX_LIGHT(3, quad).c)
vec4 unity_4LightPosX0() { return SW_FOUR_LIGHTS(SW_POSITION, x); }
vec4 unity_4LightPosY0() { return SW_FOUR_LIGHTS(SW_POSITION, y); }
vec4 unity_4LightPosZ0() { return SW_FOUR_LIGHTS(SW_POSITION, z); }
vec4 unity_4LightAtten0() { return SW_FOUR_LIGHTS(SW_ATTENUATION, z); }

// The eight lights of a Vertex pass, in view space. A ForwardBase pass finds its four colours here.

#define SW_RANKED_LIGHT(i, quad) sw_light(sw_ranked_light(uint(i) & 7u), quad)
vec4 unity_LightColor(int i) { return sw_has_ambient_probe ? SW_VERTEX_LIGHT(i & 3, SW_COLOR) : SW_RANKED_LIGHT(i, SW_COLOR); }
vec4 unity_LightPosition(int i) { return sw_view.v * SW_RANKED_LIGHT(i, SW_POSITION); }
vec4 unity_LightAtten(int i) { return SW_RANKED_LIGHT(i, SW_ATTENUATION); }
vec4 unity_SpotDirection(int i) { return sw_view.v * SW_RANKED_LIGHT(i, SW_SPOT_DIRECTION); }

// Ambient light, reflections and fog.

vec4 sw_probe(uint i) {
    if (!sw_has_ambient_probe) return vec4(0);
    return sw_lights_quad(i) + (sw_has_probe_lights ? uintBitsToFloat(sw_record(sw_lighting + i)) : vec4(0));
}
vec4 unity_SHAr() { return sw_probe(0u); }
vec4 unity_SHAg() { return sw_probe(1u); }
vec4 unity_SHAb() { return sw_probe(2u); }
vec4 unity_SHBr() { return sw_probe(3u); }
vec4 unity_SHBg() { return sw_probe(4u); }
vec4 unity_SHBb() { return sw_probe(5u); }
vec4 unity_SHC() { return sw_probe(6u); }
vec4 glstate_lightmodel_ambient() { return 0.5 * sw_view.ambient_sky; }
vec4 unity_AmbientSky() { return sw_view.ambient_sky; }
vec4 unity_AmbientEquator() { return sw_view.ambient_equator; }
vec4 unity_AmbientGround() { return sw_view.ambient_ground; }
vec4 unity_ProbesOcclusion() { return vec4(1); }
vec4 unity_SpecCube0_HDR() { return sw_draw.probe_hdr; }
vec4 unity_SpecCube0_ProbePosition() { return sw_draw.probe_position; }
vec4 unity_SpecCube0_BoxMin() { return sw_draw.probe_min; }
vec4 unity_SpecCube0_BoxMax() { return sw_draw.probe_max; }
vec4 unity_SpecCube1_HDR() { return sw_draw.probe_hdr; }
vec4 unity_FogColor() { return sw_view.fog_color; }
vec4 unity_FogParams() { return sw_view.fog_params; }
