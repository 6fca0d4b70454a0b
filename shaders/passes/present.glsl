#version 460
// Draws textured triangles into a window: the picture, then the interface. Colours are sRGB, with premultiplied alpha.
#include "color.glsl"
layout(push_constant) uniform Layer { vec2 to_clip; float is_linear_picture, is_picture, target_encodes; };

#ifdef SW_VERTEX
struct Vertex { float x, y, u, v; uint color; };
layout(set = 2, binding = 0, std430) readonly buffer Vertices { Vertex vertices[]; };
layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main() {
    Vertex vertex = vertices[gl_VertexIndex];
    gl_Position = vec4((vec2(vertex.x, vertex.y) * to_clip - 1.0) * vec2(1, -1), 0, 1);
    uv = vec2(vertex.u, vertex.v);
    tint = unpackUnorm4x8(vertex.color);
}
#else
layout(set = 2, binding = 1) uniform texture2D image;
layout(set = 2, binding = 2) uniform sampler filtering;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    color = texture(sampler2D(image, filtering), uv) * tint;
    if (is_linear_picture > 0.0) color.rgb = sw_encode_srgb(color.rgb);
    if (is_picture > 0.0) color.a = 1.0;
    if (target_encodes > 0.0) color.rgb = sw_decode_srgb(color.rgb);
}
#endif
