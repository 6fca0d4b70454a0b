// The stages of the unlit and particle shaders. Each of them defines SW_SHADE, from `texel` and the vertex colour
// `painted`, and SW_FOG if it fades to something other than the fog's colour.
#ifndef SW_UNLIT_INCLUDED
#define SW_UNLIT_INCLUDED

#include "UnityCG.cginc"

#ifndef SW_FOG
#define SW_FOG unity_FogColor
#endif

sampler2D _MainTex;
float4 _MainTex_ST, _Color, _TintColor;
float _Cutoff;

struct v2f {
    float4 pos : SV_POSITION;
    float4 color : COLOR;
    float2 uv : TEXCOORD0;
    UNITY_FOG_COORDS(1)
};

v2f vert(appdata_full v) {
    v2f o;
    o.pos = UnityObjectToClipPos(v.vertex);
    o.color = v.color;
    o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
    UNITY_TRANSFER_FOG(o, o.pos);
    return o;
}

float4 frag(v2f i) : SV_Target {
    float4 texel = tex2D(_MainTex, i.uv), painted = i.color;
    float4 color = SW_SHADE;
#ifdef SW_CUTOUT
    clip(color.a - _Cutoff);
#endif
    UNITY_APPLY_FOG_COLOR(i.fogCoord, color, SW_FOG);
    return float4(color.rgb, saturate(color.a));
}

#endif
