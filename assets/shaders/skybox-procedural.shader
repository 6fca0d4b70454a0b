// Single scattering in a thin shell of air, after Sean O'Neil (GPU Gems 2, chapter 16). The planet's radius is 1.
Shader "Skybox/Procedural" {
    Properties {
        [KeywordEnum(None, Simple, High Quality)] _SunDisk ("Sun", Int) = 2
        _SunSize ("Sun size", Range(0, 1)) = 0.04
        _SunSizeConvergence ("Sun sharpness", Range(1, 10)) = 5
        _AtmosphereThickness ("Air thickness", Range(0, 5)) = 1
        _SkyTint ("Sky tint", Color) = (0.5, 0.5, 0.5, 1)
        _GroundColor ("Ground", Color) = (0.369, 0.349, 0.341, 1)
        _Exposure ("Exposure", Range(0, 8)) = 1.3
    }
    SubShader {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_local _SUNDISK_NONE _SUNDISK_SIMPLE _SUNDISK_HIGH_QUALITY
            #include "UnityCG.cginc"
            #include "UnityLightingCommon.cginc"

            float _SunSize, _SunSizeConvergence, _AtmosphereThickness, _Exposure;
            float3 _SkyTint, _GroundColor;

            static const float AirDepth = 0.025;
            static const float EyeHeight = 0.0001;
            // Density falls by e over this share of the air's depth.
            static const float ScaleHeight = 0.25;
            static const float SunPower = 20;
            static const float Mie = 0.001;
            // Sky turns to ground over this much of a ray's y.
            static const float HorizonWidth = 0.02;
            static const float3 Eye = float3(0, 1 + EyeHeight, 0);

            // The tint shifts the three wavelengths, which are in micrometres.
            float3 Rayleigh() {
                float3 tint = IsGammaSpace() ? _SkyTint : pow(_SkyTint, 1 / 2.2);
                float3 wavelength = float3(0.65, 0.57, 0.475) + 0.15 * (1 - 2 * tint);
                return 0.0025 * pow(_AtmosphereThickness, 2.5) / pow(wavelength, 4);
            }

            float Density(float3 position) { return exp((1 - length(position)) / (AirDepth * ScaleHeight)); }

            // The air along a ray to space, over the density where it starts, by the cosine of its angle to the zenith.
            float AirMass(float cosine) {
                float x = 1 - cosine;
                return ScaleHeight * exp((((5.25 * x - 6.8) * x + 3.83) * x + 0.459) * x - 0.00287);
            }

            float3 Transmittance(float air, float3 rayleigh) {
                return exp(-clamp(air, 0, 50) * UNITY_FOUR_PI * (rayleigh + Mie));
            }

            struct Scattering {
                float3 glow;
                // What the air lets through of the sun above, or of the ground below.
                float3 through;
            };

            Scattering LookUp(float3 ray, float3 sun, float3 rayleigh) {
                float stride = 0.5 * (sqrt(AirDepth * (2 + AirDepth) + ray.y * ray.y) - ray.y);
                float fromEye = Density(Eye) * AirMass(ray.y);
                float3 gathered = 0;
                for (int index = 0; index < 2; index++) {
                    float3 position = Eye + (index + 0.5) * stride * ray;
                    float3 up = normalize(position);
                    float density = Density(position);
                    float air = fromEye + density * (AirMass(dot(sun, up)) - AirMass(dot(ray, up)));
                    gathered += Transmittance(air, rayleigh) * density * stride / AirDepth;
                }
                Scattering result = { SunPower * rayleigh * gathered, SunPower * Mie * gathered };
                return result;
            }

            Scattering LookDown(float3 ray, float3 sun, float3 rayleigh) {
                float reach = EyeHeight / max(-ray.y, 0.001);
                float3 ground = Eye + reach * ray;
                float towardsEye = AirMass(dot(-ray, ground));
                float density = Density(Eye + 0.25 * reach * ray);
                float air =
                    density * (towardsEye + AirMass(dot(sun, ground))) - exp(-EyeHeight / ScaleHeight) * towardsEye;
                float3 through = Transmittance(air, rayleigh);
                Scattering result =
                    { SunPower * (rayleigh + Mie) * through * density * 0.5 * reach / AirDepth, through };
                return result;
            }

            struct v2f {
                float4 pos : SV_POSITION;
                float3 ray : TEXCOORD0;
                float3 sky : TEXCOORD1;
                float3 ground : TEXCOORD2;
                float3 sun : TEXCOORD3;
            };

            v2f vert(float4 vertex : POSITION) {
                v2f o;
                o.pos = UnityObjectToClipPos(vertex);
                o.ray = UnityObjectToWorldDir(vertex.xyz);
                float3 sun = _WorldSpaceLightPos0.xyz;
                Scattering seen;
                if (o.ray.y >= 0) seen = LookUp(o.ray, sun, Rayleigh());
                else seen = LookDown(o.ray, sun, Rayleigh());

                float cosine = dot(sun, o.ray);
                o.sky = _Exposure * seen.glow * 0.75 * (1 + cosine * cosine);
                o.ground = _Exposure * (seen.glow + seen.through * (IsGammaSpace() ? _GroundColor * _GroundColor : _GroundColor));
                // A dim light still shows a bright disc.
                o.sun = _LightColor0.rgb / clamp(length(_LightColor0.rgb), 0.25, 1);
            #ifdef _SUNDISK_SIMPLE
                o.sun *= 27 * saturate(400 * SunPower * seen.through);
            #else
                o.sun *= 15 * saturate(seen.through);
            #endif
                return o;
            }

            float SunDisc(float3 ray, float3 sun) {
            #if defined(_SUNDISK_SIMPLE)
                float inside = 1 - smoothstep(0, _SunSize, distance(ray, sun));
                return inside * inside;
            #elif defined(_SUNDISK_HIGH_QUALITY)
                // A Cornette-Shanks lobe, whose exponent sets its width.
                float g = 0.99, cosine = pow(saturate(dot(ray, sun)), _SunSizeConvergence);
                float falloff = pow(1 + g * g - 2 * g * cosine, 10 * pow(_SunSize, 0.65));
                return 1.5 * (1 - g * g) / (2 + g * g) * (1 + cosine * cosine) / max(falloff, 1e-4);
            #else
                return 0;
            #endif
            }

            float4 frag(v2f i) : SV_Target {
                float3 ray = normalize(i.ray);
                float3 color = lerp(i.sky, i.ground, saturate(-ray.y / HorizonWidth));
                if (ray.y > 0) color += i.sun * SunDisc(ray, _WorldSpaceLightPos0.xyz);
                return float4(IsGammaSpace() ? sqrt(color) : color, 1);
            }
            ENDCG
        }
    }
}
