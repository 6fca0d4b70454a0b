// What the steps that cull objects and write the merged index stream share. src/render/merge.rs runs them.
//
// A round's work is the items of its segments, one after another. Every position comes from a prefix sum, so the
// stream keeps that order. Whatever does not fit, from one item on, is drawn with a command for each item.
#include "scene_data.glsl"

#define GROUP 256u
#define CLUSTER_TRIANGLES 64u
layout(local_size_x = GROUP) in;

#define LISTED 1u       // `first_item` indexes `listed`, not the records
#define KEEP_CCW 2u     // the windings that survive; with neither bit, triangles are not tested at all
#define KEEP_CW 4u
#define TEST_SAMPLES 8u // drop triangles that cover no pixel centre
#define OCCLUDES 16u    // its triangles hide what is behind them
#define OCCLUDABLE 32u  // drop triangles that are hidden
#define CASTS 64u       // drop objects whose shadow no pixel samples

struct Segment { uint first_work, first_item, table, view, flags, draw_end; };
struct View { vec4 planes[6]; mat4 world_to_clip; vec4 half_size; float shadow_margin; uint first_tile_row; };
struct Draw { uint count, instances, first_index, vertex_offset, instance; };

layout(push_constant) uniform Round { uint work_count, segment_count, cluster_capacity, index_capacity, step; };

layout(set = 2, binding = 0, std430) readonly buffer Segments { Segment segments[]; };
layout(set = 2, binding = 1, std430) readonly buffer Views { View views[]; };
layout(set = 2, binding = 2, std430) readonly buffer Listed { uint listed[]; };
layout(set = 2, binding = 3, std430) readonly buffer MeshIndices { uint mesh_indices[]; };
// Sums for each workgroup: first of the objects' steps, then of the clusters'.
layout(set = 2, binding = 4, std430) buffer Sums { uvec4 sums[]; };
layout(set = 2, binding = 5, std430) buffer Clusters { uvec4 clusters[]; };
// Two for each cluster: (work, number in its item, segment, -) and (kept triangles' bits, first triangle in its group, -).
layout(set = 2, binding = 6, std430) buffer Notes { uvec4 notes[]; };
layout(set = 2, binding = 7, std430) writeonly buffer Stream { uint stream[]; };
// One for each segment: the merged draw that starts with it, and in a second draw's `count` how many overflow commands.
layout(set = 2, binding = 8, std430) writeonly buffer Draws { Draw draws[]; };
layout(set = 2, binding = 9, std430) writeonly buffer Overflow { Draw overflow[]; };
layout(set = 2, binding = 10, std430) buffer State {
    uvec3 cluster_groups;
    uint kept_triangles;
    uint cut_work, cut_cluster, overflow_draws, unused;
    // (visible items, clusters, triangles, vertices) before each segment, and after the last.
    uvec4 before[];
};

// For a camera, a depth for each pixel that an opaque surface surely reaches. For cascades, 32 rows of 32 bits each: the
// tiles that some pixel samples.
layout(set = 2, binding = 11, std430) buffer Coverage { uint coverage[]; };

uint work_groups() { return (work_count + GROUP - 1u) / GROUP; }
uint cluster_count() { return min(before[segment_count].y, cluster_capacity); }

uint segment_of(uint work) {
    uint low = 0u, high = segment_count;
    while (high - low > 1u) {
        uint middle = (low + high) >> 1;
        if (segments[middle].first_work <= work) low = middle; else high = middle;
    }
    return low;
}

uint item_of(uint work, uint segment) {
    uint at = segments[segment].first_item + work - segments[segment].first_work;
    return (segments[segment].flags & LISTED) != 0u ? listed[at] : at;
}

bool shadows_a_pixel(vec3 center, vec3 extents, uint view) {
    mat4 m = views[view].world_to_clip;
    vec2 middle = (m * vec4(center, 1)).xy * vec2(1, -1);
    vec2 reach = mat3x2(abs(m[0].xy), abs(m[1].xy), abs(m[2].xy)) * extents + views[view].shadow_margin;
    ivec4 tiles = ivec4(clamp(vec4(middle - reach, middle + reach) * 16.0 + 16.0, 0.0, 31.0));
    uint columns = 0u;
    for (int row = tiles.y; row <= tiles.w; row++) columns |= coverage[views[view].first_tile_row + row];
    return (columns >> tiles.x << (31 - tiles.z + tiles.x)) != 0u;
}

// (1, clusters, triangles, vertices) of an item that the view sees, or zeros. `Frustum::touches` is its twin.
uvec4 visible_size(uint item, uint segment) {
    uint view = segments[segment].view;
    uvec4 record = sw_record(item);
    vec4 local = vec4(uintBitsToFloat(sw_record(record.y).xyz), 1);
    vec3 reach = uintBitsToFloat(sw_record(record.y + 1u).xyz), center, extents;
    for (uint row = 0u; row < 3u; row++) {
        vec4 m = sw_transform_row(3u * record.x + row);
        center[row] = dot(m, local);
        extents[row] = dot(abs(m.xyz), reach);
    }
    bool seen = true;
    for (uint i = 0u; i < 6u; i++) {
        vec4 plane = views[view].planes[i];
        seen = seen && dot(plane, vec4(center, 1)) + dot(abs(plane.xyz), extents) >= 0.0;
    }
    if (seen && (segments[segment].flags & CASTS) != 0u) seen = shadows_a_pixel(center, extents, view);
    uvec4 range = sw_record(record.y + 2u);
    return seen ? uvec4(1, (range.y / 3u + CLUSTER_TRIANGLES - 1u) / CLUSTER_TRIANGLES, range.y / 3u, range.z) : uvec4(0);
}

shared uvec4 lanes[GROUP], rows[16];

// The sum of `value` over the workgroup's earlier lanes. Every lane must call it, and only once.
uvec4 prefix_sum(uvec4 value, out uvec4 total) {
    uint lane = gl_LocalInvocationIndex;
    lanes[lane] = value;
    barrier();
    if (lane < 16u) {
        uvec4 sum = uvec4(0);
        for (uint i = 16u * lane; i < 16u * lane + 16u; i++) {
            uvec4 next = lanes[i];
            lanes[i] = sum;
            sum += next;
        }
        rows[lane] = sum;
    }
    barrier();
    uvec4 earlier = lanes[lane];
    total = uvec4(0);
    for (uint row = 0u; row < 16u; row++) {
        if (row == lane >> 4) earlier += total;
        total += rows[row];
    }
    return earlier;
}

// How many triangles the stream holds before a cluster's.
uint triangles_before(uint cluster) {
    return cluster < cluster_count() ? sums[work_groups() + cluster / GROUP].x + notes[2u * cluster + 1u].z : kept_triangles;
}
