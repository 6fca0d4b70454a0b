Shader "Legacy Shaders/Self-Illumin/Diffuse" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Illum ("Glow in alpha", 2D) = "white" {}
        _Emission ("Glow strength", Float) = 1
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Lambert
        #define SW_SELF_LIT
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
    Fallback "Legacy Shaders/VertexLit"
}
