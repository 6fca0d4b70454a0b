//! The vertex and fragment functions around a surface function.

use super::{
    analysis::{Analysis, has_field},
    inputs::{self, Code},
    options::Blending,
    tessellation,
};
use crate::shader::LightMode;

pub(super) fn write(analysis: &Analysis, light_mode: LightMode) -> String {
    let mut pass = PassWriter { analysis, light_mode, code: Code::default() };
    pass.place_vertex();
    pass.call_surface();
    if light_mode == LightMode::ShadowCaster {
        pass.code.fragment.push("SHADOW_CASTER_FRAGMENT(IN)".into());
    } else {
        pass.light();
        pass.finish_color();
    }
    let tessellation = tessellation::write(analysis, &mut pass.code);
    let Code { uniforms, varyings, fragment_parameters, vertex, fragment, .. } = pass.code;
    let [varyings, vertex, fragment] = [varyings, vertex, fragment].map(|lines| lines.join("\n    "));
    format!(
        "\n{}
struct v2f_surf {{
    {varyings}
}};

v2f_surf vert_surf({} v) {{
    v2f_surf o = (v2f_surf)0;
    {vertex}
    return o;
}}
{tessellation}
float4 frag_surf(v2f_surf IN{fragment_parameters}) : SV_Target {{
    {fragment}
}}
",
        String::from_iter(uniforms),
        analysis.mesh.name,
    )
}

struct PassWriter<'a> {
    analysis: &'a Analysis<'a>,
    light_mode: LightMode,
    code: Code,
}

