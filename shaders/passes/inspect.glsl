#version 460
// Fragment stages that replace a material's own in the learning views. Its other stages are kept.
// Variants: DEPTH OVERDRAW BATCHES WIREFRAME
#include "shadewick.glsl"

#ifdef SW_VERTEX
void main() {}
#else
layout(location = 0) out vec4 color;

void main() {
#if defined(DEPTH)
    // Near is white. The scale is logarithmic, so that small and large scenes both show.
    vec4 range = _ProjectionParams();
    float perspective = 1.0 - log(1.0 / gl_FragCoord.w / range.y) / log(range.z / range.y);
    color = vec4(vec3(unity_OrthoParams().w > 0.0 ? gl_FragCoord.z : perspective), 1);
#elif defined(OVERDRAW)
    color = vec4(0.2, 0.08, 0.04, 1);
#elif defined(BATCHES)
    // Golden-ratio hues keep neighbouring batches apart.
    color = vec4(0.55 + 0.4 * cos(6.2831853 * (0.618034 * float(sw_push.batch) + vec3(0, 1, 2) / 3.0)), 1);
#else
    color = vec4(0.9, 0.9, 0.9, 1);
#endif
}
#endif
