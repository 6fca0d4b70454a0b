Shader "Legacy Shaders/Diffuse" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Lambert
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
    Fallback "Legacy Shaders/VertexLit"
}
