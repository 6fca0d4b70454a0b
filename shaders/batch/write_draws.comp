#version 460
// Step 7: the draw commands, with a lane for each segment. In step 8, if the round can overflow, a lane for each item.
#include "merge.glsl"

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < segment_count) {
        uint first = triangles_before(min(before[index].y, cut_cluster));
        uint end = triangles_before(min(before[segments[index].draw_end].y, cut_cluster));
        uint work_end = index + 1u < segment_count ? segments[index + 1u].first_work : work_count;
        draws[2u * index] = Draw(3u * (end - first), 1u, 3u * first, 0u, 0u);
        draws[2u * index + 1u].count = cut_work < work_end ? work_end - segments[index].first_work : 0u;
    }
    // Step 9 is for devices that draw every overflow command, because they cannot read how many there are.
    if (index < work_count && (step == 9u || step == 8u && cut_work != ~0u)) {
        uint segment = segment_of(index), item = item_of(index, segment);
        uint is_drawn = index >= cut_work ? visible_size(item, segment).x : 0u;
        uvec4 range = sw_record(sw_record(item).y + 2u);
        overflow[index] = Draw(range.y, is_drawn, range.x, 0u, item);
        if (is_drawn != 0u) atomicAdd(overflow_draws, 1u);
    }
}
