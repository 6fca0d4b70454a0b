#version 460
// Writes scattered edits into a retained buffer: far cheaper than a copy region for each.
layout(local_size_x = 256) in;
layout(push_constant) uniform Edits { uint quad_count, quads_each; };
layout(set = 2, binding = 0, std430) readonly buffer Addresses { uint addresses[]; };
layout(set = 2, binding = 1, std430) readonly buffer Values { uvec4 values[]; };
layout(set = 2, binding = 2, std430) writeonly buffer Target { uvec4 target[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < quad_count) target[addresses[index / quads_each] + index % quads_each] = values[index];
}
