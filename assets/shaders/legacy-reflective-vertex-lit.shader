Shader "Legacy Shaders/Reflective/VertexLit" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cube ("Reflection", Cube) = "" {}
        _ReflectColor ("Reflection tint", Color) = (1, 1, 1, 0.5)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Name "BASE"
            Tags { "LightMode" = "Vertex" }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            samplerCUBE _Cube;
            float4 _MainTex_ST, _Color, _ReflectColor;

            struct v2f {
                float4 pos : SV_POSITION;
                float3 light : COLOR;
                float2 uv : TEXCOORD0;
                float3 reflected : TEXCOORD1;
                UNITY_FOG_COORDS(2)
            };

            v2f vert(appdata_base v) {
                v2f o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.light = ShadeVertexLightsFull(v.vertex, v.normal, 4, true) * _Color.rgb;
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                o.reflected = reflect(-WorldSpaceViewDir(v.vertex), UnityObjectToWorldNormal(v.normal));
                UNITY_TRANSFER_FOG(o, o.pos);
                return o;
            }

            float4 frag(v2f i) : SV_Target {
                float4 texel = tex2D(_MainTex, i.uv);
                float4 color =
                    float4(texel.rgb * i.light + texel.a * texCUBE(_Cube, i.reflected).rgb * _ReflectColor.rgb, 1);
                UNITY_APPLY_FOG(i.fogCoord, color);
                return color;
            }
            ENDCG
        }
    }
    Fallback "Legacy Shaders/VertexLit"
}
