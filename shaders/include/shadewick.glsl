// The interface of every material, generated or written by hand.
//
// Before including it, define one of SW_VERTEX, SW_HULL, SW_DOMAIN, SW_GEOMETRY and SW_FRAGMENT, and define
// SW_BINDLESS if any texture is reached through a handle. Call sw_begin() first in main(). Location 0 between stages
// is taken; in a geometry stage call sw_pass_on() before each EmitVertex().
#ifdef SW_BINDLESS
#extension GL_EXT_nonuniform_qualifier : require
#endif
#include "scene_data.glsl"

// The per-draw descriptor set, which each program lays out for itself.
#define SW_DRAW_SET 2

// A merged index is `cluster << 8 | vertex`. Each visible cluster is (object, first vertex, material record, item).
layout(set = 0, binding = 3) uniform usamplerBuffer sw_clusters;

layout(push_constant) uniform SwPush {
    uint material_table; // for draws that are not merged
    uint light_rank;     // which of the object's lights a ForwardAdd pass adds
    uint program;        // names the program in a fault report
    uint batch;          // counts the frame's batches
} sw_push;

uint sw_object, sw_material, sw_lighting;

#define SW_IDS(direction, suffix, array) \
    layout(location = 0, component = 0) flat direction uint sw_object##suffix array; \
    layout(location = 0, component = 1) flat direction uint sw_material##suffix array; \
    layout(location = 0, component = 2) flat direction uint sw_lighting##suffix array;
#define SW_ONLY // for a stage with one vertex, in place of an index
#define SW_READ_IDS(index) sw_object = sw_object_in index; sw_material = sw_material_in index; sw_lighting = sw_lighting_in index;
#define SW_WRITE_IDS(index) sw_object_out index = sw_object; sw_material_out index = sw_material; sw_lighting_out index = sw_lighting;

#if defined(SW_VERTEX)
SW_IDS(out, _out, )
invariant gl_Position;
uint sw_vertex, sw_part;

void sw_begin() {
    uint index = uint(gl_VertexIndex), item = uint(gl_InstanceIndex);
    if (item == 0u) {
        uvec4 cluster = texelFetch(sw_clusters, int(index >> 8));
        sw_object = cluster.x;
        sw_vertex = cluster.y + 2u * (index & 255u);
        sw_material = cluster.z;
        item = cluster.w;
    } else {
        uvec4 record = sw_record(item);
        sw_object = record.x;
        sw_vertex = sw_record(record.y).w + 2u * index;
        sw_material = sw_record_word(sw_push.material_table, record.z);
    }
    sw_part = sw_record(item).y;
    sw_lighting = sw_record(item).w;
    SW_WRITE_IDS(SW_ONLY)
}

uint sw_stored_vertex() { return (sw_vertex - sw_record(sw_part).w) >> 1; }

vec4 sw_attribute(uint index, vec4 missing) {
    uint stream = sw_record_word(sw_part + 3u, index);
    return stream == 0u ? missing : sw_vertex_quad(stream + sw_stored_vertex());
}

// Vertex inputs in object space, padded and defaulted as Unity does.
vec4 sw_position() { return vec4(sw_vertex_quad(sw_vertex).xyz, 1); }
vec4 sw_normal() { return vec4(sw_vertex_quad(sw_vertex + 1u).xyz, 1); }
vec4 sw_tangent() { return sw_attribute(8u, vec4(1, 0, 0, 1)); }
vec4 sw_color() { return sw_attribute(9u, vec4(1)); }
vec4 sw_texcoord(uint set) {
    vec2 first = vec2(sw_vertex_quad(sw_vertex).w, sw_vertex_quad(sw_vertex + 1u).w);
    vec4 stored = sw_attribute(set, vec4(first, 0, 1));
    return set == 0u ? vec4(first, stored.zw) : stored;
}
uint sw_vertex_id() {
    uint stream = sw_record_word(sw_part + 3u, 10u), stored = sw_stored_vertex();
    return stream == 0u ? stored : uint(sw_vertex_quad(stream + (stored >> 2))[stored & 3u]);
}

#elif defined(SW_HULL)
SW_IDS(in, _in, [])
SW_IDS(out, _out, [])
void sw_begin() { SW_READ_IDS([0]) SW_WRITE_IDS([gl_InvocationID]) }

#elif defined(SW_DOMAIN)
SW_IDS(in, _in, [])
SW_IDS(out, _out, )
invariant gl_Position;
void sw_begin() { SW_READ_IDS([0]) SW_WRITE_IDS(SW_ONLY) }

#elif defined(SW_GEOMETRY)
SW_IDS(in, _in, [])
SW_IDS(out, _out, )
// Left whole, the block would count three unused components of each vertex against the stage's total.
out gl_PerVertex { invariant vec4 gl_Position; };
void sw_begin() { SW_READ_IDS([0]) }
void sw_pass_on() { SW_WRITE_IDS(SW_ONLY) }

#elif defined(SW_FRAGMENT)
SW_IDS(in, _in, )
void sw_begin() { SW_READ_IDS(SW_ONLY) }
#endif

// Words 4 * index to 4 * index + 3 of the material record.
uvec4 sw_material_quad(uint index) { return sw_record(sw_material + index); }
vec4 sw_material_vector(uint index) { return uintBitsToFloat(sw_material_quad(index)); }

#ifdef SW_BINDLESS
// A handle holds an image in its low 20 bits and a sampler above them. Wrap the combination in nonuniformEXT too:
//   texture(nonuniformEXT(sampler2D(SW_IMAGE(sw_images_2d, handle), SW_SAMPLER(handle))), uv)
layout(set = 1, binding = 0) uniform texture2D sw_images_2d[];
layout(set = 1, binding = 0) uniform textureCube sw_images_cube[];
layout(set = 1, binding = 0) uniform texture3D sw_images_3d[];
layout(set = 1, binding = 0) uniform texture2DArray sw_images_array[];
layout(set = 1, binding = 0) uniform textureCubeArray sw_images_cube_array[];
layout(set = 1, binding = 1) uniform sampler sw_samplers[];
#define SW_IMAGE(images, handle) images[nonuniformEXT((handle) & 0xFFFFFu)]
#define SW_SAMPLER(handle) sw_samplers[nonuniformEXT((handle) >> 20)]
#endif

// For materials written in GLSL: declares `vec4 name(vec2 uv)`, which samples the material's texture property that
// starts at `quad` and is its texture `number`, both counted from 0.
#ifdef SW_BINDLESS
#define SW_TEXTURE_2D(name, quad, number) vec4 name(vec2 uv) { \
    uint handle = sw_material_quad(quad).x; \
    return texture(nonuniformEXT(sampler2D(SW_IMAGE(sw_images_2d, handle), SW_SAMPLER(handle))), uv); }
#else
#define SW_TEXTURE_2D(name, quad, number) \
    layout(set = SW_DRAW_SET, binding = 2 * number) uniform texture2D name##_image; \
    layout(set = SW_DRAW_SET, binding = 2 * number + 1) uniform sampler name##_sampler; \
    vec4 name(vec2 uv) { return texture(sampler2D(name##_image, name##_sampler), uv); }
#endif

#ifdef SW_LOOP_BUDGET
// For programs with loops that are not provably bounded: call it when the budget runs out, and leave the loop.
layout(set = 0, binding = 7, std430) writeonly buffer SwFault { uint sw_runaway_program; };
void sw_report_runaway_loop() { sw_runaway_program = sw_push.program; }
#endif

#include "unity_variables.glsl"
