//! Passes without a program, against colours worked out from the formulas.

use shadewick::{
    glam::{Vec3, vec3, vec4},
    scene::{Fog, FogMode, Light, LightKind, Shadows},
};

use crate::swatch::{AMBIENT, BACKGROUND, Swatch};

fn pass(commands: &str) -> Swatch {
    let properties =
        "_Tex (\"\", 2D) = \"white\" {} _Tint (\"\", Color) = (0.5, 0.25, 1, 0.5) _Level (\"\", Float) = 0.5";
    // The texel is (0.2, 0.4, 0.8, 0.6).
    Swatch::new(properties, &format!("Pass {{ {commands} }}")).with_texels("_Tex", &[[51, 102, 204, 153]])
}

#[test]
fn an_unlit_pass_starts_from_its_colour_or_the_vertex_colour() {
    pass("").expect(Vec3::ONE);
    pass("Color [_Tint]").expect([0.5, 0.25, 1.0]);
    pass("Color ([_Level], 0, 0.2)").expect([0.5, 0.0, 0.2]);
}

#[test]
fn each_combiner_has_its_formula() {
    for (combiner, expected) in [
        ("texture", [0.2, 0.4, 0.8]),
        ("texture * primary", [0.1, 0.1, 0.8]),
        ("texture * previous Quad", [0.4, 0.4, 1.0]),
        ("texture + constant", [0.3, 0.5, 0.9]),
        ("primary - texture", [0.3, 0.0, 0.2]),
        ("texture * primary + constant", [0.2, 0.2, 0.9]),
        ("texture lerp(constant) primary", [0.425, 0.2875, 0.95]),
        ("one - texture", [0.8, 0.6, 0.2]),
        ("primary * one - texture alpha", [0.2, 0.1, 0.4]),
    ] {
        pass(&format!("Color [_Tint] SetTexture [_Tex] {{ ConstantColor (0.1, 0.1, 0.1, 0.25) Combine {combiner} }}"))
            .expect(expected);
    }
    pass("Color [_Tint] SetTexture [_Tex] SetTexture [_Tex] { }").expect([0.02, 0.04, 0.64]);
}

#[test]
fn alpha_has_its_own_combiner_and_test() {
    let red = |alpha: &str, rest: &str| {
        pass(&format!("Color (1, 0, 0, 0.5) SetTexture [_Tex] {{ Combine primary, {alpha} }} {rest}"))
    };
    red("texture * primary", "Blend SrcAlpha Zero").expect([0.3, 0.0, 0.0]);
    red("texture", "AlphaTest Greater [_Level]").expect(Vec3::X);
    red("texture * primary", "AlphaTest Greater [_Level]").expect(BACKGROUND);
    red("texture * primary", "AlphaTest Less 0.4").expect(Vec3::X);
}

#[test]
fn lights_count_half_until_they_are_doubled() {
    let material = "Lighting On Material { Diffuse (1, 0, 0) Ambient (0, 1, 0) Emission (0, 0, 0.3) }";
    pass(material).expect([0.25, 0.5 * AMBIENT, 0.3]);
    pass(&format!("{material} SetTexture [_Tex] {{ Combine primary Double }}")).expect([0.5, AMBIENT, 0.6]);
    pass(&format!("{material} ColorMaterial AmbientAndDiffuse"))
        .expect(Vec3::splat(0.25 + 0.5 * AMBIENT) + 0.3 * Vec3::Z);
    Swatch::built_in("VertexLit").with("_SpecColor", vec4(0.0, 0.0, 0.0, 0.0)).expect(Vec3::splat(0.5 + AMBIENT));
}

#[test]
fn a_separate_highlight_is_added_after_the_textures() {
    let material =
        "Lighting On Material { Specular (1, 1, 0) Shininess 0.03125 } SetTexture [_Tex] { Combine constant }";
    let mut swatch = pass(&format!("{material} SeparateSpecular On"));
    swatch.scene.camera.position.z = -500.0;
    let highlight = 0.5 * 30_f32.to_radians().cos().powi(4);
    swatch.expect([highlight, highlight, 0.0]);
    pass(material).expect(Vec3::ZERO);
}

#[test]
fn point_and_spot_lights_fall_off_at_each_vertex() {
    // A corner is at a squared distance of 4.5, and 19.5 degrees off the spot's axis.
    let at_corner = 0.5 * 2.0 / 4.5_f32.sqrt() / (1.0 + 0.25 * 4.5);
    for (kind, spot_angle, expected) in
        [(LightKind::Point, 0.0, at_corner), (LightKind::Spot, 90.0, at_corner), (LightKind::Spot, 30.0, 0.0)]
    {
        let mut swatch = pass("Lighting On Material { Diffuse (1, 1, 1) }");
        let (position, rotation) = (vec3(0.0, 0.0, -2.0), Default::default());
        *swatch.scene.lights.get_mut(swatch.sun).unwrap() = Light {
            kind,
            spot_angle,
            position,
            rotation,
            color: Vec3::ONE,
            shadows: Shadows::None,
            ..Light::default()
        };
        swatch.expect(Vec3::splat(expected));
    }
}

#[test]
fn fog_goes_by_distance_and_can_be_overridden() {
    for (fog, expected) in
        [("", [0.5, 0.5, 0.0]), ("Fog { Color (0, 0, 1) }", [0.5, 0.0, 0.5]), ("Fog { Mode Off }", [1.0, 0.0, 0.0])]
    {
        let mut swatch = pass(&format!("Color (1, 0, 0, 1) {fog}"));
        let end = 2.0 * 4.5_f32.sqrt();
        swatch.scene.settings.fog =
            Some(Fog { mode: FogMode::Linear, color: Vec3::Y, start: 0.0, end, ..Fog::default() });
        swatch.expect(expected);
    }
}

#[test]
fn bind_channels_chooses_the_uv_set() {
    let mut data = shadewick::scene::Primitive::Quad.mesh().data().clone();
    data.uvs = vec![vec![vec4(0.25, 0.0, 0.0, 1.0); 4], vec![vec4(0.75, 0.0, 0.0, 1.0); 4]];
    for (binding, expected) in
        [("", Vec3::X), ("BindChannels { Bind \"Vertex\", vertex Bind \"texcoord1\", texcoord0 }", Vec3::Y)]
    {
        let mut swatch = pass(&format!("{binding} SetTexture [_Tex] {{ Combine texture }}"))
            .with_texels("_Tex", &[[255, 0, 0, 255], [0, 255, 0, 255]]);
        let mesh = swatch.scene.meshes.add(shadewick::scene::Mesh::new(data.clone()).unwrap());
        swatch.scene.objects.get_mut(swatch.quad).unwrap().mesh = Some(mesh);
        swatch.expect(expected);
    }
}
