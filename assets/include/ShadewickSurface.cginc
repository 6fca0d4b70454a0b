// What the passes of a surface shader share. SW_TANGENT_SPACE is defined if its surface function writes a normal.
#ifndef SW_SURFACE_INCLUDED
#define SW_SURFACE_INCLUDED

#include "ShadewickForward.cginc"

#ifdef SW_TANGENT_SPACE
#define INTERNAL_DATA float3 internalSurfaceTtoW0; float3 internalSurfaceTtoW1; float3 internalSurfaceTtoW2;
#define WorldNormalVector(from, normal) \
    mul(float3x3(from.internalSurfaceTtoW0, from.internalSurfaceTtoW1, from.internalSurfaceTtoW2), (float3)(normal))
#define WorldReflectionVector(from, normal) reflect(from.worldRefl, WorldNormalVector(from, normal))
#else
#define INTERNAL_DATA
#define WorldNormalVector(from, normal) (normal)
#define WorldReflectionVector(from, normal) from.worldRefl
#endif

float4 sw_ShadowCasterPos(float4 vertex, float3 normal) {
    return UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(vertex, normal));
}
float4 sw_ShadowCasterPos(float3 vertex, float3 normal) { return sw_ShadowCasterPos(float4(vertex, 1), normal); }

// Phong tessellation: the step from a point onto the plane that touches a corner of the triangle.
float3 sw_TowardsTangentPlane(float3 position, float3 corner, float3 normal) {
    return dot(corner - position, normal) * normal;
}

#endif
