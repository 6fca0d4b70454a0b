//! Surface shaders, against colours worked out from the formulas.

use shadewick::{
    glam::{Vec3, Vec4, vec3, vec4},
    math::{ColorSpace, Transform, linear_to_srgb, srgb_to_linear},
    scene::{
        Fog, FogMode, Importance, Light, LightKind, Material, Object, Primitive, ShadowCasting, ShadowSettings,
        Shadows, TextureValue, Value,
    },
};

use crate::swatch::{self, AMBIENT, BACKGROUND, Swatch};

/// The cosine between the quad's normal and the sun.
const FACING: f32 = 0.5;

fn program(pragma: &str, input: &str, body: &str, code: &str) -> String {
    let output = ["StandardSpecular", "Standard"].into_iter().find(|model| pragma.starts_with(model)).unwrap_or("");
    format!(
        "CGPROGRAM\n#pragma surface surf {pragma}\nstruct Input {{ float unused; {input} }};\n{code}
        void surf(Input IN, inout SurfaceOutput{output} o) {{ {body} }}\nENDCG"
    )
}

fn surface(pragma: &str, input: &str, body: &str, code: &str) -> Swatch {
    Swatch::new("_MainTex (\"\", 2D) = \"white\" {}", &program(pragma, input, body, code))
}

fn grey(level: f32) -> Vec3 {
    Vec3::splat(level)
}

fn point_light(importance: Importance) -> Light {
    let (kind, position) = (LightKind::Point, vec3(0.0, 0.0, -2.0));
    Light { kind, position, importance, range: 10.0, color: Vec3::X, shadows: Shadows::None, ..Light::default() }
}

#[test]
fn lambert_adds_sun_ambient_and_emission() {
    let body = "o.Albedo = float3(1, 0.5, 0); o.Emission = float3(0, 0, 0.3);";
    let lit = FACING + AMBIENT;
    surface("Lambert", "", body, "").expect([lit, 0.5 * lit, 0.3]);
    surface("Lambert\n#pragma target 3.0", "", body, "").expect([lit, 0.5 * lit, 0.3]);
    surface("Lambert noambient", "", body, "").expect([FACING, 0.5 * FACING, 0.3]);
    let mut linear = surface("Lambert", "", "o.Albedo = 0.5;", "");
    linear.scene.settings.color_space = ColorSpace::Linear;
    linear.expect(grey(linear_to_srgb(0.5 * (FACING + srgb_to_linear(AMBIENT)))));
}

#[test]
fn blinn_phong_has_a_highlight_of_the_specular_colour() {
    let highlight = 0.8 * 30_f32.to_radians().cos().powi(4);
    let swatch = surface("BlinnPhong", "", "o.Specular = 4.0 / 128; o.Gloss = 0.8;", "");
    swatch.with("_SpecColor", vec4(1.0, 0.5, 0.0, 1.0)).expect([highlight, 0.5 * highlight, 0.0]);
}

/// The physically based model for the swatch's angles, in linear light.
fn physically_based(diffuse: f32, specular: f32, smoothness: f32) -> f32 {
    let (half_cosine, perceptual) = (30_f32.to_radians().cos(), 1.0 - smoothness);
    let roughness = perceptual * perceptual;
    let burley = 1.0 + (2.0 * half_cosine.powi(2) * perceptual - 0.5) * (1.0 - FACING).powi(5);
    let ggx_times_pi = (roughness / (half_cosine.powi(2) * (roughness.powi(2) - 1.0) + 1.0)).powi(2);
    let visibility = 0.5 / (FACING + FACING * (1.0 - roughness) + roughness);
    let fresnel = specular + (1.0 - specular) * (1.0 - half_cosine).powi(5);
    FACING * (diffuse * burley + ggx_times_pi * visibility * fresnel) + diffuse * srgb_to_linear(AMBIENT)
}

#[test]
fn both_standard_models_and_the_standard_shader_follow_the_formula() {
    let (albedo, metallic, smoothness) = (0.8, 0.5, 0.3);
    let expected = physically_based(albedo * 0.96 * (1.0 - metallic), 0.04 + (albedo - 0.04) * metallic, smoothness);
    let expected_specular = physically_based(albedo * 0.7, 0.3, smoothness);
    let body = "o.Albedo = 0.8; o.Smoothness = 0.3;";
    let color = |level| Vec4::splat(linear_to_srgb(level));
    let built_in = |name| Swatch::built_in(name).with("_Color", color(albedo)).with("_Glossiness", smoothness);
    for (mut swatch, expected) in [
        (surface("Standard\n#pragma target 3.0", "", &format!("{body} o.Metallic = 0.5;"), ""), expected),
        (built_in("Standard").with("_Metallic", linear_to_srgb(metallic)), expected),
        (
            surface("StandardSpecular\n#pragma target 3.0", "", &format!("{body} o.Specular = 0.3;"), ""),
            expected_specular,
        ),
        (built_in("Standard (Specular setup)").with("_SpecColor", color(0.3)), expected_specular),
    ] {
        swatch.scene.settings.color_space = ColorSpace::Linear;
        swatch.expect(grey(linear_to_srgb(expected)));
    }
}

