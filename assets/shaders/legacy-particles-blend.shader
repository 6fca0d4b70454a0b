Shader "Legacy Shaders/Particles/Blend" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Pass {
            Blend DstColor One
            ColorMask RGB
            Cull Off
            ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #define SW_SHADE texel * painted
            #define SW_FOG float4(0, 0, 0, 0)
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
    }
}
