Shader "Legacy Shaders/Reflective/Bumped VertexLit" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _Cube ("Reflection", Cube) = "" {}
        _ReflectColor ("Reflection tint", Color) = (1, 1, 1, 0.5)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        UsePass "Legacy Shaders/Reflective/Bumped Unlit/BASE"
        Pass {
            Tags { "LightMode" = "Vertex" }
            Blend One One
            ZWrite Off
            Fog { Color (0, 0, 0, 0) }
            Lighting On
            Material { Diffuse [_Color] Ambient [_Color] }
            SetTexture [_MainTex] { Combine texture * primary Double, texture * primary }
        }
    }
    Fallback "Legacy Shaders/VertexLit"
}
