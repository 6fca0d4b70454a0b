Shader "Skybox/Cubemap" {
    Properties {
        _Tint ("Tint, where grey is neutral", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Range(0, 8)) = 1
        _Rotation ("Rotation in degrees", Range(0, 360)) = 0
        [NoScaleOffset] _Tex ("Cube map", Cube) = "gray" {}
    }
    SubShader {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "ShadewickSky.cginc"

            samplerCUBE _Tex;
            float4 _Tex_HDR;

            float4 frag(v2f i) : SV_Target { return Expose(texCUBE(_Tex, i.direction), _Tex_HDR); }
            ENDCG
        }
    }
}
