Shader "Legacy Shaders/Transparent/Parallax Diffuse" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _ParallaxMap ("Height in alpha", 2D) = "black" {}
        _Parallax ("Depth", Range(0.005, 0.08)) = 0.02
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        CGPROGRAM
        #pragma surface surf Lambert alpha:fade
        #define SW_BUMPED
        #define SW_PARALLAX
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
}
