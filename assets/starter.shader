Shader "Starter" {
    // Each of these becomes a row of the inspector.
    Properties {
        _Color ("Colour", Color) = (0.9, 0.5, 0.2, 1)
    }
    SubShader {
        Pass {
            // This tag asks for the main light.
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"
            #include "Lighting.cginc"

            fixed4 _Color;

            struct v2f {
                float4 pos : SV_POSITION;
                float3 normal : TEXCOORD0;
            };

            // Runs for each vertex.
            v2f vert(appdata_base v) {
                v2f o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.normal = UnityObjectToWorldNormal(v.normal);
                return o;
            }

            // Runs for each pixel.
            fixed4 frag(v2f i) : SV_Target {
                float facing = saturate(dot(normalize(i.normal), _WorldSpaceLightPos0.xyz));
                float3 light = UNITY_LIGHTMODEL_AMBIENT.rgb + _LightColor0.rgb * facing;
                return fixed4(_Color.rgb * light, 1);
            }
            ENDCG
        }
    }
}
