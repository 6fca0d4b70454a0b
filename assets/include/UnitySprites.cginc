// The stages of the default sprite shader.
#ifndef UNITY_SPRITES_INCLUDED
#define UNITY_SPRITES_INCLUDED

#include "UnityCG.cginc"

// A sprite renderer would set the first two. A mesh is drawn as a white, unflipped sprite.
static float4 _RendererColor = 1;
static float2 _Flip = 1;
float _EnableExternalAlpha;
float4 _Color;
sampler2D _MainTex, _AlphaTex;

struct appdata_t {
    float4 vertex : POSITION;
    float4 color : COLOR;
    float2 texcoord : TEXCOORD0;
};

struct v2f {
    float4 vertex : SV_POSITION;
    float4 color : COLOR;
    float2 texcoord : TEXCOORD0;
};

float4 UnityFlipSprite(float3 position, float2 flip) { return float4(position * float3(flip, 1), 1); }

v2f SpriteVert(appdata_t v) {
    v2f result = { UnityObjectToClipPos(v.vertex), v.color * _Color, v.texcoord };
#ifdef PIXELSNAP_ON
    result.vertex = UnityPixelSnap(result.vertex);
#endif
    return result;
}

float4 SampleSpriteTexture(float2 uv) {
    float4 texel = tex2D(_MainTex, uv);
#ifdef ETC1_EXTERNAL_ALPHA
    texel.a = lerp(texel.a, tex2D(_AlphaTex, uv).r, _EnableExternalAlpha);
#endif
    return texel;
}

float4 SpriteFrag(v2f i) : SV_Target {
    float4 color = i.color * SampleSpriteTexture(i.texcoord);
    return float4(color.a * color.rgb, color.a);
}

#endif
