// The retained scene as graphics and compute stages both see it. src/batch writes it.
#ifndef SW_SCENE_DATA
#define SW_SCENE_DATA

// Three rows of M for each object. Object 0 is the identity.
layout(set = 0, binding = 0, std430) readonly buffer SwTransforms { vec4 sw_transforms[]; };

// Two entries a vertex: (position, u) and (normal, v). A mesh's other attributes follow as streams of their own.
layout(set = 0, binding = 1, std430) readonly buffer SwVertices { vec4 sw_vertices[]; };

// Small retained records, addressed in quads of words:
//   item      (object, part, material's index in its family, lighting record)
//   part      (bounds centre, first vertex), (bounds extents, cluster table), (first index, indices, vertices, -),
//             then a word for each optional attribute: its stream, or 0
//   table     a word for each material of a family: its record for one program
//   material  laid out by the program
//   lighting  seven quads of spherical harmonics, four vertex lights, then lights by rank, two to a word
layout(set = 0, binding = 2, std430) readonly buffer SwRecords { uvec4 sw_records[]; };

uint sw_record_word(uint record, uint word) { return sw_records[record + (word >> 2)][word & 3u]; }

#endif
