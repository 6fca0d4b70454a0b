//! What rendering tests share: a renderer under validation, and small scenes.

use std::{
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
    sync::Arc,
};

use shadewick::{
    compile::ShaderLoader,
    diagnostic::Severity,
    glam::{Vec3, Vec4, vec3},
    math::{Projection, Transform},
    render::{FrameOptions, Picture, Renderer, RendererOptions},
    scene::{Ambient, Camera, Clear, Material, Object, ObjectId, Primitive, Scene},
    shader::Shader,
};

/// A renderer under the validation layer. An error that the test leaves untaken fails it.
pub struct Checked(Renderer);

impl Checked {
    pub fn new() -> Self {
        Self::with(RendererOptions::default())
    }

    pub fn with(options: RendererOptions) -> Self {
        Self(Renderer::new(&RendererOptions { validate: true, ..options }).unwrap())
    }

    /// Draws with batching on and off, and requires the same picture and no error.
    pub fn draw(&mut self, scene: &mut Scene, width: u32, height: u32) -> Picture {
        let options = FrameOptions::sized(width, height);
        let reference = self.0.picture(scene, &FrameOptions { batching: false, ..options.clone() }).unwrap();
        let picture = self.0.picture(scene, &options).unwrap();
        self.assert_no_errors();
        assert_eq!(count_differences(&picture.pixels, &reference.pixels, 0), 0, "batching changed the picture");
        picture
    }

    pub fn assert_no_errors(&mut self) {
        let errors =
            self.0.take_diagnostics().into_iter().filter(|diagnostic| diagnostic.severity != Severity::Warning);
        let errors: Vec<_> = errors.take(5).map(|error| error.to_string()).collect();
        assert!(errors.is_empty(), "{}", errors.join("\n"));
    }
}

impl Deref for Checked {
    type Target = Renderer;

    fn deref(&self) -> &Renderer {
        &self.0
    }
}

impl DerefMut for Checked {
    fn deref_mut(&mut self) -> &mut Renderer {
        &mut self.0
    }
}

impl Drop for Checked {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.assert_no_errors();
        }
    }
}

/// How many pixels differ by more than `tolerance` in some channel.
pub fn count_differences(a: &[[u8; 4]], b: &[[u8; 4]], tolerance: u8) -> usize {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > tolerance)).count()
}

/// Requires a pixel's colour to be within `tolerance` 8-bit steps of `expected`, whose channels run from 0 to 1.
#[track_caller]
pub fn assert_color(pixel: [u8; 4], expected: Vec3, tolerance: f32) {
    let expected = expected.clamp(Vec3::ZERO, Vec3::ONE) * 255.0;
    let found = Vec4::from(pixel.map(f32::from)).truncate();
    assert!(found.abs_diff_eq(expected, tolerance), "found {found}, expected {expected}");
}

/// A path in the suites beside the checkout, if they are there. CI requires them.
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    assert!(path.exists() || std::env::var_os("CI").is_none(), "{} is missing", path.display());
    path.exists().then_some(path)
}

/// Loads ShaderLab text.
pub fn shader(text: &str) -> Arc<Shader> {
    let loaded = ShaderLoader::new(Vec::new()).load_source(Path::new("test.shader"), text);
    loaded.unwrap_or_else(|errors| panic!("{}", errors[0]))
}

/// A black scene with no light, seen from -Z by an orthographic camera whose view runs from -1 to 1 upwards.
pub fn stage() -> Scene {
    let mut scene = Scene::new();
    scene.settings.ambient = Ambient::flat(Vec3::ZERO);
    scene.camera = Camera {
        position: vec3(0.0, 0.0, -5.0),
        projection: Projection::Orthographic { size: 1.0 },
        far: 20.0,
        clear: Clear::Color,
        background: Vec4::W,
        ..Camera::default()
    };
    scene
}

/// Adds a primitive with a material of its own.
pub fn add(scene: &mut Scene, primitive: Primitive, material: Material, transform: Transform) -> ObjectId {
    let object = Object::new(scene.meshes.add(primitive.mesh()), scene.materials.add(material));
    scene.objects.add(object, transform)
}

/// A quad with this transform fills a square picture of the [`stage`].
pub fn filling(z: f32) -> Transform {
    Transform { scale: vec3(2.0, 2.0, 1.0), ..Transform::at(Vec3::Z * z) }
}

/// A pass whose fragment is `expression`, which can use `i.world`, `i.screen`, `i.grab`, `i.uv`, `_Color` and `atten`.
///
/// `head` is ShaderLab inside the pass, and `declarations` is Cg before the functions.
pub fn pass(head: &str, declarations: &str, expression: &str) -> String {
    format!(
        r#"Pass {{ {head}
        CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #include "Lighting.cginc"
        #include "AutoLight.cginc"
        float4 _Color;
        float _Sway;
        {declarations}
        struct v2f {{
            float4 pos : SV_POSITION; float3 world : TEXCOORD0; float4 screen : TEXCOORD1; float4 grab : TEXCOORD2;
            float2 uv : TEXCOORD3; SHADOW_COORDS(4) UNITY_FOG_COORDS(5)
        }};
        v2f vert(appdata_base v) {{
            v2f o;
            #ifdef SWAY
            v.vertex.x += _Sway * sin(v.vertex.y * 5 + _Time.y);
            #endif
            o.pos = UnityObjectToClipPos(v.vertex);
            o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
            o.screen = ComputeScreenPos(o.pos);
            o.grab = ComputeGrabScreenPos(o.pos);
            o.uv = v.texcoord.xy;
            TRANSFER_SHADOW(o);
            UNITY_TRANSFER_FOG(o, o.pos);
            return o;
        }}
        float4 frag(v2f i) : SV_Target {{
            UNITY_LIGHT_ATTENUATION(atten, i, i.world);
            float4 color = {expression};
            UNITY_APPLY_FOG(i.fogCoord, color);
            return color;
        }}
        ENDCG
        }}"#
    )
}

/// A material with a white `_Color` and a `_MainTex`, whose SubShader holds `body`. It casts shadows.
pub fn material_of(body: &str) -> Material {
    let properties = r#"_Color ("", Color) = (1, 1, 1, 1) _MainTex ("", 2D) = "white" {}"#;
    Material::new(shader(&format!(
        r#"Shader "Test" {{ Properties {{ {properties} }} SubShader {{ {body} }} Fallback "VertexLit" }}"#
    )))
}

/// ForwardBase and ForwardAdd passes that show each light's colour times its attenuation.
pub fn light_passes() -> String {
    let light = "float4(_Color.rgb * _LightColor0.rgb * atten, 1)";
    pass(r#"Tags { "LightMode" = "ForwardBase" }"#, "#pragma multi_compile_fwdbase", light)
        + &pass(
            r#"Tags { "LightMode" = "ForwardAdd" } Blend One One ZWrite Off"#,
            "#pragma multi_compile_fwdadd_fullshadows",
            light,
        )
}
