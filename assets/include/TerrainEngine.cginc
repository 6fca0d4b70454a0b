// Wind in grass and trees. A terrain would set these uniforms; without one they are zero unless a scene sets them.
#ifndef TERRAIN_ENGINE_INCLUDED
#define TERRAIN_ENGINE_INCLUDED

#include "UnityCG.cginc"

float4 _WavingTint;
float4 _WaveAndDistance; // Time, the waves' frequency, their strength, and the squared distance at which grass ends.
float4 _CameraPosition;  // w is one over that squared distance.
float3 _CameraRight, _CameraUp;
float4 _Wind;
float4 _TreeInstanceColor, _TreeInstanceScale, _SquashPlaneNormal;
float4x4 _TerrainEngineBendTree;
float _SquashAmount;

struct appdata_tree {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 color : COLOR;
    float4 texcoord : TEXCOORD0;
};

// Series in an angle of about one turn for each unit of `phase`.
void FastSinCos(float4 phase, out float4 sine, out float4 cosine) {
    float4 x = 6.408849 * phase - 3.1415927, xx = x * x;
    sine = x * (1 + xx * (-0.16161616 + xx * (0.0083333 - 0.00019841 * xx)));
    cosine = 1 + xx * (-0.5 + xx * (0.041666666 + xx * (-0.0013888889 + 0.000024801587 * xx)));
}

float4 SmoothCurve(float4 x) { return x * x * (3 - 2 * x); }
float4 TriangleWave(float4 x) { return abs(2 * frac(x + 0.5) - 1); }
float4 SmoothTriangleWave(float4 x) { return SmoothCurve(TriangleWave(x)); }

// Four waves push the blade, and tint it. The result's alpha fades the grass with distance.
float4 TerrainWaveGrass(inout float4 vertex, float sway, float4 color) {
    float4 across = vertex.x * float4(0.012, 0.02, 0.06, 0.024) + vertex.z * float4(0.006, 0.02, 0.02, 0.05);
    float4 waves, unused;
    FastSinCos(frac(across * _WaveAndDistance.y + float4(1.2, 2, 1.6, 4.8) * _WaveAndDistance.x), waves, unused);
    waves = pow(waves, 4);
    float2 push = float2(dot(waves, float4(0.024, 0.04, -0.12, 0.096)), dot(waves, float4(0.006, 0.02, -0.02, 0.1)));
    vertex.xz -= sway * _WaveAndDistance.z * push;
    float3 tint = lerp(0.5, _WavingTint.rgb, 0.7 * dot(waves, normalize(float4(1, 1, 0.4, 0.2))));
    float3 away = vertex.xyz - _CameraPosition.xyz;
    return float4(2 * tint * color.rgb, saturate(2 * _CameraPosition.w * (_WaveAndDistance.w - dot(away, away))));
}

void TerrainBillboardGrass(inout float4 vertex, float2 offset) {
    float3 away = vertex.xyz - _CameraPosition.xyz;
    if (dot(away, away) <= _WaveAndDistance.w) vertex.xyz += offset.x * _CameraRight + offset.y * _CameraUp;
}

void WavingGrassVert(inout appdata_full v) {
    v.color = TerrainWaveGrass(v.vertex, v.color.a * _WaveAndDistance.z, v.color);
}

void WavingGrassBillboardVert(inout appdata_full v) {
    TerrainBillboardGrass(v.vertex, v.tangent.xy);
    v.color = TerrainWaveGrass(v.vertex, v.tangent.y, v.color);
}

// Flattens a far tree towards its billboard. An amount of 1 leaves it whole.
float4 Squash(float4 vertex) {
    float height = dot(_SquashPlaneNormal.xyz, vertex.xyz) + _SquashPlaneNormal.w;
    return float4(vertex.xyz - (1 - _SquashAmount) * height * _SquashPlaneNormal.xyz, 1);
}

void TerrainAnimateTree(inout float4 vertex, float bend) {
    float3 scaled = vertex.xyz * _TreeInstanceScale.xyz;
    vertex = Squash(float4(lerp(scaled, mul((float3x3)_TerrainEngineBendTree, scaled), bend), 1));
}

// `weights` holds the branch's phase, then how far edges flutter, the whole tree leans, and the branch bobs.
float4 AnimateVertex(float4 vertex, float3 normal, float4 weights) {
    float branchPhase = weights.x + dot(unity_ObjectToWorld._m03_m13_m23, 1);
    float2 time = _Time.y + float2((weights.y + branchPhase) * dot(vertex.xyz, 1), branchPhase);
    float4 waves = SmoothTriangleWave(2 * frac(time.xxyy * float4(1.975, 0.793, 0.375, 0.193)) - 1);
    float flutter = waves.x + waves.y, bob = waves.z + waves.w;
    float3 detail = 0.1 * weights.y * flutter * normal;
    detail.y = 0.3 * weights.w * bob;
    vertex.xyz += _Wind.w * (detail + bob * weights.w * _Wind.xyz) + weights.z * _Wind.xyz;
    return vertex;
}

#endif
