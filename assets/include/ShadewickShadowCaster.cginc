// Part of UnityCG.cginc: ShadowCaster passes. Every shadow map holds plain depth, that of a point light too.

#define SHADOWS_CUBE_IN_DEPTH_TEX

float4 UnityEncodeCubeShadowDepth(float depth) { return depth; }
float UnityDecodeCubeShadowDepth(float4 texel) { return texel.r; }

// Moves the vertex inwards, the further the more the light grazes it.
float4 UnityClipSpaceShadowCasterPos(float4 vertex, float3 normal) {
    float4 position = mul(unity_ObjectToWorld, vertex);
#ifndef SHADEWICK_NO_SHADOW_BIAS
    if (unity_LightShadowBias.z != 0) {
        float3 outwards = UnityObjectToWorldNormal(normal);
        float facing = dot(outwards, normalize(UnityWorldSpaceLightDir(position.xyz)));
        position.xyz -= unity_LightShadowBias.z * sqrt(saturate(1 - facing * facing)) * outwards;
    }
#endif
    return mul(UNITY_MATRIX_VP, position);
}
float4 UnityClipSpaceShadowCasterPos(float3 vertex, float3 normal) {
    return UnityClipSpaceShadowCasterPos(float4(vertex, 1), normal);
}

// Pushes the depth away from the light. Where the bias's y is 1, what lies before the near plane is flattened onto it.
float4 UnityApplyLinearShadowBias(float4 position) {
#ifndef SHADEWICK_NO_SHADOW_BIAS
#ifndef SHADOWS_CUBE
    // The depth texture has no bias, and its w can be 0.
    if (unity_LightShadowBias.x != 0) position.z += clamp(unity_LightShadowBias.x / position.w, -1, 0);
#endif
    position.z = lerp(position.z, min(position.z, position.w), unity_LightShadowBias.y);
#endif
    return position;
}

// The macros that transfer read a vertex called `v`.
#define V2F_SHADOW_CASTER_NOPOS
#define V2F_SHADOW_CASTER_NOPOS_IS_EMPTY
#define V2F_SHADOW_CASTER UNITY_POSITION(pos)
#define TRANSFER_SHADOW_CASTER_NOPOS(to, position) \
    position = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(v.vertex, v.normal));
#define TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(to, position) \
    position = UnityApplyLinearShadowBias(UnityObjectToClipPos(v.vertex.xyz));
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(to) TRANSFER_SHADOW_CASTER_NOPOS(to, to.pos)
#define TRANSFER_SHADOW_CASTER(to) TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(to, to.pos)
#define SHADOW_CASTER_FRAGMENT(from) return 0;

// Unity 4 had a pass that gathered shadows. Such a pass is never drawn, but its code may share a file with others.
#define V2F_SHADOW_COLLECTOR UNITY_POSITION(pos)
#define TRANSFER_SHADOW_COLLECTOR(to) to.pos = UnityObjectToClipPos(v.vertex);
#define SHADOW_COLLECTOR_FRAGMENT(from) return 1;
