// Cuts away whatever lies above a height, as a 3D printer would leave it.
// The inside is painted flat, so that it looks solid.
Shader "Examples/Height Slice" {
    Properties {
        _Color ("Colour", Color) = (0.85, 0.87, 0.9, 1)
        _CutColor ("Colour of the cut", Color) = (1, 0.45, 0.1, 1)
        _Height ("Height above the object's origin", Range(-1, 1)) = 0.15
        _Sway ("Rise and fall", Range(0, 1)) = 0
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Cull Off
        CGPROGRAM
        // With addshadow the shadow is cut too; the Fallback's would be whole.
        #pragma surface surf Standard addshadow fullforwardshadows finalcolor:paint
        #pragma target 3.0

        float4 _Color, _CutColor;
        float _Height, _Sway;

        struct Input {
            float3 worldPos;
            float facing : VFACE;
        };

        void surf(Input IN, inout SurfaceOutputStandard o) {
            float below = unity_ObjectToWorld._m13 + _Height + _Sway * sin(_Time.y) - IN.worldPos.y;
            clip(below);
            o.Albedo = _Color.rgb;
            o.Smoothness = 0.6;
            o.Emission = _CutColor.rgb * smoothstep(0.06, 0, below);
        }

        void paint(Input IN, SurfaceOutputStandard o, inout float4 color) {
        #ifdef UNITY_PASS_FORWARDADD
            if (IN.facing < 0) color = 0;
        #else
            if (IN.facing < 0) color = _CutColor;
        #endif
        }
        ENDCG
    }
}
