// What the skyboxes that show pictures share.
#ifndef SW_SKY_INCLUDED
#define SW_SKY_INCLUDED

#include "UnityCG.cginc"

float4 _Tint;
float _Exposure, _Rotation;

struct v2f {
    float4 pos : SV_POSITION;
    float3 direction : TEXCOORD0;
    float2 uv : TEXCOORD1;
};

v2f vert(appdata_base v) {
    float sine, cosine;
    sincos(radians(_Rotation), sine, cosine);
    float3 turned =
        float3(cosine * v.vertex.x - sine * v.vertex.z, v.vertex.y, sine * v.vertex.x + cosine * v.vertex.z);
    v2f result = { UnityObjectToClipPos(turned), v.vertex.xyz, v.texcoord.xy };
    return result;
}

// A grey tint changes nothing.
float4 Expose(float4 texel, float4 decode) {
    return float4(DecodeHDR(texel, decode) * _Tint.rgb * unity_ColorSpaceDouble.rgb * _Exposure, 1);
}

#endif
