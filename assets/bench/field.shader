// The benchmark's material: a tint, a gloss and a texture, lit per pixel by Blinn-Phong. Nothing in it is about batching.
Shader "Benchmark/Field" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Gloss ("Gloss", Range(8, 128)) = 32
        [NoScaleOffset] _MainTex ("Texture", 2D) = "white" {}
        [Enum(UnityEngine.Rendering.BlendMode)] _SrcBlend ("Source blend", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _DstBlend ("Destination blend", Float) = 0
        [Toggle] _ZWrite ("Write depth", Float) = 1
    }
    CGINCLUDE
    #include "UnityCG.cginc"
    #include "Lighting.cginc"
    #include "AutoLight.cginc"

    fixed4 _Color;
    float _Gloss;
    sampler2D _MainTex;

    struct v2f {
        float4 pos : SV_POSITION;
        float3 worldPos : TEXCOORD0;
        float3 normal : TEXCOORD1;
        float2 uv : TEXCOORD2;
        SHADOW_COORDS(3)
    };

    v2f vert(appdata_base v) {
        v2f o;
        o.pos = UnityObjectToClipPos(v.vertex);
        o.worldPos = mul(unity_ObjectToWorld, v.vertex).xyz;
        o.normal = UnityObjectToWorldNormal(v.normal);
        o.uv = v.texcoord.xy;
        TRANSFER_SHADOW(o);
        return o;
    }

    fixed4 shade(v2f i, float ambient) {
        float3 n = normalize(i.normal);
        float3 l = normalize(UnityWorldSpaceLightDir(i.worldPos));
        float3 h = normalize(l + normalize(_WorldSpaceCameraPos - i.worldPos));
        float3 albedo = tex2D(_MainTex, i.uv).rgb * _Color.rgb;
        UNITY_LIGHT_ATTENUATION(atten, i, i.worldPos);
        float3 lit = albedo * max(dot(n, l), 0) + 0.5 * pow(max(dot(n, h), 0), _Gloss);
        return fixed4(albedo * ambient + lit * _LightColor0.rgb * atten, _Color.a);
    }
    ENDCG
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Tags { "LightMode" = "ForwardBase" }
            Blend [_SrcBlend] [_DstBlend]
            ZWrite [_ZWrite]
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fwdbase
            fixed4 frag(v2f i) : SV_Target { return shade(i, 0.15); }
            ENDCG
        }
        Pass {
            Tags { "LightMode" = "ForwardAdd" }
            Blend [_SrcBlend] One
            ZWrite Off
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fwdadd
            fixed4 frag(v2f i) : SV_Target { return shade(i, 0); }
            ENDCG
        }
    }
    Fallback "VertexLit"
}
