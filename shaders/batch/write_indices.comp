#version 460
// Step 6: writes the kept triangles into the stream, as `cluster << 8 | vertex`.
#include "merge.glsl"

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= cluster_count()) return;
    uvec4 cluster = clusters[index], note = notes[2u * index];
    uvec2 kept = notes[2u * index + 1u].xy;
    uint at = 3u * triangles_before(index), end = at + 3u * uint(bitCount(kept.x) + bitCount(kept.y));
    if (end > index_capacity) {
        if (at <= index_capacity) {
            atomicMin(cut_work, note.x);
            atomicMin(cut_cluster, index - note.y);
        }
        return;
    }
    uint part = sw_record(cluster.w).y, first = sw_record(part + 2u).x + 3u * CLUSTER_TRIANGLES * note.y;
    uint rebase = (index << 8) - ((cluster.y - sw_record(part).w) >> 1);
    for (uint word = 0u; word < 2u; word++) {
        for (uint bits = kept[word]; bits != 0u; bits &= bits - 1u) {
            uint from = first + 3u * (32u * word + uint(findLSB(bits)));
            for (uint corner = 0u; corner < 3u; corner++) stream[at++] = mesh_indices[from + corner] + rebase;
        }
    }
}
