#version 460
// Clears a colour target on the compute units, which on some GPUs far outrun the raster units.
// Variants: BYTES HALVES
layout(local_size_x = 32, local_size_y = 8) in;
layout(push_constant) uniform Clear { vec4 color; };
#ifdef BYTES
layout(set = 2, binding = 0, rgba8) writeonly uniform image2DArray target;
#else
layout(set = 2, binding = 0, rgba16f) writeonly uniform image2DArray target;
#endif

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    if (all(lessThan(texel, imageSize(target)))) imageStore(target, texel, color);
}
