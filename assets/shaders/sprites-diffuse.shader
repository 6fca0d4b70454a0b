Shader "Sprites/Diffuse" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        Cull Off
        ZWrite Off
        CGPROGRAM
        #pragma surface surf Lambert nofog keepalpha
        sampler2D _MainTex;
        float4 _Color;

        struct Input {
            float2 uv_MainTex;
            float4 painted : COLOR;
        };

        void surf(Input IN, inout SurfaceOutput o) {
            float4 color = tex2D(_MainTex, IN.uv_MainTex) * IN.painted * _Color;
            o.Albedo = color.a * color.rgb;
            o.Alpha = color.a;
        }
        ENDCG
    }
}
