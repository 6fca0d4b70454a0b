#version 460
// Blurs a cube by the GGX lobe of one roughness, into one mip level of a reflection.
#include "color.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 2, binding = 0) uniform textureCube source;
layout(set = 2, binding = 1) uniform sampler trilinear;
layout(set = 2, binding = 2, rgba16f) writeonly uniform image2DArray target;
layout(push_constant) uniform Level { float roughness, is_gamma, source_size; };

const uint SAMPLES = 48u;
const float PI = 3.14159265;

void main() {
    uint size = uint(imageSize(target).x);
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, uvec2(size)))) return;
    vec3 n = normalize(sw_cube_point(gl_GlobalInvocationID, size));
    vec3 color = textureLod(samplerCube(source, trilinear), n, log2(source_size / float(size))).rgb;
    if (roughness > 0.0) {
        vec3 u = normalize(cross(abs(n.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0), n)), v = cross(n, u);
        float a2 = roughness * roughness;
        vec4 sum = vec4(0);
        for (uint i = 0u; i < SAMPLES; i++) {
            float share = (float(i) + 0.5) / float(SAMPLES), turn = 2.39996323 * float(i);
            float cos2 = (1.0 - share) / (1.0 + (a2 - 1.0) * share), facing = 2.0 * cos2 - 1.0;
            if (facing <= 0.0) break;
            vec3 l = facing * n + sqrt(1.0 - facing * facing) * (cos(turn) * u + sin(turn) * v);
            // Read the level whose texels are as large as the solid angle that this sample stands for.
            float d = (a2 - 1.0) * cos2 + 1.0, angle = 4.0 * PI * d * d / (a2 * float(SAMPLES));
            vec3 seen = textureLod(samplerCube(source, trilinear), l, 0.5 * log2(angle * source_size * source_size * 1.5 / PI)).rgb;
            sum += facing * vec4(is_gamma > 0.0 ? sw_decode_srgb(seen) : seen, 1);
        }
        color = is_gamma > 0.0 ? sw_encode_srgb(sum.rgb / sum.a) : sum.rgb / sum.a;
    }
    imageStore(target, ivec3(gl_GlobalInvocationID), vec4(color, 1));
}
