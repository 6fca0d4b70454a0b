#version 460
// Clears only the tiles of a cascade that some pixel samples, and their neighbours, which its filter may reach.
#ifdef SW_VERTEX
layout(set = 2, binding = 0, std430) readonly buffer Tiles { uint tile_rows[4 * 32]; };
layout(push_constant) uniform Cascade { int cascade, reach; };

void main() {
    ivec2 tile = ivec2(gl_VertexIndex / 6 % 32, gl_VertexIndex / 6 / 32), low = max(tile - reach, 0), high = min(tile + reach, 31);
    uint columns = 0u;
    for (int row = low.y; row <= high.y; row++) columns |= tile_rows[32 * cascade + row];
    const ivec2 corners[6] = ivec2[](ivec2(0), ivec2(1, 0), ivec2(1), ivec2(0), ivec2(1), ivec2(0, 1));
    bool is_sampled = (columns >> low.x << (31 - high.x + low.x)) != 0u;
    gl_Position = vec4((vec2(is_sampled ? tile + corners[gl_VertexIndex % 6] : tile) / 16.0 - 1.0) * vec2(1, -1), 0, 1);
}
#else
void main() {}
#endif
