Shader "Legacy Shaders/Particles/Alpha Blended" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
        _TintColor ("Tint, where grey is neutral", Color) = (0.5, 0.5, 0.5, 0.5)
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Pass {
            Blend SrcAlpha OneMinusSrcAlpha
            ColorMask RGB
            Cull Off
            ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #define SW_SHADE 2 * texel * painted * _TintColor
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
    }
}
