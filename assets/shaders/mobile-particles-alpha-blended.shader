Shader "Mobile/Particles/Alpha Blended" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" "IgnoreProjector" = "True" "PreviewType" = "Plane" }
        Pass {
            Blend SrcAlpha OneMinusSrcAlpha
            Cull Off
            ZWrite Off
            Fog { Color (0, 0, 0, 0) }
            SetTexture [_MainTex] { Combine texture * primary }
        }
    }
}
