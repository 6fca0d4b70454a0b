// Drags vertices towards a point in the world. They heat up as they near it.
Shader "Examples/Black Hole" {
    Properties {
        _Color ("Colour", Color) = (0.25, 0.45, 0.9, 1)
        _GlowColor ("Glow", Color) = (1, 0.55, 0.15, 1)
        _Hole ("Position of the hole", Vector) = (0.9, 0.4, 0, 0)
        _Reach ("Reach", Range(0.1, 5)) = 1.3
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Standard vertex:drag addshadow
        #pragma target 3.0

        float4 _Color, _GlowColor, _Hole;
        float _Reach;

        struct Input {
            float pull;
        };

        void drag(inout appdata_full v, out Input o) {
            float3 position = mul(unity_ObjectToWorld, v.vertex).xyz;
            o.pull = pow(smoothstep(_Reach, 0.3 * _Reach, distance(position, _Hole.xyz)), 2);
            v.vertex = mul(unity_WorldToObject, float4(lerp(position, _Hole.xyz, o.pull), 1));
        }

        void surf(Input IN, inout SurfaceOutputStandard o) {
            o.Albedo = _Color.rgb * (1 - IN.pull);
            o.Smoothness = 0.7;
            o.Emission = 1.5 * IN.pull * _GlowColor.rgb;
        }
        ENDCG
    }
}
