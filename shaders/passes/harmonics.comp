#version 460
// Convolves the sky with a cosine lobe, into unity_SHAr ... unity_SHC. `pack_harmonics` is the layout's twin.
#include "color.glsl"
const uint SIZE = 32u;
layout(local_size_x = SIZE) in;
layout(set = 2, binding = 0) uniform textureCube sky;
layout(set = 2, binding = 1) uniform sampler trilinear;
layout(set = 2, binding = 2, std430) writeonly buffer Probe { vec4 probe[7]; };
layout(push_constant) uniform Sky { float intensity, is_gamma, source_size; };

shared vec3 columns[SIZE][9];

void main() {
    uint lane = gl_LocalInvocationIndex;
    vec3 c[9];
    for (int k = 0; k < 9; k++) c[k] = vec3(0);
    for (uint row = 0u; row < 6u * SIZE; row++) {
        vec3 point = sw_cube_point(uvec3(lane, row % SIZE, row / SIZE), SIZE), n = normalize(point);
        vec3 seen = textureLod(samplerCube(sky, trilinear), n, log2(source_size / float(SIZE))).rgb;
        // The texel's solid angle over the sphere's.
        seen = (is_gamma > 0.0 ? sw_decode_srgb(seen) : seen) * pow(length(point), -3.0) / (3.14159265 * float(SIZE * SIZE));
        float weights[9] = float[](1.0, 2.0 * n.y, 2.0 * n.z, 2.0 * n.x, 3.75 * n.x * n.y, 3.75 * n.y * n.z,
            0.3125 * (3.0 * n.z * n.z - 1.0), 3.75 * n.x * n.z, 0.9375 * (n.x * n.x - n.y * n.y));
        for (int k = 0; k < 9; k++) c[k] += intensity * weights[k] * seen;
    }
    columns[lane] = c;
    barrier();
    if (lane != 0u) return;
    for (uint other = 1u; other < SIZE; other++) {
        for (int k = 0; k < 9; k++) c[k] += columns[other][k];
    }
    for (int i = 0; i < 3; i++) {
        probe[i] = vec4(c[3][i], c[1][i], c[2][i], c[0][i] - c[6][i]);
        probe[3 + i] = vec4(c[4][i], c[5][i], 3.0 * c[6][i], c[7][i]);
    }
    probe[6] = vec4(c[8], 0);
}
