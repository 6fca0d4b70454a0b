Shader "Legacy Shaders/Transparent/Diffuse" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        CGPROGRAM
        #pragma surface surf Lambert alpha:fade
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
}
