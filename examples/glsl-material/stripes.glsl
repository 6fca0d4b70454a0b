#version 460
#include "shadewick.glsl"

#ifdef SW_VERTEX
layout(location = 1) out float height;

void main() {
    sw_begin();
    gl_Position = unity_MatrixMVP() * sw_position();
    height = sw_position().y;
}
#else
layout(location = 1) in float height;
layout(location = 0) out vec4 color;

void main() {
    sw_begin();
    // Property 0 is _Color, and property 1 is _Stripes.
    color = sw_material_vector(0u) * step(0.0, cos(6.2832 * height * sw_material_vector(1u).x));
}
#endif
