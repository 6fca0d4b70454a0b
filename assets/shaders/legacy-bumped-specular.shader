Shader "Legacy Shaders/Bumped Specular" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _SpecColor ("Highlight colour", Color) = (0.5, 0.5, 0.5, 1)
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.078125
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf BlinnPhong
        #pragma target 3.0
        #define SW_BUMPED
        #define SW_SPECULAR
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
    Fallback "Legacy Shaders/VertexLit"
}
