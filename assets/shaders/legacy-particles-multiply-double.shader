Shader "Legacy Shaders/Particles/Multiply (Double)" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Pass {
            Blend DstColor SrcColor
            ColorMask RGB
            Cull Off
            ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #define SW_SHADE lerp(0.5, texel * painted * float4(2, 2, 2, 1), texel.a * painted.a)
            #define SW_FOG float4(0.5, 0.5, 0.5, 0.5)
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
    }
}
