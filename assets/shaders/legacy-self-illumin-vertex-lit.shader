Shader "Legacy Shaders/Self-Illumin/VertexLit" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _SpecColor ("Highlight colour", Color) = (1, 1, 1, 1)
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.7
        _Illum ("Glow in alpha", 2D) = "white" {}
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Tags { "LightMode" = "Vertex" }
            Lighting On
            SeparateSpecular On
            Material { Diffuse [_Color] Specular [_SpecColor] Shininess [_Shininess] }
            SetTexture [_Illum] { ConstantColor [_Color] Combine constant lerp(texture) previous }
            SetTexture [_MainTex] { ConstantColor (1, 1, 1, 1) Combine texture * previous, constant }
        }
    }
    Fallback "Legacy Shaders/VertexLit"
}
