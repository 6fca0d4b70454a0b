// A floor with a line at each metre.
Shader "Examples/Grid Floor" {
    Properties {
        _Color ("Colour", Color) = (0.42, 0.44, 0.48, 1)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Standard fullforwardshadows
        #pragma target 3.0

        float4 _Color;

        struct Input {
            float3 worldPos;
        };

        void surf(Input IN, inout SurfaceOutputStandard o) {
            float2 pixel = fwidth(IN.worldPos.xz);
            // Lines fade once they crowd together, before they can flicker.
            float2 lines = saturate(1 - abs(frac(IN.worldPos.xz) - 0.5) / pixel) * saturate(1 - 4 * pixel);
            o.Albedo = _Color.rgb * (1 - 0.35 * max(lines.x, lines.y));
            o.Smoothness = 0.25;
        }
        ENDCG
    }
    Fallback "Diffuse"
}
