//! Fixed-function passes as Cg.

use std::collections::BTreeMap;

use super::{directives::Directives, library, program::EntryPoint};
use crate::{
    cg::Chunk,
    shader::{Compare, Property, PropertyKind, Setting, Stage, TextureKind, interface::engine_uniforms},
    shaderlab::fixed_function::{
        Color, ColorMaterial, Combiner, FixedFunction, Formula, Operand, Source, TextureStage,
    },
};

/// Writes the pass's program, and adds its stages and keywords to `directives`.
pub(super) fn lower(pass: &FixedFunction, properties: &[Property], directives: &mut Directives) -> Chunk {
    let entry = |(stage, name): (Stage, &str)| EntryPoint { stage, name: name.into(), place: None };
    directives.stages = [(Stage::Vertex, "vert"), (Stage::Fragment, "frag")].map(entry).into();
    if !pass.is_fog_off {
        directives.add_shortcut("fog", &[]);
    }
    let mut writer = Writer { pass, properties, uniforms: BTreeMap::new() };
    library::generated("fixed function", writer.program())
}

struct Writer<'a> {
    pass: &'a FixedFunction,
    properties: &'a [Property],
    /// Types by name.
    uniforms: BTreeMap<String, &'static str>,
}

impl Writer<'_> {
    fn program(&mut self) -> String {
        let primary = self.primary();
        let (mut varyings, mut coordinates, mut stages) = (String::new(), String::new(), String::new());
        for (index, stage) in self.pass.stages.iter().enumerate() {
            let tiling = self.uniform(&format!("{}_ST", stage.texture), "float4");
            let uv = format!("v.texcoord{}", ["", "1", "2", "3"][usize::from(self.pass.uv_sets[index])]);
            varyings += &format!("    float3 uv{index} : TEXCOORD{};\n", index + 1);
            coordinates += &format!("    o.uv{index} = float3({uv}.xy * {tiling}.xy + {tiling}.zw, {uv}.z);\n");
            stages += &self.stage(stage, index);
        }
        let alpha_test = self.alpha_test();
        let fog_color = self.pass.fog_color.as_ref().map_or("unity_FogColor".into(), |color| self.color(Some(color)));
        self.uniforms.retain(|name, _| name == "_LightColor0" || engine_uniforms().all(|engine| engine.name != name));
        let uniforms: String = self.uniforms.iter().map(|(name, kind)| format!("{kind} {name};\n")).collect();
        format!(
            "#include \"ShadewickFixedFunction.cginc\"

{uniforms}
struct v2f {{
    float4 pos : SV_POSITION;
    float4 primary : COLOR0;
    float3 specular : COLOR1;
    float visibility : TEXCOORD0;
{varyings}}};

v2f vert(appdata_full v) {{
    v2f o = (v2f)0;
    o.pos = UnityObjectToClipPos(v.vertex);
{primary}{coordinates}    o.visibility = sw_VertexFog(v.vertex.xyz);
    return o;
}}

float4 frag(v2f i) : SV_Target {{
    float4 color = i.primary, texel;
{stages}{}{alpha_test}    SW_APPLY_VERTEX_FOG(color, {fog_color}, i.visibility);
    return color;
}}
",
            if self.pass.lighting && self.pass.separate_specular { "    color.rgb += i.specular;\n" } else { "" },
        )
    }

    /// Declares a uniform. One that is read both as a number and as a colour becomes a vector.
    fn uniform(&mut self, name: &str, kind: &'static str) -> String {
        let declared = self.uniforms.entry(name.into()).or_insert(kind);
        if *declared == "float" {
            *declared = kind;
        }
        name.into()
    }

    fn number(&mut self, setting: &Setting) -> String {
        match setting {
            Setting::Fixed(number) => format!("{:?}", number.clamp(f32::MIN, f32::MAX)),
            Setting::Property(name) => format!("{}.x", self.uniform(name, "float")),
        }
    }

    /// A colour that is not given is black.
    fn color(&mut self, color: Option<&Color>) -> String {
        match color {
            Some(Color::Property(name)) => self.uniform(name, "float4"),
            Some(Color::Components(parts)) => {
                format!("float4({})", parts.each_ref().map(|part| self.number(part)).join(", "))
            }
            None => "float4(0, 0, 0, 0)".into(),
        }
    }

    fn primary(&mut self) -> String {
        let pass = self.pass;
        if !pass.lighting {
            let color = pass.color.as_ref().map_or("v.color".into(), |color| self.color(Some(color)));
            return format!("    o.primary = saturate({color});\n");
        }
        let mut part = |color: &Option<Color>, painted| {
            if pass.color_material == Some(painted) { "v.color".into() } else { self.color(color.as_ref()) }
        };
        let diffuse = part(&pass.diffuse, ColorMaterial::AmbientAndDiffuse);
        let ambient = part(&pass.ambient, ColorMaterial::AmbientAndDiffuse);
        let emission = part(&pass.emission, ColorMaterial::Emission);
        let shininess = self.number(pass.shininess.as_ref().unwrap_or(&Setting::Fixed(0.0)));
        let specular = self.color(pass.specular.as_ref());
        format!(
            "    sw_VertexLighting lit = sw_LightVertex(v.vertex.xyz, v.normal, {diffuse}.rgb, {shininess});
    o.primary.rgb = saturate({emission}.rgb + {ambient}.rgb * glstate_lightmodel_ambient.rgb + lit.diffuse);
    o.primary.a = saturate({diffuse}.a);
    o.specular = saturate({specular}.rgb * lit.specular);
"
        )
    }

    fn stage(&mut self, stage: &TextureStage, index: usize) -> String {
        let declared = self.properties.iter().find(|property| property.name == stage.texture);
        let (sampler, lookup, coordinates) = match declared.map(|property| &property.kind) {
            Some(PropertyKind::Texture(TextureKind::Cube, _)) => ("samplerCUBE", "texCUBE", "xyz"),
            Some(PropertyKind::Texture(TextureKind::Volume, _)) => ("sampler3D", "tex3D", "xyz"),
            _ => ("sampler2D", "tex2D", "xy"),
        };
        let constant = self.color(stage.constant.as_ref());
        let (color, alpha) = (formula(stage.color, &constant), stage.alpha.map(|alpha| formula(alpha, &constant)));
        let mut code = String::new();
        // A stage that only combines constants may name something that is no texture.
        if color.contains("texel") || alpha.as_ref().is_some_and(|alpha| alpha.contains("texel")) {
            code += &format!(
                "    texel = {lookup}({}, i.uv{index}.{coordinates});\n",
                self.uniform(&stage.texture, sampler)
            );
        }
        let channels = if alpha.is_some() { "rgb" } else { "rgba" };
        code += &format!("    color.{channels} = ({color}).{channels};\n");
        if stage.color.scale > 1 {
            code += &format!("    color *= {};\n", stage.color.scale);
        }
        if let Some((alpha, Combiner { scale, .. })) = alpha.zip(stage.alpha) {
            code += &format!("    color.a = ({alpha}).a * {scale};\n");
        }
        code
    }

    fn alpha_test(&mut self) -> String {
        let Some((compare, cutoff)) = &self.pass.alpha_test else { return String::new() };
        let passes = match compare {
            Compare::Disabled | Compare::Always => return String::new(),
            Compare::Never => return "    discard;\n".into(),
            Compare::Less => "<",
            Compare::Equal => "==",
            Compare::LEqual => "<=",
            Compare::Greater => ">",
            Compare::NotEqual => "!=",
            Compare::GEqual => ">=",
        };
        format!("    if (!(color.a {passes} {})) discard;\n", self.number(cutoff))
    }
}

/// A `float4` expression.
fn formula(combiner: Combiner, constant: &str) -> String {
    let value = |operand: Operand| {
        let source = match operand.source {
            Source::Texture => "texel",
            Source::Previous => "color",
            Source::Primary => "i.primary",
            Source::Constant => constant,
        };
        let channels = if operand.is_alpha { ".aaaa" } else { "" };
        if operand.is_inverted { format!("(1 - {source}{channels})") } else { format!("{source}{channels}") }
    };
    match combiner.formula {
        Formula::Single(a) => value(a),
        Formula::Multiply(a, b) => format!("{} * {}", value(a), value(b)),
        Formula::Add(a, b) => format!("{} + {}", value(a), value(b)),
        Formula::Subtract(a, b) => format!("{} - {}", value(a), value(b)),
        Formula::MultiplyAdd(a, b, c) => format!("{} * {} + {}", value(a), value(b), value(c)),
        Formula::Lerp(a, weight, b) => format!("lerp({}, {}, {}.a)", value(b), value(a), value(weight)),
    }
}
