Shader "Legacy Shaders/Transparent/Cutout/VertexLit" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _SpecColor ("Highlight colour", Color) = (1, 1, 1, 1)
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.7
        _Emission ("Glow", Color) = (0, 0, 0, 0)
        _Cutoff ("Lowest alpha that is drawn", Range(0, 1)) = 0.5
    }
    SubShader {
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" "IgnoreProjector" = "True" }
        Pass {
            Tags { "LightMode" = "Vertex" }
            AlphaTest Greater [_Cutoff]
            AlphaToMask On
            ColorMask RGB
            Lighting On
            SeparateSpecular On
            Material { Diffuse [_Color] Ambient [_Color] Specular [_SpecColor] Shininess [_Shininess] Emission [_Emission] }
            SetTexture [_MainTex] { Combine texture * primary Double, texture * primary }
        }
        Pass {
            Name "Caster"
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_shadowcaster
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _MainTex_ST, _Color;
            float _Cutoff;

            v2f_img vert(appdata_base v) {
                v2f_img o;
                TRANSFER_SHADOW_CASTER_NORMALOFFSET(o)
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                return o;
            }

            float4 frag(v2f_img i) : SV_Target {
                clip(tex2D(_MainTex, i.uv).a * _Color.a - _Cutoff);
                return 0;
            }
            ENDCG
        }
    }
}
