// The surface function of the legacy shaders. Each shader defines the features that it has:
// SW_UNTINTED, SW_BUMPED, SW_SPECULAR, SW_PARALLAX, SW_SELF_LIT, SW_REFLECTIVE, SW_DETAIL and SW_DECAL.
#ifndef SW_LEGACY_INCLUDED
#define SW_LEGACY_INCLUDED

sampler2D _MainTex, _BumpMap, _ParallaxMap, _Illum, _Detail, _DecalTex;
samplerCUBE _Cube;
float4 _Color, _ReflectColor;
float _Shininess, _Parallax, _Emission;

struct Input {
    float2 uv_MainTex, uv_BumpMap, uv_Illum, uv_Detail, uv_DecalTex;
    float3 viewDir, worldRefl;
    INTERNAL_DATA
};

void surf(Input IN, inout SurfaceOutput o) {
    float2 shift = 0;
#ifdef SW_PARALLAX
    shift = ParallaxOffset(tex2D(_ParallaxMap, IN.uv_BumpMap).a, _Parallax, IN.viewDir);
#endif
    float4 texel = tex2D(_MainTex, IN.uv_MainTex + shift);
#ifdef SW_DECAL
    float4 decal = tex2D(_DecalTex, IN.uv_DecalTex);
    texel.rgb = lerp(texel.rgb, decal.rgb, decal.a);
#endif
#ifdef SW_DETAIL
    texel.rgb *= tex2D(_Detail, IN.uv_Detail).rgb * unity_ColorSpaceDouble.rgb;
#endif
#ifdef SW_UNTINTED
    float4 color = texel;
#else
    float4 color = texel * _Color;
#endif
    o.Albedo = color.rgb;
    o.Alpha = color.a;
#ifdef SW_BUMPED
    o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_BumpMap + shift));
#endif
#ifdef SW_SPECULAR
    o.Gloss = texel.a;
    o.Specular = _Shininess;
#endif
#ifdef SW_SELF_LIT
    o.Emission = color.rgb * tex2D(_Illum, IN.uv_Illum + shift).a * _Emission;
#endif
#ifdef SW_REFLECTIVE
    float4 mirrored = texel.a * texCUBE(_Cube, WorldReflectionVector(IN, o.Normal)) * _ReflectColor;
    o.Emission = mirrored.rgb;
    o.Alpha = mirrored.a;
#endif
}

#endif