#[test]
fn custom_lighting_functions_take_each_form() {
    let sine = 60_f32.to_radians().sin();
    let plain = "half4 LightingOwn(SurfaceOutput s, half3 light, half atten) { return half4(light.x, -light.z, atten / 4, 1); }";
    surface("Own", "", "o.Albedo = float3(0, 1, 0);", plain).expect([sine, FACING + AMBIENT, 0.25]);
    let viewed = "half4 LightingOwn(SurfaceOutput s, half3 light, half3 view, half atten) { return abs(view.xyzz); }";
    surface("Own", "", "", viewed).expect([0.0, 0.0, 1.0]);
    let mut from_afar = surface("Own halfasview", "", "", viewed);
    from_afar.scene.camera.position.z = -500.0;
    from_afar.expect([0.5, 0.0, sine]);
    let gathered =
        "void LightingOwn_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { LightingLambert_GI(s, data, gi); }
        half4 LightingOwn(SurfaceOutput s, UnityGI gi) { return half4(gi.light.dir.x, gi.indirect.diffuse.g, 0, 1); }";
    surface("Own", "", "", gathered).expect([sine, AMBIENT, 0.0]);
}

#[test]
fn input_members_are_filled_by_name() {
    let shown = |input, value: &str| surface("Lambert", input, &format!("o.Emission = {value};"), "");
    shown("float3 worldPos;", "IN.worldPos").expect_at(3, [1.0 / 3.0, 0.0, 0.0]);
    shown("float4 screenPos;", "IN.screenPos.xyx / IN.screenPos.w").expect_at(3, [7.5 / 9.0, 0.5, 7.5 / 9.0]);
    shown("float3 viewDir, worldNormal, worldRefl;", "-float3(IN.viewDir.z, IN.worldNormal.z / 2, IN.worldRefl.z / 4)")
        .expect([1.0, 0.5, 0.5]);
    shown("float4 tint : COLOR; float side : VFACE;", "IN.tint.rgb * IN.side * 0.6").expect(grey(0.6));
    let tiling = TextureValue { texture: None, scale: [0.5, 1.0].into(), offset: [0.1, 0.2].into() };
    shown("float2 uv_MainTex, uv2_MainTex;", "float3(IN.uv_MainTex, IN.uv2_MainTex.x)")
        .with("_MainTex", Value::Texture(tiling))
        .expect([0.35, 0.7, 0.35]);
}

#[test]
fn writing_a_normal_moves_the_surface_into_tangent_space() {
    let towards_sun = "o.Normal = float3(sqrt(0.75), 0, 0.5);";
    surface("Lambert", "", &format!("{towards_sun} o.Albedo = 0.5;"), "").expect(grey(0.5 * (1.0 + AMBIENT)));
    surface(
        "Lambert",
        "float3 viewDir;",
        "tilt(o); o.Emission = IN.viewDir;",
        "void tilt(inout SurfaceOutput s) { s.Normal.x = 1; }",
    )
    .expect([0.0, 0.0, 1.0]);
    let body = format!(
        "{towards_sun} o.Emission = float3(WorldNormalVector(IN, o.Normal).xz * float2(1, -1), WorldReflectionVector(IN, o.Normal).z);"
    );
    surface("Lambert", "float3 worldNormal; float3 worldRefl; INTERNAL_DATA", &body, "").expect([
        0.75_f32.sqrt(),
        0.5,
        0.5,
    ]);

    let optional = "\n#if BUMPY\no.Normal = float3(0, 0, 1);\n#endif\no.Emission = 0.5 + 0.5 * IN.viewDir.z;";
    let swatch = || surface("Lambert\n#pragma shader_feature BUMPY", "float3 viewDir;", optional, "");
    swatch().expect(grey(0.0));
    swatch().with_keyword("BUMPY").expect(grey(1.0));
}

#[test]
fn vertex_and_final_colour_functions_run() {
    let code = "void shrink(inout appdata_base v, out Input o) { v.vertex.x *= 0.5; o.mark = float2(0.3, 0.6); }
        void last(Input IN, SurfaceOutput o, inout fixed4 color) { color.b = IN.mark.y; }";
    surface("Lambert vertex:shrink finalcolor:last", "float2 mark;", "o.Emission.r = IN.mark.x;", code)
        .expect([0.3, 0.0, 0.6])
        .expect_at(3, BACKGROUND);
}

