#version 460
// Shows one vertex attribute as a colour. Directions are in object space, mapped from -1..1 to 0..1.
// Variants: UV NORMAL TANGENT BITANGENT MAGENTA
#include "shadewick.glsl"

#ifdef SW_VERTEX
layout(location = 1) out vec3 shown;

void main() {
    sw_begin();
    gl_Position = unity_MatrixVP() * (unity_ObjectToWorld() * sw_position());
#if defined(UV)
    shown = vec3(sw_texcoord(0u).xy, 0);
#elif defined(NORMAL)
    shown = 0.5 + 0.5 * sw_normal().xyz;
#elif defined(TANGENT)
    shown = 0.5 + 0.5 * sw_tangent().xyz;
#elif defined(BITANGENT)
    shown = 0.5 + 0.5 * cross(sw_normal().xyz, sw_tangent().xyz) * sw_tangent().w;
#else
    shown = vec3(1, 0, 1);
#endif
}
#else
layout(location = 1) in vec3 shown;
layout(location = 0) out vec4 color;

void main() { color = vec4(shown, 1); }
#endif
