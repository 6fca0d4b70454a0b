Shader "Legacy Shaders/Diffuse Fast" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _SpecColor ("Highlight colour", Color) = (1, 1, 1, 1)
        _Shininess ("Highlight sharpness", Range(0.01, 1)) = 0.7
        _Emission ("Glow", Color) = (0, 0, 0, 0)
    }
    Fallback "Legacy Shaders/VertexLit"
}
