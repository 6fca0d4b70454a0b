#version 460
// Ambient light plus one directional light, by the four classic models.
// Variants: LAMBERT LAMBERT_PER_VERTEX HALF_LAMBERT HALF_LAMBERT_PER_VERTEX PHONG PHONG_PER_VERTEX BLINN_PHONG BLINN_PHONG_PER_VERTEX
#include "shadewick.glsl"

#if defined(LAMBERT_PER_VERTEX) || defined(HALF_LAMBERT_PER_VERTEX) || defined(PHONG_PER_VERTEX) || defined(BLINN_PHONG_PER_VERTEX)
#define PER_VERTEX
#endif

#ifdef SW_VERTEX
#define VARYING out
#else
#define VARYING in
#endif
layout(location = 1) VARYING vec2 uv;
#ifdef PER_VERTEX
layout(location = 2) VARYING vec3 diffuse;
layout(location = 3) VARYING vec3 specular;
#else
layout(location = 2) VARYING vec3 world_position;
layout(location = 3) VARYING vec3 world_normal;
#endif

void light(vec3 position, vec3 normal, out vec3 scattered, out vec3 reflected) {
    vec3 n = normalize(normal), l = _WorldSpaceLightPos0().xyz, v = normalize(_WorldSpaceCameraPos().xyz - position);
#if defined(HALF_LAMBERT) || defined(HALF_LAMBERT_PER_VERTEX)
    float facing = 0.5 * dot(n, l) + 0.5;
#else
    float facing = max(dot(n, l), 0.0);
#endif
#if defined(PHONG) || defined(PHONG_PER_VERTEX)
    float alignment = dot(reflect(-l, n), v);
#elif defined(BLINN_PHONG) || defined(BLINN_PHONG_PER_VERTEX)
    float alignment = dot(n, normalize(l + v));
#else
    float alignment = 0.0;
#endif
    scattered = unity_AmbientSky().rgb + _LightColor0().rgb * facing;
    reflected = _LightColor0().rgb * sw_material_vector(1u).rgb * (alignment > 0.0 ? pow(alignment, sw_material_vector(2u).x) : 0.0);
}

#ifdef SW_VERTEX
void main() {
    sw_begin();
    vec4 position = unity_ObjectToWorld() * sw_position(), tiling = sw_material_vector(4u);
    vec3 normal = normalize(sw_normal().xyz * mat3(unity_WorldToObject()));
    gl_Position = unity_MatrixVP() * position;
    uv = sw_texcoord(0u).xy * tiling.xy + tiling.zw;
#ifdef PER_VERTEX
    light(position.xyz, normal, diffuse, specular);
#else
    world_position = position.xyz;
    world_normal = normal;
#endif
}
#else
SW_TEXTURE_2D(main_texture, 3u, 0)
layout(location = 0) out vec4 color;

void main() {
    sw_begin();
#ifndef PER_VERTEX
    vec3 diffuse, specular;
    light(world_position, world_normal, diffuse, specular);
#endif
    color = vec4(main_texture(uv).rgb * sw_material_vector(0u).rgb * diffuse + specular, 1);
}
#endif
