Shader "Skybox/Panoramic" {
    Properties {
        _Tint ("Tint, where grey is neutral", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Range(0, 8)) = 1
        _Rotation ("Rotation in degrees", Range(0, 360)) = 0
        [NoScaleOffset] _MainTex ("Latitude and longitude", 2D) = "gray" {}
        [Enum(360 degrees, 0, 180 degrees, 1)] _ImageType ("Covers", Float) = 0
        [Toggle] _MirrorOnBack ("Repeat a 180 degree picture behind", Float) = 0
        [Enum(One eye, 0, Side by side, 1, Over and under, 2)] _Layout ("Stereo layout", Float) = 0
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

            sampler2D _MainTex;
            float4 _MainTex_HDR;
            float _ImageType, _MirrorOnBack, _Layout;

            float4 frag(v2f i) : SV_Target {
                float3 ray = normalize(i.direction);
                float2 uv = float2(0.5 - atan2(ray.z, ray.x) * UNITY_INV_TWO_PI, 1 - acos(ray.y) * UNITY_INV_PI);
                if (_ImageType != 0) {
                    if (uv.x > 0.5 && _MirrorOnBack == 0) return float4(0, 0, 0, 1);
                    uv.x = frac(2 * uv.x);
                }
                // Of a stereo picture, the left eye's half.
                if (_Layout == 1) uv.x *= 0.5;
                if (_Layout == 2) uv.y = 0.5 + 0.5 * uv.y;
                // Derivatives jump where longitude wraps, which would draw a seam of the smallest mip level.
                return Expose(tex2Dlod(_MainTex, float4(uv, 0, 0)), _MainTex_HDR);
            }
            ENDCG
        }
    }
}
