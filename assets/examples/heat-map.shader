// Sums heat from a list of points, and shows it in false colour with contour lines.
Shader "Examples/Heat Map" {
    Properties {
        _Count ("Points in use", Int) = 0
        _Contours ("Contour lines", Range(0, 20)) = 8
    }
    SubShader {
        Pass {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma target 3.0
            #include "UnityCG.cginc"

            // Each is u, v, radius and heat. An array cannot be a property, so a script or a scene fills it.
            float4 _Points[16];
            int _Count;
            float _Contours;

            float3 FalseColor(float heat) {
                float3 color = lerp(float3(0.04, 0.03, 0.2), float3(0.55, 0.1, 0.55), smoothstep(0, 0.35, heat));
                color = lerp(color, float3(0.95, 0.4, 0.12), smoothstep(0.3, 0.7, heat));
                color = lerp(color, float3(1, 0.97, 0.65), smoothstep(0.65, 1.1, heat));
                return IsGammaSpace() ? color : GammaToLinearSpace(color);
            }

            float4 frag(v2f_img i) : SV_Target {
                float heat = 0;
                for (int index = 0; index < min(_Count, 16); index++) {
                    float2 offset = (i.uv - _Points[index].xy) / _Points[index].z;
                    heat += _Points[index].w * exp(-dot(offset, offset));
                }
                float level = heat * _Contours;
                float pixelsFromLine = abs(frac(level) - 0.5) / max(fwidth(level), 1e-5);
                return float4(FalseColor(heat) * lerp(0.6, 1, saturate(pixelsFromLine)), 1);
            }
            ENDCG
        }
    }
    Fallback "VertexLit"
}
