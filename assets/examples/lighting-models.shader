// The four classic lighting models, computed at each vertex or at each pixel.
Shader "Examples/Lighting Models" {
    Properties {
        [KeywordEnum(Lambert, Half Lambert, Phong, Blinn Phong)] _Model ("Model", Float) = 3
        [Toggle(PER_VERTEX)] _PerVertex ("Light each vertex", Float) = 0
        _Color ("Colour", Color) = (0.85, 0.35, 0.2, 1)
        _Sharpness ("Highlight sharpness", Range(2, 200)) = 30
    }
    SubShader {
        Pass {
            Tags { "LightMode" = "ForwardBase" }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma shader_feature_local _MODEL_LAMBERT _MODEL_HALF_LAMBERT _MODEL_PHONG _MODEL_BLINN_PHONG
            #pragma shader_feature_local PER_VERTEX
            #include "Lighting.cginc"

            float4 _Color;
            float _Sharpness;

            float3 Shade(float3 position, float3 normal) {
                float3 toLight = _WorldSpaceLightPos0.xyz;
                float3 toEye = normalize(UnityWorldSpaceViewDir(position));
                float facing = dot(normal, toLight);
                float diffuse = saturate(facing), highlight = 0;
            #if _MODEL_HALF_LAMBERT
                // Wraps the light around to the far side.
                diffuse = 0.5 + 0.5 * facing;
            #elif _MODEL_PHONG
                // How nearly the mirrored light meets the eye.
                highlight = pow(saturate(dot(reflect(-toLight, normal), toEye)), _Sharpness);
            #elif _MODEL_BLINN_PHONG
                // How nearly the surface faces halfway between the light and the eye.
                highlight = pow(saturate(dot(normalize(toLight + toEye), normal)), _Sharpness);
            #endif
                float3 direct = _Color.rgb * diffuse + highlight * saturate(4 * facing);
                return _LightColor0.rgb * direct + UNITY_LIGHTMODEL_AMBIENT.rgb * _Color.rgb;
            }

            struct v2f {
                float4 pos : SV_POSITION;
                float3 position : TEXCOORD0;
                float3 normal : TEXCOORD1;
                float3 color : COLOR;
            };

            v2f vert(appdata_base v) {
                v2f o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.position = mul(unity_ObjectToWorld, v.vertex).xyz;
                o.normal = UnityObjectToWorldNormal(v.normal);
                o.color = Shade(o.position, o.normal);
                return o;
            }

            float4 frag(v2f i) : SV_Target {
            #if PER_VERTEX
                return float4(i.color, 1);
            #else
                return float4(Shade(i.position, normalize(i.normal)), 1);
            #endif
            }
            ENDCG
        }
    }
    Fallback "VertexLit"
}
