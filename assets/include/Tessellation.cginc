// Tessellation factors for a triangle: one for the edge opposite each corner, then one for its inside.
#ifndef TESSELLATION_CGINC_INCLUDED
#define TESSELLATION_CGINC_INCLUDED

#include "UnityShaderVariables.cginc"

float3 sw_WorldPosition(float4 vertex) { return mul(unity_ObjectToWorld, vertex).xyz; }
float4 sw_WithInside(float3 edges) { return float4(edges, (edges.x + edges.y + edges.z) / 3); }

float UnityCalcDistanceTessFactor(float4 vertex, float nearest, float farthest, float most) {
    float away = distance(sw_WorldPosition(vertex), _WorldSpaceCameraPos);
    return most * clamp((farthest - away) / (farthest - nearest), 0.01, 1);
}

float4 UnityCalcTriEdgeTessFactors(float3 corners) { return sw_WithInside(0.5 * (corners.yzx + corners.zxy)); }

float4 UnityDistanceBasedTess(float4 a, float4 b, float4 c, float nearest, float farthest, float most) {
    return UnityCalcTriEdgeTessFactors(float3(
        UnityCalcDistanceTessFactor(a, nearest, farthest, most),
        UnityCalcDistanceTessFactor(b, nearest, farthest, most),
        UnityCalcDistanceTessFactor(c, nearest, farthest, most)));
}

// Cuts the edge between two world positions into pieces of roughly `pixels`.
float UnityCalcEdgeTessFactor(float3 from, float3 to, float pixels) {
    return max(distance(from, to) * _ScreenParams.y / (pixels * distance(0.5 * (from + to), _WorldSpaceCameraPos)), 1);
}

float4 UnityEdgeLengthBasedTess(float4 a, float4 b, float4 c, float pixels) {
    float3 p = sw_WorldPosition(a), q = sw_WorldPosition(b), r = sw_WorldPosition(c);
    return sw_WithInside(float3(UnityCalcEdgeTessFactor(q, r, pixels), UnityCalcEdgeTessFactor(r, p, pixels),
        UnityCalcEdgeTessFactor(p, q, pixels)));
}

float UnityDistanceFromPlane(float3 position, float4 plane) { return dot(plane.xyz, position) + plane.w; }

// Whether the triangle lies more than `margin` beyond a side of the view.
bool UnityWorldViewFrustumCull(float3 p, float3 q, float3 r, float margin) {
    for (int side = 0; side < 4; side++) {
        float4 plane = unity_CameraWorldClipPlanes[side];
        float innermost = max(UnityDistanceFromPlane(p, plane),
            max(UnityDistanceFromPlane(q, plane), UnityDistanceFromPlane(r, plane)));
        if (innermost <= -margin) return true;
    }
    return false;
}

float4 UnityEdgeLengthBasedTessCull(float4 a, float4 b, float4 c, float pixels, float reach) {
    bool isUnseen = UnityWorldViewFrustumCull(sw_WorldPosition(a), sw_WorldPosition(b), sw_WorldPosition(c), reach);
    return isUnseen ? 0 : UnityEdgeLengthBasedTess(a, b, c, pixels);
}

#endif
