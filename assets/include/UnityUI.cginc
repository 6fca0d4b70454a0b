// Helpers of the canvas's shaders.
#ifndef UNITY_UI_INCLUDED
#define UNITY_UI_INCLUDED

// 1 inside the rectangle, whose corners are xy and zw.
float UnityGet2DClipping(float2 position, float4 rectangle) {
    return all(position >= rectangle.xy && position <= rectangle.zw);
}

float4 UnityGetUIDiffuseColor(float2 uv, sampler2D colorMap, sampler2D alphaMap, float4 added) {
    return float4(tex2D(colorMap, uv).rgb, tex2D(alphaMap, uv).r) + added;
}

float3 UIGammaToLinear(float3 color) { return color <= 0.04045 ? color / 12.92 : pow((color + 0.055) / 1.055, 2.4); }

#endif
