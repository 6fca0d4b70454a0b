Shader "Mobile/Particles/Additive" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Pass {
            Blend SrcAlpha One
            Cull Off
            ZWrite Off
            Fog { Color (0, 0, 0, 0) }
            SetTexture [_MainTex] { Combine texture * primary }
        }
    }
}
