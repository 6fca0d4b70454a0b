Shader "Unlit/Color" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #define SW_SHADE float4(_Color.rgb, 1)
            #include "ShadewickUnlit.cginc"
            ENDCG
        }
    }
}
