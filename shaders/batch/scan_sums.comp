#version 460
// Steps 2 and 5: one workgroup turns the sums of the step before into prefix sums.
#include "merge.glsl"

void main() {
    bool of_objects = step == 2u;
    uint first = of_objects ? 0u : work_groups(), count = of_objects ? work_groups() : cluster_groups.x;
    uint share = (count + GROUP - 1u) / GROUP;
    uint start = first + min(share * gl_LocalInvocationIndex, count), end = min(start + share, first + count);
    uvec4 mine = uvec4(0), total;
    for (uint i = start; i < end; i++) mine += sums[i];
    uvec4 sum = prefix_sum(mine, total);
    for (uint i = start; i < end; i++) {
        uvec4 next = sums[i];
        sums[i] = sum;
        sum += next;
    }
    if (gl_LocalInvocationIndex != 0u) return;
    if (of_objects) {
        before[segment_count] = total;
        cluster_groups = uvec3((min(total.y, cluster_capacity) + GROUP - 1u) / GROUP, 1, 1);
        cut_work = cut_cluster = ~0u;
        overflow_draws = 0u;
    } else {
        kept_triangles = total.x;
    }
}
