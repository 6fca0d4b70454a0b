// The sRGB curve, and the directions of a cube's texels.

vec3 sw_decode_srgb(vec3 c) { return mix(pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045))); }
vec3 sw_encode_srgb(vec3 c) { return mix(1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308))); }

// Not normalised: it lies on the cube from -1 to 1.
vec3 sw_cube_point(uvec3 texel, uint size) {
    vec2 p = (vec2(texel.xy) + 0.5) / float(size) * 2.0 - 1.0;
    float side = (texel.z & 1u) == 0u ? 1.0 : -1.0;
    return texel.z < 2u ? vec3(side, -p.y, -side * p.x) : texel.z < 4u ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}