#[test]
fn tessellation_comes_before_the_vertex_function() {
    let code = "float _Round; float4 pieces() { return 9; }
        void bulge(inout appdata_full v) { v.color = 1 - 2 * max(abs(v.vertex.x), abs(v.vertex.y)); }";
    let swatch = |options| surface(options, "float4 tint : COLOR;", "o.Emission = step(0.5, IN.tint.rgb);", code);
    swatch("Lambert vertex:bulge").expect(grey(0.0));
    swatch("Lambert vertex:bulge tessellate:pieces tessphong:_Round").with("_Round", 1.0).expect(grey(1.0));
}

#[test]
fn alpha_modes_blend_with_the_background() {
    let body = "o.Emission = float3(0.8, 0, 0); o.Alpha = 0.25;";
    let blended = |options: &str| {
        Swatch::new(
            "_Cutoff (\"\", Float) = 0.5",
            &format!("Blend SrcAlpha OneMinusSrcAlpha {}", program(options, "", body, "")),
        )
    };
    blended("Lambert").expect([0.8, 0.0, 0.0]);
    for options in ["Lambert keepalpha", "Lambert alpha", "Lambert alpha:fade", "Lambert decal:blend"] {
        blended(options).expect([0.2, 0.0, 0.3]);
    }
    blended("Lambert alpha:premul").expect([0.8, 0.0, 0.3]);
    blended("Lambert decal:add").expect([0.8, 0.0, 0.4]);
    blended("Lambert alphatest:_Cutoff").expect(BACKGROUND);
    blended("Lambert alphatest:_Cutoff").with("_Cutoff", 0.2).expect([0.2, 0.0, 0.3]);
}

#[test]
fn further_lights_are_added_per_pixel_or_per_vertex() {
    let base = 0.5 * (FACING + AMBIENT);
    // The falloff is 1 / (1 + 25 (distance / range)^2). A corner is at a squared distance of 4.5.
    let (at_centre, at_corner) = (0.5, 2.0 / 4.5_f32.sqrt() / (1.0 + 0.25 * 4.5));
    for (options, importance, added) in [
        ("Lambert", Importance::Important, at_centre),
        ("Lambert", Importance::NotImportant, at_corner),
        ("Lambert noforwardadd", Importance::Auto, at_corner),
    ] {
        let mut swatch = surface(options, "", "o.Albedo = 0.5; o.Emission = float3(0, 0, 0.1);", "");
        swatch.scene.lights.add(point_light(importance));
        swatch.expect([base + 0.5 * added, base, base + 0.1]);
    }
}

#[test]
fn addshadow_casts_the_clipped_shape() {
    // A surface with no shadow caster is missing from the depth texture, so it receives no shadow from the sun.
    for (options, left) in [("Lambert addshadow", 0.0), ("Lambert addshadow noshadow", FACING), ("Lambert", FACING)] {
        let mut swatch = surface(options, "", "o.Albedo = 1;", "");
        let blind =
            swatch::load("", &program("Lambert addshadow", "float3 worldPos;", "clip(sqrt(3) - IN.worldPos.x);", ""));
        let scene = &mut swatch.scene;
        // So small a picture gets a coarse shadow map, in which a bias of texels would move the edge far.
        scene.settings.shadows = ShadowSettings { distance: 3.0, cascade_splits: Vec::new(), ..Default::default() };
        let sun = scene.lights.get_mut(swatch.sun).unwrap();
        (sun.shadows, sun.shadow_normal_bias) = (Shadows::Hard, 0.0);
        let blind = Object::new(scene.meshes.add(Primitive::Quad.mesh()), scene.materials.add(Material::new(blind)));
        let place = Transform { scale: Vec3::splat(3.0), ..Transform::at(vec3(3_f32.sqrt(), 0.0, -1.0)) };
        scene.objects.add(Object { cast_shadows: ShadowCasting::ShadowsOnly, ..blind }, place);
        swatch.expect_at(-3, grey(left + AMBIENT)).expect_at(3, grey(FACING + AMBIENT));
    }
}

#[test]
fn fog_applies_unless_it_is_refused() {
    for (options, expected) in [
        ("Lambert", [0.5, 0.5, 0.0]),
        ("Lambert\n#pragma target 3.0", [0.5, 0.5, 0.0]),
        ("Lambert nofog", [1.0, 0.0, 0.0]),
    ] {
        let mut swatch = surface(options, "", "o.Emission = float3(1, 0, 0);", "");
        swatch.scene.camera.projection = shadewick::math::Projection::Perspective { fov: 20.0 };
        // Fog's depth starts at the near plane.
        swatch.scene.settings.fog =
            Some(Fog { mode: FogMode::Linear, color: Vec3::Y, start: 0.0, end: 3.4, ..Fog::default() });
        swatch.expect(expected);
    }
}
