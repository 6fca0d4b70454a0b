Shader "Legacy Shaders/Transparent/Cutout/Specular" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _SpecColor ("Highlight colour", Color) = (0.5, 0.5, 0.5, 1)
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.078125
        _Cutoff ("Lowest alpha that is drawn", Range(0, 1)) = 0.5
    }
    SubShader {
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" "IgnoreProjector" = "True" }
        CGPROGRAM
        #pragma surface surf BlinnPhong alphatest:_Cutoff
        #define SW_SPECULAR
        #include "ShadewickLegacy.cginc"
        ENDCG
    }
    Fallback "Legacy Shaders/Transparent/Cutout/VertexLit"
}
