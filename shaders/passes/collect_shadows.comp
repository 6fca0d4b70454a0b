#version 460
// Resolves a directional light's cascades into _ShadowMapTexture: one value for each pixel of the depth texture.
// Before the cascades are drawn, MARK notes which of their tiles that will sample.
// Variants: RESOLVE MARK
layout(local_size_x = 16, local_size_y = 8) in;
layout(set = 2, binding = 0, std140) uniform Cascades {
    mat4 clip_to_world, world_to_shadow[4];
    vec4 spheres[4]; // centre and squared radius
};
layout(set = 2, binding = 1) uniform texture2D depth;
layout(set = 2, binding = 2) uniform sampler plain;
#ifdef MARK
layout(set = 2, binding = 3, std430) buffer Tiles { uint tile_rows[4 * 32]; };
#else
layout(set = 2, binding = 3) uniform texture2DArray maps;
layout(set = 2, binding = 4) uniform samplerShadow comparing;
layout(set = 2, binding = 5, rgba8) writeonly uniform image2DArray shadows;
layout(push_constant) uniform Light { float darkest, soft_pairs, map_size; }; // 4 pairs, or 0 for hard shadows

float compare(vec2 uv, int cascade, float z) {
    return texture(sampler2DArrayShadow(maps, comparing), vec4(uv, cascade, z));
}

// The share of a tent, 7 texels wide, that lies left of x.
vec2 tent_area(vec2 x) {
    vec2 t = clamp(x / 3.5, -1.0, 1.0);
    return 0.5 + t - 0.5 * t * abs(t);
}

// The tent covers 8 texels a side; each bilinear comparison weighs two by two of them. The loop's bound is not a
// constant, so that lavapipe, which skips loops but not branches, leaves it early for the sky.
float soft(vec3 point, int cascade) {
    vec2 texel = point.xy * map_size, first = round(texel) - 4.0, weights[4], places[4];
    for (int pair = 0; pair < 4; pair++) {
        vec2 edge = first + 2.0 * float(pair);
        vec2 left = tent_area(edge - texel), middle = tent_area(edge + 1.0 - texel), right = tent_area(edge + 2.0 - texel);
        weights[pair] = right - left;
        places[pair] = (edge + 0.5 + (right - middle) / weights[pair]) / map_size;
    }
    float lit = 0.0;
    vec4 row_weights = vec4(weights[0].y, weights[1].y, weights[2].y, weights[3].y), rows = vec4(places[0].y, places[1].y, places[2].y, places[3].y);
    for (float y = 0.0; y < soft_pairs; y++, row_weights = row_weights.yzwx, rows = rows.yzwx) {
        for (int x = 0; x < 4; x++) lit += weights[x].x * row_weights.x * compare(vec2(places[x].x, rows.x), cascade, point.z);
    }
    return lit;
}
#endif

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(sampler2D(depth, plain), 0);
    if (any(greaterThanEqual(pixel, size))) return;
    float z = texelFetch(sampler2D(depth, plain), pixel, 0).r, lit = 1.0;
    vec4 world = clip_to_world * vec4(((vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0) * vec2(1, -1), z, 1);
    world /= world.w;
    int cascade = -1;
    vec3 point = vec3(0);
    for (int i = 3; i >= 0; i--) {
        vec3 offset = world.xyz - spheres[i].xyz;
        if (dot(offset, offset) < spheres[i].w) {
            cascade = i;
            point = (world_to_shadow[i] * world).xyz;
        }
    }
    if (z > 0.0 && cascade >= 0) {
#ifdef MARK
        ivec2 tile = ivec2(clamp(point.xy * 32.0, 0.0, 31.0));
        // Most pixels find their bit set, and reading is far cheaper than an atomic.
        if ((tile_rows[32 * cascade + tile.y] >> tile.x & 1u) == 0u) atomicOr(tile_rows[32 * cascade + tile.y], 1u << tile.x);
#else
        lit = soft_pairs > 0.0 ? soft(point, cascade) : compare(point.xy, cascade, point.z);
#endif
    }
#ifdef RESOLVE
    imageStore(shadows, ivec3(pixel, 0), vec4(mix(darkest, 1.0, lit)));
#endif
}
