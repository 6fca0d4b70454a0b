// The physically based reflection model, in three grades. Perceptual roughness is 1 - smoothness; roughness is its
// square.
#ifndef UNITY_STANDARD_BRDF_INCLUDED
#define UNITY_STANDARD_BRDF_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"
#include "UnityLightingCommon.cginc"

float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToRoughness(float perceptual) { return perceptual * perceptual; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float SmoothnessToRoughness(float smoothness) { return PerceptualRoughnessToRoughness(1 - smoothness); }

#define SW_POWERS(Type) \
    Type Pow4(Type x) { x *= x; return x * x; } \
    Type Pow5(Type x) { return x * Pow4(x); }
SW_POWERS(float)
SW_POWERS(float2)
SW_POWERS(float3)
SW_POWERS(float4)

float3 Unity_SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 0.001)); }
float DotClamped(float3 a, float3 b) { return saturate(dot(a, b)); }
float LambertTerm(float3 normal, float3 lightDir) { return DotClamped(normal, lightDir); }
float BlinnTerm(float3 normal, float3 halfway) { return DotClamped(normal, halfway); }

// Schlick's approximation.
float3 FresnelLerp(float3 facing, float3 grazing, float cosine) { return lerp(facing, grazing, Pow5(1 - cosine)); }
float3 FresnelLerpFast(float3 facing, float3 grazing, float cosine) { return lerp(facing, grazing, Pow4(1 - cosine)); }
float3 FresnelTerm(float3 facing, float cosine) { return FresnelLerp(facing, 1, cosine); }

// Burley's diffuse term, without its 1 / pi.
float DisneyDiffuse(float nv, float nl, float lh, float perceptual) {
    float2 scatter = 1 + (2 * lh * lh * perceptual - 0.5) * Pow5(1 - float2(nl, nv));
    return scatter.x * scatter.y;
}

// Visibility: the share of microfacets that both the light and the eye see.
float SmithVisibilityTerm(float nl, float nv, float k) { return 1 / (lerp(nl, 1, k) * lerp(nv, 1, k) + 1e-5); }
float SmithBeckmannVisibilityTerm(float nl, float nv, float roughness) {
    return 0.25 * SmithVisibilityTerm(nl, nv, sqrt(2 / UNITY_PI) * roughness);
}
float SmithGGXVisibilityTerm(float nl, float nv, float perceptual) {
    return SmithVisibilityTerm(nl, nv, 0.5 * perceptual * perceptual);
}
float SmithJointGGXVisibilityTerm(float nl, float nv, float roughness) {
    return 0.5 / (nl * lerp(nv, 1, roughness) + nv * lerp(nl, 1, roughness) + 1e-5);
}
float KelemenVisibilityTerm(float lh) { return 1 / (lh * lh); }
float ImplicitVisibilityTerm() { return 1; }

// Distribution: how many microfacets face halfway between the light and the eye.
float GGXTerm(float nh, float roughness) {
    float squared = roughness * roughness;
    float spread = 1 + nh * nh * (squared - 1);
    return UNITY_INV_PI * squared / (spread * spread + 1e-7);
}
float PerceptualRoughnessToSpecPower(float perceptual) { return max(2 / max(Pow4(perceptual), 1e-4) - 2, 1e-4); }
float RoughnessToSpecPower(float perceptual) { return PerceptualRoughnessToSpecPower(perceptual); }
float NDFBlinnPhongNormalizedTerm(float nh, float power) { return pow(nh, power) * (power + 2) * UNITY_INV_TWO_PI; }

// Terms that Unity's own shaders have given up.
float3 LazarovFresnelTerm(float3 facing, float roughness, float cosine) {
    return lerp(facing, 1, Pow5(1 - cosine) / (4 - 3 * roughness));
}
float3 SebLagardeFresnelTerm(float3 facing, float roughness, float cosine) {
    return FresnelLerp(facing, max(facing, roughness), cosine);
}
float CookTorranceVisibilityTerm(float nl, float nv, float nh, float vh) {
    return min(2 * nh * min(nl, nv) / (vh + 1e-5), 1) / (nl * nv + 1e-4);
}
float ModifiedKelemenVisibilityTerm(float lh, float perceptual) {
    return 1 / lerp(lh * lh, 1, sqrt(2 / UNITY_PI) * perceptual * perceptual);
}
float RDFBlinnPhongNormalizedTerm(float nh, float power) { return pow(nh, power) * (power + 2) / (8 * UNITY_PI); }
float3 DecodeHDR_NoLinearSupportInSM2(float4 texel, float4 decode) { return DecodeHDR(texel, decode); }

