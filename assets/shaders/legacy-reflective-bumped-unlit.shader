Shader "Legacy Shaders/Reflective/Bumped Unlit" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _Cube ("Reflection", Cube) = "" {}
        _ReflectColor ("Reflection tint", Color) = (1, 1, 1, 0.5)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Name "BASE"
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #include "UnityCG.cginc"

            sampler2D _MainTex, _BumpMap;
            samplerCUBE _Cube;
            float4 _MainTex_ST, _BumpMap_ST, _ReflectColor;

            struct v2f {
                float4 pos : SV_POSITION;
                float4 uvs : TEXCOORD0;
                float3 ray : TEXCOORD1;
                float3x3 frame : TEXCOORD2;
                UNITY_FOG_COORDS(5)
            };

            v2f vert(appdata_tan v) {
                v2f o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.uvs = float4(TRANSFORM_TEX(v.texcoord, _MainTex), TRANSFORM_TEX(v.texcoord, _BumpMap));
                o.ray = -WorldSpaceViewDir(v.vertex);
                float3 normal = UnityObjectToWorldNormal(v.normal), tangent = UnityObjectToWorldDir(v.tangent.xyz);
                o.frame = float3x3(tangent, v.tangent.w * cross(normal, tangent), normal);
                UNITY_TRANSFER_FOG(o, o.pos);
                return o;
            }

            float4 frag(v2f i) : SV_Target {
                float4 texel = tex2D(_MainTex, i.uvs.xy);
                float3 normal = mul(UnpackNormal(tex2D(_BumpMap, i.uvs.zw)), i.frame);
                float4 mirrored = texel.a * texCUBE(_Cube, reflect(i.ray, normal)) * _ReflectColor;
                float4 color = UNITY_LIGHTMODEL_AMBIENT * texel + mirrored;
                UNITY_APPLY_FOG(i.fogCoord, color);
                return color;
            }
            ENDCG
        }
    }
    Fallback "Legacy Shaders/VertexLit"
}
