// The macros with which portable shaders hide a platform. There is one here, and it behaves like Direct3D 11.
#ifndef HLSL_SUPPORT_INCLUDED
#define HLSL_SUPPORT_INCLUDED

#define UNITY_COMPILER_HLSL
#define UNITY_UV_STARTS_AT_TOP 1
#define UNITY_REVERSED_Z 1
#define UNITY_NEAR_CLIP_VALUE (1.0)
#define UNITY_ALLOWED_MRT_COUNT 8
#define UNITY_FAST_COHERENT_DYNAMIC_BRANCHING 1
#define UNITY_SM40_PLUS_PLATFORM 1
#define UNITY_SEPARATE_TEXTURE_SAMPLER
#define SHADOWS_NATIVE
#define UNITY_ATTEN_CHANNEL r
#define UNITY_ALPHA_CHANNEL a

// Negative keywords of old, which shaders still test.
#if !defined(LIGHTMAP_ON) && !defined(LIGHTMAP_OFF)
#define LIGHTMAP_OFF 1
#endif
#if !defined(DYNAMICLIGHTMAP_ON) && !defined(DYNAMICLIGHTMAP_OFF)
#define DYNAMICLIGHTMAP_OFF 1
#endif
#if !defined(DIRLIGHTMAP_COMBINED) && !defined(DIRLIGHTMAP_OFF)
#define DIRLIGHTMAP_OFF 1
#endif
#ifdef UNITY_HDR_ON
#define HDR_LIGHT_PREPASS_ON 1
#endif
#ifdef UNITY_COLORSPACE_GAMMA
#define UNITY_NO_LINEAR_COLORSPACE 1
#endif

// Declarations and hints.

#define CBUFFER_START(block) cbuffer block {
#define CBUFFER_END };
#define GLOBAL_CBUFFER_START(block) CBUFFER_START(block)
#define GLOBAL_CBUFFER_END CBUFFER_END
#define UNITY_INITIALIZE_OUTPUT(Type, variable) variable = (Type)0;
#define UNITY_POSITION(member) float4 member : SV_POSITION
#define UNITY_VPOS_TYPE float4
#define UNITY_REQUIRE_ADVANCED_BLEND(equation)
#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_LOOP [loop]
#define UNITY_UNROLL [unroll]
#define UNITY_FASTOPT [fastopt]

#define UNITY_CAN_COMPILE_TESSELLATION 1
#define UNITY_domain domain
#define UNITY_outputcontrolpoints outputcontrolpoints
#define UNITY_outputtopology outputtopology
#define UNITY_partitioning partitioning
#define UNITY_patchconstantfunc patchconstantfunc

// Every texture is read at full precision.

#define sampler2D_half sampler2D
#define sampler2D_float sampler2D
#define sampler3D_half sampler3D
#define sampler3D_float sampler3D
#define samplerCUBE_half samplerCUBE
#define samplerCUBE_float samplerCUBE
#define Texture2D_half Texture2D
#define Texture2D_float Texture2D
#define Texture2DArray_half Texture2DArray
#define Texture2DArray_float Texture2DArray
#define Texture3D_half Texture3D
#define Texture3D_float Texture3D
#define TextureCube_half TextureCube
#define TextureCube_float TextureCube
#define TextureCubeArray_half TextureCubeArray
#define TextureCubeArray_float TextureCubeArray

#define SAMPLER_UNIFORM
#define SHADER_UNIFORM
#define samplerRECT sampler2D
#define texRECT tex2D
#define texRECTbias tex2Dbias
#define texRECTlod tex2Dlod
#define texRECTproj tex2Dproj
#define SampleCubeReflection(cube, direction, mip) texCUBElod(cube, float4(direction, mip))
#define UNITY_SAMPLE_1CHANNEL(map, uv) tex2D(map, uv).a
#define UNITY_PROJ_COORD(position) position

// Textures whose sampler is a separate object, which others may borrow.

#define UNITY_DECLARE_TEX2D(map) Texture2D map; SamplerState sampler##map
#define UNITY_DECLARE_TEX2D_HALF UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_FLOAT UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_NOSAMPLER(map) Texture2D map
#define UNITY_DECLARE_TEX2D_NOSAMPLER_HALF UNITY_DECLARE_TEX2D_NOSAMPLER
#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT UNITY_DECLARE_TEX2D_NOSAMPLER
#define UNITY_DECLARE_TEX2D_NOSAMPLER_INT(map) Texture2D<int4> map
#define UNITY_DECLARE_TEX2D_NOSAMPLER_UINT(map) Texture2D<uint4> map
#define UNITY_DECLARE_TEX3D(map) Texture3D map; SamplerState sampler##map
#define UNITY_DECLARE_TEX3D_HALF UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D_FLOAT UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D_NOSAMPLER(map) Texture3D map
#define UNITY_DECLARE_TEXCUBE(map) TextureCube map; SamplerState sampler##map
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(map) TextureCube map
#define UNITY_DECLARE_TEX2DARRAY(map) Texture2DArray map; SamplerState sampler##map
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(map) Texture2DArray map
#define UNITY_DECLARE_TEXCUBEARRAY(map) TextureCubeArray map; SamplerState sampler##map
#define UNITY_DECLARE_TEXCUBEARRAY_NOSAMPLER(map) TextureCubeArray map

