Shader "Legacy Shaders/Particles/~Additive-Multiply" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
        _TintColor ("Tint, where grey is neutral", Color) = (0.5, 0.5, 0.5, 0.5)
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Pass {
            Blend One OneMinusSrcAlpha
            ColorMask RGB
            Cull Off
            ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #define SW_SHADE 2 * painted * _TintColor * float4(texel.rgb, 1 - texel.a)
            #define SW_FOG float4(0, 0, 0, 0)
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
    }
}
