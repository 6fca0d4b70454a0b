// Part of UnityCG.cginc: colour spaces, and values packed into texels.

#ifdef UNITY_COLORSPACE_GAMMA
#define unity_ColorSpaceGrey float4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble float4(2, 2, 2, 2)
#define unity_ColorSpaceDielectricSpec float4(0.220916301, 0.220916301, 0.220916301, 0.779083699)
#define unity_ColorSpaceLuminance float4(0.22, 0.707, 0.071, 0)
bool IsGammaSpace() { return true; }
#else
#define unity_ColorSpaceGrey float4(0.214041144, 0.214041144, 0.214041144, 0.5)
#define unity_ColorSpaceDouble float4(4.5947938, 4.5947938, 4.5947938, 2)
#define unity_ColorSpaceDielectricSpec float4(0.04, 0.04, 0.04, 0.96)
#define unity_ColorSpaceLuminance float4(0.0396819152, 0.45802179, 0.00609653955, 1)
bool IsGammaSpace() { return false; }
#endif

// The sRGB curve up to 1, and a power of 2.2 above.
float GammaToLinearSpaceExact(float x) {
    return x <= 0.04045 ? x / 12.92 : x < 1 ? pow((x + 0.055) / 1.055, 2.4) : pow(x, 2.2);
}
float LinearToGammaSpaceExact(float x) {
    return x <= 0.0031308 ? 12.92 * max(x, 0) : x < 1 ? 1.055 * pow(x, 1 / 2.4) - 0.055 : pow(x, 1 / 2.2);
}

// Cheaper fits of the same curve.
float3 GammaToLinearSpace(float3 x) { return ((0.305306011 * x + 0.682171111) * x + 0.012522878) * x; }
float3 LinearToGammaSpace(float3 x) { return max(1.055 * pow(max(x, 0), 1 / 2.4) - 0.055, 0); }

float Luminance(float3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

// High dynamic range. `decode` is a texture's _HDR vector: scale, exponent, unused, and whether alpha multiplies.

#define LIGHTMAP_RGBM_SCALE 5.0
#define EMISSIVE_RGBM_SCALE 97.0

float4 UnityEncodeRGBM(float3 color, float brightest) {
    color /= brightest;
    float multiplier = ceil(255 * max(max(color.r, color.g), max(color.b, 0.02))) / 255;
    return float4(color / multiplier, multiplier);
}

float3 sw_ScaleByAlpha(float3 color, float alpha, float4 decode) {
    return color * decode.x * (IsGammaSpace() ? alpha : pow(alpha, decode.y));
}
float3 DecodeHDR(float4 texel, float4 decode) { return sw_ScaleByAlpha(texel.rgb, lerp(1, texel.a, decode.w), decode); }

float4 unity_Lightmap_HDR, unity_DynamicLightmap_HDR;
float3 DecodeLightmapRGBM(float4 texel, float4 decode) { return sw_ScaleByAlpha(texel.rgb, texel.a, decode); }
float3 DecodeLightmapDoubleLDR(float4 texel, float4 decode) { return texel.rgb * decode.x; }
float3 DecodeLightmap(float4 texel, float4 decode) { return texel.rgb; }
float3 DecodeLightmap(float4 texel) { return texel.rgb; }
float3 DecodeRealtimeLightmap(float4 texel) { return texel.rgb; }
float3 DecodeDirectionalLightmap(float3 color, float4 dominant, float3 normal) {
    return color * (0.5 + dot(normal, dominant.xyz - 0.5)) / max(dominant.w, 1e-4);
}

// A number from 0 up to but not including 1, as digits in base 255.

float4 EncodeFloatRGBA(float value) {
    float4 digits = frac(value * float4(1, 255, 65025, 16581375));
    return digits - digits.yzww / 255;
}
float DecodeFloatRGBA(float4 digits) { return dot(digits, 1 / float4(1, 255, 65025, 16581375)); }
float2 EncodeFloatRG(float value) {
    float2 digits = frac(value * float2(1, 255));
    return digits - float2(digits.y / 255, 0);
}
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }

// A view-space normal, by stereographic projection.

float2 EncodeViewNormalStereo(float3 normal) { return normal.xy / (2 * 1.7777 * (normal.z + 1)) + 0.5; }
float3 DecodeViewNormalStereo(float4 texel) {
    float2 projected = 1.7777 * (2 * texel.xy - 1);
    float scale = 2 / (1 + dot(projected, projected));
    return float3(scale * projected, scale - 1);
}
float4 EncodeDepthNormal(float depth, float3 normal) {
    return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth));
}
void DecodeDepthNormal(float4 texel, out float depth, out float3 normal) {
    normal = DecodeViewNormalStereo(texel);
    depth = DecodeFloatRG(texel.zw);
}

// Normal maps hold x in red or in alpha, and 1 in the other.

float3 sw_CompleteNormal(float2 stored, float strength) {
    float2 slope = strength * (2 * stored - 1);
    return float3(slope, sqrt(1 - saturate(dot(slope, slope))));
}
float3 UnpackNormalWithScale(float4 texel, float strength) {
    return sw_CompleteNormal(float2(texel.r * texel.a, texel.g), strength);
}
float3 UnpackNormal(float4 texel) { return UnpackNormalWithScale(texel, 1); }
float3 UnpackNormalmapRGorAG(float4 texel) { return UnpackNormal(texel); }
float3 UnpackNormalDXT5nm(float4 texel) { return sw_CompleteNormal(texel.ag, 1); }

#define API_HAS_GUARANTEED_R16_SUPPORT 1
float4 PackHeightmap(float height) { return height; }
float UnpackHeightmap(float4 texel) { return texel.r; }
