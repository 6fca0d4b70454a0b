Shader "Standard (Specular setup)" {
    Properties {
        _Color ("Albedo tint", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Cutoff ("Alpha cutoff", Range(0, 1)) = 0.5
        _SpecColor ("Specular colour", Color) = (0.2, 0.2, 0.2, 1)
        _SpecGlossMap ("Specular map", 2D) = "white" {}
        _Glossiness ("Smoothness", Range(0, 1)) = 0.5
        _GlossMapScale ("Map smoothness", Range(0, 1)) = 1
        [Enum(Gloss map alpha, 0, Albedo alpha, 1)] _SmoothnessTextureChannel ("Smoothness from", Float) = 0
        [ToggleOff] _SpecularHighlights ("Highlights", Float) = 1
        [ToggleOff] _GlossyReflections ("Reflections", Float) = 1
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _BumpScale ("Normal strength", Float) = 1
        _ParallaxMap ("Height map", 2D) = "black" {}
        _Parallax ("Depth", Range(0.005, 0.08)) = 0.02
        _OcclusionMap ("Occlusion map", 2D) = "white" {}
        _OcclusionStrength ("Occlusion", Range(0, 1)) = 1
        _EmissionColor ("Emission tint", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission", 2D) = "white" {}
        _DetailMask ("Detail mask", 2D) = "white" {}
        _DetailAlbedoMap ("Detail albedo", 2D) = "gray" {}
        [Normal] _DetailNormalMap ("Detail normal map", 2D) = "bump" {}
        _DetailNormalMapScale ("Detail strength", Float) = 1
        [Enum(UV0, 0, UV1, 1)] _UVSec ("Detail UV set", Float) = 0
        [HideInInspector] _Mode ("Opaque, cutout, fade or transparent", Float) = 0
        [HideInInspector] _SrcBlend ("Source blend factor", Float) = 1
        [HideInInspector] _DstBlend ("Destination blend factor", Float) = 0
        [HideInInspector] _ZWrite ("Writes depth", Float) = 1
    }
    CGINCLUDE
    #pragma target 3.0
    #pragma shader_feature_local _ _ALPHATEST_ON _ALPHABLEND_ON _ALPHAPREMULTIPLY_ON
    #pragma shader_feature_local _SPECGLOSSMAP
    #pragma shader_feature_local _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    #define UNITY_SETUP_BRDF_INPUT SpecularSetup
    ENDCG
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Name "FORWARD"
            Tags { "LightMode" = "ForwardBase" }
            Blend [_SrcBlend] [_DstBlend]
            ZWrite [_ZWrite]
            CGPROGRAM
            #pragma vertex vertForwardBase
            #pragma fragment fragForwardBase
            #pragma multi_compile_fwdbase
            #pragma multi_compile_fog
            #pragma shader_feature_local _NORMALMAP
            #pragma shader_feature_local _PARALLAXMAP
            #pragma shader_feature_local _DETAIL_MULX2
            #pragma shader_feature_local _SPECULARHIGHLIGHTS_OFF
            #pragma shader_feature_local _GLOSSYREFLECTIONS_OFF
            #pragma shader_feature _EMISSION
            #include "UnityStandardCore.cginc"
            ENDCG
        }
        Pass {
            Name "FORWARD_DELTA"
            Tags { "LightMode" = "ForwardAdd" }
            Blend [_SrcBlend] One
            ZWrite Off
            CGPROGRAM
            #pragma vertex vertForwardAdd
            #pragma fragment fragForwardAdd
            #pragma multi_compile_fwdadd_fullshadows
            #pragma multi_compile_fog
            #pragma shader_feature_local _NORMALMAP
            #pragma shader_feature_local _PARALLAXMAP
            #pragma shader_feature_local _DETAIL_MULX2
            #pragma shader_feature_local _SPECULARHIGHLIGHTS_OFF
            #include "UnityStandardCore.cginc"
            ENDCG
        }
        Pass {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex vertShadowCaster
            #pragma fragment fragShadowCaster
            #pragma multi_compile_shadowcaster
            #include "UnityStandardShadow.cginc"
            ENDCG
        }
    }
}
