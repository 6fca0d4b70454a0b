// Lighting and texturing with no program at all, as on the graphics cards of 2000.
Shader "Examples/Fixed Function" {
    Properties {
        _Color ("Colour", Color) = (0.95, 0.75, 0.25, 1)
        _MainTex ("Pattern", 2D) = "white" {}
        _Wash ("Wash, with its strength in alpha", Color) = (0, 0, 0, 0)
        _Shininess ("Highlight sharpness", Range(0.03, 1)) = 0.2
    }
    SubShader {
        Pass {
            Tags { "LightMode" = "Vertex" }
            Lighting On
            SeparateSpecular On
            Material {
                Diffuse [_Color]
                Ambient [_Color]
                Specular (1, 1, 1, 1)
                Shininess [_Shininess]
            }
            // Lights arrive at half strength, so one stage doubles them.
            SetTexture [_MainTex] { Combine texture * primary Double }
            SetTexture [_MainTex] {
                ConstantColor [_Wash]
                Combine constant lerp(constant) previous, previous
            }
        }
    }
    Fallback "VertexLit"
}
