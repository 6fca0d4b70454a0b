Shader "Mobile/Skybox" {
    Properties {
        [NoScaleOffset] _FrontTex ("Front (+Z)", 2D) = "white" {}
        [NoScaleOffset] _BackTex ("Back (-Z)", 2D) = "white" {}
        [NoScaleOffset] _LeftTex ("Left (+X)", 2D) = "white" {}
        [NoScaleOffset] _RightTex ("Right (-X)", 2D) = "white" {}
        [NoScaleOffset] _UpTex ("Up (+Y)", 2D) = "white" {}
        [NoScaleOffset] _DownTex ("Down (-Y)", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Fog { Mode Off }
        Pass { SetTexture [_FrontTex] { Combine texture } }
        Pass { SetTexture [_BackTex] { Combine texture } }
        Pass { SetTexture [_LeftTex] { Combine texture } }
        Pass { SetTexture [_RightTex] { Combine texture } }
        Pass { SetTexture [_UpTex] { Combine texture } }
        Pass { SetTexture [_DownTex] { Combine texture } }
    }
}
