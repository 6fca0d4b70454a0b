Shader "Legacy Shaders/Transparent/Bumped Diffuse" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        CGPROGRAM
        #pragma surface surf Lambert alpha:fade
        #define SW_BUMPED
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
}
