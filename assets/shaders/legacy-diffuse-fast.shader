Shader "Legacy Shaders/Diffuse Fast" {
    Properties {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
    }
    Fallback "Legacy Shaders/VertexLit"
}
