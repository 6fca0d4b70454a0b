// Part of UnityCG.cginc: fog. Below shader model 3 its factor is found at each vertex, otherwise at each pixel.

#define UNITY_Z_0_FAR_FROM_CLIPSPACE(clipZ) max((1 - (clipZ) / _ProjectionParams.y) * _ProjectionParams.z, 0)

// Declares `unityFogFactor`: 1 where the air is clear.
#if defined(FOG_LINEAR)
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = unity_FogParams.z * (depth) + unity_FogParams.w
#elif defined(FOG_EXP)
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = exp2(-unity_FogParams.y * (depth))
#elif defined(FOG_EXP2)
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = exp2(-pow(unity_FogParams.x * (depth), 2))
#else
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = 0
#endif
#define UNITY_CALC_FOG_FACTOR(clipZ) UNITY_CALC_FOG_FACTOR_RAW(UNITY_Z_0_FAR_FROM_CLIPSPACE(clipZ))
#define UNITY_FOG_LERP_COLOR(color, fog, factor) color.rgb = lerp((fog).rgb, (color).rgb, saturate(factor))
#define UNITY_FOG_COORDS_PACKED(index, Type) Type fogCoord : TEXCOORD##index;

#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
#define UNITY_FOG_COORDS(index) UNITY_FOG_COORDS_PACKED(index, float1)
#if SHADER_TARGET < 30
#define SW_STORE_FOG(slot, position) UNITY_CALC_FOG_FACTOR((position).z); slot = unityFogFactor
#define UNITY_APPLY_FOG_COLOR(stored, color, fog) UNITY_FOG_LERP_COLOR(color, fog, (stored).x)
#else
#define SW_STORE_FOG(slot, position) slot = (position).z
#define UNITY_APPLY_FOG_COLOR(stored, color, fog) \
    UNITY_CALC_FOG_FACTOR((stored).x); UNITY_FOG_LERP_COLOR(color, fog, unityFogFactor)
#endif
#define SW_LOAD_FOG(slot) float _unity_fogCoord = slot
#else
#define UNITY_FOG_COORDS(index)
#define SW_STORE_FOG(slot, position)
#define UNITY_APPLY_FOG_COLOR(stored, color, fog)
#define SW_LOAD_FOG(slot)
#endif

// An added light must fade to nothing, or the fog would be added again with it.
#ifdef UNITY_PASS_FORWARDADD
#define UNITY_APPLY_FOG(stored, color) UNITY_APPLY_FOG_COLOR(stored, color, float4(0, 0, 0, 0))
#else
#define UNITY_APPLY_FOG(stored, color) UNITY_APPLY_FOG_COLOR(stored, color, unity_FogColor)
#endif

#define UNITY_TRANSFER_FOG(to, position) SW_STORE_FOG(to.fogCoord.x, position)
#define UNITY_EXTRACT_FOG(from) SW_LOAD_FOG(from.fogCoord)

// For code that Unity generated, which keeps fog in a spare component of another interpolator.
#define UNITY_TRANSFER_FOG_COMBINED_WITH_TSPACE(to, position) SW_STORE_FOG(to.tSpace1.y, position)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(to, position) SW_STORE_FOG(to.worldPos.w, position)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(to, position) SW_STORE_FOG(to.eyeVec.w, position)
#define UNITY_EXTRACT_FOG_FROM_TSPACE(from) SW_LOAD_FOG(from.tSpace1.y)
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(from) SW_LOAD_FOG(from.worldPos.w)
#define UNITY_EXTRACT_FOG_FROM_EYE_VEC(from) SW_LOAD_FOG(from.eyeVec.w)
#define UNITY_EXTRACT_TBN(from) \
    float3 _unity_tbn_0 = from.tSpace0.xyz, _unity_tbn_1 = from.tSpace1.xyz, _unity_tbn_2 = from.tSpace2.xyz
