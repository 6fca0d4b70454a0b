Shader "Mobile/Particles/Multiply" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Pass {
            Blend Zero SrcColor
            Cull Off
            ZWrite Off
            Fog { Color (1, 1, 1, 1) }
            SetTexture [_MainTex] { Combine texture * primary }
            SetTexture [_MainTex] { ConstantColor (1, 1, 1, 1) Combine previous lerp(previous) constant }
        }
    }
}
