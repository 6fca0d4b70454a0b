Shader "Skybox/6 Sided" {
    Properties {
        _Tint ("Tint, where grey is neutral", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Range(0, 8)) = 1
        _Rotation ("Rotation in degrees", Range(0, 360)) = 0
        [NoScaleOffset] _FrontTex ("Front (+Z)", 2D) = "gray" {}
        [NoScaleOffset] _BackTex ("Back (-Z)", 2D) = "gray" {}
        [NoScaleOffset] _LeftTex ("Left (+X)", 2D) = "gray" {}
        [NoScaleOffset] _RightTex ("Right (-X)", 2D) = "gray" {}
        [NoScaleOffset] _UpTex ("Up (+Y)", 2D) = "gray" {}
        [NoScaleOffset] _DownTex ("Down (-Y)", 2D) = "gray" {}
    }
    CGINCLUDE
    #pragma vertex vert
    #pragma fragment frag
    #include "ShadewickSky.cginc"
    #define SIDE(map) \
        sampler2D map; float4 map##_HDR; float4 frag(v2f i) : SV_Target { return Expose(tex2D(map, i.uv), map##_HDR); }
    ENDCG
    SubShader {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass {
            CGPROGRAM
            SIDE(_FrontTex)
            ENDCG
        }
        Pass {
            CGPROGRAM
            SIDE(_BackTex)
            ENDCG
        }
        Pass {
            CGPROGRAM
            SIDE(_LeftTex)
            ENDCG
        }
        Pass {
            CGPROGRAM
            SIDE(_RightTex)
            ENDCG
        }
        Pass {
            CGPROGRAM
            SIDE(_UpTex)
            ENDCG
        }
        Pass {
            CGPROGRAM
            SIDE(_DownTex)
            ENDCG
        }
    }
}
