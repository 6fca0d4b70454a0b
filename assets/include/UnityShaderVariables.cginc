// The uniforms that the engine owns. The compiler binds them by name, and docs/support.md says which stay zero.
#ifndef UNITY_SHADER_VARIABLES_INCLUDED
#define UNITY_SHADER_VARIABLES_INCLUDED

#include "HLSLSupport.cginc"

#if defined(DIRECTIONAL) || defined(DIRECTIONAL_COOKIE)
#define USING_DIRECTIONAL_LIGHT
#endif

// The object.
float4x4 unity_ObjectToWorld, unity_WorldToObject;
float4x4 unity_MatrixMV, unity_MatrixMVP, unity_MatrixTMV, unity_MatrixITMV;
float4 unity_WorldTransformParams, unity_LODFade, unity_RenderingLayer;

// The camera.
float4x4 unity_MatrixV, unity_MatrixInvV, unity_MatrixVP, glstate_matrix_projection;
float4x4 unity_CameraProjection, unity_CameraInvProjection, unity_CameraToWorld, unity_WorldToCamera;
float4 unity_CameraWorldClipPlanes[6];
float3 _WorldSpaceCameraPos;
float4 _ProjectionParams, _ScreenParams, _ZBufferParams, unity_OrthoParams;
static const int unity_StereoEyeIndex = 0;

float4 _Time, _SinTime, _CosTime, unity_DeltaTime;

// The pixel light, and its shadows.
float4 _WorldSpaceLightPos0, _LightPositionRange, _LightProjectionParams, _LightShadowData;
float4x4 unity_WorldToShadow[4];
float4 unity_LightShadowBias, unity_ShadowFadeCenterAndType, unity_ShadowColor;
float4 unity_ShadowSplitSpheres[4], unity_ShadowSplitSqRadii, _LightSplitsNear, _LightSplitsFar;

// Vertex lights.
float4 unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_4LightAtten0;
float4 unity_LightColor[8], unity_LightPosition[8], unity_LightAtten[8], unity_SpotDirection[8];
float3 unity_LightColor0, unity_LightColor1, unity_LightColor2, unity_LightColor3;

// Ambient light, reflections and fog.
float4 unity_SHAr, unity_SHAg, unity_SHAb, unity_SHBr, unity_SHBg, unity_SHBb, unity_SHC;
float4 glstate_lightmodel_ambient, unity_AmbientSky, unity_AmbientEquator, unity_AmbientGround;
float4 unity_IndirectSpecColor, unity_FogColor, unity_FogParams;
UNITY_DECLARE_TEXCUBE(unity_SpecCube0);
UNITY_DECLARE_TEXCUBE_NOSAMPLER(unity_SpecCube1);
float4 unity_SpecCube0_HDR, unity_SpecCube0_ProbePosition, unity_SpecCube0_BoxMin, unity_SpecCube0_BoxMax;
float4 unity_SpecCube1_HDR, unity_SpecCube1_ProbePosition, unity_SpecCube1_BoxMin, unity_SpecCube1_BoxMax;

// Baked lighting. Nothing is baked here, but shaders name these outside any `#if`.
UNITY_DECLARE_TEX2D(unity_Lightmap);
UNITY_DECLARE_TEX2D_NOSAMPLER(unity_LightmapInd);
UNITY_DECLARE_TEX2D(unity_ShadowMask);
UNITY_DECLARE_TEX2D(unity_DynamicLightmap);
UNITY_DECLARE_TEX2D_NOSAMPLER(unity_DynamicDirectionality);
UNITY_DECLARE_TEX2D_NOSAMPLER(unity_DynamicNormal);
float4 unity_LightmapST, unity_DynamicLightmapST, unity_OcclusionMaskSelector, unity_ProbesOcclusion;
#define UNITY_LIGHT_PROBE_PROXY_VOLUME 0
UNITY_DECLARE_TEX3D(unity_ProbeVolumeSH);
static const float4 unity_ProbeVolumeParams = 0;
float4x4 unity_ProbeVolumeWorldToObject;
float3 unity_ProbeVolumeMin, unity_ProbeVolumeSizeInv;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_MV unity_MatrixMV
#define UNITY_MATRIX_MVP unity_MatrixMVP
#define UNITY_MATRIX_T_MV unity_MatrixTMV
#define UNITY_MATRIX_IT_MV unity_MatrixITMV
#define UNITY_LIGHTMODEL_AMBIENT (2 * glstate_lightmodel_ambient)

#define SW_IDENTITY float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define UNITY_MATRIX_TEXTURE0 SW_IDENTITY
#define UNITY_MATRIX_TEXTURE1 SW_IDENTITY
#define UNITY_MATRIX_TEXTURE2 SW_IDENTITY
#define UNITY_MATRIX_TEXTURE3 SW_IDENTITY
#define glstate_matrix_transpose_modelview0 unity_MatrixTMV

// Names that Unity's editor rewrites when it imports an older shader.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define _CameraToWorld unity_CameraToWorld
#define _WorldToCamera unity_WorldToCamera
#define _World2Shadow unity_WorldToShadow[0]
#define unity_World2Shadow unity_WorldToShadow
#define _LightMatrix0 unity_WorldToLight
#define glstate_matrix_mvp unity_MatrixMVP
#define glstate_matrix_modelview0 unity_MatrixMV
#define glstate_matrix_invtrans_modelview0 unity_MatrixITMV
#define _Projector unity_Projector
#define _ProjectorClip unity_ProjectorClip
float4 unity_Scale;

#endif