#define UNITY_ARGS_TEXCUBE(map) TextureCube map, SamplerState sampler##map
#define UNITY_ARGS_TEX2DARRAY(map) Texture2DArray map, SamplerState sampler##map
#define UNITY_ARGS_TEXCUBEARRAY(map) TextureCubeArray map, SamplerState sampler##map
#define UNITY_PASS_TEXCUBE(map) map, sampler##map
#define UNITY_PASS_TEX2DARRAY(map) map, sampler##map
#define UNITY_PASS_TEXCUBEARRAY(map) map, sampler##map
#define UNITY_PASS_TEXCUBE_SAMPLER(map, owner) map, sampler##owner
#define UNITY_PASS_TEXCUBE_SAMPLER_LOD(map, owner, mip) map, sampler##owner, mip

#define UNITY_SAMPLE_TEX2D(map, at) map.Sample(sampler##map, at)
#define UNITY_SAMPLE_TEX2D_LOD(map, at, mip) map.SampleLevel(sampler##map, at, mip)
#define UNITY_SAMPLE_TEX2D_SAMPLER(map, owner, at) map.Sample(sampler##owner, at)
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(map, owner, at, mip) map.SampleLevel(sampler##owner, at, mip)
#define UNITY_SAMPLE_TEX3D(map, at) map.Sample(sampler##map, at)
#define UNITY_SAMPLE_TEX3D_LOD(map, at, mip) map.SampleLevel(sampler##map, at, mip)
#define UNITY_SAMPLE_TEX3D_SAMPLER(map, owner, at) map.Sample(sampler##owner, at)
#define UNITY_SAMPLE_TEX3D_SAMPLER_LOD(map, owner, at, mip) map.SampleLevel(sampler##owner, at, mip)
#define UNITY_SAMPLE_TEXCUBE UNITY_SAMPLE_TEX3D
#define UNITY_SAMPLE_TEXCUBE_LOD UNITY_SAMPLE_TEX3D_LOD
#define UNITY_SAMPLE_TEXCUBE_SAMPLER UNITY_SAMPLE_TEX3D_SAMPLER
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD UNITY_SAMPLE_TEX3D_SAMPLER_LOD
#define UNITY_SAMPLE_TEX2DARRAY UNITY_SAMPLE_TEX3D
#define UNITY_SAMPLE_TEX2DARRAY_LOD UNITY_SAMPLE_TEX3D_LOD
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER UNITY_SAMPLE_TEX3D_SAMPLER
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER_LOD UNITY_SAMPLE_TEX3D_SAMPLER_LOD
#define UNITY_SAMPLE_TEXCUBEARRAY UNITY_SAMPLE_TEX3D
#define UNITY_SAMPLE_TEXCUBEARRAY_LOD UNITY_SAMPLE_TEX3D_LOD
#define UNITY_SAMPLE_TEXCUBEARRAY_SAMPLER UNITY_SAMPLE_TEX3D_SAMPLER
#define UNITY_SAMPLE_TEXCUBEARRAY_SAMPLER_LOD UNITY_SAMPLE_TEX3D_SAMPLER_LOD

// Depth, shadow maps and pictures of the screen.

#define UNITY_DECLARE_DEPTH_TEXTURE(map) sampler2D map
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define SAMPLE_RAW_DEPTH_TEXTURE(map, uv) (tex2D(map, uv))
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(map, position) (tex2Dproj(map, position))
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(map, at) (tex2Dlod(map, at))
#define SAMPLE_DEPTH_TEXTURE(map, uv) (tex2D(map, uv).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(map, position) (tex2Dproj(map, position).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(map, at) (tex2Dlod(map, at).r)
#define SAMPLE_DEPTH_CUBE_TEXTURE(map, direction) (texCUBE(map, direction).r)

#define UNITY_DECLARE_SHADOWMAP(map) Texture2D map; SamplerComparisonState sampler##map
#define UNITY_DECLARE_TEXCUBE_SHADOWMAP(map) TextureCube map; SamplerComparisonState sampler##map
#define UNITY_SAMPLE_SHADOW(map, at) map.SampleCmpLevelZero(sampler##map, (at).xy, (at).z)
#define UNITY_SAMPLE_SHADOW_PROJ(map, at) map.SampleCmpLevelZero(sampler##map, (at).xy / (at).w, (at).z / (at).w)
#define UNITY_SAMPLE_TEXCUBE_SHADOW(map, at) map.SampleCmpLevelZero(sampler##map, (at).xyz, (at).w)

#define UNITY_DECLARE_SCREENSPACE_TEXTURE(map) sampler2D map;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(map, uv) tex2D(map, uv)
#define UNITY_DECLARE_SCREENSPACE_SHADOWMAP(map) sampler2D map
#define UNITY_SAMPLE_SCREEN_SHADOW(map, position) tex2Dproj(map, position).r

#endif
