// The retained scene as graphics and compute stages both see it. src/batch writes it.
//
// These are texel buffers. From a storage buffer lavapipe gives helper invocations zeros, which spoils the derivatives
// of anything computed from a uniform, and so the mip level, along every edge.
#ifndef SW_SCENE_DATA
#define SW_SCENE_DATA

// Three rows of M for each object. Object 0 is the identity.
layout(set = 0, binding = 0) uniform usamplerBuffer sw_transforms;
vec4 sw_transform_row(uint at) { return uintBitsToFloat(texelFetch(sw_transforms, int(at))); }

// Two entries a vertex: (position, u) and (normal, v). A mesh's other attributes follow as streams of their own.
layout(set = 0, binding = 1) uniform usamplerBuffer sw_vertices;
vec4 sw_vertex_quad(uint at) { return uintBitsToFloat(texelFetch(sw_vertices, int(at))); }

// Small retained records, addressed in quads of words:
//   item      (object, part, material's index in its family, lighting record)
//   part      (bounds centre, first vertex), (bounds extents, cluster table), (first index, indices, vertices, -),
//             then a word for each optional attribute: its stream, or 0
//   table     a word for each material of a family: its record for one program
//   material  laid out by the program
//   lighting  seven quads of spherical harmonics, four vertex lights, then lights by rank, two to a word
layout(set = 0, binding = 2) uniform usamplerBuffer sw_records;
uvec4 sw_record(uint at) { return texelFetch(sw_records, int(at)); }

uint sw_record_word(uint record, uint word) { return sw_record(record + (word >> 2))[word & 3u]; }

#endif
