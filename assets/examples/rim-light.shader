// A surface that glows where it turns away from the eye. The normal map bends the glow too.
Shader "Examples/Rim Light" {
    Properties {
        _Color ("Colour", Color) = (0.1, 0.13, 0.3, 1)
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _RimColor ("Rim colour", Color) = (0.2, 0.85, 1, 1)
        _RimPower ("Rim thinness", Range(0.5, 8)) = 2.5
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Lambert

        sampler2D _BumpMap;
        float4 _Color, _RimColor;
        float _RimPower;

        struct Input {
            float2 uv_BumpMap;
            float3 viewDir;
        };

        void surf(Input IN, inout SurfaceOutput o) {
            o.Albedo = _Color.rgb;
            o.Normal = UnpackNormal(tex2D(_BumpMap, IN.uv_BumpMap));
            // Once the normal is written, viewDir is in tangent space as well.
            float edge = 1 - saturate(dot(o.Normal, normalize(IN.viewDir)));
            o.Emission = _RimColor.rgb * pow(edge, _RimPower);
        }
        ENDCG
    }
    Fallback "Diffuse"
}
