#version 460
// Step 4: marks the triangles of each cluster that may give a fragment. In doubt, a triangle is kept.
#include "merge.glsl"

// Snapping moves a vertex by at most one subpixel; Vulkan's finest promise is 4 bits, and the view says what this
// device has. Rounding in the vertex stage adds an error that grows with the world coordinates.
const float ROUNDING = 1.0 / 2097152.0;

vec4 row0, row1, row2, half_size;
mat4 world_to_clip;

// (pixel position, w, how far the position may be off)
vec4 project(uint vertex) {
    vec4 local = vec4(sw_vertex_quad(vertex).xyz, 1);
    vec4 world = vec4(dot(row0, local), dot(row1, local), dot(row2, local), 1);
    vec4 clip = world_to_clip * world;
    float scale = 1.0 / clip.w, magnitude = dot(abs(world), vec4(1));
    vec2 pixel = (clip.xy * scale + 1.0) * half_size.xy;
    // A triangle that the near plane cuts gets new vertices, so nothing is known of it.
    return vec4(pixel, clip.z <= clip.w ? clip.w : -1.0, half_size.z + ROUNDING * magnitude * scale * (half_size.w + abs(pixel.x) + abs(pixel.y)));
}

float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
float length1(vec2 a) { return abs(a.x) + abs(a.y); }

bool is_hidden(vec4 a, vec4 b, vec4 c, uint flags) {
    if (!(min(a.z, min(b.z, c.z)) > 0.0)) return false;
    float slack = max(a.w, max(b.w, c.w));
    vec2 ab = b.xy - a.xy, bc = c.xy - b.xy, ca = a.xy - c.xy;
    float area = cross2(ab, bc), doubt = slack * (length1(ab) + length1(bc) + length1(ca) + 8.0 * slack);
    if (area > doubt && (flags & KEEP_CCW) == 0u || area < -doubt && (flags & KEEP_CW) == 0u) return true;

    vec2 low = min(a.xy, min(b.xy, c.xy)) - slack, high = max(a.xy, max(b.xy, c.xy)) + slack;
    if (any(lessThan(high, vec2(0))) || any(greaterThan(low, 2.0 * half_size.xy))) return true;
    if ((flags & TEST_SAMPLES) == 0u) return false;

    vec2 first = ceil(low - 0.5) + 0.5, count = floor(high - 0.5) + 1.5 - first;
    if (count.x < 1.0 || count.y < 1.0) return true;
    if (!(count.x * count.y <= 16.0)) return false;
    // An edge function moves by at most the slack times the lengths involved, which the box bounds.
    float margin = 2.0 * slack * (length1(high - low) + 2.0 * slack);
    for (float y = 0.0; y < count.y; y++) {
        for (float x = 0.0; x < count.x; x++) {
            vec2 p = first + vec2(x, y);
            vec3 sides = vec3(cross2(ab, p - a.xy), cross2(bc, p - b.xy), cross2(ca, p - c.xy));
            if (min(sides.x, min(sides.y, sides.z)) >= -margin || max(sides.x, max(sides.y, sides.z)) <= margin) return false;
        }
    }
    return true;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    uvec2 kept = uvec2(0);
    if (index < cluster_count()) {
        uvec4 cluster = clusters[index], note = notes[2u * index];
        uint part = sw_record(cluster.w).y, flags = segments[note.z].flags, view = segments[note.z].view;
        uvec4 range = sw_record(part + 2u);
        uint first = range.x + 3u * CLUSTER_TRIANGLES * note.y, base = sw_record(part).w;
        uint count = min(range.y / 3u - CLUSTER_TRIANGLES * note.y, CLUSTER_TRIANGLES);
        if ((flags & (KEEP_CCW | KEEP_CW)) == 0u) {
            kept = uvec2(bitfieldInsert(0u, ~0u, 0, int(min(count, 32u))), bitfieldInsert(0u, ~0u, 0, max(int(count) - 32, 0)));
        } else {
            row0 = sw_transform_row(3u * cluster.x);
            row1 = sw_transform_row(3u * cluster.x + 1u);
            row2 = sw_transform_row(3u * cluster.x + 2u);
            world_to_clip = views[view].world_to_clip;
            half_size = views[view].half_size;
            for (uint triangle = 0u; triangle < count; triangle++) {
                uint at = first + 3u * triangle;
                uvec3 corners = base + 2u * uvec3(mesh_indices[at], mesh_indices[at + 1u], mesh_indices[at + 2u]);
                uint bit = is_hidden(project(corners.x), project(corners.y), project(corners.z), flags) ? 0u : 1u << (triangle & 31u);
                kept |= triangle < 32u ? uvec2(bit, 0) : uvec2(0, bit);
            }
        }
    }
    uvec4 total, earlier = prefix_sum(uvec4(bitCount(kept.x) + bitCount(kept.y), 0, 0, 0), total);
    if (index < cluster_count()) notes[2u * index + 1u] = uvec4(kept, earlier.x, 0);
    if (gl_LocalInvocationIndex == 0u) sums[work_groups() + gl_WorkGroupID.x] = total;
}
