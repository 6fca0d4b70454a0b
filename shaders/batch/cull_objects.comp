#version 460
// Step 1: sums what each workgroup's items will add.
#include "merge.glsl"

void main() {
    uint work = gl_GlobalInvocationID.x, segment = segment_of(work);
    uvec4 total;
    prefix_sum(work < work_count ? visible_size(item_of(work, segment), segment) : uvec4(0), total);
    if (gl_LocalInvocationIndex == 0u) sums[gl_WorkGroupID.x] = total;
}
