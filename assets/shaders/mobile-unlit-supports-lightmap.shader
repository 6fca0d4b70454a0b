Shader "Mobile/Unlit (Supports Lightmap)" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass { SetTexture [_MainTex] { ConstantColor (1, 1, 1, 1) Combine texture, constant } }
    }
}