#ifdef _SPECULARHIGHLIGHTS_OFF
#define SW_HIGHLIGHTS 0
#else
#define SW_HIGHLIGHTS 1
#endif

float sw_GrazingReflectance(float smoothness, float oneMinusReflectivity) {
    return saturate(smoothness + 1 - oneMinusReflectivity);
}

// Burley diffuse with GGX highlights. Lights are pi times too bright by convention, so the highlight is too.
float4 BRDF1_Unity_PBS(
    float3 diffuse, float3 specular, float oneMinusReflectivity, float smoothness, float3 normal, float3 viewDir,
    UnityLight light, UnityIndirect indirect
) {
    float perceptual = 1 - smoothness, roughness = max(perceptual * perceptual, 0.002);
    float3 halfway = Unity_SafeNormalize(light.dir + viewDir);
    float nv = abs(dot(normal, viewDir)), nl = DotClamped(normal, light.dir), lh = DotClamped(light.dir, halfway);

    float highlight =
        UNITY_PI * GGXTerm(DotClamped(normal, halfway), roughness) * SmithJointGGXVisibilityTerm(nl, nv, roughness);
    if (IsGammaSpace()) highlight = sqrt(max(highlight, 1e-4));
    highlight *= SW_HIGHLIGHTS * any(specular);
    float3 direct = diffuse * DisneyDiffuse(nv, nl, lh, perceptual) + highlight * FresnelTerm(specular, lh);

    float kept = IsGammaSpace() ? 1 - 0.28 * roughness * perceptual : 1 / (1 + roughness * roughness);
    float3 mirrored = kept * FresnelLerp(specular, sw_GrazingReflectance(smoothness, oneMinusReflectivity), nv);
    return float4(nl * light.color * direct + diffuse * indirect.diffuse + mirrored * indirect.specular, 1);
}

// Lambert diffuse, with visibility and Fresnel folded into one fitted term.
float4 BRDF2_Unity_PBS(
    float3 diffuse, float3 specular, float oneMinusReflectivity, float smoothness, float3 normal, float3 viewDir,
    UnityLight light, UnityIndirect indirect
) {
    float perceptual = 1 - smoothness, roughness = perceptual * perceptual;
    float3 halfway = Unity_SafeNormalize(light.dir + viewDir);
    float nh = DotClamped(normal, halfway), lh = DotClamped(light.dir, halfway);

    float sharpness = roughness / (1.00001 + nh * nh * (roughness * roughness - 1));
    float highlight = IsGammaSpace() ? sharpness / (max(lh, 0.32) * (roughness + 1.5))
                                     : sharpness * sharpness / (max(lh * lh, 0.1) * (4 * roughness + 2));
    float3 direct = DotClamped(normal, light.dir) * (diffuse + SW_HIGHLIGHTS * highlight * specular);

    float kept = 1 - roughness * perceptual * (IsGammaSpace() ? 0.28 : 0.6 - 0.08 * perceptual);
    float grazing = sw_GrazingReflectance(smoothness, oneMinusReflectivity);
    float3 mirrored = kept * FresnelLerpFast(specular, grazing, DotClamped(normal, viewDir));
    return float4(light.color * direct + diffuse * indirect.diffuse + mirrored * indirect.specular, 1);
}

// Blinn-Phong highlights from a table, which holds a sixteenth of their strength.
sampler2D unity_NHxRoughness;

float3 BRDF3_Direct(float3 diffuse, float3 specular, float alignmentPow4, float smoothness) {
    return diffuse + SW_HIGHLIGHTS * 16 * tex2D(unity_NHxRoughness, float2(alignmentPow4, 1 - smoothness)).r * specular;
}

float3 BRDF3_Indirect(float3 diffuse, float3 specular, UnityIndirect indirect, float grazing, float fresnel) {
    return diffuse * indirect.diffuse + lerp(specular, grazing, fresnel) * indirect.specular;
}

float4 BRDF3_Unity_PBS(
    float3 diffuse, float3 specular, float oneMinusReflectivity, float smoothness, float3 normal, float3 viewDir,
    UnityLight light, UnityIndirect indirect
) {
    float3 direct = BRDF3_Direct(diffuse, specular, Pow4(dot(reflect(viewDir, normal), light.dir)), smoothness);
    float grazing = sw_GrazingReflectance(smoothness, oneMinusReflectivity);
    float3 ambient = BRDF3_Indirect(diffuse, specular, indirect, grazing, Pow4(1 - DotClamped(normal, viewDir)));
    return float4(DotClamped(normal, light.dir) * light.color * direct + ambient, 1);
}

#endif
