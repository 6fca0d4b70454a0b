Shader "Legacy Shaders/Particles/Alpha Blended Premultiply" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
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
            #define SW_SHADE texel * painted * painted.a
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
    }
}