impl PassWriter<'_> {
    fn vertex(&mut self, line: impl Into<String>) {
        self.code.vertex.push(line.into());
    }

    fn fragment(&mut self, line: impl Into<String>) {
        self.code.fragment.push(line.into());
    }

    fn place_vertex(&mut self) {
        let analysis = self.analysis;
        match &analysis.options.vertex {
            Some(function) if analysis.vertex_fills_input => {
                self.vertex(format!("{0} customInput = ({0})0;", analysis.input.name));
                self.vertex(format!("{function}(v, customInput);"));
            }
            Some(function) => self.vertex(format!("{function}(v);")),
            None => {}
        }
        let (position, normal) = (analysis.attribute("vertex", "POSITION"), analysis.attribute("normal", "NORMAL"));
        self.code.varyings.push("float4 pos : SV_POSITION;".into());
        self.vertex(if self.light_mode == LightMode::ShadowCaster {
            format!("o.pos = sw_ShadowCasterPos({position}, {normal});")
        } else {
            format!("o.pos = UnityObjectToClipPos({position});")
        });
        self.vertex(format!("float3 worldPos = mul(unity_ObjectToWorld, {position}).xyz;"));
        self.vertex(format!("float3 worldNormal = UnityObjectToWorldNormal({normal});"));
        self.code.interpolate("float3", "worldPos", "worldPos");
        self.code.interpolate("float3", "worldNormal", "worldNormal");
        if analysis.writes_normal {
            let tangent = analysis.attribute("tangent", "TANGENT");
            self.code.interpolate("float3", "worldTangent", &format!("UnityObjectToWorldDir({tangent}.xyz)"));
            let bitangent =
                format!("cross(worldNormal, o.worldTangent) * ({tangent}.w * unity_WorldTransformParams.w)");
            self.code.interpolate("float3", "worldBitangent", &bitangent);
            self.fragment(
                "float3x3 tangentToWorld = transpose(float3x3(IN.worldTangent, IN.worldBitangent, IN.worldNormal));",
            );
        }
    }

    fn call_surface(&mut self) {
        let analysis = self.analysis;
        self.fragment("float3 worldPos = IN.worldPos;");
        self.fragment("float3 worldViewDir = normalize(UnityWorldSpaceViewDir(worldPos));");
        self.fragment("float3 lightDir = sw_LightDirection(worldPos);");
        self.fragment(format!("{0} surfIN = ({0})0;", analysis.input.name));
        inputs::fill(analysis, &mut self.code);
        self.fragment(format!("{0} o = ({0})0;", analysis.output.name));
        let normal = if analysis.writes_normal { "float3(0, 0, 1)" } else { "IN.worldNormal" };
        for (member, value) in [("Normal", normal), ("Occlusion", "1")] {
            if has_field(analysis.output, member) {
                self.fragment(format!("o.{member} = {value};"));
            }
        }
        self.fragment(format!("{}(surfIN, o);", analysis.options.surface));
        if let Some(cutoff) = &analysis.options.alpha_test {
            self.code.uniforms.insert(analysis.declare("float", cutoff));
            self.fragment(format!("clip(o.Alpha - {cutoff});"));
        }
    }

    /// Leaves the lit colour in `c`.
    fn light(&mut self) {
        let Analysis { options, lighting, output, .. } = self.analysis;
        let is_base = self.light_mode == LightMode::ForwardBase;
        if self.analysis.writes_normal {
            self.fragment("o.Normal = normalize(mul(tangentToWorld, o.Normal));");
        }
        let semantic = self.code.semantics(1);
        self.code.varyings.push(format!("UNITY_SHADOW_COORDS({semantic})"));
        self.vertex("UNITY_TRANSFER_SHADOW(o, float2(0, 0));");
        self.fragment("UNITY_LIGHT_ATTENUATION(atten, IN, worldPos)");
        let view = match (lighting.takes_view, options.has("halfasview")) {
            (false, _) => String::new(),
            (true, false) => "worldViewDir, ".into(),
            (true, true) => {
                let halfway = "normalize(normalize(UnityWorldSpaceViewDir(worldPos)) + sw_LightDirection(worldPos))";
                format!("{}, ", self.code.interpolate("float3", "halfway", halfway))
            }
        };
        let function = format!("Lighting{}", options.model);
        let has_ambient = !options.has("noambient");
        if !lighting.takes_gi {
            self.fragment(format!("float4 c = {function}(o, lightDir, {view}atten);"));
            if is_base && has_field(output, "Albedo") {
                let ambient = if has_ambient { " + sw_VertexAmbient(worldNormal)" } else { "" };
                self.code.interpolate(
                    "float3",
                    "vertexLight",
                    &format!("sw_VertexLights(worldPos, worldNormal){ambient}"),
                );
                self.fragment("c.rgb += o.Albedo * IN.vertexLight;");
            }
        } else if is_base {
            self.code.interpolate(
                "float3",
                "ambient",
                "ShadeSHPerVertex(worldNormal, sw_VertexLights(worldPos, worldNormal))",
            );
            self.fragment("UnityGI gi = sw_DirectLight(lightDir, 1);");
            self.fragment(format!(
                "{function}_GI(o, sw_GIInput(gi.light, worldPos, worldViewDir, atten, IN.ambient), gi);"
            ));
            if !has_ambient {
                self.code.interpolate("float3", "vertexLight", "sw_VertexLights(worldPos, worldNormal)");
                self.fragment("gi.indirect.diffuse = IN.vertexLight;");
            }
            self.fragment(format!("float4 c = {function}(o, {view}gi);"));
        } else {
            self.fragment(format!("float4 c = {function}(o, {view}sw_DirectLight(lightDir, atten));"));
        }
        if is_base && has_field(output, "Emission") {
            self.fragment("c.rgb += o.Emission;");
        }
    }

    fn finish_color(&mut self) {
        let options = self.analysis.options;
        if self.light_mode == LightMode::ForwardAdd && !options.keeps_alpha() {
            self.fragment("c.a = 0;");
        }
        if let Some(function) = &options.final_color {
            self.fragment(format!("{function}(surfIN, o, c);"));
        }
        if options.has_fog() {
            let semantic = self.code.semantics(1);
            self.code.varyings.push(format!("UNITY_FOG_COORDS({semantic})"));
            self.vertex("UNITY_TRANSFER_FOG(o, o.pos);");
            self.fragment(if options.blending == Blending::DecalAdd {
                "UNITY_APPLY_FOG_COLOR(IN.fogCoord, c, float4(0, 0, 0, 0));"
            } else {
                "UNITY_APPLY_FOG(IN.fogCoord, c);"
            });
        }
        if !options.keeps_alpha() {
            self.fragment("UNITY_OPAQUE_ALPHA(c.a);");
        }
        self.fragment("return c;");
    }
}
