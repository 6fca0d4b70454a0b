Shader "Legacy Shaders/VertexLit" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _SpecColor ("Highlight colour", Color) = (1, 1, 1, 1)
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.7
        _Emission ("Glow", Color) = (0, 0, 0, 0)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Tags { "LightMode" = "Vertex" }
            Lighting On
            SeparateSpecular On
            Material { Diffuse [_Color] Ambient [_Color] Specular [_SpecColor] Shininess [_Shininess] Emission [_Emission] }
            SetTexture [_MainTex] { ConstantColor (1, 1, 1, 1) Combine texture * primary Double, constant }
        }
        Pass {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_shadowcaster
            #include "UnityCG.cginc"

            float4 vert(float4 vertex : POSITION, float3 normal : NORMAL) : SV_POSITION {
                return UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(vertex, normal));
            }

            float4 frag() : SV_Target { return 0; }
            ENDCG
        }
    }
}
