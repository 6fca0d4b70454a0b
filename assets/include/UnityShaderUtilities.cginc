// What every CGPROGRAM has without an `#include`.
#ifndef UNITY_SHADER_UTILITIES_INCLUDED
#define UNITY_SHADER_UTILITIES_INCLUDED

#include "UnityShaderVariables.cginc"

// The w that is given is not used.
float4 UnityObjectToClipPos(float3 position) {
    return mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, float4(position, 1)));
}
float4 UnityObjectToClipPos(float4 position) { return UnityObjectToClipPos(position.xyz); }

#endif
