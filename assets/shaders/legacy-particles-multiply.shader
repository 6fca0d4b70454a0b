Shader "Legacy Shaders/Particles/Multiply" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Pass {
            Blend Zero SrcColor
            ColorMask RGB
            Cull Off
            ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #define SW_SHADE lerp(1, texel * painted, texel.a * painted.a)
            #define SW_FOG float4(1, 1, 1, 1)
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
    }
}
