// The everyday helpers. The larger topics have a file each, included at the end.
#ifndef UNITY_CG_INCLUDED
#define UNITY_CG_INCLUDED

#include "UnityShaderUtilities.cginc"
#include "UnityInstancing.cginc"

#define UNITY_PI 3.14159265359f
#define UNITY_HALF_PI 1.57079632679f
#define UNITY_TWO_PI 6.28318530718f
#define UNITY_FOUR_PI 12.56637061436f
#define UNITY_INV_PI 0.31830988618f
#define UNITY_INV_HALF_PI 0.63661977237f
#define UNITY_INV_TWO_PI 0.15915494309f
#define UNITY_INV_FOUR_PI 0.07957747155f

struct appdata_base {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_tan {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_full {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1;
    float4 texcoord2 : TEXCOORD2;
    float4 texcoord3 : TEXCOORD3;
    float4 color : COLOR;
};

// Between spaces.

float4 UnityWorldToClipPos(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1)); }
float4 UnityViewToClipPos(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
float3 UnityWorldToViewPos(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1)).xyz; }
float3 UnityObjectToViewPos(float3 position) {
    return UnityWorldToViewPos(mul(unity_ObjectToWorld, float4(position, 1)).xyz);
}
float3 UnityObjectToViewPos(float4 position) { return UnityObjectToViewPos(position.xyz); }
float3 UnityObjectToWorldDir(float3 direction) { return normalize(mul((float3x3)unity_ObjectToWorld, direction)); }
float3 UnityWorldToObjectDir(float3 direction) { return normalize(mul((float3x3)unity_WorldToObject, direction)); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }
float2 TransformViewToProjection(float2 offset) { return mul((float2x2)UNITY_MATRIX_P, offset); }
float3 TransformViewToProjection(float3 offset) { return mul((float3x3)UNITY_MATRIX_P, offset); }

// Vectors towards the light and the camera. None is normalised.

#if defined(POINT) || defined(SPOT) || defined(POINT_COOKIE) || defined(USING_DIRECTIONAL_LIGHT)
#define USING_LIGHT_MULTI_COMPILE
#endif

// 1 if the light has a position, 0 if it has only a direction.
#if defined(USING_DIRECTIONAL_LIGHT)
#define SW_LIGHT_IS_LOCAL 0
#elif defined(USING_LIGHT_MULTI_COMPILE)
#define SW_LIGHT_IS_LOCAL 1
#else
#define SW_LIGHT_IS_LOCAL _WorldSpaceLightPos0.w
#endif

float3 UnityWorldSpaceLightDir(float3 worldPos) { return _WorldSpaceLightPos0.xyz - SW_LIGHT_IS_LOCAL * worldPos; }
float3 WorldSpaceLightDir(float4 vertex) { return UnityWorldSpaceLightDir(mul(unity_ObjectToWorld, vertex).xyz); }
float3 ObjSpaceLightDir(float4 vertex) {
    return mul(unity_WorldToObject, _WorldSpaceLightPos0).xyz - SW_LIGHT_IS_LOCAL * vertex.xyz;
}
float3 UnityWorldSpaceViewDir(float3 worldPos) { return _WorldSpaceCameraPos - worldPos; }
float3 WorldSpaceViewDir(float4 vertex) { return UnityWorldSpaceViewDir(mul(unity_ObjectToWorld, vertex).xyz); }
float3 ObjSpaceViewDir(float4 vertex) {
    return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1)).xyz - vertex.xyz;
}

// These read a vertex called `v`. The first declares `binormal`, and `rotation` from object to tangent space.
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal)
#define SCALED_NORMAL v.normal
#define TRANSFORM_UV(set) v.texcoord.xy
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))

// Texture coordinates.

#define TRANSFORM_TEX(uv, map) (uv.xy * map##_ST.xy + map##_ST.zw)

float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0, 0)).xy; }

// The bias of 0.42 keeps the shift small at grazing angles.
float2 ParallaxOffset(float height, float amount, float3 viewDir) {
    float3 towardsEye = normalize(viewDir);
    return (height - 0.5) * amount * towardsEye.xy / (towardsEye.z + 0.42);
}

// The screen and the depth buffer.

float4 sw_ClipToTexture(float4 position, float flip) {
    return float4(0.5 * (position.xy * float2(1, flip) + position.w), position.zw);
}
float4 ComputeScreenPos(float4 position) { return sw_ClipToTexture(position, _ProjectionParams.x); }
float4 ComputeNonStereoScreenPos(float4 position) { return ComputeScreenPos(position); }
float4 ComputeGrabScreenPos(float4 position) { return sw_ClipToTexture(position, -1); }
#define V2F_SCREEN_TYPE float4

float4 UnityPixelSnap(float4 position) {
    float2 halfSize = 0.5 * _ScreenParams.xy;
    return float4(round(position.xy / position.w * halfSize) / halfSize * position.w, position.zw);
}

float Linear01Depth(float stored) { return 1 / (stored * _ZBufferParams.x + _ZBufferParams.y); }
float LinearEyeDepth(float stored) { return 1 / (stored * _ZBufferParams.z + _ZBufferParams.w); }
#define DECODE_EYEDEPTH(stored) LinearEyeDepth(stored)
#define UNITY_TRANSFER_DEPTH(unused)
#define UNITY_OUTPUT_DEPTH(unused) return 0
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0

// There is one eye.
#define UnityStereoScreenSpaceUVAdjust(uv, tiling) uv
#define TransformStereoScreenSpaceTex(uv, w) uv
#define UnityStereoTransformScreenSpaceTex(uv) uv
#define UnityStereoClamp(uv, tiling) uv

// A vertex stage for image effects.

struct appdata_img {
    float4 vertex : POSITION;
    float2 texcoord : TEXCOORD0;
};

struct v2f_img {
    float4 pos : SV_POSITION;
    float2 uv : TEXCOORD0;
};

v2f_img vert_img(appdata_img v) {
    v2f_img result = { UnityObjectToClipPos(v.vertex), v.texcoord };
    return result;
}

// No object here fades between levels of detail.
#define UNITY_DITHER_CROSSFADE_COORDS
#define UNITY_DITHER_CROSSFADE_COORDS_IDX(index)
#define UNITY_TRANSFER_DITHER_CROSSFADE(to, vertex)
#define UNITY_TRANSFER_DITHER_CROSSFADE_HPOS(to, position)
#define UNITY_APPLY_DITHER_CROSSFADE(pixel)
#ifdef LOD_FADE_CROSSFADE
void UnityApplyDitherCrossFade(float2 pixel) {}
#endif

#include "ShadewickEncodings.cginc"
#include "ShadewickVertexLights.cginc"
#include "ShadewickShadowCaster.cginc"
#include "ShadewickFog.cginc"

#endif
