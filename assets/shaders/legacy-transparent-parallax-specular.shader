Shader "Legacy Shaders/Transparent/Parallax Specular" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _SpecColor ("Highlight colour", Color) = (0.5, 0.5, 0.5, 1)
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.078125
        _ParallaxMap ("Height in alpha", 2D) = "black" {}
        _Parallax ("Depth", Range(0.005, 0.08)) = 0.02
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        CGPROGRAM
        #pragma surface surf BlinnPhong alpha:fade
        #pragma target 3.0
        #define SW_BUMPED
        #define SW_SPECULAR
        #define SW_PARALLAX
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
}
