#version 460
// Step 3: lists the visible items' clusters. A workgroup shares out its own, since one mesh may have very many.
#include "merge.glsl"

// (first cluster within the group, item, segment)
shared uvec3 owners[GROUP];

void main() {
    uint lane = gl_LocalInvocationIndex, work = gl_GlobalInvocationID.x, segment = segment_of(work), item = 0u;
    uvec4 size = uvec4(0), base = sums[gl_WorkGroupID.x], total;
    if (work < work_count) {
        item = item_of(work, segment);
        size = visible_size(item, segment);
    }
    uvec4 earlier = prefix_sum(size, total);
    if (work == segments[segment].first_work) before[segment] = base + earlier;
    uint first = base.y + earlier.y;
    if (first <= cluster_capacity && first + size.y > cluster_capacity) {
        cut_work = work;
        cut_cluster = first;
    }
    owners[lane] = uvec3(earlier.y, item, segment);
    barrier();

    for (uint i = lane; i < total.y && base.y + i < cluster_capacity; i += GROUP) {
        // The last lane that starts at or before i; hidden items start where their successor does.
        uint owner = 0u;
        for (uint stride = GROUP >> 1; stride > 0u; stride >>= 1) {
            if (owners[owner + stride].x <= i) owner += stride;
        }
        uvec3 found = owners[owner];
        uvec4 record = sw_record(found.y);
        uint number = i - found.x, starts = sw_record(record.y + 1u).w;
        uint first_vertex = sw_record(record.y).w + (starts == 0u ? 0u : 2u * mesh_indices[starts + number]);
        clusters[base.y + i] = uvec4(record.x, first_vertex, sw_record_word(segments[found.z].table, record.z), found.y);
        notes[2u * (base.y + i)] = uvec4(work - lane + owner, number, found.z, 0);
    }
}
