Shader "Legacy Shaders/Self-Illumin/Bumped Diffuse" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _Illum ("Glow in alpha", 2D) = "white" {}
        _Emission ("Glow strength", Float) = 1
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Lambert
        #pragma target 3.0
        #define SW_BUMPED
        #define SW_SELF_LIT
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
    Fallback "Legacy Shaders/VertexLit"
}
