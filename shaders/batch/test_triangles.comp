#version 460
// Step 4. CULL marks the triangles of each cluster that may give a fragment. Before it, OCCLUDE may rasterise the small
// opaque triangles, so that CULL can drop those behind them. In doubt, a triangle is kept and hides nothing.
// Variants: CULL OCCLUDE
#include "merge.glsl"

// Snapping moves a vertex by at most a subpixel. Rounding in the vertex stage adds an error that grows with the
// world coordinates, by at most this share of them.
const float ROUNDING = 1.0 / 2097152.0;

vec4 row0, row1, row2, half_size;
mat4 world_to_clip;

// A vertex on the screen, and how far its pixel position and its depth may be off.
struct Corner { vec2 pixel; float depth, slack, depth_slack; bool is_in_front; };

float cross2(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
float length1(vec2 a) { return abs(a.x) + abs(a.y); }
float least(vec3 a) { return min(a.x, min(a.y, a.z)); }
float most(vec3 a) { return max(a.x, max(a.y, a.z)); }

Corner project(uint vertex) {
    vec4 local = vec4(sw_vertex_quad(vertex).xyz, 1);
    vec4 world = vec4(dot(row0, local), dot(row1, local), dot(row2, local), 1);
    vec4 clip = world_to_clip * world;
    float scale = 1.0 / clip.w, error = ROUNDING * dot(abs(world), vec4(1)) * scale, depth = clip.z * scale;
    vec2 pixel = (clip.xy * scale + 1.0) * half_size.xy;
    float depth_per_unit = abs(world_to_clip[0].z) + abs(world_to_clip[1].z) + abs(world_to_clip[2].z) + abs(depth);
    return Corner(pixel, depth, half_size.z + error * (half_size.w + length1(pixel)),
        error * depth_per_unit + 4.0 * ROUNDING * abs(depth), clip.w > 0.0 && clip.z <= clip.w);
}

// OCCLUDE ignores the result.
bool is_hidden(Corner a, Corner b, Corner c, uint flags) {
    // A triangle that the near plane cuts gets new vertices, so nothing is known of it.
    if (!(a.is_in_front && b.is_in_front && c.is_in_front)) return false;
    float slack = most(vec3(a.slack, b.slack, c.slack));
    vec2 ab = b.pixel - a.pixel, bc = c.pixel - b.pixel, ca = a.pixel - c.pixel;
    float area = cross2(ab, bc), doubt = slack * (length1(ab) + length1(bc) + length1(ca) + 8.0 * slack);
    if (area > doubt && (flags & KEEP_CCW) == 0u || area < -doubt && (flags & KEEP_CW) == 0u) return true;

    vec2 low = min(a.pixel, min(b.pixel, c.pixel)) - slack, high = max(a.pixel, max(b.pixel, c.pixel)) + slack;
    if (any(lessThan(high, vec2(0))) || any(greaterThan(low, 2.0 * half_size.xy))) return true;
    if ((flags & TEST_SAMPLES) == 0u) return false;

    vec2 first = max(ceil(low - 0.5), 0.0), count = min(floor(high - 0.5) + 1.0, 2.0 * half_size.xy) - first;
    if (count.x < 1.0 || count.y < 1.0) return true;
    bool is_occludable = (flags & OCCLUDABLE) != 0u, is_sliver = !(abs(area) > doubt);
    if (!(count.x * count.y <= (is_occludable ? 512.0 : 16.0))) return false;

    // An edge function moves by at most the slack times the lengths involved, which the box bounds.
    float margin = 2.0 * slack * (length1(high - low) + 2.0 * slack);
    vec3 depths = vec3(c.depth, a.depth, b.depth);
    vec2 slope = ((b.depth - a.depth) * vec2(-ca.y, ca.x) + (c.depth - a.depth) * vec2(-ab.y, ab.x)) / area;
    float rounding = most(vec3(a.depth_slack, b.depth_slack, c.depth_slack)), drift = 2.0 * slack * length1(slope);
    for (float y = 0.0; y < count.y; y++) {
        for (float x = 0.0; x < count.x; x++) {
            vec2 p = first + vec2(x, y) + 0.5;
            vec3 sides = vec3(cross2(ab, p - a.pixel), cross2(bc, p - b.pixel), cross2(ca, p - c.pixel));
            float depth = a.depth + dot(slope, p - a.pixel);
            uint at = uint(p.y) * uint(2.0 * half_size.x) + uint(p.x);
#ifdef OCCLUDE
            if (is_sliver || least(sides * sign(area)) <= margin) continue;
            atomicMax(coverage[at], floatBitsToUint(max(max(depth - drift, least(depths)) - rounding, 0.0)));
#else
            if (least(sides) < -margin && most(sides) > margin) continue;
            float nearest = (is_sliver ? most(depths) : min(depth + drift, most(depths))) + rounding;
            if (!is_occludable || !(max(nearest, 0.0) < uintBitsToFloat(coverage[at]))) return false;
#endif
        }
    }
    return true;
}

uvec2 kept_of(uint index) {
    uvec4 cluster = clusters[index], note = notes[2u * index];
    uint part = sw_record(cluster.w).y, flags = segments[note.z].flags, view = segments[note.z].view;
    uvec4 range = sw_record(part + 2u);
    uint first = range.x + 3u * CLUSTER_TRIANGLES * note.y, base = sw_record(part).w;
    uint count = min(range.y / 3u - CLUSTER_TRIANGLES * note.y, CLUSTER_TRIANGLES);
    uvec2 kept = uvec2(0);
#ifdef OCCLUDE
    if ((flags & OCCLUDES) == 0u) return kept;
#endif
    if ((flags & (KEEP_CCW | KEEP_CW)) == 0u) {
        return uvec2(bitfieldInsert(0u, ~0u, 0, int(min(count, 32u))), bitfieldInsert(0u, ~0u, 0, max(int(count) - 32, 0)));
    }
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
    return kept;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    uvec2 kept = index < cluster_count() ? kept_of(index) : uvec2(0);
#ifdef CULL
    uvec4 total, earlier = prefix_sum(uvec4(bitCount(kept.x) + bitCount(kept.y), 0, 0, 0), total);
    if (index < cluster_count()) notes[2u * index + 1u] = uvec4(kept, earlier.x, 0);
    if (gl_LocalInvocationIndex == 0u) sums[work_groups() + gl_WorkGroupID.x] = total;
#endif
}
