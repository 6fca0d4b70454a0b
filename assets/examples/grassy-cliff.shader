// Raises a terraced island from a plane by tessellation. Grass grows wherever it is flat enough.
Shader "Examples/Grassy Cliff" {
    Properties {
        _Rock ("Rock", Color) = (0.55, 0.47, 0.4, 1)
        _Grass ("Grass", Color) = (0.33, 0.55, 0.16, 1)
        _Steepest ("Steepest slope with grass, in degrees", Range(0, 90)) = 38
        _Height ("Height", Range(0, 6)) = 3.2
        _Pieces ("Pieces to each edge", Range(1, 15)) = 9
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface surf Standard vertex:raise tessellate:pieces addshadow

        float4 _Rock, _Grass;
        float _Steepest, _Height, _Pieces;

        float Random(float2 cell) {
            uint bits = (uint)(cell.x + 4096) * 1597334677u ^ (uint)(cell.y + 4096) * 3812015801u;
            return ((bits ^ bits >> 15) * 2246822519u >> 8) / 16777216.0;
        }

        float Noise(float2 at) {
            float2 cell = floor(at), blend = smoothstep(0, 1, at - cell);
            float below = lerp(Random(cell), Random(cell + float2(1, 0)), blend.x);
            return lerp(below, lerp(Random(cell + float2(0, 1)), Random(cell + 1), blend.x), blend.y);
        }

        // Over the built-in plane, which reaches from -5 to 5.
        float Ground(float2 at) {
            float inland = 1 - length(at) / 4.6 + 0.3 * (Noise(0.6 * at) - 0.6) + 0.07 * (Noise(2.1 * at) - 0.5);
            float terraces = 0.45 * smoothstep(0.02, 0.17, inland) + 0.35 * smoothstep(0.42, 0.55, inland);
            return _Height * (terraces + 0.25 * saturate(inland));
        }

        float4 pieces() { return _Pieces; }

        void raise(inout appdata_full v) {
            float2 at = v.vertex.xz, nudge = float2(0.08, 0);
            v.vertex.y = Ground(at);
            float2 fall = float2(Ground(at - nudge), Ground(at - nudge.yx));
            fall -= float2(Ground(at + nudge), Ground(at + nudge.yx));
            v.normal = normalize(float3(fall.x, 2 * nudge.x, fall.y));
        }

        struct Input {
            float3 worldPos;
            float3 worldNormal;
        };

        void surf(Input IN, inout SurfaceOutputStandard o) {
            float3 at = mul(unity_WorldToObject, float4(IN.worldPos, 1)).xyz;
            // The plane's flat corners are no part of the island.
            clip(at.y - 0.005);
            float patches = Noise(5 * at.xz), strata = Noise(float2(7 * at.y + patches, at.x + at.z));
            float slope = degrees(acos(saturate(normalize(IN.worldNormal).y))) + 14 * (patches - 0.5);
            float grass = smoothstep(_Steepest + 4, _Steepest - 4, slope);
            o.Albedo = lerp(_Rock.rgb * lerp(0.6, 1.15, strata), _Grass.rgb * lerp(0.85, 1.1, patches), grass);
            o.Smoothness = 0.1;
        }
        ENDCG
    }
}
