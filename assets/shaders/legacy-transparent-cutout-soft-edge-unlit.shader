Shader "Legacy Shaders/Transparent/Cutout/Soft Edge Unlit" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Range(0, 1)) = 0.5
    }
    SubShader {
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" "IgnoreProjector" = "True" }
        Cull Off
        Pass {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #define SW_SHADE texel * painted * _Color
            #define SW_CUTOUT
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
        // What the cutoff dropped is blended in.
        Pass {
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off
            ZTest Less
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #define SW_SHADE texel * painted * _Color
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
    }
}
