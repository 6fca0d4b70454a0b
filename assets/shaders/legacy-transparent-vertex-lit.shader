Shader "Legacy Shaders/Transparent/VertexLit" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _SpecColor ("Highlight colour", Color) = (1, 1, 1, 1)
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.7
        _Emission ("Glow", Color) = (0, 0, 0, 0)
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" }
        Pass {
            Tags { "LightMode" = "Vertex" }
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off
            ColorMask RGB
            Lighting On
            SeparateSpecular On
            Material { Diffuse [_Color] Ambient [_Color] Specular [_SpecColor] Shininess [_Shininess] Emission [_Emission] }
            SetTexture [_MainTex] { Combine texture * primary Double, texture * primary }
        }
    }
}
