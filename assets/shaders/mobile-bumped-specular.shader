Shader "Mobile/Bumped Specular" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.078125
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Halfway noforwardadd halfasview
        #define SW_UNTINTED
        #define SW_BUMPED
        #define SW_SPECULAR
        #include "ShadewickLegacy.cginc"

        float4 LightingHalfway(SurfaceOutput s, float3 lightDir, float3 halfway, float atten) {
            float highlight = s.Gloss * pow(max(dot(s.Normal, halfway), 0), 128 * s.Specular);
            return float4((s.Albedo * max(dot(s.Normal, lightDir), 0) + highlight) * _LightColor0.rgb * atten, 1);
        }
        ENDCG
    }
    Fallback "Legacy Shaders/VertexLit"
}
