Shader "Legacy Shaders/Reflective/Parallax Diffuse" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _ParallaxMap ("Height in alpha", 2D) = "black" {}
        _Parallax ("Depth", Range(0.005, 0.08)) = 0.02
        _Cube ("Reflection", Cube) = "" {}
        _ReflectColor ("Reflection tint", Color) = (1, 1, 1, 0.5)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Lambert
        #pragma target 3.0
        #define SW_BUMPED
        #define SW_PARALLAX
        #define SW_REFLECTIVE
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
    Fallback "Legacy Shaders/VertexLit"
}
