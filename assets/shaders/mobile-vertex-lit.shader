Shader "Mobile/VertexLit" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Tags { "LightMode" = "Vertex" }
            Lighting On
            Material { Diffuse (1, 1, 1, 1) Ambient (1, 1, 1, 1) }
            SetTexture [_MainTex] { ConstantColor (1, 1, 1, 1) Combine texture * primary Double, constant }
        }
        UsePass "Legacy Shaders/VertexLit/SHADOWCASTER"
    }
}
