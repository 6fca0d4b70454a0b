//! Materials that build.rs compiled from `shaders/stock`. They need no compiler at run time.
//!
//! The lit ones have `_Color`, `_SpecColor`, `_Gloss` and `_MainTex`, take ambient light and the main light, and cast
//! shadows.

use std::sync::{Arc, LazyLock};

use glam::Vec4;

use super::{spirv, *};

const SHADERS: [(&str, &str, &str); 12] = [
    ("Shadewick/Lambert", "lit", "LAMBERT"),
    ("Shadewick/Lambert Per Vertex", "lit", "LAMBERT_PER_VERTEX"),
    ("Shadewick/Half Lambert", "lit", "HALF_LAMBERT"),
    ("Shadewick/Half Lambert Per Vertex", "lit", "HALF_LAMBERT_PER_VERTEX"),
    ("Shadewick/Phong", "lit", "PHONG"),
    ("Shadewick/Phong Per Vertex", "lit", "PHONG_PER_VERTEX"),
    ("Shadewick/Blinn-Phong", "lit", "BLINN_PHONG"),
    ("Shadewick/Blinn-Phong Per Vertex", "lit", "BLINN_PHONG_PER_VERTEX"),
    ("Shadewick/UV", "show", "UV"),
    ("Shadewick/Normal", "show", "NORMAL"),
    ("Shadewick/Tangent", "show", "TANGENT"),
    ("Shadewick/Bitangent", "show", "BITANGENT"),
];

/// The names that [`shader`] knows.
pub const NAMES: &[&str] = &{
    let mut names = [""; SHADERS.len()];
    let mut index = 0;
    while index < names.len() {
        names[index] = SHADERS[index].0;
        index += 1;
    }
    names
};

fn glsl_pass(file: &str, variant: &str) -> GlslPass<'static> {
    GlslPass {
        bindless_spirv: spirv::pair(file, variant, true),
        traits: ProgramTraits { standard_position: true, writes_color: true, ..ProgramTraits::default() },
        ..GlslPass::new(spirv::pair(file, variant, false).expect("build.rs compiles every stock variant"))
    }
}

fn main_texture() -> Property {
    Property::new("_MainTex", PropertyKind::Texture(TextureKind::Flat, DefaultTexture::White))
}

fn build(name: &str, file: &str, variant: &str) -> Arc<Shader> {
    let lit = [
        Property::new("_Color", PropertyKind::Color(Vec4::ONE)),
        Property::new("_SpecColor", PropertyKind::Color(Vec4::ONE)),
        Property::new("_Gloss", PropertyKind::Range { default: 20.0, min: 1.0, max: 256.0 }),
        main_texture(),
    ];
    let mut shader =
        Shader::from_glsl(name, if file == "lit" { lit.into() } else { Vec::new() }, [glsl_pass(file, variant)]);
    let caster =
        GlslPass { light_mode: LightMode::ShadowCaster, traits: ProgramTraits::default(), ..glsl_pass("caster", "") };
    shader.passes.push(caster.pass(&[]));
    Arc::new(shader)
}

/// The stock shader of that name.
pub fn shader(name: &str) -> Option<Arc<Shader>> {
    static BUILT: LazyLock<[Arc<Shader>; 12]> =
        LazyLock::new(|| SHADERS.map(|(name, file, variant)| build(name, file, variant)));
    BUILT.iter().find(|shader| shader.name == name).cloned()
}

/// What a missing or broken shader is drawn with.
pub(crate) static ERROR: LazyLock<Arc<Shader>> = LazyLock::new(|| build("Error", "show", "MAGENTA"));

/// Draws `_CameraDepthNormalsTexture`: pass 0 for opaque shaders, and pass 1 for cut-out ones.
pub(crate) static DEPTH_NORMALS: LazyLock<Shader> = LazyLock::new(|| {
    let mut shader = Shader::from_glsl("Depth and normals", Vec::new(), [glsl_pass("depth_normals", "OPAQUE")]);
    let number = |name| Property::new(name, PropertyKind::Float(0.0));
    shader.passes.push(glsl_pass("depth_normals", "CUTOUT").pass(&[
        number("_Cutoff"),
        number("_Color"),
        main_texture(),
    ]));
    shader
});
